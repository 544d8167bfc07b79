// How hints, hovers, the inspector and the command line put a layout.
import type { StructElem } from 'wesl/core';
import { roundUp } from '../layout/arithmetic.ts';
import { table } from '../layout/table.ts';
import { type ElementType, runtimeArrayOf, strideOf } from '../layout/types.ts';
import { formatNumber, formatPercent } from '../layout/units.ts';
import type { Row } from '../protocol/structs.ts';
import { fixedSize, outline, outlineMembers, paddingAfter, valueBytes } from './outline.ts';
import type { Declaration, Target } from './survey.ts';

export const bytesText = (count: number): string => `${formatNumber(count)} ${count === 1 ? 'byte' : 'bytes'}`;

const listed = (...parts: (string | false | 0 | undefined)[]): string => parts.filter(Boolean).join(', ');

const paddingIn = (type: ElementType): number => fixedSize(type) - valueBytes(type);

const strideIn = (type: ElementType): string | false =>
  (type.kind === 'array' || type.kind === 'matrix') && `stride ${type.stride}`;

/** As in `48`, or `16 + 32n` with a runtime-sized array. */
function sizeText(type: ElementType): string {
  const tail = runtimeArrayOf(type);
  return tail ? `${tail.offset ? `${tail.offset} + ` : ''}${strideOf(tail.element)}n` : String(type.size);
}

/** The least that a buffer must hold: a runtime-sized array needs one element. */
export function minBindingSize(type: ElementType): number {
  const tail = runtimeArrayOf(type);
  return tail ? roundUp(tail.offset + strideOf(tail.element), type.align) : type.size;
}

export const rowsOf = ({ name, type, members }: Declaration): Row[] =>
  type ? outline(type, name) : outlineMembers(members);

export function signatureOf({ declaration: { node, name, type, members }, member }: Target): string {
  const typed = (known?: ElementType): string => (known ? `: ${known.name}` : '');
  if (member !== undefined)
    return `${name}.${(node as StructElem).members[member]!.name.name}${typed(members[member]?.type)}`;
  if (node.kind === 'gvar') return `var<${node.template!.map((word) => word.name).join(', ')}> ${name}${typed(type)}`;
  return node.kind === 'struct' ? `struct ${name}` : `alias ${name}${type ? ` = ${type.name}` : ''}`;
}

/** A few words for the end of its line. VS Code cuts a line's hints off at 43 characters. */
export function hintOf({ declaration: { type, members }, member }: Target): string {
  if (member === undefined) {
    if (!type) return 'size unknown';
    const padding = paddingIn(runtimeArrayOf(type)?.offset === 0 ? runtimeArrayOf(type)!.element : type);
    const each = runtimeArrayOf(type)?.offset === 0 ? ' each' : '';
    const stride = !runtimeArrayOf(type) && strideIn(type);
    return listed(`size ${sizeText(type)}`, stride || `align ${type.align}`, padding && `padding ${padding}${each}`);
  }
  const { offset, type: own, align } = members[member]!;
  const padding = paddingAfter(members, member, type && fixedSize(type));
  const size = !runtimeArrayOf(own) && `size ${own.size}`;
  return listed(`offset ${offset}`, size, strideIn(own) || `align ${align}`, padding && `pad ${padding}`);
}

/** All its figures, in a sentence or two. */
export function verdictOf({ declaration: { type, members, unknown }, member }: Target): string {
  if (member === undefined) return type ? describeType(type) : `Its size is unknown: ${unknown!.message}`;
  if (!members[member]) return `Its layout is unknown: ${unknown!.message}`;
  const { offset, type: own, align } = members[member];
  const [before, after] = [member - 1, member].map((i) => i >= 0 && paddingAfter(members, i, type && fixedSize(type)));
  const around = [
    before && `${bytesText(before)} of padding before it`,
    after && `${bytesText(after)} of padding after it`,
  ];
  const padding = around.filter(Boolean).join(' and ');
  return `At offset ${offset}: ${describeType(own, align)}${padding && ` It has ${padding}.`}`;
}

function describeType(type: ElementType, align = type.align): string {
  const tail = runtimeArrayOf(type);
  if (tail) {
    const stride = strideOf(tail.element);
    const padding = stride - valueBytes(tail.element);
    const each = `${bytesText(stride)} for each element${padding ? `, ${padding} of them padding` : ''}`;
    const head = tail.offset ? `${bytesText(tail.offset)}, then ` : '';
    return `${head}${each}, aligned to ${align}. A binding needs at least ${bytesText(minBindingSize(type))}.`;
  }
  const padding = paddingIn(type);
  const share = padding > 0 && `${bytesText(padding)} of padding (${formatPercent(padding / type.size)})`;
  const waste = share ? `with ${share}` : type.kind === 'struct' && 'with no padding';
  return `${listed(bytesText(type.size), `aligned to ${align}`, strideIn(type), waste)}.`;
}

const COLUMNS = ['offset', 'size', 'align', 'stride'] as const;

/** In aligned columns, under a heading. */
export function tabulate(rows: readonly Row[], indent?: string): string {
  const columns = COLUMNS.filter((column) => rows.some((row) => row[column] !== undefined));
  const cells = rows.map((row) => [
    ...columns.map((column) => String(row[column] ?? '').padStart(column.length)),
    '  '.repeat(row.depth) + (row.kind === 'padding' ? '(padding)' : `${row.name}: ${row.type}`),
  ]);
  return table([[...columns, 'member'], ...cells], indent);
}
