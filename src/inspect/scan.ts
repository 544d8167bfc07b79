// What the kernels that read a snapshot share: each thread sums up some of it, and the host merges their records.
import type { Commands, Window } from '../device/commands.ts';
import { limitsOf } from '../device/limits.ts';
import { linearDispatch, linearEntry, type Program } from '../device/pipelines.ts';
import { ceilDiv, roundDown, roundUp } from '../layout/arithmetic.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import type { Tally } from '../protocol/memory.ts';

const THREADS = 64;

/** The work of one submission: some tens of milliseconds at most. */
export const ITEMS_PER_STEP = { hardware: 2 ** 24, software: 2 ** 20 };
/** Enough to fill a large GPU, and few enough records to merge in a millisecond. */
export const THREADS_PER_STEP = 2 ** 14;

/** Stands for no offset. */
export const NOWHERE = 0xffffffff;

/** The bindings and the head of the entry point, for a kernel that defines `Job` and `Record`. It numbers `thread`. */
export const scanEntry = (...sources: string[]): string => /* wgsl */ `
@group(0) @binding(0) var<storage, read> job: Job;
@group(0) @binding(1) var<storage, read_write> records: array<Record>;
${sources.map((name, i) => `@group(0) @binding(${i + 2}) var<storage, read> ${name}: array<u32>;`).join('\n')}
${linearEntry(THREADS)}
  let thread = group * ${THREADS} + lane;
  if (thread >= arrayLength(&records)) { return; }`;

/** The head of a loop over a thread's share of `count` items. A workgroup takes one run of them, which suits any cache. */
export const forShare = (item: string, count: string): string => /* wgsl */ `
  let run = ${THREADS} * ((${count} + arrayLength(&records) - 1) / arrayLength(&records));
  for (var ${item} = group * run + lane; ${item} < min((group + 1) * run, ${count}); ${item} += ${THREADS})`;

export interface Scan {
  readonly kernel: Program;
  readonly job: readonly number[];
  readonly sources: readonly Window[];
  readonly threads: number;
  readonly recordWords: number;
}

/** `receive` gets the records twice over: as words, and as the floats that some of them are. */
export function scan(
  commands: Commands,
  { kernel, job, sources, threads, recordWords }: Scan,
  receive: (words: Uint32Array, floats: Float32Array) => void,
): void {
  const length = threads * recordWords;
  const records = { buffer: commands.scratch(4 * length), offset: 0, size: 4 * length };
  const bindings = [commands.constants(job), records, ...sources];
  commands.dispatch(linearDispatch(commands.device, kernel, bindings, ceilDiv(threads, THREADS)));
  commands.readAtEnd(records, ({ buffer, byteOffset }) =>
    receive(new Uint32Array(buffer, byteOffset, length), new Float32Array(buffer, byteOffset, length)),
  );
}

/** The most bytes that `windowOn` reaches, wherever they start. */
export const reachOf = (device: GPUDevice): number => limitsOf(device).bindingBytes - 2 * limitsOf(device).alignment;

/** A binding that holds the bytes from `start` to `end`. */
export function windowOn({ device, buffer }: DeviceAllocation, start: number, end: number): Window {
  const offset = roundDown(start, limitsOf(device).alignment);
  return { buffer, offset, size: Math.min(roundUp(end, 4), buffer.size) - offset };
}

export const NONE: Tally = { count: 0, first: null };

export const tally = (before: Tally, count: number, first: number): Tally =>
  count === 0 ? before : { count: before.count + count, first: Math.min(before.first ?? Infinity, first) };
