import '../../../media/access.css';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Span } from '../../../src/layout/errors.ts';
import { counted, formatNumber } from '../../../src/layout/units.ts';
import { quoteKey, type TraceRun } from '../../../src/protocol/trace-panel.ts';
import { costliest, costOf, describeModel, traceVerdict } from '../../../src/protocol/trace-summary.ts';
import type { SiteReport, TraceResult } from '../../../src/protocol/trace.ts';
import { AdapterBadge, Choices, Facts, Icon, IconButton, Note, Section, Welcome } from '../controls.tsx';
import type { Store } from '../store.ts';
import { LineLink, type Pointing, SiteDetail } from './site.tsx';

export function AccessView({ store }: { store: Store }): JSX.Element {
  const { trace } = store.state.value;
  if (trace) return <Traced store={store} run={trace} />;
  return (
    <Welcome icon="pulse" title="Why is it slow? Why is it wrong?">
      <p>
        Click <b>Trace</b> above a compute entry point to see its sectors, bank conflicts, overruns and races.
      </p>
      <button class="primary" onClick={() => store.host.traceActive()}>
        Trace the open shader
      </button>
    </Welcome>
  );
}

/** The site to open on: one at fault, else the costliest, else the busiest. */
function firstSite(result: TraceResult): SiteReport | undefined {
  const { sites, findings } = result;
  const weight = (site: SiteReport): number => (site.space === 'uniform' ? 0 : (costOf(site)?.cost ?? site.requests));
  return (
    sites.find(({ start }) => findings.find(({ severity }) => severity === 'error')?.start === start) ??
    costliest(result)[0] ??
    sites.toSorted((a, b) => weight(b) - weight(a))[0]
  );
}

function Traced({ store, run }: { store: Store; run: TraceRun }): JSX.Element {
  const { host } = store;
  const { traces = [], traceIsOld, pointedSite } = store.state.value;
  const { id, result, adapter } = run;
  const [chosen, choose] = useState<SiteReport>();
  useLayoutEffect(() => choose(pointedSite ? result.sites[pointedSite.index] : undefined), [pointedSite, run]);
  const site = chosen && result.sites.includes(chosen) ? chosen : firstSite(result);
  const go = (span: Span): void => {
    choose(result.sites.find((it) => it === span) ?? result.sites.find(({ start }) => start === span.start) ?? site);
    host.revealInTrace(id, { start: span.start, end: span.end });
  };
  const pointing = { run, go };
  const { workgroups, workgroupSize, assumed } = result;

  return (
    <div class="access">
      <div class="heading">
        <h1>{result.entry}</h1>
        <button class="link" title="Show in the editor" onClick={() => host.revealInTrace(id)}>
          {run.file}
        </button>
        <AdapterBadge adapter={adapter} />
        <IconButton icon="refresh" label="Trace again" onClick={() => host.retrace(id)} />
      </div>
      <p class="verdict" role="status">
        {traceVerdict(result)}
        {assumed.length > 0 && <span class="badge">{counted(assumed.length, 'guessed value')}</span>}
      </p>
      {traceIsOld && <Note icon="warning">The source has changed since this trace.</Note>}
      <Findings {...pointing} />
      {site && <SiteDetail key={site} {...pointing} site={site} />}
      {site && <Sites run={run} chosen={site} onChoose={choose} />}
      <Section title="Method">
        <Facts
          facts={{
            Model: describeModel(result.model),
            Dispatch: `[${workgroups.join(', ')}] workgroups of [${workgroupSize.join(', ')}]`,
            Counters: result.sampled ? 'those with ~ are scaled up from a sample of requests' : 'exact',
            Findings: 'cover every access of the dispatch',
            Guessed: assumed.join('; '),
          }}
        />
      </Section>
      {traces.length > 1 && (
        <Section title="Traces">
          <Choices
            kind="radio"
            label="Traces"
            options={traces}
            chosen={traces.find((it) => it.id === id)!}
            onChoose={(it) => host.showTrace(it.id)}
          >
            {({ entry, file }) => `${entry} · ${file}`}
          </Choices>
        </Section>
      )}
    </div>
  );
}

function Findings(pointing: Pointing): JSX.Element | null {
  const { findings, untraced } = pointing.run.result;
  if (findings.length + untraced.length === 0) return null;
  return (
    <ul class="findings" aria-label="Findings">
      {findings.map((finding) => (
        <li>
          <Icon name={finding.severity} />
          <span>
            <LineLink {...pointing} span={finding} />
            {finding.other && finding.other.start !== finding.start && (
              <>
                {' and '}
                <LineLink {...pointing} span={finding.other} />
              </>
            )}
            {`, ${finding.severity}: ${finding.message}`}
          </span>
        </li>
      ))}
      {untraced.map((problem) => (
        <li>
          <Icon name="info" />
          <span>
            <LineLink {...pointing} span={problem} />: {problem.message}.
          </span>
        </li>
      ))}
    </ul>
  );
}

function Sites({
  run,
  chosen,
  onChoose,
}: {
  run: TraceRun;
  chosen: SiteReport;
  onChoose: (site: SiteReport) => void;
}): JSX.Element {
  return (
    <Section title="Accesses">
      <table aria-label="Accesses">
        <thead>
          <tr>
            <th class="number">Line</th>
            <th>Access</th>
            <th class="number">Requests</th>
            <th class="number">Cost of each</th>
            <th class="number">Ideal</th>
          </tr>
        </thead>
        <tbody>
          {run.result.sites.map((site) => {
            const { line, text, file } = run.quotes[quoteKey(site)]!;
            const price = site.requests > 0 ? costOf(site) : undefined;
            return (
              <tr aria-current={site === chosen}>
                <td class="number" title={file}>
                  {line}
                </td>
                <td class="subject">
                  <button class="link" title={text} onClick={() => onChoose(site)}>
                    {site.access} {site.variable}
                  </button>
                </td>
                <td class="number">{(site.sampled ? '~' : '') + formatNumber(site.requests)}</td>
                <td class="number">
                  {site.advice && <Icon name="warning" />} {price && counted(price.cost / site.requests, price.unit)}
                </td>
                <td class="number">{price && formatNumber(price.ideal / site.requests)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Section>
  );
}
