// The code around a rewritten kernel: its new entry point, its records and what every hook calls.

import type { FnParamElem, HasAttributes, TypeRefElem } from 'wesl/core';
import { product } from '../../layout/arithmetic.ts';
import type { Span } from '../../layout/errors.ts';
import { runtimeArrayOf } from '../../layout/types.ts';
import { builtinOf, structOf } from '../../wgsl/builtins.ts';
import type { BufferBinding, EntryPoint } from '../../wgsl/shader.ts';
import type { Target } from '../target.ts';
import type { Instrument } from './hooks.ts';

/** The first word of the records gets 1 + the index of a loop that spent its budget. */
export const SPENT_WORD = 0;

export const RUNTIME = /* wgsl */ `
// For code among the kernel's own, where a local name may hide a type's.
alias $u32 = u32;
alias $vec2u = vec2u;
alias $vec3u = vec3u;

struct $Place {
  variable: u32,
  // Of the variable's runtime-sized array.
  length: u32,
  offset: u32,
  // 0, or 1 + the number of the first index that was out of bounds, with its value and its bound.
  fault: u32, index: u32, bound: u32,
}

// The workgroup's place in the grid, the invocation's in the workgroup, and the invocation's in the dispatch.
var<private> $group: u32;
var<private> $lane: u32;
var<private> $invocation: u32;
var<private> $epoch: vec3u;
var<private> $spent: u32;

fn $blame(spent: u32, number: u32) {
  if (spent == $limits.x + 1u) { atomicStore(&$words[${SPENT_WORD}], number); }
}

fn $hash(input: u32) -> u32 {
  var x = (input ^ (input >> 16u)) * 0x7feb352du;
  x = (x ^ (x >> 15u)) * 0x846ca68bu;
  return x ^ (x >> 16u);
}

fn $enter(context: u32, id: u32) -> u32 { return $hash(context + id * 0x9e3779b9u); }

fn $step(start: $Place, number: u32, index: u32, bound: u32, stride: u32) -> $Place {
  let first = index >= bound && start.fault == 0u;
  return $Place(start.variable, start.length, start.offset + index * stride,
    select(start.fault, number, first), select(start.index, index, first), select(start.bound, bound, first));
}

// Adds to a count of two words.
fn $add(at: u32, amount: u32) {
  if (atomicAdd(&$words[at], amount) > ~amount) { atomicAdd(&$words[at + 1u], 1u); }
}`;

/** Declares the records: in a binding of their own, or in front of the data of one of the kernel's. */
export function recorder(
  { shader }: EntryPoint,
  { regions }: Instrument,
  home: BufferBinding | number,
): { declaration: string; words: string; data: string } {
  if (typeof home === 'number') {
    const declaration = `@group(0) @binding(${home}) var<storage, read_write> $records: array<atomic<u32>>;`;
    return { declaration, words: '$records', data: '' };
  }
  const text = ({ start, end }: Span): string => shader.source.slice(start, end);
  const { type, group, binding, node } = home;
  // A struct that ends in a runtime-sized array cannot be a member, but its members can.
  const spread = type.kind === 'struct' && runtimeArrayOf(type);
  const members = spread
    ? type.members.map(({ name, size, align, type: inner }) => {
        return `@align(${align}) ${runtimeArrayOf(inner) ? '' : `@size(${size})`} ${name}: ${inner.name}`;
      })
    : [`data: ${text(node.name.typeRef!)}`];
  const declaration = `
struct $Host { $records: array<atomic<u32>, ${regions.bytes / 4}>, ${members.join(', ')} }
@group(${group}) @binding(${binding}) var<storage, read_write> $host: $Host;`;
  return { declaration, words: '$host.$records', data: spread ? '$host' : '$host.data' };
}

/**
 * Runs the workgroups from `$limits.y` up to `$limits.z` of the kernel's grid, and gives each the builtin values that
 * it would have in one whole dispatch. So a slow run can be cut into short submissions.
 */
export function entryPoint(
  { accesses, workgroups, workgroupSize }: Target,
  instrument: Instrument,
  name: string,
  binding: number,
): string {
  const { fn, shader } = accesses.entry;
  const [x, y] = workgroups;
  const size = `vec3u(${workgroupSize.join(', ')})`;
  const values: Partial<Record<string, string>> = {
    num_workgroups: `vec3u(${workgroups.join(', ')})`,
    workgroup_id: '$id',
    workgroup_index: '$position',
    local_invocation_id: '$local',
    local_invocation_index: '$index',
    global_invocation_id: '$global',
    global_invocation_index: `$global.x + ${x * workgroupSize[0]}u * ($global.y + ${y * workgroupSize[1]}u * $global.z)`,
  };
  const passedOn: string[] = [];
  const valueOf = (node: HasAttributes, type: TypeRefElem): string => {
    const builtin = builtinOf(node)!;
    if (!values[builtin])
      passedOn.push(`@builtin(${builtin}) $${builtin}: ${shader.source.slice(type.start, type.end)},`);
    return values[builtin] ?? `$${builtin}`;
  };
  const argumentFor = (parameter: FnParamElem): string => {
    if (builtinOf(parameter)) return valueOf(parameter, parameter.name.typeRef!);
    const { name: struct, members } = structOf(shader, parameter)!;
    return `${struct.ident.originalName}(${members.map((member) => valueOf(member, member.typeRef)).join(', ')})`;
  };
  const given = fn.params.map(argumentFor);

  return /* wgsl */ `
struct $Settings { limits: vec4u, tool: array<vec4u, ${instrument.settings || 1}> }
@group(0) @binding(${binding}) var<uniform> $settings: $Settings;
${instrument.declarations ?? ''}

@compute @workgroup_size(${workgroupSize.join(', ')})
fn ${name}(@builtin(workgroup_id) $real: vec3u, @builtin(num_workgroups) $grid: vec3u, ${passedOn.join(' ')}
    @builtin(local_invocation_id) $local: vec3u, @builtin(local_invocation_index) $index: u32) {
  _ = &$words;
  let $position = $limits.y + $real.y * $grid.x + $real.x;
  if ($position >= $limits.z) { return; }
  let $id = vec3u($position % ${x}u, $position / ${x}u % ${y}u, $position / ${x * y}u);
  let $global = $id * ${size} + $local;
  $group = $position;
  $lane = $index;
  $invocation = $position * ${product(workgroupSize)}u + $index;
  $kernel(0u, ${given.join(', ')});
  ${instrument.atExit ?? ''}
}`;
}
