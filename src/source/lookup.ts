// Which file an include or an import means. A host's search path is unknown, so the nearest match wins.
import { MultiMap } from '../wgsl/multimap.ts';
import type { Context } from './context.ts';
import { foldersOf, isAbsolute, nameOf, type Place, segmentsOf, type SourceFile } from './files.ts';

const IMPORT_PATH = /^[ \t]*#define_import_path[ \t]+(\S+)/m;

/** The name that a naga_oil module gives itself. */
export const importPathOf = ({ text }: SourceFile): string | undefined => IMPORT_PATH.exec(text)?.[1];

export class Lookup {
  #named?: Map<string, SourceFile>;
  /** The project's shaders by their file names, with `/` between folders. */
  #listed?: MultiMap<string, string>;

  constructor(private readonly context: Context) {}

  /** Beside the file that names it, else elsewhere in the project, else under a folder above it. */
  include(name: string, from: Place): SourceFile | undefined {
    if (isAbsolute(name)) return this.context.readFirst([name], from);
    const relative = segmentsOf(name).join('/');
    const folders = foldersOf(from.file.path).slice(0, relative.startsWith('.') ? 1 : undefined);
    return (
      this.#under(folders.slice(0, 1), [relative], from) ??
      this.#anywhere([relative], from) ??
      this.#under(folders.slice(1), [relative], from)
    );
  }

  /** The module at a path such as `package::a::b`, `super::b`, `some_library::b` or `"shaders/b.wgsl"`. */
  module(path: readonly string[], from: Place): SourceFile | undefined {
    const [first, ...rest] = path;
    if (first === undefined) return undefined;
    if (first.startsWith('"')) return rest.length > 0 ? undefined : this.include(first.slice(1, -1), from);
    const folders = foldersOf(from.file.path);
    if (first === 'package') return this.#under(folders, fileNames(rest), from);
    if (first === 'super') {
      const up = path.lastIndexOf('super');
      const parent = folders.slice(up, up + 1);
      const below = path.slice(up + 1);
      const itself = below.length === 0 ? parent.flatMap((folder) => fileNames([folder])) : [];
      return this.context.readFirst(itself, from) ?? this.#under(parent, fileNames(below), from);
    }
    const installed = ['', 'shaders/', 'src/'].flatMap((root) =>
      fileNames(rest).map((name) => `node_modules/${first}/${root}${name}`),
    );
    return (
      this.#namedModules(from).get(path.join('::')) ??
      this.#anywhere(fileNames(path), from) ??
      this.#anywhere(fileNames(rest), from, first) ??
      this.#under(folders, installed, from)
    );
  }

  #under(folders: readonly string[], names: readonly string[], from: Place): SourceFile | undefined {
    return this.context.readFirst(
      folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)),
      from,
    );
  }

  /** @param library a folder that the path must pass through, spelt with `_` for `-` as in an import */
  #anywhere(names: readonly string[], from: Place, library?: string): SourceFile | undefined {
    const matches = names
      .flatMap((name) => this.#called(nameOf(name), from).filter((path) => path.endsWith(`/${name}`)))
      .filter((path) => library === undefined || path.replaceAll('-', '_').includes(`/${library}/`));
    return this.context.readFirst(nearestFirst(matches, from), from);
  }

  #called(name: string, from: Place): readonly string[] {
    if (!this.#listed) {
      this.#listed = new MultiMap();
      for (const path of this.context.shadersAround(from)) this.#listed.add(nameOf(path), path.replaceAll('\\', '/'));
    }
    return this.#listed.get(name) ?? [];
  }

  #namedModules(from: Place): Map<string, SourceFile> {
    if (this.#named) return this.#named;
    this.#named = new Map();
    for (const path of nearestFirst(this.context.shadersAround(from), from)) {
      const file = this.context.readFirst([path], from);
      const name = file && importPathOf(file);
      if (name && !this.#named.has(name)) this.#named.set(name, file);
    }
    return this.#named;
  }
}

const fileNames = (path: readonly string[]): string[] =>
  (path.length > 0 ? [path.join('/')] : ['package', 'lib']).flatMap((stem) => [`${stem}.wesl`, `${stem}.wgsl`]);

/** By the fewest steps up, then the fewest down. */
function nearestFirst(paths: readonly string[], from: Place): string[] {
  const home = segmentsOf(from.file.path).slice(0, -1);
  return paths
    .map((path) => {
      const segments = segmentsOf(path);
      return { path, shared: segments.findIndex((segment, i) => segment !== home[i]), depth: segments.length };
    })
    .sort((a, b) => b.shared - a.shared || a.depth - b.depth)
    .map(({ path }) => path);
}
