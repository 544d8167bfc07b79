// Edits that put settings, or one point of a sweep, into a user's shader.
import { findRunBlock } from '../formats/run-block-comment.ts';
import { editRunBlock } from '../formats/run-block-edit.ts';
import { RunBlock } from '../formats/run-block.ts';
import { own, valueAt } from '../formats/run-settings.ts';
import { definesAt, type Point } from '../formats/sweep.ts';
import { GpuMemoryError, type Span } from '../layout/errors.ts';
import type { BenchResult, Setting } from '../protocol/results.ts';
import type { Place } from './files.ts';
import type { OpenShader } from './open.ts';

export interface Rewrite {
  readonly at: Place;
  readonly text: string;
}

type Whose = Pick<BenchResult, 'entry' | 'pass'>;

/** Settings go where they hold for their own kernel alone, unless the shader has no other. */
export function settingsWritten(
  shader: OpenShader,
  { entry, pass }: Whose,
  settings: readonly Setting[],
  removed: string[] = [],
): Rewrite {
  const block = new RunBlock(shader.wgsl);
  const bind = block.passes[pass ?? -1]?.bind;
  const isShared = (path: readonly string[]): boolean => path[0] === 'buffers' && block.variants.includes(entry);
  const homeOf = (path: readonly string[]): (string | number)[] => {
    if (path[0] === 'defines' || path[0] === 'sweep') return [];
    // Under a pass, a buffer's contents would replace what the earlier passes left in it.
    if (pass !== undefined) return path[0] === 'buffers' ? [] : ['passes', pass];
    const isWrittenForIt = valueAt(block.get('entries'), [entry, path[0]!]) !== undefined;
    const isAlone = shader.entries.length === 1 || block.get('entry') === entry;
    return isWrittenForIt || !(isAlone || isShared(path)) ? ['entries', entry] : [];
  };

  const { file, end } = shader.place;
  let { start } = shader.place;
  // A host's string begins after its quotes.
  while (shader.name !== '' && start < end && shader.offsetOf(start) === undefined) start++;
  const text = file.text.slice(start, end);
  const [written, expanded] = [text, shader.wgsl].map((each) => findRunBlock(each)?.yaml.trim().replaceAll('\r', ''));
  if (written !== expanded) throw new GpuMemoryError('This run block is built by other code, so it cannot be edited.');
  if (start > 0 && !text.includes('\n')) throw new GpuMemoryError('A string of one line has no room for a run block.');
  const edit = editRunBlock(
    text,
    settings.map(({ path, value }) => ({
      path: [...homeOf(path), ...path.map((key, i) => (i === 1 && path[0] === 'buffers' && own(bind, key)) || key)],
      value,
    })),
    removed,
  );
  return { at: { file, start: start + edit.start, end: start + edit.end }, text: edit.text };
}

/** The point takes the place of the sweep. */
export function pointWritten(
  shader: OpenShader,
  whose: Whose,
  point: Point,
  changes: { readonly edits: readonly (Span & { text: string })[]; readonly settings: readonly Setting[] },
): Rewrite[] {
  const expanded = shader.with(definesAt(new RunBlock(shader.wgsl), point));
  return [
    ...changes.edits.map((edit) => ({ at: expanded.locate(edit), text: edit.text })),
    settingsWritten(shader, whose, changes.settings, ['sweep']),
  ];
}
