// What the editor can say about a shader with no GPU.

import { findRunBlock } from '../formats/run-block-comment.ts';
import { RunBlock } from '../formats/run-block.ts';
import { axesOf, pointsOf } from '../formats/sweep.ts';
import { type Problem, SourceError } from '../layout/errors.ts';
import type { RunJob } from '../protocol/bench.ts';
import type { BufferReport } from '../protocol/results.ts';
import { Shader } from '../wgsl/shader.ts';
import { chooseKernels, Program } from './kernels.ts';
import { checkSettings, planRun } from './plan.ts';
import { changesAt } from './point.ts';

/** With no device to grow a job on, guessed sizes are for about a million invocations. */
const PREVIEW_SCALE = 20;

export function describeBuffers(job: RunJob): BufferReport[] {
  return planRun(chooseKernels(job)[0]!, PREVIEW_SCALE).buffers.map(({ report }) => report);
}

/** The mistakes in a shader's run block. Those in its code are for the compiler to tell. */
export function checkRunBlock(source: string, parsed?: Shader): Problem[] {
  const problems = new Map<string, Problem>();
  const attempt = <T>(step: () => T): T | undefined => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      for (const problem of error.problems) problems.set(`${problem.start} ${problem.message}`, problem);
      return undefined;
    }
  };
  if (!attempt(() => new RunBlock(source))?.texts.length) return [...problems.values()];
  const shader = parsed ?? attempt(() => new Shader(source));
  // While a declaration is half typed, the names in it are missing through no fault of the run block.
  for (const { name } of shader?.syntaxErrors.length === 0 ? shader.entryPoints : []) {
    attempt(() => chooseKernels({ source, entry: name }, shader).forEach(checkSettings));
  }
  if (shader?.syntaxErrors.length === 0 && shader.entryPoints.length > 0) {
    attempt(() => {
      const program = new Program({ source }, shader);
      for (const { entry } of program.wanted) changesAt(entry, program.block, pointsOf(axesOf(program.block))[0]!);
    });
  }
  const { start, end } = findRunBlock(source)!;
  return [...problems.values()].filter((problem) => problem.start >= start && problem.end <= end);
}

/** Whether an entry point is one of the run block's variants or passes. */
export function isInGroup(job: RunJob, entry: string): boolean {
  const { variants, passes } = new RunBlock(job.source, job.config);
  return variants.includes(entry) || passes.some((pass) => (pass.entry ?? (pass.shader ? '' : entry)) === entry);
}
