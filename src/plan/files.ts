// A buffer's contents from the run block's `file:`.
import { isNpy, readNpy } from '../formats/npy.ts';
import { product } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { Layout } from '../layout/layout.ts';
import type { ElementType, ScalarType } from '../layout/types.ts';
import { checkScalar, isFloat, leavesOf, readValue } from '../layout/values.ts';
import { countOf, placeInRun, type ScalarRun, scalarCount } from './contents.ts';

const opened = new WeakMap<ArrayBuffer, DataFile>();

/** A `.npy` file gives numbers, which are converted to a binding's types. Any other gives the binding's very bytes. */
export class DataFile {
  readonly #view: DataView;
  readonly #array?: Layout;
  readonly #filled = new Map<string, ScalarRun[]>();

  private constructor(
    private readonly name: string,
    file: Uint8Array,
  ) {
    const { layout, bytes } = isNpy(file) || /\.npy$/i.test(name) ? readNpy(file, name) : { bytes: file };
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#array = layout;
  }

  static open(name: string, bytes: ArrayBuffer): DataFile {
    if (!opened.has(bytes)) opened.set(bytes, new DataFile(name, new Uint8Array(bytes)));
    return opened.get(bytes)!;
  }

  /** @param lead the bytes before the first element */
  shapeFor(element: ElementType, stride: number, lead: number): number[] {
    const [has, each, unit] = this.#array
      ? [this.#scalars, scalarCount(element), 'numbers']
      : [this.#view.byteLength - lead, stride, 'bytes'];
    if (has < each || has % each) {
      throw new GpuMemoryError(`${this.name} has ${has} ${unit} for elements, and each ${element.name} takes ${each}`);
    }
    // The last axes of a file may run through one element, as the 3 of [100, 3] does for a vec3f.
    const shape = [...(this.#array?.shape ?? [])];
    while (shape.length > 0 && product(shape) > has / each) shape.pop();
    return shape.length > 0 && shape.length <= 3 && product(shape) === has / each ? shape : [has / each];
  }

  /** @param bytes from the start of the binding to the end of its last element */
  fill(runs: readonly ScalarRun[], isInArray: (run: ScalarRun) => boolean, bytes: number): ScalarRun[] {
    const key = JSON.stringify(runs);
    if (!this.#filled.has(key)) {
      this.#filled.set(key, this.#array ? this.#fillWithNumbers(runs, isInArray) : this.#fillWithBytes(runs, bytes));
    }
    return this.#filled.get(key)!;
  }

  get #scalars(): number {
    return this.#array!.count * scalarCount(this.#array!.type);
  }

  #fillWithBytes(runs: readonly ScalarRun[], bytes: number): ScalarRun[] {
    const has = this.#view.byteLength;
    if (has < bytes) throw new GpuMemoryError(`${this.name} has ${has} bytes, and the buffer needs ${bytes}`);
    return runs.map((run) => filled(run, (i) => Number(readValue(run.type, this.#view, placeInRun(run, i, 'bytes')))));
  }

  #fillWithNumbers(runs: readonly ScalarRun[], isInArray: (run: ScalarRun) => boolean): ScalarRun[] {
    const { type, stride } = this.#array!;
    const inArray = runs.filter(isInArray);
    const needs = inArray.reduce((all, run) => all + countOf(run), 0);
    if (needs !== this.#scalars) {
      throw new GpuMemoryError(`${this.name} has ${this.#scalars} numbers, and the buffer takes ${needs}`);
    }
    const leaves = [...leavesOf(type)];
    const numberAt = (wanted: ScalarType, ordinal: number): number => {
      const leaf = leaves[ordinal % leaves.length]!;
      const value = readValue(leaf.type, this.#view, Math.floor(ordinal / leaves.length) * stride + leaf.offset);
      return Number(leaf.type.name === wanted.name ? value : checkScalar(wanted, value));
    };
    const first = inArray[0]!.ordinal;
    return runs.map((run) =>
      isInArray(run) ? filled(run, (i) => numberAt(run.type, placeInRun(run, i, 'scalars') - first)) : run,
    );
  }
}

function filled(run: ScalarRun, valueAt: (i: number) => number): ScalarRun {
  const Numbers = isFloat(run.type) ? Float32Array : run.type.name === 'i32' ? Int32Array : Uint32Array;
  const values = new Numbers(countOf(run));
  for (let i = 0; i < values.length; i++) values[i] = valueAt(i);
  return { ...run, pattern: { kind: 'values', values } };
}
