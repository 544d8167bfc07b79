import { RunBlock, type RunSettings } from '../formats/run-block.ts';
import type { Place } from '../formats/yaml-text.ts';
import { GpuMemoryError, type Problem, SourceError } from '../layout/errors.ts';
import { declaredBy } from '../wgsl/names.ts';
import { type EntryPoint, Shader } from '../wgsl/shader.ts';
import { attributeOf, childrenOf } from '../wgsl/syntax.ts';

/** An entry point with what the run block says about it. */
export interface Kernel {
  readonly entry: EntryPoint;
  readonly settings: RunSettings;
}

export interface KernelChoice {
  readonly source: string;
  readonly config?: string;
  readonly entry?: string;
}

/** The kernels that a job is about: the one asked for, else the one that the run block names, else all. */
export function chooseKernels({ source, config, entry: asked }: KernelChoice, shader = new Shader(source)): Kernel[] {
  if (shader.syntaxErrors.length > 0) throw new SourceError(shader.syntaxErrors);
  const block = new RunBlock(source, config);
  const strays = strayNames(shader, block);
  if (strays.length > 0) throw new SourceError(strays);

  const wanted = asked ?? block.entry;
  const entries = shader.entryPoints.filter(({ name }) => wanted === undefined || name === wanted);
  if (shader.entryPoints.length === 0) throw new GpuMemoryError('the shader has no @compute entry point');
  if (entries.length === 0)
    throw new GpuMemoryError(noSuch('compute entry point', wanted!, namesOf(shader.entryPoints)));
  return entries.map((entry) => ({ entry, settings: block.forEntry(entry.name) }));
}

/** Names in the run block that the shader does not declare. */
function strayNames(shader: Shader, block: RunBlock): Problem[] {
  const declared = {
    'compute entry point': namesOf(shader.entryPoints),
    override: namesOf(shader.overridesIn()),
    binding: childrenOf(shader.module)
      .filter((node) => node.kind === 'gvar' && attributeOf(node, 'binding'))
      .map((node) => declaredBy(node)!.originalName),
  };
  const problems: Problem[] = [];
  const check = (kind: keyof typeof declared, name: string, place: Place): void => {
    if (!declared[kind].includes(name)) problems.push({ ...place, message: noSuch(kind, name, declared[kind]) });
  };

  for (const text of block.texts) {
    const { entry, entries = {} } = text.data;
    if (entry !== undefined) check('compute entry point', entry, text.locate(['entry']));
    for (const name of Object.keys(entries)) check('compute entry point', name, text.locate(['entries', name]));
    const sections = Object.entries(entries).map(([name, settings]) => ({ settings, path: ['entries', name] }));
    for (const { settings, path } of [{ settings: text.data, path: [] }, ...sections]) {
      for (const name of Object.keys(settings.buffers ?? {}))
        check('binding', name, text.locate([...path, 'buffers', name]));
      for (const name of Object.keys(settings.overrides ?? {}))
        check('override', name, text.locate([...path, 'overrides', name]));
    }
  }
  return problems;
}

const namesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);

const noSuch = (kind: string, name: string, names: readonly string[]): string =>
  `the shader has no ${kind} named "${name}"; it has ${names.join(', ') || 'none'}`;
