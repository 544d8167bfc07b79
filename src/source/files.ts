import type { Span } from '../layout/errors.ts';

export interface SourceFile {
  /** Absolute, where the file has a place on a disk. */
  readonly path: string;
  readonly text: string;
}

/** A range of one of the user's own files. */
export interface Place extends Span {
  readonly file: SourceFile;
}

export interface FileProblem extends Place {
  readonly message: string;
  /** The key under `defines:` that would settle it. */
  readonly missing?: string;
  /** Set where the host may well supply what is lacking, so that the shader is not at fault. */
  readonly isGap?: boolean;
  readonly fix?: Fix;
}

/** Puts `text` in place of what is `at`. */
export interface Edit {
  readonly at: Place;
  readonly text: string;
}

/** An edit that settles a problem. */
export interface Fix extends Edit {
  readonly title: string;
}

/** The door's way to the files that a shader names. */
export interface Files {
  /** Undefined where there is no such file. Throws a GpuMemoryError for one that may not or cannot be read. */
  read(path: string): SourceFile | undefined;
  /** As `read`, for data. */
  readBytes(path: string): Uint8Array<ArrayBuffer> | undefined;
  /** The paths of the shader files in the project that holds `path`. */
  shadersAround(path: string): readonly string[];
  /** The paths of the shader files in one folder, which is far quicker to tell. */
  shadersIn(folder: string): readonly string[];
}

export const NO_FILES: Files = {
  read: () => undefined,
  readBytes: () => undefined,
  shadersAround: () => [],
  shadersIn: () => [],
};

export const isAbsolute = (path: string): boolean => /^(?:[a-z]:)?[\\/]/i.test(path);

export const segmentsOf = (path: string): string[] => path.split(/[\\/]/);

export const nameOf = (path: string): string => segmentsOf(path).at(-1)!;

/** The folders that hold a file, innermost first. */
export function foldersOf(path: string): string[] {
  const segments = segmentsOf(path);
  return segments.slice(1).map((_, up) => segments.slice(0, -1 - up).join('/'));
}

export const lineBreakOf = ({ text }: SourceFile): string => (text.includes('\r\n') ? '\r\n' : '\n');

const lineStarts = new WeakMap<SourceFile, number[]>();

/** Lines and columns count from 1. */
export function positionOf({ file, start }: Place): { line: number; column: number } {
  const starts = lineStarts.get(file) ?? [
    0,
    ...Array.from(file.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
  ];
  lineStarts.set(file, starts);
  const index = lastAtOrBefore(starts.length, (i) => starts[i]!, start);
  return { line: index + 1, column: start - starts[index]! + 1 };
}

/** The index of the last of some rising offsets that is not past `offset`, or else 0. */
export function lastAtOrBefore(count: number, offsetAt: (index: number) => number, offset: number): number {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (offsetAt(middle) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
