import type { JSX } from 'preact';
import { counted } from '../../../src/layout/units.ts';
import { elementAt } from '../../../src/protocol/trace-summary.ts';
import type { AccessModel, RequestSample, VariableReport } from '../../../src/protocol/trace.ts';
import { activeLanes, type Sector, sectorsOf, wordsOf } from './geometry.ts';

const WIDTH = 468;
const [LANES_TOP, LANE_HEIGHT, MEMORY_TOP, SECTOR_HEIGHT] = [16, 16, 76, 26];
/** The width of a character in a label. */
const CHARACTER = 5.6;

interface Props {
  readonly request: RequestSample;
  readonly model: AccessModel;
  readonly variable: VariableReport;
}

/** A warp's lanes, each with a line to the sector or the bank that serves it. */
export function WarpPicture(props: Props): JSX.Element {
  const { request, model, variable } = props;
  const inBanks = variable.space === 'workgroup';
  const { body, height, targetOf } = inBanks ? drawBanks(props) : drawSectors(props);
  const step = WIDTH / model.warp;
  const lanes = activeLanes(request);
  const label = `${counted(lanes.length, 'active lane')} over ${counted(request.cost, inBanks ? 'wavefront' : 'sector')}`;
  return (
    <svg class="warp" viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label={label}>
      <text y={7}>lanes</text>
      {lanes.map(({ lane, offset }) => {
        const [from, to] = [(lane + 0.5) * step, targetOf(offset)];
        const [top, middle] = [LANES_TOP + LANE_HEIGHT, (LANES_TOP + LANE_HEIGHT + MEMORY_TOP) / 2];
        return <path class="thread" d={`M${from} ${top}C${from} ${middle} ${to} ${middle} ${to} ${MEMORY_TOP}`} />;
      })}
      {Array.from({ length: model.warp }, (_, lane) => {
        const offset = request.offsets[lane] ?? null;
        return (
          <g class={offset === null ? 'lane idle' : 'lane'}>
            <title>{`Lane ${lane}: ${offset === null ? 'not active' : elementAt(variable, offset)}`}</title>
            <rect x={lane * step + 0.5} y={LANES_TOP} width={step - 1} height={LANE_HEIGHT} rx={2} />
            {step > 2 * CHARACTER && (
              <text x={(lane + 0.5) * step} y={LANES_TOP + LANE_HEIGHT / 2}>
                {lane}
              </text>
            )}
          </g>
        );
      })}
      {body}
    </svg>
  );
}

interface Drawing {
  readonly body: JSX.Element;
  readonly height: number;
  /** Where the line of a lane with this offset ends. */
  readonly targetOf: (offset: number) => number;
}

function drawSectors({ request, model, variable }: Props): Drawing {
  const sectors = sectorsOf(request, model);
  const gaps = sectors.filter(({ afterGap }) => afterGap).length;
  const gap = gaps > 8 ? 4 : 12;
  const width = Math.min((WIDTH - gaps * gap) / sectors.length, WIDTH / 4);
  const inset = width > 40 ? 4 : 1;
  let x = (WIDTH - gaps * gap - width * sectors.length) / 2 - width;
  const lefts = new Map(sectors.map((sector) => [sector, (x += width + (sector.afterGap ? gap : 0))]));
  const xOf = (sector: Sector, offset: number): number =>
    lefts.get(sector)! + inset + ((offset - sector.start) / model.sectorBytes) * (width - 2 * inset);
  const bottom = MEMORY_TOP + SECTOR_HEIGHT;
  let free = 0;

  const body = (
    <>
      {sectors.map((sector) => {
        const left = lefts.get(sector)!;
        const name = elementAt(variable, sector.start).replace(variable.name + '[', '[');
        const isLabelled = left >= free && left + name.length * CHARACTER <= WIDTH;
        if (isLabelled) free = left + (name.length + 2) * CHARACTER;
        const used = [...new Set(sector.lanes.map(({ offset }) => offset))];
        return (
          <g>
            <title>{`From ${elementAt(variable, sector.start)}: ${used.length * request.size} of ${model.sectorBytes} B used`}</title>
            <rect class="sector" x={left + 0.5} y={MEMORY_TOP} width={width - 1} height={SECTOR_HEIGHT} />
            {used.map((offset) => (
              <rect
                class="used"
                x={xOf(sector, offset)}
                y={MEMORY_TOP + inset - 0.5}
                width={Math.max(1.5, xOf(sector, offset + request.size) - xOf(sector, offset) - 0.5)}
                height={SECTOR_HEIGHT - 2 * inset + 1}
              />
            ))}
            {isLabelled && (
              <>
                <path class="tick" d={`M${left + 0.5} ${bottom}v12`} />
                <text x={left + 3} y={bottom + 9}>
                  {name}
                </text>
              </>
            )}
          </g>
        );
      })}
    </>
  );
  const targetOf = (offset: number): number =>
    xOf(
      sectors.findLast(({ start }) => start <= offset)!,
      offset + request.size / 2,
    );
  return { body, height: bottom + 16, targetOf };
}

function drawBanks({ request, model, variable }: Props): Drawing {
  const step = WIDTH / model.banks;
  const row = request.cost > 12 ? 5 : 13;
  const top = MEMORY_TOP + LANE_HEIGHT;
  const body = (
    <>
      {Array.from({ length: model.banks }, (_, bank) => (
        <>
          <rect
            class="bank"
            x={bank * step + 0.5}
            y={MEMORY_TOP}
            width={step - 1}
            height={LANE_HEIGHT + row * request.cost + 1}
          />
          {step > 2 * CHARACTER && (
            <text class="centred" x={(bank + 0.5) * step} y={MEMORY_TOP + LANE_HEIGHT / 2}>
              {bank}
            </text>
          )}
        </>
      ))}
      {wordsOf(request, model).map(({ bank, wavefront, offset, lanes, waited }) => (
        <rect
          class={waited ? 'waited' : 'used'}
          x={bank * step + 1.5}
          y={top + wavefront * row}
          width={step - 3}
          height={row - 1}
        >
          <title>{`Wavefront ${wavefront + 1}: ${elementAt(variable, offset)} for lane ${lanes.join(', ')}`}</title>
        </rect>
      ))}
    </>
  );
  const targetOf = (offset: number): number => ((Math.floor(offset / 4) % model.banks) + 0.5) * step;
  return { body, height: top + row * request.cost + 3, targetOf };
}
