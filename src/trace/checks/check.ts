import { product } from '../../layout/arithmetic.ts';
import type { Problem } from '../../layout/errors.ts';
import { isLoop } from '../../wgsl/syntax.ts';
import { accessesOf, type Census, Heat } from '../counters/heat.ts';
import { Regions } from '../regions.ts';
import { type Site, writes } from '../rewrite/accesses.ts';
import { combine } from '../rewrite/hooks.ts';
import { roomFor, Session, type TraceRig } from '../session.ts';
import type { Target } from '../target.ts';
import { Bounds } from './bounds.ts';
import type { Fault, Race } from './faults.ts';
import { Races } from './races.ts';
import { tallying } from './tallies.ts';

export interface Checked {
  readonly faults: readonly Fault[];
  readonly census: Census;
  readonly untraced: readonly Problem[];
}

/** Checks every access of a dispatch on the device, and counts them on the way. */
export async function check(rig: TraceRig, target: Target): Promise<Checked> {
  const { races, ...found } = await checkAll(rig, target);
  const plainStores = ({ site, other }: Race): boolean => [site, other].every((it) => writes(it) && !it.access.form);
  const weighed = (races.some(plainStores) ? await compareStores(rig, target) : races).map((race) => ({
    ...race,
    isCrowded: race.site === race.other && isCrowded(target, race.site, found.census),
  }));
  return { ...found, faults: [...found.faults, ...weighed] };
}

function isCrowded(target: Target, site: Site, { touches }: Census): boolean {
  const { tree, entry } = target.accesses;
  const parents = tree.ancestorsOf(site.access.node);
  const runsOnce = parents.includes(entry.fn) && !parents.some(isLoop);
  const copies = site.variable.space === 'workgroup' ? product(target.workgroups) : 1;
  const places = (copies * target.memories.get(site.variable)!.bytes) / target.typeAt(site).size;
  return runsOnce && accessesOf(touches.get(site)!) > places;
}

async function checkAll(rig: TraceRig, target: Target): Promise<Checked & { races: Race[] }> {
  const regions = new Regions();
  const [bounds, heat] = [new Bounds(target, regions), new Heat(target, regions)];
  const shadows = new Races(target, regions, roomFor(rig.device, target), false);
  using session = await Session.open(rig, target, combine(regions, [tallying, bounds, heat, shadows]));
  const races = await shadows.run(session, { message: 'Checking accesses', fresh: [bounds.region, heat.region] });
  return { faults: await bounds.read(session), census: await heat.read(session), untraced: shadows.untraced, races };
}

/** Finds the races again, and which of them are between stores of one same value. */
async function compareStores(rig: TraceRig, target: Target): Promise<Race[]> {
  const regions = new Regions();
  const shadows = new Races(target, regions, roomFor(rig.device, target), true);
  using session = await Session.open(rig, target, combine(regions, [tallying, shadows]));
  return await shadows.run(session, { message: 'Comparing racing stores', fresh: [] });
}

export async function checkBounds(rig: TraceRig, target: Target): Promise<Fault[]> {
  const regions = new Regions();
  const bounds = new Bounds(target, regions);
  using session = await Session.open(rig, target, combine(regions, [tallying, bounds]));
  await session.run({ message: 'Trying a ragged size', fresh: [bounds.region] });
  return await bounds.read(session);
}
