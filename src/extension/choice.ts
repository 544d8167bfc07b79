// Which of the engine's two homes runs a job.
import { GpuMemoryError } from '../layout/errors.ts';
import type { AdapterReport, Runtime } from '../protocol/results.ts';
import { RUNTIME_NAMES } from './text.ts';

export type Preference = Runtime | 'auto';

/** A home cannot run jobs here, though the other may. */
export class UnavailableError extends GpuMemoryError {
  override readonly name = 'UnavailableError';
}

export interface Circumstances {
  readonly preference: Preference;
  /** In a remote window, Dawn has the remote machine's GPU and the webview the local one. */
  readonly remote: boolean;
  /** A dispatch that never ended may still hold the webview's GPU. */
  readonly webviewStuck: boolean;
  /** The last choice, where nothing has happened since to put it in doubt. */
  readonly settled?: Runtime;
}

interface Home {
  readonly adapter: AdapterReport;
  readonly client: { close(): void };
}

/** Opens homes until one has real hardware, or else keeps a software one. Closes the home that it does not choose. */
export async function chooseHome<T extends Home>(
  { preference, remote, webviewStuck, settled }: Circumstances,
  open: (runtime: Runtime) => Promise<T>,
): Promise<T> {
  const favourite = webviewStuck ? 'dawn' : settled;
  const first = favourite ?? (remote ? 'dawn' : 'webview');
  const order: Runtime[] = preference === 'auto' ? [first, first === 'dawn' ? 'webview' : 'dawn'] : [preference];
  const opened: T[] = [];
  const reasons: string[] = [];
  let chosen: T | undefined;
  try {
    for (const runtime of order) {
      try {
        const home = await open(runtime);
        opened.push(home);
        if (!home.adapter.software || runtime === favourite) return (chosen = home);
      } catch (error) {
        if (!(error instanceof UnavailableError)) throw error;
        reasons.push(`${RUNTIME_NAMES[runtime]}: ${error.message}`);
      }
    }
    chosen = opened.find(({ adapter }) => adapter.runtime === 'webview') ?? opened[0];
    if (chosen) return chosen;
    const advice = preference === 'auto' ? [] : ['To try the other runtime, run "GPU Memory: Select GPU Runtime".'];
    throw new UnavailableError(['No GPU runtime could start.', ...reasons, ...advice].join('\n'));
  } finally {
    for (const home of opened) if (home !== chosen) home.client.close();
  }
}
