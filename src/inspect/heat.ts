// Heat maps, reduced on the device: the panel gets one value and one byte of marks for each texel that it draws.
import type { Commands } from '../device/commands.ts';
import { program } from '../device/pipelines.ts';
import { ceilDiv } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { ScalarType } from '../layout/types.ts';
import type { DeviceAllocation } from '../memory/allocation.ts';
import { type Field, type HeatJob, type HeatTile, Mark, MAX_CELL_BYTES, TILE } from '../protocol/memory.ts';
import { loader, meanOf, sampler, valueOfKey } from './samples.ts';
import { reachOf, scan, scanEntry, windowOn } from './scan.ts';

const REDUCTIONS = ['mean', 'min', 'max'];
const TEXELS = TILE * TILE;
/** What one thread reads at most: a patch of cells inside one texel. */
const PATCH_BYTES = MAX_CELL_BYTES;

// `elements` and `size` count cells from the corner of the piece, and `start`, `end` and `comparedEnd` bytes of the window.
const source = (type: ScalarType): string => /* wgsl */ `
struct Job {
  size: vec2u, elements: vec2u, cover: vec2u,
  start: u32, end: u32, comparedEnd: u32, stride: u32, pitch: u32, rowBytes: u32, field: u32, reduction: u32,
}
struct Record { value: vec2u, count: u32, marks: u32 }
${sampler(type)}
${loader('loadOther', 'other')}

fn differs(start: u32, end: u32) -> bool {
  var differing = 0u;
  for (var at = start; at < end; at += 4) {
    let size = min(4, end - at);
    differing |= (load(at, size) ^ loadOther(at, size)) << (32 - 8 * size);
  }
  return differing != 0;
}
${scanEntry('memory', 'other')}
  let across = (job.size.x + job.cover.x - 1) / job.cover.x;
  let first = vec2u(thread % across, thread / across) * job.cover;
  let last = min(first + job.cover, job.size);
  var finite = NOTHING;
  var marks = 0u;
  for (var y = first.y; y < last.y; y++) {
    let row = job.start + y * job.pitch;
    for (var x = first.x; x < last.x; x++) {
      let at = row + x * job.stride;
      let isElement = x < job.elements.x && y < job.elements.y;
      if (isElement && at + job.field + ${type.size} <= job.end) {
        let value = sample(at + job.field);
        marks |= value.mark;
        if (value.mark == ${Mark.value}) { include(&finite, value, at); }
      }
      if (at < job.comparedEnd && differs(at, min(min(at + job.stride, row + job.rowBytes), job.comparedEnd))) {
        marks |= select(${Mark.changedPadding}u, ${Mark.changed}u, isElement);
      }
    }
  }
  let mean = vec2u(bitcast<u32>(finite.sum), bitcast<u32>(finite.exponent));
  records[thread] = Record(array(mean, finite.least, finite.most)[job.reduction], finite.count, marks);
}`;

/** A rectangle of cells. */
interface Piece {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** One field of one tile, as its patches arrive. */
interface Sheet {
  readonly corner: Pick<Piece, 'x' | 'y'>;
  readonly values: Float32Array;
  readonly counts: Float64Array;
  readonly marks: Uint8Array;
}

export async function heatOf(
  block: DeviceAllocation,
  against: DeviceAllocation | undefined,
  job: Omit<HeatJob, 'block' | 'against'>,
): Promise<HeatTile[]> {
  if (job.plane.stride > MAX_CELL_BYTES) throw new GpuMemoryError(`a cell has at most ${MAX_CELL_BYTES} bytes`);
  const map = new HeatMap(block, against, job);
  let tiles!: HeatTile[];
  await block.stream.submit((commands) => (tiles = job.tiles.map(([x, y]) => map.encode(commands, x, y))));
  return tiles;
}

class HeatMap {
  readonly #end: number;
  readonly #patch: readonly [x: number, y: number];

  constructor(
    private readonly block: DeviceAllocation,
    private readonly against: DeviceAllocation | undefined,
    private readonly job: Omit<HeatJob, 'block' | 'against'>,
  ) {
    this.#end = Math.min(job.plane.end, block.bytes);
    const cells = 2 ** Math.floor(Math.log2(PATCH_BYTES / Math.max(job.plane.stride, 4)));
    const across = Math.min(job.texel[0], cells);
    this.#patch = [across, Math.min(job.texel[1], cells / across)];
  }

  /** The tile fills once the commands come back. */
  encode(commands: Commands, column: number, row: number): HeatTile {
    const { plane, texel, fields } = this.job;
    const corner = { x: column * TILE * texel[0], y: row * TILE * texel[1] };
    const width = Math.min(TILE * texel[0], ceilDiv(plane.pitch, plane.stride) - corner.x);
    const height = Math.min(TILE * texel[1], ceilDiv(this.#end - plane.offset, plane.pitch) - corner.y);
    const [values, marks] = [new Float32Array(fields.length * TEXELS), new Uint8Array(TEXELS)];
    fields.forEach((field, i) => {
      const sheet = { corner, values: values.subarray(i * TEXELS), counts: new Float64Array(TEXELS), marks };
      for (const piece of this.#split({ ...corner, width, height })) this.#reduce(commands, piece, field, sheet);
    });
    return { values: values.buffer, marks: marks.buffer };
  }

  #spanOf({ x, y, width, height }: Piece): [start: number, end: number] {
    const { offset, stride, pitch } = this.job.plane;
    const start = offset + y * pitch + x * stride;
    return [start, Math.min(start + (height - 1) * pitch + width * stride, this.#end)];
  }

  /** Cuts at powers of two, so that no patch straddles two texels. */
  *#split(piece: Piece): Generator<Piece, void, void> {
    const [start, end] = this.#spanOf(piece);
    if (piece.width <= 0 || piece.height <= 0 || start >= end) return;
    if (end - start <= reachOf(this.block.device)) return yield piece;
    const [axis, extent] = piece.height > 1 ? (['y', 'height'] as const) : (['x', 'width'] as const);
    const cut = 2 ** (Math.ceil(Math.log2(piece[extent])) - 1);
    yield* this.#split({ ...piece, [extent]: cut });
    yield* this.#split({ ...piece, [axis]: piece[axis] + cut, [extent]: piece[extent] - cut });
  }

  #reduce(commands: Commands, piece: Piece, field: Field, sheet: Sheet): void {
    const { plane, texel, reduction, fields } = this.job;
    const [start, end] = this.#spanOf(piece);
    const window = windowOn(this.block, start, end);
    const comparedEnd = Math.min(end, field === fields[0] ? (this.against?.bytes ?? 0) : 0);
    const [across, down] = [ceilDiv(piece.width, this.#patch[0]), ceilDiv(piece.height, this.#patch[1])];
    const step = {
      kernel: program(commands.device, `heat map of ${field.type.name}`, () => source(field.type)),
      job: [
        ...[piece.width, piece.height, Math.max(plane.columns - piece.x, 0), Math.max(plane.rows - piece.y, 0)],
        ...this.#patch,
        ...[start, end, comparedEnd].map((byte) => Math.max(byte - window.offset, 0)),
        ...[plane.stride, plane.pitch, plane.pitch - piece.x * plane.stride],
        ...[field.offset, REDUCTIONS.indexOf(reduction)],
      ],
      sources: [window, comparedEnd > start ? windowOn(this.against!, start, comparedEnd) : window],
      threads: across * down,
      recordWords: 4,
    };
    scan(commands, step, (words, floats) => {
      const { corner, values, counts, marks } = sheet;
      for (let y = 0, record = 0; y < down; y++) {
        const row = TILE * Math.floor((piece.y - corner.y + y * this.#patch[1]) / texel[1]);
        for (let x = 0; x < across; x++, record += 4) {
          const at = row + Math.floor((piece.x - corner.x + x * this.#patch[0]) / texel[0]);
          marks[at]! |= words[record + 3]!;
          const count = words[record + 2]!;
          if (count === 0) continue;
          const share = count / (counts[at]! += count);
          if (reduction === 'mean') {
            const mean = meanOf(floats[record]!, words[record + 1]! | 0, count);
            values[at] = values[at]! * (1 - share) + mean * share;
          } else {
            const value = Number(valueOfKey(field.type, words[record]!, words[record + 1]!));
            values[at] = share === 1 ? value : Math[reduction](values[at]!, value);
          }
        }
      }
    });
  }
}
