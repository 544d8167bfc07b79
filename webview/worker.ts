import { serveEngine } from '../src/engine/serve.ts';
import type { Realm } from '../src/script/realm.ts';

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
    addEventListener('error', (event) => (event.preventDefault(), listener(event.error)));
    addEventListener('unhandledrejection', (event) => (event.preventDefault(), listener(event.reason)));
  },
};

serveEngine(
  {
    post: (message) => postMessage(message),
    on: (listener) => addEventListener('message', (event) => listener(event.data)),
  },
  { runtime: 'webview', gpu: navigator.gpu, realm },
);
