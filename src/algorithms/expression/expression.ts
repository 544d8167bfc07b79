import { evalConstExpr, type ExpressionElem, type FunctionCallExpression, type TypeContext } from 'wesl/core';
import { ArgumentError, type Span } from '../../layout/errors.ts';
import { Edits } from '../../wgsl/edits.ts';
import { resolveNames } from '../../wgsl/names.ts';
import { calleeOf, descendantsOf, type Node, parse } from '../../wgsl/syntax.ts';
import {
  BINARY,
  bitcast,
  COMPARISONS,
  convert,
  FUNCTIONS,
  NARROW,
  type Numeric,
  type Overloads,
  type Scalar,
  SHIFTS,
  UNARY,
} from './arithmetic.ts';

/** Takes a value for each parameter, in order. */
export type Evaluate = (values: Float64Array) => number;

export type Parameter = readonly [name: string, type: Numeric];

/** A scalar WGSL expression whose names and types have been checked, so that host and device take the same ones. */
export interface Expression {
  /** Tells it from every other. */
  readonly key: string;
  readonly type: Numeric;
  readonly evaluate: Evaluate;
  /** Whether a device has compiled it. A refusal takes its whole submission with it, so until then it goes alone. */
  proven: boolean;
  /** As a WGSL function of its parameters. */
  declare(name: string): string;
}

const MAX_LENGTH = 2000;
/** A program that builds its expressions from changing numbers must not fill the memory. */
const MAX_KEPT = 1000;
const PREFIX = 'const e = ';

/** Goes before each parameter on the device, where `target` is a reserved word and `max` would hide a function. */
const GIVEN = 'given_';

const kept = new Map<string, Expression>();

/** @param wanted the type that it must have, if not whichever it has */
export function expression(text: string, parameters: readonly Parameter[], wanted?: Numeric): Expression {
  const key = `${wanted ?? ''}(${parameters.join(' ')}) ${text}`;
  let found = kept.get(key);
  if (!found) {
    if (kept.size >= MAX_KEPT) kept.clear();
    kept.set(key, (found = new Compiler(text, parameters).compile(key, wanted)));
  }
  return found;
}

/** Literals are abstract until they meet a value that has a type. */
type Kind = Scalar | 'abstract-int' | 'abstract-float';

interface Term {
  readonly kind: Kind;
  readonly node: Span;
  readonly evaluate: Evaluate;
}

const HEXADECIMAL = /^0x([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+)(f?))?$/i;
const ONLY_SCALARS = 'only scalars of f32, i32, u32 and bool are allowed';
const NO_VALUES = new Float64Array();
const isScalar = (name: string): name is Scalar => Object.hasOwn(NARROW, name);

/** Turns the syntax tree into closures, which need no `eval` and so work under any content security policy. */
class Compiler {
  #context!: TypeContext;

  constructor(
    private readonly text: string,
    private readonly parameters: readonly Parameter[],
  ) {}

  compile(key: string, wanted?: Numeric): Expression {
    const { text, parameters } = this;
    if (typeof text !== 'string' || text.length > MAX_LENGTH) {
      throw new ArgumentError(`an expression is a string of WGSL, of at most ${MAX_LENGTH} characters`);
    }
    const source = `${PREFIX}${text}\n;`;
    const { moduleElem, diagnostics } = parse(source);
    const [declaration, ...others] = moduleElem.decls;
    const root = declaration?.kind === 'const' && declaration.init;
    if (diagnostics[0]) this.#refuse(diagnostics[0], `this is no WGSL expression: ${diagnostics[0].message}`);
    if (!root || others.length > 0) this.#refuse({ start: root ? root.end : 0 }, 'only one expression is allowed');
    this.#context = { bindings: resolveNames(moduleElem) };

    const term = this.#term(root);
    const type = wanted ?? common([term]);
    if (type === 'bool') this.#refuse(root, 'the result is a bool; convert it, as in u32(x > 0)');
    const signature = parameters.map(([name, scalar]) => `${GIVEN}${name}: ${scalar}`).join(', ');
    return {
      key,
      type,
      evaluate: this.#as(term, type),
      proven: false,
      declare: (name) => `fn ${name}(${signature}) -> ${type} { return ${withGivenNames(source, root)}; }`,
    };
  }

  #term(node: ExpressionElem): Term {
    const constant = evalConstExpr(node, this.#context);
    if (constant?.kind === 'scalar' && constant.type.scalar !== 'f16') {
      const value = Number(constant.value);
      return { kind: constant.type.scalar, node, evaluate: () => value };
    }
    switch (node.kind) {
      case 'parenthesized-expression':
        return this.#term(node.expression);
      case 'unary-expression':
        return this.#apply(node, node.operator.value, UNARY, [node.expression]);
      case 'binary-expression':
        return this.#apply(node, node.operator.value, BINARY, [node.left, node.right]);
      case 'call-expression':
        return this.#call(node);
      case 'literal': {
        // wesl does not evaluate hexadecimal floats.
        const [, whole, fraction = '', power = 0, suffix] =
          HEXADECIMAL.exec(node.value) ?? this.#refuse(node, ONLY_SCALARS);
        const value = parseInt(whole + fraction, 16) * 2 ** (Number(power) - 4 * fraction.length);
        return { kind: suffix ? 'f32' : 'abstract-float', node, evaluate: () => value };
      }
      case 'ref': {
        const name = node.ident.originalName;
        const index = this.parameters.findIndex(([each]) => each === name);
        if (index < 0) this.#refuse(node, `${name} is none of ${this.parameters.map(([each]) => each).join(', ')}`);
        return { kind: this.parameters[index]![1], node, evaluate: (values) => values[index]! };
      }
      default:
        this.#refuse(node, ONLY_SCALARS);
    }
  }

  #call(node: FunctionCallExpression): Term {
    const name = calleeOf(node).originalName;
    const arity = name === 'select' ? 3 : name === 'bitcast' || isScalar(name) ? 1 : undefined;
    if (!arity) return this.#apply(node, name, FUNCTIONS, node.arguments);
    if (node.arguments.length !== arity) {
      this.#refuse(node, `${name} takes ${arity}, not ${node.arguments.length} arguments`);
    }
    const terms = node.arguments.map((argument) => this.#term(argument));
    const from = common(terms.slice(0, 2));
    const [a, b, c] = terms.map((term, i) => this.#as(term, i === 2 ? 'bool' : from)) as [Evaluate, Evaluate, Evaluate];
    if (name === 'select') return { kind: from, node, evaluate: (values) => (c(values) ? b(values) : a(values)) };
    if (isScalar(name)) {
      const narrow = NARROW[name];
      return { kind: name, node, evaluate: (values) => narrow(convert(a(values), from, name)) };
    }
    const target = (node.function.kind === 'type' ? node.function.templateParams : node.templateArgs)?.[0];
    const to = target ? this.text.slice(target.start - PREFIX.length, target.end - PREFIX.length) : '';
    if (!isScalar(to) || to === 'bool' || from === 'bool') this.#refuse(node, 'bitcast is among f32, i32 and u32');
    return { kind: to, node, evaluate: (values) => bitcast(a(values), from, to) };
  }

  #apply(node: Span, name: string, table: Record<string, Overloads>, operands: readonly ExpressionElem[]): Term {
    if (!Object.hasOwn(table, name)) {
      this.#refuse(node, `${name} is not among the operations that an expression can use`);
    }
    const terms = operands.map((operand) => this.#term(operand));
    const shifts = Object.hasOwn(SHIFTS, name);
    const type = common(shifts ? terms.slice(0, 1) : terms);
    const apply = table[name]![type] ?? this.#refuse(node, `${name} does not take ${type}`);
    if (apply.length !== terms.length) {
      this.#refuse(node, `${name} takes ${apply.length}, not ${terms.length} arguments`);
    }
    const [a, b, c] = terms.map((term, i) => this.#as(term, shifts && i === 1 ? 'u32' : type)) as [
      Evaluate,
      ...Evaluate[],
    ];
    const kind = Object.hasOwn(COMPARISONS, name) ? 'bool' : type;
    const narrow = NARROW[kind];
    if (c) return { kind, node, evaluate: (values) => narrow(apply(a(values), b!(values), c(values))) };
    if (b) return { kind, node, evaluate: (values) => narrow(apply(a(values), b(values), 0)) };
    return { kind, node, evaluate: (values) => narrow(apply(a(values), 0, 0)) };
  }

  /** WGSL converts only literals by itself. */
  #as({ kind, node, evaluate }: Term, type: Scalar): Evaluate {
    if (kind === type) return evaluate;
    const converts = kind === 'abstract-int' ? type !== 'bool' : kind === 'abstract-float' && type === 'f32';
    if (!converts) this.#refuse(node, `this is ${kind}, where ${type} is needed; convert it with ${type}(…)`);
    const exact = evaluate(NO_VALUES);
    const value = NARROW[type](exact);
    if (type === 'f32' ? !Number.isFinite(value) : value !== exact) this.#refuse(node, `${type} cannot hold ${exact}`);
    return () => value;
  }

  #refuse({ start }: Pick<Span, 'start'>, cause: string): never {
    const column = Math.min(Math.max(start - PREFIX.length, 0), this.text.length) + 1;
    throw new ArgumentError(`in ${JSON.stringify(this.text)}, at character ${column}: ${cause}`);
  }
}

/** The text of an expression, with `GIVEN` before each name that is no function or type. */
function withGivenNames(source: string, root: ExpressionElem): string {
  const nodes = descendantsOf(root);
  const callees = new Set(nodes.flatMap((node) => (node.kind === 'call-expression' ? calleeNodesOf(node) : [])));
  const text = new Edits(source.slice(root.start, root.end));
  for (const node of nodes) if (node.kind === 'ref' && !callees.has(node)) text.insert(node.start - root.start, GIVEN);
  return text.toString();
}

const calleeNodesOf = ({ function: callee, templateArgs }: FunctionCallExpression): Node[] =>
  [callee, ...(templateArgs ?? [])].flatMap(descendantsOf);

/** The type that some arguments must all have. */
function common(terms: readonly Term[]): Scalar {
  const kinds = terms.map(({ kind }) => kind);
  return kinds.find(isScalar) ?? (kinds.includes('abstract-float') ? 'f32' : 'i32');
}
