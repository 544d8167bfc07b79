/** How a streaming kernel shares out its work. */
export interface Tuning {
  /** In a workgroup. WebGPU promises 256. */
  readonly threads: number;
  /** Loads that each thread has in flight before it stores. */
  readonly items: number;
}

export const TUNING = {
  contiguousCopy: { threads: 256, items: 1 },
} satisfies Record<string, Tuning>;
