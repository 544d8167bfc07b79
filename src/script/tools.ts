import type { Recorder } from '../inspect/recorder.ts';
import type { Ceiling } from '../kernel/bench/ceiling.ts';
import type { Rig } from '../kernel/bench/rig.ts';
import type { ScriptNews } from '../protocol/script.ts';
import type { AccessModel } from '../protocol/trace.ts';
import type { Lifetime } from './lifetime.ts';
import type { Trails } from './trails.ts';

/** What the engine lends a script. */
export interface Tools {
  readonly rig: Rig;
  readonly model?: Partial<AccessModel>;
  readonly ceiling: (rig: Rig) => Promise<Ceiling>;
  readonly tell: (news: ScriptNews) => void;
}

/** What the parts of one run share. */
export interface Run extends Tools {
  readonly lifetime: Lifetime;
  readonly trails: Trails;
  readonly recorder: Recorder;
}
