import type { JobApi } from '../protocol/jobs.ts';
import { benchJobs } from './bench.ts';
import type { Handlers } from './engine.ts';
import { memoryJobs } from './memory.ts';
import { scriptJobs } from './script.ts';
import { suiteJobs } from './suite.ts';
import { traceJobs } from './trace.ts';

export const handlers: Handlers<JobApi> = { ...benchJobs, ...memoryJobs, ...scriptJobs, ...suiteJobs, ...traceJobs };
