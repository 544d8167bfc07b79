import { expect, test } from 'vitest';
import * as gm from '../../src/index.ts';
import { jobsOn, NOISE, STALE } from '../../src/suite/jobs.ts';
import { testDevice } from '../support/device.ts';
import { download } from '../support/numbers.ts';

const device = await testDevice();

test("each of the suite's checks passes the right output, and catches one wrong bit", async () => {
  const count = 2 ** 11;
  const [x, y, z] = [0, 1, 2].map(() => gm.deviceMalloc(device, gm.u32, count));
  await gm.transform(x, NOISE);
  // A check may keep a running total, so each gets one use.
  const [jobs, twins] = [0, 1].map(() => jobsOn({ x, y, z, count }));
  for (const [i, { name, setUp, prepare, run, check }] of jobs.entries()) {
    await Promise.all([gm.fill(y, STALE), setUp?.(), prepare?.(), run()]);
    const output = await download(y);
    const right = await check(output, () => download(z));
    output[count - 3] ^= 1;
    expect([name, right, await twins[i].check(output, () => download(z))]).toEqual([name, true, false]);
  }
});
