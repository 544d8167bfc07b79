import { readDefines, readIncludes } from '../formats/run-block.ts';
import { type Problem, SourceError, type Span } from '../layout/errors.ts';
import { Shader } from '../wgsl/shader.ts';
import { NOT_TEXT, requireText } from '../wgsl/syntax.ts';
import { pattern } from './code.ts';
import { Context, type Defines } from './context.ts';
import { FileError } from './errors.ts';
import { type FileProblem, type Files, type Fix, NO_FILES, type Place, type SourceFile } from './files.ts';
import { hoistDirectives, substituteDefines } from './finish.ts';
import { addDefines } from './fixes.ts';
import { findShaders, type WrittenShader } from './hosts/find.ts';
import { Lacks } from './lacks.ts';
import { link } from './link.ts';
import { MappedText } from './text.ts';

export interface OpenOptions {
  /** By default, a shader can name no other file. */
  readonly files?: Files;
  /** A separate run block, whose keys replace those of the shader's own. */
  readonly config?: SourceFile;
  /** These replace the values under `defines:`. */
  readonly defines?: Defines;
}

export interface Entry {
  readonly name: string;
  /** Of the name. */
  readonly place: Place;
  /** Of its `@compute`, or an attribute before that. */
  readonly declaration: Place;
}

const ENTRY = pattern(/(?:@workgroup_size\b[^@;{}]{0,999})?@\s*compute\b[^;{}]{0,999}?\bfn\s+(NAME)/g);

/** The shaders in a file: one for a shader file, and one for each string of WGSL in host code. Never throws. */
export const openShaders = (file: SourceFile, options: OpenOptions = {}): OpenShader[] =>
  findShaders(file).map((written) => new OpenShader(written, options));

/** One of a user's shaders as plain WGSL, with the way back to the user's files. It expands on first use. */
export class OpenShader {
  #expansion?: Expansion;
  #problems?: readonly FileProblem[];
  #parsed?: Shader;

  constructor(
    private readonly written: WrittenShader,
    readonly options: OpenOptions,
  ) {}

  /** Tells it from the others in its host file: the variable that holds it, or its number. Empty for a shader file. */
  get name(): string {
    return this.written.name;
  }

  /** The whole file, or the string in it. */
  get place(): Place {
    return this.written.place;
  }

  /** Whatever the problems, as much as could be expanded. An undeclared name stands where a value is missing. */
  get wgsl(): string {
    return this.#expanded.text.text;
  }

  /** `wgsl`, parsed once for all who ask. Throws a SourceError for text that is binary or past a limit. */
  get parsed(): Shader {
    return (this.#parsed ??= new Shader(this.wgsl));
  }

  /** As it was written, but out of its host's string. */
  get source(): MappedText {
    return this.#expanded.source;
  }

  /** What stopped a step of the expansion, such as a cycle of includes or a mistake under `defines:`. */
  get refusals(): readonly FileProblem[] {
    return this.#expanded.refusals;
  }

  /** The places in `wgsl` where code is left out for want of a value or a file. */
  get gaps(): readonly Problem[] {
    return this.#expanded.context.gapsIn(this.wgsl);
  }

  /** What keeps it from being whole WGSL. Each missing value is named once. */
  get problems(): readonly FileProblem[] {
    const { context, refusals } = this.#expanded;
    this.#problems ??= refusals.length > 0 ? refusals : distinct([...context.problems, ...this.#lacks().sure()]);
    return this.#problems;
  }

  /** The compute entry points, even of code that does not parse. */
  get entries(): Entry[] {
    const { text } = this.#expanded;
    return Array.from(text.code.matchAll(ENTRY), ({ 0: whole, 1: name = '', index }) => ({
      name,
      place: text.locate({ start: index + whole.length - name.length, end: index + whole.length }),
      declaration: text.locate({ start: index, end: index + 1 }),
    }));
  }

  /** The names that `defines:` can set: placeholders, macros and conditions. */
  get settable(): string[] {
    const lacking = this.#lacks()
      .sure()
      .flatMap(({ missing }) => missing ?? []);
    return [...new Set([...lacking, ...this.#expanded.context.asked])];
  }

  /** An edit to the run block that makes room for each missing value. */
  get definesFix(): Fix | undefined {
    const names = this.problems.flatMap(({ missing }) => missing ?? []);
    return names.length > 0 ? addDefines(this.#expanded.source, names) : undefined;
  }

  /** The same shader with other values. */
  with(defines: Defines): OpenShader {
    return new OpenShader(this.written, { ...this.options, defines: { ...this.options.defines, ...defines } });
  }

  /** What the engine needs for any job on it. Throws a FileError if there are `problems`. */
  job(): { source: string; config?: string } {
    if (this.problems.length > 0) throw new FileError(this.problems);
    return { source: this.wgsl, config: this.options.config?.text };
  }

  /** Where a span of `wgsl` was written. */
  locate(span: Span): Place {
    return this.#expanded.text.locate(span);
  }

  /** Where in `wgsl` a character of the user's went. Undefined if it was left out. */
  offsetOf(offset: number, path = this.place.file.path): number | undefined {
    return this.#expanded.text.offsetOf(path, offset);
  }

  /** A failed job's problems, in the user's files. Where the compiler met an undeclared name, all of those. */
  explain(problems: readonly Problem[]): FileProblem[] {
    const { text, context } = this.#expanded;
    const [first, ...rest] = problems.map((problem) => locate(text, problem, this.options.config));
    if (!first) return [];
    const lacks = this.#lacks();
    const undeclared = first.message.startsWith('unresolved ') ? lacks.undeclared() : [];
    const same = undeclared.find(({ file, start }) => file.path === first.file.path && start === first.start);
    const unset = [...context.unset].join(', ');
    const advice = same?.fix
      ? `\n${same.message}`
      : unset && `\nThese conditions are not set under \`defines:\`: ${unset}`;
    const fix = same?.fix ?? lacks.enableFor(first.message);
    return distinct([
      { ...same, ...first, message: first.message + advice, fix },
      ...rest,
      ...(same ? undeclared : []),
    ]);
  }

  /** A problem of `wgsl`, with the user's own names for the values that are missing. */
  causeOf(problem: Problem): Problem {
    return { ...problem, message: this.#expanded.context.withoutStandIns(problem.message) };
  }

  #lacks(): Lacks {
    const { text, source, context } = this.#expanded;
    return new Lacks(text, source, context, () => this.parsed);
  }

  get #expanded(): Expansion {
    return (this.#expansion ??= expand(this.written, this.options));
  }
}

interface Expansion {
  /** As written, but out of its host's string. */
  readonly source: MappedText;
  readonly text: MappedText;
  readonly context: Context;
  /** What stopped a step, after which anything else that is wrong may only follow from it. */
  readonly refusals: readonly FileProblem[];
}

function expand(written: WrittenShader, { files = NO_FILES, config, defines }: OpenOptions): Expansion {
  let context = new Context({ ...defines }, files);
  let source = MappedText.standingFor({ ...written.place, end: written.place.start }, '');
  const refusals: FileProblem[] = [];
  const attempt = <T>(step: () => T): T | undefined => {
    try {
      return step();
    } catch (error) {
      if (error instanceof FileError) refusals.push(...error.problems);
      else if (error instanceof SourceError)
        refusals.push(...error.problems.map((each) => locate(source, each, config)));
      else throw error;
      return undefined;
    }
  };
  // The run block is in the shader, so the shader is read once to find the values and again with them.
  const read = (): MappedText => (source = limited(written.read(context)));
  const given = attempt(() => readDefines(read().text, config?.text));
  const joined = (given ? readIncludes(source.text, config?.text) : []).map(({ name, place }) => ({
    name,
    place: locate(source, { ...place, message: name }, config),
  }));
  context = new Context({ ...given, ...defines }, files);
  const text = attempt(() => {
    const linked = limited(substituteDefines(link(read(), context, joined), context));
    context.reportStandIns(linked.code);
    return linked === source ? source : hoistDirectives(linked);
  });
  return { source, text: text ?? source, context, refusals: distinct(refusals) };
}

/** Any control character but white space. A comment may hold one, and WGSL's code never does. */
const CONTROL = /[^\P{Cc}\s\x85]/u;

function limited(shader: MappedText): MappedText {
  shader.refusing(() => requireText(shader.text));
  const control = shader.code.search(CONTROL);
  if (control >= 0) throw FileError.at(shader.locate({ start: control, end: control }), NOT_TEXT);
  return shader;
}

const locate = (text: MappedText, { start, end, inConfig, message }: Problem, config?: SourceFile): FileProblem => ({
  ...(inConfig && config ? { file: config, start, end } : text.locate({ start, end })),
  message,
});

function distinct(problems: readonly FileProblem[]): FileProblem[] {
  const firsts = new Map<string, FileProblem>();
  for (const problem of problems) {
    const key = problem.missing ?? problem.fix?.title ?? `${problem.file.path} ${problem.start} ${problem.message}`;
    if (!firsts.has(key)) firsts.set(key, problem);
  }
  return [...firsts.values()];
}
