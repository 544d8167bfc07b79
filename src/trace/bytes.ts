import { encodePass } from '../device/dispatch.ts';
import { linearDispatch, linearEntry, program } from '../device/pipelines.ts';
import { submitAndRead } from '../device/submit.ts';
import type { ByteCounts } from '../kernel/bench/bench.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import { ceilDiv, gcd, sum } from '../layout/arithmetic.ts';
import { SourceError } from '../layout/errors.ts';
import type { RunPlan } from '../plan/plan.ts';
import { launchOf } from './launch.ts';
import { dataBytesOf, forEachPart, partsOf } from './parts.ts';
import { countAt, type Region, Regions } from './regions.ts';
import { reads, type Site, writes } from './rewrite/accesses.ts';
import type { Instrument } from './rewrite/hooks.ts';
import type { Variable } from './rewrite/references.ts';
import { Session, type TraceRig, UntraceableError } from './session.ts';
import { type Launch, Target } from './target.ts';

/** Invocations spread their counts over this many copies, so that few wait on one word. */
const STRIPES = 256;

/** A figure for bytes is not worth a longer wait. */
const PATIENCE_MS = 20_000;

/** One bit for each `grain` bytes of a variable. */
interface Bitmap extends Region {
  readonly variable: Variable;
  readonly grain: number;
  readonly test: typeof reads;
}

/** Counts the bytes that one dispatch of a plan moves. Undefined where some access cannot be followed. */
export async function measureBytes(rig: TraceRig, plan: RunPlan): Promise<ByteCounts | undefined> {
  using inputs = await Inputs.create(rig.device, plan);
  return await countBytes(rig, launchOf(inputs));
}

/** The same, for any launch. */
export async function countBytes(rig: TraceRig, launch: Launch): Promise<ByteCounts | undefined> {
  const target = new Target(launch);
  if (target.accesses.references.untraced.length > 0) return undefined;
  const counter = new ByteCounter(target);
  try {
    using session = await Session.open(rig, target, counter);
    const everything = { at: 0, words: counter.regions.bytes / 4 };
    await session.run({ message: 'Counting bytes', fresh: [everything], patienceMs: PATIENCE_MS });
    return await counter.read(session);
  } catch (error) {
    if (error instanceof UntraceableError || error instanceof SourceError) return undefined;
    throw error;
  }
}

/** Marks each byte that is touched in a bitmap, and has each invocation add up what it asks for. */
class ByteCounter implements Instrument {
  readonly regions = new Regions();
  readonly declarations = /* wgsl */ `
var<private> $requested: u32;
// Most marks are already there, and a load is far cheaper than an update that others wait on.
fn $mark(bitmap: u32, bit: u32, count: u32) {
  let mask = ((1u << count) - 1u) << (bit % 32u);
  if ((atomicLoad(&$words[bitmap + bit / 32u]) & mask) != mask) { atomicOr(&$words[bitmap + bit / 32u], mask); }
}`;
  readonly atExit: string;
  readonly #variables: Variable[];
  /** Striped counts: of the bytes requested, and then of each binding's accesses out of bounds. */
  readonly #counts: Region;
  readonly #bitmaps: Bitmap[] = [];

  constructor(private readonly target: Target) {
    const { sites } = target.accesses;
    this.#variables = [...target.memories.keys()].filter(({ space }) => space !== 'workgroup');
    this.#counts = this.regions.take(2 * STRIPES * (1 + this.#variables.length));
    this.atExit = `if ($requested > 0u) { ${this.#add(0, '$requested')} }`;
    for (const variable of this.#variables) {
      for (const test of [reads, writes]) {
        const own = sites.filter((site) => site.variable === variable && test(site));
        if (own.length === 0) continue;
        // Every part starts at a multiple of its alignment, so never straddles two words of a bitmap.
        const grain = own
          .flatMap((site) => partsOf(target.typeAt(site)).map(({ size }) => (size % 3 ? size : size / 3)))
          .reduce(gcd);
        const words = ceilDiv(target.memories.get(variable)!.bytes, 32 * grain);
        this.#bitmaps.push({ ...this.regions.take(words), variable, grain, test });
      }
    }
  }

  readonly onAccess = (site: Site): string => {
    const { variable } = site;
    const bitmaps = this.#bitmaps.filter((bitmap) => bitmap.variable === variable && bitmap.test(site));
    if (bitmaps.length === 0) return '';
    const type = this.target.typeAt(site);
    const marks = forEachPart(type, 'place.offset', '', ({ size }, offset) => {
      const mark = bitmaps
        .map(({ at, grain }) => `$mark(${at}u, (${offset}) / ${grain}u, ${size / grain}u);`)
        .join(' ');
      const padding = this.target.inPadding(variable, offset);
      return padding ? `if (!${padding}) { ${mark} }` : mark;
    });
    const bytes = variable.space === 'uniform' ? 0 : dataBytesOf(type) * bitmaps.length;
    return `if (place.fault == 0u) { $requested += ${bytes}u; ${marks} }`;
  };

  readonly onVerdict = ({ variable }: Site): string => {
    const number = this.#variables.indexOf(variable);
    return number < 0 ? '' : `if (place.fault != 0u && !discarded) { ${this.#add(1 + number, '1u')} }`;
  };

  async read(session: Session): Promise<ByteCounts> {
    const counts = await session.read(this.#counts);
    const count = (number: number): number =>
      sum(Array.from({ length: STRIPES }, (_, stripe) => countAt(counts, 2 * (number * STRIPES + stripe))));
    const bits = await countBits(session, this.#bitmaps);
    const distinct = (variable: Variable, test: typeof reads): number =>
      sum(this.#bitmaps.map((it, i) => (it.variable === variable && it.test === test ? bits[i]! * it.grain : 0)));
    const bindings = this.#variables.map((variable, i) => ({
      name: variable.name,
      read: distinct(variable, reads),
      written: distinct(variable, writes),
      outOfBounds: count(1 + i),
    }));
    const moved = bindings.filter((_, i) => this.#variables[i]!.space !== 'uniform');
    return { bytes: sum(moved.map(({ read, written }) => read + written)), requestedBytes: count(0), bindings };
  }

  #add(number: number, amount: string): string {
    return `$add(${this.#counts.at + 2 * STRIPES * number}u + $invocation % ${STRIPES}u * 2u, ${amount});`;
  }
}

const THREADS = 64;
const WORDS_PER_THREAD = 64;

const COUNT_BITS = /* wgsl */ `
struct Job { at: u32, words: u32, slot: u32 }
@group(0) @binding(0) var<storage, read> records: array<u32>;
@group(0) @binding(1) var<storage, read> job: Job;
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>>;
${linearEntry(THREADS)}
  var bits = 0u;
  let start = group * ${THREADS * WORDS_PER_THREAD};
  for (var i = start + lane; i < min(start + ${THREADS * WORDS_PER_THREAD}, job.words); i += ${THREADS}) {
    bits += countOneBits(records[job.at + i]);
  }
  if (bits > 0) { atomicAdd(&totals[job.slot], bits); }
}`;

async function countBits({ arena, records }: Session, regions: readonly Region[]): Promise<Uint32Array> {
  const { device } = arena;
  const totals = arena.buffer(4 * (regions.length + 1));
  const counter = program(device, 'count bits', () => COUNT_BITS);
  const bytes = await submitAndRead(device, totals.size, (encoder, staging) => {
    const dispatches = regions.map(({ at, words }, slot) => {
      const bindings = [records, arena.upload(Uint32Array.of(at, words, slot)), totals].map((buffer) => ({ buffer }));
      return linearDispatch(device, counter, bindings, ceilDiv(words, THREADS * WORDS_PER_THREAD));
    });
    encodePass(encoder, dispatches);
    encoder.copyBufferToBuffer(totals, 0, staging, 0, totals.size);
  });
  return new Uint32Array(bytes);
}
