import type { NamedRun } from '../../protocol/bench.ts';
import type { BenchRequests } from '../../protocol/panel.ts';
import type { OutputCheck } from '../../protocol/results.ts';
import { describePoint } from '../../protocol/summary.ts';
import type { Services } from '../feature.ts';
import type { Recorded } from '../results.ts';

type Where = Parameters<BenchRequests['showDifference']>[1];

interface Side {
  readonly title: string;
  readonly job: NamedRun;
}

/** Runs both kernels once more, and opens the Memory view on the first cell in which their outputs differ. */
export function showDifference(services: Services, id: string, where: Where): unknown {
  const { jobs, captures, results } = services;
  const recorded = results.find(id);
  const { check, sides = [] } = (recorded && sidesOf(recorded, where)) ?? {};
  if (check?.verdict !== 'different') return;
  const { buffer, offset } = check.difference;
  const again = (): unknown => showDifference(services, id, where);
  const [expected, actual] = [`expected ${id}`, `actual ${id}`];

  return jobs.submit({
    key: actual,
    title: `Outputs of ${recorded!.run.result.name}`,
    async run(engine, options) {
      for (const [i, { title, job }] of sides.entries()) {
        const outcome = await engine.run('recordDispatch', job, options);
        if (outcome.status !== 'done') return outcome;
        captures.put({ id: i === 0 ? expected : actual, title, origin: 'dispatch', ...outcome.value }, again);
      }
      return { status: 'done', value: null };
    },
    finish({ status }) {
      if (status === 'done')
        captures.show(actual, {
          snapshot: -1,
          value: buffer,
          at: offset,
          against: { capture: expected, snapshot: -1 },
        });
    },
  });
}

function sidesOf({ run, replay, before }: Recorded, where: Where): { check?: OutputCheck; sides: Side[] } | undefined {
  const { name, checks, sweep } = run.result;
  if (!replay) return undefined;
  if ('point' in where) {
    const { point, ...outcome } = sweep!.points[where.point]!;
    const check = 'refusal' in outcome ? undefined : outcome.check;
    const first = sweep!.points.find((other) => describePoint(other.point) === check?.against)?.point ?? {};
    const sides = [
      { title: `${name}: ${check?.against}`, job: { ...replay, name, point: first } },
      { title: `${name}: ${describePoint(point)}`, job: { ...replay, name, point } },
    ];
    return { check, sides };
  }
  const check = checks[where.check]!;
  const reference =
    before && check.against === run.before?.label
      ? { title: `${name}: ${check.against}`, job: { ...before, name } }
      : { title: check.against, job: { ...replay, name: check.against, point: {} } };
  return { check, sides: [reference, { title: `${name} · ${run.file}`, job: { ...replay, name } }] };
}
