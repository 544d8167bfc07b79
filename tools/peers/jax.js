import { blockUntilReady, defaultDevice, getWebGPUDevice, init, jit, numpy as np } from '@jax-js/jax';
import { count, floats, indices, race, side } from './harness.js';

await init('webgpu');
defaultDevice('webgpu');

const x = np.array(floats);
const places = np.array(indices);
const y = np.take(x.ref, places.ref);

const started = [];

/** Compiled, so that it fuses. An array is lazy until something waits for it. */
function compiled(body, ...inputs) {
  const run = jit(body);
  return () => {
    const output = run(...inputs.map((input) => input.ref));
    started.push(blockUntilReady(output.ref).then((ready) => ready.dispose()));
    return output;
  };
}
const jobs = {
  transpose: compiled((x) => x.reshape([side, side]).transpose().reshape([count]).add(0), x),
  transform: compiled(np.sqrt, x),
  add: compiled(np.add, x, y),
  reduce: compiled((x) => x.sum(), x),
  dot: compiled((x, y) => np.dot(x, y), x, y),
  scan: compiled((x) => np.cumsum(x), x),
  gather: compiled((x, places) => np.take(x, places), x, places),
  sort: compiled((x) => np.sort(x), x),
};

const wait = () => Promise.all(started.splice(0)).then(() => getWebGPUDevice().queue.onSubmittedWorkDone());
await race('jax-js', jobs, { wait, read: (output) => output.data(), free: (output) => output.dispose() });
