import {
  type AbstractElem,
  childElems,
  type ExpressionElem,
  type FunctionCallExpression,
  type HasAttributes,
  parseSrcModule,
  type RefIdent,
  type RefIdentElem,
  type StandardAttribute,
  type WeslAST,
  WeslParseError,
} from 'wesl/core';
import { MiB } from '../layout/arithmetic.ts';
import { SourceError } from '../layout/errors.ts';
import { mendTemplateDiscovery } from './templates.ts';

mendTemplateDiscovery();

/** Any parsed node. Only wesl's linker makes synthetic ones. */
export type Node = Exclude<AbstractElem, { kind: 'synthetic' }>;

/** Far above any real shader, and parsed in about a second. */
export const MAX_SOURCE_LENGTH = 4 * MiB;

export const NOT_TEXT = 'a NUL byte: this file is binary, or UTF-16 text';

/** Parses what it can. Syntax errors are in the result's `diagnostics`, and the declarations around them survive. */
export function parse(source: string): WeslAST {
  const start = { start: 0, end: 0 };
  if (source.length > MAX_SOURCE_LENGTH) throw SourceError.at(start, 'the shader is past the limit of 4 MiB');
  const nul = source.indexOf('\0');
  if (nul >= 0) throw SourceError.at({ start: nul, end: nul + 1 }, NOT_TEXT);
  try {
    return parseSrcModule({ src: source, modulePath: 'package::main', debugFilePath: '' }, { keepComments: false });
  } catch (error) {
    if (!(error instanceof WeslParseError)) throw error;
    // The parser recovers from all else; what escapes is its stack running out.
    throw SourceError.at(start, 'the shader is nested too deeply to parse');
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
