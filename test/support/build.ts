import { run } from '../../scripts/project.js';

/** For the tests of what is in dist/. */
export const setup = () => run(process.execPath, ['scripts/build.js', 'cli', 'dawn', 'extension', 'webview']);
