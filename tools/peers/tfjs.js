import { count, floats, indices, race, side } from './harness.js';

// It looks for WebGPU as it loads.
const tf = await import('@tensorflow/tfjs-core');
await import('@tensorflow/tfjs-backend-webgpu');
tf.env().set('WEBGPU_CPU_FORWARD', false);
await tf.setBackend('webgpu');

const x = tf.tensor(floats);
const places = tf.tensor(indices);
const y = tf.gather(x, places);
const jobs = {
  fill: () => tf.fill([count], 1.5),
  transpose: () => tf.tidy(() => tf.transpose(tf.reshape(x, [side, side]))),
  transform: () => tf.sqrt(x),
  add: () => tf.add(x, y),
  reduce: () => tf.sum(x),
  dot: () => tf.tidy(() => tf.sum(tf.mul(x, y))),
  scan: () => tf.cumsum(x),
  gather: () => tf.gather(x, places),
  scatter: () => tf.tidy(() => tf.scatterND(tf.reshape(places, [count, 1]), x, [count])),
};

const backend = tf.backend();
function wait() {
  if (backend.commandEncoder) {
    backend.endComputePassEncoder();
    backend.submitQueue();
  }
  return backend.device.queue.onSubmittedWorkDone();
}
await race('tfjs', jobs, { wait, read: (output) => output.data(), free: (output) => output.dispose() });
