import { stage } from '../kernel/bench/rig.ts';
import type { SuiteJobs } from '../protocol/suite.ts';
import { elementsFor, runSuite } from '../suite/suite.ts';
import type { Handlers } from './engine.ts';

export const suiteJobs: Handlers<SuiteJobs> = {
  async suite({ quick }, engine, checkpoint) {
    const { adapter } = engine;
    const rig = engine.rig(checkpoint, quick);
    const { gbPerSecond: peakGbPerSecond } = await engine.ceiling(stage(rig, 0, 0.05), { afresh: true });
    const elements = elementsFor(rig, adapter.software, peakGbPerSecond);
    return { adapter, peakGbPerSecond, elements, ...(await runSuite(stage(rig, 0.05, 1), elements)) };
  },
};
