/** How a streaming kernel shares out its work. */
export interface Tuning {
  /** In a workgroup. WebGPU promises 256. */
  readonly threads: number;
  /** Loads that each thread has in flight before it stores. */
  readonly items: number;
}

/** By the bytes that a kernel moves in one access. Chosen with bench/library.ts. */
const byUnit = (bytes: Tuning, word: Tuning, pair: Tuning, vector: Tuning): Record<1 | 4 | 8 | 16, Tuning> => ({
  1: bytes,
  4: word,
  8: pair,
  16: vector,
});

const tuned = (threads: number, items: number): Tuning => ({ threads, items });

export const TUNING = {
  contiguousCopy: { threads: 256 },
  copy: byUnit(tuned(256, 4), tuned(256, 4), tuned(256, 2), tuned(256, 1)),
  fill: byUnit(tuned(256, 4), tuned(256, 4), tuned(256, 2), tuned(256, 1)),
  axpy: byUnit(tuned(256, 4), tuned(256, 4), tuned(256, 2), tuned(256, 1)),
};
