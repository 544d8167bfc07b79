// The WGSL functions that a kernel gets for each of its arguments. Names that start with gpumem_ are internal.
import { type ElementType, strideOf } from '../../layout/types.ts';
import type { LocalSpace } from '../../memory/local-memory.ts';
import { decode, encode, valueType, type Words } from './values.ts';

/** The element type of a binding that holds arguments. Every type can live in words; the others serve a need. */
export type Cell = 'u32' | 'atomic<u32>' | 'vec4u';

/** Where one launch put an argument. */
export interface Site {
  /** Its number among the arguments, for fault reports. */
  readonly id: number;
  /** WGSL for one of its words of parameters. */
  param(index: number | string): string;
  readonly binding: string;
  readonly cell: Cell;
}

export interface Accessor {
  readonly name: string;
  readonly writes?: boolean;
  readonly atomic?: boolean;
  code(site: Site): string;
}

/** The forms of a bad access. A kernel reports the first, and the host then explains it. */
export const Fault = { coordinate: 1, linear: 2, resize: 3 } as const;

/** A fault's form and argument, and then its index. */
export const FAULT_HEADER_WORDS = 2;

/** Stands for the offset of an access that is out of bounds. It loads zero and stores nothing. */
const NOWHERE = '~0u';

const report = ({ id }: Site, form: number, index: readonly string[]): string =>
  `if (gpumem_claim(${form}, ${id})) { ${index.map((i, n) => `atomicStore(&gpumem_fault[${FAULT_HEADER_WORDS + n}], ${i});`).join(' ')} }`;

const fn = (
  name: string,
  rest: (site: Site) => string,
  traits: Pick<Accessor, 'writes' | 'atomic'> = {},
): Accessor => ({
  name,
  ...traits,
  code: (site) => `fn ${name}${rest(site)}`,
});

const axesOf = (dim: number): string[] => Array.from({ length: dim }, (_, axis) => `i${axis}`);
const declare = (axes: readonly string[]): string => axes.map((axis) => `${axis}: u32`).join(', ');
const dot = (site: Site, axes: readonly string[], first: number): string =>
  axes.map((i, axis) => `${i} * ${site.param(first + axis)}`).join(' + ');
const inParams = (site: Site, first: number): Pick<Words, 'get'> => ({
  get: (at) => site.param(`${first} + ${at} / 4`),
});

function wordsOf({ binding, cell }: Site): Words {
  const word = (at: string): string => `${binding}${cell === 'vec4u' ? `[${at} / 16][${at} / 4 % 4]` : `[${at} / 4]`}`;
  const get = (at: string): string => (cell === 'atomic<u32>' ? `atomicLoad(&${word(at)})` : word(at));
  return {
    get,
    set: (at, value) => (cell === 'atomic<u32>' ? `atomicStore(&${word(at)}, ${value});` : `${word(at)} = ${value};`),
    // Another invocation may be writing the rest of the word.
    setBits: (at, value, bits) =>
      `{ let old = ${get(at)}; atomicXor(&${word(at)}, old ^ insertBits(old, ${value}, ${at} % 4 * 8, ${bits})); }`,
  };
}

/** Parameters: the pitches. */
export function pitchesAccessors(name: string, dim: number, first = 0): Accessor[] {
  const axes = axesOf(dim);
  return [
    fn(`${name}_dim`, () => `() -> u32 { return ${dim}; }`),
    fn(`${name}_pitch`, (site) => `(axis: u32) -> u32 { return ${site.param(`${first} + min(axis, ${dim - 1})`)}; }`),
    fn(`${name}_offset`, (site) => `(${declare(axes)}) -> u32 { return ${dot(site, axes, first)}; }`),
  ];
}

/** Where a scalar's value starts among its parameters. */
export const SCALAR_VALUE_WORD = 4;

/** Parameters: the byte at which the value starts, three spare words, and the value. */
export const scalarAccessors = (name: string, type: ElementType): Accessor[] => [
  fn(
    `${name}_get`,
    (site) =>
      `() -> ${valueType(type)} { var value: ${valueType(type)}; ${decode(type, 'value', site.param(0), inParams(site, SCALAR_VALUE_WORD))} return value; }`,
  ),
];

const ATOMICS = ['Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange'];

/** The accessors of an element or one of its members, which `find` locates from the parameters `head`. */
function elementAccessors(
  prefix: string,
  suffix: string,
  type: ElementType,
  head: string,
  find: (site: Site) => string,
  offset = 0,
): Accessor[] {
  const V = valueType(type);
  const guarded = (site: Site, body: string): string =>
    `${find(site)} if (found != ${NOWHERE}) { let at = found + ${offset}; ${body} }`;
  const returning = (site: Site, body: string): string =>
    `-> ${V} { var result: ${V}; ${guarded(site, body)} return result; }`;
  const vector = ({ binding, cell }: Site): string | false => cell === 'vec4u' && `${binding}[at / 16]`;
  const load = (site: Site): string =>
    vector(site) ? `result = bitcast<${V}>(${vector(site)});` : decode(type, 'result', 'at', wordsOf(site));
  const store = (site: Site): string =>
    vector(site) ? `${vector(site)} = bitcast<vec4u>(value);` : encode(type, 'value', 'at', wordsOf(site));
  const accessors = [
    fn(`${prefix}_load${suffix}`, (site) => `(${head}) ${returning(site, load(site))}`),
    fn(`${prefix}_store${suffix}`, (site) => `(${head}, value: ${V}) { ${guarded(site, store(site))} }`, {
      writes: true,
    }),
  ];
  if (type.kind === 'struct') {
    return accessors.concat(
      type.members.flatMap((m) =>
        elementAccessors(`${prefix}_${m.name}`, suffix, m.type, head, find, offset + m.offset),
      ),
    );
  }
  if (type.kind !== 'atomic') return accessors;

  const atomic = (op: string, values: string, body: string): Accessor =>
    fn(
      `${prefix}_atomic${op}${suffix}`,
      (site) => `(${head}, ${values}) ${returning(site, `let word = &${site.binding}[at / 4]; ${body}`)}`,
      { writes: true, atomic: true },
    );
  const swapUntil = (next: string): string =>
    `loop { let old = atomicLoad(word); result = bitcast<${V}>(old); if (atomicCompareExchangeWeak(word, old, bitcast<u32>(${next})).exchanged) { break; } }`;
  // The words are unsigned, and only order depends on the sign.
  const update = (op: string): string =>
    V === 'i32' && (op === 'Min' || op === 'Max')
      ? swapUntil(`${op.toLowerCase()}(result, value)`)
      : `result = bitcast<${V}>(atomic${op}(word, bitcast<u32>(value)));`;
  return [
    ...accessors,
    ...ATOMICS.map((op) => atomic(op, `value: ${V}`, update(op))),
    atomic('CompareExchange', `expected: ${V}, value: ${V}`, swapUntil('select(result, value, result == expected)')),
  ];
}

/** Parameters: the first byte in the binding, the size, the length of the raw storage, the extents, the pitches. */
export function memoryAccessors(name: string, type: ElementType, dim: number): Accessor[] {
  const axes = axesOf(dim);
  const [EXTENTS, PITCHES] = [3, 3 + dim];
  const inside = (site: Site): string => axes.map((i, axis) => `(${i} < ${site.param(EXTENTS + axis)})`).join(' & ');
  const locate = (site: Site, test: string, offset: string, form: number, index: readonly string[]): string =>
    `var found = ${site.param(0)} + ${offset}; if (!(${test})) { found = ${NOWHERE}; ${report(site, form, index)} }`;
  const find = (site: Site): string => locate(site, inside(site), dot(site, axes, PITCHES), Fault.coordinate, axes);
  const findLinear = (site: Site): string =>
    locate(site, `i < ${site.param(2)}`, `i * ${strideOf(type)}`, Fault.linear, ['i']);
  const accessors = [
    ...pitchesAccessors(name, dim, PITCHES),
    fn(`${name}_size`, (site) => `() -> u32 { return ${site.param(1)}; }`),
    fn(
      `${name}_extent`,
      (site) => `(axis: u32) -> u32 { return ${site.param(`${EXTENTS} + min(axis, ${dim - 1})`)}; }`,
    ),
    ...elementAccessors(name, '', type, declare(axes), find),
    ...elementAccessors(name, '_linear', type, 'i: u32', findLinear),
  ];
  if (dim > 3) return accessors;

  // A lane that the memory has no axis for must be 0, or the first index is put out of bounds.
  const lanes = ['id.z', 'id.y', 'id.x'];
  const spare = [...lanes.slice(0, 3 - dim), '0'].join(' | ');
  const unpack = lanes
    .slice(-dim)
    .map((lane, axis) => `let i${axis} = ${axis === 0 ? `select(~0u, ${lane}, (${spare}) == 0)` : lane};`)
    .join(' ');
  return [
    ...accessors,
    fn(`${name}_contains`, (site) => `(id: vec3u) -> bool { ${unpack} return ${inside(site)}; }`),
    ...elementAccessors(name, '_at', type, 'id: vec3u', (site) => `${unpack} ${find(site)}`),
  ];
}

export interface Local {
  readonly type: ElementType;
  readonly capacity: number;
  readonly space: LocalSpace;
  /** Whether the parameters hold its contents. */
  readonly filled: boolean;
  /** If not, its size stays uniform, so that it may bound a loop with a barrier. */
  readonly resized: boolean;
}

/** Parameters: the size, and then any contents. `prologue` runs first in the entry point. */
export function localAccessors(
  name: string,
  { type, capacity, space, filled, resized }: Local,
): { accessors: Accessor[]; globals: string; prologue: (site: Site) => string } {
  const V = valueType(type);
  const own = space === 'function';
  const atomic = type.kind === 'atomic' && space === 'workgroup';
  const storage = `array<${atomic ? type.name : V}, ${capacity}>`;
  const [head, data, length] = own
    ? [`memory: ptr<function, ${name}_type>, `, '(*memory).data', '(*memory).size']
    : ['', `${name}_data`, `gpumem_${name}_size`];
  const size = (site: Site): string => (resized ? length : site.param(0));
  const initialise = (site: Site): string => {
    const contents = `for (var i = 0u; i < ${capacity}; i++) { ${decode(type, `${data}[i]`, `i * ${strideOf(type)}`, inParams(site, 1))} }`;
    return `${length} = ${site.param(0)}; ${filled ? contents : ''}`;
  };
  const guarded = (site: Site, body: string): string =>
    `if (i < ${size(site)}) { ${body} } else { ${report(site, Fault.coordinate, ['i', size(site)])} }`;
  const accessors = [
    fn(`${name}_capacity`, () => `() -> u32 { return ${capacity}; }`),
    fn(`${name}_size`, (site) => `(${head}) -> u32 { return ${size(site)}; }`),
    fn(
      `${name}_resize`,
      (site) =>
        `(${head}n: u32) { if (n <= ${capacity}) { ${length} = n; } else { ${report(site, Fault.resize, ['n'])} } }`,
      { writes: true },
    ),
    fn(
      `${name}_load`,
      (site) =>
        `(${head}i: u32) -> ${V} { var value: ${V}; ${guarded(site, `value = ${atomic ? `atomicLoad(&${data}[i])` : `${data}[i]`};`)} return value; }`,
    ),
    fn(
      `${name}_store`,
      (site) =>
        `(${head}i: u32, value: ${V}) { ${guarded(site, atomic ? `atomicStore(&${data}[i], value);` : `${data}[i] = value;`)} }`,
      { writes: true },
    ),
  ];
  if (!own) {
    return {
      accessors,
      globals: `var<${space}> ${data}: ${storage}; var<private> ${length}: u32;`,
      prologue: initialise,
    };
  }
  const create = fn(
    `${name}_new`,
    (site) => `() -> ${name}_type { var made: ${name}_type; let memory = &made; ${initialise(site)} return made; }`,
  );
  return {
    accessors: [...accessors, create],
    globals: `struct ${name}_type { size: u32, data: ${storage} }`,
    prologue: () => '',
  };
}
