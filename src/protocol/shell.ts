// The messages between the extension and the script that frames its webview.
// VS Code carries them as JSON plus ArrayBuffers, so a Map, a bigint or NaN does not survive the trip.
import type { HostApi, PanelApi } from './panel.ts';

/** What the extension asks of the webview. It numbers the workers, so that an old one's messages reach nobody. */
export interface ShellApi extends PanelApi {
  startWorker(worker: number): void;
  toWorker(worker: number, message: unknown): void;
  endWorker(worker: number): void;
}

/** What the webview tells the extension. */
export interface ShellHostApi extends HostApi {
  /** The page has loaded, as it does again when its panel moves to another window. */
  ready(): void;
  fromWorker(worker: number, message: unknown): void;
  workerFailed(worker: number, reason: string): void;
}
