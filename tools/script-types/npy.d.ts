import type { HostMemory } from 'gpu-memory-explorer';

/** The file's array, in C order. Its element type is known only when the script runs. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
declare const array: HostMemory<any>;
export default array;
