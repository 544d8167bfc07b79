import * as gm from '../../dist/index.js';
import { count, floats, indices, keys, race, side } from './harness.js';

const device = await gm.requestFullDevice(navigator.gpu);
const [x, y, out] = [0, 1, 2].map(() => gm.deviceMalloc(device, gm.f32, count));
const [unsorted, places] = [gm.u32, gm.i32].map((type) => gm.deviceMalloc(device, type, count));
const [words, values] = [out.cast(gm.u32), gm.deviceMalloc(device, gm.u32, count)];
await Promise.all([gm.copy(x, floats), gm.copy(unsorted, keys), gm.copy(places, indices), gm.gather(y, x, places)]);

/** No call is awaited, as none of a peer's needs to be. */
const giving = (output, calls) => () => (calls(), output);
const jobs = {
  fill: giving(out, () => gm.fill(out, 1.5)),
  sequence: giving(words, () => gm.sequence(words)),
  transpose: giving(out, () => gm.transpose(out, new gm.DeviceMemory(x, gm.f32, [side, side]))),
  transform: giving(out, () => gm.transform(out, 'sqrt(x)', { x })),
  add: giving(out, () => gm.transform(out, 'x + y', { x, y })),
  reduce: giving(out, () => gm.reduce(x, { into: out })),
  dot: giving(out, () => gm.transformReduce('x * y', { x, y }, { into: out })),
  scan: giving(out, () => gm.inclusiveScan(out, x)),
  'scan of u32': giving(words, () => gm.inclusiveScan(words, unsorted)),
  gather: giving(out, () => gm.gather(out, x, places)),
  scatter: giving(out, () => gm.scatter(out, x, places)),
  // The peers leave their input as it is, so the time of ours includes a copy.
  sort: giving(words, () => [gm.copy(words, unsorted), gm.sort(words)]),
  'sort with values': giving(words, () => [gm.copy(words, unsorted), gm.sequence(values), gm.sort(words, { values })]),
};

async function read(output) {
  const host = new (output === out ? Float32Array : Uint32Array)(count);
  await gm.copy(host, output);
  return host;
}
await race('ours', jobs, { wait: () => gm.synchronize(device), read });
