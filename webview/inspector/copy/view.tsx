import '../../../media/portraits.css';
import '../../../media/copy.css';
import { batch, signal, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { product } from '../../../src/layout/arithmetic.ts';
import type { Layout } from '../../../src/layout/layout.ts';
import type { ElementType } from '../../../src/layout/types.ts';
import { counted, formatBytes } from '../../../src/layout/units.ts';
import { Field, Icon, IconButton, Section } from '../controls.tsx';
import { pitchPlaceholder, pitchText } from '../model/form.ts';
import { axesText, exactBytes, sentence } from '../model/wording.ts';
import { type Call, copyBufferToTexture, cudaMemcpy2D, cudaMemcpy3D } from './calls.ts';
import { type CopyForm, overrunsOf, readCopy, SIDES } from './form.ts';
import { CopyPicture } from './picture.tsx';

const CALLS = { copyBufferToTexture, cudaMemcpy2D, cudaMemcpy3D };

const form = signal<CopyForm>({
  type: 'vec4f',
  region: '5, 6',
  'source shape': '10, 12',
  'source pitch': '256',
  'source origin': '2, 4',
  'destination shape': '8, 9',
  'destination pitch': '',
  'destination origin': '1, 1',
});
/** A struct that the form may name. */
let known: ElementType[] = [];
/** The last that the form described without an error. */
const copy = signal(readCopy(form.value).copy!);

function edit(change: Partial<CopyForm>): void {
  batch(() => {
    form.value = { ...form.value, ...change };
    copy.value = readCopy(form.value, known).copy ?? copy.value;
  });
}

/** Fills the form with a copy of a region into packed memory of its own. */
export function planCopyFrom(layout: Layout, origin: readonly number[], shape: readonly number[]): void {
  known = [layout.type];
  edit({
    type: layout.type.name,
    region: shape.join(', '),
    'source shape': layout.shape.join(', '),
    'source pitch': pitchText(layout),
    'source origin': origin.join(', '),
    'destination shape': shape.join(', '),
    'destination pitch': '',
    'destination origin': '',
  });
}

export function CopyView(): JSX.Element {
  const { errors } = readCopy(form.value, known);
  const { source, shape } = copy.value;
  const { stride, dim } = source.layout;
  const overruns = overrunsOf(copy.value);
  const axes = axesText(source.layout);
  const field = (name: keyof CopyForm, hint: string, placeholder = ''): JSX.Element => (
    <Field
      label={sentence(name)}
      hint={hint}
      value={form.value[name]}
      placeholder={placeholder}
      error={errors[name]}
      onInput={(text) => edit({ [name]: text })}
    />
  );
  const rows = `${counted(shape.at(-2) ?? 1, 'row')} of ${exactBytes(shape.at(-1)! * stride)}`;
  return (
    <div class="copy">
      <p class="verdict" role="status">
        {overruns[0] ??
          `Copies ${dim === 3 ? `${counted(shape[0]!, 'slice')} of ` : ''}${rows}, ${formatBytes(product(shape) * stride)} in all.`}
      </p>
      <CopyPicture copy={copy.value} />
      {SIDES.map((side) => (
        <div class="fields" role="group" aria-label={sentence(side)}>
          {field(`${side} shape`, axes)}
          {field(`${side} pitch`, 'bytes', pitchPlaceholder(copy.value[side].layout))}
          {field(`${side} origin`, '', shape.map(() => 0).join(', '))}
        </div>
      ))}
      <div class="fields">
        {field('region', axes, shape.join(', '))}
        {field('type', 'WGSL')}
      </div>
      {Object.entries(CALLS).map(([name, callFor]) => (
        <CallSection key={name} name={name} call={overruns.length > 0 ? { broken: overruns } : callFor(copy.value)} />
      ))}
    </div>
  );
}

function CallSection({ name, call: { code, broken } }: { name: string; call: Call<unknown> }): JSX.Element {
  const copied = useSignal<string | undefined>(undefined);
  const put = (): void => void navigator.clipboard.writeText(code!).then(() => (copied.value = code));
  return (
    <Section
      title={name}
      actions={
        code && (
          <IconButton
            icon={copied.value === code ? 'check' : 'copy'}
            label={`Copy the call of ${name}`}
            onClick={put}
          />
        )
      }
    >
      {code && <pre tabIndex={0}>{code}</pre>}
      {broken?.map((rule) => (
        <p class="broken">
          <Icon name="error" /> <span>{rule}</span>
        </p>
      ))}
    </Section>
  );
}
