/** A mistake that the caller can fix. Its message names the place and the cause, and needs no stack trace. */
export class GpuMemoryError extends Error {
  override readonly name: string = 'GpuMemoryError';
}

/** A type, shape or pitch that describes no possible layout. */
export class LayoutError extends GpuMemoryError {
  override readonly name = 'LayoutError';
}

/** Arguments that do not fit the call or each other: in type, shape, device or size. */
export class ArgumentError extends GpuMemoryError {
  override readonly name = 'ArgumentError';
}

/** A use of memory that C++ leaves undefined. Where there is an allocation, it says which, and the byte offset in it. */
export class AddressError extends GpuMemoryError {
  override readonly name: string = 'AddressError';
  allocation?: string;
  offset?: number;
}

export class OutOfBoundsError extends AddressError {
  override readonly name = 'OutOfBoundsError';
}

export class MisalignedError extends AddressError {
  override readonly name = 'MisalignedError';
}

/** A host value that its element type cannot hold. */
export class ValueError extends GpuMemoryError {
  override readonly name = 'ValueError';
}

/** A range of a source text in UTF-16 code units, from `start` up to but not including `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Problem extends Span {
  readonly message: string;
  /** Set where the span is in the separate configuration file and not in the shader. */
  readonly inConfig?: boolean;
}

/** Mistakes in a shader or its run block. A door turns the spans into lines of the text that it holds. */
export class SourceError extends GpuMemoryError {
  override readonly name = 'SourceError';

  constructor(readonly problems: readonly Problem[]) {
    super(problems.map(({ message }) => message).join('\n'));
  }

  static at({ start, end, inConfig }: Omit<Problem, 'message'>, message: string): SourceError {
    return new SourceError([{ start, end, message, ...(inConfig && { inConfig }) }]);
  }
}

export const problemsOf = (error: unknown): readonly Problem[] => (error instanceof SourceError ? error.problems : []);
