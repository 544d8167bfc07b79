// All that hovers and the inspector say of one declaration.
import type { StructReport } from '../protocol/structs.ts';
import { nameOf, type Place } from '../source/files.ts';
import { attempt } from '../wgsl/syntax.ts';
import { isStageInterface } from './hints.ts';
import { obstacleTo } from './hosts/declare.ts';
import { describeReordering, findReorderings, type Reordering } from './reorder.ts';
import { checkBuffers } from './rules.ts';
import type { Declaration, Survey, Target } from './survey.ts';
import { rowsOf, signatureOf, verdictOf } from './wording.ts';

/** A variable or an alias of a struct shares that struct's faults. */
const structBehind = (survey: Survey, declaration: Declaration): Declaration =>
  (declaration.type && survey.structOf(declaration.type)) ?? declaration;

export const reorderingOf = (survey: Survey, declaration: Declaration): Reordering | undefined =>
  findReorderings(survey, [structBehind(survey, declaration)])[0];

export function notesOn(survey: Survey, declaration: Declaration): StructReport['notes'] {
  const { node, space } = declaration;
  const struct = structBehind(survey, declaration);
  const { file, start, end } = survey.open.locate(struct.node);
  const reordering = reorderingOf(survey, declaration);
  const overrides = space === 'workgroup' ? attempt(() => survey.shader.overridesIn(survey.shader.usedBy(node))) : [];
  const remarks = [
    reordering && `${describeReordering(reordering)}.`,
    /#\s*if|@\s*if/.test(file.text.slice(start, end)) &&
      'Its conditions are as `defines:` sets them, and otherwise unset.',
    Array.isArray(overrides) &&
      overrides.length > 0 &&
      'Overrides are as the run block sets them, or else their defaults.',
    isStageInterface(struct) && 'This is its layout in a buffer. Vertex attributes lie where the pipeline says.',
  ];
  return [
    ...checkBuffers(survey)
      .filter(({ about }) => about === declaration || about === struct)
      .map(({ message }) => ({ text: message, isWarning: true })),
    ...remarks.flatMap((text) => (text ? { text } : [])),
  ];
}

export function reportOn(survey: Survey, { declaration, member }: Target): StructReport {
  return {
    file: nameOf(survey.open.locate(declaration.span).file.path),
    signature: signatureOf({ declaration }),
    verdict: verdictOf({ declaration }),
    notes: notesOn(survey, declaration),
    rows: rowsOf(declaration),
    member,
    saving: reorderingOf(survey, declaration)?.saving,
    canDeclare: !obstacleTo(declaration),
  };
}

/** Where a member of the outline was declared. */
export function placeOfMember(survey: Survey, declaration: Declaration, member: number): Place {
  const { node, span } = structBehind(survey, declaration);
  return survey.open.locate((node.kind === 'struct' && node.members[member]?.name) || span);
}
