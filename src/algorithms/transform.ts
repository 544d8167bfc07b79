import { bytesOf } from '../device/box.ts';
import { requireOptions } from '../layout/given.ts';
import type { ElementType } from '../layout/types.ts';
import { requireSameType } from '../memory/refs.ts';
import { Formula, type Inputs } from './formula.ts';
import { transformBox } from './kernels/transform.ts';
import { arrayOf, Call, heldScalar, type NumberType, numericOf, placeOf, type Scalar, store } from './numbers.ts';
import { type Destination, elementTypeOf, type Source } from './operands.ts';

/**
 * Sets each element to a scalar WGSL expression of the inputs, and of `i`, the element's index, x fastest.
 * An input that overlaps the destination is read before anything is written.
 * @param inputs a plain number has the type of the first array among them, or with none, of the destination
 * @param count how many elements of flat operands to use, if not all
 */
export async function transform(
  destination: Destination<NumberType>,
  expression: string,
  inputs: Inputs = {},
  count?: number,
): Promise<void> {
  return assign(new Call('transform'), destination, expression, inputs, count);
}

/** `y = a * x + y`. Integers wrap. */
export async function axpy<T extends NumberType>(
  a: Scalar<NoInfer<T>>,
  x: Source<NoInfer<T>>,
  y: Destination<T>,
  count?: number,
): Promise<void> {
  const call = new Call('axpy');
  const type = elementTypeOf([y]);
  requireSameType(type, elementTypeOf([x]));
  return assign(call, y, 'a * x + y', { x, y, a: asInput(call, a, type) }, count);
}

export interface SequenceOptions<T extends NumberType> {
  /** 0 if left out. */
  readonly start?: Scalar<T>;
  /** 1 if left out. */
  readonly step?: Scalar<T>;
  readonly count?: number;
}

/** Sets element `i`, counted x fastest, to `start + i * step`. Integers wrap. */
export async function sequence<T extends NumberType>(
  destination: Destination<T>,
  options: SequenceOptions<NoInfer<T>> = {},
): Promise<void> {
  requireOptions('sequence', options, ['start', 'step', 'count']);
  const { start = 0, step = 1, count } = options;
  const call = new Call('sequence');
  const type = elementTypeOf([destination]);
  const inputs = { start: asInput(call, start, type), step: asInput(call, step, type) };
  return assign(call, destination, `start + ${type.name}(i) * step`, inputs, count);
}

/** Among inputs, a bare pointer would be an array, and a scalar could have any type. */
function asInput(call: Call, given: Scalar<NumberType>, type: ElementType): Inputs[string] {
  if (typeof given === 'number') return call.valueOf(given, numericOf(type, call.algorithm));
  return heldScalar(given, type as NumberType, call.algorithm);
}

function assign(
  call: Call,
  target: Destination<NumberType>,
  text: string,
  inputs: Inputs,
  count?: number,
): Promise<void> | void {
  const formula = new Formula(call, text, inputs, count, target);
  const { box } = formula;
  const destination = formula.destination!;
  if (!call.onHost) {
    const onDevice = formula.onDevice();
    if (bytesOf(box) === 0) return;
    return call.run((commands) => transformBox(commands, box, placeOf(destination), onDevice), [formula.expression]);
  }
  const results = arrayOf(box, destination);
  const valueAt = formula.onHost(results);
  for (let i = 0; i < results.length; i++) results[i] = valueAt(i);
  store(box, destination, results);
}
