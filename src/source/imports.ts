import { pattern } from './code.ts';
import type { Place } from './files.ts';

/** One name that WESL's `import` or naga_oil's `#import` brings in. A quoted file name keeps its quotes. */
export interface Import {
  readonly path: readonly string[];
  readonly as: string;
  readonly place: Place;
}

const TOKEN = pattern(/"[^"]*"|NAME|::|[{},]/g);

/** Flattens `a::{b, c::d as e}`, and naga_oil's older `a::b c, d`. */
export function readImports(tree: string, place: Place): Import[] {
  const tokens = [...(tree.match(TOKEN) ?? []), ','];
  const imports: Import[] = [];
  const prefixes: string[][] = [];
  let path: string[] = [];
  let as: string | undefined;
  for (const [i, token] of tokens.entries()) {
    const previous = tokens[i - 1];
    if (token === '::' || token === 'as') continue;
    if (token === ',' || token === '}') {
      if (path.length > 0) imports.push({ path: [...prefixes.flat(), ...path], as: as ?? path.at(-1)!, place });
      if (token === '}') prefixes.pop();
      [path, as] = [[], undefined];
    } else if (previous === 'as') as = token;
    else {
      if (token === '{' || (path.length > 0 && previous !== '::')) prefixes.push(path.splice(0));
      if (token !== '{') path.push(token);
    }
  }
  return imports;
}
