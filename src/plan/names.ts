// Mistakes between a run block and the shaders that it speaks of.
import { type RunBlock, sectionPaths } from '../formats/run-block.ts';
import type { PassSettings } from '../formats/run-block-schema.ts';
import { SettingError, valueAt } from '../formats/run-settings.ts';
import type { Path } from '../formats/yaml-text.ts';
import { type Problem, SourceError } from '../layout/errors.ts';
import { declaredBy } from '../wgsl/names.ts';
import { isBinding, type Shader } from '../wgsl/shader.ts';
import { childrenOf } from '../wgsl/syntax.ts';

export const namesOf = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);

export const noSuch = (kind: string, name: string, names: readonly string[]): string =>
  `the shader has no ${kind} named "${name}"; it has ${[...new Set(names)].join(', ') || 'none'}`;

/**
 * Names in the run block that no shader declares.
 * @param areAll whether these are all the shaders of the block's passes. If not, a name may be another's.
 */
export function strayNames(shaders: readonly Shader[], block: RunBlock, areAll: boolean): Problem[] {
  if (!areAll) return [];
  const declared = {
    'compute entry point': shaders.flatMap(({ entryPoints }) => namesOf(entryPoints)),
    override: shaders.flatMap((shader) => namesOf(shader.overridesIn())),
    binding: [
      ...shaders
        .flatMap(({ module }) => childrenOf(module))
        .filter(isBinding)
        .map((node) => declaredBy(node)!.originalName),
      ...block.passes.flatMap(({ bind = {} }) => Object.values(bind)),
    ],
  };
  return block.texts.flatMap((text) => {
    const check = (kind: keyof typeof declared, name: string | undefined, path: Path): Problem[] =>
      name === undefined || declared[kind].includes(name)
        ? []
        : [{ ...text.locate(path), message: noSuch(kind, name, declared[kind]) }];
    const checkKeys = (kind: keyof typeof declared, map: object | undefined, path: Path): Problem[] =>
      Object.keys(map ?? {}).flatMap((name) => check(kind, name, [...path, name]));

    const { entry, entries, variants = [], compare = [] } = text.data;
    return [
      ...check('compute entry point', entry, ['entry']),
      ...checkKeys('compute entry point', entries, ['entries']),
      ...variants.flatMap((name, i) => check('compute entry point', name, ['variants', i])),
      ...compare.flatMap((name, i) => check('binding', name, ['compare', i])),
      ...sectionPaths(text.data).flatMap((path) => {
        const { buffers, overrides, bind } = valueAt(text.data, path) as PassSettings;
        return [
          ...checkKeys('binding', buffers, [...path, 'buffers']),
          ...checkKeys('binding', bind, [...path, 'bind']),
          ...checkKeys('override', overrides, [...path, 'overrides']),
        ];
      }),
    ];
  });
}

/** An error in the code of a pass's own file is marked on the file's name, with the line that it is about. */
export function inPass(block: RunBlock, pass: number | undefined, source: string, error: unknown): unknown {
  const path = pass === undefined ? undefined : block.passes[pass]!.shader;
  if (path === undefined || !(error instanceof SourceError) || error instanceof SettingError) return error;
  const { start, message } = error.problems[0]!;
  const [line] = /.{0,80}/.exec(source.slice(source.lastIndexOf('\n', start) + 1).trimStart())!;
  return block.mistake(['passes', pass!, 'shader'], `in ${path}, at "${line}": ${message}`);
}

export function blamePass<T>(block: RunBlock, pass: number, source: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw inPass(block, pass, source, error);
  }
}
