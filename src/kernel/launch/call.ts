import type { Commands, Window } from '../../device/commands.ts';
import { roundDown, roundUp } from '../../layout/arithmetic.ts';
import { MAX_DIMENSIONS } from '../../layout/pitches.ts';
import type { DeviceAllocation } from '../../memory/allocation.ts';
import type { Overrides } from '../../wgsl/constants.ts';
import type { EntryPoint } from '../../wgsl/shader.ts';
import { FAULT_HEADER_WORDS, SCALAR_VALUE_WORD } from './accessors.ts';
import type { Argument } from './arguments.ts';
import type { Cluster, Range } from './bindings.ts';
import { type LinkedSource, linkedSource, paramStarts } from './source.ts';

/** A kernel with the checked arguments of one launch. */
export interface Call {
  readonly kernel: { readonly entry: EntryPoint; readonly overrides: Overrides; readonly firstBinding: number };
  readonly workgroups: readonly [x: number, y: number, z: number];
  /** Of the arguments that get accessors. */
  readonly names: readonly string[];
  readonly args: readonly Argument[];
  readonly clusters: readonly Cluster[];
  /** For each of the entry point's own resources. */
  readonly plain: readonly (Range | GPUBindingResource)[];
  readonly immediates?: ArrayBuffer;
  /** All the memory that is bound. */
  readonly ranges: readonly Range[];
  readonly allocations: readonly DeviceAllocation[];
}

/** The header, an index, and the word that is claimed. */
export const NO_FAULT = new Uint32Array(roundUp(FAULT_HEADER_WORDS + MAX_DIMENSIONS + 1, 4));

export const link = ({ kernel, args, clusters }: Call): LinkedSource =>
  linkedSource(kernel.entry, args, clusters, kernel.firstBinding);

export function encodeParams(commands: Commands, { args, clusters }: Call): Window {
  const starts = paramStarts(args);
  const words = new Uint32Array(starts.at(-1)!);
  args.forEach(({ params, range }, i) => {
    words.set(params, starts[i]);
    if (range) words[starts[i]!] = range.offset - clusters.find(({ members }) => members.includes(range))!.offset;
  });
  const window = commands.constants(words);
  args.forEach(({ pointee }, i) => {
    if (!pointee) return;
    const start = roundDown(pointee.offset, 4);
    const size = roundUp(pointee.offset + pointee.type.size, 4) - start;
    const place = window.offset + 4 * (starts[i]! + SCALAR_VALUE_WORD);
    commands.encoder.copyBufferToBuffer(pointee.allocation.buffer, start, window.buffer, place, size);
  });
  return window;
}

/** If a kernel reported a bad access, throws what the host would for it. */
export function checkFault({ kernel, names, args }: Call, report: Uint32Array): void {
  if (report[0] === 0) return;
  const [form, id, ...index] = report;
  try {
    args[id!]!.explain!(form!, index);
  } catch (error) {
    (error as Error).message = `kernel ${kernel.entry.name}, argument ${names[id!]}: ${(error as Error).message}`;
    throw error;
  }
}
