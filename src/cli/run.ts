import { resolve } from 'node:path';
import { Disk, readText } from '../host/disk.ts';
import { bundleScript } from '../host/script/bundle.ts';
import type { Origins } from '../host/script/origins.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { AdapterReport, BenchResult } from '../protocol/results.ts';
import { describeRecording } from '../protocol/script-summary.ts';
import type { ScriptNews } from '../protocol/script.ts';
import type { Recording, SourceLine } from '../protocol/snapshots.ts';
import { describeAdapter, verdict } from '../protocol/summary.ts';
import { clearProgress, withEngine } from './engine.ts';
import { describePlace, describeProblems } from './files.ts';
import { EXIT, type OutputFlags, print, printable } from './output.ts';
import { describeTrace, hasErrors, traceDocument } from './trace.ts';

export interface RunFlags extends OutputFlags {
  readonly quick?: boolean;
  readonly timeout: string;
}

export async function run(path: string, options: RunFlags): Promise<void> {
  const script = { path: resolve(path), text: readText(path) };
  const output: string[] = [];
  const traces: object[] = [];
  const results: BenchResult[] = [];
  let recording: Recording = { snapshots: [], allocations: [] };
  const say = (text: string): void => {
    clearProgress();
    if (!options.json) console.log(printable(text));
  };

  function hear(news: ScriptNews, origins: Origins, adapter: AdapterReport): void {
    if (news.kind === 'recording') recording = news.recording;
    if (news.kind === 'bench') {
      results.push(news.result);
      say(verdict(news.result, adapter));
    }
    if (news.kind === 'trace') {
      const locate = origins.locator(news.source, news.at);
      traces.push(traceDocument(news.result, locate));
      say(describeTrace(news.result, locate));
      if (hasErrors(news.result)) process.exitCode = EXIT.found;
    }
    for (const { text, isError } of news.kind === 'output' ? news.lines : []) {
      if (isError) console.error(printable(text));
      else if (options.json) output.push(text);
      else say(text);
    }
  }

  await withEngine(options.timeout, async (run, adapter) => {
    const exports = await run((client, control) => client.run('scriptExports', null, control));
    const { job, origins } = await bundleScript(script, { files: new Disk(), exports });
    const onNews = (news: ScriptNews): void => hear(news, origins, adapter);
    const error = await run((client, control) =>
      client.run('script', { ...job, quick: options.quick }, { ...control, onNews }),
    );

    const place = (line: SourceLine): string => describePlace(origins.placeOf({ column: 1, ...line }));
    const described = describeRecording(recording, (line) => place(line).replace(/:\d+$/, ''));
    if (error) {
      if (recording.snapshots.length > 0) say(`\n${described}\n`);
      const callers = origins.callersOf(error).map((caller) => `\n  called from ${place(caller)}`);
      throw new GpuMemoryError(describeProblems(origins.explain(error)) + callers.join(''));
    }
    const text = `${described && `\n${described}\n`}\nRan on ${describeAdapter(adapter)}.`;
    print(options, { adapter, output, results, traces, ...recording }, () => text);
  });
}
