// The `#` directives of C, vello and naga_oil, and placeholders.
import { findRunBlock } from '../formats/run-block-comment.ts';
import { NAMES, pattern } from './code.ts';
import { holds } from './condition.ts';
import { type Context, MAX_DEPTH } from './context.ts';
import { FileError } from './errors.ts';
import { nameOf, type Place, type SourceFile } from './files.ts';
import { type Import, readImports } from './imports.ts';
import { importPathOf, type Lookup } from './lookup.ts';
import type { Macros } from './macros.ts';
import { MappedText } from './text.ts';

const DIRECTIVE = /^([ \t]*)#[ \t]*([a-z_]+)\b/gm;
const PLACEHOLDERS = [
  /\{\{ *(NAME(?:\.NAME)*) *\}\}/,
  /[#$]\{ *(NAME(?:\.NAME)*) *\}/,
  /(?<![\w#])##(NAME)##/,
  /(?<!#)#(NAME)/,
  // Only where an operand is due, and so no block can start.
  /\{(?<=[-<([,=+*/] ?\{)(NAME)\}/,
];
const PLACEHOLDER = pattern(new RegExp(PLACEHOLDERS.map(({ source }) => source).join('|'), 'g'));

interface Directive {
  readonly keyword: string;
  readonly argument: MappedText;
  readonly place: Place;
}

/** A file that the run block lists under `include:`. */
export interface Joined {
  readonly name: string;
  readonly place: Place;
}

/** An #if that is still open. */
interface Branch {
  readonly opening: Place;
  /** `waiting` until an arm is taken, and `done` after it. */
  state: 'waiting' | 'taken' | 'done';
  condition: string;
  hasElse?: boolean;
}

/** Turns one module, with all that it includes, into text with no directives. */
export class Preprocessor {
  /** What `#import` asks of the linker. */
  readonly imports: Import[] = [];
  readonly #output: MappedText[] = [];
  readonly #including: string[] = [];
  /** The files that are not to be included again. */
  readonly #once = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly lookup: Lookup,
    private readonly macros: Macros,
  ) {}

  run(text: MappedText, joined: readonly Joined[]): MappedText {
    for (const { name, place } of joined) this.#includeOnce(this.lookup.include(name, place), name, place);
    if (/#|\{\S|\$\{/.test(text.text)) this.#file(text);
    else this.#output.push(this.macros.expand(text));
    return this.#output.length === 1 ? this.#output[0]! : MappedText.join(this.#output);
  }

  #file(text: MappedText): void {
    const branches: Branch[] = [];
    const active = (): boolean => (branches.at(-1)?.state ?? 'taken') === 'taken';
    let done = 0;
    const copyUpTo = (end: number): void => {
      if (active()) this.#output.push(this.macros.expand(this.#fill(text.slice(done, end))));
      else this.context.noteSkipped(text.code.slice(done, end), branches.at(-1)!.condition);
    };
    this.#including.push(text.locate().file.path);
    for (const match of text.code.matchAll(DIRECTIVE)) {
      const start = match.index + match[1]!.length;
      if (start < done) continue;
      const keyword = match[2]!;
      const afterKeyword = match.index + match[0].length;
      const end = endOfDirective(text.code, afterKeyword, keyword === 'import');
      copyUpTo(start);
      done = end;
      const argument = text
        .slice(afterKeyword, end)
        .replaceAll(/\\[ \t]*\r?\n/g, () => '\n')
        .trim();
      const directive = { keyword, argument, place: text.locate({ start, end }) };
      const gap = this.context.markingGap(() => {
        if (/^(?:(?:el)?if(?:n?def)?|else|endif)$/.test(keyword)) this.#branch(directive, branches, active());
        else if (active()) this.#obey(directive);
        else if (keyword === 'define') this.#noteSkipped(argument, branches.at(-1)!);
      });
      if (gap) this.#output.push(MappedText.standingFor(directive.place, gap));
    }
    copyUpTo(text.text.length);
    for (const { opening } of branches) this.context.report(opening, 'this condition has no #endif');
    this.#including.pop();
  }

  #branch({ keyword, argument, place }: Directive, branches: Branch[], active: boolean): void {
    if (keyword.startsWith('if')) branches.push({ opening: place, state: active ? 'waiting' : 'done', condition: '' });
    const branch = branches.at(-1);
    if (!branch) return this.context.report(place, `this #${keyword} has no #if`);
    if (keyword === 'endif') return void branches.pop();
    if (branch.hasElse) return this.context.report(place, `this #${keyword} comes after the #else`);

    // naga_oil spells #elif as `#else if` and `#else ifdef`.
    const chained = keyword === 'else' ? /^if(?:n?def)?\b/.exec(argument.code)?.[0] : undefined;
    const test = chained ?? keyword;
    const condition = chained ? argument.slice(chained.length).trim() : argument;
    branch.hasElse = test === 'else';
    branch.condition = test === 'else' || test.endsWith('ndef') ? '' : condition.code;
    if (branch.state !== 'waiting') branch.state = 'done';
    else if (test === 'else' || this.#passes(test, condition, place)) branch.state = 'taken';
  }

  #passes(test: string, condition: MappedText, place: Place): boolean {
    if (!test.endsWith('def')) return holds(this.#fill(condition), this.macros, this.context);
    const [name, extra] = condition.code.match(NAMES) ?? [];
    if (name === undefined || extra) throw FileError.at(place, `#${test} takes one name`);
    return this.macros.isDefined(name) !== test.endsWith('ndef');
  }

  #obey({ keyword, argument, place }: Directive): void {
    switch (keyword) {
      case 'define':
        return this.macros.define(this.#fill(argument).code, place);
      case 'undef':
        return this.macros.undefine(argument.code);
      case 'include': {
        const written = this.#fill(argument);
        const { text } = /^["<']/.test(written.text) ? written : this.macros.expand(written, true);
        if (this.context.reportStandIns(text)) return;
        const name = text.replace(/^["<']|[">']?;?$/g, '');
        return this.#include(this.lookup.include(name, place), name, place);
      }
      case 'import':
        return readImports(argument.code, place).forEach((imported) => this.#import(imported));
      case 'pragma':
        if (argument.code === 'once') this.#once.add(place.file.path);
        return;
      case 'error':
        return this.context.report(place, `#error ${argument.text}`);
      case 'define_import_path':
      case 'warning':
        return;
      default:
        return this.context.report(place, `#${keyword} is not a known directive`);
    }
  }

  /** A bare name or file is pasted in once, as vello does, unless it names itself as a module, as naga_oil's do. */
  #import(imported: Import): void {
    const { path, as, place } = imported;
    if (path.length > 1 || as !== path[0]) return void this.imports.push(imported);
    const file = this.lookup.module(path, place);
    if (file && importPathOf(file)) return void this.imports.push(imported);
    if (file && this.#including.includes(file.path)) return;
    this.#includeOnce(file, as.replaceAll('"', ''), place);
  }

  #includeOnce(file: SourceFile | undefined, name: string, place: Place): void {
    this.#include(file, name, place);
    if (file) this.#once.add(file.path);
  }

  #include(file: SourceFile | undefined, name: string, place: Place): void {
    if (!file)
      return this.context.reportNotFound(place, `cannot find "${name}" beside this file or elsewhere in its project`);
    if (this.#once.has(file.path)) return;
    // A file may be entered a second time, for its include guard to end the cycle.
    const [first, second] = [this.#including.indexOf(file.path), this.#including.lastIndexOf(file.path)];
    if (first !== second) {
      const cycle = this.#including.slice(first, second + 1).map(nameOf);
      throw FileError.at(place, `these files include each other without end: ${cycle.join(' → ')}`);
    }
    if (this.#including.length > MAX_DEPTH) {
      throw FileError.at(place, `includes are nested past the limit of ${MAX_DEPTH} levels`);
    }
    this.context.spend(place, file.text.length);
    this.#file(withoutRunBlock(MappedText.of(file)));
    this.#output.push(MappedText.standingFor(place, '\n'));
  }

  #noteSkipped(definition: MappedText, { condition }: Branch): void {
    const [name = ''] = definition.code.match(NAMES) ?? [];
    this.context.skippedMacros.add(name);
    this.context.noteSkipped(`const ${name}`, condition);
  }

  /** A comment takes one-line values too, so that a run block can use them. */
  #fill(text: MappedText): MappedText {
    return text.replaceAll(PLACEHOLDER, ([, ...names], span) => {
      const name = names.join('');
      const inComment = text.code[span.start] === ' ';
      if (inComment && !names[0] && !names[1]) return undefined;
      const value = this.macros.value(name);
      if (inComment) return value?.includes('\n') ? undefined : value;
      this.context.spend(text.locate(span), value?.length ?? 0);
      return value ?? this.context.standIn(name, text.locate(span));
    });
  }
}

/** A directive ends with its line, unless a backslash or an import's open brace carries it on. */
function endOfDirective(code: string, start: number, isImport: boolean): number {
  const marks = /\\[ \t]*\r?\n|[{}\r\n]/g;
  marks.lastIndex = start;
  let mark;
  for (let depth = 0; (mark = marks.exec(code));) {
    if (isImport) depth += Number(mark[0] === '{') - Number(mark[0] === '}');
    if (depth <= 0 && /^[\r\n]/.test(mark[0])) break;
  }
  return start + code.slice(start, mark?.index).trimEnd().length;
}

/** An included file's run block is about that file alone. */
function withoutRunBlock(text: MappedText): MappedText {
  const block = text.refusing(() => findRunBlock(text.text));
  return block ? text.replace([{ ...block, by: '' }]) : text;
}
