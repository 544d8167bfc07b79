// The controls that the views of a layout share.
import type { JSX } from 'preact';
import type { BufferReport } from '../../../src/protocol/results.ts';
import { Choices, Field, Icon, IconButton } from '../controls.tsx';
import { pitchPlaceholder } from '../model/form.ts';
import { axesText, bindingText } from '../model/wording.ts';
import type { Store } from '../store.ts';

const USAGE_ICONS = { immediate: 'symbol-constant', uniform: 'symbol-constant', read: 'eye', read_write: 'edit' };

export function BufferLabel({ buffer }: { buffer?: BufferReport }): JSX.Element {
  return (
    <span title={buffer && bindingText(buffer)}>
      <Icon name={buffer ? USAGE_ICONS[buffer.usage] : 'symbol-operator'} /> {buffer?.name ?? 'Calculator'}
    </span>
  );
}

export function LayoutEditor({ store }: { store: Store }): JSX.Element {
  const { title, sketches } = store.shelf.value;
  const sketch = store.sketch.value;
  const { layout } = sketch.allocation.value;
  const [form, errors] = [sketch.form.value, sketch.errors.value];
  const noRows = layout.dim === 1;
  return (
    <>
      {title && (
        <div class="heading">
          <h1>{title}</h1>
          {sketches.length === 0 && <span class="muted">binds no buffers</span>}
          <Choices
            kind="radio"
            label="Buffer"
            options={[...sketches, store.calculator]}
            chosen={sketch}
            onChoose={(chosen) => (store.sketch.value = chosen)}
          >
            {({ buffer }) => <BufferLabel buffer={buffer} />}
          </Choices>
        </div>
      )}
      <div class="fields layout-fields" role="group" aria-label="Layout">
        <Field
          label="Shape"
          hint={axesText(layout)}
          value={form.shape}
          error={errors.shape}
          onInput={(shape) => sketch.edit({ shape })}
        />
        <Field
          label="Type"
          hint="WGSL"
          value={form.type}
          error={errors.type}
          onInput={(type) => sketch.edit({ type })}
        />
        <Field
          label="Pitch"
          hint={layout.dim > 2 ? '[slice,] row' : 'bytes'}
          value={form.pitch}
          placeholder={pitchPlaceholder(layout)}
          disabled={noRows}
          error={errors.pitch}
          onInput={(pitch) => sketch.edit({ pitch, align: '' })}
        />
        <Field
          label="Align rows"
          hint="bytes"
          value={form.align}
          placeholder={noRows ? 'no rows' : 'none'}
          disabled={noRows}
          error={errors.align}
          onInput={(align) => sketch.edit({ align, pitch: '' })}
        />
        <IconButton icon="discard" label="Reset the layout" disabled={!sketch.edited} onClick={() => sketch.reset()} />
      </div>
    </>
  );
}
