import { bytesOf } from '../device/box.ts';
import type { Commands } from '../device/commands.ts';
import { copyBox } from '../device/copy-box.ts';
import { uniformOf } from '../device/scalars.ts';
import type { Address } from '../device/windows.ts';
import { ArgumentError } from '../layout/errors.ts';
import { requireOptions } from '../layout/given.ts';
import { Pointer } from '../memory/pointer.ts';
import { bitcast, NARROW } from './expression/arithmetic.ts';
import { Formula, type Inputs } from './formula.ts';
import { reduceBox } from './kernels/reduce.ts';
import { arrayOf, Call, type NumberType, placeOf, type Scalar, store } from './numbers.ts';
import type { Destination, Source } from './operands.ts';
import { monoidOf, type Operator } from './operators.ts';

export interface FoldOptions<T extends NumberType = NumberType> {
  /** `'sum'` if left out. */
  readonly operator?: Operator;
  /** Comes before the first element. The operator's identity if left out. */
  readonly initial?: Scalar<T>;
  /** How many elements of flat operands to use, if not all. */
  readonly count?: number;
}

export const FOLD_OPTIONS = ['operator', 'initial', 'count'] as const;

/** With `into`, the result goes to the first element there, and nothing waits for it. */
export type ReduceInto<T extends NumberType = NumberType> = FoldOptions<T> & { readonly into: Destination<T> };

/** Combines all elements. As in Thrust, the operator must commute. On one device, the same call gives the same bits. */
export function reduce<T extends NumberType>(source: Source<T>, options: ReduceInto<NoInfer<T>>): Promise<void>;
export function reduce<T extends NumberType>(source: Source<T>, options?: FoldOptions<NoInfer<T>>): Promise<number>;
export function reduce(source: Source<NumberType>, options: Partial<ReduceInto> = {}): Promise<number | void> {
  return fold(new Call('reduce'), 'x', { x: source }, options);
}

/** Reduces what `transform` would write, without writing it: a dot product is `transformReduce('x * y', { x, y })`. */
export function transformReduce(expression: string, inputs: Inputs, options: ReduceInto): Promise<void>;
export function transformReduce(expression: string, inputs: Inputs, options?: FoldOptions): Promise<number>;
export function transformReduce(
  text: string,
  inputs: Inputs,
  options: Partial<ReduceInto> = {},
): Promise<number | void> {
  return fold(new Call('transformReduce'), text, inputs, options);
}

const firstOf = (memory: Destination<NumberType>): Destination<NumberType> =>
  memory instanceof Pointer && memory.size > 1
    ? memory.region(
        memory.shape.map(() => 0),
        memory.shape.map(() => 1),
      )
    : memory;

async function fold(call: Call, text: string, inputs: Inputs, options: Partial<ReduceInto>): Promise<number | void> {
  requireOptions(call.algorithm, options, [...FOLD_OPTIONS, 'into']);
  const formula = new Formula(call, text, inputs, options.count);
  const { box } = formula;
  const { type } = formula.expression;
  const { expression: operator, identity, combine } = monoidOf(options.operator ?? 'sum', type);
  const { initial = identity, into } = options;
  const [cell, [target]] = into ? call.columns([firstOf(into)], 1, 1) : [box, []];
  if (target && target.type !== type) {
    throw new ArgumentError(`the result is ${type}, and cannot go into ${target.type}`);
  }

  if (call.onHost) {
    const valueAt = formula.onHost();
    let total = call.valueOf(initial, type);
    for (let i = 0, count = bytesOf(box) / 4; i < count; i++) total = combine(total, valueAt(i));
    return target ? store(cell, target, arrayOf(cell, target).fill(total)) : NARROW[type](total);
  }

  const onDevice = formula.onDevice();
  const folding = { operator, identity: call.wordOf(identity, type) as number, initial: call.wordOf(initial, type) };
  let total: number | undefined;
  const work = (commands: Commands): void => {
    const result: Address = target
      ? placeOf(target)
      : commands.exchange([0], ([bits]) => (total = bitcast(bits!, 'u32', type)));
    if (bytesOf(box) > 0) return reduceBox(commands, box, onDevice, folding, result);
    const first = uniformOf(commands, [folding.initial]);
    copyBox(commands, { shape: [], elementBytes: 4 }, { ...result, pitches: [] }, { ...first, pitches: [] });
  };
  await call.run(work, bytesOf(box) > 0 ? [formula.expression, operator] : []);
  return total;
}
