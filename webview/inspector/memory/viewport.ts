import { computed, effect, signal, untracked } from '@preact/signals';
import { clamp } from '../../../src/layout/arithmetic.ts';
import { currentTheme } from '../theme.ts';
import { both, type Camera, Lens, type Pair } from './camera.ts';
import { cellSizeFor } from './cell-text.ts';
import type { Explorer } from './explorer.ts';
import { Frame, type Rectangle, type Scene } from './frame.ts';
import { legibility, paintCells } from './paint-cells.ts';
import { gutterFor, paintCursor, paintMarkers, paintRulers, RULER_PX, TAG_PX } from './paint-guides.ts';
import { outline, paintHeat, tilesInSight } from './paint-heat.ts';
import { Recent } from './remote.ts';
import type { Cell, Surface } from './surface.ts';
import { pageSize, type Sheet } from './tiles.ts';

const GLIDE_MS = 180;
/** How long the last sheet may stand in for the next. After that it would be a lie. */
const STAND_IN_MS = 250;
/** A wide, flat array still gets this height, to read its values in. */
const ROOMY_PX = 240;
const MINIMAP_PX = 84;

const viewports = new WeakMap<Explorer, Viewport>();

/** The picture of the Memory view: where its camera is, and the loop that draws it and asks for what it lacks. */
export class Viewport {
  /** The canvas's width, and the most that its height may be. */
  readonly room = signal<Pair>([0, 0]);
  /** Whether something in sight has yet to arrive. */
  readonly isLoading = signal(false);
  /** Where the user left the camera on each surface. Arrays that lie alike share it, so they can be flipped through. */
  readonly #moved = signal({ cameras: new Recent<Camera>(64) });
  #glide?: { readonly from: Camera; readonly lens: Lens; readonly start: number };
  #sheets: { now?: Sheet; earlier?: Sheet; surface?: Surface; since: number } = { since: 0 };

  readonly gutter = computed(() => gutterFor(this.#surface));
  /** Cells leave room above their values for the names of pointers, so that a name hides none. */
  readonly #headroom = computed(() => (this.explorer.markers.value.length > 0 ? TAG_PX - 2 : 0));
  readonly lens = computed(() => {
    const { width, height, fields } = this.#surface;
    const [across, most] = [this.room.value[0] - this.gutter.value, this.room.value[1] - RULER_PX];
    const [wide, tall] = cellSizeFor(fields);
    // A few columns spread across the window, and a few rows take only the height that they need.
    const text: Pair = [clamp(across / width, wide, 1.6 * wide), tall + this.#headroom.value];
    const lensOf = (down: number): Lens => new Lens([width, height], [Math.max(across, 1), Math.max(down, 1)], text);
    const full = lensOf(most);
    const whole = height * full.cellSize(full.zoomToFit([width, 1]))[1];
    return lensOf(Math.ceil(Math.min(Math.max(whole, Math.min(height * text[1], ROOMY_PX)), most)));
  });
  /** Where the camera is, or is on its way to. */
  readonly camera = computed(() => {
    const [lens, surface] = [this.lens.value, this.#surface];
    const moved = this.#moved.value.cameras.get(surface.key);
    if (moved) return lens.place(moved.zoom, moved.corner, [0, 0]);
    // It opens on the values where most of them can be read at once, and else on the whole allocation.
    const zoom = lens.zoomToFit([Math.min(surface.columns + 0.5, surface.width), 1]);
    const isReadable = legibility(lens.cellSize(zoom), lens.text) === 1 && surface.rows < 2 * lens.span(zoom)[1];
    return isReadable ? lens.place(zoom, [0, 0], [0, 0]) : lens.overview;
  });
  readonly showsValues = computed(
    () => legibility(this.lens.value.cellSize(this.camera.value.zoom), this.lens.value.text) > 0,
  );
  readonly isReduced = computed(() => this.lens.value.texel(this.camera.value.zoom).some((cells) => cells > 1));

  /** The whole slice in a corner, once the picture shows only a small part of it. */
  readonly minimap = computed(() => {
    const lens = this.lens.value;
    const { cells, window } = lens;
    const span = lens.span(this.camera.value.zoom);
    if (Math.min(...window) < 2.5 * MINIMAP_PX || Math.max(cells[0] / span[0], cells[1] / span[1]) < 2.5)
      return undefined;
    const whole = both((axis) => cells[axis] * lens.cellSize(lens.least)[axis]);
    const scale = MINIMAP_PX / Math.max(...whole);
    const [width, height] = both((axis) => Math.round(whole[axis] * scale));
    const at: Rectangle = [window[0] - width - 8, window[1] - height - 8, width, height];
    return { scale, at };
  });

  private constructor(private readonly explorer: Explorer) {}

  static of(explorer: Explorer): Viewport {
    if (!viewports.has(explorer)) viewports.set(explorer, new Viewport(explorer));
    return viewports.get(explorer)!;
  }

  get #surface(): Surface {
    return this.explorer.surface.value!;
  }

  moveTo(camera: Camera, { glide = false } = {}): void {
    const still = !glide || matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.#glide = still ? undefined : { from: this.#shown(), lens: this.lens.value, start: performance.now() };
    const { cameras } = this.#moved.value;
    cameras.set(this.#surface.key, camera);
    this.#moved.value = { cameras };
  }

  /** Keeps the cell under a pixel of the window in its place. By default that is the cursor's, if it is in sight. */
  zoomTo(zoom: number, about?: Pair, glide = true): void {
    const [lens, camera] = [this.lens.value, this.camera.value];
    const [left, top, width, height] = this.rectangleOf(this.explorer.cursor.cell.value);
    const cursor: Pair = [left + width / 2, top + height / 2];
    const inSight = cursor.every((at, axis) => at >= 0 && at <= lens.window[axis]!);
    const at = about ?? (inSight ? cursor : both((axis) => lens.window[axis] / 2));
    this.moveTo(lens.place(zoom, lens.cellUnder(camera, at), at), { glide });
  }

  zoomBy(factor: number, about?: Pair, glide = true): void {
    this.zoomTo(this.camera.value.zoom * factor, about, glide);
  }

  /** Returns whether there was room to move. */
  panBy([right, down]: Pair): boolean {
    const { zoom, corner } = this.camera.value;
    const camera = this.lens.value.place(zoom, corner, [-right, -down]);
    const moves = camera.corner.some((cell, axis) => Math.abs(cell - corner[axis]!) > 1e-6);
    if (moves) this.moveTo(camera);
    return moves;
  }

  /** In pixels of the window. */
  rectangleOf({ x, y }: Cell): Rectangle {
    const { zoom, corner } = this.camera.value;
    const [width, height] = this.lens.value.cellSize(zoom);
    return [(x - corner[0]) * width, (y - corner[1]) * height, width, height];
  }

  /** Keeps a canvas drawn until the function returned is called. */
  attach(canvas: HTMLCanvasElement): () => void {
    const { explorer } = this;
    let frame = 0;
    const redraw = (): void => {
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        if (explorer.sheet.value && this.#draw(canvas)) redraw();
      });
    };
    const stops = [
      effect(() => {
        const summons = explorer.cursor.summons.value;
        if (!summons || summons.done || this.room.value[0] === 0) return;
        summons.done = true;
        untracked(() => explorer.sheet.value && this.#follow(summons.closeUp));
      }),
      effect(() => {
        if (!explorer.sheet.value || this.room.value[0] === 0) return;
        // Asked for at once, and not with the next frame.
        this.#request();
        // Reading these makes each of them a cause to draw again.
        const { tiles, readings, markers, cursor } = explorer;
        for (const cause of [tiles.arrivals, readings.palette, markers, cursor.selection, currentTheme])
          void cause.value;
        redraw();
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      cancelAnimationFrame(frame);
    };
  }

  #follow(closeUp: boolean): void {
    const [lens, camera, { x, y }] = [this.lens.value, this.camera.value, this.explorer.cursor.cell.value];
    if (closeUp) return this.moveTo(lens.centre(Math.max(camera.zoom, lens.text[1]), [x + 0.5, y + 0.5]));
    const revealed = lens.reveal(camera, [x, y]);
    if (revealed.corner.join() !== camera.corner.join()) this.moveTo(revealed);
  }

  #shown(): Camera {
    const [glide, lens, camera] = [this.#glide, this.lens.value, this.camera.value];
    const share = glide?.lens === lens ? clamp((performance.now() - glide.start) / GLIDE_MS, 0, 1) : 1;
    return share === 1 ? camera : lens.between(glide!.from, camera, 1 - (1 - share) ** 3);
  }

  /** Asks for what the camera will see when it stops, and not for all that it passes. */
  #request(): void {
    const { sheet, tiles, cursor, isExpired } = this.explorer;
    const [lens, camera, minimap, { x, y }] = [
      this.lens.value,
      this.camera.value,
      this.minimap.value,
      cursor.cell.value,
    ];
    const page = pageSize(sheet.value!.plane);
    const own: Pair = [Math.floor(x / page[0]), Math.floor(y / page[1])];
    const others = this.showsValues.value
      ? [...lens.visible(camera, page)].filter((at) => at.join() !== own.join())
      : [];
    const lacking = !isExpired.value && tiles.want(sheet.value!, tilesInSight(lens, camera), [own, ...others]);
    // The minimap reads the whole slice, so it waits until nothing else does.
    if (minimap && !lacking && !isExpired.value) tiles.want(sheet.value!, tilesInSight(lens, lens.overview), []);
    this.isLoading.value = lacking;
  }

  /** Returns whether the next frame will differ even if nothing happens. */
  #draw(canvas: HTMLCanvasElement): boolean {
    const { tiles, cursor, markers, readings } = this.explorer;
    const [surface, sheet, lens, camera] = [this.#surface, this.explorer.sheet.value!, this.lens.value, this.#shown()];
    const last = this.#sheets;
    if (sheet !== last.now) {
      this.#sheets = {
        now: sheet,
        earlier: last.surface === surface ? last.now : undefined,
        surface,
        since: performance.now(),
      };
    }
    const earlier =
      this.isLoading.value && performance.now() - this.#sheets.since < STAND_IN_MS ? this.#sheets.earlier : undefined;
    const scene: Scene = {
      surface,
      sheet,
      earlier,
      tiles,
      palette: readings.palette.value,
      theme: currentTheme.value,
      headroom: this.#headroom.value,
    };

    const [width, height] = [this.room.value[0], lens.window[1] + RULER_PX].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext('2d')!;
    context.reset();
    context.translate(...both((axis) => Math.round([this.gutter.value, RULER_PX][axis]! * devicePixelRatio)));
    context.scale(devicePixelRatio, devicePixelRatio);
    const frame = new Frame(context, scene, lens, camera);
    const cell = cursor.cell.value;
    paintRulers(frame, cell);
    frame.within([0, 0, ...lens.window], () => {
      paintHeat(frame);
      paintCells(frame, cell.slice, markers.value);
      paintMarkers(frame, markers.value, cell.slice, () => paintCursor(frame, cell, cursor.selection.value));
      this.#drawMinimap(frame);
    });
    return camera !== this.camera.value || earlier !== undefined;
  }

  #drawMinimap({ context, scene, lens, camera }: Frame): void {
    const minimap = this.minimap.value;
    if (!minimap) return;
    const [left, top, width, height] = minimap.at;
    const frame = new Frame(context, scene, lens, lens.overview);
    context.translate(left, top);
    context.fillStyle = scene.theme.background;
    context.fillRect(0, 0, width, height);
    outline(frame, [-1.5, -1.5, width + 3, height + 3], scene.theme.muted, 1);
    frame.within([0, 0, width, height], () => {
      context.scale(minimap.scale, minimap.scale);
      paintHeat(frame);
    });
    const [x, y, across, down] = frame
      .rectangle(...camera.corner, ...lens.span(camera.zoom))
      .map((px) => px * minimap.scale);
    const [wide, tall] = [clamp(across!, 5, width), clamp(down!, 5, height)];
    outline(frame, [Math.min(x!, width - wide), Math.min(y!, height - tall), wide, tall], scene.theme.text, 1.5);
  }
}
