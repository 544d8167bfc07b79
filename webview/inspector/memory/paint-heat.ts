// The colours of the picture: hatched padding, the heat map, and signs on what would be too small to see.
import { Mark, TILE } from '../../../src/protocol/memory.ts';
import { both, type Camera, type Lens } from './camera.ts';
import { MARK_COLOURS, type Palette } from './colours.ts';
import type { Frame, Rectangle } from './frame.ts';
import type { Tile, TilePlace } from './tiles.ts';

/** Where a tile has no more marked texels than this, each gets a sign. More are plain enough as they are. */
const MAX_SIGNS = 12;
/** Cells this large need no sign around them. */
const SIGN_PX = 9;

export const tilesInSight = (lens: Lens, camera: Camera): TilePlace[] => {
  const texel = lens.texel(camera.zoom);
  return Array.from(
    lens.visible(
      camera,
      both((axis) => TILE * texel[axis]),
    ),
    (at) => ({ texel, at }),
  );
};

const images = new WeakMap<Tile, { readonly canvas: OffscreenCanvas; palette?: string }>();
const pixels = new ImageData(TILE, TILE);

function imageOf(tile: Tile, palette: Palette): OffscreenCanvas {
  if (!images.has(tile)) images.set(tile, { canvas: new OffscreenCanvas(TILE, TILE) });
  const image = images.get(tile)!;
  if (image.palette === palette.key) return image.canvas;
  const { values, marks } = tile;
  const words = new Uint32Array(pixels.data.buffer);
  const count = marks.length;
  const isRgb = values.length > count;
  for (let i = 0; i < count; i++) {
    words[i] = isRgb
      ? palette.pixelOf(marks[i]!, values[i]!, values[count + i], values[2 * count + i])
      : palette.pixelOf(marks[i]!, values[i]!);
  }
  image.canvas.getContext('2d')!.putImageData(pixels, 0, 0);
  image.palette = palette.key;
  return image.canvas;
}

const hatches = new Map<string, CanvasPattern>();

/** As in the Layout view: rows' padding leans one way, and slices' both. */
function hatchOf(context: CanvasRenderingContext2D, colour: string, crossed: boolean): CanvasPattern {
  const key = [colour, crossed, devicePixelRatio].join();
  if (!hatches.has(key)) {
    const side = Math.round(7 * devicePixelRatio);
    const pen = new OffscreenCanvas(side, side).getContext('2d')!;
    pen.fillStyle = pen.strokeStyle = colour;
    pen.globalAlpha = 0.06;
    pen.fillRect(0, 0, side, side);
    pen.globalAlpha = 0.35;
    pen.lineWidth = devicePixelRatio;
    pen.stroke(new Path2D(`M0 ${side}L${side} 0${crossed ? `M0 0L${side} ${side}` : ''}`));
    const pattern = context.createPattern(pen.canvas, 'repeat')!;
    pattern.setTransform(new DOMMatrix().scale(1 / devicePixelRatio));
    hatches.set(key, pattern);
  }
  return hatches.get(key)!;
}

export function paintHeat(frame: Frame): void {
  const { context, lens, camera, scene } = frame;
  const { surface, sheet, earlier, tiles, palette, theme } = scene;
  const { columns, rows, width, height } = surface;
  context.fillStyle = hatchOf(context, theme.padding, false);
  context.fillRect(...frame.cropped(columns, 0, width - columns, rows));
  context.fillStyle = hatchOf(context, theme.slicePadding, true);
  context.fillRect(...frame.cropped(0, rows, width, height - rows));

  context.imageSmoothingEnabled = false;
  const draw = (place: TilePlace, tile: Tile): void => {
    // Only the texels in sight: close up, a whole tile is thousands of pixels across.
    const span = lens.span(camera.zoom);
    const ends = (axis: 0 | 1): [first: number, count: number] => {
      const [step, side] = [tile.texel[axis], TILE * place.texel[axis]];
      const first = Math.floor(Math.max(place.at[axis] * side, camera.corner[axis]) / step);
      return [first, Math.ceil(Math.min((place.at[axis] + 1) * side, camera.corner[axis] + span[axis]) / step) - first];
    };
    const [[x, across], [y, down], [wide, tall]] = [ends(0), ends(1), tile.texel];
    const source = [x - tile.at[0] * TILE, y - tile.at[1] * TILE, across, down] as const;
    if (tile.texel.join() === place.texel.join()) {
      return context.drawImage(
        imageOf(tile, palette),
        ...source,
        ...frame.rectangle(x * wide, y * tall, across * wide, down * tall),
      );
    }
    const [left, top, sideX, sideY] = [
      ...both((axis) => place.at[axis] * TILE * place.texel[axis]),
      ...both((axis) => TILE * place.texel[axis]),
    ] as const;
    frame.within(frame.cropped(left, top, Math.min(sideX, columns - left), Math.min(sideY, rows - top)), () =>
      context.drawImage(
        imageOf(tile, palette),
        ...source,
        ...frame.cropped(x * wide, y * tall, across * wide, down * tall),
      ),
    );
  };
  const drawn: Tile[] = [];
  for (const place of tilesInSight(lens, camera)) {
    const own = tiles.tile(sheet, place);
    const tile = own ?? (earlier && tiles.tile(earlier, place)) ?? tiles.standIn(sheet, place);
    if (tile) draw(place, tile);
    if (own) drawn.push(own);
  }
  if (Math.min(...frame.size) < SIGN_PX) for (const tile of drawn) paintSigns(frame, tile);
}

/** Each mark has a shape of its own, so that none is told by colour alone. The gravest come first. */
export const SIGN_PATHS = {
  changedPadding: 'M0-7L6.5 4.5H-6.5Z',
  nan: 'M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0',
  infinity: 'M0-6L6 0L0 6L-6 0Z',
  changed: 'M-4.5-4.5h9v9h-9Z',
};

const SIGNS = (Object.keys(SIGN_PATHS) as (keyof typeof SIGN_PATHS)[]).map((name) => ({
  mark: Mark[name],
  colour: name === 'changed' ? undefined : MARK_COLOURS[name],
  path: new Path2D(SIGN_PATHS[name]),
}));

const sparse = new WeakMap<Tile, number[][]>();

/** For each sign, the texels that get it. */
function signedIn(tile: Tile): number[][] {
  if (!sparse.has(tile)) {
    const lists = SIGNS.map(({ mark }) => {
      const texels: number[] = [];
      for (let i = 0; i < tile.marks.length; i++) if (tile.marks[i]! & mark && texels.push(i) > MAX_SIGNS) return [];
      return texels;
    });
    sparse.set(tile, lists);
  }
  return sparse.get(tile)!;
}

function paintSigns(frame: Frame, tile: Tile): void {
  const { context, scene } = frame;
  const centre = (axis: 0 | 1, texel: number): number =>
    frame.pixel(axis, (tile.at[axis] * TILE + texel + 0.5) * tile.texel[axis]);
  for (const [i, texels] of signedIn(tile).entries()) {
    const { mark, path, colour = scene.theme.text } = SIGNS[i]!;
    for (const texel of texels) {
      // One sign to a texel: the gravest.
      if (SIGNS.find((sign) => tile.marks[texel]! & sign.mark)!.mark !== mark) continue;
      context.save();
      context.translate(centre(0, texel % TILE), centre(1, Math.floor(texel / TILE)));
      outline(frame, path, colour, 1.5);
      context.restore();
    }
  }
}

/** A line with a halo, which shows on any colour. */
export function outline({ context, scene }: Frame, shape: Path2D | Rectangle, colour: string, width: number): void {
  for (const [style, extra] of [
    [scene.theme.background, 2],
    [colour, 0],
  ] as const) {
    context.strokeStyle = style;
    context.lineWidth = width + extra;
    if (shape instanceof Path2D) context.stroke(shape);
    else context.strokeRect(...shape);
  }
}
