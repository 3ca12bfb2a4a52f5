//! Predicts conditional branches, tables of branches and indirect calls, all in one way.

use super::{trace_entry, zeroed};

const SITES: usize = 1 << 12;
const HISTORIES: usize = 1 << 16;
/// Each branch pushes the older ones this far up a `u64`, so the history is of the last 32.
const HISTORY_SHIFT: u32 = 2;

pub(super) struct Predictor {
    /// The last outcome of each site.
    by_site: Box<[u8; SITES]>,
    /// The last outcome of each site after each history.
    by_history: Box<[u8; HISTORIES]>,
    history: u64,
}

impl Predictor {
    pub(super) fn new() -> Self {
        Predictor { by_site: zeroed(), by_history: zeroed(), history: 0 }
    }

    /// A real predictor learns which length of history to trust. This one is wrong only if both of its tables are. So
    /// it is wrong half as often as a real one where branches are random, and the price of a misprediction allows for
    /// that.
    #[inline(always)]
    pub(super) fn mispredicts(&mut self, entry: u32) -> bool {
        let outcome = entry as u8;
        let site = entry >> trace_entry::OUTCOME_BITS;
        let context = self.history.wrapping_add(site.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let after_site = &mut self.by_site[site as usize % SITES];
        let after_history = &mut self.by_history[(context >> const { u64::BITS - HISTORIES.ilog2() }) as usize];
        let is_wrong = (*after_site != outcome) & (*after_history != outcome);
        *after_site = outcome;
        *after_history = outcome;
        self.history = self.history << HISTORY_SHIFT ^ u64::from(entry);
        is_wrong
    }
}
