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

export const SHADOW = /* wgsl */ `
struct $Visit {
  site: u32,
  // How many of the variable's sites read, and the bits that a site's number takes.
  reads: u32, bits: u32,
  // A load that is thrown away leaves no mark, lest it hide one that matters.
  marks: bool,
}

// Returns the site that the visit races with or 0, and whether anyone else has been here.
fn $meet(at: u32, visit: $Visit, epoch: u32, owner: u32, ownerBits: u32) -> vec2u {
  let me = ((epoch << ownerBits) | owner) << (2u * visit.bits);
  let mask = (1u << visit.bits) - 1u;
  let writes = visit.site > visit.reads;
  var verdict: vec2u;
  var seen = atomicLoad(&$words[at]);
  loop {
    let first = seen & mask;
    let second = (seen >> visit.bits) & mask;
    let strangeness = (seen ^ me) >> (2u * visit.bits);
    let empty = first == 0u || (strangeness >> ownerBits) != 0u;
    let written = first > visit.reads;
    let other = select(select(second, first, strangeness != 0u), 0u, empty);
    verdict = vec2u(select(0u, other, writes || written), other);

    var next = seen;
    if (empty || (writes && !written)) { next = me | visit.site; }
    else if (strangeness != 0u && second == 0u && writes == written) { next = seen | (visit.site << visit.bits); }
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
