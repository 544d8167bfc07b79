import { ceilDiv, clamp, MiB, product, sum } from '../../layout/arithmetic.ts';
import type { Problem } from '../../layout/errors.ts';
import type { ElementType } from '../../layout/types.ts';
import { formatNumber } from '../../layout/units.ts';
import { spanOf } from '../../wgsl/shader.ts';
import { forEachPart, partsOf, spacingOf } from '../parts.ts';
import type { Region, Regions } from '../regions.ts';
import { isAtomic, type Site, writes } from '../rewrite/accesses.ts';
import type { Probe } from '../rewrite/hooks.ts';
import type { Variable } from '../rewrite/references.ts';
import type { Pass, Session } from '../session.ts';
import type { Target } from '../target.ts';
import type { Race } from './faults.ts';
import { ACROSS, DISCARDED, MAX_EPOCH_BITS, shadowCode, WRITE_WRITE } from './shadow.ts';
import { Tallies } from './tallies.ts';

/** Shadows for 2^26 elements. Larger buffers are checked a window at a time. */
const MAX_SHADOW_BYTES = 512 * MiB;
/** The shadows of workgroup memory are reused by each slice of a dispatch. */
const MAX_SLICE_BYTES = 32 * MiB;
const MAX_EPOCH_PASSES = 64;

const EPOCHS: Partial<Record<string, string>> = { workgroup: '$epoch.x', storage: '$epoch.y', texture: '$epoch.z' };

const bitsFor = (count: number): number => Math.ceil(Math.log2(count));

/** A variable that the kernel writes, other than with atomics. */
interface Watched {
  readonly variable: Variable;
  /** Numbered from 1, those that only read first. */
  readonly sites: readonly Site[];
  readonly reads: number;
  readonly bits: number;
  /** No two of its scalars and vectors start within so many bytes. Each such step is a cell, with a shadow. */
  readonly grain: number;
  readonly cells: number;
  /** The words of shadow for each cell. */
  readonly words: number;
}

/** Finds pairs of accesses that nothing orders. See shadow.ts. */
export class Races implements Probe {
  readonly declarations: string;
  readonly atExit: string;
  /** The first epoch that is checked, and then each variable's window: its first cell, how many, and their shadow. */
  readonly settings: number;
  readonly untraced: Problem[] = [];
  readonly #watched: Watched[] = [];
  readonly #tallies: Tallies<Site>;
  /** The last epoch, if one pass cannot hold them all, and then a flag for each site whose racing stores differed. */
  readonly #flags: Region;
  readonly #shadow: Region;
  readonly #perSlice?: Pass['perSlice'];
  readonly #laneBits: number;
  readonly #epochBits: number;

  /**
   * It takes the rest of the records, so it comes last.
   * @param comparesValues whether to double the shadows, so as to tell stores of one same value
   */
  constructor(
    private readonly target: Target,
    regions: Regions,
    room: number,
    private readonly comparesValues: boolean,
  ) {
    const groups = product(target.workgroups);
    this.#laneBits = bitsFor(product(target.workgroupSize));
    for (const variable of target.memories.keys()) this.#watch(variable);
    this.#epochBits = Math.min(MAX_EPOCH_BITS, ...this.#watched.map(({ bits }) => 32 - 2 * bits - this.#laneBits));
    this.settings = 1 + this.#watched.length;
    const sites = this.#watched.flatMap((it) => it.sites);
    this.#tallies = new Tallies(regions, sites, 2 * ACROSS);
    this.#flags = regions.take(1 + target.accesses.sites.length);
    this.declarations = shadowCode(this.#laneBits, this.#epochBits, comparesValues);
    this.atExit = [...new Set(this.#watched.map(({ variable }) => EPOCHS[variable.space]))]
      .map((epoch) => `if (${epoch} >= ${2 ** this.#epochBits}u) { atomicMax(&$words[${this.#flags.at}], ${epoch}); }`)
      .join('\n');

    const words = (inWorkgroup: boolean): number =>
      sum(this.#watched.filter((it) => isInWorkgroup(it) === inWorkgroup).map((it) => it.cells * it.words));
    if (words(true) > 0) {
      const bytes = Math.min(MAX_SLICE_BYTES, (room - regions.bytes) / 2);
      const workgroups = clamp(Math.floor(bytes / 4 / words(true)), 1, groups);
      this.#perSlice = { region: regions.take(workgroups * words(true)), workgroups };
    }
    const spare = clamp(room - regions.bytes - 1024, 1024, MAX_SHADOW_BYTES);
    this.#shadow = regions.take(Math.min(words(false), Math.floor(spare / 4)));
  }

  readonly onPromptVerdict = (site: Site): string => {
    if (!this.#tallies.has(site)) return '';
    const number = this.#watched.findIndex(({ variable }) => variable === site.variable);
    const watched = this.#watched[number]!;
    const { sites, reads, bits, grain } = watched;
    const { form, reference, type } = site.access;
    const window = `$settings.tool[${1 + number}]`;
    const slice = isInWorkgroup(watched) ? `($group - $limits.y) * ${window}.w` : '0u';
    const shadow = `$Shadow(${window}.xyz + vec3u(0u, 0u, ${slice}), ${grain}u, ${!isInWorkgroup(watched)}, ${reads}u, ${bits}u)`;
    const epoch = `${EPOCHS[site.variable.space]} - $settings.tool[0].x`;
    const visit = `$Visit(${sites.indexOf(site) + 1}u, ${epoch}, !discarded, hash, ${this.#flags.at + 1 + site.id}u)`;
    // To touch a component is to touch its vector.
    const whole = reference.vector ?? this.target.typeAt(site);
    const start = reference.vector ? `place.offset & ~${whole.align - 1}u` : 'place.offset';
    // The limits end in a zero that the compiler cannot see, which keeps it from unrolling the loop over the parts.
    const step = spacingOf(whole) ? `${spacingOf(whole)}u + $limits.w` : `${whole.size}u`;
    const isHashed = this.comparesValues && writes(site) && form !== 'update';
    return `if (place.fault == 0u) {
  var hash = 0u;
  ${isHashed ? `hash = $hash(place.offset + 1u); ${forEachPart(type, '0u', 'value', mixIn)} hash |= 1u;` : ''}
  let start = ${start};
  let found = $watch(${shadow}, ${visit}, start, start + ${whole.size}u, ${step});
  if (found.x != 0u) { ${this.#tallies.note(site, 'found.z', 'found')} }
}`;
  };

  /** Runs as many passes as it takes to cover every cell and epoch. */
  async run(session: Session, pass: Pass): Promise<Race[]> {
    const races: Race[] = [];
    const fresh = [...pass.fresh, this.#tallies.region, this.#flags, this.#shadow];
    const span = 2 ** this.#epochBits;
    for (const windows of this.#windows()) {
      for (let epoch = 0, last = 0; epoch <= last; epoch += span) {
        if (epoch === MAX_EPOCH_PASSES * span) {
          const message = `races within a workgroup are checked only up to its first ${formatNumber(epoch)} barriers`;
          this.untraced.push({ ...this.target.launch.entry.span, message });
          break;
        }
        await session.run({ ...pass, fresh, perSlice: this.#perSlice, settings: [epoch, 0, 0, 0, ...windows] });
        const flags = await session.read(this.#flags);
        races.push(...(await this.#read(session, flags.subarray(1))));
        last = flags[0]!;
      }
    }
    return races;
  }

  #watch(variable: Variable): void {
    // `workgroupUniformLoad` has a barrier on each side, and the store of an update races wherever its load would.
    const all = this.target.shared.filter(
      (site) =>
        site.variable === variable &&
        !isAtomic(site) &&
        site.access.form !== 'uniform' &&
        site.kind === site.access.kinds.at(-1),
    );
    if (!all.some(writes)) return;
    const reading = all.filter((site) => !writes(site));
    const bits = bitsFor(all.length + 1);
    const skip = (message: string): number => this.untraced.push({ ...spanOf(variable.node), message });
    if (2 * bits + this.#laneBits > 31) return void skip(`${variable.name} has too many accesses to check for races`);
    const inWorkgroup = variable.space === 'workgroup';
    if (!inWorkgroup && 2 * bits + bitsFor(product(this.target.workgroups)) > 32) {
      skip(`races on ${variable.name} are missed between workgroups a multiple of 2^${32 - 2 * bits} apart`);
    }
    const sizes = all.flatMap((site) => partsOf(site.access.reference.vector ?? this.target.typeAt(site)));
    const grain = 2 ** bitsFor(sizes.reduce((least, { size }) => Math.min(least, size), 16));
    this.#watched.push({
      variable,
      sites: [...reading, ...all.filter(writes)],
      reads: reading.length,
      bits,
      grain,
      cells: ceilDiv(this.target.memories.get(variable)!.bytes, grain),
      words: (inWorkgroup ? 1 : 2) * (this.comparesValues ? 2 : 1),
    });
  }

  /** The settings of each variable, for each pass. Workgroup memory is checked whole in the first. */
  *#windows(): Generator<number[]> {
    const done = this.#watched.map(() => 0);
    const slice = this.#perSlice;
    do {
      let [inSlice, inShadow] = [0, 0];
      yield this.#watched.flatMap((watched, i) => {
        const [from, { cells, words }] = [done[i]!, watched];
        if (slice && isInWorkgroup(watched)) {
          done[i] = cells;
          inSlice += cells * words;
          return [0, cells - from, slice.region.at + inSlice - cells * words, slice.region.words / slice.workgroups];
        }
        const count = Math.min(cells - from, Math.floor((this.#shadow.words - inShadow) / words));
        done[i] = from + count;
        inShadow += count * words;
        return [from, count, this.#shadow.at + inShadow - count * words, 0];
      });
    } while (this.#watched.some(({ cells }, i) => done[i]! < cells));
  }

  async #read(session: Session, differed: Uint32Array): Promise<Race[]> {
    return (await this.#tallies.read(session)).map(({ key: site, kind, count, invocation, details }) => {
      const other = this.#watched.find(({ variable }) => variable === site.variable)!.sites[details[0] - 1]!;
      return {
        kind: 'race',
        site,
        other,
        count,
        invocation,
        offset: details[1],
        acrossWorkgroups: kind >= ACROSS,
        discarded: kind % ACROSS === DISCARDED,
        sameValue: this.comparesValues && kind % ACROSS === WRITE_WRITE && !differed[site.id] && !differed[other.id],
      };
    });
  }
}

const isInWorkgroup = ({ variable }: Watched): boolean => variable.space === 'workgroup';

/** WGSL that mixes a scalar or a vector into `hash`. */
function mixIn(type: ElementType, _: string, value: string): string {
  const lanes = type.kind === 'vector' ? Array.from({ length: type.length! }, (_, i) => `${value}[${i}]`) : [value];
  const isFloat = ('element' in type ? type.element : type).name.startsWith('f');
  return lanes
    .map((lane) => `hash = $hash(hash ^ ${isFloat ? `bitcast<u32>(f32(${lane}))` : `u32(${lane})`});`)
    .join(' ');
}
