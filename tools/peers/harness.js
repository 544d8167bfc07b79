// Times one WebGPU library by the wall clock, and checks a sample of what it computed. Every library is timed alike:
// a round is several calls and one wait for the device, and a figure is the median round, after one that compiles.
import { create, globals } from 'webgpu';

const quick = process.argv.includes('--quick');
export const side = quick ? 128 : 8192;
export const count = side * side;

// The peers expect a browser. This also keeps Dawn's instance alive.
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: '' }, configurable: true });

const make = (Type, element) => new Type(count).map((_, i) => element(i));
const hash = (i) => Math.imul(Math.imul(i, 0x9e3779b1) ^ (Math.imul(i, 0x9e3779b1) >>> 15), 0x85ebca77) >>> 0;
export const keys = make(Uint32Array, hash);
export const floats = make(Float32Array, (i) => keys[i] / 2 ** 32);
export const indices = make(Int32Array, (i) => Math.imul(i, 41_475_559) & (count - 1));

const near = (a, b) => Math.abs(a - b) <= 2e-3 * Math.abs(b) + 1e-3;
const ascends = (out, i) => out[i] <= out[i + 1] && out[0] < out.at(-1);
const CHECKS = {
  fill: (out, i) => out[i] === 1.5,
  sequence: (out, i) => out[i] === i,
  transpose: (out, i) => out[i] === floats[(i % side) * side + Math.floor(i / side)],
  transform: (out, i) => near(out[i], Math.sqrt(floats[i])),
  add: (out, i) => near(out[i], floats[i] + floats[indices[i]]),
  reduce: (out) => Math.abs(out[0] / count - 0.5) < 0.01,
  dot: (out) => Math.abs(out[0] / count - 0.25) < 0.02,
  scan: (out, i) => Math.abs(out[i] - i / 2) < 100 + i / 100,
  'scan of u32': (out, i) => [keys[i], keys[i + 1]].includes((out[i + 1] - out[i]) >>> 0),
  gather: (out, i) => out[i] === floats[indices[i]],
  scatter: (out, i) => out[indices[i]] === floats[i],
  sort: ascends,
  'sort with values': ascends,
};

/**
 * @param jobs by name, calls that give a handle to their output
 * @param wait resolves once the device is idle
 * @param read gives the elements of an output
 * @param free gives an output's memory back
 */
export async function race(library, jobs, { wait, read, free = () => {} }) {
  for (const [name, call] of Object.entries(jobs)) {
    const round = async (calls) => {
      const start = performance.now();
      for (let i = 0; i < calls; i++) free(await call());
      await wait();
      return (performance.now() - start) / calls;
    };
    try {
      const out = await read(await call());
      const isRight = [0.001, 0.3, 0.77, 0.999].every((share) => CHECKS[name](out, Math.floor(share * count)));
      const calls = (await round(1)) < 20 && !quick ? 10 : 1;
      const times = [];
      for (let i = 0; i < (calls > 1 ? 5 : 3); i++) times.push(await round(calls));
      const ms = times.sort((a, b) => a - b)[times.length >> 1];
      console.log(`${library.padEnd(12)}${name.padEnd(20)}${ms.toFixed(3).padStart(10)} ms${isRight ? '' : '  WRONG'}`);
    } catch (error) {
      console.log(`${library.padEnd(12)}${name.padEnd(20)}failed: ${error.message.split('\n')[0]}`);
    }
  }
  process.exit(0);
}
