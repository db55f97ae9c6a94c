//! What runs have reached: edges, by how often they were taken, and comparisons, by how they came out.

use llrefine_interpret::Site;
use llrefine_interpret::bits::{low64, signed};
use rustc_hash::FxHashMap;

/// The number of counters. Features that share one hide each other, which costs only steering.
const SLOTS: usize = 1 << 16;

/// A comparison that a run has made.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub side: usize,
    pub site: Site,
    pub operands: [u128; 2],
    pub width: u32,
    /// How many inputs had been read by then.
    pub inputs: usize,
}

fn slot(side: usize, site: Site, detail: usize) -> usize {
    let [function, block, index] = [site.function, site.block, site.index].map(u64::from);
    let mixed = ((function << 48 ^ block << 32 ^ index << 20 ^ detail as u64) << 1 | side as u64)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    usize::from(u16::try_from(mixed >> 48).unwrap_or_default())
}

pub(super) struct Coverage {
    /// In the current trial.
    counts: Vec<u8>,
    touched: Vec<usize>,
    /// A bit for each order of magnitude of a count: in any trial, and in those where the source was defined.
    seen: [Vec<u8>; 2],
    /// The first and one later comparison at each place and with each outcome, in the current trial.
    samples: FxHashMap<(usize, bool), Sample>,
    /// The operands of the last comparison in each slot that has overflowed its count.
    last: Vec<[u64; 2]>,
}

impl Coverage {
    pub fn new() -> Self {
        Self {
            counts: vec![0; SLOTS],
            touched: Vec::new(),
            seen: [vec![0; SLOTS], vec![0; SLOTS]],
            samples: FxHashMap::default(),
            last: vec![[0; 2]; SLOTS],
        }
    }

    fn hit(&mut self, slot: usize) -> u8 {
        if self.counts[slot] == 0 {
            self.touched.push(slot);
        }
        self.counts[slot] = self.counts[slot].saturating_add(1);
        self.counts[slot]
    }

    pub fn jumped(&mut self, side: usize, from: Site, to: usize) {
        self.hit(slot(side, Site { index: 0, ..from }, 16 + to));
    }

    pub fn compared(&mut self, sample: Sample) {
        let [a, b] = sample.operands.map(|bits| signed(bits, sample.width));
        let outcome = usize::from(a < b) + 2 * usize::from(a == b) + 4 * usize::from((a < 0) != (b < 0));
        let slot = slot(sample.side, sample.site, outcome);
        let count = self.hit(slot);
        if count == u8::MAX {
            self.last[slot] = sample.operands.map(low64);
        }
        // A `switch` makes many comparisons at one place, so its cases take turns.
        if count == 1
            || count < u8::MAX && (usize::from(count) + sample.inputs).is_multiple_of(usize::from(count / 2 + 1))
        {
            self.samples.insert((slot, count == 1), sample);
        }
    }

    /// For each comparison that has been made often, its first operands and its last.
    fn trends(&self) -> impl Iterator<Item = [Sample; 2]> {
        let often = self.samples.iter().filter(|&(&(slot, is_first), _)| is_first && self.counts[slot] == u8::MAX);
        often.map(|(&(slot, _), &first)| [first, Sample { operands: self.last[slot].map(u128::from), ..first }])
    }

    /// How many times as long the current trial would have to be for two operands that are closing in to meet. It is
    /// the greatest such number that is within `most`.
    pub fn stretch(&self, most: u64) -> Option<u64> {
        let distance = |it: Sample| low64(it.operands[0]).abs_diff(low64(it.operands[1]));
        let closing = self.trends().map(|it| it.map(distance)).filter(|[first, last]| last < first);
        closing.map(|[first, last]| first.div_ceil(first - last)).filter(|&times| times <= most).max()
    }

    /// Whether any trial in which the source was defined has taken an edge.
    pub fn has_taken(&self, side: usize, from: Site, to: usize) -> bool {
        self.seen[1][slot(side, Site { index: 0, ..from }, 16 + to)] != 0
    }

    /// Ends a trial. Gives its comparisons, and 2 if it has reached something new, or 1 if only a new number of times.
    pub fn finish(&mut self, is_defined: bool) -> (u8, Vec<Sample>) {
        let (mut novelty, mut samples) = (0, self.trends().map(|[_, last]| last).collect::<Vec<_>>());
        samples.extend(self.samples.drain().map(|it| it.1));
        for slot in self.touched.drain(..) {
            let bit = 1 << std::mem::take(&mut self.counts[slot]).ilog2().min(3);
            for seen in &mut self.seen[..=usize::from(is_defined)] {
                novelty = novelty.max(u8::from(seen[slot] == 0) + u8::from(seen[slot] & bit == 0));
                seen[slot] |= bit;
            }
        }
        (novelty, samples)
    }
}
