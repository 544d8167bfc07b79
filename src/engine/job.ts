import type { Realm } from '../script/realm.ts';

/** What a job that outlasts its checkpoints needs. */
export interface JobContext {
  /** Aborted when the door cancels the job. Its reason is what to throw. */
  readonly signal: AbortSignal;
  /** Gives the door's `onNews` something, ahead of the job's outcome. */
  readonly tell: (news: unknown) => void;
  readonly realm: Realm;
}
