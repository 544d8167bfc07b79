import { Arena } from '../device/arena.ts';
import { requestFullDevice } from '../device/request.ts';
import { DeviceError } from '../device/scope.ts';
import { readBuffer } from '../device/submit.ts';
import { createTimer, type Timer } from '../device/timer.ts';
import { type Ceiling, measureCeiling } from '../kernel/bench/ceiling.ts';
import { PROFILES, type Rig } from '../kernel/bench/rig.ts';
import type { AdapterReport, Runtime } from '../protocol/results.ts';
import { reportAdapter } from './adapter.ts';
import type { JobContext } from './job.ts';

export type Checkpoint = Rig['checkpoint'];

/** What does each of the protocol's `Jobs`. */
export type Handlers<Jobs> = {
  readonly [Name in keyof Jobs]: Jobs[Name] extends (input: infer Input) => infer Output
    ? (input: Input, engine: Engine, checkpoint: Checkpoint, job: JobContext) => Output | Promise<Output>
    : never;
};

/** One device, and what its jobs share. Run them one at a time: two would be timing each other. */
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

  /** Measured once, unless only quickly. */
  async ceiling(rig: Rig, { afresh = false } = {}): Promise<Ceiling> {
    const ceiling = (!afresh && this.#ceiling) || (await measureCeiling(rig));
    if (!rig.quick) this.#ceiling = ceiling;
    return ceiling;
  }

  rig(checkpoint: Checkpoint = () => {}, quick = false): Rig {
    const profile = this.adapter.software ? PROFILES.software : PROFILES.hardware;
    return { device: this.device, timer: this.timer, profile, quick, checkpoint };
  }
}

/** Dawn under Electron, and Dawn's null backend, both give a device that cannot bring a word back. */
async function proveReadBack(device: GPUDevice): Promise<void> {
  const word = 0x600dcafe;
  using arena = new Arena(device);
  const buffer = arena.upload(Uint32Array.of(word));
  const bytes = await readBuffer(device, buffer, 0, 4);
  if (new Uint32Array(bytes)[0] !== word) throw new DeviceError('the device does not return what was written to it');
}
