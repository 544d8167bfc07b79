import * as vscode from 'vscode';
import { describeCost } from '../../protocol/trace-summary.ts';
import type { SiteReport } from '../../protocol/trace.ts';
import { pathOf, rangeOf, SHADERS } from '../shaders.ts';
import { inert } from '../text.ts';
import type { Trace, Traces } from './traces.ts';

interface Mark {
  readonly trace: Trace;
  readonly site: SiteReport;
  readonly index: number;
  readonly range: vscode.Range;
}

/** Marks costly accesses, gives each access a hover, and has the inspector follow the cursor. */
export function registerMarks(traces: Traces): vscode.Disposable {
  const color = new vscode.ThemeColor('editorWarning.foreground');
  const plain = vscode.window.createTextEditorDecorationType({});
  const costly = vscode.window.createTextEditorDecorationType({
    borderStyle: 'none none dotted',
    borderWidth: '2px',
    borderColor: color,
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });

  const marksIn = ({ uri }: vscode.TextDocument): Mark[] =>
    traces.current.flatMap((trace) =>
      trace.result.sites.flatMap((site, index) => {
        const place = trace.locate(site);
        return place.file.path === pathOf(uri) ? { trace, site, index, range: rangeOf(place) } : [];
      }),
    );

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = marksIn(editor.document);
      const advised = marks.filter(({ site }) => site.advice);
      const hovered = (mark: Mark): vscode.DecorationOptions => ({ range: mark.range, hoverMessage: hoverOf(mark) });
      editor.setDecorations(costly, advised.map(hovered));
      editor.setDecorations(plain, marks.filter(({ site }) => !site.advice).map(hovered));
    }
  }

  /** Above the line and not after it, where the inspector would often leave no room. */
  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const lenses = new Map<string, vscode.CodeLens>();
    for (const { trace, site, index, range } of marksIn(document)) {
      if (!site.advice) continue;
      const title = `$(lightbulb) ${inert(`${site.variable}: ${site.advice.summary}`)}`;
      const command = {
        title,
        tooltip: site.advice.remedy,
        command: 'gpuMemory.showTrace',
        arguments: [trace.id, index],
      };
      lenses.set(`${range.start.line} ${title}`, new vscode.CodeLens(range, command));
    }
    return [...lenses.values()];
  }

  function follow({ textEditor, selections: [selection], kind }: vscode.TextEditorSelectionChangeEvent): void {
    // A selection that the inspector made needs no answer.
    if (!selection || !kind || kind === vscode.TextEditorSelectionChangeKind.Command) return;
    const rank = ({ range, site, trace }: Mark): number[] => [
      Number(range.contains(selection.active)),
      Number(trace === traces.shown),
      // Of an access in another's index, the inner.
      range.contains(selection.active) ? site.start : 0,
      site.advice?.waste ?? 0,
      Number(site.space !== 'uniform'),
    ];
    const [best] = marksIn(textEditor.document)
      .filter(({ range }) => range.start.line <= selection.active.line && selection.active.line <= range.end.line)
      .sort(
        (a, b) =>
          rank(b)
            .map((value, i) => value - rank(a)[i]!)
            .find(Boolean) ?? 0,
      );
    if (best) traces.point(best.trace.id, best.index);
  }

  return vscode.Disposable.from(
    plain,
    costly,
    vscode.languages.registerCodeLensProvider(SHADERS, {
      onDidChangeCodeLenses: traces.onDidChange,
      provideCodeLenses,
    }),
    traces.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.window.onDidChangeTextEditorSelection(follow),
  );
}

function hoverOf({ trace, site, index }: Mark): vscode.MarkdownString {
  const hover = new vscode.MarkdownString();
  hover.isTrusted = { enabledCommands: ['gpuMemory.showTrace'] };
  if (site.advice)
    hover
      .appendMarkdown('**')
      .appendText(site.advice.summary)
      .appendMarkdown('.** ')
      .appendText(site.advice.remedy)
      .appendMarkdown('\n\n');
  const link = `command:gpuMemory.showTrace?${encodeURIComponent(JSON.stringify([trace.id, index]))}`;
  return hover
    .appendText(`The ${site.access} of ${site.variable} in ${trace.result.entry}: ${describeCost(site)}. `)
    .appendMarkdown(`[Show in the inspector](<${link}>)`);
}
