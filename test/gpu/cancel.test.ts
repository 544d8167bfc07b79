import { expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { handlers } from '../../src/engine/jobs.ts';
import { testDevice } from '../support/device.ts';
import { DOUBLE } from '../support/shaders.ts';

const device = await testDevice();
const engine = await Engine.on(device, 'dawn');

const alive = new Set();
for (const name of ['createBuffer', 'createTexture']) {
  const create = device[name].bind(device);
  const value = (descriptor) => {
    const made = create(descriptor);
    const destroy = made.destroy.bind(made);
    alive.add(made);
    return Object.defineProperty(made, 'destroy', { value: () => (alive.delete(made), destroy()) });
  };
  Object.defineProperty(device, name, { value });
}

/** A stage's message, without the numbers that change as it goes on. */
const stageOf = (message) => message.replace(/[\d,]+/g, 'N');

test.for(['bench', 'trace'])('a %s job that is cancelled at any stage frees all that it made', async (name) => {
  const run = (checkpoint) => handlers[name]({ source: DOUBLE, quick: true }, engine, checkpoint);
  const stages = new Set();
  await run((message) => stages.add(stageOf(message)));
  expect(stages.size).toBeGreaterThan(1);
  const kept = alive.size;

  for (const stage of stages) {
    const cancelled = new Error(stage);
    const checkpoint = (message) => {
      if (stageOf(message) === stage) throw cancelled;
    };
    await expect(run(checkpoint)).rejects.toBe(cancelled);
    expect(alive.size, stage).toBe(kept);
  }
  expect((await run(() => {})).results).toHaveLength(1);
});
