// What one request costs.

import { ceilDiv, isPowerOfTwo } from '../../layout/arithmetic.ts';
import { GpuMemoryError } from '../../layout/errors.ts';
import { ACCESS_MODELS, type AccessModel, BANK_BYTES, phaseLanes } from '../../protocol/trace.ts';
import type { Offsets } from './requests.ts';

export interface Cost {
  readonly cost: number;
  readonly ideal: number;
}

/** @param size the bytes that each lane touches, which are a scalar or a vector */
export type Pricing = (model: AccessModel, offsets: Offsets, size: number) => Cost;

const RANGES = { warp: [1, 128], sectorBytes: [16, 256], banks: [4, 128] } as const;

/** A named model with any of its numbers changed. */
export function chooseModel({ name = 'nvidia', ...changes }: Partial<AccessModel> = {}): AccessModel {
  const named = Object.values(ACCESS_MODELS).find((it) => it.name === name);
  if (!named) {
    throw new GpuMemoryError(`there is no access model "${name}"; there are ${Object.keys(ACCESS_MODELS).join(', ')}`);
  }
  const model: Record<keyof typeof RANGES, number> & { name: string } = { ...named };
  for (const key of Object.keys(RANGES) as (keyof typeof RANGES)[]) {
    const [value = named[key], [min, max]] = [changes[key], RANGES[key]];
    if (!isPowerOfTwo(value) || value < min || value > max) {
      throw new GpuMemoryError(`an access model's ${key} is a power of 2 from ${min} to ${max}, not ${value}`);
    }
    if (value !== named[key]) Object.assign(model, { [key]: value, name: `${name}, changed` });
  }
  return model;
}

/** The distinct offsets among some lanes, rising. */
function distinct(offsets: Offsets, from = 0, to = offsets.length): number[] {
  const found: number[] = [];
  for (let lane = from; lane < to; lane++) {
    const offset = offsets[lane];
    if (typeof offset !== 'number') continue;
    // Lanes mostly rise, so an insertion is seldom far from the end.
    let at = found.length;
    while (at > 0 && found[at - 1]! > offset) at--;
    if (at === found.length && found.at(-1) !== offset) found.push(offset);
    else if (found[at - 1] !== offset) found.splice(at, 0, offset);
  }
  return found;
}

/** A scalar or a vector is aligned, so it lies in one sector. */
export const sectorsOf: Pricing = ({ sectorBytes }, offsets, size) => {
  const starts = distinct(offsets);
  let [cost, end] = [0, 0];
  for (const start of starts) {
    if (start < end) continue;
    cost++;
    end = start - (start % sectorBytes) + sectorBytes;
  }
  return { cost, ideal: ceilDiv(starts.length * size, sectorBytes) };
};

export const wavefrontsOf: Pricing = (model, offsets, size) => {
  const lanes = phaseLanes(model, size);
  let [cost, ideal] = [0, 0];
  for (let first = 0; first < offsets.length; first += lanes) {
    const wanted = Array<number>(model.banks).fill(0);
    let [word, most] = [0, 0];
    for (const start of distinct(offsets, first, first + lanes)) {
      // Two f16 share a word, which counts once.
      for (word = Math.max(word, Math.floor(start / BANK_BYTES)); word * BANK_BYTES < start + size; word++) {
        most = Math.max(most, ++wanted[word % model.banks]!);
      }
    }
    cost += most;
    if (most > 0) ideal++;
  }
  return { cost, ideal };
};
