// Layouts and run-block help where people type. All that reads a shader loads with the first document that has one.
import * as vscode from 'vscode';
import type { HostLanguage, StructRequests } from '../../protocol/structs.ts';
import type { Feature, Services } from '../feature.ts';
import { dependsOn, mayHoldShader, SHADERS } from '../shaders.ts';
import type { Follower } from './follower.ts';

export function languageFeature({ panel }: Services): Feature<StructRequests> {
  let loaded: Promise<Follower> | undefined;
  const follower = (): Promise<Follower> =>
    (loaded ??= import('./follower.ts').then(({ Follower }) => new Follower(panel)));
  const follow = async (editor?: vscode.TextEditor): Promise<void> => {
    if (editor && mayHoldShader(editor.document)) await (await follower()).follow(editor);
  };
  const layouts = async (document: vscode.TextDocument): Promise<typeof import('./layouts.ts') | undefined> =>
    mayHoldShader(document) ? import('./layouts.ts') : undefined;
  const runBlock = async (document: vscode.TextDocument): Promise<typeof import('./run-block.ts') | undefined> =>
    mayHoldShader(document) && document.getText().includes('gpumem') ? import('./run-block.ts') : undefined;
  const hintsChanged = new vscode.EventEmitter<void>();
  void follow(vscode.window.activeTextEditor);

  return {
    commands: {
      inspectStruct: async (uri?: string, offset?: number) => (await follower()).inspect(uri, offset),
      copyDeclaration: async (uri?: string, offset?: number, language?: HostLanguage) =>
        (await follower()).copyAt(uri, offset, language),
    },
    host: {
      copyDeclaration: async (language) => (await follower()).copy(language),
      reorderMembers: async () => (await follower()).reorder(),
      revealMember: async (member) => (await follower()).reveal(member),
    },
    subscriptions: [
      hintsChanged,
      vscode.languages.registerInlayHintsProvider(SHADERS, {
        onDidChangeInlayHints: hintsChanged.event,
        provideInlayHints: async (document, range) => (await layouts(document))?.provideHints(document, range),
        resolveInlayHint: async (hint) => (await import('./layouts.ts')).resolveHint(hint),
      }),
      vscode.languages.registerHoverProvider(SHADERS, {
        provideHover: async (document, position) =>
          (await (await runBlock(document))?.provideHover(document, position)) ??
          (await layouts(document))?.provideHover(document, position),
      }),
      vscode.languages.registerCompletionItemProvider(SHADERS, {
        provideCompletionItems: async (document, position) => (await runBlock(document))?.complete(document, position),
      }),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const shown = vscode.window.visibleTextEditors;
        if (shown.some((editor) => dependsOn(editor.document, document.uri))) hintsChanged.fire();
        return follow(shown.find((editor) => editor.document === document));
      }),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('gpuMemory') && hintsChanged.fire(),
      ),
    ],
  };
}
