// What one point of a sweep changes in a shader. The same changes are measured and, on request, written back.
import type { ExpressionElem } from 'wesl/core';
import { type RunBlock, sectionPaths } from '../formats/run-block.ts';
import { replaceArithmetic, valueAt } from '../formats/run-settings.ts';
import { definesAt, type Point, type SweepValue } from '../formats/sweep.ts';
import type { Span } from '../layout/errors.ts';
import type { Setting } from '../protocol/results.ts';
import { declaredBy } from '../wgsl/names.ts';
import type { EntryPoint } from '../wgsl/shader.ts';
import { attributeOf } from '../wgsl/syntax.ts';
import { type ConstantDeclaration, findConstant } from './scope.ts';

export interface Changes {
  /** Of the code. */
  readonly edits: (Span & { readonly text: string })[];
  /** Of the run block. A variable that only arithmetic uses stays under `sweep`, with its one value. */
  readonly settings: Setting[];
}

const BUFFER_KEYS = ['length', 'shape', 'pitch', 'align', 'offset', 'fill'];
const SUFFIXES: Record<string, string> = { i32: 'i', u32: 'u', f32: 'f', f16: 'h' };

export function changesAt(entry: EntryPoint, block: RunBlock, point: Point): Changes {
  const changes: Changes = { edits: [], settings: [] };
  const defines = definesAt(block, point);
  const sections = block.sectionsFor(entry.name);

  for (const [name, value] of Object.entries(point)) {
    const set = (...path: string[]): unknown => changes.settings.push({ path, value });
    const refuse = (message: string): never => {
      throw block.mistake(['sweep', name], message);
    };
    const [buffer, ...member] = name.split('.') as [string, ...string[]];
    const constant = findConstant(entry.shader, name);

    if (Object.hasOwn(defines, name)) set('defines', name);
    else if (name === 'threads' || name === 'workgroups') set(name);
    else if (name === 'workgroup_size') {
      const sizes = attributeOf(entry.fn, 'workgroup_size') ?? refuse(`${entry.name} has no @workgroup_size`);
      changes.edits.push({ start: sizes[0]!.start, end: sizes.at(-1)!.end, text: [value].flat().join(', ') });
    } else if (constant) {
      const isUsed = entry.shader.entryPoints.some(({ declarations }) => declarations.includes(constant));
      if (!isUsed && !isInArithmetic(block, name)) refuse(`no entry point uses ${name}`);
      const isGiven = sections.some(({ written }) => valueAt(written, ['overrides', name]) !== undefined);
      if (isGiven || !constant.init) set('overrides', name);
      else changes.edits.push(editOf(entry, constant, constant.init, value));
    } else if (member.length > 0) {
      if (!entry.bindings.some((binding) => binding.name === buffer))
        refuse(`${entry.name} has no binding named ${buffer}`);
      set(
        'buffers',
        buffer,
        ...(BUFFER_KEYS.includes(member[0]!) || member[0] === 'value' ? [] : ['value']),
        ...member,
      );
    } else if (isInArithmetic(block, name)) set('sweep', name);
    else {
      refuse(
        `${name} is no const, override or setting, and no arithmetic uses it. To sweep a macro, list it under \`defines:\` too.`,
      );
    }
  }
  return changes;
}

/** A declaration with no type of its own keeps the one that its old value gave it. */
function editOf(
  { shader }: EntryPoint,
  constant: ConstantDeclaration,
  { start, end }: ExpressionElem,
  value: SweepValue,
): Changes['edits'][number] {
  const type = shader.constants.valueOfName(declaredBy(constant)!)?.type;
  const lane = type?.kind === 'vector' ? type.elem : type;
  const scalar = lane?.kind === 'scalar' ? lane.scalar : '';
  const spell = (item: number | string | boolean): string => {
    if (typeof item !== 'number') return String(item);
    const isFloat = /^f|float/.test(scalar) && Number.isInteger(item);
    return `${item}${isFloat ? '.0' : ''}${constant.name.typeRef ? '' : (SUFFIXES[scalar] ?? '')}`;
  };
  const text = typeof value === 'object' ? `vec${value.length}(${value.map(spell).join(', ')})` : spell(value);
  return { start, end, text };
}

function isInArithmetic({ texts }: RunBlock, name: string): boolean {
  const words: string[] = [];
  for (const { data, raw } of texts) {
    for (const path of sectionPaths(data)) {
      replaceArithmetic(valueAt(raw, path), (text) => words.push(...text.split(/[^\p{XID_Continue}]/u)));
    }
  }
  return words.includes(name);
}
