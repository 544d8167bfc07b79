// Joins modules, WESL's or naga_oil's, into one text: the root as it is, then what it uses of the others.
import { type RefIdentElem, refDecl, stdWgsl } from 'wesl/core';
import type { Span } from '../layout/errors.ts';
import { declaredBy } from '../wgsl/names.ts';
import { Shader } from '../wgsl/shader.ts';
import { childrenOf, descendantsOf, extentOf, type Node } from '../wgsl/syntax.ts';
import { NAMES } from './code.ts';
import { type Context, setOneOf } from './context.ts';
import { nameOf, type Place, type SourceFile } from './files.ts';
import type { Import } from './imports.ts';
import { Lookup } from './lookup.ts';
import { Macros } from './macros.ts';
import { type Joined, Preprocessor } from './preprocess.ts';
import { MappedText, type Replacement } from './text.ts';
import { applyConditions, takeImports } from './wesl.ts';

interface Module {
  readonly text: MappedText;
  readonly shader: Shader;
  readonly imports: ReadonlyMap<string, Import>;
  readonly declarations: ReadonlyMap<string, Node>;
}

interface Item {
  readonly module: Module;
  readonly node: Node;
}

/** One file's code, with its directives obeyed, its conditions applied and its imports taken out. */
interface Unlinked {
  readonly text: MappedText;
  readonly imports: readonly Import[];
}

/** @param joined the files that the host puts with the shader */
export function link(source: MappedText, context: Context, joined: readonly Joined[] = []): MappedText {
  const lookup = new Lookup(context);
  const macros = new Macros(context);
  const root = prepare(source, context, lookup, macros, joined);
  if (root.imports.length === 0 && !root.text.code.includes('::')) return root.text;
  const { file } = source.locate();
  return new Linker(context, lookup, macros, parseModule(file.path, root, context)).link(file);
}

function prepare(
  source: MappedText,
  context: Context,
  lookup: Lookup,
  macros: Macros,
  joined: readonly Joined[] = [],
): Unlinked {
  const preprocessor = new Preprocessor(context, lookup, macros);
  const { text, imports } = takeImports(applyConditions(preprocessor.run(source, joined), macros, context));
  return { text: context.dropLoneStandIns(text), imports: [...preprocessor.imports, ...imports] };
}

/** Between two keystrokes only one module changes. This holds those of a large engine's largest shader. */
const MAX_KEPT_MODULES = 100;
const kept = new Map<string, Shader>();

function parseOnce(path: string, text: MappedText): Shader {
  const shader = kept.get(path)?.source === text.text ? kept.get(path)! : new Shader(text.text);
  kept.delete(path);
  kept.set(path, shader);
  if (kept.size > MAX_KEPT_MODULES) kept.delete(kept.keys().next().value!);
  return shader;
}

function parseModule(path: string, { text, imports }: Unlinked, context: Context): Module {
  const shader = text.refusing(() => parseOnce(path, text));
  for (const error of shader.syntaxErrors) context.report(text.locate(error), error.message);
  context.incomplete ||= shader.syntaxErrors.length > 0;
  return {
    text,
    shader,
    imports: new Map(imports.map((imported) => [imported.as, imported])),
    declarations: new Map(childrenOf(shader.module).map((node) => [declaredBy(node)?.originalName ?? '', node])),
  };
}

/** A name in the text that stands for a declaration of any module, or for a value from outside. */
interface Reference extends Span {
  readonly to: Node | string;
}

class Linker {
  readonly #modules = new Map<string, Module>();
  readonly #files = new Map<string, SourceFile | undefined>();
  /** What follows the root in the output, in the order of first use. */
  readonly #used = new Map<Node, Module>();
  readonly #contributors = new Set<Module>();
  /** The names that an imported declaration cannot keep: it would hide them, or they it. */
  readonly #taken = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly lookup: Lookup,
    private readonly macros: Macros,
    private readonly root: Module,
  ) {}

  link(file: SourceFile): MappedText {
    const { root } = this;
    this.#modules.set(file.path, root);
    const inRoot = this.#referencesIn({ module: root, node: root.shader.module });
    const inUsed = new Map<Node, Reference[]>();
    for (const [node, module] of this.#used) inUsed.set(node, this.#referencesIn({ module, node }));

    const names = this.#nameUsed();
    const rename = (text: MappedText, references: Reference[], origin = 0): MappedText =>
      text.replace(
        references.flatMap(({ start, end, to }): Replacement[] => {
          const by = typeof to === 'string' ? to : (names.get(to) ?? declaredBy(to)!.originalName);
          const span = { start: start - origin, end: end - origin };
          return by === text.text.slice(span.start, span.end) ? [] : [{ ...span, by }];
        }),
      );
    const imported = [...this.#used].flatMap(([node, { text }]) => {
      const { start, end } = extentOf(node);
      const lineBreak = MappedText.standingFor(text.locate({ start, end: start }), '\n');
      return [lineBreak, rename(text.slice(start, end), inUsed.get(node)!, start)];
    });
    return MappedText.join([rename(root.text, inRoot), ...imported]);
  }

  /** A declaration keeps its name where it can, since the run block and the results call it by that. */
  #nameUsed(): Map<Node, string> {
    const names = new Map<Node, string>();
    for (const [node, { text }] of this.#used) {
      const wanted = declaredBy(node)?.originalName;
      if (wanted === undefined) continue;
      const stem = nameOf(text.locate(node).file.path).match(NAMES)?.[0] ?? 'module';
      let name = wanted;
      for (let n = 1; this.#taken.has(name); n++) name = `${wanted}_${stem}${n > 1 ? n : ''}`;
      this.#taken.add(name);
      names.set(node, name);
    }
    return names;
  }

  #referencesIn({ module, node: top }: Item): Reference[] {
    const references = new Map<number, Reference>();
    for (const node of descendantsOf(top)) {
      if (node.kind !== 'ref' && node.kind !== 'decl') continue;
      const own = module !== this.root && node.ident === declaredBy(top);
      const to = node.kind === 'ref' ? this.#resolve(node, module) : own ? top : undefined;
      if (to === undefined) this.#taken.add(node.ident.originalName);
      else references.set(node.start, { start: node.start, end: node.end, to });
    }
    return [...references.values()].sort((a, b) => a.start - b.start);
  }

  /** Undefined for a local or a predeclared name. */
  #resolve(reference: RefIdentElem, module: Module): Reference['to'] | undefined {
    const declared = refDecl(reference.ident, module.shader.context.bindings);
    if (declared) return declared.isGlobal ? this.#use({ module, node: declared.declElem! }) : undefined;

    const [first, ...rest] = reference.ident.originalName.split('::') as [string, ...string[]];
    const imported = module.imports.get(first);
    if (!imported && rest.length === 0) return this.#amongImportedModules(first, module);
    const path = [...(imported?.path ?? [first]), ...rest];
    const here = module.text.locate(reference);
    const name = path.pop()!;
    // WESL's linkers put the host's values in a module of this name.
    if (path.join() === 'constants') return this.context.value(name) ?? this.context.standIn(name, here);

    const from = imported?.place ?? here;
    const home = this.#module(path, from);
    const node = home?.declarations.get(name);
    if (node) return this.#use({ module: home!, node });
    const { context } = this;
    const flags = context.conditionsFor(name);
    const message = `${path.join('::')} has no ${name}`;
    context.incomplete = true;
    if (!home) context.reportNotFound(from, `cannot find the module ${path.join('::') || name}`);
    else if (flags.length === 0) context.report(here, message);
    else context.problems.push({ ...here, missing: flags[0], isGap: true, message: `${message}: ${setOneOf(flags)}` });
    return name;
  }

  /** Early naga_oil brought in all of a module's names with `#import a::b`. */
  #amongImportedModules(name: string, module: Module): Node | undefined {
    if (stdWgsl(name)) return undefined;
    for (const { path, place } of module.imports.values()) {
      const home = this.#module(path, place);
      const node = home?.declarations.get(name);
      if (node) return this.#use({ module: home!, node });
    }
    return undefined;
  }

  #use({ module, node }: Item): Node {
    if (module === this.root) return node;
    this.#used.set(node, module);
    if (!this.#contributors.has(module)) {
      this.#contributors.add(module);
      const wholeModule = childrenOf(module.shader.module).filter(
        ({ kind }) => kind === 'directive' || kind === 'assert',
      );
      for (const each of wholeModule) this.#used.set(each, module);
    }
    return node;
  }

  #module(path: readonly string[], from: Place): Module | undefined {
    const key = `${from.file.path} ${path.join('::')}`;
    if (!this.#files.has(key)) this.#files.set(key, this.lookup.module(path, from));
    const file = this.#files.get(key);
    if (!file) return undefined;
    if (!this.#modules.has(file.path)) {
      this.context.spend(from, file.text.length);
      const unlinked = prepare(MappedText.of(file), this.context, this.lookup, new Macros(this.context, this.macros));
      this.#modules.set(file.path, parseModule(file.path, unlinked, this.context));
    }
    return this.#modules.get(file.path);
  }
}
