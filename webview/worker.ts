import { serveEngine } from '../src/engine/serve.ts';

serveEngine(
  {
    post: (message) => postMessage(message),
    on: (listener) => addEventListener('message', (event) => listener(event.data)),
  },
  navigator.gpu,
  'webview',
);
