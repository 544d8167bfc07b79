import { posix } from 'node:path';
import { NO_FILES } from '../../src/source/files.ts';
import { openShaders } from '../../src/source/open.ts';

/** The shaders in the first of some files, which are held in memory under /p. */
export function openAll(texts: Record<string, string>, options = {}) {
  const files = new Map(Object.entries(texts).map(([name, text]) => [`/p/${name}`, { path: `/p/${name}`, text }]));
  const shaders = [...files.keys()].filter((path) => /\.w[ge]sl$/.test(path));
  const reader = {
    ...NO_FILES,
    read: (path) => files.get(posix.normalize(path)),
    shadersAround: () => shaders,
    shadersIn: (folder) => shaders.filter((path) => posix.dirname(path) === folder),
  };
  return openShaders([...files.values()][0], { files: reader, ...options });
}

export const open = (texts: string | Record<string, string>, options = {}) =>
  openAll(typeof texts === 'string' ? { 'main.wgsl': texts } : texts, options)[0];

export const textAt = ({ file, start, end }) => file.text.slice(start, end);

/** The text of the edits' file, once they are made. */
export const edited = (...edits) =>
  edits
    .toSorted((a, b) => b.at.start - a.at.start)
    .reduce((text, edit) => text.slice(0, edit.at.start) + edit.text + text.slice(edit.at.end), edits[0].at.file.text);
