import { type BirpcReturn, createBirpc } from 'birpc';
import * as vscode from 'vscode';
import { EngineClient } from '../protocol/client.ts';
import type { HostApi } from '../protocol/panel.ts';
import type { ShellApi, ShellHostApi } from '../protocol/shell.ts';
import { inert } from './text.ts';

/** Nothing inline, nothing evaluated and nothing from the network. The worker and the user's scripts run as blobs. */
function html(webview: vscode.Webview, folder: vscode.Uri): string {
  const url = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const ours = ['style', 'font', 'connect'].map((kind) => `${kind}-src ${webview.cspSource}`);
  const policy = [
    "default-src 'none'",
    ...ours,
    `script-src ${webview.cspSource} blob:`,
    'worker-src blob:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>GPU Memory</title>
    <link rel="stylesheet" href="${url('main.css')}" />
  </head>
  <body>
    <div id="root"></div>
    <script src="${url('main.js')}"></script>
  </body>
</html>`;
}

/** The inspector does not wait for what a click sets off, so a result is not sent back, and an error is shown here. */
function unanswered(host: HostApi): HostApi {
  const requests = Object.entries(host).map(([name, request]: [string, (...args: unknown[]) => unknown]) => [
    name,
    async (...args: unknown[]): Promise<void> => {
      try {
        await request(...args);
      } catch (error) {
        void vscode.window.showErrorMessage(inert((error as Error).message));
      }
    },
  ]);
  return Object.fromEntries(requests) as HostApi;
}

interface Worker {
  readonly client: EngineClient;
  readonly inbox: vscode.EventEmitter<unknown>;
}

/** The extension's end of one webview: the inspector in it, and the engines in its workers. */
export class Page {
  readonly shell: BirpcReturn<ShellApi, ShellHostApi>;
  readonly #workers = new Map<number, Worker>();
  #nextWorker = 0;
  /** Messages that wait for the handshake. Undefined after it. */
  #waiting?: unknown[] = [];
  #closed = false;

  /** @param onReload the page has loaded again, and has lost what it showed. */
  constructor(
    private readonly webview: vscode.Webview,
    folder: vscode.Uri,
    host: HostApi,
    private readonly onReload: () => void,
  ) {
    const functions: ShellHostApi = {
      ...unanswered(host),
      askMemory: (name, job) => host.askMemory(name, job),
      ready: () => this.#ready(),
      fromWorker: (id, message) => this.#workers.get(id)?.inbox.fire(message),
      workerFailed: (id, reason) => this.#workers.get(id)?.client.close(`The webview's GPU runtime failed: ${reason}`),
    };
    this.shell = createBirpc<ShellApi, ShellHostApi>(functions, {
      post: (message) => this.#post(message),
      on: (listener) => void webview.onDidReceiveMessage(listener),
      eventNames: ['update', 'show', 'startWorker', 'toWorker', 'endWorker'],
    });
    webview.html = html(webview, folder);
  }

  startEngine(onStuck: () => void): EngineClient {
    const id = this.#nextWorker++;
    const inbox = new vscode.EventEmitter<unknown>();
    void this.shell.startWorker(id);
    const client = new EngineClient(
      { post: (message) => void this.shell.toWorker(id, message), on: (listener) => void inbox.event(listener) },
      (stuck) => {
        this.#workers.delete(id);
        void this.shell.endWorker(id);
        if (stuck) onStuck();
      },
    );
    this.#workers.set(id, { client, inbox });
    return client;
  }

  close(): void {
    this.#closed = true;
    this.#endEngines('The inspector was closed, and the GPU runtime inside it. Run it again.');
  }

  #post(message: unknown): void {
    if (this.#waiting) this.#waiting.push(message);
    else if (!this.#closed) void this.webview.postMessage(message);
  }

  #ready(): void {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (waiting) return waiting.forEach((message) => this.#post(message));
    this.#endEngines('The inspector was reloaded, and the GPU runtime inside it. Run it again.');
    this.onReload();
  }

  #endEngines(reason: string): void {
    for (const { client } of this.#workers.values()) client.close(reason);
  }
}
