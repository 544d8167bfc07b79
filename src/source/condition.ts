// The expressions of #if and #elif.
import { pattern } from './code.ts';
import { type Context, MAX_DEPTH } from './context.ts';
import { FileError } from './errors.ts';
import type { Macros } from './macros.ts';
import { type MappedText, spanOfMatch } from './text.ts';

/** A name that no macro replaced stays a token. */
type Value = number | RegExpExecArray;

const DEFINED = pattern(/\bdefined\b\s*(?:\(\s*(NAME)\s*\)|(NAME))/g);
const TOKEN = pattern(/NAME|\d[\w.]*|&&|\|\||<<|>>|[<>=!]=|\S/g);
const IS_NAME = pattern(/^NAME$/);

type Operators = Readonly<Partial<Record<string, (a: number, b: number) => number | boolean>>>;

/** Loosest first, after `||` and `&&`. */
const LEVELS: readonly Operators[] = [
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

/** As in C, but a name with no value is 0 only as a flag. Compared or computed with, it is missing. */
export function holds(condition: MappedText, macros: Macros, context: Context): boolean {
  const tested = condition.replaceAll(DEFINED, ([, inside, bare]) => (macros.isDefined((inside ?? bare)!) ? '1' : '0'));
  const text = macros.expand(tested, true);
  if (context.reportStandIns(text.code)) return false;
  const tokens = [...text.code.matchAll(TOKEN)];
  let next = 0;
  let depth = 0;

  const take = (token: string): boolean => tokens[next]?.[0] === token && ++next > 0;
  const mistake = (message: string): FileError =>
    FileError.at(tokens[next] ? text.locate(spanOfMatch(tokens[next]!)) : condition.locate(), message);
  const unexpected = (): FileError =>
    mistake(tokens[next] ? `a condition cannot have "${tokens[next]![0]}" here` : 'this condition is unfinished');

  function flag(value: Value): boolean {
    if (typeof value !== 'number') context.unset.add(value[0]);
    return typeof value === 'number' && value !== 0;
  }

  /** @param live false in an operand that `&&`, `||` or `?:` has no use for */
  function number(value: Value, live: boolean): number {
    if (typeof value === 'number') return value;
    if (live) context.reportMissing(value[0], text.locate(spanOfMatch(value)));
    return NaN;
  }

  function nested(read: () => Value): Value {
    if (++depth > MAX_DEPTH) throw mistake(`this condition is nested past the limit of ${MAX_DEPTH} levels`);
    const value = read();
    depth--;
    return value;
  }

  function choice(live: boolean): Value {
    const value = logical('||', live);
    if (!take('?')) return value;
    const yes = nested(() => choice(live && flag(value)));
    if (!take(':')) throw unexpected();
    const no = nested(() => choice(live && !flag(value)));
    return flag(value) ? yes : no;
  }

  function logical(operator: '||' | '&&', live: boolean): Value {
    const operand = (needed: boolean): Value => (operator === '||' ? logical('&&', needed) : binary(0, needed));
    let value = operand(live);
    while (take(operator)) {
      const settled = flag(value) === (operator === '||');
      const right = operand(live && !settled);
      value = Number(flag(settled ? value : right));
    }
    return value;
  }

  function binary(level: number, live: boolean): Value {
    const operators = LEVELS[level];
    if (!operators) return unary(live);
    let left = binary(level + 1, live);
    for (let symbol; Object.hasOwn(operators, (symbol = tokens[next]?.[0] ?? ''));) {
      next++;
      const right = binary(level + 1, live);
      const [a, b] = [left, right].map(wordOf);
      if (live && right === 0 && '/%'.includes(symbol)) throw FileError.at(condition.locate(), 'division by zero');
      if (a && b && /^[=!]=$/.test(symbol)) left = Number((a === b) === (symbol === '=='));
      else
        left = Number(
          operators[symbol]!(number(left, live && !(a && isName(right))), number(right, live && !(b && isName(left)))),
        );
    }
    return left;
  }

  function unary(live: boolean): Value {
    if (take('!')) return Number(!flag(nested(() => unary(live))));
    for (const [symbol, apply] of Object.entries({ '-': (n: number) => -n, '+': Number, '~': (n: number) => ~n })) {
      if (take(symbol))
        return apply(
          number(
            nested(() => unary(live)),
            live,
          ),
        );
    }
    if (take('(')) {
      const value = nested(() => choice(live));
      if (!take(')')) throw unexpected();
      return value;
    }
    if (take('true')) return 1;
    if (take('false')) return 0;
    const token = tokens[next];
    const value = token && IS_NAME.test(token[0]) ? token : Number(token?.[0].replace(/[uil]+$/i, ''));
    if (Number.isNaN(value)) throw unexpected();
    next++;
    return value;
  }

  const value = choice(true);
  if (next < tokens.length) throw unexpected();
  return flag(value);
}

const isName = (value: Value): value is RegExpExecArray => typeof value !== 'number';

/** A lower-case name, as in `TYPE == f32`, is compared with another as a word. */
const wordOf = (value: Value): string | undefined => (isName(value) && /^[a-z]/.test(value[0]) ? value[0] : undefined);
