import {
  type AbstractElem,
  type BlockElem,
  childElems,
  type ExpressionElem,
  type ForElem,
  type FunctionCallExpression,
  type HasAttributes,
  type LoopElem,
  parseSrcModule,
  type RefIdent,
  type RefIdentElem,
  type StandardAttribute,
  type WeslAST,
  WeslParseError,
  type WhileElem,
} from 'wesl/core';
import { MiB } from '../layout/arithmetic.ts';
import { SourceError, type Span } from '../layout/errors.ts';
import { mendTemplateDiscovery } from './templates.ts';

mendTemplateDiscovery();

/** Any parsed node. Only wesl's linker makes synthetic ones. */
export type Node = Exclude<AbstractElem, { kind: 'synthetic' }>;

/** Far above any real shader, and parsed in about a second. */
export const MAX_SOURCE_LENGTH = 4 * MiB;

const START: Span = { start: 0, end: 0 };

export const NOT_TEXT = 'a control character: this file is binary, or UTF-16 text';

/** Refuses what no parser should be given. */
export function requireText(source: string): void {
  if (source.length > MAX_SOURCE_LENGTH) throw SourceError.at(START, 'the shader is past the limit of 4 MiB');
  const nul = source.indexOf('\0');
  if (nul >= 0) throw SourceError.at({ start: nul, end: nul }, NOT_TEXT);
}

/** Parses what it can. Syntax errors are in the result's `diagnostics`, and the declarations around them survive. */
export function parse(source: string): WeslAST {
  requireText(source);
  try {
    return parseSrcModule({ src: source, modulePath: 'package::main', debugFilePath: '' }, { keepComments: false });
  } catch (error) {
    if (!(error instanceof WeslParseError)) throw error;
    // The parser recovers from all else; what escapes is its stack running out.
    throw SourceError.at(START, 'the shader is nested too deeply to parse');
  }
}

/** The result of some work on a shader, or else the mistake that stopped it. */
export function attempt<T>(work: () => T): T | SourceError {
  try {
    return work();
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

/** A node's children in source order, the arguments of its attributes included. */
export function childrenOf(node: Node): readonly Node[] {
  if (node.kind !== 'attribute') return childElems(node) as Node[];
  return node.attribute.kind === '@attribute' ? (node.attribute.params ?? []) : [];
}

/** A node and all under it, parents first. */
export function descendantsOf(root: Node): Node[] {
  const found: Node[] = [];
  const pending = [root];
  for (let node; (node = pending.pop());) {
    found.push(node);
    for (const child of childrenOf(node).toReversed()) pending.push(child);
  }
  return found;
}

/** The arguments of an attribute such as `@workgroup_size`, or undefined where the node does not have it. */
export function attributeOf(node: HasAttributes, name: string): ExpressionElem[] | undefined {
  const found = node.attributes
    ?.map(({ attribute }) => attribute)
    .find((attribute): attribute is StandardAttribute => attribute.kind === '@attribute' && attribute.name === name);
  return found && (found.params ?? []).map(({ expression }) => expression);
}

export const calleeOf = ({ function: callee }: FunctionCallExpression): RefIdent =>
  callee.kind === 'type' ? callee.name : callee.ident;

/** The variable that an access such as `(&a.b[i]).x` starts from. */
export function rootOf(node: ExpressionElem): RefIdentElem | undefined {
  if (node.kind === 'ref') return node;
  if ('base' in node) return rootOf(node.base);
  return 'expression' in node ? rootOf(node.expression) : undefined;
}

/** A node with the attributes before it. */
export const extentOf = (node: Node): Span => ({
  start: Math.min(node.start, (node as HasAttributes).attributes?.[0]?.start ?? Infinity),
  end: node.end,
});

export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** What a statement assigns to, if it assigns. */
export function targetOf(node: Node): ExpressionElem | undefined {
  if (node.kind === 'increment' || node.kind === 'decrement') return node.target;
  return node.kind === 'assign' && node.lhs.kind !== 'phony' ? node.lhs : undefined;
}

export const isLoop = (node: Node): node is ForElem | WhileElem | LoopElem =>
  ['for', 'while', 'loop'].includes(node.kind);

/** The offset after a block's opening brace, which may follow attributes. */
export const insideOf = (source: string, block: BlockElem): number =>
  source.indexOf('{', block.attributes?.at(-1)?.end ?? block.start) + 1;

/** Where the parameters or the arguments start, after a function's name. Only blanks and comments lie between. */
export function afterParenthesis(source: string, name: Span): number {
  const opening = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*\(/y;
  opening.lastIndex = name.end;
  return name.end + opening.exec(source)![0].length;
}
