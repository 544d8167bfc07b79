// Runs inside the extension host. VS Code calls run(), on the desktop and under code-server alike.
import { Mocha } from 'mocha';

export async function run() {
  const mocha = new Mocha({ ui: 'tdd', timeout: 90_000, color: false, grep: process.env.GREP });
  mocha.suite.emit('pre-require', globalThis, 'cases', mocha);
  await import('./cases.ts');
  await import('./scripts.ts');
  const failures = [];
  const runner = await new Promise((resolve) => {
    const started = mocha.run(() => resolve(started));
    started.on('fail', (test, error) => failures.push(`${test.title}: ${error.stack}`));
  });
  if (failures.length > 0 || runner.total === 0) throw new Error(failures.join('\n\n') || 'No test ran.');
}
