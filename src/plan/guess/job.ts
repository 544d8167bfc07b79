import { clamp } from '../../layout/arithmetic.ts';
import type { Term } from '../../wgsl/flow/terms.ts';
import { type Choices, LARGEST, type Pins } from './choices.ts';

/** The job that inputs are chosen for. */
export interface Job {
  /** By axis. They need not fill their last workgroups. */
  readonly threads: readonly number[];
  readonly isRagged?: boolean;
  readonly lanes: number;
  /** How much data there is to be: the invocations, or with one workgroup only, what it should loop over. */
  readonly size: number;
  /** The row and slice pitches, in elements, that the run block gives the array of an `extent` input. */
  readonly pitchesOf: (length: Term) => readonly number[];
}

/** The turns of a loop that repeats work and does not walk data, such as a filter's radius. */
export const FEW_TURNS = 4;

export const scalarsIn = (choices: Choices, mask: bigint): Term[] => choices.open(mask & ~choices.roles.data);

export const at = (inputs: readonly Term[], value: number): Pins => inputs.map((input) => [input, [value, value]]);

export const within = ({ flow }: Choices, threads: readonly number[]): Pins =>
  flow.globalId.map((id, axis) => [id, [0, threads[axis]! - 1]]);

export const squareRootOf = (value: number): number => 2 ** Math.ceil(Math.log2(clamp(value || 1, 1, LARGEST)) / 2);
