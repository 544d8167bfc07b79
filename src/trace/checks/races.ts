import { ceilDiv, clamp, MiB, product, sum } from '../../layout/arithmetic.ts';
import type { Problem } from '../../layout/errors.ts';
import type { ElementType } from '../../layout/types.ts';
import { formatNumber } from '../../layout/units.ts';
import { spanOf } from '../../wgsl/shader.ts';
import { forEachPart, partsOf } from '../parts.ts';
import type { Region, Regions } from '../regions.ts';
import { isAtomic, type Site, writes } from '../rewrite/accesses.ts';
import type { Probe } from '../rewrite/hooks.ts';
import type { Variable } from '../rewrite/references.ts';
import type { Pass, Session } from '../session.ts';
import type { Target } from '../target.ts';
import type { Race } from './faults.ts';
import { MAX_EPOCH_BITS, SHADOW } from './shadow.ts';
import { Tallies } from './tallies.ts';

/** Shadows for 2^26 elements. Larger buffers are checked a window at a time. */
const MAX_SHADOW_BYTES = 512 * MiB;
/** The shadows of workgroup memory are reused by each slice of a dispatch. */
const MAX_SLICE_BYTES = 32 * MiB;
const MAX_EPOCH_PASSES = 64;

/** A tally's kind is one of the first three, plus `ACROSS`. */
const [READ_WRITE, WRITE_WRITE, DISCARDED, ACROSS] = [0, 1, 2, 3];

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
  readonly declarations = SHADOW;
  /** The first epoch that is checked, and then each variable's window: its first cell, how many, and their shadow. */
  readonly settings: number;
  readonly untraced: Problem[] = [];
  readonly #watched: Watched[] = [];
  readonly #tallies: Tallies<Site>;
  /** The last epoch that a pass left out, and then a flag for each site whose racing stores differed. */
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
    const { sites, reads, bits, grain, words } = watched;
    const { form, reference, type } = site.access;
    const stores = writes(site) && form !== 'update';
    const window = `$settings.tool[${1 + number}]`;
    const slice = isInWorkgroup(watched) ? `($group - $limits.y) * ${window}.w` : '0u';

    const parts = forEachPart(
      stores ? type : this.target.typeAt(site),
      'place.offset',
      'value',
      (part, offset, value) => {
        // To touch a component is to touch its vector.
        const start = reference.vector ? `(${offset}) & ~${reference.vector.align - 1}u` : offset;
        const meet = (word: number, epoch: string, owner: string, ownerBits: number, kind: number): string => `
  let met = $meet(at + ${word}u, visit, ${epoch}, ${owner}, ${ownerBits}u);
  if (met.x != 0u) {
    let kind = select(${writes(site) ? `u32(met.x > ${reads}u)` : `${READ_WRITE}u`}, ${DISCARDED}u, discarded);
    $tally(${this.#tallies.at(site, `kind + ${kind}u`)}, vec3u(met.x, ${offset}, 0u));
  }
  ${this.comparesValues && writes(site) ? compare(word + 1, epoch) : ''}`;
        const compare = (word: number, epoch: string): string => {
          const [hash, differs] = stores ? [hashOf(part, offset, value), 0] : ['0u', 2];
          return `if ($clash(at + ${word}u, ${epoch}, ${hash}, u32(met.x > ${reads}u) | ${differs}u)) {
    atomicStore(&$words[${this.#flags.at + 1 + site.id}], 1u);
  }`;
        };
        const within = `
  let epoch = ${EPOCHS[site.variable.space]} - $settings.tool[0].x;
  if (epoch < ${2 ** this.#epochBits}u) { ${meet(0, 'epoch', '$lane', this.#laneBits, 0)} }
  else if (i32(epoch) > 0) { atomicMax(&$words[${this.#flags.at}], ${EPOCHS[site.variable.space]}); }`;
        // Once two workgroups have been here, any write races with one of them, and their epochs do not compare.
        const across = `${meet(words / 2, '0u', '$group', 32 - 2 * bits, ACROSS)} if (met.y == 0u) { ${within} }`;
        return `{
  let cell = (${start}) / ${grain}u - ${window}.x;
  let at = ${window}.z + ${slice} + cell * ${words}u;
  if (cell < ${window}.y) { ${isInWorkgroup(watched) ? within : across} }
}`;
      },
    );
    return `if (place.fault == 0u) { let visit = $Visit(${sites.indexOf(site) + 1}u, ${reads}u, ${bits}u, !discarded); ${parts} }`;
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

/** WGSL for a hash of a scalar or a vector and of where it goes, so that two components of one vector differ. */
function hashOf(type: ElementType, offset: string, value: string): string {
  const lanes = type.kind === 'vector' ? Array.from({ length: type.length! }, (_, i) => `${value}[${i}]`) : [value];
  const { name } = 'element' in type ? type.element : type;
  const bits = (lane: string): string =>
    name === 'f32' || name === 'f16' ? `bitcast<u32>(f32(${lane}))` : `u32(${lane})`;
  return lanes.reduce((hash, lane) => `$hash(${hash} ^ ${bits(lane)})`, `$hash(${offset} + 1u)`);
}
