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
  /** An insertion that would settle it. */
  readonly fix?: { readonly title: string; readonly at: Place; readonly text: string };
}

/** The door's way to the files that a shader names. */
export interface Files {
  /** Undefined where there is no such file. Throws a GpuMemoryError for one that may not or cannot be read. */
  read(path: string): SourceFile | undefined;
  /** The paths of the shader files in the project that holds `path`. */
  shadersAround(path: string): readonly string[];
}

export const NO_FILES: Files = { read: () => undefined, shadersAround: () => [] };

export const segmentsOf = (path: string): string[] => path.split(/[\\/]/);

export const nameOf = (path: string): string => segmentsOf(path).at(-1)!;

/** The folders that hold a file, innermost first. */
export function foldersOf(path: string): string[] {
  const segments = segmentsOf(path);
  return segments.slice(1).map((_, up) => segments.slice(0, -1 - up).join('/'));
}

/** Lines and columns count from 1. */
export function positionOf({ file, start }: Place): { line: number; column: number } {
  const lines = file.text.slice(0, start).split(/\r\n?|\n/);
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}
