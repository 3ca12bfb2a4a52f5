//! The simulated processor of `v2`: two caches with a prefetcher, pages, and a branch predictor.
//!
//! It sees a guest's trace of accesses and branches, and nothing of the host. `sampling` picks the parts of a long
//! trace that go through the `caches` and the `predictor`.

mod caches;
mod predictor;
mod sampling;

use super::work::{Amounts, Work};
use caches::{Caches, Miss};
use predictor::Predictor;
use sampling::Sampler;

/// An entry of the trace is a little-endian `u32`.
pub(in crate::sandbox) mod trace_entry {
    /// An access is its address, shifted right by this to make room for the two flags.
    pub const ADDRESS_SHIFT: u32 = 2;
    /// Set in an access whose address comes from a load in the pass of its loop before.
    pub const CHAINED: u32 = 1 << 30;
    /// Set in a branch. Below it are a number for its site, and then its outcome.
    pub const BRANCH: u32 = 1 << 31;
    pub const OUTCOME_BITS: u32 = 8;
}

type Entry = [u8; 4];

const PAGE_BITS: u32 = 12;
/// While it waits for memory, a processor gets about this many accesses and branches ahead.
const REACH: u64 = 96;
/// A longer copy or fill goes at the speed of memory.
const CACHED_SWEEP_BYTES: u32 = 1 << 20;

pub(in crate::sandbox) struct Processor {
    /// How often each of [`Work::SIMULATED`] has happened.
    pub events: Amounts,
    sampler: Sampler,
    caches: Caches,
    predictor: Predictor,
    /// A bit for each page that has been used.
    pages: Box<[u64; (1 << (u32::BITS - PAGE_BITS)) / u64::BITS as usize]>,
    /// The place in the trace, and the mispredictions so far, when it last had to wait for memory.
    last_wait: (u64, u64),
}

impl Processor {
    pub(in crate::sandbox) fn new() -> Self {
        Processor {
            events: Amounts::ZERO,
            sampler: Sampler::default(),
            caches: Caches::new(),
            predictor: Predictor::new(),
            pages: zeroed(),
            last_wait: (0, 0),
        }
    }

    /// Goes on with the next part of the trace. How the trace is cut into parts makes no difference.
    pub(in crate::sandbox) fn run(&mut self, mut trace: &[Entry]) {
        while !trace.is_empty() {
            let piece = self.sampler.next_piece(trace.len());
            let (entries, rest) = trace.split_at(piece.length);
            self.skim(entries, piece.first_skimmed);
            if piece.weight > 0 {
                self.simulate(entries, piece.start, piece.weight);
            }
            trace = rest;
        }
    }

    /// A page is new only once, so no sample could stand for the rest. But a few entries of every window find nearly
    /// all.
    fn skim(&mut self, entries: &[Entry], mut index: usize) {
        let mut checksum = 0_u64;
        while index < entries.len() {
            let entry = u32::from_le_bytes(entries[index]);
            checksum = checksum.wrapping_add(entry.into());
            // A branch is taken for an access to page 0, which spares this loop a branch that is hard to predict.
            let is_access = entry & trace_entry::BRANCH == 0;
            self.use_page(address_of(entry) >> PAGE_BITS & u32::from(is_access).wrapping_neg());
            index = index.wrapping_add(sampling::SKIM_STRIDE);
        }
        self.sampler.stir(checksum);
    }

    /// Each event counts `weight` times.
    fn simulate(&mut self, mut entries: &[Entry], mut place: u64, weight: u64) {
        let mut mispredictions = self.events[Work::Misprediction];
        while let [bytes, rest @ ..] = entries {
            let entry = u32::from_le_bytes(*bytes);
            if entry & trace_entry::BRANCH != 0 {
                let is_wrong = self.predictor.mispredicts(entry);
                mispredictions = mispredictions.wrapping_add(weight.wrapping_mul(is_wrong.into()));
            } else if let Some(miss) = self.caches.access(address_of(entry)) {
                self.count_miss(entry, miss, (place, mispredictions), weight);
            }
            entries = rest;
            place = place.wrapping_add(1);
        }
        self.events[Work::Misprediction] = mispredictions;
    }

    #[inline(never)]
    fn count_miss(&mut self, entry: u32, miss: Miss, now: (u64, u64), weight: u64) {
        self.use_page(address_of(entry) >> PAGE_BITS);
        let far_weight = weight * u64::from(miss.is_far);
        if miss.is_prefetched {
            self.events[Work::PrefetchedLine] += weight;
            self.events[Work::PrefetchedFarBlock] += far_weight;
            return;
        }
        let is_chained = entry & trace_entry::CHAINED != 0;
        self.events[Work::NearMiss] += weight;
        self.events[Work::ChainedNearMiss] += weight * u64::from(is_chained);
        self.events[Work::FarMiss] += far_weight;
        // Misses that follow closely on one another are served together, unless a misprediction lies between them.
        let (place, mispredictions) = self.last_wait;
        if miss.is_far && (is_chained || now.0 - place > REACH || now.1 != mispredictions) {
            self.events[Work::AwaitedFarMiss] += weight;
            self.last_wait = now;
        }
    }

    /// For a long copy or fill. It leaves the caches as they are, so it need not wait for the trace before it.
    pub(in crate::sandbox) fn sweep(&mut self, start: u32, length: u32) {
        let last = start.saturating_add(length.saturating_sub(1));
        (start >> PAGE_BITS..=last >> PAGE_BITS).for_each(|page| self.use_page(page));
        if length > CACHED_SWEEP_BYTES {
            self.events[Work::FarByte] += u64::from(length);
        }
    }

    /// Page 0 is never new.
    #[inline(always)]
    fn use_page(&mut self, page: u32) {
        let word = &mut self.pages[(page / u64::BITS) as usize];
        let bit = 1 << (page % u64::BITS);
        if *word & bit == 0 {
            *word |= bit;
            self.events[Work::PageFault] += u64::from(page != 0);
        }
    }
}

/// The shift drops the flags.
#[inline(always)]
fn address_of(entry: u32) -> u32 {
    entry << trace_entry::ADDRESS_SHIFT
}

fn zeroed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("it has that length")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    /// Scattered accesses to 64 MiB, each with a branch on a coin.
    fn random_trace(length: usize) -> Vec<Entry> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let entry = |index: usize| match index % 2 {
            0 => random.next_u32() >> 8,
            _ => trace_entry::BRANCH | random.next_u32() >> 31,
        };
        (0..length).map(entry).map(u32::to_le_bytes).collect()
    }

    fn events<'a>(parts: impl IntoIterator<Item = &'a [Entry]>) -> Amounts {
        let mut processor = Processor::new();
        parts.into_iter().for_each(|part| processor.run(part));
        processor.events
    }

    #[test]
    fn samples_come_near_the_whole() {
        let trace = random_trace(1 << 20);
        let whole = events([&trace[..]]);
        let sampled = events([&trace[..]; 64]);
        for work in [Work::NearMiss, Work::FarMiss, Work::AwaitedFarMiss, Work::Misprediction] {
            let ratio = sampled[work] as f64 / (64 * whole[work]) as f64;
            assert!((0.93..1.07).contains(&ratio), "{work:?}: {ratio}");
        }
        assert_eq!(sampled[Work::PageFault], (64 << 20 >> PAGE_BITS) - 1);
    }

    proptest! {
        #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_makes_no_difference_where_a_trace_is_cut(length in prop_oneof![1..40_usize, 40..9000_usize]) {
            let trace = random_trace(3 << 20);
            prop_assert_eq!(events(trace.chunks(length)), events([&trace[..]]));
        }
    }
}
