// Where a request's lanes land, in sectors and in banks, and how a variable's cells lie on the page.

import { ceilDiv, roundDown } from '../../../src/layout/arithmetic.ts';
import { elementAt } from '../../../src/protocol/trace-summary.ts';
import {
  type AccessModel,
  BANK_BYTES,
  phaseLanes,
  type RequestSample,
  type VariableReport,
} from '../../../src/protocol/trace.ts';

export interface Lane {
  /** In its warp. */
  readonly lane: number;
  readonly offset: number;
}

export const activeLanes = ({ offsets }: RequestSample): Lane[] =>
  offsets.flatMap((offset, lane) => (offset === null ? [] : { lane, offset }));

export interface Sector {
  readonly start: number;
  readonly lanes: readonly Lane[];
  /** Whether sectors that the request does not touch come before it. */
  readonly afterGap: boolean;
}

export function sectorsOf(request: RequestSample, { sectorBytes }: AccessModel): Sector[] {
  const lanes = activeLanes(request);
  const startOf = ({ offset }: Lane): number => roundDown(offset, sectorBytes);
  const starts = [...new Set(lanes.map(startOf))].sort((a, b) => a - b);
  return starts.map((start, i) => ({
    start,
    lanes: lanes.filter((lane) => startOf(lane) === start),
    afterGap: i > 0 && start > starts[i - 1]! + sectorBytes,
  }));
}

/** A word of workgroup memory, as it is served. */
export interface Served {
  readonly bank: number;
  readonly wavefront: number;
  readonly offset: number;
  readonly lanes: number[];
  /** It had to wait for another word of its bank. */
  readonly waited: boolean;
}

export function wordsOf(request: RequestSample, model: AccessModel): Served[] {
  const served: Served[] = [];
  const width = phaseLanes(model, request.size);
  for (let first = 0, wavefronts = 0; first < request.offsets.length; first += width) {
    const words = new Map<number, Served>();
    const depths = Array<number>(model.banks).fill(0);
    for (const { lane, offset } of activeLanes(request).filter((it) => roundDown(it.lane, width) === first)) {
      for (let at = roundDown(offset, BANK_BYTES); at < offset + request.size; at += BANK_BYTES) {
        const bank = (at / BANK_BYTES) % model.banks;
        if (!words.has(at)) {
          const depth = depths[bank]!++;
          words.set(at, { bank, wavefront: wavefronts + depth, offset: at, lanes: [], waited: depth > 0 });
        }
        words.get(at)!.lanes.push(lane);
      }
    }
    served.push(...words.values());
    wavefronts += Math.max(...depths);
  }
  return served;
}

/** A variable's cells on the page. One long row is folded, at a power of two so that strides stay in line. */
export class Sheet {
  readonly columns: number;
  readonly rows: number;
  readonly count: number;
  readonly isFolded: boolean;

  constructor(readonly variable: VariableReport) {
    const { rows, columns } = variable.grid;
    this.count = rows * columns;
    this.isFolded = variable.shape.length === 1 && columns > 32;
    this.columns = this.isFolded ? (columns > 1024 ? 64 : 32) : columns;
    this.rows = ceilDiv(this.count, this.columns);
  }

  /** Where a row's data ends and its padding starts, in columns. */
  get dataColumns(): number {
    const { shape, pitches, grid } = this.variable;
    return shape.length > 1 ? (shape.at(-1)! * pitches.at(-1)!) / grid.cellBytes : this.columns;
  }

  /** Where a byte is, in cells and fractions of them. */
  pointOf(offset: number): [x: number, y: number] {
    const { pitch, cellBytes, cellRows } = this.variable.grid;
    const byte = Math.max(0, offset - this.variable.lead);
    const x = (byte % pitch) / cellBytes;
    return this.isFolded
      ? [x % this.columns, Math.floor(x / this.columns) + 0.5]
      : [x, (Math.floor(byte / pitch) + 0.5) / cellRows];
  }

  /** A cell's first and last element. */
  describe(cell: number): string {
    const { variable } = this;
    const { lead, bytes, grid } = variable;
    const { pitch, cellBytes, cellRows, columns } = grid;
    const [row, x] = [Math.floor(cell / columns) * cellRows, (cell % columns) * cellBytes];
    const lastRow = Math.min(row + cellRows, ceilDiv(bytes - lead, pitch)) - 1;
    const last = Math.min(bytes - 1, lead + lastRow * pitch + Math.min(x + cellBytes, pitch) - 1);
    const [from, to] = [elementAt(variable, lead + row * pitch + x), elementAt(variable, last)];
    return from === to ? from : `${from} to ${to}`;
  }
}
