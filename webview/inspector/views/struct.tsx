import '../../../media/struct.css';
import type { JSX } from 'preact';
import { formatNumber } from '../../../src/layout/units.ts';
import { HOST_LANGUAGES, type HostLanguage, type Row, type StructReport } from '../../../src/protocol/structs.ts';
import { Icon, Note, Section, Welcome } from '../controls.tsx';
import { type Cell, LINE_BYTES, type Line, linesOf } from '../model/byte-lines.ts';
import { sentence } from '../model/wording.ts';
import type { Store } from '../store.ts';

/** The `.hue-N` of struct.css. */
const HUES = 4;
const FIGURES = { offset: 'Offset', size: 'Size', align: 'Align', stride: 'Stride' } as const;

interface PartProps {
  readonly struct: StructReport;
  readonly reveal: (row: Row) => void;
}

export function StructView({ store }: { store: Store }): JSX.Element {
  const { struct } = store.state.value;
  const { host } = store;
  if (!struct) {
    return (
      <Welcome icon="symbol-struct" title="No struct yet">
        <p>Put the cursor on a struct or a buffer in a shader to see its bytes. No GPU is started.</p>
      </Welcome>
    );
  }
  const reveal = (row: Row): void => void host.revealMember(row.member);
  return (
    <>
      <div class="heading">
        <h1 class="signature">{struct.signature} </h1>
        <span class="adapter">{struct.file}</span>
      </div>
      <p class="verdict" role="status">
        {sentence(struct.verdict)}
      </p>
      {struct.rows.length > 0 && <ByteMap struct={struct} reveal={reveal} />}
      {struct.notes.map(({ text, isWarning }) => (
        <Note icon={isWarning ? 'warning' : 'info'}>{text}</Note>
      ))}
      {struct.saving && (
        <div class="struct-actions">
          <button class="primary" onClick={() => host.reorderMembers()}>
            Reorder to save {formatNumber(struct.saving)} bytes
          </button>
          <span class="muted">Host code must follow.</span>
        </div>
      )}
      {struct.canDeclare && (
        <div class="struct-actions">
          {Object.entries(HOST_LANGUAGES).map(([language, title]) => (
            <button
              class="secondary"
              aria-label={`Copy as ${title}`}
              onClick={() => host.copyDeclaration(language as HostLanguage)}
            >
              <Icon name="copy" /> {title}
            </button>
          ))}
        </div>
      )}
      {struct.rows.length > 0 && (
        <Section title="Members">
          <Members struct={struct} reveal={reveal} />
        </Section>
      )}
    </>
  );
}

const isCurrent = ({ member }: StructReport, row: Row): boolean =>
  row.member === member && (row.kind !== 'padding' || row.depth > 0);

/** The table says all that this does, so a screen reader is spared it. */
function ByteMap({ struct, reveal }: PartProps): JSX.Element {
  return (
    <div class="byte-map" aria-hidden="true">
      <div class="ruler">
        {[0, 4, 8, 12].map((byte) => (
          <span>+{byte}</span>
        ))}
      </div>
      {linesOf(struct.rows).map((line) => (
        <div class="line" key={line.offset}>
          <span class="offset">{line.offset}</span>
          {line.cells.map((cell) => (
            <Bytes
              line={line}
              cell={cell}
              current={isCurrent(struct, cell.row) && cell.row.kind !== 'padding'}
              onClick={() => reveal(cell.row)}
            />
          ))}
        </div>
      ))}
    </div>
  );
}

function Bytes(props: { line: Line; cell: Cell; current: boolean; onClick: () => void }): JSX.Element {
  const { row, from, to } = props.cell;
  const { spans, offset } = props.line;
  const name = row.kind === 'padding' ? 'padding' : row.path;
  const range = row.size ? `bytes ${row.offset} to ${row.offset + row.size - 1}` : `from byte ${row.offset}`;
  const rest = spans === Infinity ? 'to the end of the buffer' : spans && `${formatNumber(spans)} bytes`;
  const isNarrow = to - from <= LINE_BYTES / 4;
  const isFirst = offset + from === row.offset;
  return (
    <span
      class={`bytes ${row.kind} hue-${row.member % HUES} ${spans ? 'many' : ''} ${props.current ? 'current' : ''}`}
      style={{ gridColumn: `${from + 2} / ${to + 2}`, '--lanes': row.lane && !spans ? (to - from) / row.lane : 1 }}
      title={`${name}${row.kind === 'value' ? `: ${row.type}` : ''}, ${range}`}
      onClick={props.onClick}
    >
      {(isFirst || spans) && <b>{row.kind === 'padding' ? row.size : isNarrow ? name.replace(/.*\./, '.') : name}</b>}
      {spans ? <small>⋯ {rest}</small> : isFirst && row.kind === 'value' && !isNarrow && <small>{row.type}</small>}
    </span>
  );
}

function Members({ struct, reveal }: PartProps): JSX.Element {
  const columns = (Object.keys(FIGURES) as (keyof typeof FIGURES)[]).filter((key) =>
    struct.rows.some((row) => row[key] !== undefined),
  );
  return (
    <table class="members">
      <thead>
        <tr>
          <th>Member</th>
          {columns.map((key) => (
            <th class="number">{FIGURES[key]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {struct.rows.map((row) => (
          <tr class={row.kind} aria-current={isCurrent(struct, row)}>
            <td class="subject" style={{ '--depth': row.depth }} title={row.type}>
              {row.kind === 'padding' || row.depth > 0 ? (
                row.name
              ) : (
                <button class="link" onClick={() => reveal(row)}>
                  {row.name}
                </button>
              )}
              <span class="muted">{row.type}</span>
            </td>
            {columns.map((key) => (
              <td class="number">{row[key]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
