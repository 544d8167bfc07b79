import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted, formatBandwidth, formatDuration, formatPercent } from '../../../src/layout/units.ts';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';
import type { Sweep, SweepPoint } from '../../../src/protocol/results.ts';
import { describeCheck, describePoint } from '../../../src/protocol/summary.ts';
import { IconButton, Section } from '../controls.tsx';
import { SweepChart } from './sweep-chart.tsx';

export function SweepSection({ run, sweep, host }: { run: KernelRun; sweep: Sweep; host: HostApi }): JSX.Element {
  const { points, best, rankedBy } = sweep;
  const [chosen, choose] = useState(best ?? 0);
  const point = points[chosen] ?? points[0]!;
  const wrong = points.filter(isWrong).length;
  const refused = points.filter((each) => 'refusal' in each).length;
  const isLive = run.origin === 'shader';
  const steppers = (
    <span class="steppers">
      <IconButton
        icon="chevron-left"
        label="Previous point"
        disabled={chosen === 0}
        onClick={() => choose(chosen - 1)}
      />
      <IconButton
        icon="chevron-right"
        label="Next point"
        disabled={chosen === points.length - 1}
        onClick={() => choose(chosen + 1)}
      />
    </span>
  );
  return (
    <Section title="Sweep" actions={steppers}>
      <SweepChart sweep={sweep} chosen={chosen} onChoose={choose} />
      <p class="caption">
        {counted(points.length, 'point')}, ranked by {rankedBy}.{' '}
        {best === null ? 'None gives the right output.' : '★ is the best.'}
        {wrong > 0 && ` ✕ marks the ${wrong} with another output.`}
        {refused > 0 && ` ${refused} could not run.`}
      </p>
      <div class="point" role="status">
        <p>
          <strong>{describePoint(point.point)}</strong> {chosen === best && <span class="badge">best</span>}
          <br />
          {describeOutcome(point)}{' '}
          {isLive && isWrong(point) && (
            <button class="link" onClick={() => host.showDifference(run.id, { point: chosen })}>
              Show that cell
            </button>
          )}
        </p>
        {isLive && !('refusal' in point) && !isWrong(point) && (
          <button
            class="primary"
            title="Put these values into the shader, in place of the sweep"
            onClick={() => host.writePoint(run.id, chosen)}
          >
            Use This Point
          </button>
        )}
      </div>
    </Section>
  );
}

const isWrong = (point: SweepPoint): boolean => !('refusal' in point) && point.check?.verdict === 'different';

function describeOutcome(point: SweepPoint): string {
  if ('refusal' in point) return `Refused: ${point.refusal}`;
  const { medianMs, noise, gbPerSecond, check } = point;
  const speed = gbPerSecond === null ? 'touching next to nothing' : formatBandwidth(gbPerSecond);
  return `${formatDuration(medianMs)} ±${formatPercent(noise)}, ${speed}. ${check ? describeCheck(check) : ''}`;
}
