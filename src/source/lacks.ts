// What expanded code still lacks, told all at once. A compiler stops at the first.
import { f16Types, stdWgsl, subgroupFns } from 'wesl/core';
import { GpuMemoryError, SourceError, type Span } from '../layout/errors.ts';
import type { Shader } from '../wgsl/shader.ts';
import { attempt, descendantsOf } from '../wgsl/syntax.ts';
import { declaredIn, isQualified, NAMES, pattern, withoutComments } from './code.ts';
import { type Context, GIVE_IT, isStandIn, setOneOf } from './context.ts';
import { type FileProblem, type Fix, foldersOf, nameOf } from './files.ts';
import { DIRECTIVES } from './finish.ts';
import { addDirective, addInclude } from './fixes.ts';
import { type MappedText, spanOfMatch } from './text.ts';

const EXTENSION_OF = new Map(
  Object.entries({ f16: f16Types, subgroups: `${subgroupFns} subgroup_size subgroup_invocation_id` }).flatMap(
    ([extension, names]) => names.match(NAMES)!.map((name) => [name, extension] as const),
  ),
);

/** Nothing that WGSL predeclares starts with a capital, so such a name is surely the shader's to supply. */
const MACRO_LIKE = /^_*\p{Lu}/u;

const MODULE_LEVEL = pattern(
  /^(?:@[^;{}\n]{0,99}?)?(?:(?:struct|fn|const|alias|override|var)\s+|var\s*<[^<>;]*>\s*)(NAME)/gm,
);
/** A folder of more shaders than this is not read through for the sake of advice. */
const MAX_NEIGHBOURS = 200;

export class Lacks {
  #neighbours?: Map<string, string>;

  /** @param source the shader as written, which a fix goes into */
  constructor(
    private readonly text: MappedText,
    private readonly source: MappedText,
    private readonly context: Context,
    private readonly parse: () => Shader,
  ) {}

  /** The macros, conditions and `enable` directives that no compiler could do without. */
  sure(): FileProblem[] {
    const { text, context } = this;
    if (context.incomplete) return [];
    const { code } = text;
    const declared = declaredIn(code);
    const enabled = new Set(code.match(DIRECTIVES)?.join().match(NAMES));
    const problems: FileProblem[] = [];
    for (const match of code.matchAll(NAMES)) {
      const [name] = match;
      const extension = EXTENSION_OF.get(name);
      const wanted = extension ? !enabled.has(extension) : MACRO_LIKE.test(name) || context.skippedMacros.has(name);
      if (!wanted || isQualified(code, match.index)) continue;
      const isBuiltin = /@builtin\s*\(\s*$/.test(code.slice(Math.max(0, match.index - 16), match.index));
      if ((declared.has(name) && !isBuiltin) || isStandIn(name)) continue;
      if (extension) enabled.add(extension);
      else declared.add(name);
      const span = spanOfMatch(match);
      problems.push(extension ? this.#missingEnable(name, extension, span) : this.#missingName(name, span));
    }
    const ruledOut = context.hasSkipped ? this.undeclared((name) => context.conditionsFor(name).length > 0) : [];
    return [...problems, ...ruledOut];
  }

  /** The first use of each name that neither the shader nor, as far as our parser knows, WGSL declares. */
  undeclared(wanted: (name: string) => boolean = () => true): FileProblem[] {
    const shader = attempt(this.parse);
    if (shader instanceof SourceError || shader.syntaxErrors.length > 0) return [];
    const firsts = new Map<string, Span>();
    for (const node of descendantsOf(shader.module)) {
      if (node.kind !== 'ref' || shader.declarationOf(node.ident)) continue;
      const name = node.ident.originalName;
      if (!firsts.has(name) && !stdWgsl(name) && wanted(name)) firsts.set(name, node);
    }
    return [...firsts].map(([name, span]) => this.#missingName(name, span));
  }

  /** The fix for a compiler's message that says an extension is not enabled. */
  enableFor(message: string): Fix | undefined {
    const [, before, after] = /(?:without|requires)\b[^']*(?:'(\w+)' extension|extension '(\w+)')/.exec(message) ?? [];
    const extension = before ?? after;
    return extension ? addDirective(this.source, `enable ${extension};`) : undefined;
  }

  #missingEnable(name: string, extension: string, span: Span): FileProblem {
    const directive = `enable ${extension};`;
    const message = `${name} needs \`${directive}\` at the top of the shader`;
    return { ...this.text.locate(span), message, fix: addDirective(this.source, directive) };
  }

  #missingName(name: string, span: Span): FileProblem {
    const gap = { ...this.text.locate(span), isGap: true };
    const lead = `${name} is not declared`;
    const flags = this.context.conditionsFor(name);
    if (flags.length > 0) return { ...gap, missing: flags[0], message: `${lead}: ${setOneOf(flags)}` };
    const home = (this.#neighbours ??= this.#readNeighbours()).get(name);
    if (!home) return { ...gap, missing: name, message: `${lead}: if it is a macro, ${GIVE_IT}` };
    const message = `${lead} here, but is in ${home}: if the host joins the two, list that under \`include:\``;
    return { ...gap, message, fix: addInclude(this.source, home) };
  }

  /** By each name that a shader with no entry point declares, in this folder or the one above: the way to its file. */
  #readNeighbours(): Map<string, string> {
    const { files } = this.context;
    const own = this.source.locate().file.path;
    const homes = new Map<string, string>();
    for (const [up, folder] of foldersOf(own).slice(0, 2).entries()) {
      for (const path of files.shadersIn(folder).slice(0, MAX_NEIGHBOURS)) {
        const code = path === own ? '' : withoutComments(this.#textOf(path));
        if (/@(?:compute|vertex|fragment)\b/.test(code)) continue;
        for (const [, name] of code.matchAll(MODULE_LEVEL)) {
          if (!homes.has(name!)) homes.set(name!, '../'.repeat(up) + nameOf(path));
        }
      }
    }
    return homes;
  }

  /** A file that the shader does not name is no reason to refuse it. */
  #textOf(path: string): string {
    try {
      return this.context.files.read(path)?.text ?? '';
    } catch (error) {
      if (error instanceof GpuMemoryError) return '';
      throw error;
    }
  }
}
