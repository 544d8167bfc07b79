// Scripts that must end alike through every door and in both runtimes.
import { npyHeader } from '../../src/formats/npy.ts';
import { f32 } from '../../src/layout/builtins.ts';

/** Line 1 of every script here. */
export const HEAD = `import * as gm from 'gpu-memory-explorer'; const { bench, device, deviceMalloc, f32, inspect, Kernel, u32 } = gm;\n`;

const npy = Buffer.concat([npyHeader(f32, [2, 3]), new Uint8Array(Float32Array.of(1, 2, 3, 4, 5, 6).buffer)]);

/** What lies beside them. */
export const FILES = {
  'lib/math.ts':
    'export const twice = (n: number) => 2 * n;\nexport function refuse() {\n  throw new RangeError("no");\n}\n',
  'lib/scale.wgsl': '#define SCALE 3\nfn scaled(x: f32) -> f32 { return SCALE * x; }\n',
  'triple.wgsl': `#include "lib/scale.wgsl"\n@compute @workgroup_size(1)\nfn main(@builtin(workgroup_id) id: vec3u) { m_store_at(id, scaled(m_load_at(id))); }\n`,
  'mistyped.wgsl': '#include "lib/scale.wgsl"\n@compute @workgroup_size(1) fn main() {\n  _ = scaled(true);\n}\n',
  'grid.npy': npy,
  'short.npy': npy.subarray(0, -4),
  'words.bin': new Uint8Array(Uint32Array.of(7, 8).buffer),
};

/** What each example prints. */
export const EXAMPLES = {
  'crop-and-blur.gpu.ts': ['Across an edge: 0.0 0.0 0.2 0.4 0.6 0.8 1.0 1.0'],
  'remove-mean.gpu.ts': [
    'The mean was 3.5, and the signal now starts at -3.5',
    'With the pointer cleared, the level is 100 again',
  ],
  'ring-buffer.gpu.ts': ['Squares: 1 4 9 16 25 36 49 64 81'],
  'row-or-column.gpu.ts': [],
  'sheared-image.gpu.ts': [
    'With pitches [240, 4], row 3 has the bar at x = 32',
    'With pitches [256, 4], row 3 has the bar at x = 20',
  ],
  'starter.gpu.ts': ['At the centre: 1'],
  'top-k.gpu.ts': ['Top 3 of row 0: 100 99 98', 'Top 5 of row 0: 100 99 98 97 96'],
};

/** Each has its `output`, or fails with `error` at `line`, in `file` if that is not the script. */
export const CASES = {
  'imports code, a shader with an include, an array and bytes': {
    text: `import { twice } from './lib/math';
      import source from './triple.wgsl';
      import grid from './grid.npy';
      import bytes from './words.bin';
      using m = new gm.DeviceMemory(device, f32, grid.shape, { align: 256 });
      await gm.copy(m, grid);
      await new Kernel(device, source).launch({ workgroups: [3, 2] }, { m });
      export const all = await m.toArray();
      console.log(all, twice(new Uint32Array(bytes.buffer)[1]));`,
    output: ['[ 3, 6, 9, 12, 15, 18 ] 16'],
  },
  'lasts until what it did not await is over': {
    text: `async function main() {
        using p = deviceMalloc(device, u32, 1);
        for (let i = 0; i < 5; i++) p.deref().write(1 + (await p.deref().read()));
        await new Promise((resolve) => setTimeout(resolve, 20));
        console.log('%d times', await p.deref().read(), p);
      }
      main();`,
    output: ['5 times DevicePtr<u32>("p" + 0)'],
  },
  "has WebGPU's globals, and neither home's own": {
    text: `console.log(GPUBufferUsage.STORAGE, typeof process, typeof self, typeof fetch);
      try { eval('1'); } catch (error) { console.log(error.name); }`,
    output: ['128 undefined undefined undefined', 'EvalError'],
  },
  'throws an error only once from a `using` in a loop': {
    text: `for (const turn of [1, 2]) {
        try { using p = deviceMalloc(device, f32, 1); if (turn === 1) throw new Error('once'); }
        catch (error) { console.log(turn, error); }
      }`,
    output: ['1 Error: once'],
  },
  'times a launch on copies of its arguments as they were at the call': {
    text: `using p = gm.deviceNew(device, u32, 64, 5);
      const kernel = new Kernel(device, \`@compute @workgroup_size(16) fn bump(@builtin(global_invocation_id) id: vec3u) {
        if (p_load(id.x) == 5) { p_store(id.x, 6); } }\`);
      const timing = bench(kernel, { threads: 32 }, { p });
      gm.fill(p, 9);
      const { entry, bytes, bytesFrom, medianMs } = await timing;
      console.log(entry, bytes, bytesFrom, medianMs > 0, await p.deref().read());`,
    output: ['bump 256 measured true 9'],
  },
  'refuses node:fs': { text: `import fs from 'node:fs';\nconsole.log(fs);`, line: 2, error: /cannot import "node:fs"/ },
  'misspells a name': {
    text: `import { deviceMaloc } from 'gpu-memory-explorer';\ndeviceMaloc();`,
    line: 2,
    error: /Did you mean to import "deviceMalloc"/,
  },
  'does not parse': { text: `const é = 'é';\r\nconst x = ;`, line: 3, error: /Unexpected ";"/ },
  'imports a truncated array': { text: `\nimport a from './short.npy';\ninspect(a);`, line: 3, error: /short\.npy/ },
  'throws in an imported file': {
    text: `import { refuse } from './lib/math.ts';\nrefuse();`,
    file: 'math.ts',
    line: 3,
    error: /RangeError: no/,
  },
  'throws in a timer': { text: `setTimeout(() => {\n  null.x;\n});`, line: 3, error: /TypeError/ },
  'leaves a failed launch unawaited': {
    text: `using p = deviceMalloc(device, f32, 4);
      const kernel = new Kernel(device, '@compute @workgroup_size(1) fn main() { p_store(7, 1); }');
      kernel.launch({ workgroups: 1 }, { p });`,
    line: 4,
    error: /index \[7\] is out of bounds.* of "p"/,
  },
  'has a mistake in an inline kernel': {
    text: `using p = deviceMalloc(device, f32, 4);\r
      await new Kernel(device, \`@compute @workgroup_size(\${1 + 1}) fn main() {\r
        p_store(0, 1);\r
        p_store(0, true);\r
      }\`).launch({ workgroups: 1 }, { p });`,
    line: 5,
    error: /expected 'f32', got 'bool'/,
  },
  'has a mistake in an imported kernel': {
    text: `import source from './mistyped.wgsl';\nawait new Kernel(device, source).launch({ workgroups: 1 });`,
    file: 'mistyped.wgsl',
    line: 3,
    error: /expected 'f32', got 'bool'/,
  },
  'times an endless kernel': {
    text: `using p = deviceMalloc(device, u32, 2);
      await bench(new Kernel(device, \`@compute @workgroup_size(1) fn main() {
        while (p_load(0) == 0) { p_store(1, 1); }
      }\`), { workgroups: 1 }, { p }, { loopBudget: 1000 });`,
    line: 4,
    error: /still going after 1,000 iterations/,
  },
  'makes a WebGPU call that the device refuses': {
    text: `device.createBuffer({ size: 4, usage: 0 });`,
    error: /DeviceError: Buffer usages must not be 0/,
  },
  'asks for more memory than the device allows': {
    text: `\nconst huge = deviceMalloc(device, f32, 2 ** 44);`,
    line: 3,
    error: /OutOfMemoryError: cannot allocate \d+ bytes for "huge"/,
  },
  'loses the device': {
    text: `using p = deviceMalloc(device, f32, 1);\ndevice.destroy();\nawait p.deref().read();`,
    error: /device was lost/,
  },
  'goes on after it has failed': {
    text: `(async () => { for (;;) { device.createCommandEncoder(); await device.queue.onSubmittedWorkDone(); } })();
      throw new Error('stop');`,
    line: 3,
    error: /Error: stop/,
  },
};

/** Prints how many buffers, textures and query sets have been made and not destroyed since it first ran in this home. */
export const CENSUS = `${HEAD}
  if (!globalThis.alive) {
    const alive = (globalThis.alive = new Set());
    for (const [name, { prototype }] of Object.entries({ Buffer: GPUBuffer, Texture: GPUTexture, QuerySet: GPUQuerySet })) {
      const [create, { destroy }] = [GPUDevice.prototype['create' + name], prototype];
      GPUDevice.prototype['create' + name] = function (descriptor) {
        const made = create.call(this, descriptor);
        alive.add(made);
        return made;
      };
      prototype.destroy = function () { alive.delete(this); destroy.call(this); };
    }
  }
  console.log(globalThis.alive.size);`;
