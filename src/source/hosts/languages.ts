/** The file extensions of the languages whose strings can hold WGSL. */
export const HOSTS = {
  script: ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'],
  page: ['html', 'htm', 'vue', 'svelte'],
  rust: ['rs'],
  cpp: ['cpp', 'cc', 'cxx', 'c', 'h', 'hpp', 'hh', 'hxx', 'mm', 'cu'],
} as const;

export type Host = keyof typeof HOSTS;

/** Undefined for any other file, which is taken to be a shader. */
export function hostOf(path: string): Host | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase();
  return (Object.keys(HOSTS) as Host[]).find((host) => HOSTS[host].some((each) => each === extension));
}

const ONLY_WGSL =
  /@(?:compute|vertex|fragment)\b|@(?:group|binding|workgroup_size)\s*\(|\bvar\s*<\s*(?:storage|uniform|immediate|workgroup|private)\b/;
const STRUCT = /\bstruct\s+\S+\s*\{[^{}]{0,999}?:\s*(?:[fiu]32|f16|vec\d|mat\d|array<|atomic<)/;
/** Rust writes its own structs as WGSL does, so those count only where a string may hold them. */
const RUST_STRING = /\br#*"|"[\s\\]*struct\b/;

/** A quick test of a string, or of a whole file in a host's language. */
export const mayBeWgsl = (text: string, host?: Host): boolean =>
  ONLY_WGSL.test(text) || ((host !== 'rust' || RUST_STRING.test(text)) && STRUCT.test(text));
