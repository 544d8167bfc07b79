import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { f32, vec3f } from '../../../src/layout/builtins.ts';
import { Layout } from '../../../src/layout/layout.ts';
import { array, strideOf } from '../../../src/layout/types.ts';
import { Allocation } from '../../../webview/inspector/model/allocation.ts';
import { pathAt } from '../../../src/layout/fields.ts';
import { valueBytes } from '../../../src/structs/outline.ts';
import { gapsOf } from '../../../webview/inspector/model/element.ts';
import { equationsAt } from '../../../webview/inspector/model/equations.ts';
import { formOf, readForm } from '../../../webview/inspector/model/form.ts';
import { Sketch } from '../../../webview/inspector/model/sketch.ts';
import {
  alignmentText,
  distanceText,
  layoutVerdict,
  placeText,
  shareText,
} from '../../../webview/inspector/model/wording.ts';
import { Particle, allocationsWithByte, types } from './layouts.ts';

describe('inside an element', () => {
  test.each(types)('the gaps of $name are the bytes that no scalar holds', (type) => {
    const inGaps = [...gapsOf(type)].flatMap(({ start, end }) =>
      Array.from({ length: end - start }, (_, i) => start + i),
    );
    const unheld = [...Array(strideOf(type)).keys()].filter((byte) => pathAt(type, byte) === undefined);
    expect(inGaps).toEqual(unheld);
    expect(valueBytes(type)).toBe(strideOf(type) - unheld.length);
  });

  test('a huge array is not walked', () => {
    expect([...gapsOf(array(f32, 2 ** 40))]).toEqual([]);
    expect(gapsOf(array(vec3f, 2 ** 40)).next().value).toEqual({ start: 12, end: 16 });
  });
});

test('the uses of an allocation are what a walk over its bytes finds', () => {
  const property = fc.property(allocationsWithByte, ([allocation]) => {
    const found = { lead: 0, data: 0, 'element padding': 0, 'row padding': 0, 'slice padding': 0 };
    for (let offset = 0; offset < allocation.bytes; offset++) {
      const { kind, byte } = allocation.locate(offset);
      if (kind !== 'element') found[kind]++;
      else found[pathAt(allocation.layout.type, byte) === undefined ? 'element padding' : 'data']++;
    }
    expect(allocation.uses).toEqual(found);
  });
  fc.assert(property);
});

test('every equation that is shown is true', () => {
  const valueOf = ({ text }) => text.split(' × ').reduce((all, factor) => all * Number(factor.replaceAll(',', '')), 1);
  const property = fc.property(allocationsWithByte, ([allocation, offset]) => {
    fc.pre(offset >= allocation.lead);
    const [forward, ...divisions] = equationsAt(allocation, offset).map(({ terms }) => terms.map(valueOf));
    expect(forward.pop()).toBe(offset);
    expect(forward.reduce((a, b) => a + b)).toBe(offset);
    for (const [dividend, divisor, quotient, rest = 0] of divisions) {
      expect([quotient, rest]).toEqual([Math.floor(dividend / divisor), dividend % divisor]);
    }
  });
  fc.assert(property);
});

describe('wording', () => {
  const allocation = new Allocation(new Layout(Particle, [2, 2, 2], { pitch: [200, 80] }), 16);

  test.each([
    [15, 'before the first element'],
    [16, 'element [0, 0, 0]'],
    [20, 'in the padding inside element [0, 0, 0]'],
    [68, '20 B into element [0, 0, 1], in .at.y'],
    [160, 'in the padding after row [0, 1]'],
    [415, 'in the padding after slice 1'],
  ])('byte %i is %s', (offset, text) => expect(placeText(allocation, offset)).toBe(text));

  test('the verdict counts padding of every kind, and not the lead', () => {
    expect(layoutVerdict(allocation)).toBe('2 × 2 × 2 Particle takes 416 B, of which 272 B (65.4%) is padding.');
  });

  test('alignment and distance hold past 2^32', () => {
    const layout = new Layout(f32, [2 ** 33]);
    expect([0, 2 ** 33 + 8, 6].map((offset) => alignmentText(layout, offset))).toEqual([
      '256 B',
      '8 B',
      '2 B, misaligned: needs 4',
    ]);
    expect(distanceText(layout, -(2 ** 33))).toBe('−8,589,934,592 B, 2,147,483,648 elements');
    expect(distanceText(layout, 6)).toBe('+6 B, no whole number of elements');
  });

  test('a share is never rounded to none or all', () => {
    expect([0, 1, 375_000, 999_999].map((part) => shareText(part, 1e6))).toEqual(['0%', '<0.1%', '37.5%', '>99.9%']);
  });
});

describe('the form', () => {
  test('reads back the layout that filled it', () => {
    const property = fc.property(allocationsWithByte, ([{ layout }]) => {
      expect(readForm(formOf(layout), [layout.type]).layout.toJSON()).toEqual(layout.toJSON());
    });
    fc.assert(property);
  });

  test.each([
    ['shape', '4, two', /"two"/],
    ['shape', '4, 0', /nothing to draw/],
    ['shape', '4000000000, 4000000000', /2\^53/],
    ['type', 'float', /float/],
    ['type', 'array<f32>', /runtime-sized/],
    ['pitch', '12', /pitches are in bytes/],
    ['align', '64, 64', /one number/],
  ])('puts the error for %s "%s" on that field, and keeps the last good layout', (field, text, message) => {
    const sketch = Sketch.calculator();
    const before = sketch.allocation.value;
    sketch.edit({ align: '', [field]: text });
    expect(sketch.errors.value).toEqual({ [field]: expect.stringMatching(message) });
    expect(sketch.allocation.value).toBe(before);
  });
});

describe('pointers', () => {
  const offsets = ({ pointers }) => pointers.all.value.map(({ name, offset }) => [name, offset]);

  test('one at an element follows it through an edit, one in padding keeps its byte, and neither is lost', () => {
    const sketch = Sketch.calculator();
    sketch.pointers.moveTo(2 * 64 + 4);
    sketch.pointers.add();
    sketch.pointers.moveTo(48);
    sketch.edit({ align: '128' });
    expect(offsets(sketch)).toEqual([
      ['p', 260],
      ['q', 48],
    ]);
    sketch.edit({ shape: '1' });
    expect(offsets(sketch)).toEqual([
      ['p', undefined],
      ['q', undefined],
    ]);
    sketch.reset();
    expect(offsets(sketch)).toEqual([
      ['p', 132],
      ['q', 48],
    ]);
  });

  test('a lone pointer comes back in bounds', () => {
    const sketch = Sketch.calculator();
    sketch.pointers.moveTo(320);
    sketch.edit({ shape: '1' });
    expect(offsets(sketch)).toEqual([['p', 0]]);
  });

  test('removing the current pointer selects another, and frees its name', () => {
    const { pointers } = Sketch.calculator();
    pointers.add();
    pointers.remove(pointers.current.value.id);
    expect(pointers.current.value.name).toBe('p');
    pointers.add();
    expect(pointers.current.value.name).toBe('q');
  });
});
