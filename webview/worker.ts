import { serveEngine } from '../src/engine/serve.ts';
import type { Realm } from '../src/script/realm.ts';
import { serveShortcut } from './shortcut.ts';

declare function importScripts(url: string): void;

const realm: Realm = {
  run(code) {
    const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
    try {
      importScripts(url);
    } finally {
      URL.revokeObjectURL(url);
    }
  },
  onUncaught(listener) {
    const take = (event: Event, error: unknown): void => {
      event.preventDefault();
      listener(error);
    };
    addEventListener('error', (event) => take(event, event.error));
    addEventListener('unhandledrejection', (event) => take(event, event.reason));
  },
};

const api = serveEngine(
  {
    post: (message) => postMessage(message),
    on: (listener) =>
      addEventListener('message', ({ data, ports: [port] }) => (port ? serveShortcut(port, api) : listener(data))),
  },
  { runtime: 'webview', gpu: navigator.gpu, realm },
);
