import type { JSX } from 'preact';
import { formatNumber } from '../../../src/layout/units.ts';
import { Facts, Section } from '../controls.tsx';
import type { Form } from '../model/form.ts';
import { bindingText, bracketed, exactBytes, layoutVerdict, placeText } from '../model/wording.ts';
import { Legend } from '../picture/legend.tsx';
import { Picture } from '../picture/picture.tsx';
import type { Store } from '../store.ts';
import { LayoutEditor } from './editor.tsx';

/** One for each way that bytes go to waste. */
const EXAMPLES: Record<string, Form> = {
  'an RGB8 image': { shape: '768, 1366', type: 'array<u8, 3>', pitch: '', align: '256' },
  'a padded volume': { shape: '3, 3, 6', type: 'f32', pitch: '128, 32', align: '' },
  'an array of structs': { shape: '6', type: 'struct Particle { mass: f32, at: vec3f }', pitch: '', align: '' },
};

export function LayoutView({ store }: { store: Store }): JSX.Element {
  const sketch = store.sketch.value;
  const { buffer, pointers } = sketch;
  const allocation = sketch.allocation.value;
  const { layout, lead, bytes } = allocation;
  const { offset } = pointers.current.value;
  return (
    <>
      <LayoutEditor store={store} />
      <p class="verdict" role="status">
        {layoutVerdict(allocation)}
        {buffer && sketch.edited && <span class="badge">edited here only</span>}
      </p>
      <Picture allocation={allocation} pointers={pointers} />
      {offset !== undefined && (
        <p class="caption" aria-live="polite">
          Cells show byte offsets. Byte {formatNumber(offset)} is {placeText(allocation, offset)}.{' '}
          <button class="link" onClick={() => (store.view.value = 'pointers')}>
            Show the arithmetic
          </button>
        </p>
      )}
      <Section title="Where the bytes go">
        <Legend allocation={allocation} bar />
      </Section>
      <Section title="Measures">
        <Facts
          facts={{
            Pitches: `${bracketed(layout.pitches.getPitches())} bytes`,
            Elements: formatNumber(layout.count),
            Element: `size ${layout.type.size}, alignment ${layout.type.align}, stride ${layout.stride}`,
            'First element': lead > 0 && `at byte ${formatNumber(lead)}`,
            Allocation: exactBytes(bytes),
            'To the last element': layout.minBytes < layout.bytes && exactBytes(lead + layout.minBytes),
            Binding: buffer && `${bindingText(buffer)}, ${exactBytes(buffer.bytes)}`,
          }}
        />
      </Section>
      {!buffer && (
        <p class="caption examples">
          Try
          {Object.entries(EXAMPLES).map(([name, form]) => (
            <button key={name} class="link" onClick={() => sketch.edit(form)}>
              {name}
            </button>
          ))}
        </p>
      )}
    </>
  );
}
