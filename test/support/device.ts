import { gpu } from '#test-gpu';
import { afterAll, afterEach, beforeEach, expect } from 'vitest';
import { requestFullDevice } from '../../src/device/request.ts';

export { gpu };

/** A real device for one test file. A test fails if the device refuses any of its work. */
export async function testDevice({ defaultLimits = false } = {}) {
  const device = defaultLimits ? await (await gpu.requestAdapter())?.requestDevice() : await requestFullDevice(gpu);
  if (!device) throw new Error('GPU tests need an adapter: install a Vulkan driver, or Chromium for its SwiftShader.');
  beforeEach(() => device.pushErrorScope('validation'));
  afterEach(async () => expect((await device.popErrorScope())?.message).toBeUndefined());
  afterAll(() => device.destroy());
  return device;
}
