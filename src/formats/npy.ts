// NumPy's .npy format, versions 1 to 3.
import { KiB, product, roundUp } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import type { ElementType } from '../layout/types.ts';
import { readDtype, writeDtype } from './npy-dtype.ts';
import { parseLiteral } from './python-literal.ts';

const MAGIC = '\x93NUMPY';
const MAX_HEADER_BYTES = 64 * KiB;
/** The data starts at a multiple of this. */
const ALIGNMENT = 64;

export interface ArrayData {
  /** Packed tight, in C order. */
  readonly layout: Layout;
  /** Little-endian. They may be a view of the file's own. */
  readonly bytes: Uint8Array;
}

const latin1 = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

export const isNpy = (file: Uint8Array): boolean => latin1(file.subarray(0, MAGIC.length)) === MAGIC;

/** Any byte order and either axis order, with `a[i, j]` at index `[i, j]`. Errors begin with `name`. */
export function readNpy(file: Uint8Array, name: string): ArrayData {
  try {
    const { header, data } = split(file);
    const fields = parseLiteral(header);
    const [descr, fortran, shape] = ['descr', 'fortran_order', 'shape'].map((key) =>
      fields instanceof Map ? fields.get(key) : undefined,
    );
    if (!descr || typeof fortran !== 'boolean' || !Array.isArray(shape) || !shape.every((n) => typeof n === 'number')) {
      throw new GpuMemoryError("its header lacks a valid 'descr', 'fortran_order' or 'shape'");
    }
    const { type, swap } = readDtype(descr);
    const layout = new Layout(type, shape.length > 0 ? shape : [1]);
    if (data.length < layout.bytes) {
      const needs = `shape [${shape.join(', ')}] of ${type.name} needs ${layout.bytes} bytes`;
      throw new GpuMemoryError(`it is truncated: ${needs}, and only ${data.length} follow the header`);
    }
    const stored = data.subarray(0, layout.bytes);
    const bytes = fortran && layout.dim > 1 ? toRowMajor(layout, stored) : swap ? new Uint8Array(stored) : stored;
    if (swap) for (let at = 0, { stride } = layout; at < bytes.length; at += stride) swap(bytes, at);
    return { layout, bytes };
  } catch (error) {
    throw error instanceof GpuMemoryError ? new GpuMemoryError(`cannot read ${name}: ${error.message}`) : error;
  }
}

function split(file: Uint8Array): { header: string; data: Uint8Array } {
  if (!isNpy(file)) {
    if (file.length === 0) throw new GpuMemoryError('it is empty');
    const start = latin1(file.subarray(0, 40));
    if (start.startsWith('PK')) {
      throw new GpuMemoryError('it is a zip archive, as .npz is; unzip it to get its .npy files');
    }
    if (start.startsWith('version https://git-lfs')) {
      throw new GpuMemoryError('it is a Git LFS pointer; run git lfs pull');
    }
    if (!MAGIC.startsWith(start)) throw new GpuMemoryError('it does not start as a .npy file does, with \\x93NUMPY');
  }
  const truncated = new GpuMemoryError(`it is truncated: it ends in its header, after ${file.length} bytes`);
  if (file.length < 12) throw truncated;
  const version = file[6]!;
  if (version < 1 || version > 3) {
    throw new GpuMemoryError(`it has format version ${version}, and only 1 to 3 are known`);
  }
  const view = new DataView(file.buffer, file.byteOffset);
  const [start, length] = version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (length > MAX_HEADER_BYTES) throw new GpuMemoryError(`its header of ${length} bytes is past the limit of 64 KiB`);
  if (start + length > file.length) throw truncated;
  const header = file.subarray(start, start + length);
  return {
    header: version === 3 ? new TextDecoder().decode(header) : latin1(header),
    data: file.subarray(start + length),
  };
}

/** Columns are moved this many at a time, so that both sides stay in the cache. */
const BAND = 32;

function toRowMajor({ shape, stride, count }: Layout, stored: Uint8Array): Uint8Array {
  const result = new Uint8Array(stored.length);
  if (count === 0) return result;
  const wide = stride % 4 === 0 && stored.byteOffset % 4 === 0;
  const units = (bytes: Uint8Array): Uint8Array | Uint32Array =>
    wide ? new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) : bytes;
  const [from, to, size] = [units(stored), units(result), wide ? stride / 4 : stride];
  const [rows, columns, middle] = [shape[0], shape.at(-1)!, shape.slice(1, -1)];
  const planes = product(middle);
  for (let plane = 0; plane < planes; plane++) {
    // The same plane, numbered with its axes reversed.
    let [mirrored, rest] = [0, plane];
    for (const extent of middle.toReversed()) {
      [mirrored, rest] = [mirrored * extent + (rest % extent), Math.floor(rest / extent)];
    }
    for (let band = 0; band < columns; band += BAND) {
      for (let y = 0; y < rows; y++) {
        for (let x = band; x < Math.min(band + BAND, columns); x++) {
          const source = ((x * planes + mirrored) * rows + y) * size;
          const destination = ((y * planes + plane) * columns + x) * size;
          for (let i = 0; i < size; i++) to[destination + i] = from[source + i]!;
        }
      }
    }
  }
  return result;
}

/** What goes before the packed elements of a scalar or struct type to make a .npy file. */
export function npyHeader(type: ElementType, shape: readonly number[]): Uint8Array {
  const fields = `{'descr': ${writeDtype(type)}, 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const text = new TextEncoder().encode(fields);
  const version = text.length === fields.length && text.length < 2 ** 16 - ALIGNMENT ? 1 : 3;
  const start = version === 1 ? 10 : 12;
  const header = new Uint8Array(roundUp(start + text.length + 1, ALIGNMENT)).fill(0x20);
  header.set([...Array.from(MAGIC, (letter) => letter.charCodeAt(0)), version, 0]);
  new DataView(header.buffer).setUint32(8, header.length - start, true);
  header.set(text, start);
  header[header.length - 1] = 0x0a;
  return header;
}
