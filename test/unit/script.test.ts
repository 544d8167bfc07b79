import fc from 'fast-check';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bundleScript } from '../../src/host/script/bundle.ts';
import { Origins } from '../../src/host/script/origins.ts';
import { Trails } from '../../src/script/trails.ts';
import { FileError } from '../../src/source/errors.ts';
import { NO_FILES } from '../../src/source/files.ts';

const path = resolve('a.gpu.ts');
const bundle = (text) => bundleScript({ path, text }, { files: NO_FILES, exports: ['inspect'] });
const trailsOf = (text) =>
  new Trails({
    map: JSON.stringify({ version: 3, sources: ['0'], sourcesContent: [text], mappings: '' }),
    paths: [path],
  });
const at = (text, word) => ({ file: path, line: 1, column: text.indexOf(word) + 1 });

test.for([
  ['using image = new make(1)', 'image'],
  ['const größe: DevicePtr<T> = await gm.make()', 'größe'],
  ['this.sums = make()', 'sums'],
  ['const all = { a: 1, keys: make() }', 'keys'],
  ['const p = given ? old : make()', undefined],
  ['const all = sizes.map((n) => make(n))', undefined],
])('an allocation is named from %s', ([text, name]) => {
  expect(trailsOf(text).assigneeAt(at(text, 'make'))).toBe(name);
});

test("a call's arguments are split at its own commas only", () => {
  const text = `inspect('a, \\'b)', m.region([0, 1], [2, 3]), { p, q }); other(1)`;
  expect(trailsOf(text).argumentsAt(at(text, 'inspect'))).toEqual([
    `'a, \\'b)'`,
    'm.region([0, 1], [2, 3])',
    '{ p, q }',
  ]);
});

test('a word of an inline kernel is found in its own string, whatever the values and line ends', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 5 }), fc.nat(), fc.constantFrom('\n', '\r\n'), (chosen, value, end) => {
      const kernel = (n, size) => `@workgroup_size(${size})\nfn main() {\n  let x = word;\n  out_store(${n}, x);\n}`;
      const strings = Array.from({ length: 6 }, (_, n) => `\`${kernel(n, '${size}')}\`;\n`.replaceAll('\n', end));
      const script = { path, text: strings.join('') };
      const origins = new Origins(script);
      origins.code.set(path, script);
      const source = kernel(chosen, value);
      const start = source.indexOf('word');
      const expected = chosen * strings[0].length + strings[0].indexOf('word');
      expect(origins.locate(source, { start, end: start + 4 })).toEqual({
        file: script,
        start: expected,
        end: expected + 4,
      });
    }),
  );
});

test('any text either bundles into the body of a function, or is refused at a place inside it', async () => {
  const pieces = fc.constantFrom(
    ...[
      'import ',
      "{ inspect } from 'gpu-memory-explorer';",
      "'./none.wgsl';",
      "'fs';",
      'export ',
      'default ',
      'using ',
    ],
    ...[
      'const é',
      ' = 1;',
      'await ',
      'import.meta.url;',
      '#!x\n',
      '\r\n',
      '\u2028',
      '\0',
      '`',
      '${',
      '}',
      '(',
      ')',
      '// 😀',
    ],
  );
  const AsyncFunction = (async () => {}).constructor;
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 6 }), async (parts) => {
      const text = parts.join('');
      const result = await bundle(text).catch((error) => error);
      if (!(result instanceof FileError)) return void new AsyncFunction(`'use strict';\n${result.job.code}`);
      for (const { start, end } of result.problems) expect(0 <= start && start <= end && end <= text.length).toBe(true);
    }),
    { numRuns: 200 },
  );
});
