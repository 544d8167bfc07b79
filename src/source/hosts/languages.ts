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

/** A quick test, which no file that holds WGSL fails. */
export const HAS_WGSL =
  /@(?:compute|vertex|fragment)\b|@(?:group|binding|workgroup_size)\s*\(|\bvar\s*<\s*(?:storage|uniform|workgroup|private)\b|\bstruct\s+\S+\s*\{[^{}]{0,999}?:\s*(?:[fiu]32|f16|vec\d|mat\d|array<|atomic<)/;
