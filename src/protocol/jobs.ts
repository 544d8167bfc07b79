import type { BenchJobs } from './bench.ts';
import type { MemoryJobs } from './memory.ts';
import type { ScriptJobs } from './script.ts';
import type { SuiteJobs } from './suite.ts';
import type { TraceJobs } from './trace.ts';

/** Everything that a door can ask the engine to do. A job is written as a function from its input to its output. */
export type JobApi = BenchJobs & MemoryJobs & ScriptJobs & SuiteJobs & TraceJobs;

export type JobName = keyof JobApi;
export type InputOf<Name extends JobName> = Parameters<JobApi[Name]>[0];
export type OutputOf<Name extends JobName> = ReturnType<JobApi[Name]>;
