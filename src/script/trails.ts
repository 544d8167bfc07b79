import { originalPositionFor, sourceContentFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Position, ScriptJob } from '../protocol/script.ts';

/** The name of a script's code in stack traces. Its first line is ours. */
export const SCRIPT_URL = 'gpumem-script';

const FRAME = new RegExp(`^ +at .*\\b${SCRIPT_URL}:(\\d+):(\\d+)\\)?$`, 'gm');

/** How far to read on a line, which in minified code may be the whole file. */
const REACH = 200;
const NAME = '[\\p{ID_Continue}$]+';
/** `name =`, `name: Type =` or `{ name:`, and then whatever leads up to the callee. */
const ASSIGNED = new RegExp(
  `(?:(${NAME})\\s*(?::[^=;]+)?=|(?:^|[{,])\\s*(${NAME}):)\\s*(?:await\\s+)?(?:new\\s+)?(?:${NAME}\\.)*$`,
  'u',
);

/** Whether the call of `callee` that is under way was made by a script itself. */
export function isCalledByScript(callee: (...args: never[]) => unknown): boolean {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, callee);
  return trace.stack.split('\n', 2)[1]?.includes(`${SCRIPT_URL}:`) ?? false;
}

/** Leads from stack traces back to the user's own files. Both homes run on V8, so they share its format. */
export class Trails {
  readonly #map: TraceMap;
  readonly #paths: readonly string[];
  readonly #lines = new Map<string, string[]>();

  constructor({ map, paths }: ScriptJob) {
    this.#map = new TraceMap(map);
    this.#paths = paths;
  }

  /** The user's calls that an error was made in, innermost first. */
  of(error: unknown): Position[] {
    return Array.from((error instanceof Error ? (error.stack ?? '') : '').matchAll(FRAME)).flatMap(([, at, from]) => {
      if (Number(at) < 2) return [];
      const { source, line, column } = originalPositionFor(this.#map, {
        line: Number(at) - 1,
        column: Number(from) - 1,
      });
      return source !== null && sourceContentFor(this.#map, source) !== null
        ? { file: this.#paths[Number(source)]!, line, column: column + 1 }
        : [];
    });
  }

  /** The innermost of the user's calls that is under way. */
  here(): Position | undefined {
    return this.of(new Error())[0];
  }

  /** The variable or property that the call at a position is assigned to. */
  assigneeAt(position: Position): string | undefined {
    const before = this.#lineAt(position).slice(Math.max(0, position.column - REACH), position.column - 1);
    const [, variable, property] = ASSIGNED.exec(before) ?? [];
    return variable ?? property;
  }

  /** The arguments of the call at a position as they are written, as far as they are on its line. */
  argumentsAt(position: Position): string[] {
    const tokens = this.#lineAt(position)
      .slice(position.column - 1, position.column + REACH)
      .match(/(['"`])(?:\\.|(?!\1)[^\\])*\1|./gu);
    const texts: string[] = [];
    let [text, depth] = ['', 0];
    for (const token of tokens ?? []) {
      if (')]}'.includes(token)) depth--;
      if (depth === 0 && token === ')') return [...texts, text.trim()];
      if (depth === 1 && token === ',') {
        texts.push(text.trim());
        text = '';
      } else if (depth > 0) text += token;
      if ('([{'.includes(token)) depth++;
    }
    return texts;
  }

  #lineAt({ file, line }: Position): string {
    if (!this.#lines.has(file))
      this.#lines.set(file, sourceContentFor(this.#map, String(this.#paths.indexOf(file)))!.split(/\r\n?|\n/));
    return this.#lines.get(file)![line - 1] ?? '';
  }
}
