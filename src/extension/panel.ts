import * as vscode from 'vscode';
import type { EngineClient } from '../protocol/client.ts';
import type { HostApi, PanelState, Subject } from '../protocol/panel.ts';
import { Page } from './page.ts';

/** The inspector's one panel, which the user may close at any time. */
export class Panel implements vscode.Disposable {
  #open?: { readonly view: vscode.WebviewPanel; readonly page: Page };
  #state: PanelState = { runs: [] };
  #subject?: Subject;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly host: () => HostApi,
  ) {}

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  get isVisible(): boolean {
    return this.#open?.view.visible ?? false;
  }

  update(changed: Partial<PanelState>): void {
    this.#state = { ...this.#state, ...changed };
    void this.#open?.page.shell.update(changed);
  }

  /** Turns the inspector to `subject`, now or when it next opens. */
  show(subject: Subject): void {
    this.#subject = subject;
    void this.#open?.page.shell.show(subject);
  }

  /** Brings the panel into view. Unless `focus` is set, the user can type on in the editor. */
  reveal({ focus = false } = {}): void {
    if (!this.#open) return void this.#create(focus);
    const { view } = this.#open;
    // Behind the active editor, it would come forward over the very source that it describes.
    const behindEditor = !view.visible && view.viewColumn === vscode.window.activeTextEditor?.viewColumn;
    view.reveal(behindEditor ? vscode.ViewColumn.Beside : view.viewColumn, !focus);
  }

  startEngine(onStuck: () => void): EngineClient {
    return (this.#open?.page ?? this.#create(false)).startEngine(onStuck);
  }

  dispose(): void {
    this.#open?.view.dispose();
  }

  #create(focus: boolean): Page {
    const folder = vscode.Uri.joinPath(this.extensionUri, 'dist', 'webview');
    const view = vscode.window.createWebviewPanel(
      'gpuMemory.inspector',
      'GPU Memory',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: !focus },
      // A hidden panel would otherwise lose its device, and the job on it.
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [folder] },
    );
    view.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    const restore = (): void => {
      this.update(this.#state);
      if (this.#subject) this.show(this.#subject);
    };
    const page = new Page(view.webview, folder, this.host(), restore);
    view.onDidDispose(() => {
      this.#open = undefined;
      page.close();
    });
    this.#open = { view, page };
    restore();
    return page;
  }
}
