// The strings of JavaScript and TypeScript. Host code is read as tokens, and never run.
import jsTokens, { type Token as RawToken } from 'js-tokens';
import type { Span } from '../../layout/errors.ts';
import { lastAtOrBefore } from '../files.ts';
import { type Hole, joinSums, type Literal } from './literal.ts';

interface Token extends Span {
  readonly type: RawToken['type'];
  readonly value: string;
  /** The brackets that it stands in. */
  readonly group: Group;
}

/** By the indices of its opening and closing tokens. */
interface Group {
  readonly open: number;
  close: number;
  readonly parent?: Group;
}

/** The indices of the tokens that declare one name, by the widest brackets in which each can be visible. */
type Bindings = Map<Group, number[]>;

/** A longer one, which may hold whole shaders, is told from the others by its offset. */
const MAX_EXPRESSION = 200;

/** The strings of the script at `span`. */
export const scriptLiterals = (text: string, span: Span): Literal[] => new Script(text, span).literals;

class Script {
  readonly literals: Literal[];
  readonly #tokens: Token[] = [];
  readonly #literalAt: Map<number, Literal>;
  #bindings?: Map<string, Bindings>;

  constructor(text: string, span: Span) {
    this.#tokenize(text, span);
    const hole = (at: Span, name: string): Hole => ({ ...at, name, constant: () => this.#constant(name, at.start) });
    const found: Literal[] = [];
    const open: { start: number; parts: Literal['parts']; holeStart: number }[] = [];
    for (const [i, { type, value, start, end }] of this.#tokens.entries()) {
      if (!/Template|String/.test(type)) continue;
      if (type !== 'TemplateMiddle' && type !== 'TemplateTail') {
        open.push({ start, parts: [], holeStart: start });
      }
      const literal = open.at(-1);
      if (!literal) continue;
      if (literal.start !== start) {
        const expression = text.slice(literal.holeStart + 2, start);
        const name = expression.length > MAX_EXPRESSION ? `@${start}` : expression.trim().replace(/\s+/g, ' ');
        literal.parts.push(hole({ start: literal.holeStart, end: start + 1 }, name));
      }
      const continues = type === 'TemplateHead' || type === 'TemplateMiddle';
      const closing = continues ? 2 : Number(value.length > 1 && /["'`]$/.test(value));
      literal.parts.push({ start: start + 1, end: end - closing, raw: this.#tokens[i - 1]?.value === 'raw' });
      literal.holeStart = end - 2;
      if (!continues) found.push({ start: open.pop()!.start, end, parts: literal.parts });
    }
    this.literals = joinSums(
      text,
      found.sort((a, b) => a.start - b.start),
      hole,
    );
    this.#literalAt = new Map(this.literals.map((literal) => [literal.start, literal]));
  }

  #tokenize(text: string, span: Span): void {
    let start = span.start;
    let group: Group = { open: -1, close: Infinity };
    for (const { type, value } of jsTokens(text.slice(span.start, span.end))) {
      const end = start + value.length;
      if (!/Space|Comment|LineTerminator/.test(type)) {
        const bracket = type === 'Punctuator' ? value : '';
        if (/^[)\]}]$/.test(bracket) && group.parent) [group.close, group] = [this.#tokens.length, group.parent];
        this.#tokens.push({ type, value, start, end, group });
        if (/^[([{]$/.test(bracket)) group = { open: this.#tokens.length - 1, close: Infinity, parent: group };
      }
      start = end;
    }
  }

  /** The value of `const NAME = literal`, where nothing else of that name can be in sight at `offset`. */
  #constant(name: string, offset: number): Literal | string | undefined {
    const tokens = this.#tokens;
    const bindings = (this.#bindings ??= this.#findBindings()).get(name);
    let scope: Group | undefined = tokens[lastAtOrBefore(tokens.length, (i) => tokens[i]!.start, offset)]!.group;
    while (scope && !bindings?.has(scope)) scope = scope.parent;
    const [nearest, another] = (scope && bindings!.get(scope)) ?? [];
    if (nearest === undefined || another !== undefined || tokens[nearest - 1]?.value !== 'const') return undefined;
    let at = nearest + 1;
    if (tokens[at]?.value === ':') while (tokens[at] && !/^[=;]$/.test(tokens[at]!.value)) at++;
    return tokens[at]?.value === '=' ? this.#valueAt(at + 1) : undefined;
  }

  /** A string, a number, a boolean or a list of numbers, as `${…}` would write it, if that is the whole expression. */
  #valueAt(first: number): Literal | string | undefined {
    const tokens = this.#tokens;
    // A tag such as wgsl`…` is there for an editor's colours.
    let at = /^w[ge]sl$/.test(tokens[first]?.value ?? '') ? first + 1 : first;
    const literal = this.#literalAt.get(tokens[at]?.start ?? -1);
    const scalar = (): string | undefined => {
      const minus = tokens[at]?.value === '-' && ++at;
      const { type, value } = tokens[at++] ?? {};
      if (type === 'NumericLiteral') return String((minus ? -1 : 1) * Number(value!.replace(/_|n$/g, '')));
      return !minus && (value === 'true' || value === 'false') ? value : undefined;
    };
    let value: Literal | string | undefined = literal;
    if (literal) while (tokens[at] && tokens[at]!.start < literal.end) at++;
    else if (tokens[at]?.value !== '[') value = scalar();
    else {
      const items = [];
      while (/^[[,]$/.test(tokens[at++]?.value ?? '') && tokens[at]?.value !== ']') items.push(scalar());
      if (tokens[at - 1]?.value === ',') at++;
      value = items.includes(undefined) || tokens[at - 1]?.value !== ']' ? undefined : items.join();
    }
    const after = tokens[at];
    const ends = !after || /^[;,}]$/.test(after.value) || (after.type === 'IdentifierName' && !/^in/.test(after.value));
    return ends ? value : undefined;
  }

  /** Errs towards seeing a declaration, which at worst makes the user give a value. */
  #findBindings(): Map<string, Bindings> {
    const tokens = this.#tokens;
    const word = (index: number): string => tokens[index]?.value ?? '';
    const declares = (index: number): boolean => /^(?:const|let|var|function|class|import)$/.test(word(index));
    const bindings = new Map<string, Bindings>();
    for (const [index, { type, value, group }] of tokens.entries()) {
      if (type !== 'IdentifierName' || word(index - 1) === '.') continue;
      // A pattern such as `{ a: [b] }` declares whatever its outermost brackets do.
      let outer = group;
      while (outer.parent && word(outer.open) !== '(' && /^[(,:[{]$/.test(word(outer.open - 1))) outer = outer.parent;
      const isParameter =
        word(outer.open) === '(' &&
        /^(?:=>|[{:])$/.test(word(outer.close + 1)) &&
        !/^(?:if|while|switch)$/.test(word(outer.open - 1));
      const isListed = word(index - 1) === ',' && word(index + 1) === '=';
      let scope: Group | undefined;
      if (isParameter) scope = this.#bodyAfter(outer);
      else if (declares(outer.open - 1)) scope = outer.parent;
      else if (declares(index - 1) || isListed || word(index + 1) === '=>') scope = group;
      if (!scope) continue;
      const scopes = bindings.get(value) ?? new Map<Group, number[]>();
      bindings.set(value, scopes.set(scope, [index, ...(scopes.get(scope)?.slice(0, 1) ?? [])]));
    }
    return bindings;
  }

  /** The braces straight after a parameter list, or else all that is around the list. */
  #bodyAfter(parameters: Group): Group {
    const open = parameters.close + (this.#tokens[parameters.close + 1]?.value === '=>' ? 2 : 1);
    return (this.#tokens[open]?.value === '{' && this.#tokens[open + 1]?.group) || parameters.parent!;
  }
}
