// The engine reads no files, so a door gathers everything that a run block names.
import { RunBlock } from '../formats/run-block.ts';
import { axesOf, definesAt, type Point, pointsOf } from '../formats/sweep.ts';
import type { Place } from '../formats/yaml-text.ts';
import { GpuMemoryError, SourceError } from '../layout/errors.ts';
import type { RunJob } from '../protocol/bench.ts';
import { FileError } from './errors.ts';
import { foldersOf, isAbsolute, NO_FILES } from './files.ts';
import { type OpenShader, openShaders } from './open.ts';

/** Throws a FileError for whatever is missing or mistaken. */
export function jobOf(shader: OpenShader): RunJob {
  const job = shader.job();
  try {
    const block = new RunBlock(job.source, job.config);
    const { files = NO_FILES } = shader.options;

    function load<T>(name: string, place: Place, read: (path: string) => T | undefined): [string, T] {
      try {
        const found = read(pathFrom(shader, name));
        if (found === undefined) throw new GpuMemoryError(`there is no file ${name}`);
        return [name, found];
      } catch (error) {
        if (error instanceof FileError || !(error instanceof GpuMemoryError)) throw error;
        throw SourceError.at(place, error.message);
      }
    }

    const readShader = (path: string): string | undefined => openBeside(shader, path)?.job().source;
    const readData = (path: string): ArrayBuffer | undefined => files.readBytes(path)?.slice().buffer;

    const shaders = block.passes.flatMap(({ shader: name }, i) =>
      name === undefined ? [] : [load(name, block.locate(['passes', i, 'shader']), readShader)],
    );
    const swept = new Set(pointsOf(axesOf(block)).map((point) => JSON.stringify(definesAt(block, point))));
    swept.delete('{}');
    return {
      ...job,
      shaders: Object.fromEntries(shaders),
      files: Object.fromEntries(Array.from(block.files, ([name, place]) => load(name, place, readData))),
      // A point that lacks something is for the compiler to refuse.
      expansions: Object.fromEntries(Array.from(swept, (key) => [key, shader.with(JSON.parse(key) as never).wgsl])),
    };
  } catch (error) {
    throw error instanceof SourceError ? new FileError(shader.explain(error.problems)) : error;
  }
}

const pathFrom = ({ place }: OpenShader, name: string): string =>
  isAbsolute(name) ? name : `${foldersOf(place.file.path)[0]}/${name}`;

function openBeside({ options: { files = NO_FILES, defines } }: OpenShader, path: string): OpenShader | undefined {
  const file = files.read(path);
  if (!file) return undefined;
  const [only, another] = openShaders(file, { files, defines }).filter(({ entries }) => entries.length > 0);
  if (!only || another) throw new GpuMemoryError(`${file.path} must hold one shader with a compute entry point`);
  return only;
}

/** The shaders of a job's passes, by their paths as written. */
export const passShadersOf = (
  shader: OpenShader,
  { shaders = {} }: RunJob,
): Map<string | undefined, OpenShader | undefined> =>
  new Map(Object.keys(shaders).map((name) => [name, openBeside(shader, pathFrom(shader, name))]));

/** The shader as it is expanded at one point of its sweep. */
export const shaderAt = (shader: OpenShader, point: Point): OpenShader =>
  shader.with(definesAt(new RunBlock(shader.wgsl, shader.options.config?.text), point));
