// From a script on a disk or in an editor to one piece of code that either home can run.
import type { BuildFailure, Loader, Message, OnLoadArgs, OnLoadResult } from 'esbuild';
import { isBuiltin } from 'node:module';
import { basename, dirname, extname, resolve } from 'node:path';
import { readNpy } from '../../formats/npy.ts';
import { MiB } from '../../layout/arithmetic.ts';
import { GpuMemoryError } from '../../layout/errors.ts';
import { formatBytes } from '../../layout/units.ts';
import { IMPORTS, LIBRARY, type ScriptJob } from '../../protocol/script.ts';
import { FileError } from '../../source/errors.ts';
import type { FileProblem, Files, SourceFile } from '../../source/files.ts';
import { openShaders } from '../../source/open.ts';
import { Origins } from './origins.ts';

/** Imported data crosses to the runtime in one message. */
const MAX_DATA_BYTES = 512 * MiB;

const LOADERS: Partial<Record<string, Loader>> = {
  ...{ '.ts': 'ts', '.mts': 'ts', '.cts': 'ts', '.js': 'js', '.mjs': 'js', '.cjs': 'js' },
  ...{ '.json': 'json', '.txt': 'text', '.csv': 'text' },
};

export interface BundleOptions {
  readonly files: Files;
  /** The names that the library exports. */
  readonly exports: readonly string[];
}

export interface Bundle {
  readonly job: ScriptJob;
  readonly origins: Origins;
}

/** Throws a FileError for mistakes in the script or in what it imports. `script.path` is absolute. */
export async function bundleScript(script: SourceFile, { files, exports }: BundleOptions): Promise<Bundle> {
  const folder = dirname(script.path);
  const modules = new Modules(script, files);
  const library = exports.map((name) => `export const ${name} = /* @__PURE__ */ ${IMPORTS}.library('${name}');`);
  // Imported at the top, it would load with every command of the bundle that holds this file.
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    // As the entry point, the script would keep its exports, which a function's body cannot have.
    stdin: { contents: "import 'gpumem:script';" },
    absWorkingDir: folder,
    outdir: folder,
    write: false,
    bundle: true,
    format: 'esm',
    target: 'es2023',
    supported: { 'dynamic-import': false, 'import-meta': false },
    sourcemap: 'external',
    sourcesContent: false,
    logOverride: { 'import-is-undefined': 'error' },
    logLevel: 'silent',
    plugins: [
      {
        name: LIBRARY,
        setup(on) {
          on.onResolve({ filter: /^[^./]/ }, ({ path }) => {
            if (path === 'gpumem:script') return { path: script.path };
            if (path === LIBRARY) return { path, namespace: 'library' };
            if (!path.startsWith('node:') && !isBuiltin(path)) return undefined;
            const text = `a script cannot import "${path}": it must also run in a browser. To read a file, import it.`;
            return { errors: [{ text }] };
          });
          on.onLoad({ filter: /./, namespace: 'library' }, () => ({ contents: library.join('\n') }));
          on.onLoad({ filter: /./, namespace: 'file' }, (args) => modules.load(args));
        },
      },
    ],
  }).catch((error: Error | BuildFailure) => {
    throw 'errors' in error ? new FileError(error.errors.flatMap((each) => modules.problemsOf(each))) : error;
  });

  const [map, code] = ['.map', '.js'].map((end) => outputFiles.find(({ path }) => path.endsWith(end))!.text);
  const { origins, data } = modules;
  return { job: { code: resetDisposals(code!), ...withSources(map!, folder, origins), data }, origins };
}

/** esbuild's `using` keeps its error in a `var`, and so in a loop would throw it again in the next iteration. */
const resetDisposals = (code: string): string =>
  code.replace(/\b(__callDispose\d*\(_stack\d*, _error\d*), (_hasError\d*)\)/g, '$1, [$2, $2 = false][0])');

/** Numbers the sources, whose names would be read as URLs, and gives the text of those that are code. */
function withSources(json: string, folder: string, origins: Origins): Pick<ScriptJob, 'map' | 'paths'> {
  const map = JSON.parse(json) as { sources: string[] };
  const paths = map.sources.map((source) => resolve(folder, decodeURIComponent(source)));
  const sourcesContent = paths.map((path) => origins.code.get(path)?.text ?? null);
  return { map: JSON.stringify({ ...map, sources: paths.map((_, i) => String(i)), sourcesContent }), paths };
}

/** Turns each file that a script imports into a module. */
class Modules {
  readonly origins: Origins;
  readonly data: ScriptJob['data'][number][] = [];
  #dataBytes = 0;

  constructor(
    private readonly script: SourceFile,
    private readonly files: Files,
  ) {
    this.origins = new Origins(script);
  }

  load({ path, with: { type } }: OnLoadArgs): OnLoadResult {
    try {
      const extension = extname(path).toLowerCase();
      if (type === 'bytes') return this.#data(path, 'bytes');
      if (/^\.w[ge]sl$/.test(extension)) return this.#shader(path);
      const loader = path === this.script.path ? 'ts' : type === 'text' ? 'text' : LOADERS[extension];
      if (!loader) return this.#data(path, extension === '.npy' ? 'npy' : 'bytes');
      const file = path === this.script.path ? this.script : this.#read(path);
      this.origins.code.set(path, file);
      return { contents: file.text, loader };
    } catch (error) {
      if (!(error instanceof GpuMemoryError)) throw error;
      return { errors: [{ text: error.message, detail: error }] };
    }
  }

  problemsOf({ text, location, notes, detail }: Message): readonly FileProblem[] {
    if (detail instanceof FileError) return detail.problems;
    const hint = notes.find((note) => note.text.startsWith('Did you mean'))?.text;
    const message = [text.replace('"library:', '"'), ...(hint ? [hint] : [])].join('. ');
    const file = location && this.origins.code.get(resolve(dirname(this.script.path), location.file));
    if (!file) return [{ file: this.script, start: 0, end: 0, message }];
    // esbuild counts a line's bytes.
    const units = (bytes: number): number => Buffer.from(location.lineText).toString('utf8', 0, bytes).length;
    const { start } = this.origins.placeOf({ file: file.path, line: location.line, column: 1 });
    return [
      { file, start: start + units(location.column), end: start + units(location.column + location.length), message },
    ];
  }

  #read(path: string): SourceFile {
    return this.files.read(path) ?? missing(path);
  }

  #shader(path: string): OnLoadResult {
    const shader = openShaders(this.#read(path), { files: this.files })[0]!;
    this.origins.shaders.push(shader);
    return { contents: `export default ${JSON.stringify(shader.job().source)};` };
  }

  #data(path: string, as: 'bytes' | 'npy'): OnLoadResult {
    const name = basename(path);
    const bytes = this.files.readBytes(path) ?? missing(path);
    if ((this.#dataBytes += bytes.length) > MAX_DATA_BYTES) {
      throw new GpuMemoryError(`with ${name}, the script's data is past the limit of ${formatBytes(MAX_DATA_BYTES)}`);
    }
    const array = as === 'npy' ? readNpy(bytes, name) : undefined;
    const index = this.data.push({ name, bytes: array?.bytes ?? bytes, layout: array?.layout.toJSON() }) - 1;
    return { contents: `export default ${IMPORTS}.data(${index});` };
  }
}

function missing(path: string): never {
  throw new GpuMemoryError(`cannot read ${path}: there is no such file`);
}
