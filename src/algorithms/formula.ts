import type { Box } from '../device/box.ts';
import { limitsOf } from '../device/limits.ts';
import { ArgumentError } from '../layout/errors.ts';
import { describeGiven, isPlainObject } from '../layout/given.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import { ScalarOrPointer } from '../memory/scalar-or-pointer.ts';
import type { Numeric } from './expression/arithmetic.ts';
import { type Expression, expression, type Parameter } from './expression/expression.ts';
import type { DeviceFormula } from './kernels/formula.ts';
import { arrayOf, type Call, type Column, type NumberArray, type NumberType, numericOf, placeOf } from './numbers.ts';
import { type Destination, requireOperand, type Source } from './operands.ts';

/** By the names that an expression knows them by. Memory gives an element at a time; the rest are scalars. */
export type Inputs = Readonly<Record<string, Source<NumberType> | ScalarOrPointer<NumberType> | number>>;

type Value = ScalarOrPointer<NumberType> | number;

/** An expression of some arrays, some scalars and the index `i`, in that order. */
export class Formula {
  readonly box: Box;
  readonly destination: Column | undefined;
  readonly expression: Expression;
  readonly #arrays: Column[];
  readonly #scalars: [Value, Numeric][] = [];

  constructor(
    private readonly call: Call,
    text: string,
    inputs: Inputs,
    count?: number,
    ...written: [destination?: Destination<NumberType>]
  ) {
    if (!isPlainObject(inputs)) {
      throw new ArgumentError(
        `${call.algorithm} takes its inputs by name, as in { x, y }, not ${describeGiven(inputs)}`,
      );
    }
    const arrays: string[] = [];
    const scalars: string[] = [];
    for (const name of Object.keys(inputs)) {
      if (!/^[a-z]\w*$/i.test(name) || name === 'i') {
        const cause = name === 'i' ? "that is the element's index" : 'a name is a letter, then letters, digits and _';
        throw new ArgumentError(`an input cannot be called ${JSON.stringify(name)}: ${cause}`);
      }
      const isScalar = typeof inputs[name] === 'number' || inputs[name] instanceof ScalarOrPointer;
      if (!isScalar) requireOperand(inputs[name], `the input ${name}, if it is no scalar,`);
      (isScalar ? scalars : arrays).push(name);
    }
    const sources = [...written, ...arrays.map((name) => inputs[name])] as Source<NumberType>[];
    if (sources.length === 0) throw new ArgumentError(`${call.algorithm} needs some memory among its inputs`);
    [this.box, this.#arrays] = call.columns(sources, written.length, count);
    this.destination = written.length > 0 ? this.#arrays.shift() : undefined;

    const parameters = arrays.map((name, i): Parameter => [name, this.#arrays[i]!.type]);
    for (const name of scalars) {
      const value = inputs[name] as Value;
      const type = typeof value === 'number' ? this.#first.type : numericOf(value.type, call.algorithm);
      if (typeof value === 'number' && type !== 'f32' && !Number.isInteger(value)) {
        const fix = `for a float, pass new ScalarOrPointer(f32, ${value})`;
        throw new ArgumentError(`${name} is ${value}, but a number has the type of the first array, ${type}; ${fix}`);
      }
      this.#scalars.push([value, type]);
      parameters.push([name, type]);
    }
    this.expression = expression(text, [...parameters, ['i', 'u32']], this.destination?.type);
  }

  /** @param written memory that the caller writes as it goes */
  onHost(written?: NumberArray): (index: number) => number {
    const arrays = this.#arrays.map((column) => arrayOf(this.box, column, written));
    const scalars = this.#scalars.map(([value, type]) => this.call.valueOf(value, type));
    const values = Float64Array.of(...arrays.map(() => 0), ...scalars, 0);
    const { evaluate } = this.expression;
    return (index) => {
      for (let k = 0; k < arrays.length; k++) values[k] = arrays[k]![index]!;
      values[values.length - 1] = index;
      return evaluate(values);
    };
  }

  onDevice(): DeviceFormula {
    // One binding is for the result.
    const most = limitsOf((this.#first.memory.allocation as DeviceAllocation).device).storageBindings - 1;
    if (this.#arrays.length > most) {
      throw new ArgumentError(`${this.call.algorithm} takes at most ${most} arrays on this device`);
    }
    return {
      expression: this.expression,
      arrays: this.#arrays.map((column) => ({ type: column.type, place: placeOf(column) })),
      scalars: this.#scalars.map(([value, type]) => ({ type, word: this.call.wordOf(value, type) })),
    };
  }

  get #first(): Column {
    return this.#arrays[0] ?? this.destination!;
  }
}
