import { GpuMemoryError } from '../layout/errors.ts';
import type { FileProblem, Place } from './files.ts';

/** Mistakes at places in the user's own files. */
export class FileError extends GpuMemoryError {
  override readonly name = 'FileError';

  constructor(readonly problems: readonly FileProblem[]) {
    super(problems.map(({ message }) => message).join('\n'));
  }

  static at(place: Place, message: string): FileError {
    return new FileError([{ ...place, message }]);
  }
}
