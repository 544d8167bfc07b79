import { fileURLToPath } from 'node:url';
import { launchDawn } from '../dawn/launch.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { EngineClient, JobOptions } from '../protocol/client.ts';
import type { Outcome } from '../protocol/engine.ts';
import type { AdapterReport } from '../protocol/results.ts';
import type { OpenShader } from '../source/open.ts';
import { describeProblems } from './files.ts';

/** `setTimeout` cannot count further. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

/** Runs one job to its end. A failure is thrown, in terms of the files that `shader` came from. */
export type Run = <T>(
  job: (client: EngineClient, options: JobOptions) => Promise<Outcome<T>>,
  shader?: OpenShader,
) => Promise<T>;

const showProgress = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));

/** Call it before printing in mid-job. */
export const clearProgress = (): void => showProgress('');

/** Lends a Dawn process, which a time-out or an interrupt ends. The time-out is for all the jobs together. */
export async function withEngine<T>(
  timeout: string,
  work: (run: Run, adapter: AdapterReport) => Promise<T>,
): Promise<T> {
  const seconds = Number(timeout);
  if (!(seconds > 0)) throw new GpuMemoryError(`--timeout takes a number of seconds above 0, not "${timeout}"`);
  const { client, adapter } = await launchDawn({
    node: process.execPath,
    script: fileURLToPath(new URL('dawn.js', import.meta.url)),
  });
  const timer = setTimeout(
    () => client.close(`Timed out after ${seconds} s.`),
    Math.min(seconds, MAX_TIMEOUT_SECONDS) * 1000,
  );
  try {
    return await work(async (job, shader) => {
      const outcome = await job(client, { onProgress: ({ message }) => showProgress(`${message}…`) });
      if (outcome.status === 'done') return outcome.value;
      if (outcome.status === 'cancelled') throw new GpuMemoryError('cancelled');
      throw new GpuMemoryError(describeProblems(shader?.explain(outcome.problems) ?? []) || outcome.message);
    }, adapter);
  } finally {
    clearTimeout(timer);
    clearProgress();
    client.close();
  }
}
