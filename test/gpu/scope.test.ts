import { expect, test } from 'vitest';
import { BufferUsage } from '../../src/device/flags.ts';
import { checked, DeviceError } from '../../src/device/scope.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();

test('accepted work gives its result', async () => {
  const buffer = await checked(device, () => device.createBuffer({ size: 16, usage: BufferUsage.STORAGE }));
  expect(buffer.size).toBe(16);
});

test('refused work rejects', async () => {
  const usage = BufferUsage.MAP_READ | BufferUsage.STORAGE;
  await expect(checked(device, () => device.createBuffer({ size: 16, usage }))).rejects.toThrow(DeviceError);
});
