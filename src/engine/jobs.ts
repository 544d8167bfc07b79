import type { JobApi } from '../protocol/jobs.ts';
import { benchJobs } from './bench.ts';
import type { Handlers } from './engine.ts';

export const handlers: Handlers<JobApi> = { ...benchJobs };
