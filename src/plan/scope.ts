// The names that a run block's arithmetic can use.
import { own, valueAt, type Written } from '../formats/run-settings.ts';
import type { Point } from '../formats/sweep.ts';
import { product } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { Layout } from '../layout/layout.ts';
import { Constants } from '../wgsl/constants.ts';
import { declaredBy } from '../wgsl/names.ts';
import type { Shader } from '../wgsl/shader.ts';
import { childrenOf, type Node } from '../wgsl/syntax.ts';
import { calculate } from './arithmetic.ts';
import { mainArrayOf } from './buffers.ts';

export type ConstantDeclaration = Extract<Node, { kind: 'const' | 'override' }>;

export const findConstant = (shader: Shader, name: string): ConstantDeclaration | undefined =>
  childrenOf(shader.module).find(
    (node): node is ConstantDeclaration =>
      (node.kind === 'const' || node.kind === 'override') && declaredBy(node)!.originalName === name,
  );

const EXTENTS = ['width', 'height', 'depth'];
const MEMBERS = [...EXTENTS, 'length', 'pitch', 'slicePitch', 'stride', 'offset', 'bytes'];

export class Scope {
  /** Settings that have been worked out, and as undefined those that are being. */
  readonly #known = new Map<string, unknown>();

  /**
   * @param point wins over the shader's constants
   * @param fallbacks give way to them
   */
  constructor(
    private readonly shader: Shader,
    private readonly written: Written,
    private readonly point: Point,
    private readonly fallbacks: Point,
  ) {}

  readonly calculate = (text: string): number =>
    calculate(text, (name, member) => (member ? this.#member(name, member) : this.#name(name)));

  #name(name: string): number {
    const value = own(this.point, name) ?? this.#constant(name) ?? own(this.fallbacks, name);
    if (value === undefined) {
      throw new GpuMemoryError(`${name} is not a swept variable, a define, a const or an override with a value`);
    }
    return typeof value === 'string' ? this.#once([name], () => this.calculate(value)) : Number(value);
  }

  #constant(name: string): number | undefined {
    const declaration = findConstant(this.shader, name);
    if (!declaration) return undefined;
    const given = this.shader.overridesIn(this.shader.usedBy(declaration)).flatMap((override) => {
      const value = this.#setting('overrides', override.name) as number | undefined;
      return value === undefined ? [] : [[override.name, value] as const];
    });
    const value = new Constants(this.shader.context, Object.fromEntries(given)).valueOfName(declaredBy(declaration)!);
    return value?.kind === 'scalar' ? Number(value.value) : undefined;
  }

  #member(name: string, member: string): number {
    const swept = own(this.point, name) ?? own(this.fallbacks, name);
    if (swept !== undefined && /^[xyz]$/.test(member)) return Number([swept].flat()['xyz'.indexOf(member)] ?? 1);
    const binding = this.shader.bindingsIn().find((candidate) => candidate.name === name);
    if (!binding) throw new GpuMemoryError(`the shader has no binding named ${name}`);
    const setting = (...path: string[]): number[] | undefined => {
      const value = this.#setting('buffers', name, ...path);
      return value === undefined ? undefined : ([value].flat() as number[]);
    };
    const [value] = setting('value', member) ?? [];
    if (value !== undefined) return value;
    if (!MEMBERS.includes(member)) {
      throw new GpuMemoryError(`${name}.${member} is not under \`value:\`, nor one of ${MEMBERS.join(', ')}`);
    }
    if (member === 'offset') return setting('offset')?.[0] ?? 0;
    const pitch = member === 'pitch' && setting('pitch')?.at(-1);
    if (pitch) return pitch;

    const array = binding.kind === 'buffer' ? mainArrayOf(binding.type)?.array : undefined;
    if (member === 'stride' && array) return array.stride;
    const shape = setting('shape') ?? setting('length') ?? (array?.length && [array.length]);
    if (!shape) throw new GpuMemoryError(`${name}.${member} needs a shape or a length for ${name}`);
    if (member === 'length') return product(shape);
    if (EXTENTS.includes(member)) return shape.at(-1 - EXTENTS.indexOf(member)) ?? 1;
    if (!array) throw new GpuMemoryError(`${name} is no array, so it has no ${member}`);
    const layout = new Layout(array.element, shape, { pitch: setting('pitch'), align: setting('align')?.[0] });
    const pitches = [layout.bytes, layout.bytes, ...layout.pitches.getPitches()];
    return member === 'bytes' ? layout.bytes : pitches.at(member === 'pitch' ? -2 : -3)!;
  }

  #setting(...path: string[]): unknown {
    const written = valueAt(this.written, path);
    const settle = (item: unknown): unknown => (typeof item === 'string' ? this.calculate(item) : item);
    if (written === undefined) return undefined;
    return this.#once(path.slice(1), () => (Array.isArray(written) ? written.map(settle) : settle(written)));
  }

  #once<T>(path: readonly string[], work: () => T): T {
    const key = path.join('.');
    if (!this.#known.has(key)) this.#known.set(key, undefined).set(key, work());
    if (this.#known.get(key) === undefined) throw new GpuMemoryError(`${key} depends on itself`);
    return this.#known.get(key) as T;
  }
}
