// The diagnostics of one shader, with their quick fixes.
import * as vscode from 'vscode';
import { SourceError } from '../../layout/errors.ts';
import { checkRunBlock } from '../../plan/inspect.ts';
import type { Failure } from '../../protocol/engine.ts';
import type { Edit, FileProblem, Fix } from '../../source/files.ts';
import { describeReordering, findReorderings, reorderEdits } from '../../structs/reorder.ts';
import { checkLayouts } from '../../structs/rules.ts';
import { surveyOf } from '../../structs/survey.ts';
import { bytesText } from '../../structs/wording.ts';
import { attempt } from '../../wgsl/syntax.ts';
import { diagnosticOf, uriOf } from '../places.ts';
import { kernelsOf, type Snapshot } from '../shaders.ts';

const { DiagnosticSeverity: Severity } = vscode;

interface Remedy {
  readonly title: string;
  /** All in one file. A string says why there are none. */
  readonly edits: readonly Edit[] | string;
}

/** A problem in a document's shader. It may lie in a file that the shader includes. */
export interface Mark {
  readonly uri: vscode.Uri;
  readonly diagnostic: vscode.Diagnostic;
  /** Worked out only for the mark at the cursor. */
  readonly remedies: () => Remedy[];
}

const offering =
  (...fixes: (Fix | undefined)[]): Mark['remedies'] =>
  () =>
    fixes.flatMap((fix) => (fix ? { title: fix.title, edits: [fix] } : []));

/** @param failures of the last runs of this very text */
export function marksOf(snapshot: Snapshot, failures: readonly Failure[]): Mark[] {
  const { shader, source, uri } = snapshot;
  const survey = surveyOf(shader);
  const mark = (problem: FileProblem, severity: vscode.DiagnosticSeverity, remedies = offering()): Mark => ({
    uri: uriOf(uri, problem),
    diagnostic: diagnosticOf(problem, severity),
    remedies,
  });

  // A file with no kernel is a part of some other shader, which may well supply what it lacks.
  const lacks = kernelsOf([snapshot]).length > 0 || shader.source.text.includes('gpumem') ? shader.problems : [];
  const definesFix = lacks.length > 0 ? shader.definesFix : undefined;
  const parsed = attempt(() => shader.parsed);
  const inRunBlock = lacks.length > 0 || parsed instanceof SourceError ? [] : checkRunBlock(source, parsed);
  const limit = vscode.workspace.getConfiguration('gpuMemory', uri).get<number>('workgroupMemoryLimit');
  return [
    ...lacks.map((problem) => {
      // What the host supplies is no mistake: it only keeps us from running the shader. Some hosts add the `enable`.
      const severity = problem.isGap ? Severity.Information : problem.fix ? Severity.Warning : Severity.Error;
      return mark(problem, severity, offering(problem.missing ? definesFix : problem.fix));
    }),
    ...inRunBlock.map((problem) => mark({ ...shader.locate(problem), message: problem.message }, Severity.Error)),
    ...failures
      .flatMap(({ problems }) => shader.explain(problems))
      .map((problem) => mark(problem, Severity.Error, offering(problem.fix))),
    ...checkLayouts(survey, limit).map((breach) =>
      mark(breach, breach.severity === 'error' ? Severity.Error : Severity.Warning, offering(...breach.fixes)),
    ),
    ...findReorderings(survey).flatMap((reordering) => {
      const place = shader.locate(reordering.declaration.span);
      if (place.file.path !== shader.place.file.path) return [];
      const title = `Reorder the members to save ${bytesText(reordering.saving)} (host code must follow)`;
      const remedies = (): Remedy[] => [{ title, edits: reorderEdits(survey, reordering) }];
      return mark({ ...place, message: describeReordering(reordering) }, Severity.Hint, remedies);
    }),
  ];
}
