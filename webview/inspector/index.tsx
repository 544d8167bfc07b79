import '@vscode/codicons/dist/codicon.css';
import '../../media/inspector.css';
import '../../media/table.css';
import '../../media/controls.css';
import '../../media/picture.css';
import '../../media/tuning.css';
import { render } from 'preact';
import type { HostApi, PanelApi } from '../../src/protocol/panel.ts';
import { App } from './app.tsx';
import { Store } from './store.ts';

export function mountInspector(root: HTMLElement, host: HostApi): PanelApi {
  const store = new Store(host);
  render(<App store={store} />, root);
  return store;
}
