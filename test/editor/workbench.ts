// Drives real VS Code in Chromium, for tests, benchmarks and screenshots. Each instance has its own folder and port.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/chromium.js';
import { startCodeServer, writeSettings } from '../../scripts/code-server.js';

/** Waits end as soon as their condition holds, so this is only how long a loaded machine may take. */
const PATIENCE_MS = 120_000;

const QUIET = {
  'workbench.tips.enabled': false,
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'never',
};

export class Workbench {
  page;
  server;
  #browser;
  #data = mkdtempSync(join(tmpdir(), 'gpumem-editor-'));
  folder = join(this.#data, 'workspace');

  /** Starts the server and the browser, on a blank page. `files` maps paths in the workspace to their text. */
  static async launch({ vsix, files = {}, settings = {}, webgpu = true, trusted = true, env = {}, scale = 1 }) {
    const workbench = new Workbench();
    const data = workbench.#data;
    const write = (path, text) => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    };
    mkdirSync(workbench.folder);
    for (const [name, text] of Object.entries(files)) write(join(workbench.folder, name), text);
    for (const scope of ['User', 'Machine']) writeSettings(data, scope, { ...QUIET, ...settings });
    try {
      workbench.server = await startCodeServer({ data, vsix, env, args: trusted ? ['--disable-workspace-trust'] : [] });
      const args = webgpu ? ['--enable-unsafe-webgpu'] : ['--disable-gpu'];
      workbench.#browser = await chromium.launch({ executablePath: findChromium(), args });
      const viewport = { width: 1440, height: 900 };
      workbench.page = await workbench.#browser.newPage({ viewport, deviceScaleFactor: scale });
      workbench.page.setDefaultTimeout(PATIENCE_MS);
      return workbench;
    } catch (error) {
      await workbench.close();
      throw error;
    }
  }

  /** As `launch`, with the workspace open. */
  static async open(options) {
    const workbench = await Workbench.launch(options);
    await workbench.load();
    await workbench.page.locator('.explorer-folders-view').waitFor();
    // The palette lists only the commands that were known when it opened.
    await workbench.page.waitForFunction(() => performance.getEntriesByName('code/didLoadExtensions').length > 0);
    return workbench;
  }

  async load(query = {}) {
    await this.page.goto(`${this.server.url}?${new URLSearchParams({ folder: this.folder, ...query })}`);
  }

  async close() {
    await this.#browser?.close();
    await this.server?.stop();
    rmSync(this.#data, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The inspector's document. */
  get panel() {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  /** The GPU runtime's item in the status bar. */
  get status() {
    return this.page.locator('.statusbar-item[id$="gpuMemory.runtime"]');
  }

  lens(text) {
    return this.page.locator('.codelens-decoration > *', { hasText: text }).filter({ visible: true });
  }

  /** On coming back to a file, VS Code first draws its lenses from a cache, as text that cannot be clicked. */
  async clickLens(text) {
    await this.lens(text).and(this.page.locator('a')).click();
  }

  notification(text) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  tab(name) {
    return this.page.locator('.tabs-container .tab', { hasText: name });
  }

  /** Runs a command by its full title in the palette. */
  async command(title) {
    await this.page.locator('.command-center-center').click();
    await this.page.locator('.quick-input-box input').fill(`>${title}`);
    await this.pick(title);
  }

  async pick(label) {
    await this.page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first().click();
  }

  /** Opens a file at the top of the workspace, in the first column. */
  async openFile(name) {
    await this.command('View: Focus First Editor Group');
    await this.page.locator('.explorer-folders-view').getByText(name, { exact: true }).dblclick();
    await this.page
      .locator(`.monaco-editor[data-uri$="/${encodeURIComponent(name)}"] .view-line`)
      .first()
      .waitFor();
  }

  /** Types over the line of the shown editor that holds `text`, without saving. */
  async replaceLine(text, replacement) {
    await this.page.locator('.view-line', { hasText: text }).click({ position: { x: 1, y: 5 } });
    await this.page.keyboard.press('Shift+End');
    await this.page.keyboard.insertText(replacement);
    // A long line has scrolled the editor sideways.
    await this.page.keyboard.press('Home');
  }

  async closeInspector() {
    await this.tab('GPU Memory').click({ button: 'middle' });
    await this.tab('GPU Memory').waitFor({ state: 'detached' });
  }
}
