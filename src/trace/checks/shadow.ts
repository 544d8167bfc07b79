// Races are found in the one run that makes them, since a kernel that hands out slots with an atomic never runs the
// same way twice. Each scalar or vector has a word of shadow for each scope. WGSL's atomics order nothing but the
// changes to one word, so that word holds all that a verdict needs, from its high bits to its low:
//
//   epoch    how many barriers had passed; a word from an earlier epoch is empty
//   owner    the first to come, or the first to write: a lane within a workgroup, and a workgroup between them
//   second   the site of another that did the same, or 0
//   first    the owner's site, or 0; a variable's sites that read have lower numbers than those that write
//
// A word changes at most four times in an epoch, so a swap is retried only so often however many contend for it.

/** Leaves a value's hash 16 bits. A kernel with more barriers takes more passes. */
export const MAX_EPOCH_BITS = 14;

/** The kinds of race that `$watch` tells apart: one of the first three, plus `ACROSS` between workgroups. */
export const [READ_WRITE, WRITE_WRITE, DISCARDED, ACROSS] = [0, 1, 2, 3];

/**
 * Compilers inline all this at every access, and take their time over each atomic. So one loop serves every scope
 * and every part of a value.
 */
export const shadowCode = (laneBits: number, epochBits: number, comparesValues: boolean): string => /* wgsl */ `
struct $Shadow {
  // The first cell that this pass checks, how many, and where their words are.
  window: vec3u,
  // The bytes of a cell, and whether other workgroups can reach it.
  grain: u32, isGlobal: bool,
  // How many of the variable's sites read, and the bits that a site's number takes.
  reads: u32, bits: u32,
}

struct $Visit {
  site: u32, epoch: u32,
  // A load that is thrown away leaves no mark, lest it hide one that matters.
  marks: bool,
  // Of what a store stores, or 0 for an update. The word at \`flag\` is set if racing stores differ.
  hash: u32, flag: u32,
}

// Visits the cells from one byte up to another. Returns the first rival's site or 0, the byte, and the kind of race.
fn $watch(shadow: $Shadow, visit: $Visit, start: u32, end: u32, step: u32) -> vec3u {
  const words = ${comparesValues ? 2 : 1}u;
  let writes = visit.site > shadow.reads;
  var found: vec3u;
  var offset = start;
  var across = shadow.isGlobal;
  loop {
    let cell = offset / shadow.grain - shadow.window.x;
    let at = shadow.window.z + words * select(cell, 2u * cell + u32(across), shadow.isGlobal);
    let epoch = select(visit.epoch, 0u, across);
    var met: vec2u;
    if (cell < shadow.window.y && epoch < ${2 ** epochBits}u) {
      let owner = select(vec2u($lane, ${laneBits}u), vec2u($group, 32u - 2u * shadow.bits), across);
      met = $meet(at, shadow, visit, epoch, owner.x, owner.y);
      let raced = writes && met.x > shadow.reads;
      if (met.x != 0u && found.x == 0u) {
        let kind = select(select(${READ_WRITE}u, ${WRITE_WRITE}u, raced), ${DISCARDED}u, !visit.marks);
        found = vec3u(met.x, offset, kind + u32(across) * ${ACROSS}u);
      }
      if (${comparesValues} && writes && $clash(at + 1u, epoch, visit.hash, u32(raced) | (u32(visit.hash == 0u) * 2u))) {
        atomicStore(&$words[visit.flag], 1u);
      }
    }
    // Once two workgroups have been here, any write races with one of them, and their epochs do not compare.
    if (across && met.y == 0u) { across = false; continue; }
    across = shadow.isGlobal;
    offset += step;
    if (offset >= end) { break; }
  }
  return found;
}

// Returns the site that the visit races with or 0, and whether anyone else has been here.
fn $meet(at: u32, shadow: $Shadow, visit: $Visit, epoch: u32, owner: u32, ownerBits: u32) -> vec2u {
  let me = ((epoch << ownerBits) | owner) << (2u * shadow.bits);
  let mask = (1u << shadow.bits) - 1u;
  let writes = visit.site > shadow.reads;
  var verdict: vec2u;
  var seen = atomicLoad(&$words[at]);
  loop {
    let first = seen & mask;
    let second = (seen >> shadow.bits) & mask;
    let strangeness = (seen ^ me) >> (2u * shadow.bits);
    let empty = first == 0u || (strangeness >> ownerBits) != 0u;
    let written = first > shadow.reads;
    let other = select(select(second, first, strangeness != 0u), 0u, empty);
    verdict = vec2u(select(0u, other, writes || written), other);

    var next = seen;
    if (empty || (writes && !written)) { next = me | visit.site; }
    else if (strangeness != 0u && second == 0u && writes == written) { next = seen | (visit.site << shadow.bits); }
    if (next == seen || !visit.marks) { break; }
    let swap = atomicCompareExchangeWeak(&$words[at], seen, next);
    if (swap.exchanged) { break; }
    seen = swap.old_value;
  }
  return verdict;
}

// A word for the values stored in an epoch: the epoch, the first one's hash, whether another differed (2) and whether
// two stores raced (1). True once both have happened, in either order.
fn $clash(at: u32, epoch: u32, hash: u32, flags: u32) -> bool {
  let mine = (epoch << ${32 - MAX_EPOCH_BITS}u) | (max(hash >> ${MAX_EPOCH_BITS + 2}u, 1u) << 2u);
  var seen = atomicLoad(&$words[at]);
  var next: u32;
  loop {
    let empty = seen == 0u || (seen >> ${32 - MAX_EPOCH_BITS}u) != epoch;
    next = flags | select(seen | select(0u, 2u, (seen ^ mine) > 3u), mine, empty);
    if (next == seen) { break; }
    let swap = atomicCompareExchangeWeak(&$words[at], seen, next);
    if (swap.exchanged) { break; }
    seen = swap.old_value;
  }
  return (next & 3u) == 3u;
}`;
