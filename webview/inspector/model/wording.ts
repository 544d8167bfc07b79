// The sentences of the Layout and Pointers views.
import { gcd } from '../../../src/layout/arithmetic.ts';
import { pathAt } from '../../../src/layout/fields.ts';
import type { Layout } from '../../../src/layout/layout.ts';
import { counted, formatBytes, formatNumber } from '../../../src/layout/units.ts';
import type { BufferReport } from '../../../src/protocol/results.ts';
import type { Allocation } from './allocation.ts';

/** WebGPU's default offset alignment for a binding: no rule asks more of an offset. */
const BINDING_ALIGNMENT = 256;

/** To the byte, where `formatBytes` rounds. */
export const exactBytes = (bytes: number): string => `${formatNumber(bytes)} B`;
export const bracketed = (index: readonly number[]): string => `[${index.join(', ')}]`;
const shapeText = ({ shape, type, dim }: Layout): string =>
  `${dim === 1 ? `An array of ${formatNumber(shape[0])}` : shape.join(' × ')} ${type.name}`;
export const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}`;

const tenths = new Intl.NumberFormat('en-US', { style: 'percent', maximumFractionDigits: 1 });

/** Fine enough that the parts of a whole add up. Never rounds some to none, nor most to all. */
export function shareText(part: number, whole: number): string {
  const share = part / whole;
  if (share > 0 && share < 0.001) return '<0.1%';
  return share < 1 && share > 0.999 ? '>99.9%' : tenths.format(share);
}

/** The names of an axis's index and pitch. Axes count from the slowest. */
export function axisNames(axis: number, dim: number): { index: string; pitch: string } {
  const fromFastest = dim - 1 - axis;
  return {
    index: ['x', 'y', 'z'][fromFastest] ?? `i${axis}`,
    pitch: ['stride', 'row pitch', 'slice pitch'][fromFastest] ?? `pitch ${axis}`,
  };
}

export const axesText = ({ shape, dim }: Layout): string =>
  shape.map((_, axis) => axisNames(axis, dim).index).join(', ');

export const bindingText = ({ group, binding, usage }: BufferReport): string =>
  usage === 'immediate' ? 'immediate data' : `@group(${group}) @binding(${binding}), ${usage}`;

export function layoutVerdict({ layout, bytes, wastedBytes }: Allocation): string {
  const size = `${shapeText(layout)} takes ${formatBytes(bytes)}`;
  if (wastedBytes === 0) return `${size}, with no padding.`;
  return `${size}, of which ${formatBytes(wastedBytes)} (${shareText(wastedBytes, bytes)}) is padding.`;
}

/** What lies at a byte, to follow "is". */
export function placeText(allocation: Allocation, offset: number): string {
  const place = allocation.locate(offset);
  if (place.kind === 'lead') return 'before the first element';
  if (place.kind !== 'element') {
    const unit = place.kind === 'row padding' ? 'row' : 'slice';
    return `in the padding after ${unit} ${place.after.length > 1 ? bracketed(place.after) : place.after[0]}`;
  }
  const element = `element ${bracketed(place.index)}`;
  if (place.byte === 0) return element;
  const path = pathAt(allocation.layout.type, place.byte);
  if (path === undefined) return `in the padding inside ${element}`;
  return `${exactBytes(place.byte)} into ${element}${path && `, in ${path}`}`;
}

export function alignmentText({ type }: Layout, offset: number): string {
  const alignment = exactBytes(gcd(offset, BINDING_ALIGNMENT));
  return offset % type.align === 0 ? alignment : `${alignment}, misaligned: needs ${formatNumber(type.align)}`;
}

/** A difference of pointers, which counts padding as C's does. */
export function distanceText({ stride }: Layout, bytes: number): string {
  const elements = bytes % stride === 0 ? counted(Math.abs(bytes) / stride, 'element') : 'no whole number of elements';
  return `${bytes < 0 ? '−' : '+'}${exactBytes(Math.abs(bytes))}, ${elements}`;
}
