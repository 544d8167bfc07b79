// Plain kernels that each vary one thing. The library's own would hide what the curves are there to show.
import type { Commands, Window } from '../device/commands.ts';
import { linearEntry, program, times } from '../device/pipelines.ts';
import { SECTOR_BYTES } from '../device/tuning.ts';
import { ceilDiv, KiB } from '../layout/arithmetic.ts';
import { type CurveName, ROW_BYTES } from '../protocol/suite.ts';

const THREADS = 256;
const ITEMS = 4;
/** Each item of the bank probe is this many reads, which drown the cost of filling the tile. */
const BANK_READS = 64;
const TILE_WORDS = 1024;
const SECTOR_WORDS = SECTOR_BYTES / 4;

export interface Probe {
  readonly name: CurveName;
  readonly xs: readonly number[];
  /** Encodes one point, and says how many useful bytes it moves. */
  readonly run: (commands: Commands, x: number) => number;
}

const source = (type: string, body: string): string => /* wgsl */ `
struct Params { x: u32, count: u32 }
@group(0) @binding(0) var<storage, read_write> destination: array<${type}>;
@group(0) @binding(1) var<storage, read> source: array<${type}>;
@group(0) @binding(2) var<uniform> params: Params;
var<workgroup> tile: array<u32, ${TILE_WORDS}>;
${linearEntry(THREADS)}
  let first = group * ${THREADS * ITEMS} + lane;
  ${body}
}`;

const item = (k: number): string => `(first + ${k * THREADS})`;

/** A write that almost never happens keeps the compiler from dropping the reads. */
const keep = (type: string): string => `if (all(seen == ${type}(0x5eed5eed))) { destination[0] = seen; }`;

const reading = (type: string, index: (i: string) => string): string =>
  source(type, `let seen = ${times(ITEMS, (k) => `source[${index(item(k))}]`, ' ^ ')};\n  ${keep(type)}`);

const copying = (index: (i: string) => string): string =>
  source(
    'u32',
    `${times(ITEMS, (k) => `let at${k} = ${index(`min(${item(k)}, params.count - 1)`)}; let value${k} = source[at${k}];`)}
  ${times(ITEMS, (k) => `destination[at${k}] = value${k};`)}`,
  );

const BANKS = source(
  'u32',
  /* wgsl */ `${times(TILE_WORDS / THREADS, (k) => `tile[lane + ${k * THREADS}] = source[lane + ${k * THREADS}];`)}
  workgroupBarrier();
  var seen = 0u;
  for (var turn = 0u; turn < ${BANK_READS}; turn += 4) {
    ${times(4 * ITEMS, (k) => `seen += tile[(lane * params.x + turn + ${k * 37}) % ${TILE_WORDS}];`)}
  }
  ${keep('u32')}`,
);

const doublings = (from: number, to: number): number[] =>
  Array.from({ length: Math.log2(to / from) + 1 }, (_, power) => from * 2 ** power);

/** Over two buffers of one size, a power of two. The source holds noise. */
export function probesOn(destination: Window, from: Window): Probe[] {
  const words = from.size / 4;
  const launch = (commands: Commands, name: CurveName, code: () => string, x: number, count: number): number => {
    const kernel = program(commands.device, `probe of ${name} in ${words} words`, code);
    commands.run(kernel, [destination, from, commands.constants([x, count])], ceilDiv(count, THREADS * ITEMS));
    return count;
  };
  const row = ROW_BYTES / 4;
  return [
    {
      name: 'size',
      xs: doublings(16 * KiB, from.size),
      run: (commands, bytes) =>
        16 * launch(commands, 'size', () => reading('vec4u', (i) => `${i} & params.x`), bytes / 16 - 1, words / 2),
    },
    {
      name: 'stride',
      xs: doublings(1, 64),
      run(commands, stride) {
        // Past a sector, it sweeps again one sector further on. One sweep would touch so little as to stay in the cache.
        const index = (i: string): string =>
          `(${i} * params.x + ${i} * params.x / ${words} * ${SECTOR_WORDS}) % ${words}`;
        return (
          4 * launch(commands, 'stride', () => reading('u32', index), stride, words / Math.min(stride, SECTOR_WORDS))
        );
      },
    },
    {
      name: 'offset',
      xs: [0, 4, 8, 16, 24, 32, 48, 64, 96, 128],
      run: (commands, bytes) =>
        8 * launch(commands, 'offset', () => copying((i) => `${i} + params.x`), bytes / 4, words - 32),
    },
    {
      name: 'pitch',
      xs: [ROW_BYTES, 204, 208, 224, 256, 260, 320, 384, 512, 1024],
      run(commands, pitch) {
        const code = (): string => copying((i) => `${i} / ${row} * params.x + ${i} % ${row}`);
        return 8 * launch(commands, 'pitch', code, pitch / 4, Math.floor(from.size / pitch) * row);
      },
    },
    {
      name: 'bank stride',
      xs: [1, 2, 3, 4, 8, 16, 17, 32, 33],
      run: (commands, stride) => 4 * BANK_READS * launch(commands, 'bank stride', () => BANKS, stride, words / 16),
    },
  ];
}
