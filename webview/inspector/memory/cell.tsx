// The cell under the cursor, in full: each field with its exact value, its bytes, and what it was before.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { product } from '../../../src/layout/arithmetic.ts';
import type { NamedField } from '../../../src/layout/fields.ts';
import { formatNumber } from '../../../src/layout/units.ts';
import { formatScalar } from '../../../src/layout/value-text.ts';
import { Icon } from '../controls.tsx';
import { bracketed, counted, sentence } from '../model/wording.ts';
import { differs, hexOf, valueIn } from './cell-text.ts';
import type { Explorer } from './explorer.ts';
import { MAX_FIELDS } from './surface.ts';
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
          {isElement &&
            (explorer.value.value!.kind === 'Pointer' && explorer.markers.value.every(({ current }) => !current)
              ? explorer.value.value!
              : explorer.allocation.value!
            ).name}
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
            {isElement ? (
              fields.map((field) => (
                <tr key={field.offset}>
                  <td class="field-name">
                    <code>{field.name}</code> <span class={field.name ? 'muted' : ''}>{field.type.name}</span>
                  </td>
                  <td class="value">
                    <ValueInput key={`${explorer.block.value} ${offset}`} explorer={explorer} field={field} />
                  </td>
                  {isCompared && (
                    <Was
                      bytes={bytes}
                      start={field.offset}
                      size={field.type.size}
                      text={textIn(bytes?.before, field)}
                    />
                  )}
                  <Hex bytes={bytes} start={field.offset} size={field.type.size} />
                </tr>
              ))
            ) : (
              <tr>
                <td class="muted">none</td>
                <td class="value" />
                {isCompared && (
                  <Was
                    bytes={bytes}
                    start={0}
                    size={Infinity}
                    text={Array.from(bytes?.before?.subarray(0, MAX_HEX_BYTES) ?? [], hexOf).join(' ')}
                  />
                )}
                <Hex bytes={bytes} start={0} size={MAX_HEX_BYTES} />
              </tr>
            )}
          </tbody>
        </table>
      </div>
      {isElement && fields.length === MAX_FIELDS && <p class="caption">These are its first {MAX_FIELDS} fields.</p>}
      <Selection explorer={explorer} />
    </section>
  );
}

interface RangeProps {
  readonly bytes?: CellBytes;
  readonly start: number;
  readonly size: number;
}

function Was({ bytes, start, size, text }: RangeProps & { text: string }): JSX.Element {
  const changed = bytes && differs(bytes.now, bytes.before, start, start + size);
  return <td class="was">{changed ? <code>{text}</code> : <span class="muted">{bytes && 'the same'}</span>}</td>;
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
  const [box, statistics] = [explorer.cursor.selection.value, explorer.selectedStatistics.value];
  if (!box) return null;
  const size = box.shape.length > 1 ? shapeText(box.shape) : counted(product(box.shape), 'element');
  return (
    <p class="caption selection">
      Selected {size} from {bracketed(box.origin)}
      {statistics && `: ${explorer.fields.value[0]!.name} ${rangeText(statistics)}`}
    </p>
  );
}
