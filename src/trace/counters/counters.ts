import { product, sum } from '../../layout/arithmetic.ts';
import type { Problem } from '../../layout/errors.ts';
import {
  type AccessKind,
  type AccessModel,
  coordinatesAt,
  type RequestSample,
  type SiteReport,
  type Space,
  type Totals,
} from '../../protocol/trace.ts';
import { builtinsOf } from '../../wgsl/builtins.ts';
import { isSubgroupOperation } from '../../wgsl/effects.ts';
import { spanOf } from '../../wgsl/shader.ts';
import { roomFor, Session, type TraceRig } from '../session.ts';
import type { Target } from '../target.ts';
import { advise } from './advice.ts';
import { accessesOf, type Census } from './heat.ts';
import { Log } from './log.ts';
import { offsetsOfPart, SiteRecord, spread } from './record.ts';
import { Requests } from './requests.ts';

/** The requests kept for a picture: the first few, and some from across the dispatch. */
const [FIRST_SAMPLES, LATER_SAMPLES] = [16, 8];

/** Records the requests of a launch, and prices them under a model. */
export async function countRequests(
  rig: TraceRig,
  target: Target,
  model: AccessModel,
  { touches }: Census,
): Promise<{ sites: SiteReport[]; untraced: Problem[] }> {
  const counts = new Map(Array.from(touches, ([site, own]) => [site, accessesOf(own)]));
  const log = new Log(
    target,
    model,
    new Map([...counts].filter(([, count]) => count > 0)),
    roomFor(rig.device, target),
  );
  using session = await Session.open(rig, target, log);
  await session.run({ message: 'Recording requests', fresh: [log.cursor] });
  const { entries, isWhole } = await log.read(session);
  const requests = new Requests(entries, model.warp, product(target.workgroupSize));
  const records = Array.from(
    counts,
    ([site, accesses]) => new SiteRecord(target, model, requests, site, accesses, !isWhole(site)),
  );

  const untraced = misfitSubgroups(rig.device, target, model);
  const sites = records.map((record): SiteReport => {
    const { site } = record;
    const all = records.filter((other) => other.site.variable === site.variable);
    rig.checkpoint('Pricing requests', 1);
    return {
      ...report(record),
      advice: untraced.length > 0 ? undefined : advise(record, all),
      touches: touches.get(site)!,
    };
  });
  return { sites: sites.sort((a, b) => a.start - b.start), untraced };
}

function report(record: SiteRecord): Omit<SiteReport, 'touches'> {
  const { site, accesses, sampled, scale, parts, all } = record;
  const { name: variable, space } = site.variable;
  const basics = {
    ...record.target.placeOf(site),
    variable,
    space,
    access: site.kind,
    type: (site.access.reference.type ?? site.access.type).name,
    accesses,
    requests: Math.round(all.length * parts.length * scale),
    sampled,
  };
  // How a texture lies in memory is the driver's secret.
  if (space === 'texture') return { ...basics, laneStride: null, samples: [] };
  const [cost, ideal] = [record.total.cost, record.total.ideal].map((count) => Math.round(count * scale));
  return {
    ...basics,
    ...(space === 'workgroup' ? { wavefronts: cost, idealWavefronts: ideal } : { sectors: cost, idealSectors: ideal }),
    laneStride: record.distance(1) ?? null,
    samples: samplesOf(record),
  };
}

function samplesOf({ all, parts, total, requests, model, pricing, target }: SiteRecord): RequestSample[] {
  const shown = parts.slice(0, FIRST_SAMPLES);
  const chosen = new Set([
    ...all.slice(0, FIRST_SAMPLES / shown.length),
    ...spread(all, Math.floor(LATER_SAMPLES / shown.length)),
    total.costliest,
  ]);
  return all
    .filter((request) => chosen.has(request))
    .flatMap((request) =>
      shown.map((part) => {
        const offsets = offsetsOfPart(requests.offsetsOf(request), part);
        return {
          workgroup: coordinatesAt(requests.groupOf(request), target.workgroups),
          firstLane: requests.firstLaneOf(request),
          offsets,
          size: part.size,
          ...pricing(model, offsets, part.size),
        };
      }),
    );
}

/** A kernel that works by subgroups makes other accesses on an adapter of another width. */
function misfitSubgroups({ adapterInfo }: GPUDevice, { accesses }: Target, { warp }: AccessModel): Problem[] {
  const { subgroupMinSize: min, subgroupMaxSize: max } = adapterInfo;
  const { entry, tree } = accesses;
  if (min === warp && max === warp) return [];
  const call = tree.nodes.find((node) => isSubgroupOperation(entry.shader.builtinCalled(node) ?? ''));
  if (!call && ![...builtinsOf(entry).keys()].some((name) => name.includes('subgroup'))) return [];
  const width = min === max ? min : `${min} to ${max}`;
  const message = `no advice is given: the kernel uses subgroups, which have ${width} lanes here and ${warp} in the model`;
  return [{ ...spanOf(call ?? entry.span), message }];
}

export function totalsOf(sites: readonly SiteReport[]): Totals {
  const total = (space: Space, access: AccessKind, key: 'requests' | 'sectors' | 'wavefronts'): number =>
    sum(sites.filter((site) => site.space === space && site.access === access).map((site) => site[key]!));
  const storage = (access: AccessKind): Totals['storageLoad'] => ({
    requests: total('storage', access, 'requests'),
    sectors: total('storage', access, 'sectors'),
  });
  const workgroup = (access: AccessKind): Totals['workgroupLoad'] => ({
    requests: total('workgroup', access, 'requests'),
    wavefronts: total('workgroup', access, 'wavefronts'),
  });
  return {
    storageLoad: storage('load'),
    storageStore: storage('store'),
    workgroupLoad: workgroup('load'),
    workgroupStore: workgroup('store'),
  };
}
