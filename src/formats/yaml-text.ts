import { type Document, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import type * as z from 'zod/mini';
import { KiB } from '../layout/arithmetic.ts';
import { type Problem, SourceError } from '../layout/errors.ts';

export type Path = readonly PropertyKey[];
export type Place = Omit<Problem, 'message'>;

/** Room for tens of thousands of literal values. */
const MAX_LENGTH = 256 * KiB;

/** YAML forbids indenting with tabs, and text pasted from a page brings no-break spaces. */
export const withPlainSpaces = (text: string): string => text.replace(/[\t\u00a0]/g, ' ');

/** YAML that has passed a schema, and still knows where each of its keys was written. */
export class YamlText<T> {
  readonly data: T;
  /** What was written, before the schema changed any of it. */
  readonly raw: unknown;
  readonly #document: Document;

  /** @param origin where the text starts, in the shader or the configuration file */
  constructor(
    text: string,
    schema: z.ZodMiniType<T>,
    private readonly origin: { readonly start: number; readonly inConfig?: boolean },
  ) {
    if (text.length > MAX_LENGTH) throw SourceError.at(this.#place(0, 0), 'the run block is past the limit of 256 KiB');
    this.#document = parseDocument(withPlainSpaces(text), { prettyErrors: false, logLevel: 'error' });
    const [error] = this.#document.errors;
    if (error) throw SourceError.at(this.#place(...error.pos), `run block: ${error.message}`);

    this.raw = this.#value() ?? {};
    const result = schema.safeParse(this.raw);
    if (!result.success) throw new SourceError(result.error.issues.flatMap((issue) => this.#problems(issue)));
    this.data = result.data;
  }

  /** The key or item at `path`, or the nearest one above it that was written. */
  locate(path: Path): Place {
    const { marked } = this.#find(path);
    const [start, end] = (isNode(marked) && marked.range) || [0, 0];
    return this.#place(start, end);
  }

  /** A scalar as it was typed, so that `1.0` does not become `1`. */
  written(path: Path): string | undefined {
    const { node } = this.#find(path);
    return isScalar(node) ? node.source : undefined;
  }

  #find(path: Path): { node: unknown; marked: unknown } {
    let node: unknown = this.#document.contents;
    let marked = node;
    for (const step of path) {
      const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
      if (pair) [marked, node] = [pair.key, pair.value];
      else if (isSeq(node) && typeof step === 'number') marked = node = node.items[step] ?? node;
      else break;
    }
    return { node, marked };
  }

  #value(): unknown {
    try {
      return this.#document.toJS();
    } catch (error) {
      // An alias with no anchor, or aliases that multiply past the library's limit.
      throw SourceError.at(this.locate([]), `run block: ${(error as Error).message}`);
    }
  }

  #problems(issue: z.core.$ZodIssue): Problem[] {
    if (issue.code !== 'unrecognized_keys') {
      return [
        { ...this.locate(issue.path), message: `${describePath(issue.path) || 'the run block'} ${issue.message}` },
      ];
    }
    return issue.keys.map((key) => ({
      ...this.locate([...issue.path, key]),
      message: `unknown key "${key}": ${key.includes(':') ? 'put a space after the colon' : issue.message}`,
    }));
  }

  #place(start: number, end: number): Place {
    return { ...this.origin, start: this.origin.start + start, end: this.origin.start + end };
  }
}

/** As in `buffers.src.shape[1]`. */
export const describePath = (path: Path): string =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : (i ? '.' : '') + String(step))).join('');
