// The cell under the cursor, in full: each field with its exact value, its bytes, and what it was before.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { product } from '../../../src/layout/arithmetic.ts';
import type { NamedField } from '../../../src/layout/fields.ts';
import { counted, formatNumber } from '../../../src/layout/units.ts';
import { formatScalar } from '../../../src/layout/value-text.ts';
import { Icon } from '../controls.tsx';
import { gapsOf } from '../model/element.ts';
import { bracketed, sentence } from '../model/wording.ts';
import { differs, hexOf, valueIn } from './cell-text.ts';
import type { Explorer } from './explorer.ts';
import { MAX_FIELDS, type Surface } from './surface.ts';
import type { CellBytes } from './tiles.ts';
import { addressText, cellName, rangeText, shapeText } from './words.ts';

/** Of padding, which may be as long as any element. */
const MAX_HEX_BYTES = 64;

/** Undefined until they come. */
function bytesAtCursor({ surface, sheet, cursor, tiles }: Explorer): CellBytes | undefined {
  void tiles.arrivals.value;
  const cell = cursor.cell.value;
  return tiles.cell(sheet.value!, cell.x, cell.y, surface.value!.sizeOf(cell));
}

const textIn = (bytes: Uint8Array | undefined, field: NamedField): string =>
  bytes ? formatScalar(field.type, valueIn(bytes, field)) : '';

export function CellDetails({ explorer }: { explorer: Explorer }): JSX.Element {
  const [surface, cell] = [explorer.surface.value!, explorer.cursor.cell.value];
  const [offset, bytes] = [surface.offsetOf(cell), bytesAtCursor(explorer)];
  const isElement = surface.indexOf(cell) !== undefined;
  const isCompared = explorer.sheet.value!.against !== undefined;
  const { fields } = surface;
  return (
    <section class="cell" aria-label="Cell">
      <p aria-live="polite">
        <strong>
          {isElement && explorer.allocation.value!.name}
          {cellName(surface, cell)}
        </strong>{' '}
        <span class="muted">
          at byte {formatNumber(offset)}, {addressText(offset)}
        </span>
      </p>
      <div class="scroller">
        <table>
          <thead>
            <tr>
              <th>{fields[0]!.name ? 'Field' : 'Type'}</th>
              <th>Value</th>
              {isCompared && <th>Was</th>}
              <th>Bytes</th>
            </tr>
          </thead>
          <tbody>
            {rowsOf(surface, isElement).map(({ field, start, size }) => (
              <tr key={start}>
                <td class="field-name">
                  {field?.name && <code>{field.name} </code>}
                  <span class={field?.name === '' ? '' : 'muted'}>{field?.type.name ?? 'padding'}</span>
                </td>
                <td class="value">
                  {field && <ValueInput key={`${explorer.block.value} ${offset}`} explorer={explorer} field={field} />}
                </td>
                {isCompared && <Was bytes={bytes} start={start} size={size} field={field} />}
                <Hex bytes={bytes} start={start} size={Math.min(size, MAX_HEX_BYTES)} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {isElement && fields.length === MAX_FIELDS && <p class="caption">These are its first {MAX_FIELDS} fields.</p>}
      <Selection explorer={explorer} />
    </section>
  );
}

/** Some bytes of a cell: a field, or padding. */
interface Row {
  readonly field?: NamedField;
  readonly start: number;
  readonly size: number;
}

function rowsOf({ fields, layout }: Surface, isElement: boolean): Row[] {
  if (!isElement) return [{ start: 0, size: layout.stride }];
  const gaps = fields.length < MAX_FIELDS ? [...gapsOf(layout.type)] : [];
  return [
    ...fields.map((field) => ({ field, start: field.offset, size: field.type.size })),
    ...gaps.map(({ start, end }) => ({ start, size: end - start })),
  ].sort((a, b) => a.start - b.start);
}

type RangeProps = Row & { readonly bytes?: CellBytes };

function Was({ bytes, start, size, field }: RangeProps): JSX.Element {
  if (!bytes?.before || !differs(bytes.now, bytes.before, start, start + size)) {
    return <td class="was muted">{bytes && 'the same'}</td>;
  }
  const hex = Array.from(bytes.before.subarray(start, start + Math.min(size, MAX_HEX_BYTES)), hexOf).join(' ');
  return (
    <td class="was">
      <code>{field ? textIn(bytes.before, field) : hex}</code>
    </td>
  );
}

function Hex({ bytes, start, size }: RangeProps): JSX.Element {
  return (
    <td class="hex">
      {Array.from(bytes?.now.subarray(start, start + size) ?? [], (byte, i) => (
        <>{bytes!.before && bytes!.before[start + i] !== byte ? <mark>{hexOf(byte)}</mark> : hexOf(byte)} </>
      ))}
    </td>
  );
}

interface ValueInputProps {
  readonly explorer: Explorer;
  readonly field: NamedField;
  /** Given where it floats over the picture: it then takes the focus, and closes when it is done. */
  readonly onClose?: () => void;
}

/** Enter writes the value. Escape, or leaving the field, writes nothing. */
export function ValueInput({ explorer, field, onClose }: ValueInputProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const draft = useSignal<string | undefined>(undefined);
  const error = useSignal<string | undefined>(undefined);
  const text = textIn(bytesAtCursor(explorer)?.now, field);
  useLayoutEffect(() => {
    if (!onClose || draft.value !== undefined) return;
    input.current!.focus({ preventScroll: true });
    input.current!.select();
  }, [text]);

  const close = (): void => {
    draft.value = error.value = undefined;
    onClose?.();
  };
  const onKeyDown = async ({ key }: KeyboardEvent): Promise<void> => {
    if (key === 'Enter' && draft.value !== undefined) error.value = await explorer.edit(field, draft.value);
    if (key === 'Escape' || (key === 'Enter' && error.value === undefined)) close();
  };
  return (
    <>
      <input
        ref={input}
        type="text"
        spellcheck={false}
        autocomplete="off"
        aria-label={`${onClose ? 'New value' : 'Value'}${field.name && ` of ${field.name}`}`}
        aria-invalid={error.value !== undefined}
        title="Type a value and press Enter to write it to this snapshot"
        readOnly={explorer.isExpired.value}
        value={draft.value ?? text}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
          error.value = undefined;
        }}
        onKeyDown={(event) => void onKeyDown(event)}
        onBlur={close}
      />
      {error.value && (
        <p class="field-error" role="alert">
          <Icon name="error" /> {/^[fiu]\d/.test(error.value) ? error.value : sentence(error.value)}
        </p>
      )}
    </>
  );
}

function Selection({ explorer }: { explorer: Explorer }): JSX.Element | null {
  const [box, statistics] = [explorer.cursor.selection.value, explorer.readings.selected.value];
  if (!box) return null;
  const size = box.shape.length > 1 ? shapeText(box.shape) : counted(product(box.shape), 'element');
  return (
    <p class="caption selection">
      Selected {size} from {bracketed(box.origin)}
      {statistics && `: ${explorer.fields.value[0]!.name} ${rangeText(statistics)}`}
    </p>
  );
}
