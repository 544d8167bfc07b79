// The engine's home under Dawn: a child process that serves its parent over the IPC channel.

import { create } from 'webgpu';
import { serveEngine } from '../engine/serve.ts';

/** Left on, Dawn rounds timestamps to 65.5 µs, as a browser must. */
const DEFAULT_OPTIONS = 'disable-dawn-features=timestamp_quantization';

// The server holds this object for the life of the process. Dawn crashes if it is collected while a device lives.
const gpu = create((process.env.GPUMEM_DAWN_OPTIONS ?? DEFAULT_OPTIONS).split(' ').filter(Boolean));

serveEngine(
  { post: (message) => process.send!(message), on: (listener) => process.on('message', listener) },
  gpu,
  'dawn',
);

// An orderly exit would wait for the device, which may be in a dispatch that never ends.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
