import { fileURLToPath } from 'node:url';
import { launchDawn } from '../dawn/launch.ts';
import { GpuMemoryError, type Problem } from '../layout/errors.ts';
import type { EngineClient, JobOptions } from '../protocol/client.ts';
import type { Outcome } from '../protocol/engine.ts';

/** `setTimeout` cannot count further. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

/** Runs one job in a Dawn process, which a time-out or an interrupt ends. */
export async function runJob<T>(
  timeout: string,
  describe: (problem: Problem) => string,
  job: (client: EngineClient, options: JobOptions) => Promise<Outcome<T>>,
): Promise<T> {
  const seconds = Number(timeout);
  if (!(seconds > 0)) throw new GpuMemoryError(`--timeout takes a number of seconds above 0, not "${timeout}"`);
  const { client } = await launchDawn({
    node: process.execPath,
    script: fileURLToPath(new URL('dawn.js', import.meta.url)),
  });
  const showProgress = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  try {
    const outcome = await job(client, {
      timeoutMs: Math.min(seconds, MAX_TIMEOUT_SECONDS) * 1000,
      onProgress: ({ message }) => showProgress(`${message}…`),
    });
    if (outcome.status === 'done') return outcome.value;
    throw new GpuMemoryError(
      outcome.status === 'failed' ? outcome.problems.map(describe).join('\n') || outcome.message : 'cancelled',
    );
  } finally {
    showProgress('');
    client.close();
  }
}
