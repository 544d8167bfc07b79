import type { Span } from '../../layout/errors.ts';
import type { Position, ScriptError } from '../../protocol/script.ts';
import type { FileProblem, Place, SourceFile } from '../../source/files.ts';
import type { OpenShader } from '../../source/open.ts';

/** Less text than this around a word may well be in a file by chance. */
const MIN_CONTEXT = 8;
/** Enough to tell apart two kernels that start alike. */
const MAX_CONTEXT = 2000;

const MAX_CALLERS = 8;

const ownCalls = (trail: readonly Position[]): Position[] =>
  trail.filter(({ file }) => !/[\\/]node_modules[\\/]/.test(file));

/** The files that one bundle was made from, as they were then. */
export class Origins {
  /** By path. */
  readonly code = new Map<string, SourceFile>();
  readonly shaders: OpenShader[] = [];

  constructor(readonly script: SourceFile) {}

  /** The word at a position, or with none the start of the script. */
  placeOf(position?: Position): Place {
    if (!position) return { file: this.script, start: 0, end: 0 };
    const { file: path, column } = position;
    let { line } = position;
    const file = this.code.get(path) ?? this.script;
    const breaks = file.text.matchAll(/\r\n?|\n/g);
    let start = 0;
    for (const { 0: text, index } of breaks) {
      if (--line <= 0) break;
      start = index + text.length;
    }
    start += column - 1;
    return {
      file,
      start,
      end: start + (/^(?:new +)?[\p{ID_Continue}$]+|^./u.exec(file.text.slice(start))?.[0].length ?? 0),
    };
  }

  /** Where an error is to be marked: in the kernel that it is about, or else at the user's innermost call. */
  explain({ message, trail, wgsl }: ScriptError): FileProblem[] {
    const inKernel = wgsl?.problems.flatMap((problem) => {
      const place = this.locate(wgsl.source, problem);
      return place ? { ...place, message: problem.message } : [];
    });
    if (inKernel?.length) return inKernel;
    return [{ ...this.placeOf(ownCalls(trail)[0]), message }];
  }

  /** The calls that led to the place that `explain` gives, innermost first. */
  callersOf(error: ScriptError): Position[] {
    const [{ file, start }] = this.explain(error) as [FileProblem];
    const isMarked = (place: Place): boolean => place.file === file && place.start === start;
    return ownCalls(error.trail)
      .filter((call) => !isMarked(this.placeOf(call)))
      .slice(0, MAX_CALLERS);
  }

  /** Places each span of a kernel's source where it was written, or else at the call that used the kernel. */
  locator(source: string, call?: Position): (span: Span) => Place {
    const places = new Map<string, Place>();
    return (span) => {
      const key = `${span.start} ${span.end}`;
      if (!places.has(key)) places.set(key, this.locate(source, span) ?? this.placeOf(call));
      return places.get(key)!;
    };
  }

  /** Where a span of a kernel's source was written: in an imported shader, or in a string of the script's. */
  locate(source: string, { start, end }: Span): Place | undefined {
    const shader = this.shaders.find(({ wgsl }) => wgsl === source);
    if (shader) return shader.locate({ start, end });

    // A template's values are not in the file, so look for the span's first word, with the most of its surroundings.
    const word = /^(?:\w+|.?)/s.exec(source.slice(start))![0];
    const candidates = [...this.code.values()].flatMap((file) => {
      const found = [];
      for (let at = -1; word && (at = file.text.indexOf(word, at + 1)) >= 0;) {
        const [before, after] = [
          agreement(source, start - 1, file.text, at - 1, -1),
          agreement(source, start, file.text, at, 1),
        ];
        found.push({ file, start: at, end: at + Math.min(end - start, after), score: before + after });
      }
      return found;
    });
    const [best, next] = candidates.sort((a, b) => b.score - a.score);
    return best && best.score >= word.length + MIN_CONTEXT && best.score > (next?.score ?? 0)
      ? { file: best.file, start: best.start, end: best.end }
      : undefined;
  }
}

/** For how many characters a string's value and the text that it was written in agree, going one way. */
function agreement(value: string, i: number, text: string, j: number, way: 1 | -1): number {
  let count = 0;
  for (; count < MAX_CONTEXT && value[i] !== undefined; i += way, j += way, count++) {
    // A template's line ends are all \n.
    if (text[j] === '\r') j += way;
    if (value[i] !== text[j]) break;
  }
  return count;
}
