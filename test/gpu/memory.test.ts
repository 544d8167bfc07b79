import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requestFullDevice } from '../../src/device/request.ts';
import * as gm from '../../src/index.ts';
import { gpu, testDevice } from '../support/device.ts';

const { deviceFree, deviceMalloc, deviceNew, DeviceMemory, DevicePtr, f32, u16, u32, u8 } = gm;
const device = await testDevice();

function thrown(action) {
  try {
    action();
  } catch ({ name, allocation, offset }) {
    return [name, allocation, offset];
  }
}

test('a DevicePtr is a value with arithmetic, order and casts', () => {
  const none = new DevicePtr(f32);
  expect([none.isNull(), none.get(), none.equals(null)]).toEqual([true, null, true]);
  using p = deviceMalloc(device, gm.vec3f, 10);
  const q = p.add(7).subtract(2);
  expect([q.offset, p.distanceTo(q), q.distanceTo(p), q.remaining]).toEqual([80, 5, -5, 5]);
  expect([p.compare(q), q.compare(p), p.compare(p)]).toEqual([-1, 1, 0]);
  expect(gm.devicePointerCast(gm.vec3f, gm.rawPointerCast(q)).equals(q)).toBe(true);
  expect(new DevicePtr(gm.vec3f, p.at(5)).equals(q)).toBe(true);
  expect(() => new DevicePtr(f32, p)).toThrow(gm.ArgumentError);
});

test('undefined behaviour is a named error with the allocation and the offset', () => {
  const p = deviceMalloc(device, f32, 4, { name: 'a' });
  using other = deviceMalloc(device, f32, 4);
  expect(() => new DevicePtr(f32).deref()).toThrow(gm.NullPointerError);
  expect(thrown(() => p.at(4))).toEqual(['OutOfBoundsError', 'a', 16]);
  expect(thrown(() => p.add(2 ** 32))).toEqual(['OutOfBoundsError', 'a', 2 ** 34]);
  expect(thrown(() => p.cast(u8).add(2).cast(f32))).toEqual(['MisalignedError', 'a', 2]);
  expect(thrown(() => p.add(1).distanceTo(other))).toEqual(['DifferentAllocationsError', 'a', 4]);
  expect(thrown(() => deviceFree(p.add(1)))).toEqual(['InvalidFreeError', 'a', 4]);
  expect(thrown(() => new gm.DeviceAllocator(device, f32).deallocate(p, 3))).toEqual(['InvalidFreeError', 'a', 0]);
  gm.deviceDelete(p);
  expect(thrown(() => p.at(2))).toEqual(['UseAfterFreeError', 'a', 8]);
  expect(thrown(() => deviceFree(p))).toEqual(['DoubleFreeError', 'a', 0]);
  expect(() => deviceMalloc(device, u8, device.limits.maxBufferSize + 1)).toThrow(gm.OutOfMemoryError);
});

test('`using` frees, after the work that was asked for', async () => {
  let escaped, value;
  {
    using p = deviceNew(device, u32, 3, 7);
    [escaped, value] = [p, p.at(2).read()];
  }
  expect(await value).toBe(7);
  expect(() => escaped.deref()).toThrow(gm.UseAfterFreeError);
});

test('any program of reads, writes, assignments and fills acts in order, with no await', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('read', 'write', 'assign', 'fill'), fc.nat(8), fc.nat(8)), {
    maxLength: 40,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(steps, async (program) => {
      using p = deviceMalloc(device, u16, 9);
      const model = Array(9).fill(0);
      const expected = [];
      const results = program.map(([step, i, j], n) => {
        expected.push(step === 'read' ? model[i] : undefined);
        if (step === 'read') return p.at(i).read();
        if (step === 'fill') return gm.fill(p.add(i), model.fill(n, i)[i]);
        model[i] = step === 'write' ? n * 257 : model[j];
        return step === 'write' ? p.at(i).write(model[i]) : p.at(i).assign(p.at(j));
      });
      expect(await Promise.all(results)).toEqual(expected);
      expect(await new DeviceMemory(p, u16, [9]).toArray()).toEqual(model);
    }),
    { numRuns: 30 },
  );
});

test('accesses in one turn share one transfer, across microtasks too', async () => {
  using p = deviceMalloc(device, u32, 2000);
  const { queue } = device;
  const submit = queue.submit.bind(queue);
  let submissions = 0;
  Object.defineProperty(queue, 'submit', { configurable: true, value: (list) => (submissions++, submit(list)) });
  const reads = [];
  for (let i = 0; i < 2000; i++) {
    void p.at(i).write(i);
    reads.push(p.at(i >> 1).read());
    await Promise.resolve();
  }
  expect(await Promise.all(reads)).toEqual(reads.map((_, i) => i >> 1));
  delete queue.submit;
  expect(submissions).toBe(1);
});

test('a write to a vec3f leaves the word after it alone', async () => {
  using p = deviceNew(device, f32, 4, 9);
  await p.cast(gm.vec3f).deref().write([1, 2, 3]);
  expect(await p.cast(gm.vec4f).deref().read()).toEqual([1, 2, 3, 9]);
});

test('a ScalarOrPointer reads its pointer at the time of use', async () => {
  using p = deviceNew(device, f32, 1, 2);
  const a = new gm.ScalarOrPointer(f32, 5).assign(p);
  expect([a.isPointer(), a.getPtr(), a.getScalar(), await a.get()]).toEqual([true, p, 5, 2]);
  void p.deref().write(3);
  expect(await a.get()).toBe(3);
  expect(() => a.valueOf()).toThrow(gm.NotOnHostError);
  expect(+a.assign(new DevicePtr(f32))).toBe(5);
  expect(a.assign(p).assign(6).isPointer()).toBe(false);
});

test('a ScalarOrPointer takes device memory for its first element', async () => {
  using m = new DeviceMemory(device, f32, [2]);
  await gm.sequence(m, { start: 4 });
  expect(await new gm.ScalarOrPointer(f32, m.region([1], [1])).get()).toBe(5);
});

test('the empty region that is left after the last tile can be used', async () => {
  using m = new DeviceMemory(device, f32, [2, 3]);
  const rest = m.region([2, 1], [0, 2]);
  await gm.fill(rest, 1);
  expect([await rest.toArray(), await m.toArray()]).toEqual([[], Array(6).fill(0)]);
});

test('an allocation that the device refuses fails its uses', async () => {
  const p = deviceMalloc(device, f32, 4, { name: 'mapped', usage: 0x1 });
  await expect(gm.fill(p, 1)).rejects.toThrow(/cannot allocate 16 bytes for "mapped"/);
  expect(() => p.deref()).toThrow(/cannot allocate/);
});

test('work on a lost device rejects', async () => {
  const doomed = await requestFullDevice(gpu);
  const p = deviceMalloc(doomed, f32, 4);
  doomed.destroy();
  await doomed.lost;
  await expect(gm.fill(p, 1)).rejects.toThrow(/device was lost/);
  await expect(p.deref().read()).rejects.toThrow(gm.DeviceError);
});
