import { own } from '../formats/run-settings.ts';
import { GpuMemoryError, type Problem } from '../layout/errors.ts';
import { MAX_SOURCE_LENGTH } from '../wgsl/syntax.ts';
import { declaredIn, NAMES } from './code.ts';
import { FileError } from './errors.ts';
import type { FileProblem, Files, Place, SourceFile } from './files.ts';
import { type MappedText, type Replacement, spanOfMatch } from './text.ts';

/** Values from outside a shader, as they are to be written into it. `false` also leaves a condition unset. */
export type Defines = Readonly<Record<string, string | number | boolean>>;

/** Ten times what a 20,000-line shader with a macro on every line takes, and spent in about a second. */
const MAX_STEPS = 200_000;
/** Text that is put in may be put in again, so more passes through than comes out. */
const MAX_TEXT = 4 * MAX_SOURCE_LENGTH;
/** C promises 15 levels of includes and 63 of brackets. */
export const MAX_DEPTH = 100;

const STAND_IN = /gpumem_missing(\d+)_/g;
/** Stand-ins that start a statement or a declaration, with nothing after them that could continue one. */
const LONE_STAND_INS = /(?<![^;{}])(?:\s*gpumem_missing\d+_)+(?=[ \t]*(?:[\r\n@}]|$)|\s+[a-z])/g;

const GAP = /\/\*gpumem_gap(\d+)\*\//g;

export const isStandIn = (name: string): boolean => name.search(STAND_IN) >= 0;

export const GIVE_IT = 'give it under `defines:`';

export const setOneOf = (flags: readonly string[]): string =>
  `under \`defines:\`, set ${flags.length > 1 ? 'one of ' : ''}${flags.join(', ')}`;

/** What the steps of one expansion share: its values, its files, its budget and what has gone wrong. */
export class Context {
  readonly problems: FileProblem[] = [];
  /** The names whose values were asked for. */
  readonly asked = new Set<string>();
  /** The conditions that were tested and not set. */
  readonly unset = new Set<string>();
  /** The macros whose #define a condition ruled out. */
  readonly skippedMacros = new Set<string>();
  /** Whether code is missing that may declare any name. */
  incomplete = false;
  readonly #standIns: { name: string; place: Place }[] = [];
  readonly #skipped: { code: string; condition: string }[] = [];
  readonly #conditionsOf = new Map<string, Set<string>>();
  readonly #read = new Map<string, SourceFile | undefined>();
  #steps = 0;
  #text = 0;

  constructor(
    readonly defines: Defines,
    readonly files: Files,
  ) {}

  value(name: string): string | undefined {
    this.asked.add(name);
    return own(this.defines, name)?.toString();
  }

  isSet(name: string): boolean {
    const value = this.value(name);
    if (value === undefined) this.unset.add(name);
    return value !== undefined && value !== 'false';
  }

  report(place: Place, message: string): void {
    this.problems.push({ ...place, message });
  }

  /** For a file, which the host may well find where we cannot. */
  reportNotFound(place: Place, message: string): void {
    this.incomplete = true;
    this.problems.push({ ...place, isGap: true, message });
  }

  /** Does a step that leaves code out. If it meets a problem, gives a comment to mark the place with. */
  markingGap(step: () => void): string {
    const before = this.problems.length;
    step();
    return this.problems.length > before ? `/*gpumem_gap${before}*/` : '';
  }

  /** The marked places, where members of a struct may be missing. */
  gapsIn(wgsl: string): Problem[] {
    return [...wgsl.matchAll(GAP)].flatMap((match) => {
      const problem = this.problems[Number(match[1])];
      return problem ? { ...spanOfMatch(match), message: problem.message } : [];
    });
  }

  /** A message with the name of each missing value in place of its stand-in. */
  withoutStandIns(message: string): string {
    return message.replace(STAND_IN, (whole, index) => this.#standIns[Number(index)]?.name ?? whole);
  }

  reportMissing(name: string, place: Place): void {
    this.problems.push({ ...place, missing: name, isGap: true, message: `${name} has no value: ${GIVE_IT}` });
  }

  /** Remembers code that a condition ruled out, in case what it declares is missed. */
  noteSkipped(code: string, condition: string): void {
    this.#skipped.push({ code, condition });
  }

  get hasSkipped(): boolean {
    return this.#skipped.length + this.#conditionsOf.size > 0;
  }

  /** The conditions that would bring a name's declaration back. */
  conditionsFor(name: string): string[] {
    for (const { code, condition } of this.#skipped.splice(0)) {
      const flags = condition.match(NAMES)?.filter((flag) => this.unset.has(flag)) ?? [];
      for (const declared of declaredIn(code)) {
        if (!this.#conditionsOf.has(declared)) this.#conditionsOf.set(declared, new Set());
        for (const flag of flags) this.#conditionsOf.get(declared)!.add(flag);
      }
    }
    return [...(this.#conditionsOf.get(name) ?? [])];
  }

  /**
   * An identifier to put where a value is missing. The code around it still parses, and the value counts as missing
   * only if the identifier survives comments, conditions and linking.
   */
  standIn(name: string, place: Place): string {
    return `gpumem_missing${this.#standIns.push({ name, place }) - 1}_`;
  }

  /** Whether there were any. */
  reportStandIns(code: string): boolean {
    const found = Array.from(code.matchAll(STAND_IN), ([, index]) => this.#standIns[Number(index)] ?? []).flat();
    for (const { name, place } of found) this.reportMissing(name, place);
    return found.length > 0;
  }

  /** Reports and drops the stand-ins for whole statements or declarations, which would not parse. */
  dropLoneStandIns(text: MappedText): MappedText {
    if (this.#standIns.length === 0) return text;
    const dropped: Replacement[] = [];
    for (const match of text.code.matchAll(LONE_STAND_INS)) {
      this.incomplete = true;
      const by = this.markingGap(() => this.reportStandIns(match[0]));
      for (const { start, end } of Array.from(match[0].matchAll(STAND_IN), spanOfMatch)) {
        dropped.push({ start: match.index + start, end: match.index + end, by });
      }
    }
    return text.replace(dropped);
  }

  /** Accounts for text that a macro, an include or a constant puts in at `place`. */
  spend(place: Place, length: number): void {
    this.#text += length;
    if (++this.#steps > MAX_STEPS) throw FileError.at(place, 'the shader is past the limit of 200,000 substitutions');
    if (this.#text > MAX_TEXT) throw FileError.at(place, 'the shader is past the limit of 16 MiB of substituted text');
  }

  /** The first of some paths that is a file. */
  readFirst(paths: Iterable<string>, place: Place): SourceFile | undefined {
    for (const path of paths) {
      if (!this.#read.has(path))
        this.#read.set(
          path,
          refusingAt(place, () => this.files.read(path)),
        );
      if (this.#read.get(path)) return this.#read.get(path);
    }
    return undefined;
  }

  shadersAround(place: Place): readonly string[] {
    return refusingAt(place, () => this.files.shadersAround(place.file.path));
  }
}

function refusingAt<T>(place: Place, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof GpuMemoryError ? FileError.at(place, error.message) : error;
  }
}
