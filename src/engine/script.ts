import type { ScriptJobs } from '../protocol/script.ts';
import { EXPORTS } from '../script/library.ts';
import { runScript } from '../script/run.ts';
import type { Handlers } from './engine.ts';

export const scriptJobs: Handlers<ScriptJobs> = {
  scriptExports: () => EXPORTS,
  script: (job, engine, checkpoint, context) =>
    runScript(job, {
      ...context,
      model: job.model,
      rig: engine.rig(checkpoint, job.quick),
      ceiling: (rig) => engine.ceiling(rig),
    }),
};
