// A trace's job and its report: plain data of a bounded size. Spans are offsets in the job's source.

import type { Problem, Span } from '../layout/errors.ts';
import type { RunJob } from './bench.ts';
import type { AdapterReport, KernelFailure, Triple } from './results.ts';

/** The hardware that a trace's counters are worked out for, whatever adapter it runs on. */
export interface AccessModel {
  readonly name: string;
  /** Lanes in a warp. */
  readonly warp: number;
  readonly sectorBytes: number;
  /** Of workgroup memory, each 4 bytes wide. */
  readonly banks: number;
}

export const ACCESS_MODELS = {
  nvidia: { name: 'nvidia', warp: 32, sectorBytes: 32, banks: 32 },
  wave64: { name: 'wave64', warp: 64, sectorBytes: 64, banks: 32 },
} as const satisfies Record<string, AccessModel>;

export const BANK_BYTES = 4;

/** Workgroup memory serves a request in phases, each of as many lanes as could fill the banks once. */
export const phaseLanes = ({ warp, banks }: AccessModel, size: number): number =>
  Math.min(warp, banks / 2 ** Math.ceil(Math.log2(Math.max(size / BANK_BYTES, 1))));

export interface TraceJob extends RunJob {
  /** One of `ACCESS_MODELS` by name, `nvidia` by default, and any of its numbers to change. */
  readonly model?: Partial<AccessModel>;
}

export interface TraceJobs {
  trace(job: TraceJob): TraceReport;
}

/** WGSL's address spaces. `value` is a `let`, a `const` or a parameter that is indexed. */
export type Space = 'storage' | 'uniform' | 'workgroup' | 'texture' | 'immediate' | 'private' | 'function' | 'value';

/** `atomic` both reads and writes. */
export type AccessKind = 'load' | 'store' | 'atomic' | 'atomic load' | 'atomic store';

/** One warp executing one access once. */
export interface RequestSample {
  readonly workgroup: Triple;
  /** Its first lane's `local_invocation_index`. */
  readonly firstLane: number;
  /** Each lane's byte offset in the variable, or null for a lane that is not active. */
  readonly offsets: readonly (number | null)[];
  /** The bytes that each lane touches. */
  readonly size: number;
  /** In sectors, or in wavefronts for workgroup memory. */
  readonly cost: number;
  readonly ideal: number;
}

export interface Advice {
  /** Short enough for the end of a line: "32-way bank conflict". */
  readonly summary: string;
  /** What to try, in a sentence or two. */
  readonly remedy: string;
  /** The cost over the ideal, with neighbouring members of an element judged together. */
  readonly waste: number;
  readonly proposal?: Proposal;
}

/** Another pitch for rows that now lie `from` bytes apart. */
export interface Proposal {
  readonly from: number;
  readonly pitch: number;
  /** The site's sectors or wavefronts, with its recorded addresses replayed under it. */
  readonly cost: number;
}

/** The cells of a variable's `grid` that a site touched, in rising order. The lists run side by side. */
export interface Touches {
  readonly cells: readonly number[];
  /** Accesses that start in the cell, over the whole dispatch. */
  readonly counts: readonly number[];
  /** The lowest and the highest invocation among them. See `invocationAt`. */
  readonly first: readonly number[];
  readonly last: readonly number[];
}

/** One kind of access to one variable, at one place in the source. Counts are for the whole dispatch. */
export interface SiteReport extends Span {
  readonly variable: string;
  readonly space: Space;
  readonly access: AccessKind;
  /** Of what it touches, as WGSL spells it. */
  readonly type: string;
  /** By single invocations. Always exact. */
  readonly accesses: number;
  readonly requests: number;
  /** Whether the requests and their costs are scaled up from a sample. */
  readonly sampled: boolean;
  /** For storage and uniform buffers. */
  readonly sectors?: number;
  readonly idealSectors?: number;
  /** For workgroup memory. */
  readonly wavefronts?: number;
  readonly idealWavefronts?: number;
  /** The bytes from one lane to the next, or null where no one distance holds for most of them. */
  readonly laneStride: number | null;
  readonly advice?: Advice;
  /** A few requests from across the dispatch, in order, with the costliest among them. None for a texture. */
  readonly samples: readonly RequestSample[];
  readonly touches: Touches;
}

/**
 * A variable cut into cells, numbered row by row. The byte at `lead + row * pitch + x` is in the cell at
 * `floor(row / cellRows), floor(x / cellBytes)`. What has no rows is one row, and the lead counts as its first byte.
 */
export interface Grid {
  readonly pitch: number;
  readonly cellRows: number;
  readonly cellBytes: number;
  readonly rows: number;
  readonly columns: number;
}

/** A buffer, a texture or a workgroup variable. */
export interface VariableReport {
  readonly name: string;
  readonly space: Space;
  readonly bytes: number;
  /** The bytes before the first element. */
  readonly lead: number;
  /** Slowest first. The last pitch is an element's stride. */
  readonly shape: readonly number[];
  readonly pitches: readonly number[];
  readonly grid: Grid;
  /** The accesses in each cell. For a workgroup variable, those of all workgroups. */
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

export interface Invocation {
  readonly global: Triple;
  readonly workgroup: Triple;
  readonly local: Triple;
}

export type FindingKind = 'out-of-bounds' | 'padding-access' | 'race';

export interface Finding extends Problem {
  readonly kind: FindingKind;
  readonly severity: 'error' | 'warning';
  readonly variable: string;
  /** How many accesses were found at fault. The rest is about one of the first. */
  readonly count: number;
  readonly invocation: Invocation;
  /** Where it is out of bounds. */
  readonly index?: number;
  readonly bound?: number;
  /** Otherwise, its byte offset in the variable. */
  readonly offset?: number;
  /** The second access of a race. */
  readonly other?: Span;
  /** The guesses that it rests on. */
  readonly guesses: readonly string[];
}

export interface Totals {
  readonly storageLoad: { readonly requests: number; readonly sectors: number };
  readonly storageStore: { readonly requests: number; readonly sectors: number };
  readonly workgroupLoad: { readonly requests: number; readonly wavefronts: number };
  readonly workgroupStore: { readonly requests: number; readonly wavefronts: number };
}

export interface TraceResult {
  readonly entry: string;
  readonly model: AccessModel;
  readonly totals: Totals;
  /** Whether any site's counters are scaled up from a sample. Findings never are. */
  readonly sampled: boolean;
  readonly assumed: readonly string[];
  /** Whatever was not followed or checked, and why. */
  readonly untraced: readonly Problem[];
  readonly sites: readonly SiteReport[];
  readonly findings: readonly Finding[];
  readonly variables: readonly VariableReport[];
  readonly workgroups: Triple;
  readonly workgroupSize: Triple;
}

export interface KernelTrace extends TraceResult {
  /** The entry point's, with a number where a pipeline runs it again. */
  readonly name: string;
  /** The other file of a pass, as the run block names it. The spans are then in that shader. */
  readonly passShader?: string;
}

export interface TraceReport {
  readonly adapter: AdapterReport;
  readonly results: readonly KernelTrace[];
  /** Of the entry points that could not be traced, where others could. */
  readonly failures: readonly KernelFailure[];
}

export function coordinatesAt(index: number, [x, y]: Triple): Triple {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

/** Invocations are numbered by workgroup, x fastest, and within one by `local_invocation_index`. */
export function invocationAt(
  index: number,
  { workgroups, workgroupSize: size }: Pick<TraceResult, 'workgroups' | 'workgroupSize'>,
): Invocation {
  const lanes = size[0] * size[1] * size[2];
  const workgroup = coordinatesAt(Math.floor(index / lanes), workgroups);
  const local = coordinatesAt(index % lanes, size);
  const along = (axis: 0 | 1 | 2): number => workgroup[axis] * size[axis] + local[axis];
  return { global: [along(0), along(1), along(2)], workgroup, local };
}

/** The sites that touched one cell of a variable, each with how often, and its lowest and highest invocation. */
export function touchesOf(
  result: TraceResult,
  variable: string,
  cell: number,
): { site: SiteReport; count: number; first: Invocation; last: Invocation }[] {
  return result.sites.flatMap((site) => {
    const { cells, counts, first, last } = site.touches;
    const i = site.variable === variable ? cells.indexOf(cell) : -1;
    if (i < 0) return [];
    return { site, count: counts[i]!, first: invocationAt(first[i]!, result), last: invocationAt(last[i]!, result) };
  });
}
