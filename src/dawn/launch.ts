import { type ChildProcess, type Serializable, spawn } from 'node:child_process';
import { GpuMemoryError } from '../layout/errors.ts';
import { EngineClient } from '../protocol/client.ts';
import type { AdapterReport } from '../protocol/results.ts';
import { softwareEnvironments } from './software.ts';

export interface DawnProgram {
  /** A real Node: Electron forbids the external buffers that Dawn reads back through. */
  readonly node: string;
  /** The bundle of main.ts. */
  readonly script: string;
}

/** A driver that has not answered by now never will. */
const OPEN_TIMEOUT_MS = 30_000;

const WHAT_TO_INSTALL =
  process.platform === 'linux'
    ? "Install your GPU's Vulkan driver and the Vulkan loader (libvulkan1), or, with no GPU, Chromium for its software adapter."
    : "Install or update your GPU's driver.";

/** Starts the engine in a child process: on the system's own drivers, or else on any installed software adapter. */
export async function launchDawn(program: DawnProgram): Promise<{ client: EngineClient; adapter: AdapterReport }> {
  let firstFailure: string | undefined;
  for (const environment of [{}, ...softwareEnvironments()]) {
    const client = start(program, environment);
    const outcome = await client.open({ timeoutMs: OPEN_TIMEOUT_MS });
    if (outcome.status === 'done' && outcome.value) return { client, adapter: outcome.value };
    client.close();
    if (outcome.status === 'failed') firstFailure ??= outcome.message;
  }
  throw new GpuMemoryError(firstFailure ?? `No WebGPU adapter was found. ${WHAT_TO_INSTALL}`);
}

function start({ node, script }: DawnProgram, environment: Record<string, string>): EngineClient {
  // The webview's policy forbids eval, and a script must behave alike in both homes.
  const child = spawn(node, ['--disallow-code-generation-from-strings', script], {
    env: { ...process.env, ...environment },
    stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
    windowsHide: true,
  });
  const client = new EngineClient(
    {
      // A message that cannot be sent is followed by 'close', which tells why.
      post: (message) => child.send(message as Serializable, () => {}),
      on: (listener) => child.on('message', listener),
    },
    () => abandon(child),
  );

  let lastWords = '';
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (lastWords = (lastWords + text).slice(-4096)));
  child.on('error', (error) => client.close(`Could not start Node at ${node}: ${error.message}`));
  child.on('close', (code, signal) => {
    const cause = /^\w*Error\b.*/m.exec(lastWords)?.[0] ?? signal ?? `exit status ${code}`;
    client.close(`The Dawn process ended (${cause}).`);
  });
  return client;
}

/** A driver takes its time to free what a killed process held, and this one need not stay alive for that. */
function abandon(child: ChildProcess): void {
  child.kill('SIGKILL');
  child.unref();
  child.channel?.unref();
  child.stdin?.destroy();
  child.stderr?.destroy();
}
