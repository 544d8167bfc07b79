// From a job to the kernels that it is about.
import { RunBlock, readDefines } from '../formats/run-block.ts';
import { own, RunSettings } from '../formats/run-settings.ts';
import { axesOf, definesAt, type Point } from '../formats/sweep.ts';
import { ceilDiv } from '../layout/arithmetic.ts';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { RunJob } from '../protocol/bench.ts';
import type { Setting } from '../protocol/results.ts';
import { Edits } from '../wgsl/edits.ts';
import { type EntryPoint, Shader } from '../wgsl/shader.ts';
import { blamePass, namesOf, noSuch, strayNames } from './names.ts';
import { type Changes, changesAt } from './point.ts';
import { Scope } from './scope.ts';

/** An entry point with what the run block says about it. */
export interface Kernel {
  /** The entry point's, with a number where passes repeat one. */
  readonly name: string;
  readonly entry: EntryPoint;
  readonly settings: RunSettings;
  /** Its place among the run block's `passes`. */
  readonly pass?: number;
  /** The shared buffer that a binding gets, where that has another name. */
  readonly bind?: Readonly<Record<string, string>>;
  /** Those of its settings that were guessed for another kernel. */
  readonly held?: readonly Setting[];
}

/** The kernels that a job is about: the one asked for, else those that the run block names, else all. */
export const chooseKernels = (job: RunJob, shader?: Shader): Kernel[] => new Program(job, shader).wanted;

/** A job's shader and run block, read and checked against each other. */
export class Program {
  readonly block: RunBlock;
  /** Variants depend on the first of them and passes on all before, so those come together or not at all. */
  readonly kind: 'entries' | 'variants' | 'passes';
  readonly kernels: readonly Kernel[];

  constructor(
    readonly job: RunJob,
    readonly shader = new Shader(job.source),
  ) {
    const block = (this.block = new RunBlock(job.source, job.config));
    const shaders = new Map<string | undefined, Shader>([[undefined, requireWhole(shader)]]);
    const passes = block.passes.flatMap(({ shader: path, entry }, pass) => {
      const source = path === undefined ? job.source : own(job.shaders, path);
      // The editor checks a run block with no other file at hand.
      if (source === undefined) return [];
      if (!shaders.has(path))
        shaders.set(
          path,
          blamePass(block, pass, source, () => requireWhole(new Shader(source))),
        );
      return { pass, entry: this.#entryOfPass(shaders.get(path)!, entry, pass) };
    });
    const strays = strayNames([...shaders.values()], block, passes.length === block.passes.length);
    if (strays.length > 0) throw new SourceError(strays);

    const has = (names: readonly string[]): boolean => names.length > 0 && names.includes(job.entry ?? names[0]!);
    if (has(passes.map(({ entry }) => entry.name))) {
      this.kind = 'passes';
      this.kernels = passes.map(({ entry, pass }, i) => {
        const earlier = passes.slice(0, i).filter((other) => other.entry.name === entry.name).length;
        const name = earlier > 0 ? `${entry.name} #${earlier + 1}` : entry.name;
        return { ...this.#kernel(entry, {}, name, pass), pass, bind: block.passes[pass]!.bind };
      });
      return;
    }
    this.kind = has(block.variants) ? 'variants' : 'entries';
    const named = job.entry ?? (block.job === 'entry' ? block.get('entry') : undefined);
    const names = this.kind === 'variants' ? new Set(block.variants) : named ? [named] : namesOf(shader.entryPoints);
    if (shader.entryPoints.length === 0) throw new GpuMemoryError('the shader has no @compute entry point');
    this.kernels = [...names].map((name) => this.at(name, {}));
  }

  get wanted(): Kernel[] {
    return this.kernels.filter(({ entry }) => entry.name === (this.job.entry ?? entry.name));
  }

  /** An entry point at one point of the sweep. With an empty point, as it is written. */
  at(name: string, point: Point): Kernel {
    return this.changesAt(name, point).kernel;
  }

  /** The same, with what it takes to get there. The edits are of the shader as it is expanded at that point. */
  changesAt(name: string, point: Point): Changes & { readonly kernel: Kernel } {
    const expansion = own(this.job.expansions, JSON.stringify(definesAt(this.block, point)));
    const written = entryNamed(expansion === undefined ? this.shader : requireWhole(new Shader(expansion)), name);
    const { edits, settings } = changesAt(written, this.block, point);
    const code = new Edits(written.shader.source);
    for (const edit of edits) code.replace(edit, edit.text);
    const entry = edits.length === 0 ? written : entryNamed(requireWhole(new Shader(code.toString())), name);
    const unchanged = this.#kernel(entry, point);
    const changed = (): Kernel => {
      const forRun = settings.filter(({ path }) => path[0] !== 'defines' && path[0] !== 'sweep');
      return forRun.length === 0 ? unchanged : { ...unchanged, settings: unchanged.settings.with(forRun) };
    };
    if (Object.keys(point).length > 0 && !('workgroups' in point)) settings.push(...this.#sameThreads(changed()));
    return { edits, settings, kernel: changed() };
  }

  /** A count of workgroups that is written as plain numbers changes with their size, so that the job does not. */
  #sameThreads({ entry, settings }: Kernel): Setting[] {
    const { workgroups, overrides } = settings.values;
    if (!workgroups || [settings.written.workgroups].flat().some((count) => typeof count === 'string')) return [];
    const base = this.at(entry.name, {});
    const before = base.entry.workgroupSize({ ...overrides, ...base.settings.values.overrides });
    const after = entry.workgroupSize(overrides);
    const value = before.map((side, axis) => ceilDiv((workgroups[axis] ?? 1) * side, after[axis]!));
    while (value.length > workgroups.length && value.at(-1) === 1) value.pop();
    return String(value) === String(workgroups) ? [] : [{ path: ['workgroups'], value }];
  }

  #kernel(entry: EntryPoint, point: Point, name = entry.name, pass?: number): Kernel {
    const { block, job } = this;
    const firsts = Object.fromEntries(axesOf(block).map(({ name, values }) => [name, values[0]!]));
    const fallbacks = { ...firsts, ...readDefines(job.source, job.config) };
    const settings = new RunSettings(block.sectionsFor(entry.name, pass), {
      place: pass === undefined ? entry.span : block.locate(['passes', pass]),
      calculator: (written) => new Scope(entry.shader, written, point, fallbacks).calculate,
      files: job.files,
    });
    const chosen = own(job.settings, name);
    return { name, entry, settings: chosen ? settings.orElse(chosen) : settings };
  }

  #entryOfPass({ entryPoints }: Shader, name: string | undefined, pass: number): EntryPoint {
    const [found, another] = entryPoints.filter((entry) => entry.name === (name ?? entry.name));
    if (found && !another) return found;
    const names = namesOf(entryPoints);
    const message = name
      ? noSuch('compute entry point', name, names)
      : `this pass needs an entry, one of: ${names.join(', ')}`;
    throw this.block.mistake(['passes', pass, 'entry'], message);
  }
}

/** With another kernel's guesses for whatever it leaves open. */
export const holding = (kernel: Kernel, guesses: readonly Setting[]): Kernel => ({
  ...kernel,
  settings: kernel.settings.orElse(guesses),
  held: [...(kernel.held ?? []), ...guesses.filter(({ path }) => !kernel.settings.has(path))],
});

function requireWhole(shader: Shader): Shader {
  if (shader.syntaxErrors.length > 0) throw new SourceError(shader.syntaxErrors);
  return shader;
}

function entryNamed({ entryPoints }: Shader, name: string): EntryPoint {
  const entry = entryPoints.find((candidate) => candidate.name === name);
  if (!entry) throw new GpuMemoryError(noSuch('compute entry point', name, namesOf(entryPoints)));
  return entry;
}
