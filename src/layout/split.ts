import type { Layout } from './layout.ts';

export interface Part {
  readonly layout: Layout;
  readonly offset: number;
}

/** Halves a layout until each part `fits` or is one element. The parts come in the order of their elements. */
export function* splitLayout(whole: Part, fits: (layout: Layout) => boolean): Generator<Part, void, void> {
  const { layout } = whole;
  if (layout.count === 0) return;
  if (layout.count === 1 || fits(layout)) return yield whole;
  const shape: readonly number[] = layout.shape;
  const axis = shape.findIndex((extent) => extent > 1);
  const half = Math.ceil(shape[axis]! / 2);
  for (const start of [0, half]) {
    const origin = shape.map((_, each) => (each === axis ? start : 0));
    const part = layout.region(origin, shape.with(axis, Math.min(half, shape[axis]! - start)));
    yield* splitLayout({ layout: part.layout, offset: whole.offset + part.offset }, fits);
  }
}
