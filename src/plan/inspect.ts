// What the editor can say about a shader with no GPU.

import { findRunBlock } from '../formats/run-block-comment.ts';
import { RunBlock } from '../formats/run-block.ts';
import { type Problem, SourceError } from '../layout/errors.ts';
import type { BufferReport } from '../protocol/results.ts';
import { Shader } from '../wgsl/shader.ts';
import { chooseKernels } from './kernels.ts';
import { checkSettings, planRun } from './plan.ts';

/** With no device to grow a job on, guessed sizes are for about a million invocations. */
const PREVIEW_SCALE = 20;

export function describeBuffers(source: string, entry: string): BufferReport[] {
  return chooseKernels({ source, entry }).flatMap((kernel) =>
    planRun(kernel, PREVIEW_SCALE).buffers.map(({ report }) => report),
  );
}

/** The mistakes in a shader's run block. Those in its code are for the compiler to tell. */
export function checkRunBlock(source: string): Problem[] {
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
  const shader = attempt(() => new Shader(source));
  // While a declaration is half typed, the names in it are missing through no fault of the run block.
  for (const { name } of shader?.syntaxErrors.length === 0 ? shader.entryPoints : []) {
    attempt(() => chooseKernels({ source, entry: name }, shader).forEach(checkSettings));
  }
  const { start, end } = findRunBlock(source)!;
  return [...problems.values()].filter((problem) => problem.start >= start && problem.end <= end);
}
