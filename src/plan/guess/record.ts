import { isFloat } from '../../layout/values.ts';
import type { Guess } from '../../protocol/results.ts';
import type { Overrides } from '../../wgsl/constants.ts';
import type { Range } from '../../wgsl/flow/ranges.ts';
import type { Input } from '../../wgsl/flow/terms.ts';
import type { Binding, BufferBinding } from '../../wgsl/shader.ts';
import { defaultPattern, type Pattern, type ScalarRun } from '../contents.ts';
import { isRunOf } from '../given.ts';
import type { Guessed } from './guesser.ts';

/** Answers the planner's questions from what was guessed, and writes each answer down as the run block would have it. */
export class GuessRecord {
  readonly #guesses = new Map<string, Guess>();

  constructor(
    private readonly guessed: Guessed,
    private readonly size: number,
  ) {}

  get guesses(): Guess[] {
    return [...this.#guesses.values()];
  }

  note<T extends Guess['value']>(path: Guess['path'], value: T): T {
    this.#guesses.set(path.join('.'), { path, value });
    return value;
  }

  override(name: string, shaping: Overrides): number {
    const found = this.#find((input) => input.kind === 'override' && input.name === name);
    return this.note(
      ['overrides', name],
      Object.hasOwn(shaping, name) ? Number(shaping[name]) : (found?.range[0] ?? 1),
    );
  }

  arrayShape(binding: Binding): number[] {
    const found = this.#extent(binding, 0);
    const length = found?.range[0] ?? this.size;
    const row = found && this.guessed.rowOf(found.input);
    return row
      ? this.note(['buffers', binding.name, 'shape'], [length / row, row])
      : [this.note(['buffers', binding.name, 'length'], length)];
  }

  textureShape(binding: Binding, axes: number): number[] {
    const shape = Array.from({ length: axes }, (_, axis) => this.#extent(binding, axis)?.range[0] ?? 1).reverse();
    return this.note(['buffers', binding.name, 'shape'], shape);
  }

  pattern(binding: BufferBinding, run: Omit<ScalarRun, 'pattern'>): Pattern {
    const { name } = binding;
    const found = this.#find((input) => input.kind === 'member' && input.binding.name === name && isRunOf(input, run));
    if (run.axes.length > 0) {
      // The default fill of an array is no guess: the run block's manual states it.
      if (!found) return defaultPattern(run);
      const [min, max] = found.range;
      this.note(['buffers', name, 'fill', ...run.member], min === max ? min : { min, max });
      return min === max ? { kind: 'values', values: [min] } : { kind: 'random', min, max };
    }
    const isRead = this.guessed.read.some(
      (input) => input.kind === 'member' && input.binding.name === name && isRunOf({ ...input, lane: undefined }, run),
    );
    if (!isRead) return defaultPattern(run);
    const value = found?.range[0] ?? plainValue(binding, run);
    const path = ['buffers', name, 'value', ...run.member];
    const lanes = run.lane ? (this.#guesses.get(path.join('.'))!.value as number[]) : [];
    this.note(path, run.lane === undefined ? value : [...lanes, value]);
    return { kind: 'values', values: [value] };
  }

  #extent(binding: Binding, axis: number): { input: Input; range: Range } | undefined {
    return this.#find((input) => input.kind === 'extent' && input.binding.name === binding.name && input.axis === axis);
  }

  #find(matches: (input: Input) => boolean): { input: Input; range: Range } | undefined {
    return this.guessed.inputs.find(({ input }) => matches(input));
  }
}

/** For a number that steers no index and no guard on an id. Floats rise through a struct, so a range's top is above its foot. */
function plainValue({ usage }: BufferBinding, { type, ordinal }: Omit<ScalarRun, 'pattern'>): number {
  // An integer that the kernel can change is a counter or a flag.
  return isFloat(type) ? ((ordinal % 15) + 1) / 16 : Number(usage !== 'read_write');
}
