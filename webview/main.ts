// The webview's shell: it mounts the inspector, and relays between the extension and the engine's worker.
/// <reference types="vscode-webview" />
import { createBirpc } from 'birpc';
import type { ShellApi, ShellHostApi } from '../src/protocol/shell.ts';
import { mountInspector } from './inspector/index.tsx';
import { Shortcut } from './shortcut.ts';

const vscode = acquireVsCodeApi();
const workerUrl = new URL('worker.js', (document.currentScript as HTMLScriptElement).src);
const workers = new Map<number, Promise<Worker>>();

/** A worker must share the page's origin, which the extension's files do not and a blob does. */
async function startWorker(id: number): Promise<Worker> {
  const response = await fetch(workerUrl);
  const blobUrl = URL.createObjectURL(await response.blob());
  const worker = new Worker(blobUrl, { name: 'GPU Memory engine' });
  URL.revokeObjectURL(blobUrl);
  worker.onmessage = ({ data }) => void host.fromWorker(id, data);
  worker.onerror = ({ message }) => void host.workerFailed(id, message);
  shortcut.connect(id, worker);
  return worker;
}

const shell: ShellApi = {
  update: (state) => inspector.update(state),
  show: (subject) => inspector.show(subject),
  startWorker(id) {
    const worker = startWorker(id);
    workers.set(id, worker);
    worker.catch((error: Error) => host.workerFailed(id, error.message));
  },
  toWorker: (id, message) => void workers.get(id)?.then((worker) => worker.postMessage(message)),
  endWorker(id) {
    void workers.get(id)?.then((worker) => {
      worker.terminate();
      shortcut.disconnect(id);
    });
    workers.delete(id);
  },
};

const host = createBirpc<ShellHostApi, ShellApi>(shell, {
  post: (message) => vscode.postMessage(message),
  on: (listener) => addEventListener('message', (event) => void listener(event.data)),
  eventNames: ['fromWorker'],
  timeout: -1,
});

const shortcut = new Shortcut((name, job) => host.askMemory(name, job));
const requests = new Proxy(host, {
  get: (all, name): unknown => (name === 'askMemory' ? shortcut.ask : Reflect.get(all, name)),
});
const inspector = mountInspector(document.getElementById('root')!, requests);

void host.ready();
