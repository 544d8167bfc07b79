import { maskOf, type Term, Varies, varies } from '../../wgsl/flow/terms.ts';
import { chooseLimits, chooseDivisors, chooseTurns, chooseCapacities } from './bounds.ts';
import type { Choices } from './choices.ts';
import { chooseExtents, widenExtents } from './extents.ts';
import type { Job } from './job.ts';
import type { Limit } from './roles.ts';
import { chooseSteps, chooseStrides } from './strides.ts';
import { choosePositions, chooseData, chooseTheRest } from './values.ts';

/** Decides every input that an index or a guard depends on, so that the whole job is done and stays in bounds. */
export function chooseInputs(choices: Choices, job: Job): void {
  const { limits } = choices.roles;
  const extents = choices
    .open(maskOf(limits.map(({ bound }) => bound)))
    .filter(({ input }) => input!.kind === 'extent');
  const onIds = limits.filter(({ counter }) => varies(counter, Varies.byGroup) && !varies(counter, Varies.byData));
  const isSettled = ({ counter }: Limit): boolean => choices.open(counter.mask & choices.roles.scaling).every(isGrid);

  chooseLimits(
    choices,
    job,
    onIds.filter((limit) => isSettled(limit) && !varies(limit.counter, Varies.byIteration)),
  );
  chooseLimits(choices, job, onIds.filter(isSettled));
  // Some lengths are needed now, as strides or as the ends of loops.
  const ends = maskOf(limits.filter((limit) => !onIds.includes(limit)).map(({ bound }) => bound));
  chooseExtents(choices, job, choices.roles.scaling | ends);
  chooseDivisors(choices, job);
  chooseTurns(choices, job);
  chooseSteps(choices, onIds);
  chooseLimits(choices, job, onIds.filter(isSettled));
  choosePositions(choices);
  chooseStrides(choices, job);
  chooseData(choices, job);
  chooseLimits(choices, job, limits);
  chooseCapacities(choices, job);
  chooseTheRest(choices);
  chooseExtents(choices, job, maskOf(choices.flow.inputs));
  widenExtents(choices, job, extents);
}

const isGrid = ({ input }: Term): boolean => input!.kind === 'workgroups';
