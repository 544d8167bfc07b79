import { parseIntegers } from '../formats/integers.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import { formatBytes, formatPercent } from '../layout/units.ts';
import { parseType } from '../wgsl/type-text.ts';
import { table } from '../layout/table.ts';
import { type OutputFlags, print } from './output.ts';

export interface PitchFlags extends OutputFlags {
  readonly shape: string;
  readonly type: string;
  readonly pitch?: string;
  readonly align?: string;
  readonly at?: string;
}

export function pitch(options: PitchFlags): void {
  const [shape, pitch, aligns, index] = (['shape', 'pitch', 'align', 'at'] as const).map((name) => {
    const text = options[name];
    return text === undefined ? undefined : parseIntegers(text, `--${name}`);
  });
  if (aligns && aligns.length > 1) throw new GpuMemoryError(`--align takes one number, not "${options.align}"`);
  const layout = new Layout(parseType(options.type), shape!, { pitch, align: aligns?.[0] });
  const { bytes, minBytes, paddingBytes } = layout;
  const pitches = layout.pitches.getPitches();
  const offset = index && layout.offsetOf(index);

  print(options, { pitches, bytes, minBytes, offset }, () =>
    table([
      ['shape', `[${layout.shape.join(', ')}] of ${layout.type.name}`],
      ['pitches', `[${pitches.join(', ')}] bytes`],
      ['bytes', `${bytes} (${formatBytes(bytes)}), or ${minBytes} with the last row unpadded`],
      ['padding', paddingBytes ? `${paddingBytes} bytes, ${formatPercent(paddingBytes / bytes)} of the whole` : 'none'],
      ...(index ? [['offset', `${index.map((at, axis) => `${at} × ${pitches[axis]}`).join(' + ')} = ${offset}`]] : []),
    ]),
  );
}
