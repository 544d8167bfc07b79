// How the output channel and the command line put a script's work into words.
import { table } from '../layout/table.ts';
import { formatBytes } from '../layout/units.ts';
import type { AllocationReport, Recording, SourceLine, ValueReport } from './snapshots.ts';

/** The Memory view and the JSON have them all. */
const MAX_ROWS = 30;

/** What a script inspected and allocated. Empty where it did neither. */
export function describeRecording({ snapshots, allocations }: Recording, place: (line: SourceLine) => string): string {
  const at = (line?: SourceLine): string => (line ? place(line) : '');
  const parts = snapshots.slice(0, MAX_ROWS).map(({ label, takenAt, values }) => {
    const rows = values.map((value) => [value.name, describeValue(value, allocations), previewOf(value)]);
    return `${label}${takenAt ? ` (${at(takenAt)})` : ''}\n${table(rows, '  ')}`;
  });
  if (snapshots.length > MAX_ROWS) parts.push(`and ${snapshots.length - MAX_ROWS} more snapshots`);

  const list = (heading: string, chosen: readonly AllocationReport[]): void => {
    if (chosen.length === 0) return;
    const rows = chosen
      .slice(0, MAX_ROWS)
      .map(({ name, layout: { type, shape, pitches }, bytes, madeAt }) => [
        name,
        `[${shape.join(', ')}] of ${type.name}${pitches.length > 1 ? `, pitch ${pitches.slice(0, -1).join(' and ')}` : ''}`,
        formatBytes(bytes),
        at(madeAt),
      ]);
    const more = chosen.length > MAX_ROWS ? `\n  and ${chosen.length - MAX_ROWS} more` : '';
    parts.push(`${heading}\n${table(rows, '  ')}${more}`);
  };
  const onDevice = allocations.filter(({ space }) => space === 'device');
  list(
    'Allocations',
    onDevice.filter(({ leaked }) => !leaked),
  );
  list(
    'Never freed',
    onDevice.filter(({ leaked }) => leaked),
  );
  return parts.join('\n\n');
}

function describeValue(value: ValueReport, allocations: readonly AllocationReport[]): string {
  const { kind, type, shape, pitches, target } = value;
  const name = `${kind}<${type.name}>`;
  const address = target ? `${allocations[target.allocation]!.name} + ${target.offset} B` : 'null';
  switch (value.kind) {
    case 'DevicePtr':
      return `${name} at ${address}`;
    case 'Pointer':
      return `${name} [${shape.join(', ')}]${target?.offset ? ` at ${address}` : ''}`;
    case 'DataPitches':
      return `${name} [${pitches.join(', ')}] bytes`;
    case 'LocalMemory':
      return `${name} ${value.size} of ${shape[0]}, ${value.space}`;
    case 'ScalarOrPointer':
      return `${name} ${target ? `at ${address}` : 'scalar'}`;
  }
}

function previewOf(value: ValueReport): string {
  const { preview, shape } = value;
  const count = 'size' in value ? value.size : shape.reduce((all, extent) => all * extent, 1);
  return preview.join(', ') + (preview.length > 0 && preview.length < count ? ', …' : '');
}
