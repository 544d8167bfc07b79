export {
  ACCESS_MODELS,
  type AccessModel,
  type Advice,
  type Finding,
  type SiteReport,
  type Totals,
  type TraceResult,
} from '../protocol/trace.ts';
export { trace, type TraceOptions } from './kernel.ts';
export { UntraceableError } from './session.ts';
