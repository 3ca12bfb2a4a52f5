//! Picks the windows of a trace that are simulated. To simulate all of it would take longer than the program does.
//!
//! The start of a run is simulated whole. After that each window is picked by lot, at odds that halve each time the run
//! doubles in length, and its events count for those of the others. The lot is drawn from the trace so far. So it is
//! the same on every host, and a program could foresee it only by keeping a checksum of its own accesses and branches.

const WINDOW_ENTRIES: u64 = 2048;
const WHOLLY_SIMULATED_ENTRIES: u64 = 1 << 20;
const LONGEST_ODDS: u64 = 16;
/// Entries this far apart are looked at in every window. It is prime, so as not to fall in step with a loop.
pub(super) const SKIM_STRIDE: usize = 17;

#[derive(Default)]
pub(super) struct Sampler {
    /// The number of entries so far.
    place: u64,
    /// The lot of this window.
    lot: u64,
    /// The sum of its skimmed entries so far.
    checksum: u64,
}

/// Entries that lie in one window.
pub(super) struct Piece {
    /// The place of the first in the whole trace.
    pub start: u64,
    pub length: usize,
    /// How many windows this one stands for, which is none if it is not picked.
    pub weight: u64,
    /// The index of the first entry to be skimmed.
    pub first_skimmed: usize,
}

impl Sampler {
    /// Takes as many of the next `available` entries as lie in one window.
    pub(super) fn next_piece(&mut self, available: usize) -> Piece {
        let start = self.place;
        let in_window = start % WINDOW_ENTRIES;
        if in_window == 0 {
            self.lot = scrambled(self.lot.wrapping_add(std::mem::take(&mut self.checksum)));
        }
        let length = available.min((WINDOW_ENTRIES - in_window) as usize);
        self.place += length as u64;
        let odds = (start / WHOLLY_SIMULATED_ENTRIES + 1).next_power_of_two().min(LONGEST_ODDS);
        let weight = if self.lot & (odds - 1) == 0 { odds } else { 0 };
        let first_skimmed = ((self.lot >> u32::BITS) + WINDOW_ENTRIES - in_window) % SKIM_STRIDE as u64;
        Piece { start, length, weight, first_skimmed: first_skimmed as usize }
    }

    /// Takes the sum of a piece's skimmed entries into the next lot.
    pub(super) fn stir(&mut self, sum: u64) {
        self.checksum = self.checksum.wrapping_add(sum);
    }
}

/// Each bit of the result depends on each bit of the seed. The constants are those of SplitMix64.
fn scrambled(seed: u64) -> u64 {
    let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
    let round = |bits: u64, (shift, factor): (u32, u64)| (bits ^ bits >> shift).wrapping_mul(factor);
    rounds.into_iter().fold(seed.wrapping_add(0x9e37_79b9_7f4a_7c15), round)
}
