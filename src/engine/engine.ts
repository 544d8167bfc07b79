import { Arena } from '../device/arena.ts';
import { requestFullDevice } from '../device/request.ts';
import { DeviceError } from '../device/scope.ts';
import { submitAndRead } from '../device/submit.ts';
import { createTimer, type Timer } from '../device/timer.ts';
import { benchKernel } from '../kernel/bench/bench.ts';
import { type Ceiling, measureCeiling } from '../kernel/bench/ceiling.ts';
import { PROFILES, type Rig, stage } from '../kernel/bench/rig.ts';
import { compileModule } from '../kernel/compile.ts';
import { chooseKernels } from '../plan/kernels.ts';
import type { BenchJob } from '../protocol/engine.ts';
import type { AdapterReport, BandwidthReport, BenchReport, Runtime } from '../protocol/results.ts';
import { measureBytes } from '../trace/bytes.ts';
import { Shader } from '../wgsl/shader.ts';
import { reportAdapter } from './adapter.ts';

type Checkpoint = Rig['checkpoint'];

/** The jobs that every door calls, on one device. Run one at a time: two would be timing each other. */
export class Engine {
  #ceiling?: Ceiling;

  private constructor(
    readonly device: GPUDevice,
    readonly adapter: AdapterReport,
    private readonly timer: Timer,
  ) {}

  /** Null with no adapter. */
  static async open(gpu: GPU, runtime: Runtime): Promise<Engine | null> {
    const device = await requestFullDevice(gpu);
    return device && Engine.on(device, runtime);
  }

  static async on(device: GPUDevice, runtime: Runtime): Promise<Engine> {
    await proveReadBack(device);
    return new Engine(device, reportAdapter(device, runtime), await createTimer(device));
  }

  async bench(job: BenchJob, checkpoint: Checkpoint = () => {}): Promise<BenchReport> {
    const rig = this.#rig(checkpoint, job.quick);
    // Our parser refuses what is too large to try. After that the compiler speaks first: its errors are the better ones.
    const shader = new Shader(job.source);
    const module = await compileModule(this.device, job.source);
    const kernels = chooseKernels(job, shader);

    const share = (this.#ceiling ? 1 : 0.85) / kernels.length;
    const results = [];
    for (const [i, kernel] of kernels.entries()) {
      results.push(await benchKernel(stage(rig, i * share, (i + 1) * share), module, kernel, measureBytes));
    }
    const ceiling = this.#ceiling ?? (await measureCeiling(stage(rig, 0.85, 1)));
    if (!rig.quick) this.#ceiling = ceiling;
    return {
      adapter: this.adapter,
      results: results.map((result) => ({ ...result, peakGbPerSecond: ceiling.gbPerSecond })),
    };
  }

  async bandwidth(checkpoint: Checkpoint = () => {}): Promise<BandwidthReport> {
    this.#ceiling = await measureCeiling(this.#rig(checkpoint));
    return { adapter: this.adapter, ...this.#ceiling };
  }

  #rig(checkpoint: Checkpoint, quick = false): Rig {
    const profile = this.adapter.software ? PROFILES.software : PROFILES.hardware;
    return { device: this.device, timer: this.timer, profile, quick, checkpoint };
  }
}

/** Dawn under Electron, and Dawn's null backend, both give a device that cannot bring a word back. */
async function proveReadBack(device: GPUDevice): Promise<void> {
  const word = 0x600dcafe;
  using arena = new Arena(device);
  const buffer = arena.upload(Uint32Array.of(word));
  const bytes = await submitAndRead(device, 4, (encoder, staging) =>
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, 4),
  );
  if (new Uint32Array(bytes)[0] !== word) throw new DeviceError('the device does not return what was written to it');
}
