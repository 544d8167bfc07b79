import {
  type BinaryOperator,
  type BlockElem,
  type DeclarationElem,
  type FnElem,
  type ForElem,
  type HasAttributes,
  type LoopElem,
  type Statement,
  type SwitchElem,
  typeOfDecl,
  type WhileElem,
} from 'wesl/core';
import { product } from '../../layout/arithmetic.ts';
import { builtinOf } from '../builtins.ts';
import { Constants, type Overrides } from '../constants.ts';
import { declaredBy } from '../names.ts';
import type { EntryPoint } from '../shader.ts';
import { descendantsOf, rootOf, targetOf } from '../syntax.ts';
import { Expressions } from './expressions.ts';
import { induction } from './loops.ts';
import { type Access, type Indexing, isPlace, Memory, type Place } from './memory.ts';
import { type Guard, type Term, Terms, Varies } from './terms.ts';
import { lanewise, Operations, type Value } from './values.ts';

/** How a kernel's indices and guards follow from its inputs. */
export interface Flow {
  readonly inputs: readonly Term[];
  readonly terms: readonly Term[];
  /** By axis: `num_workgroups`, `workgroup_id` and `global_invocation_id`. */
  readonly grid: readonly Term[];
  readonly groupId: readonly Term[];
  readonly globalId: readonly Term[];
  /** For each loop, the number of the iteration. */
  readonly iterations: readonly Term[];
  readonly indexings: readonly Indexing[];
  readonly accesses: readonly Access[];
  /** Of every branch and loop. */
  readonly conditions: readonly Term[];
}

/** Calls are followed in place, which can multiply. Past this many statements, their results are taken as unknown. */
const MAX_STATEMENTS = 20_000;

/** As on most GPUs. */
const SUBGROUP_SIZE = 32;

export function followFlow(entry: EntryPoint, overrides: Overrides): Flow {
  return new Walk(entry, overrides).flow;
}

/** Runs an entry point once on terms in place of numbers, through both arms of each branch and one turn of each loop. */
class Walk {
  readonly flow: Flow;
  readonly #terms = new Terms();
  readonly #operations = new Operations(this.#terms);
  readonly #memory = new Memory(this.#operations);
  readonly #expressions: Expressions;
  readonly #iterations: Term[] = [];
  readonly #conditions: Term[] = [];
  readonly #calling = new Set<FnElem>();
  #returns: { value: Value; guard: Guard | undefined }[] = [];
  #statements = 0;

  constructor(
    private readonly entry: EntryPoint,
    overrides: Overrides,
  ) {
    const terms = this.#terms;
    const [zero, one] = [terms.constant(0), terms.constant(1)];
    const size = entry.workgroupSize(overrides);
    const below = (count: Term, mask: bigint): Term => terms.any(zero, terms.apply('-', count, one), mask);
    const lanes = (count: number): Term => (count === 1 ? zero : below(terms.constant(count), Varies.byLane));
    const grid = size.map((_, axis) => terms.input(`${axis}`, { kind: 'workgroups', axis, integer: true }));
    const groupId = grid.map((count, axis) => below(count, Varies.byGroupAxis[axis]!));
    const localId = size.map(lanes);
    const globalId = groupId.map((id, axis) =>
      terms.apply('+', terms.apply('*', id, terms.constant(size[axis]!)), localId[axis]!),
    );
    const subgroups = Math.ceil(product(size) / SUBGROUP_SIZE);
    const builtins: Record<string, Value> = {
      num_workgroups: grid,
      workgroup_id: groupId,
      local_invocation_id: localId,
      global_invocation_id: globalId,
      local_invocation_index: product(size) === size[0] ? localId[0]! : lanes(product(size)),
      subgroup_size: terms.constant(SUBGROUP_SIZE),
      subgroup_invocation_id: lanes(Math.min(SUBGROUP_SIZE, product(size))),
      num_subgroups: terms.constant(subgroups),
      subgroup_id: lanes(subgroups),
      workgroup_index: groupId[0]!,
      global_invocation_index: globalId[0]!,
    };

    const { shader } = entry;
    this.#expressions = new Expressions(
      entry,
      new Constants(shader.context, overrides),
      this.#operations,
      this.#memory,
      {
        call: (fn, args) => this.#call(fn, args),
        invocations: () =>
          [...grid, terms.constant(this.#oneLaneOnly() ? 1 : product(size))].reduce((a, b) => terms.apply('*', a, b)),
      },
    );
    for (const node of entry.declarations) {
      if (node.kind === 'gvar' && node.init) this.#memory.variables.set(node, this.#expressions.value(node.init));
    }
    const builtin = (node: HasAttributes): Value => builtins[builtinOf(node) ?? ''] ?? terms.unknown(Varies.byLane);
    const args = entry.fn.params.map((parameter) => {
      const type = typeOfDecl(declaredBy(parameter)!, shader.context);
      return (type.kind === 'struct' && type.structElem?.members.map(builtin)) || builtin(parameter);
    });
    this.#call(entry.fn, args);

    const { indexings, accesses } = this.#memory;
    const [iterations, conditions] = [this.#iterations, this.#conditions];
    this.flow = {
      inputs: terms.inputs,
      terms: terms.all,
      grid,
      groupId,
      globalId,
      iterations,
      indexings,
      accesses,
      conditions,
    };
  }

  #oneLaneOnly(): boolean {
    for (let guard = this.#memory.guard; guard; guard = guard.outer) {
      if (guard.condition.operator === '==' && guard.condition.mask === Varies.byLane) return true;
    }
    return false;
  }

  #call(fn: FnElem, args: readonly (Value | Place)[]): Value | undefined {
    if (this.#calling.has(fn) || this.#statements > MAX_STATEMENTS) return undefined;
    const [guard, outerReturns] = [this.#memory.guard, this.#returns];
    fn.params.forEach((parameter, i) => this.#expressions.names.set(parameter, args[i] ?? this.#terms.unknown(0n)));
    this.#calling.add(fn);
    this.#returns = [];
    this.#block(fn.body);
    const returns = this.#returns;
    [this.#memory.guard, this.#returns] = [guard, outerReturns];
    this.#calling.delete(fn);

    // The first return whose own conditions hold gives the result.
    return returns.reduceRight<Value | undefined>((later, { value, guard: inner }) => {
      let condition = this.#terms.constant(1);
      for (let at = inner; at && at !== guard; at = at.outer)
        condition = this.#terms.apply('and', at.condition, condition);
      return later ? lanewise([value, later], (a, b) => this.#terms.apply('select', condition, a, b)) : value;
    }, undefined);
  }

  /** Each of these returns whether control can come out of its end. */
  #block({ body }: BlockElem): boolean {
    return body.every((statement) => this.#statement(statement));
  }

  #statement(node: Statement): boolean {
    const [expressions, memory] = [this.#expressions, this.#memory];
    this.#statements++;
    switch (node.kind) {
      case 'block':
        return this.#block(node);
      case 'continuing':
        return this.#block(node.body);
      case 'let':
        if (node.init) expressions.names.set(node, expressions.operand(node.init));
        return true;
      case 'var':
        memory.variables.set(node, node.init ? expressions.value(node.init) : this.#terms.constant(0));
        return true;
      case 'assign':
      case 'increment':
      case 'decrement': {
        const target = node.kind === 'assign' ? node.lhs : node.target;
        if (target.kind === 'phony') return true;
        const place = expressions.evaluate(target);
        const operator = node.kind === 'assign' ? node.op.value.slice(0, -1) : node.kind === 'increment' ? '+' : '-';
        let value = node.kind === 'assign' ? expressions.value(node.rhs) : this.#terms.constant(1);
        if (operator && isPlace(place)) {
          value = this.#operations.binary(
            operator as BinaryOperator['value'],
            memory.load(place),
            value,
            expressions.typeOf(target),
          );
        }
        expressions.store(place, value);
        return true;
      }
      case 'call':
        expressions.evaluate(node.call);
        return true;
      case 'if':
        return this.#branch(
          expressions.scalar(node.condition),
          () => this.#block(node.body),
          () => !node.else || this.#statement(node.else),
        );
      case 'switch':
        return this.#switch(node, expressions.scalar(node.selector));
      case 'for':
      case 'while':
      case 'loop':
        return this.#loop(node);
      case 'return':
        if (node.value) this.#returns.push({ value: expressions.value(node.value), guard: memory.guard });
        return false;
      case 'break':
        return (
          node.condition !== undefined &&
          this.#branch(
            expressions.scalar(node.condition),
            () => false,
            () => true,
          )
        );
      case 'continue':
      case 'discard':
        return false;
      default:
        return true;
    }
  }

  #branch(condition: Term, whenTrue: () => boolean, whenFalse: () => boolean): boolean {
    const memory = this.#memory;
    const { guard: outer, variables: before } = memory;
    if (memory.recording) this.#conditions.push(condition);
    const arm = (holds: Term, run: () => boolean): Pick<Memory, 'guard' | 'variables'> | undefined => {
      memory.guard = { condition: holds, outer };
      memory.variables = new Map(before);
      return run() ? { guard: memory.guard, variables: memory.variables } : undefined;
    };
    const [taken, other] = [arm(condition, whenTrue), arm(this.#terms.apply('not', condition), whenFalse)];
    // After `if (i >= n) { return; }`, the guard of the arm that goes on holds for the rest.
    Object.assign(memory, taken ?? other);
    if (taken && other) {
      memory.guard = outer;
      memory.merge(condition, other.variables, before);
    }
    return Boolean(taken ?? other);
  }

  #switch({ clauses }: SwitchElem, selector: Term): boolean {
    const { guard } = this.#memory;
    const ordered = clauses.toSorted((a, b) => +a.selectors.includes('default') - +b.selectors.includes('default'));
    // A clause that ends early has most often left by `break`, so control goes on after it.
    const from = (i: number): boolean => {
      const { selectors = [], body } = ordered[i] ?? {};
      const run = (): boolean => (body && this.#block(body), true);
      if (i >= ordered.length - 1) return run();
      const matches = selectors.map((value) =>
        this.#terms.apply('==', selector, value === 'default' ? selector : this.#expressions.scalar(value)),
      );
      return this.#branch(
        matches.reduce((a, b) => this.#terms.apply('or', a, b)),
        run,
        () => from(i + 1),
      );
    };
    from(0);
    this.#memory.guard = guard;
    return true;
  }

  #loop(node: ForElem | WhileElem | LoopElem): boolean {
    const [memory, terms] = [this.#memory, this.#terms];
    if (node.kind === 'for' && node.init) this.#statement(node.init);
    const { guard, variables: before, recording } = memory;
    const turn = (variables: ReadonlyMap<DeclarationElem, Value>): void => {
      memory.variables = new Map([...before, ...variables]);
      const body = (): boolean => (
        this.#block(node.body),
        node.kind !== 'for' || !node.update || this.#statement(node.update)
      );
      if (node.kind !== 'loop' && node.condition)
        this.#branch(this.#expressions.scalar(node.condition), body, () => false);
      else body();
      memory.guard = guard;
    };

    // A trial turn, from unknown values, shows what each turn does to the variables.
    const current = new Map(
      this.#assignedIn(node).map((variable): [DeclarationElem, Value] => {
        const type = typeOfDecl(declaredBy(variable)!, this.entry.shader.context);
        return [variable, this.#operations.unknown(type, [terms.unknown(Varies.byItself)])];
      }),
    );
    const returned = this.#returns.length;
    memory.recording = false;
    turn(current);
    memory.recording = recording;

    const iteration = terms.any(terms.constant(0), terms.constant(Infinity), Varies.byIteration);
    const general = new Map(
      [...current].map(([variable, value]): [DeclarationElem, Value] => {
        const states = [before.get(variable)!, value, memory.variables.get(variable)!];
        return [variable, lanewise(states, (start, now, next) => induction(terms, start, now, next, iteration))];
      }),
    );
    if (recording) {
      this.#returns.length = returned;
      this.#iterations.push(iteration);
      turn(general);
    }
    memory.variables = new Map([...before, ...general]);
    return true;
  }

  /** The variables from outside a loop that it may change. */
  #assignedIn(loop: Statement): DeclarationElem[] {
    const targets = descendantsOf(loop).flatMap((node) => {
      const isPointedAt = node.kind === 'unary-expression' && node.operator.value === '&';
      return isPointedAt ? node.expression : (targetOf(node) ?? []);
    });
    const variables = targets.flatMap((target) => {
      const root = rootOf(target);
      return (root && this.entry.shader.declarationOf(root.ident)) ?? [];
    });
    return [...new Set(variables)].filter((variable) => this.#memory.variables.has(variable));
  }
}
