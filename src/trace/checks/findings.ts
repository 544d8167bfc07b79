// Weighs what the device found, and puts it into words.

import type { Span } from '../../layout/errors.ts';
import { formatNumber } from '../../layout/units.ts';
import { elementAt } from '../../protocol/trace-summary.ts';
import { type Finding, invocationAt } from '../../protocol/trace.ts';
import { type Site, writes } from '../rewrite/accesses.ts';
import type { Target } from '../target.ts';
import type { Fault, Overrun, PaddingAccess, Race } from './faults.ts';
import type { Suspect } from './guesses.ts';

const MAX_QUOTE = 48;
const MAX_GUESSES_TOLD = 4;

const BARRIERS: Partial<Record<string, string>> = {
  workgroup: 'workgroupBarrier()',
  storage: 'storageBarrier()',
  texture: 'textureBarrier()',
};

/** One finding for each access, or pair of them, and kind of fault: the gravest. */
export function findingsOf(target: Target, faults: readonly Fault[], suspect: Suspect = () => []): Finding[] {
  const { source } = target.launch.entry.shader;
  const gravest = new Map<string, Finding>();
  // A race between workgroups is told first, since no barrier would cure it.
  const urgency = (fault: Fault): number => Number(fault.kind === 'race' && fault.acrossWorkgroups);
  for (const fault of faults.toSorted((a, b) => urgency(b) - urgency(a) || a.invocation - b.invocation)) {
    const sites = fault.kind === 'race' ? [fault.site, fault.other] : [fault.site];
    if (sites.some((site) => isIgnored(source, target.placeOf(site), fault.kind))) continue;
    const finding = describe(target, fault, suspect(fault));
    const key = [fault.kind, fault.site.variable.id, ...sites.map((site) => target.placeOf(site).start).sort()].join();
    const known = gravest.get(key);
    if (!known || (known.severity === 'warning' && finding.severity === 'error')) gravest.set(key, finding);
  }
  return [...gravest.values()].sort((a, b) => a.start - b.start);
}

/** `// gpumem-ignore KIND` silences its own line, or the next where it stands alone. */
export function isIgnored(source: string, { start }: Span, kind: string): boolean {
  const lineStart = source.lastIndexOf('\n', start) + 1;
  const above = source.slice(source.lastIndexOf('\n', lineStart - 2) + 1, lineStart);
  const line = /.*/.exec(source.slice(lineStart, lineStart + 4096))![0];
  return [line, above.trimStart().startsWith('//') ? above : ''].some((text) =>
    /\/\/\s*gpumem-ignore\b(.*)/
      .exec(text)?.[1]!
      .split(/[^\w-]+/)
      .includes(kind),
  );
}

function describe(target: Target, fault: Fault, guesses: readonly string[]): Finding {
  const { site, kind, count, discarded } = fault;
  const invocation = invocationAt(fault.invocation, target);
  const who = `invocation (${invocation.global.join(', ')})`;
  const isBenign = discarded || (fault.kind === 'race' && fault.sameValue);
  const more = guesses.length - MAX_GUESSES_TOLD;
  const told = [...guesses.slice(0, MAX_GUESSES_TOLD), ...(more > 0 ? [`and ${more} more`] : [])];
  const sentences = [
    fault.kind === 'race'
      ? describeRace(target, fault, who)
      : fault.kind === 'out-of-bounds'
        ? describeOverrun(target, fault, who)
        : describePadding(target, fault, who),
    count > 1 && kind !== 'race' && `It happens ${formatNumber(count)} times.`,
    discarded && 'A select throws the value away.',
    guesses.length > 0 && `This rests on ${guesses.length > 1 ? 'guesses' : 'a guess'} (${told.join('; ')}).`,
  ];
  return {
    ...target.placeOf(site),
    kind,
    severity: isBenign || guesses.length > 0 ? 'warning' : 'error',
    variable: site.variable.name,
    message: sentences.filter(Boolean).join(' '),
    count,
    invocation,
    ...(fault.kind === 'out-of-bounds' ? { index: fault.index, bound: fault.bound } : { offset: fault.offset }),
    ...(fault.kind === 'race' && { other: target.placeOf(fault.other) }),
    guesses,
  };
}

function quote({ launch }: Target, { start, end }: Span): string {
  const text = launch.entry.shader.source.slice(start, end).replace(/\s+/g, ' ');
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE - 1)}…` : text;
}

const verbOf = (site: Site): string => (site.access.form === 'update' ? 'updates' : writes(site) ? 'writes' : 'reads');

function describeOverrun(target: Target, { site, index, bound, of }: Overrun, who: string): string {
  const { name } = site.variable;
  if (typeof of === 'string') return `The ${of} ${index} is out of bounds of ${name}, which has ${bound}, in ${who}.`;
  const indexed = site.access.reference.base.kind === 'param' ? `${quote(target, of)} (${name})` : quote(target, of);
  // An unsigned subtraction that went below zero.
  const value = index >= 2 ** 31 ? `${index} (${index | 0}, wrapped)` : index;
  return `Index ${value} is out of bounds of ${indexed}, whose length is ${bound}, in ${who}.`;
}

function describePadding(target: Target, { site, offset }: PaddingAccess, who: string): string {
  const { lead, shape, pitches } = target.memories.get(site.variable)!;
  const [pitch, element] = pitches.slice(-2) as [number, number];
  const inSlice = (offset - lead) % (pitches.at(-3) ?? Infinity);
  const row = Math.floor(inSlice / pitch);
  const where =
    row < shape.at(-2)!
      ? `after row ${row}: a row holds ${shape.at(-1)! * element} B, and rows lie ${pitch} B apart`
      : `after a slice: slices lie ${pitches.at(-3)} B apart`;
  return `I${who.slice(1)} ${verbOf(site)} byte ${offset} of ${site.variable.name}, in the padding ${where}.`;
}

function describeRace(target: Target, race: Race, who: string): string {
  const { site, other, offset, acrossWorkgroups, sameValue } = race;
  const { name, space } = site.variable;
  const rival = acrossWorkgroups ? 'another workgroup' : 'another invocation of its workgroup';
  const there =
    target.placeOf(other).start === target.placeOf(site).start ? 'too' : `at ${quote(target, target.placeOf(other))}`;
  const order = acrossWorkgroups
    ? 'No barrier orders workgroups: use atomics, a second buffer or a second dispatch.'
    : `No ${BARRIERS[space]} comes between the two.`;
  const isPart = [site, other].some((it) => writes(it) && it.access.reference.vector);
  return [
    `Race: ${who} ${verbOf(site)} ${elementAt({ name, ...target.memories.get(site.variable)! }, offset)}, which ${rival} ${verbOf(other)} ${there}.`,
    sameValue ? 'Both write the same value.' : order,
    ...(isPart ? ['Writing a component writes its whole vector.'] : []),
  ].join(' ');
}
