import { roundUp } from '../layout/arithmetic.ts';
import { type Member, runtimeArrayOf, struct, type StructType } from '../layout/types.ts';
import { MultiMap } from '../wgsl/multimap.ts';

/** No type is aligned to more, unless an attribute says so. */
const VEC4 = 16;

/**
 * The struct with its members in an order that wastes little. Each step takes the member that needs least padding, then
 * one that fits the hole before the next aligned offset, then the most aligned. A runtime-sized array stays last.
 */
export function pack(type: StructType): StructType {
  const tail = runtimeArrayOf(type) ? type.members.slice(-1) : [];
  /** Members that pack alike, last first. */
  const kinds = new MultiMap<string, Member>();
  for (const member of type.members.slice(0, type.members.length - tail.length).reverse()) {
    kinds.add(`${member.align} ${member.size % VEC4} ${member.size < VEC4}`, member);
  }
  const order: Member[] = [];
  let end = 0;
  const cost = ({ size, align, offset }: Member): number[] => {
    const start = roundUp(end, align);
    const hole = roundUp(end, type.align) - end;
    return [start - end, Number(hole > 0 && size > hole && (start + size) % type.align !== 0), -align, offset];
  };
  while (kinds.size > 0) {
    const costs = [...kinds].map(([key, queue]) => ({ key, queue, cost: cost(queue.at(-1)!) }));
    const { key, queue } = costs.reduce((best, next) => (isLess(next.cost, best.cost) ? next : best));
    const member = queue.pop()!;
    if (queue.length === 0) kinds.delete(key);
    order.push(member);
    end = roundUp(end, member.align) + member.size;
  }
  return struct(type.name, Object.fromEntries([...order, ...tail].map((member) => [member.name, member])));
}

const isLess = (a: number[], b: number[]): boolean => (a.map((value, i) => value - b[i]!).find(Boolean) ?? 0) < 0;
