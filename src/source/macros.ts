import type { Span } from '../layout/errors.ts';
import { counted } from '../layout/units.ts';
import { NAMES, pattern } from './code.ts';
import { type Context, MAX_DEPTH } from './context.ts';
import { FileError } from './errors.ts';
import type { Place } from './files.ts';
import { MappedText, type Replacement } from './text.ts';

interface Macro {
  readonly body: string;
  /** Undefined for an object-like macro. */
  readonly parameters?: readonly string[];
}

const DEFINITION = pattern(/^(NAME)(?:\(([^)]*)\))?([^]*)/);
const PARAMETER_OR_PASTE = new RegExp(String.raw`${NAMES.source}|\s?##\s?`, 'gu');
const VARIADIC = '__VA_ARGS__';

/** C's macros. What a body puts in maps to the macro's use, and an argument to itself. */
export class Macros {
  /** Null where #undef hides a value from outside. */
  readonly #macros: Map<string, Macro | null>;
  /** A macro is not expanded again inside itself. */
  readonly #active = new Set<string>();
  #depth = 0;

  constructor(
    private readonly context: Context,
    inherited?: Macros,
  ) {
    this.#macros = new Map(inherited ? inherited.#macros : []);
  }

  /** @param definition what follows `#define` */
  define(definition: string, place: Place): void {
    const [, name, list, body] = DEFINITION.exec(definition) ?? [];
    if (name === undefined) return this.context.report(place, '#define needs a name');
    const parameters = list?.replace('...', VARIADIC).match(NAMES) ?? (list === undefined ? undefined : []);
    // Unless #undef came first, the shader's own value is a default, and the user's replaces it.
    if (!parameters && !this.#macros.has(name) && this.context.value(name) !== undefined) return;
    this.#macros.set(name, { body: body!.trim().replace(/\s+/g, ' '), parameters });
  }

  undefine(name: string): void {
    this.#macros.set(name, null);
  }

  isDefined(name: string): boolean {
    return this.#macros.has(name) ? this.#macros.get(name) !== null : this.context.isSet(name);
  }

  value(name: string): string | undefined {
    return this.#macros.has(name) ? this.#macros.get(name)?.body : this.context.value(name);
  }

  /** @param outside whether values from outside count as macros too */
  expand(text: MappedText, outside = false): MappedText {
    if (this.#macros.size === 0 && !outside) return text;
    const replacements: Replacement[] = [];
    const names = new RegExp(NAMES);
    for (let match; (match = names.exec(text.code));) {
      const name = this.#callee(match[0]);
      const macro = this.#find(name, outside);
      if (!macro || this.#active.has(name)) continue;
      const call = macro.parameters && argumentsAt(text, names.lastIndex);
      if (macro.parameters && !call) continue;
      const span = { start: match.index, end: call?.end ?? names.lastIndex };
      const expansion = this.#apply(name, macro, call?.list ?? [], text.locate(span), outside);
      replacements.push({ ...span, by: keptApart(expansion, text, span) });
      names.lastIndex = span.end;
    }
    return text.replace(replacements);
  }

  #find(name: string, outside: boolean): Macro | undefined {
    if (!outside || this.#macros.has(name)) return this.#macros.get(name) ?? undefined;
    const body = this.context.value(name);
    return body === undefined ? undefined : { body };
  }

  /** A macro that only names a function-like one takes the arguments that follow it. */
  #callee(name: string): string {
    let target = name;
    for (let macro, hops = 0; hops < MAX_DEPTH && (macro = this.#macros.get(target)); hops++) {
      if (macro.parameters) return target;
      target = macro.body;
    }
    return name;
  }

  #apply(name: string, macro: Macro, given: MappedText[], use: Place, outside: boolean): MappedText {
    if (++this.#depth > MAX_DEPTH) throw FileError.at(use, `macros are nested past the limit of ${MAX_DEPTH} levels`);
    const values = bind(name, macro, given, use);
    const body = MappedText.standingFor(use, macro.body);
    this.context.spend(use, macro.body.length);
    const filled = body.replaceAll(PARAMETER_OR_PASTE, (match, span) => {
      if (match[0].includes('##')) return '';
      const value = values.get(match[0]);
      if (!value) return undefined;
      const pasted = macro.body.slice(Math.max(0, span.start - 3), span.end + 3).includes('##');
      const argument = pasted ? value : keptApart(this.expand(value, true), body, span);
      this.context.spend(use, argument.text.length);
      return argument;
    });
    this.#active.add(name);
    const result = this.expand(filled, outside);
    this.#active.delete(name);
    this.#depth--;
    return result;
  }
}

/** A macro's value for a span of some text, after a space where `2-N` would else become `2--1`, or `a/P` a comment. */
export function keptApart(value: MappedText, text: MappedText, { start }: Span): MappedText {
  const wouldJoin = ['--', '/*'].includes(text.text.charAt(start - 1) + value.text.charAt(0));
  return wouldJoin ? MappedText.join([MappedText.standingFor(value.locate(), ' '), value]) : value;
}

function bind(name: string, { parameters = [] }: Macro, given: MappedText[], use: Place): Map<string, MappedText> {
  const variadic = parameters.at(-1) === VARIADIC;
  const named = parameters.length - Number(variadic);
  const count = named === 0 && given.length === 1 && given[0]!.text === '' ? 0 : given.length;
  if (variadic ? count < named : count !== named) {
    throw FileError.at(use, `${name} takes ${counted(named, 'argument')}, not ${count}`);
  }
  const rest = given.slice(named).flatMap((value, i) => (i ? [MappedText.standingFor(use, ', '), value] : [value]));
  const values = [...given.slice(0, named), MappedText.join([MappedText.standingFor(use, ''), ...rest])];
  return new Map(parameters.map((parameter, i) => [parameter, values[i]!]));
}

/** The bracketed list that starts at `offset`, if one does. */
function argumentsAt(text: MappedText, offset: number): { list: MappedText[]; end: number } | undefined {
  const { code } = text;
  let at = offset;
  while (/\s/.test(code.charAt(at))) at++;
  if (code[at] !== '(') return undefined;
  const list: MappedText[] = [];
  for (let depth = 0, start = at + 1; at < code.length; at++) {
    if (code[at] === '(') depth++;
    if (depth === 1 && (code[at] === ',' || code[at] === ')')) {
      list.push(text.slice(start, at).trim());
      start = at + 1;
    }
    if (code[at] === ')' && --depth === 0) return { list, end: at + 1 };
  }
  throw FileError.at(text.locate({ start: offset, end: offset + 1 }), "this macro's arguments have no closing bracket");
}
