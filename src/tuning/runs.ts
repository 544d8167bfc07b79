// From a job to runs that are safe to make, each on the inputs that belong to it.
import { own } from '../formats/run-settings.ts';
import type { Point } from '../formats/sweep.ts';
import { Compiler } from '../kernel/bench/compiler.ts';
import type { Rig } from '../kernel/bench/rig.ts';
import { FIRST_SCALE, LAST_SCALE, type Run, settleSize } from '../kernel/bench/size.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { differingNames } from '../measure/comparison.ts';
import { type Fingerprint, fingerprintOf } from '../plan/fingerprint.ts';
import { holding, type Kernel, Program } from '../plan/kernels.ts';
import { inPass } from '../plan/names.ts';
import { SharedBuffers } from '../plan/passes.ts';
import { planRun, type RunPlan } from '../plan/plan.ts';
import type { RunJob } from '../protocol/bench.ts';
import type { Setting } from '../protocol/results.ts';
import { Shader } from '../wgsl/shader.ts';
import { attempt } from '../wgsl/syntax.ts';
import { Outputs } from './outputs.ts';

/** By a kernel's name: the inputs of an earlier run, whose size it keeps if it can. */
type Likenesses = Readonly<Record<string, Fingerprint>>;

/** The guesses that make a plan's inputs. Another kernel can do the same job with a dispatch of its own. */
const inputGuessesOf = ({ guesses }: RunPlan): Setting[] => guesses.filter(({ path }) => path[0] === 'buffers');

/** What some work gives, or why it was refused. */
export const orRefusal = <T>(work: Promise<T>): Promise<T | string> =>
  work.catch((error: unknown) => {
    if (error instanceof GpuMemoryError) return error.message;
    throw error;
  });

export class Runs implements Disposable {
  readonly #runs = new Map<Kernel, Promise<Run>>();
  /** What each pass wrote. */
  readonly #left: Outputs[] = [];
  #pipeline?: Promise<{ readonly scale: number; readonly shared: SharedBuffers }>;

  private constructor(
    readonly program: Program,
    readonly compiler: Compiler,
    private readonly like: Likenesses,
  ) {}

  static async open(device: GPUDevice, job: RunJob, like: Likenesses = {}): Promise<Runs> {
    // Our parser refuses what is too large to try. After that the compiler speaks first: its errors are the better ones.
    const shader = new Shader(job.source);
    const compiler = new Compiler(device);
    await compiler.module(job.source);
    return new Runs(new Program(job, shader), compiler, like);
  }

  /** One of the program's kernels. A variant gets the inputs of the first, and a pass what the earlier ones left. */
  of(rig: Rig, kernel: Kernel): Promise<Run> {
    if (!this.#runs.has(kernel)) this.#runs.set(kernel, this.#make(rig, kernel));
    return this.#runs.get(kernel)!;
  }

  /** The run of that name, at the job's point if it has one. */
  async named(rig: Rig, name: string): Promise<Run> {
    const { kernels, job } = this.program;
    const kernel = kernels.find((candidate) => candidate.name === name);
    if (!kernel) throw new GpuMemoryError(`the shader no longer has ${name}`);
    if (Object.keys(job.point ?? {}).length === 0) return this.of(rig, kernel);
    const written = await orRefusal(this.of(rig, kernel));
    const atPoint = this.at(kernel, job.point!, typeof written === 'string' ? undefined : written.plan);
    return this.prove(rig, atPoint, job.scale ?? FIRST_SCALE);
  }

  /** A kernel at one point of its sweep. Guessed inputs stay those of `written`, unless the point itself changes them. */
  at(kernel: Kernel, point: Point, written: RunPlan | undefined): Kernel {
    const changed = this.program.at(kernel.name, point);
    const inputsOf = ({ settings: { values } }: Kernel): string => JSON.stringify([values.buffers, values.threads]);
    const isFree = written && (written.scales || kernel !== written.kernel);
    return isFree && inputsOf(changed) === inputsOf(kernel) ? holding(changed, inputGuessesOf(written)) : changed;
  }

  /** Any kernel, by itself. */
  prove(rig: Rig, kernel: Kernel, scale?: number, preset?: (plan: RunPlan) => RunPlan): Promise<Run> {
    return settleSize(rig, this.compiler, kernel, scale, preset);
  }

  [Symbol.dispose](): void {
    for (const outputs of this.#left) outputs[Symbol.dispose]();
  }

  async #make(rig: Rig, kernel: Kernel): Promise<Run> {
    const { kind, kernels, block } = this.program;
    const earlier = kernels[kernels.indexOf(kernel) - 1];
    if (kind === 'entries' || (kind === 'variants' && !earlier)) return this.prove(rig, kernel, this.#scaleOf(kernel));
    if (kind === 'variants') {
      const { plan } = await this.of(rig, kernels[0]!);
      return this.prove(rig, holding(kernel, inputGuessesOf(plan)), plan.scale);
    }

    const { scale, shared } = await (this.#pipeline ??= this.#sizePasses(rig));
    if (earlier) {
      const run = await this.of(rig, earlier);
      const outputs = await Outputs.of(rig.device, run);
      this.#left.push(outputs);
      shared.note(run.plan, (name) => outputs.all.get(name)?.buffer);
    }
    try {
      return await this.prove(rig, shared.fit(kernel), scale, (plan) => shared.preset(plan, block));
    } catch (error) {
      throw inPass(block, kernel.pass, kernel.entry.shader.source, error);
    }
  }

  /** The size at which a kernel has the inputs of its earlier run, if there is one. */
  #scaleOf(kernel: Kernel): number | undefined {
    const wanted = own(this.like, kernel.name);
    for (let scale = FIRST_SCALE; wanted && scale <= LAST_SCALE; scale += 2) {
      const plan = planRun(kernel, scale);
      if (differingNames(wanted, fingerprintOf(plan)).length === 0) return scale;
      if (!plan.scales) break;
    }
    return this.program.job.scale;
  }

  async #sizePasses(rig: Rig): Promise<{ scale: number; shared: SharedBuffers }> {
    const scale = await this.#scaleOfPasses(rig);
    // A pass that cannot be planned says so when its turn comes.
    const plans = this.program.kernels.map((kernel) => attempt(() => planRun(kernel, scale)));
    return { scale, shared: new SharedBuffers(plans.filter((plan): plan is RunPlan => !(plan instanceof Error))) };
  }

  /** The largest size that suits every pass. */
  async #scaleOfPasses(rig: Rig): Promise<number> {
    const { kernels } = this.program;
    const known = this.#scaleOf(kernels[0]!);
    if (known !== undefined) return known;
    const scales = [];
    for (const kernel of kernels) {
      // On inputs that no earlier pass made, a pass may well fail. It then has no say.
      const proven = await orRefusal(this.prove(rig, kernel));
      if (typeof proven !== 'string' && proven.plan.scales) scales.push(proven.plan.scale);
    }
    return scales.length > 0 ? Math.min(...scales) : FIRST_SCALE;
  }
}
