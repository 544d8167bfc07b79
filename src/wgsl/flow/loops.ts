import { type Term, type Terms, Varies, varies } from './terms.ts';

/**
 * A loop variable at the top of any iteration.
 * @param next its value after one iteration, in terms of `current`
 */
export function induction(terms: Terms, start: Term, current: Term, next: Term, iteration: Term): Term {
  const step = stepOf(terms, current, next);
  if (step) return terms.apply('+', start, terms.apply('*', iteration, step));
  const scaled = next.operator === 'trunc' || next.operator === 'floor' ? next.args[0]! : next;
  const halving = scaled.operator === '/' && scaled.args[0] === current;
  if (halving) return terms.any(terms.constant(0), start, Varies.byIteration);
  const growing = scaled.operator === '*' && scaled.args.includes(current);
  const mask = (start.mask | next.mask | Varies.byIteration) & ~Varies.byItself;
  return growing ? terms.any(start, terms.constant(Infinity), mask) : terms.unknown(mask, current.integer);
}

/** How much `next` is more than `current`, where that does not itself depend on a loop variable. */
function stepOf(terms: Terms, current: Term, next: Term): Term | undefined {
  if (next === current) return terms.constant(0);
  const { operator, args } = next;
  if (operator === 'select') {
    const [a, b] = args
      .slice(1)
      .map((arm) => (arm.depth < 12 + current.depth ? stepOf(terms, current, arm) : undefined));
    return a && b && terms.any(a, b);
  }
  if (operator !== '+' && operator !== '-') return undefined;
  const [moving, amount] = (operator === '+' && varies(args[1]!, Varies.byItself) ? args.toReversed() : args) as [
    Term,
    Term,
  ];
  const earlier = varies(amount, Varies.byItself) ? undefined : stepOf(terms, current, moving);
  return earlier && terms.apply(operator, earlier, amount);
}
