import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Span } from '../../../src/layout/errors.ts';
import { counted, formatBytes, formatNumber } from '../../../src/layout/units.ts';
import { quoteKey, type TraceRun } from '../../../src/protocol/trace-panel.ts';
import { describeCost } from '../../../src/protocol/trace-summary.ts';
import {
  type Invocation,
  type RequestSample,
  type SiteReport,
  touchesOf,
  type VariableReport,
} from '../../../src/protocol/trace.ts';
import { Choices, Icon, IconButton, Section } from '../controls.tsx';
import { Sheet } from './geometry.ts';
import { HeatMap } from './heat.tsx';
import { WarpPicture } from './warp.tsx';

export interface Pointing {
  readonly run: TraceRun;
  /** Shows a span in the editor, and its access here. */
  readonly go: (span: Span | SiteReport) => void;
}

export function LineLink({ run, go, span }: Pointing & { span: Span }): JSX.Element {
  const { line, file } = run.quotes[quoteKey(span)]!;
  return (
    <button class="link line" title="Show in the editor" onClick={() => go(span)}>
      {file ? `${file}:${line}` : `Line ${line}`}
    </button>
  );
}

/** One access: a request of it, and where that falls among all the accesses to its variable. */
export function SiteDetail({ site, ...pointing }: Pointing & { site: SiteReport }): JSX.Element {
  const { result, quotes } = pointing.run;
  const { samples, advice } = site;
  const [step, setStep] = useState(() =>
    samples.indexOf(samples.reduce((a, b) => (b.cost > a.cost ? b : a), samples[0]!)),
  );
  const request = samples[step];
  const variable = result.variables.find(({ name }) => name === site.variable)!;
  const unit = site.space === 'workgroup' ? 'wavefront' : 'sector';
  return (
    <>
      <section aria-label="Access">
        <div class="heading quoted">
          <LineLink {...pointing} span={site} />
          <span>
            {site.access} <code>{quotes[quoteKey(site)]!.text}</code>
          </span>
        </div>
        {request && (
          <figure>
            <WarpPicture request={request} model={result.model} variable={variable} />
            <figcaption class="stepper">
              <span class="caption" role="status">
                <b>{counted(request.cost, unit)}</b>, ideally {request.ideal}, for workgroup (
                {request.workgroup.join(', ')}), warp {request.firstLane / result.model.warp}.{' '}
                {unit === 'sector'
                  ? `Each box is a sector of ${result.model.sectorBytes} B, filled where it is used.`
                  : 'Each column is a bank, and each row a wavefront.'}
              </span>
              <IconButton
                icon="chevron-left"
                label="Previous request"
                disabled={step === 0}
                onClick={() => setStep(step - 1)}
              />
              <span class="muted">
                {step + 1} of {samples.length}
              </span>
              <IconButton
                icon="chevron-right"
                label="Next request"
                disabled={step === samples.length - 1}
                onClick={() => setStep(step + 1)}
              />
            </figcaption>
          </figure>
        )}
        {advice && (
          <p class="advice">
            <Icon name="lightbulb" />
            <span>
              <b>{advice.summary}.</b> {advice.remedy}
            </span>
          </p>
        )}
        <p class="caption">In all, {describeCost(site)}.</p>
      </section>
      <Heat {...pointing} site={site} own={variable} request={request} />
    </>
  );
}

function Heat({
  site,
  own,
  request,
  ...pointing
}: Pointing & { site: SiteReport; own: VariableReport; request?: RequestSample }): JSX.Element {
  const { result } = pointing.run;
  const [variable, setVariable] = useState(own);
  const [cell, setCell] = useState<number>();
  const sheet = new Sheet(variable);
  const kinds = (['reads', 'writes'] as const).filter((kind) => variable[kind].some(Boolean));
  const drawn = site.access.endsWith('load') ? 'reads' : 'writes';
  const { shape, pitches, bytes } = variable;
  const choose = (chosen: VariableReport): void => {
    setVariable(chosen);
    setCell(undefined);
  };
  const choices = (
    <Choices kind="radio" label="Variable" options={result.variables} chosen={variable} onChoose={choose}>
      {({ name }) => name}
    </Choices>
  );
  return (
    <Section title="Heat" actions={choices}>
      <div class="heats">
        {kinds.map((kind) => (
          <HeatMap
            {...{ sheet, kind, cell }}
            isAlone={kinds.length === 1}
            request={variable === own && kind === drawn ? request : undefined}
            onPick={setCell}
          />
        ))}
      </div>
      <p class="caption">
        [{shape.join(', ')}] in {formatBytes(bytes)} of {variable.space} memory
        {shape.length > 1
          ? `, rows ${formatNumber(pitches.at(-2)!)} B apart`
          : sheet.isFolded
            ? ', folded into rows'
            : ''}
        . {variable === own && request && 'Dots are the lanes above. '}
        {kinds.length === 0 ? 'Nothing touched it.' : cell === undefined && 'Click a cell to see what touched it.'}
      </p>
      {cell !== undefined && <Touches {...pointing} sheet={sheet} cell={cell} />}
    </Section>
  );
}

function Touches({ sheet, cell, ...pointing }: Pointing & { sheet: Sheet; cell: number }): JSX.Element {
  const touches = touchesOf(pointing.run.result, sheet.variable.name, cell);
  const name = ({ global }: Invocation): string => `(${global.join(', ')})`;
  return (
    <div class="touches" role="status" aria-label="Touches">
      <code>{sheet.describe(cell)}</code> {touches.length === 0 && 'was not touched.'}
      <ul>
        {touches.map(({ site, count, first, last }) => (
          <li>
            <LineLink {...pointing} span={site} />: {counted(count, site.access)} by{' '}
            {name(first) === name(last)
              ? `invocation ${name(first)}`
              : `invocations from ${name(first)} to ${name(last)}`}
          </li>
        ))}
      </ul>
    </div>
  );
}
