// The arithmetic of a run block. It is parsed as a WGSL expression and worked out here, in real numbers.
import type { ExpressionElem } from 'wesl/core';
import { GpuMemoryError } from '../layout/errors.ts';
import { own } from '../formats/run-settings.ts';
import { calleeOf, childrenOf, parse } from '../wgsl/syntax.ts';

const MAX_LENGTH = 500;

const OPERATORS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
};

const { min, max, ceil, floor, round, sqrt, pow, log2 } = Math;
const FUNCTIONS: Record<string, (...args: number[]) => number> = { min, max, ceil, floor, round, sqrt, pow, log2 };

const ALLOWED = `arithmetic has ${[...Object.keys(OPERATORS), ...Object.keys(FUNCTIONS)].join(' ')}`;

/** @param lookUp gives the value of a name, or of a member such as `src.pitch` */
export function calculate(text: string, lookUp: (name: string, member?: string) => number): number {
  if (text.length > MAX_LENGTH) throw new GpuMemoryError(`arithmetic is limited to ${MAX_LENGTH} characters`);
  const { moduleElem, diagnostics } = parse(`const x = ${text};`);
  const [declaration, more] = childrenOf(moduleElem);
  if (diagnostics.length > 0 || more || declaration?.kind !== 'const' || !declaration.init) {
    throw new GpuMemoryError(`"${text}" is neither a number nor arithmetic`);
  }

  function valueOf(node: ExpressionElem): number {
    if (node.kind === 'literal') return Number(node.value.replace(/[iu]$|(?<!^0x\w*)[fh]$/, ''));
    if (node.kind === 'ref') return lookUp(node.ident.originalName);
    if (node.kind === 'parenthesized-expression') return valueOf(node.expression);
    if (node.kind === 'unary-expression' && node.operator.value === '-') return -valueOf(node.expression);
    if (node.kind === 'component-member-expression' && node.base.kind === 'ref') {
      return lookUp(node.base.ident.originalName, node.access.name);
    }
    const operator = node.kind === 'binary-expression' && own(OPERATORS, node.operator.value);
    if (operator) return operator(valueOf(node.left), valueOf(node.right));
    const fn = node.kind === 'call-expression' && own(FUNCTIONS, calleeOf(node).originalName);
    if (fn) return fn(...node.arguments.map(valueOf));
    throw new GpuMemoryError(`"${text}" cannot be worked out: ${ALLOWED}`);
  }

  const value = valueOf(declaration.init);
  if (!Number.isFinite(value)) throw new GpuMemoryError(`"${text}" comes to ${value}`);
  return value;
}
