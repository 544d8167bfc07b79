import * as vscode from 'vscode';
import { GpuMemoryError } from '../layout/errors.ts';
import type { EngineClient } from '../protocol/client.ts';
import type { AdapterReport, Runtime } from '../protocol/results.ts';
import { chooseHome, UnavailableError } from './choice.ts';
import { findNode } from './node.ts';
import type { Panel } from './panel.ts';
import { settings } from './settings.ts';

interface Home {
  readonly client: EngineClient;
  readonly adapter: AdapterReport;
}

/** Loading the page and opening a device take a second or two; a slow remote link gets ten times that. */
const WEBVIEW_START_MS = 30_000;

/** Keeps one engine running, started by the first job and again after it is lost. */
export class Runtimes implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #subscription = settings.onDidChangeRuntime(() => this.reset());
  #home?: Promise<Home>;
  #adapter?: AdapterReport;
  #webviewStuck = false;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly panel: Panel,
  ) {}

  /** The adapter that jobs run on, once one has been chosen. */
  get adapter(): AdapterReport | undefined {
    return this.#adapter;
  }

  async engine(): Promise<EngineClient> {
    const known = this.#home;
    const client = await this.running();
    if (client) return client;
    // A cancelled job may have waited here too, and started the next home first.
    if (this.#home === known || !this.#home) this.#home = this.#start();
    return (await this.#home).client;
  }

  /** The engine, if one is running. It starts none. */
  async running(): Promise<EngineClient | undefined> {
    const client = (await this.#home?.catch(() => undefined))?.client;
    return client?.closed ? undefined : client;
  }

  /** Ends the engine, and lets the next job choose afresh. */
  reset(): void {
    this.#home?.then(({ client }) => client.close('The GPU runtime was changed. Run it again.')).catch(() => {});
    this.#home = undefined;
    this.#webviewStuck = false;
    this.#setAdapter(undefined);
  }

  dispose(): void {
    this.reset();
    this.#subscription.dispose();
    this.#changed.dispose();
  }

  #start(): Promise<Home> {
    const circumstances = {
      preference: settings.runtime,
      remote: vscode.env.remoteName !== undefined,
      webviewStuck: this.#webviewStuck,
      settled: this.#adapter?.runtime,
    };
    const open: Record<Runtime, () => Promise<Home>> = { webview: () => this.#webview(), dawn: () => this.#dawn() };
    const home = chooseHome(circumstances, (runtime) => open[runtime]());
    const announce = (adapter?: AdapterReport): void => {
      if (this.#home === home) this.#setAdapter(adapter);
    };
    home.then(({ adapter }) => announce(adapter)).catch(() => announce());
    return home;
  }

  #setAdapter(adapter: AdapterReport | undefined): void {
    this.#adapter = adapter;
    this.#changed.fire();
  }

  async #webview(): Promise<Home> {
    const client = this.panel.startEngine(() => (this.#webviewStuck = true));
    const outcome = await client.open({ timeoutMs: WEBVIEW_START_MS });
    if (outcome.status === 'done' && outcome.value) return { client, adapter: outcome.value };
    client.close();
    const reason = outcome.status === 'failed' ? outcome.message : 'VS Code offers it no WebGPU adapter.';
    // Closing the panel says nothing about its GPU, so it must not settle the choice on Dawn.
    throw this.panel.isOpen ? new UnavailableError(reason) : new GpuMemoryError(reason);
  }

  async #dawn(): Promise<Home> {
    const node = await findNode(settings.nodePath, this.context.extensionPath);
    const { launchDawn } = await import('../dawn/launch.ts');
    return launchDawn({ node, script: this.context.asAbsolutePath('dist/dawn.js') }).catch((error: Error) => {
      throw new UnavailableError(error.message);
    });
  }
}
