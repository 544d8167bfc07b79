import type { BufferSettings } from '../formats/run-block-schema.ts';
import { own, type RunSettings } from '../formats/run-settings.ts';
import { roundUp } from '../layout/arithmetic.ts';
import { GpuMemoryError, LayoutError, SourceError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import { type ElementType, runtimeArrayOf, type SequenceType } from '../layout/types.ts';
import { formatNumber } from '../layout/units.ts';
import { leavesOf } from '../layout/values.ts';
import type { BufferReport } from '../protocol/results.ts';
import type { BufferBinding } from '../wgsl/shader.ts';
import {
  ContentError,
  type DefaultPattern,
  defaultPattern,
  describeContents,
  runCount,
  type ScalarRun,
} from './contents.ts';
import { DataFile } from './files.ts';

/** An array counts once. Large engines' uniforms have a few hundred. */
const MAX_MEMBERS = 10_000;

export interface BufferPlan {
  readonly report: BufferReport;
  readonly contents: readonly ScalarRun[];
  /** The bound size less the padding of pitches and `offset`. */
  readonly dataBytes: number;
  /** What an earlier pass left, in place of `contents`. */
  readonly preset?: GPUBuffer;
}

/** The array that gives a binding its shape: the binding itself, or the runtime-sized array that ends it. */
export function mainArrayOf(type: ElementType): { array: SequenceType; offset: number } | undefined {
  if (type.kind === 'array') return { array: type, offset: 0 };
  const tail = type.kind === 'struct' && runtimeArrayOf(type) ? type.members.at(-1)! : undefined;
  return tail && { array: tail.type as SequenceType, offset: tail.offset };
}

/** The shape that the run block gives a binding's array, outright or by listing its values. */
export function givenShape({ name, type }: BufferBinding, settings: RunSettings): readonly number[] | undefined {
  const { shape, length, value, offset = 0 } = own(settings.values.buffers, name) ?? {};
  if (shape && length) throw settings.mistake(['buffers', name, 'length'], 'give a length or a shape, not both');
  const items = type.kind === 'struct' ? own(value as Record<string, unknown>, type.members.at(-1)!.name) : value;
  const listed = runtimeArrayOf(type) && Array.isArray(items) && items.length > 0 ? items.length : undefined;
  const count = length ?? listed;
  if (shape ?? count) return shape ?? [count!];
  const main = runtimeArrayOf(type) && mainArrayOf(type)!;
  return (
    main &&
    withFile(name, settings, (file) => file.shapeFor(main.array.element, main.array.stride, main.offset + offset))
  );
}

/** Undefined where the buffer has no file, or none is at hand. */
function withFile<T>(name: string, settings: RunSettings, use: (file: DataFile) => T): T | undefined {
  const path = own(settings.values.buffers, name)?.file;
  const bytes = path === undefined ? undefined : own(settings.surroundings.files, path);
  try {
    return bytes && use(DataFile.open(path!, bytes));
  } catch (error) {
    throw error instanceof GpuMemoryError ? settings.mistake(['buffers', name, 'file'], error.message) : error;
  }
}

/** @param guessedShape serves a runtime-sized array that the run block does not size */
export function planBuffer(
  binding: BufferBinding,
  settings: RunSettings,
  guessedShape: () => readonly number[],
  guessedPattern: DefaultPattern,
): BufferPlan {
  const { name, group, usage, type } = binding;
  const given: BufferSettings = own(settings.values.buffers, name) ?? {};
  const mistake = (key: string, message: string): SourceError => settings.mistake(['buffers', name, key], message);

  if (given.format) throw mistake('format', `${name} is a buffer, and only a texture has a format`);
  if (runCount(type) > MAX_MEMBERS) {
    throw SourceError.at(binding.span, `${name} is past the limit of ${formatNumber(MAX_MEMBERS)} scalar members`);
  }
  const main = mainArrayOf(type);
  const sizing = (['length', 'shape', 'pitch', 'align', 'offset'] as const).find((key) => given[key] !== undefined);
  if (!main && sizing) throw mistake(sizing, `${name} is one ${type.name}, not an array`);
  const fixedLength = main ? main.array.length : 1;
  const shape = givenShape(binding, settings) ?? (fixedLength ? [fixedLength] : guessedShape());
  const { offset: shift = 0, pitch, align } = given;

  try {
    const layout = new Layout(main?.array.element ?? type, shape, { pitch, align });
    const pitches = layout.pitches.getPitches();
    const [{ type: firstScalar } = { type }] = leavesOf(layout.type);
    const grain = layout.type.align < 4 ? firstScalar.size : 4;
    if (shift % grain) throw mistake('offset', `a kernel can only address multiples of ${grain} bytes`);
    if (pitches.some((bytes) => bytes % grain)) {
      throw mistake(pitch ? 'pitch' : 'align', `a kernel can only address multiples of ${grain} bytes`);
    }
    const offset = (main?.offset ?? 0) + shift;
    const end = offset + layout.bytes;
    if (main && fixedLength && end > type.size) {
      throw mistake(sizing!, `that takes ${end} bytes, but ${name} is an ${type.name} of ${type.size}`);
    }
    // WebGPU binds whole words, and no less than the type with one element in its array.
    const least = fixedLength ? type.size : roundUp(main!.offset + layout.stride, type.align);
    const bytes = roundUp(Math.max(fixedLength ? 0 : end, least), 4);
    const placement = main && { array: main.array, shift, shape, pitches };
    const runs = describeContents(type, given, placement, given.file ? defaultPattern : guessedPattern);
    const isInArray = (run: ScalarRun): boolean => run.offset >= offset;
    return {
      report: { name, group, binding: binding.binding, usage, layout: layout.toJSON(), offset, bytes },
      contents: withFile(name, settings, (file) => file.fill(runs, isInArray, offset + layout.minBytes)) ?? runs,
      dataBytes: bytes - shift - layout.paddingBytes,
    };
  } catch (error) {
    if (error instanceof ContentError) throw settings.mistake(['buffers', name, ...error.path], error.message);
    if (!(error instanceof LayoutError)) throw error;
    throw sizing ? mistake(pitch ? 'pitch' : sizing, error.message) : SourceError.at(binding.span, error.message);
  }
}
