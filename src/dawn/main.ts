// The engine's home under Dawn: a child process that serves its parent over the IPC channel.

import { runInThisContext } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { create, globals } from 'webgpu';
import { serveEngine } from '../engine/serve.ts';
import type { Realm } from '../script/realm.ts';
import { DAWN_OPTIONS } from './options.ts';

/** A script in an endless loop never hears 'disconnect', so another thread waits for the parent's pipe to close. */
const WATCHDOG = `
  new (require('node:net').Socket)({ fd: 0, writable: false })
    .on('close', () => process.kill(process.pid, 'SIGKILL'))
    .resume();`;

// The server holds this object for the life of the process. Dawn crashes if it is collected while a device lives.
const gpu = create(process.env.GPUMEM_DAWN_OPTIONS?.split(' ').filter(Boolean) ?? DAWN_OPTIONS);

let watchdog: Worker | undefined;

const realm: Realm = {
  run(code) {
    watchdog ??= new Worker(WATCHDOG, { eval: true, execArgv: [] });
    // GPUBufferUsage and its like, as a browser has them.
    Object.assign(globalThis, globals);
    runInThisContext(code);
  },
  onUncaught: (listener) => process.on('uncaughtException', listener).on('unhandledRejection', listener),
};

serveEngine(
  { post: (message) => process.send!(message), on: (listener) => process.on('message', listener) },
  { runtime: 'dawn', gpu, realm },
);

// An orderly exit would wait for the device, which may be in a dispatch that never ends.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
