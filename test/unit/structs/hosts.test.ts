import { getFloat16, setFloat16 } from '@petamoriken/float16';
import fc from 'fast-check';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';
import { afterAll, describe, expect, test } from 'vitest';
import { writeValue } from '../../../src/layout/values.ts';
import { declareForHost } from '../../../src/structs/hosts/declare.ts';
import { spell, structs, survey } from '../../support/wgsl-types.ts';

const AWKWARD = `
  struct Number { int: u32, float: f32, in: vec3f, in_: u32, _pad0: f16, größe: f32, box: mat3x3h }
  struct view { Number: Number, long: array<vec3f, 2> }
  struct Points { count: u32, items: array<vec3f> }
  struct Halves { count: u32, first: f16, rest: array<f16> }
  @group(0) @binding(0) var<storage> all: array<vec3f>;`;

const samples = fc.sample(structs({ f16: true }), 40).map((root, i) => spell(root, `S${i}`));
const { declarations } = survey(samples.map(({ wgsl }) => wgsl).join('') + AWKWARD);
const expected = Buffer.concat(
  samples.map(({ name, value }) => {
    const { type } = declarations.find((declaration) => declaration.name === name);
    const view = new DataView(new ArrayBuffer(type.size));
    writeValue(type, view, 0, value);
    return new Uint8Array(view.buffer);
  }),
);

function assignments({ leaves }) {
  const bits = new DataView(new ArrayBuffer(2));
  return leaves
    .map(({ path, number, scalar }) => {
      setFloat16(bits, 0, number);
      return `s${path} = ${scalar === 'f16' ? bits.getUint16(0) : scalar === 'f32' ? `${number}.0` : number};`;
    })
    .join('\n');
}

const folder = mkdtempSync(join(tmpdir(), 'gpumem-hosts-'));
afterAll(() => rmSync(folder, { recursive: true }));

const has = (compiler) => spawnSync(compiler, ['--version']).status === 0;

function outputOf(name, code, compiler, ...flags) {
  writeFileSync(join(folder, name), code);
  const built = spawnSync(compiler, [...flags, name, '-o', 'program'], { cwd: folder, encoding: 'utf8' });
  expect(built.stderr).toBe('');
  return execFileSync(join(folder, 'program'));
}

describe('host code that fills the declarations has the bytes of the WGSL', () => {
  for (const [compiler, name, standard] of [
    ['gcc', 'a.c', 'c11'],
    ['g++', 'a.cpp', 'c++11'],
  ]) {
    test.skipIf(!has(compiler))(`in ${standard}, where ${compiler} is installed`, () => {
      const blocks = samples.map(
        (each) => `{ static ${each.name} s; ${assignments(each)} fwrite(&s, sizeof s, 1, stdout); }`,
      );
      const code = `${declareForHost(declarations, 'c')}#include <stdio.h>\nint main(void) { ${blocks.join('\n')} }\n`;
      // -Wpadded tells of any padding that is not a field.
      expect(outputOf(name, code, compiler, `-std=${standard}`, '-Wall', '-Wpedantic', '-Wpadded')).toEqual(expected);
    });
  }

  test.skipIf(!has('rustc'))('in Rust, where rustc is installed', () => {
    const blocks = samples.map(
      (each) => `let mut s: ${each.name} = core::mem::zeroed(); ${assignments(each)}
        out.write_all(&core::mem::transmute::<_, [u8; size_of::<${each.name}>()]>(s)).unwrap();`,
    );
    const code = `#![allow(non_camel_case_types, dead_code)]\n${declareForHost(declarations, 'rust')}
      use std::{io::Write, mem::size_of};
      fn main() { let mut out = std::io::stdout(); unsafe { ${blocks.join('\n')} } }`;
    expect(outputOf('a.rs', code, 'rustc', '--edition=2021')).toEqual(expected);
  });

  test('in strict TypeScript, which reads them back too', async () => {
    const path = join(folder, 'a.mts');
    writeFileSync(path, declareForHost(declarations, 'typescript'));
    const options = {
      strict: true,
      noUncheckedIndexedAccess: true,
      lib: ['lib.esnext.d.ts'],
      types: [],
      skipLibCheck: true,
    };
    const program = ts.createProgram([path], options);
    expect(ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText)).toEqual([]);
    program.emit();
    const module = await import(join(folder, 'a.mjs'));

    const view = new DataView(new ArrayBuffer(expected.length));
    // Node 22 has neither.
    view.getFloat16 ??= (...rest) => getFloat16(view, ...rest);
    view.setFloat16 ??= (...rest) => setFloat16(view, ...rest);
    let at = 0;
    for (const { name, value } of samples) {
      module[name].write(view, at, value);
      expect(module[name].read(view, at)).toEqual(value);
      at += module[name].size;
    }
    expect(Buffer.from(view.buffer)).toEqual(expected);

    const points = {
      count: 2,
      items: [
        [1, 2, 3],
        [4, 5, 6],
      ],
    };
    const exact = new DataView(new ArrayBuffer(module.Points.size(2)));
    module.Points.write(exact, 0, points);
    expect([...new Float32Array(exact.buffer, 16)]).toEqual([1, 2, 3, 0, 4, 5, 6, 0]);
    expect(module.Points.read(exact, 0)).toEqual(points);
    expect(() => module.Points.write(exact, 16, points)).toThrow('Points needs 48 bytes');
    expect(() => module.view_.write(view, 0, { long: [] })).toThrow('long has 2 elements');
  });
});

test.each([
  ['struct S { a: bool }', 'holds a bool'],
  ['struct S { a: array<f32, N> }', 'N has no value'],
])('%s has no host declaration', (text, cause) => {
  expect(() => declareForHost(survey(text).declarations, 'c')).toThrow(cause);
});
