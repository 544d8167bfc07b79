// The files that shaders name, read from a disk for the command line and the editor.
import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { GiB, MiB } from '../layout/arithmetic.ts';
import { GpuMemoryError } from '../layout/errors.ts';
import { formatBytes } from '../layout/units.ts';
import type { Files, SourceFile } from '../source/files.ts';

/** Above the limit of every reader, each of which tells its own. */
const MAX_TEXT_BYTES = 64 * MiB;
/** Several times a large game engine's repository, and listed in about a second. */
const MAX_FOLDERS = 20_000;
const PROJECT_MARKS = ['Cargo.toml', 'package.json', 'wesl.toml', 'CMakeLists.txt'];
const NOT_SEARCHED = /^(?:\..*|node_modules|target)$/;

export const readText = (path: string): string => new TextDecoder().decode(readBytes(path, MAX_TEXT_BYTES));

export function readBytes(path: string, limit = GiB): Uint8Array<ArrayBuffer> {
  try {
    if (statSync(path).size > limit) throw new GpuMemoryError(`it is past the limit of ${formatBytes(limit)}`);
    const { buffer, byteOffset, length } = readFileSync(path);
    // A small file comes as a view of Node's shared pool, which holds other files' bytes too.
    return new Uint8Array(length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length));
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
    const real = this.#admit(path);
    return real === undefined ? undefined : { path, text: this.options.unsaved?.(path) ?? readText(real) };
  }

  readBytes(named: string): Uint8Array<ArrayBuffer> | undefined {
    const real = this.#admit(resolve(named));
    return real === undefined ? undefined : readBytes(real);
  }

  shadersIn(folder: string): readonly string[] {
    if (!isAbsolute(folder) || !existsSync(folder) || !this.#allows(realpathSync(folder))) return [];
    return entriesOf(folder).flatMap((entry) => (isShader(entry) ? join(folder, entry.name) : []));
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

  /** The real path of a file that may be read. Undefined where there is none. */
  #admit(path: string): string | undefined {
    const refusal = (cause: string): Error => new GpuMemoryError(`cannot read ${path}: it is ${cause}`);
    // Merely to look for a file on another volume, Windows would sign in to the server that the path names.
    const volumeOf = (each: string): string => parse(resolve(each)).root.toLowerCase();
    if (this.options.roots?.every((root) => volumeOf(root) !== volumeOf(path))) throw refusal('outside the workspace');
    if (!existsSync(path)) return undefined;
    const real = realpathSync(path);
    if (!this.#allows(real)) throw refusal('outside the workspace');
    if (!statSync(real).isFile()) throw refusal('not a regular file');
    return real;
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
      if (isShader(entry)) shaders.push(join(folder, entry.name));
    }
  }
  return shaders.sort();
}

const isShader = (entry: Dirent): boolean => entry.isFile() && /\.w[ge]sl$/.test(entry.name);

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that the user may not open holds none of the user's shaders.
    return [];
  }
}
