import { own } from '../../formats/run-settings.ts';
import { product } from '../../layout/arithmetic.ts';
import type { RunPlan } from '../../plan/plan.ts';
import type { Target } from '../target.ts';
import type { Fault } from './faults.ts';
import { Influence, type Source } from './influence.ts';

/** Names the guesses that a fault rests on. */
export type Suspect = (fault: Fault) => string[];

/** @param upstream the guesses behind whatever earlier passes left in the plan's buffers */
export function suspectGuesses(target: Target, plan: RunPlan, upstream: readonly string[] = []): Suspect {
  const { guesses, assumed, kernel } = plan;
  const inherited = [
    ...plan.buffers.map(({ report, preset }) => ({ name: report.name, preset })),
    ...plan.textures,
  ].filter((it) => it.preset);
  const influence = new Influence(target.accesses);

  function guessesOf(source: Source, isRace: boolean): string[] {
    if (source.kind === 'contents' && inherited.some(({ name }) => name === source.name)) return [...upstream];
    const given = source.kind === 'contents' ? own(kernel.settings.values.buffers, source.name) : undefined;
    if (source.kind === 'contents' && plan.samplers.some(({ name }) => name === source.name)) return [];
    // We choose the range of random indices, but indices that collide are what the author asked for.
    if (isRace && given?.fill === 'random') return [];
    const named = assumed.filter((_, i) => {
      const [section, name, key, member] = guesses[i]!.path;
      if (source.kind === 'grid') return section === 'workgroups';
      if (name !== source.name || (section === 'overrides') !== (source.kind === 'override')) return false;
      if (source.kind === 'override') return true;
      const isSize = key === 'length' || key === 'shape';
      return source.kind === 'contents' ? !isSize && (!member || !source.member || member === source.member) : isSize;
    });
    // The default fill is the author's own choice only for a buffer that the run block speaks of.
    const isOpen = source.kind === 'contents' && !given;
    return named.length === 0 && isOpen ? [`${source.name}.fill: random`] : named;
  }

  return (fault) => {
    const { access, variable } = fault.site;
    const isRace = fault.kind === 'race';
    const isCrowded = isRace && fault.isCrowded === true;
    const sources = influence.on(isRace ? [access, fault.other.access] : [access], {
      where: !isCrowded,
      order: isRace,
    });
    // Every dispatch has a first workgroup, and no array reaches a negative index.
    const isLater = fault.invocation >= product(target.workgroupSize);
    if (isLater || isCrowded || (isRace && fault.acrossWorkgroups)) sources.push({ kind: 'grid' });
    const isPastEnd = fault.kind === 'out-of-bounds' && fault.runtimeSized && (fault.index | 0) >= 0;
    if (isPastEnd || isCrowded || fault.kind === 'padding-access') sources.push({ kind: 'size', name: variable.name });
    // These may size the workgroup or its arrays.
    const shaping = [kernel.entry.fn.attributes ?? [], variable.node].flat();
    for (const { name } of kernel.entry.shader.overridesIn(shaping.flatMap((it) => kernel.entry.shader.usedBy(it)))) {
      sources.push({ kind: 'override', name });
    }
    return [...new Set(sources.flatMap((source) => guessesOf(source, isRace)))];
  };
}
