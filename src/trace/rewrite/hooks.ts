import type { ExpressionElem } from 'wesl/core';
import { MultiMap } from '../../wgsl/multimap.ts';
import type { Regions } from '../regions.ts';
import type { Target } from '../target.ts';
import type { Access, Site } from './accesses.ts';
import type { Index, Reference, Variable } from './references.ts';
import { type Choice, choicesOf } from './selects.ts';
import type { TextureCall } from './textures.ts';

/** What to do at each access, as WGSL statements. They may use `place`, a `$Place`, and what frame.ts declares. */
export interface Probe {
  /** How many `vec4u` it reads from `$settings.tool`. Only one probe of an instrument may. */
  readonly settings?: number;
  readonly declarations?: string;
  /** At the access. `context` is in scope, and `value`, which is what a plain store stores. */
  readonly onAccess?: (site: Site) => string;
  /** Once it is known whether a `select` throws the value away, which `discarded` says. */
  readonly onVerdict?: (site: Site) => string;
  /** The same, but never with a barrier since the access. */
  readonly onPromptVerdict?: (site: Site) => string;
  /** Wraps all the code for one site in one hook. */
  readonly around?: (code: string) => string;
  readonly atExit?: string;
}

export interface Instrument extends Probe {
  /** Its records, in `$words`. */
  readonly regions: Regions;
}

/** Runs several probes in one kernel. */
export function combine(regions: Regions, probes: readonly Probe[]): Instrument {
  const all = (code: (probe: Probe) => string | undefined): string => probes.flatMap((it) => code(it) ?? []).join('\n');
  return {
    regions,
    settings: Math.max(...probes.map(({ settings = 0 }) => settings)),
    declarations: all((probe) => probe.declarations),
    onAccess: (site) => all((probe) => probe.onAccess?.(site)),
    onVerdict: (site) => all((probe) => probe.onVerdict?.(site)),
    onPromptVerdict: (site) => all((probe) => probe.onPromptVerdict?.(site)),
    around: (code) => probes.reduce((inner, probe) => probe.around?.(inner) ?? inner, code),
    atExit: all((probe) => probe.atExit),
  };
}

type Wrapping = [operand: ExpressionElem, before: string, after: string];

/** The bits of a load's fate: it awaits a verdict, a `select` has just thrown it away, and one had done so before. */
const [HELD, THROWN, TOLD] = [1, 2, 4];

/** Writes the functions that a rewritten kernel calls. Each method returns what to call. */
export class Hooks {
  readonly #declarations = new Set<string>();
  readonly #sites = new MultiMap<Access, Site>();

  constructor(
    private readonly target: Target,
    private readonly instrument: Instrument,
  ) {
    for (const site of target.accesses.sites) this.#sites.add(site.access, site);
  }

  declare(text: string): void {
    this.#declarations.add(text);
  }

  toString(): string {
    return [...this.#declarations].join('\n');
  }

  /** The place where a variable starts. */
  start(variable: Variable): string {
    return `$Place(${variable.id}u, ${this.target.memories.get(variable)?.length ?? 0}u, 0u, 0u, 0u, 0u)`;
  }

  /** WGSL has no recursion, so one variable for each index holds it until its access, through any pointer. */
  index({ id }: Index): string {
    this.declare(`var<private> $index${id}: u32;\nfn $keep${id}(i: u32) -> u32 { $index${id} = i; return i; }`);
    return `$keep${id}`;
  }

  pointer(argument: ExpressionElem): string {
    const name = `$pointer${argument.start}`;
    const steps = stepsOf(this.target.accesses.references.of(argument)!);
    this.declare(`fn ${name}(start: $Place) -> $Place { ${steps} return place; }`);
    return name;
  }

  access(access: Access): string {
    const { id, type, form, reference } = access;
    const { onAccess, onVerdict, onPromptVerdict } = this.instrument;
    const { choices, waits } = choicesOf(this.target.accesses, access);
    const now = (site: Site): string[] => [
      onAccess?.(site) ?? '',
      choices.length === 0 ? (onVerdict?.(site) ?? '') : `$held${id} = place; $fate${id} = ${HELD}u;`,
      choices.length === 0 || waits ? (onPromptVerdict?.(site) ?? '') : '',
    ];
    const body = this.#forEachSite(access, (site) => this.#atTexels(site, now(site).join('\n')));
    this.declare(`fn $access${id}(value: ${type.name}, start: $Place, context: u32) -> ${type.name} {
  ${stepsOf(reference)}
  let discarded = false;
  ${body}
  ${form === 'uniform' ? '$epoch.x++;' : ''}
  return value;
}`);
    return `$access${id}`;
  }

  /** What else must pass through a hook: the coordinates in a texture, and the conditions of `select`. */
  operands(): Wrapping[] {
    return this.target.accesses.all.flatMap((access) => {
      const { choices, waits } = choicesOf(this.target.accesses, access);
      return [
        ...(access.texture ? this.#coordinates(access.id, access.texture) : []),
        ...choices.map((choice) => this.#choice(access, choice, waits)),
      ];
    });
  }

  #forEachSite(access: Access, code: (site: Site) => string): string {
    const { around = (inner) => inner } = this.instrument;
    return (this.#sites.get(access) ?? [])
      .map((site) => `if (place.variable == ${site.variable.id}u) {\n${around(code(site))}\n}`)
      .join('\n');
  }

  /** A load has a verdict when it is first thrown away, and another if a `select` then keeps it. */
  #choice(access: Access, { condition, type, whenTrue, isLast, lasts }: Choice, waits: boolean): Wrapping {
    const { id } = access;
    const { onVerdict, onPromptVerdict } = this.instrument;
    const [name, fate] = [`$choice${id}_${condition.start}_${whenTrue}`, `$fate${id}`];
    const verdicts = (site: Site): string =>
      `${onVerdict?.(site) ?? ''}\n${waits ? '' : (onPromptVerdict?.(site) ?? '')}`;
    const settle = `let place = $held${id};
    let discarded = (${fate} & ${THROWN}u) != 0u;
    if (${fate} != ${HELD | THROWN | TOLD}u) { ${this.#forEachSite(access, verdicts)} }
    ${fate} = select(0u, ${HELD | TOLD}u, discarded && ${lasts});`;
    this.declare(`var<private> $held${id}: $Place;\nvar<private> ${fate}: u32;`);
    this.declare(`fn ${name}(condition: ${type}) -> ${type} {
  if (${fate} != 0u) {
    if (!any(${whenTrue ? '' : '!'}condition)) { ${fate} |= ${THROWN}u; }
    ${isLast ? settle : ''}
  }
  return condition;
}`);
    return [condition, `${name}(`, ')'];
  }

  #coordinates(id: number, { rank, coordinates, layer, level, sampled }: TextureCall): Wrapping[] {
    this.declare(`var<private> $texel${id}: vec4u;`);
    const keep = (operand: ExpressionElem, first: number, lanes: number, float = false): Wrapping => {
      const name = `$texel${id}_${first}`;
      const type = lanes === 1 ? (float ? 'f32' : 'u32') : `vec${lanes}${float ? 'f' : 'u'}`;
      const stores = Array.from(
        { length: lanes },
        (_, i) => `$texel${id}[${first + i}] = bitcast<u32>(${lanes === 1 ? 'at' : `at[${i}]`});`,
      );
      this.declare(`fn ${name}(at: ${type}) -> ${type} { ${stores.join(' ')} return at; }`);
      return float ? [operand, `${name}(`, ')'] : [operand, `${name}($${type}(`, '))'];
    };
    return [
      keep(coordinates, 0, rank, sampled),
      ...(layer ? [keep(layer, 2, 1)] : []),
      ...(level ? [keep(level, 3, 1)] : []),
    ];
  }

  /** Runs `code` at each texel that a site touches, or once if it is no texture's. A fault's number is 1 + its axis. */
  #atTexels({ access: { id, texture }, variable }: Site, code: string): string {
    if (!texture) return code;
    const { shape, pitches, levels } = this.target.memories.get(variable)!;
    const size = `vec3u(${shape.toReversed().join(', ')})`;
    const steps = [0, 1, 2].map(
      (axis) => `place = $step(place, ${axis + 1}u, at[${axis}], size[${axis}], ${pitches[2 - axis]}u);`,
    );
    const visit = `var place = $step(start, 4u, at.w, ${levels}u, 0u); ${steps.join(' ')}\n${code}`;
    const spatial = `vec3(${[0, 1, 2].map((axis) => axis < texture.rank).join(', ')})`;
    if (!texture.sampled) {
      return `let at = $texel${id}; let size = select(${size}, max(${size} >> vec3u(at.w), vec3u(1u)), ${spatial}); { ${visit} }`;
    }
    // A filter reads the texels on both sides along each axis, and stops at the edge.
    return `let size = ${size};
let corner = floor(bitcast<vec3f>($texel${id}.xyz) * vec3f(size) - 0.5);
for (var tap = 0u; tap < ${2 ** texture.rank}u; tap++) {
  let near = vec3u(max(corner + vec3f((vec3u(tap) >> vec3u(0, 1, 2)) & vec3u(1)), vec3f()));
  let at = vec4u(min(select($texel${id}.xyz, near, ${spatial}), size - 1u), 0u);
  ${visit}
}`;
  }
}

/** Statements that go from `start` to the `place` that a reference names. */
function stepsOf({ indices, offset }: Reference): string {
  const steps = indices.map(
    ({ id, length, stride }) =>
      `place = $step(place, ${id + 1}u, $index${id}, ${length === undefined ? 'place.length' : `${length}u`}, ${stride}u);`,
  );
  return `var place = start; ${steps.join(' ')} place.offset += ${offset}u;`;
}
