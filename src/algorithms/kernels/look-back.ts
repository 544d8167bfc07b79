import { times } from '../../device/pipelines.ts';
import { LOOK_BACK } from '../../device/tuning.ts';

/**
 * `fn lookBack(tile, total) -> T`, for one whole team to call: what comes before a tile, found in the same dispatch.
 * Each tile publishes its own total, and later the total up to its end, and reads those of the tiles before it.
 *
 * WebGPU does not promise that an earlier workgroup runs while a later one waits. So the wait is bounded, and then the
 * team adds up the missing tile from the input, which must therefore stay as it is.
 */
export const lookBackSource = (tileWords: number): string => /* wgsl */ `
const UNKNOWN = 0u;
const OWN_TOTAL = 1u;
const RUNNING_TOTAL = 2u;
// Atomics are relaxed and one word wide, so each half of a value travels with its state. They start as zeros.
@group(0) @binding(1) var<storage, read_write> published: array<atomic<u32>>;
@group(0) @binding(4) var<uniform> initial: T;

fn publish(tile: u32, state: u32, value: T) {
  if (member < 2) { atomicStore(&published[2 * tile + member], (state << 16) | extractBits(bitcast<u32>(value), 16 * member, 16)); }
}

fn addUp(tile: u32) -> T {
  var total = identity();
  for (var done = 0u; done < ${tileWords}; done += 4 * width) {
    let i = tile * ${tileWords} + done + 4 * member;
    total = combine(total, scanTeam(running(select(vec4(identity()), load(i), exists(i))).w).total);
  }
  return total;
}

fn lookBack(tile: u32, total: T) -> T {
  publish(tile, OWN_TOTAL, total);
  var before = identity();
  // Each member watches one tile, in order, of those that end here. Before the first tile lies the initial value.
  var end = i32(tile);
  var glances = 0u;
  let first = initial;
  loop {
    let watched = end - i32(width - member);
    var state = RUNNING_TOTAL;
    var value = first;
    if (watched >= 0) {
      let halves = vec2(${times(2, (k) => `atomicLoad(&published[2 * watched + ${k}])`, ', ')});
      state = select(UNKNOWN, halves.x >> 16, halves.x >> 16 == halves.y >> 16);
      value = bitcast<T>((halves.x & 0xffff) | (halves.y << 16));
    }
    // Members are counted from 1 here, so that 0 is none.
    let lastRunning = subgroupMax(select(0, member + 1, state == RUNNING_TOTAL));
    var lastUnknown = subgroupMax(select(0, member + 1, state == UNKNOWN));
    if (lastUnknown > lastRunning && glances < ${LOOK_BACK.patience}) { glances++; continue; }
    while (lastUnknown > lastRunning) {
      let found = addUp(u32(end) + lastUnknown - 1 - width);
      if (member + 1 == lastUnknown) { state = OWN_TOTAL; value = found; }
      lastUnknown = subgroupMax(select(0, member + 1, state == UNKNOWN));
    }
    before = combine(scanTeam(select(identity(), value, member + 1 >= lastRunning)).total, before);
    if (lastRunning > 0) { break; }
    end -= i32(width);
  }
  publish(tile, RUNNING_TOTAL, combine(before, total));
  return before;
}`;
