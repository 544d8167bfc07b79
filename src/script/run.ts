import { format } from 'node-inspect-extracted';
import { DeviceError } from '../device/scope.ts';
import { Recorder } from '../inspect/recorder.ts';
import { Layout } from '../layout/layout.ts';
import { HostMemory } from '../memory/memory.ts';
import { IMPORTS, type Imports, type ScriptError, type ScriptJob, type ScriptNews } from '../protocol/script.ts';
import { consoleFor, Printer } from './console.ts';
import { wgslOf } from './kernel.ts';
import { Ledger } from './ledger.ts';
import { libraryFor } from './library.ts';
import { Lifetime } from './lifetime.ts';
import type { Realm } from './realm.ts';
import type { Tools } from './tools.ts';
import { SCRIPT_URL, Trails } from './trails.ts';

/** Globals that only one of the two homes has, or that mean another thing in each. A script has none of them. */
const HIDDEN = [
  ...['process', 'Buffer', 'global', 'require', 'setImmediate', 'clearImmediate'],
  ...['self', 'location', 'navigator', 'postMessage', 'importScripts', 'close', 'requestAnimationFrame'],
  ...['fetch', 'XMLHttpRequest', 'WebSocket', 'Worker', 'WebAssembly', 'OffscreenCanvas', 'createImageBitmap'],
];

/** V8's default of 10 frames may all be the library's. */
const STACK_FRAMES = 40;

export interface ScriptRig extends Tools {
  readonly realm: Realm;
  readonly signal: AbortSignal;
}

const listening = new WeakSet<Realm>();
/** An engine runs one job at a time. */
let current: Lifetime | undefined;

/** Runs a bundled script, and frees all that it made. Null if it ran to its end. */
export async function runScript(job: ScriptJob, tools: ScriptRig): Promise<ScriptError | null> {
  const { rig, realm, signal, tell } = tools;
  const { device } = rig;
  if (!listening.has(realm)) realm.onUncaught((error) => current?.fail(error));
  listening.add(realm);
  Error.stackTraceLimit = STACK_FRAMES;

  const lifetime = (current = new Lifetime(device));
  signal.addEventListener('abort', () => lifetime.fail(signal.reason));
  const trails = new Trails(job);
  const recorder = new Recorder(device);
  using ledger = new Ledger(device, recorder, trails, lifetime);
  const printer = new Printer((lines) => tell({ kind: 'output', lines }));
  const tellInOrder = (news: ScriptNews): void => (printer.flush(), tell(news));

  const library = libraryFor({ ...tools, tell: tellInOrder, lifetime, trails, recorder });
  const imports: Imports = {
    library: (name) => library[name],
    data(index) {
      const { name, bytes, layout } = job.data[index]!;
      // Node delivers bytes as a view of the whole message, where no wider typed array could be laid over them.
      const buffer = bytes.byteLength < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes;
      return layout ? new HostMemory(Layout.fromJSON(layout), { buffer, name }) : buffer;
    },
  };
  const globals = {
    ...Object.fromEntries(HIDDEN.map((name) => [name, undefined])),
    ...lifetime.timers,
    console: consoleFor((write, isError) => lifetime.call(() => printer.print(write, isError))),
    [IMPORTS]: imports,
  };
  const refused = ({ error }: GPUUncapturedErrorEvent): void => lifetime.fail(new DeviceError(error.message.trim()));
  device.addEventListener('uncapturederror', refused);

  let failure: ScriptError | null = null;
  try {
    await lifetime.until(compile(realm, job.code, globals)());
  } catch (error) {
    // The device refuses an allocation or a call only later, in an error that has no frame of the script's.
    const allocatedAt = ledger.placeOf(error);
    const candidates = [trails.of(error), allocatedAt ? [allocatedAt] : [], trails.of(lifetime.callOf(error))];
    const trail = candidates.find(({ length }) => length > 0) ?? [];
    const message = error instanceof Error ? String(error) : `The script threw ${format('%O', error)}`;
    failure = { message, trail, wgsl: wgslOf(error) };
  }

  lifetime.end();
  ledger.freeAll(!failure);
  tellInOrder({ kind: 'recording', recording: await recorder.recording() });
  // Nothing else can stop it, and it would spoil every later job. The door starts a new home.
  if (failure && !(await lifetime.diesDown())) {
    device.destroy();
    await device.lost;
  }
  device.removeEventListener('uncapturederror', refused);
  current = undefined;
  signal.throwIfAborted();
  return failure;
}

/** A module would never be collected, nor would its variables, so a script is a function. */
function compile(realm: Realm, code: string, globals: Record<string, unknown>): () => Promise<void> {
  const holder = globalThis as { [IMPORTS]?: (given: object) => () => Promise<void> };
  const head = `'use strict'; globalThis.${IMPORTS} = ({ ${Object.keys(globals).join()} }) => async function () {`;
  realm.run(`${head}\n${code}\n};\n//# sourceURL=${SCRIPT_URL}`);
  const main = holder[IMPORTS]!(globals);
  delete holder[IMPORTS];
  return main;
}
