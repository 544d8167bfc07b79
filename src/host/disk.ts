// The files that shaders name, read from a disk for the command line and the editor.
import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MiB } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import type { Files, SourceFile } from '../source/files.ts';

/** Above the limit of every reader, each of which tells its own. */
const MAX_FILE_BYTES = 64 * MiB;
/** Several times a large game engine's repository, and listed in about a second. */
const MAX_FOLDERS = 20_000;
const PROJECT_MARKS = ['Cargo.toml', 'package.json', 'wesl.toml', 'CMakeLists.txt'];
const NOT_SEARCHED = /^(?:\..*|node_modules|target)$/;

export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new GpuMemoryError('it is past the limit of 64 MiB');
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new GpuMemoryError(`cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}

export interface DiskOptions {
  /** Where given, a file must be under one of these folders once symbolic links are followed. */
  readonly roots?: readonly string[];
  /** The text of a file that is open in an editor. */
  readonly unsaved?: (path: string) => string | undefined;
}

/** Lists each project once, so make another to see new files. */
export class Disk implements Files {
  readonly #listings = new Map<string, string[]>();
  readonly #projects = new Map<string, string>();
  #realRoots?: string[];

  constructor(private readonly options: DiskOptions = {}) {}

  read(named: string): SourceFile | undefined {
    const path = resolve(named);
    if (!existsSync(path)) return undefined;
    const real = realpathSync(path);
    if (!this.#allows(real)) throw new GpuMemoryError(`cannot read ${path}: it is outside the workspace`);
    if (!statSync(real).isFile()) throw new GpuMemoryError(`cannot read ${path}: it is not a regular file`);
    return { path, text: this.options.unsaved?.(path) ?? readText(real) };
  }

  shadersAround(path: string): readonly string[] {
    if (!isAbsolute(path)) return [];
    const project = this.#projects.get(path) ?? this.#projectOf(dirname(path));
    this.#projects.set(path, project);
    if (!this.#listings.has(project)) this.#listings.set(project, listShaders(project));
    return this.#listings.get(project)!;
  }

  /** The repository, else the workspace, else the outermost package, else the folder itself. */
  #projectOf(start: string): string {
    let project = start;
    for (let folder = start; existsSync(folder) && this.#allows(realpathSync(folder)); folder = dirname(folder)) {
      if (existsSync(join(folder, '.git'))) return folder;
      if (this.options.roots || PROJECT_MARKS.some((mark) => existsSync(join(folder, mark)))) project = folder;
      if (folder === dirname(folder)) break;
    }
    return project;
  }

  #allows(real: string): boolean {
    this.#realRoots ??= this.options.roots?.filter((root) => existsSync(root)).map((root) => realpathSync(root));
    const under = (path: string): boolean => path.split(sep)[0] !== '..' && !isAbsolute(path);
    return this.#realRoots?.some((root) => under(relative(root, real))) ?? true;
  }
}

/** Follows no symbolic link, so it cannot loop or leave the project. */
function listShaders(project: string): string[] {
  const shaders: string[] = [];
  const folders = [project];
  for (const folder of folders) {
    if (folders.length > MAX_FOLDERS) {
      throw new GpuMemoryError(`cannot search ${project} for shaders: it is past the limit of 20,000 folders`);
    }
    for (const entry of entriesOf(folder)) {
      if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) folders.push(join(folder, entry.name));
      if (entry.isFile() && /\.w[ge]sl$/.test(entry.name)) shaders.push(join(folder, entry.name));
    }
  }
  return shaders.sort();
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that the user may not open holds none of the user's shaders.
    return [];
  }
}
