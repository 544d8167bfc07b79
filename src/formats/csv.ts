import { fieldsOf } from '../layout/fields.ts';
import type { Layout } from '../layout/layout.ts';
import { formatScalar } from '../layout/value-text.ts';
import { readValue } from '../layout/values.ts';

/** A spreadsheet would run text that starts as a formula does. An apostrophe keeps it text. */
const textCell = (text: string): string => `"${text.replace(/^(?=[\s=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;

/** Names for the axes of a shape, slowest first. */
const axesOf = (shape: readonly number[]): string[] =>
  shape.map((_, axis) => ['x', 'y', 'z'][shape.length - 1 - axis] ?? `i${axis}`);

/**
 * The lines of a CSV file for packed elements. Scalars in one or two dimensions make a plain column or grid, as
 * `numpy.loadtxt` reads them. Anything else has a heading, and a line for each element: its index, then its fields.
 */
export function* csvLines(layout: Layout, bytes: Uint8Array): Generator<string> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { type, shape, stride, dim } = layout;
  const fields = fieldsOf(type);
  const cellsAt = (at: number): string =>
    fields.map(({ type, offset }) => formatScalar(type, readValue(type, view, at + offset))).join();

  if (dim <= 2 && fields[0]!.name === '') {
    const columns = shape[1] ?? 1;
    for (let row = 0; row < shape[0]; row++) {
      yield Array.from({ length: columns }, (_, column) => cellsAt((row * columns + column) * stride)).join();
    }
    return;
  }
  const headings = fields.map(({ name }) => (type.kind === 'struct' ? name.slice(1) : `value${name}`));
  yield [...axesOf(shape), ...headings].map(textCell).join();
  let at = 0;
  for (const index of layout.indices()) {
    yield `${index.join()},${cellsAt(at)}`;
    at += stride;
  }
}
