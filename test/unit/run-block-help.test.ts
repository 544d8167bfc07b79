import { expect, test } from 'vitest';
import { helpAt, suggest } from '../../src/formats/run-block-help.ts';
import { runBlockSchema } from '../../src/formats/run-block-schema.ts';

const NAMES = { buffers: ['src', 'dst'], entries: ['blur'], overrides: ['TILE'], defines: ['WG'] };
/** The cursor is at the bar. */
const at = (text) => [text.replace('|', ''), text.indexOf('|')] as const;
const labels = (text) => suggest(...at(text), (kind) => NAMES[kind]).map(({ label }) => label);

test('every key of the schema is offered, with help', () => {
  const keys = Object.keys(runBlockSchema.shape);
  expect(labels('\n|')).toEqual(keys);
  for (const key of keys) expect(helpAt(`${key}: `, 1).help).toMatch(/\w+ \w+/);
});

test.each([
  ['buffers:\n  src: { length: 1 }\nthr|', 'threads', 'buffers'],
  ['buffers:\r\n\t|', 'src', 'threads'],
  ['buffers:\n  src: {}\n  |', 'dst', 'src'],
  ['buffers:\n  src:\n    shape: [1, 2] # a: {\n    |', 'pitch', 'shape'],
  ['buffers: { src: { fill: { min: 0 }, |', 'length', 'fill'],
  ['buffers:\n  src: { fill: io| }', 'iota', 'length'],
  ['entry: |', 'blur', 'threads'],
  ['entries:\n  blur:\n    overrides: { |', 'TILE', 'blur'],
  ['overrides: { TILE: |', 'true', 'TILE'],
  ['passes:\n- entry: blur\n  |', 'bind', 'entry'],
  ['passes:\n  - entry: blur\n  - |', 'entry', 'passes'],
  ['passes:\n- entry: blur\n|', 'sweep', 'bind'],
  ['defines:\n  |', 'WG', 'entry'],
])('%j offers %s and not %s', (text, wanted, unwanted) => {
  expect(labels(text)).toContain(wanted);
  expect(labels(text)).not.toContain(unwanted);
});

test.each(['# |', 'constructor:\n  |', 'bytes: |'])('%j offers nothing', (text) => expect(labels(text)).toEqual([]));

test('a suggestion replaces the whole word, and brings a colon only where there is none', () => {
  const threads = (text) => suggest(...at(text), () => []).find(({ label }) => label === 'threads');
  expect(threads('thr|ed')).toMatchObject({ start: 0, end: 5, text: 'threads: ' });
  expect(threads('thr|: 4').text).toBe('threads');
});

test("help is for the schema's keys, and not for a name that looks like one", () => {
  expect(helpAt(...at('buffers: { src: { pi|tch: 4 } }')).help).toContain('bytes from one row');
  expect(helpAt(...at('buffers: { pi|tch: {} }'))).toBeUndefined();
});
