// wesl looks for the `>` of a template list past the bracket that closes around its `<`, and so refuses
// `f(g(a < b), c > d)`. Its parser makes its own stream, so the mend goes on the prototype.
import { WeslStream } from 'wesl/core';

/** What wesl keeps private. */
interface Scanner {
  readonly stream: { reset(offset: number): void };
  nextRawSymbol(): { readonly text: string } | null;
}

/** No type nests deeper than 255. To look further from every `<` would take quadratic time. */
const MAX_ANGLES = 1000;

/** WGSL's template list discovery, for the `<` that ends at `offset`. */
function isTemplateStart(this: Scanner, offset: number): boolean {
  this.stream.reset(offset);
  let [angles, brackets] = [1, 0];
  for (let symbol; angles > 0 && brackets >= 0 && (symbol = this.nextRawSymbol()?.text);) {
    if (symbol === ';' || symbol === '{' || symbol === ':' || symbol === '=') return false;
    if (symbol === '(' || symbol === '[') brackets++;
    else if (symbol === ')' || symbol === ']') brackets--;
    else if (brackets > 0) continue;
    else if (symbol === '&&' || symbol === '||' || symbol === '==' || symbol === '!=') return false;
    else if (symbol === '<') angles++;
    else if (symbol.startsWith('>')) angles -= symbol.startsWith('>>') ? 2 : 1;
    if (angles > MAX_ANGLES) return false;
  }
  return angles <= 0;
}

export const mendTemplateDiscovery = (): void => void Object.assign(WeslStream.prototype, { isTemplateStart });
