import { type Box, type BufferPlacement, spanOf } from '../../device/box.ts';
import type { Commands } from '../../device/commands.ts';
import { copyBox } from '../../device/copy-box.ts';
import { limitsOf } from '../../device/limits.ts';
import { program } from '../../device/pipelines.ts';
import { fitted, SECTOR_BYTES, TRANSPOSE } from '../../device/tuning.ts';
import { reachOf, windowOf } from '../../device/windows.ts';
import { ceilDiv, gcd } from '../../layout/arithmetic.ts';
import { haloOf, type Tile, transposeSource } from './transpose-source.ts';

type Three = readonly [slices: number, rows: number, columns: number];

const powerAbove = (value: number): number => 2 ** Math.ceil(Math.log2(value));
const alignmentOf = ({ offset, pitches }: BufferPlacement, axes: readonly number[]): number =>
  axes.reduce((all, axis) => gcd(all, pitches[axis]!), gcd(SECTOR_BYTES, offset));

/** Undefined for elements that fill a sector, which a plain copy moves as well. */
function tileOf(
  device: GPUDevice,
  { shape, elementBytes }: Box,
  destination: BufferPlacement,
  source: BufferPlacement,
): Tile | undefined {
  const tuning = TRANSPOSE.find(({ bytes }) => elementBytes <= bytes);
  if (!tuning) return undefined;
  const [, height, width] = shape as Three;
  const aligned = alignmentOf(destination, [0, 2]);
  const grain = gcd(gcd(aligned, alignmentOf(source, [0, 1])), elementBytes) % 4 === 0 ? 4 : 1;
  const grains = elementBytes / grain;
  // Two tiles that write parts of one sector cost more than reading a few rows twice.
  const wanted = height > tuning.rows ? SECTOR_BYTES : 4;
  const skew = aligned >= wanted ? 1 : wanted / grain;
  // A narrow matrix gets narrow tiles of the same area.
  const area = tuning.columns * tuning.rows;
  const least = Math.max(powerAbove(height + haloOf({ skew, grains })), 4);
  const columns = Math.min(area / Math.min(tuning.rows, least), Math.max(powerAbove(width), 4 / grain));
  const rows = Math.min(area / columns, least);
  const shares = destination.buffer === source.buffer;
  return { threads: fitted(device, tuning).threads, columns, rows, grain, grains, skew, shares };
}

/** The box is the source's, and the destination's pitches are in that order too. The two lie `apart`. */
export function transposeBox(
  commands: Commands,
  box: Box,
  destination: BufferPlacement,
  source: BufferPlacement,
): void {
  const { device } = commands;
  const tile = tileOf(device, box, destination, source);
  if (!tile) return copyBox(commands, box, destination, source);

  const places = [destination, source];
  const [slices, rows, columns] = box.shape as Three;
  const tiles = [slices, ceilDiv(rows + haloOf(tile), tile.rows), ceilDiv(columns, tile.columns)] as const;
  const tooLarge = places.find((place) => spanOf(box, place) > reachOf(device));
  if (tooLarge || Math.max(...tiles) > limitsOf(device).workgroupsPerAxis) {
    const lengths = tooLarge ? box.shape.map((extent, axis) => (extent - 1) * tooLarge.pitches[axis]!) : tiles;
    const axis = lengths.indexOf(Math.max(...lengths));
    const half = powerAbove(box.shape[axis]!) / 2;
    const moved = (place: BufferPlacement): BufferPlacement => ({
      ...place,
      offset: place.offset + half * place.pitches[axis]!,
    });
    transposeBox(commands, { ...box, shape: box.shape.with(axis, half) }, destination, source);
    return transposeBox(
      commands,
      { ...box, shape: box.shape.with(axis, box.shape[axis]! - half) },
      moved(destination),
      moved(source),
    );
  }

  const words = [rows, columns];
  const windows = places.map((place) => {
    const window = windowOf(device, place, spanOf(box, place));
    const bytes = [place.offset - window.offset, place.pitches[0]!, place.pitches[place === source ? 1 : 2]!];
    words.push(...bytes.map((count) => count / tile.grain));
    return window;
  });
  const kernel = program(device, `transpose ${Object.values(tile).join()}`, () => transposeSource(tile));
  commands.run(kernel, [...windows, commands.constants(words)], [tiles[1], tiles[2], slices]);
}
