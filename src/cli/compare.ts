import { readResults, type SavedResults } from '../formats/results.ts';
import { readText } from '../host/disk.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { table } from '../layout/table.ts';
import { formatDuration } from '../layout/units.ts';
import { differingNames } from '../measure/comparison.ts';
import { compareRuns, describeChange } from '../protocol/comparison.ts';
import { EXIT, type OutputFlags, print } from './output.ts';

export interface CompareFlags extends OutputFlags {
  readonly threshold: string;
  readonly force?: boolean;
}

type Result = SavedResults['results'][number];

/** From a percentage, with or without its sign, to a share. */
export function parseThreshold(text: string): number {
  const percent = Number(text.replace(/(?<=\d)\s*%$/, ''));
  if (text.trim() === '' || !(percent >= 0)) throw new GpuMemoryError(`--threshold takes a percentage, not "${text}"`);
  return percent / 100;
}

export function compare(beforePath: string, afterPath: string, flags: CompareFlags): void {
  const threshold = parseThreshold(flags.threshold);
  const [before, after] = [beforePath, afterPath].map((path) => readResults(readText(path), path)) as [
    SavedResults,
    SavedResults,
  ];
  const pairs = pair(before.results, after.results);
  if (pairs.length === 0) throw new GpuMemoryError(`${beforePath} and ${afterPath} have no kernel in common`);

  const results = pairs.map(([a, b]) => ({
    entry: b.entry,
    name: b.name,
    beforeMs: a.medianMs,
    afterMs: b.medianMs,
    ...compareRuns({ adapter: before.adapter, result: a }, { adapter: after.adapter, result: b }, threshold),
    /** Floats that were only rounded otherwise count too. */
    changedOutputs: differingNames(a.outputs, b.outputs),
  }));
  const obstacles = [...new Set(results.flatMap(({ obstacles }) => obstacles))];
  if (obstacles.length > 0 && !flags.force) {
    throw new GpuMemoryError(
      `these results are not comparable: ${obstacles.join('; ')}. --force compares them anyway.`,
    );
  }
  const unmatched = (all: readonly Result[]): string[] =>
    all.filter((it) => !pairs.flat().includes(it)).map(({ name }) => name);
  const [removed, added] = [unmatched(before.results), unmatched(after.results)];

  print(flags, { results, removed, added }, () => {
    const rows = results.map((result) => [
      result.name,
      `${formatDuration(result.beforeMs)} → ${formatDuration(result.afterMs)}`,
      describeChange(result),
      result.changedOutputs.length > 0 ? `${result.changedOutputs.join(', ')} not the same bit for bit` : '',
    ]);
    const lone = [
      ...removed.map((name) => [name, `only in ${beforePath}`]),
      ...added.map((name) => [name, `only in ${afterPath}`]),
    ];
    return [table([...rows, ...lone]), ...obstacles.map((obstacle) => `Note that ${obstacle}.`)].join('\n');
  });
  if (results.some(({ verdict }) => verdict === 'slower')) process.exitCode = EXIT.found;
}

/** By name, and by file where names repeat. Two lone kernels are a pair whatever their names. */
function pair(before: readonly Result[], after: readonly Result[]): [Result, Result][] {
  if (before.length === 1 && after.length === 1) return [[before[0]!, after[0]!]];
  return after.flatMap((b): [Result, Result][] => {
    const namesakes = (all: readonly Result[]): Result[] =>
      all.filter(({ name, shader }) => name === b.name && shader === b.shader);
    const isUnique = namesakes(before).length === 1 && namesakes(after).length === 1;
    const a = namesakes(before).find(({ file }) => isUnique || file === b.file);
    return a ? [[a, b]] : [];
  });
}
