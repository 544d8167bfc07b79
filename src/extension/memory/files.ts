// Data files, into a snapshot and out of one.
import * as vscode from 'vscode';
import { csvLines } from '../../formats/csv.ts';
import { unwrap } from '../../formats/npy-dtype.ts';
import { type ArrayData, isNpy, npyHeader, readNpy } from '../../formats/npy.ts';
import { MiB } from '../../layout/arithmetic.ts';
import { u8 } from '../../layout/builtins.ts';
import { GpuMemoryError } from '../../layout/errors.ts';
import { fieldsOf } from '../../layout/fields.ts';
import { Layout } from '../../layout/layout.ts';
import { splitLayout } from '../../layout/split.ts';
import { array } from '../../layout/types.ts';
import { formatBytes, formatNumber } from '../../layout/units.ts';
import type { EngineClient, JobOptions } from '../../protocol/client.ts';
import type { Outcome } from '../../protocol/engine.ts';
import type { Region } from '../../protocol/memory.ts';
import { type Recording, SNAPSHOT_BUDGET_BYTES, wholeOf } from '../../protocol/snapshots.ts';
import { fileNameOf } from '../places.ts';

/** One message: short enough that progress moves and Cancel acts. */
const CHUNK_BYTES = 8 * MiB;
/** Some hundreds of megabytes of text, and more than a spreadsheet opens. */
const MAX_CSV_VALUES = 2 ** 24;

/** A .npy file as its array, and any other as bytes. */
export async function readDataFile(uri: vscode.Uri): Promise<ArrayData> {
  const name = fileNameOf(uri);
  const refusal = (cause: string): Error => new GpuMemoryError(`cannot read ${name}: ${cause}`);
  const failed = ({ message }: Error): never => {
    throw refusal(message);
  };
  const { size, type } = await vscode.workspace.fs.stat(uri).then(undefined, failed);
  if (!(type & vscode.FileType.File)) throw refusal('it is not a file');
  if (size >= SNAPSHOT_BUDGET_BYTES) {
    throw refusal(`it has ${formatBytes(size)}, and a file must be under ${formatBytes(SNAPSHOT_BUDGET_BYTES)}`);
  }
  const bytes = await vscode.workspace.fs.readFile(uri).then(undefined, failed);
  const data =
    /\.np[yz]$/i.test(name) || isNpy(bytes)
      ? readNpy(bytes, name)
      : { layout: new Layout(u8, [bytes.length] as number[]), bytes };
  if (data.bytes.length === 0) throw refusal('it holds no data');
  return data;
}

/** An image's channels become one element, where they would make it a stack of slices three cells wide. */
function inPixels(layout: Layout): Layout {
  const { type, shape } = layout;
  const [height = 0, width = 0, channels = 0] = shape.slice(-3);
  const isImage = type.kind === 'scalar' && channels >= 1 && channels <= 4 && Math.min(height, width) > 4;
  return isImage ? new Layout(array(type, channels), shape.slice(0, -1)) : layout;
}

export async function uploadData(
  engine: EngineClient,
  name: string,
  { layout, bytes }: ArrayData,
  { onProgress, ...options }: JobOptions,
): Promise<Outcome<Recording>> {
  const created = await engine.run('createBlock', { name, bytes: bytes.length }, options);
  if (created.status !== 'done') return created;
  const block = created.value;
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
    onProgress?.({ message: 'Copying it to the GPU', fraction: offset / bytes.length });
    const { buffer } = new Uint8Array(bytes.subarray(offset, offset + CHUNK_BYTES));
    const written = await engine.run('writeBlock', { block, offset, bytes: buffer }, options);
    if (written.status !== 'done') return written;
  }
  const allocation = {
    id: 0,
    name,
    space: 'device',
    bytes: bytes.length,
    layout: inPixels(layout).toJSON(),
    offset: 0,
  } as const;
  const snapshots = [{ label: 'As loaded', values: [wholeOf(allocation)], blocks: { 0: block } }];
  return { status: 'done', value: { allocations: [allocation], snapshots } };
}

export type ExportFormat = 'npy' | 'csv';

export function requireExportable({ layout }: Region, format: ExportFormat): void {
  const { count, type } = Layout.fromJSON(layout);
  if (format === 'npy' || count * fieldsOf(type).length <= MAX_CSV_VALUES) return;
  throw new GpuMemoryError(
    `A CSV file takes up to ${formatNumber(MAX_CSV_VALUES)} values. Select a smaller region, or export it as .npy.`,
  );
}

/** The contents of a file that holds a region's elements, and none of the padding between them. */
export async function downloadRegion(
  engine: EngineClient,
  region: Region,
  format: ExportFormat,
  { onProgress, ...options }: JobOptions,
): Promise<Outcome<Uint8Array>> {
  const { type, shape, pitches } = region.layout;
  // NumPy has no vectors or matrices: they become more axes.
  const inner = format === 'npy' ? unwrap(type) : { element: type, shape: [], pitches: [] };
  const layout = Layout.fromJSON({
    type: inner.element,
    shape: [...shape, ...inner.shape],
    pitches: [...pitches, ...inner.pitches],
  });
  const packed = new Layout(layout.type, layout.shape);
  const header = format === 'npy' ? npyHeader(layout.type, layout.shape) : new Uint8Array();
  const file = new Uint8Array(header.length + packed.bytes);
  file.set(header);

  let at = header.length;
  for (const part of splitLayout(
    { layout, offset: region.offset },
    ({ count, stride }) => count * stride <= CHUNK_BYTES,
  )) {
    onProgress?.({ message: 'Reading it from the GPU', fraction: at / file.length });
    const read = await engine.run(
      'readRegion',
      { ...region, offset: part.offset, layout: part.layout.toJSON() },
      options,
    );
    if (read.status !== 'done') return read;
    file.set(new Uint8Array(read.value), at);
    at += read.value.byteLength;
  }
  return { status: 'done', value: format === 'npy' ? file : await toCsv(packed, file) };
}

async function toCsv(layout: Layout, bytes: Uint8Array): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let text = '';
  for (const line of csvLines(layout, bytes)) {
    text += `${line}\n`;
    if (text.length < MiB) continue;
    chunks.push(Buffer.from(text));
    text = '';
    // Every extension shares this thread.
    await new Promise(setImmediate);
  }
  return Buffer.concat([...chunks, Buffer.from(text)]);
}
