// From the byte offset of a scalar in an output to the element that holds it, as the Memory view numbers them.
import { pathAt } from '../layout/fields.ts';
import { Layout } from '../layout/layout.ts';
import { mainArrayOf } from '../plan/buffers.ts';
import type { TexturePlan } from '../plan/textures.ts';
import type { BufferReport, Difference } from '../protocol/results.ts';
import type { BufferBinding, EntryPoint } from '../wgsl/shader.ts';

export type Cell = Pick<Difference, 'index' | 'member'>;

export function cellOfBuffer({ bindings }: EntryPoint, report: BufferReport, offset: number): Cell {
  const { type } = bindings.find(({ name }) => name === report.name) as BufferBinding;
  const isInArray = mainArrayOf(type) !== undefined && offset >= report.offset;
  if (!isInArray) return { index: [], member: pathAt(type, offset)! };

  const layout = Layout.fromJSON(report.layout);
  const found = layout.locate(offset - report.offset);
  if (found.kind !== 'element') throw new RangeError(`byte ${offset} of ${report.name} is ${found.kind}`);
  return { index: found.index, member: pathAt(layout.type, found.byte)! };
}

export function cellOfTexture({ size, bytesPerRow, texelBytes, contents }: TexturePlan, offset: number): Cell {
  const [, height, depth] = size;
  const [row, inRow] = [Math.floor(offset / bytesPerRow), offset % bytesPerRow];
  const x = Math.floor(inRow / texelBytes);
  const scalarBytes = contents[0]!.type.size;
  return {
    index: depth > 1 ? [Math.floor(row / height), row % height, x] : [row, x],
    member: texelBytes > scalarBytes ? `.${'xyzw'[(inRow % texelBytes) / scalarBytes]}` : '',
  };
}
