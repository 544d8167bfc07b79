// ScalarOrPointer: one kernel centres a signal on a number from the host, or on a mean that never leaves the device.
import { copy, device, deviceMalloc, deviceNew, f32, inspect, Kernel, ScalarOrPointer } from 'gpu-memory-explorer';

const length = 4096;
using signal = deviceMalloc(device, f32, length);
await copy(
  signal,
  Float32Array.from({ length }, (_, i) => 100 + (i % 8)),
);

const source = /* wgsl */ `
  var<workgroup> sums: array<f32, 64>;

  @compute @workgroup_size(64)
  fn average(@builtin(local_invocation_index) lane: u32) {
    for (var i = lane; i < signal_size(); i += 64) { sums[lane] += signal_load(i); }
    for (var half = 32u; half > 0; half /= 2) {
      workgroupBarrier();
      if (lane < half) { sums[lane] += sums[lane + half]; }
    }
    if (lane == 0) { mean_store(0, sums[0] / f32(signal_size())); }
  }

  @compute @workgroup_size(64)
  fn subtract(@builtin(global_invocation_id) id: vec3u) { signal_store(id.x, signal_load(id.x) - level_get()); }`;
const average = new Kernel(device, source, { entry: 'average' });
const subtract = new Kernel(device, source, { entry: 'subtract' });

const level = new ScalarOrPointer(f32, 100);
await subtract.launch({ threads: length }, { signal, level });
inspect('less a known level', { signal, level });

// A pointer is read when it is used, so it can be assigned before the mean is there. Nothing waits for the host.
using mean = deviceNew(device, f32);
level.assign(mean);
average.launch({ workgroups: 1 }, { signal, mean });
subtract.launch({ threads: length }, { signal, level });
inspect('less its own mean', { signal, level });

console.log(`The mean was ${await level.get()}, and the signal now starts at ${await signal.deref().read()}`);
console.log(`With the pointer cleared, the level is ${level.assign(null).valueOf()} again`);
