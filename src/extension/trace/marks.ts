import * as vscode from 'vscode';
import { describeCost } from '../../protocol/trace-summary.ts';
import type { SiteReport } from '../../protocol/trace.ts';
import { pathOf, rangeOf } from '../places.ts';
import { SHADERS } from '../shaders.ts';
import { commandLink, escapeMarkdown, inert } from '../text.ts';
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
      const advised = marksIn(editor.document).filter(({ site }) => site.advice);
      editor.setDecorations(
        costly,
        advised.map(({ range }) => range),
      );
    }
  }

  function provideHover(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
    const marks = marksIn(document).filter(({ range }) => range.contains(position));
    return marks[0] && new vscode.Hover(marks.map(describe), marks[0].range);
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
    const { active } = selection;
    const onLine = marksIn(textEditor.document).filter(
      ({ range }) => range.start.line <= active.line && active.line <= range.end.line,
    );
    // Each decides only where those before it are tied.
    const preferences: ((mark: Mark) => number)[] = [
      ({ range }) => Number(range.contains(active)),
      ({ trace }) => Number(trace === traces.shown),
      // Of an access in another's index, the inner.
      ({ range, site }) => (range.contains(active) ? site.start : 0),
      ({ site }) => site.advice?.waste ?? 0,
      ({ site }) => Number(site.space !== 'uniform'),
    ];
    const [best] = onLine.sort((a, b) => preferences.reduce((order, score) => order || score(b) - score(a), 0));
    if (best) traces.point(best.trace.id, best.index);
  }

  return vscode.Disposable.from(
    costly,
    vscode.languages.registerCodeLensProvider(SHADERS, {
      onDidChangeCodeLenses: traces.onDidChange,
      provideCodeLenses,
    }),
    vscode.languages.registerHoverProvider(SHADERS, { provideHover }),
    traces.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.window.onDidChangeTextEditorSelection(follow),
  );
}

function describe({ trace, site, index }: Mark): vscode.MarkdownString {
  const { advice, access, variable } = site;
  const paragraphs = [
    ...(advice ? [`**${escapeMarkdown(advice.summary)}.** ${escapeMarkdown(advice.remedy)}`] : []),
    escapeMarkdown(`The ${access} of ${variable} in ${trace.result.entry}: ${describeCost(site)}.`),
    commandLink('Show in the inspector', 'showTrace', trace.id, index),
  ];
  const hover = new vscode.MarkdownString(paragraphs.join('\n\n'));
  hover.isTrusted = { enabledCommands: ['gpuMemory.showTrace'] };
  return hover;
}
