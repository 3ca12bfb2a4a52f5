//! What the simulated processor had to wait for.

use super::cost::{Amounts, PARTS_PER_FUEL, Work};
use crate::model::units::Fuel;
use serde::{Deserialize, Serialize};

/// The cache misses and mispredicted branches of a run or a function, under a cost model that simulates them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stalls {
    /// Accesses that missed the near cache, and that were no part of a prefetched stream.
    pub cache_misses: u64,
    /// Those of them that missed the far cache too.
    pub far_cache_misses: u64,
    /// The part of the fuel that went to the caches, and to the first use of each page.
    pub cache_fuel: Fuel,
    /// Branches and indirect calls that went another way than was predicted.
    pub mispredictions: u64,
    /// The part of the fuel that went to those.
    pub misprediction_fuel: Fuel,
}

impl Stalls {
    pub(super) fn of(events: &Amounts, prices: &Amounts) -> Self {
        let parts = |work: &Work| events[*work] * prices[*work];
        let misprediction_parts = parts(&Work::Misprediction);
        let cache_parts = Work::SIMULATED.iter().map(parts).sum::<u64>() - misprediction_parts;
        Stalls {
            cache_misses: events[Work::NearMiss],
            far_cache_misses: events[Work::FarMiss],
            cache_fuel: Fuel(cache_parts / PARTS_PER_FUEL),
            mispredictions: events[Work::Misprediction],
            misprediction_fuel: Fuel(misprediction_parts / PARTS_PER_FUEL),
        }
    }

    pub(super) fn plus(self, other: Stalls) -> Self {
        self.combined(other, |own, other| own + other)
    }

    /// What has been added since `earlier`.
    pub(super) fn since(self, earlier: Stalls) -> Self {
        self.combined(earlier, |now, then| now - then)
    }

    fn combined(self, other: Stalls, combine: impl Fn(u64, u64) -> u64) -> Self {
        Stalls {
            cache_misses: combine(self.cache_misses, other.cache_misses),
            far_cache_misses: combine(self.far_cache_misses, other.far_cache_misses),
            cache_fuel: Fuel(combine(self.cache_fuel.0, other.cache_fuel.0)),
            mispredictions: combine(self.mispredictions, other.mispredictions),
            misprediction_fuel: Fuel(combine(self.misprediction_fuel.0, other.misprediction_fuel.0)),
        }
    }

    /// The fuel of both kinds together.
    pub(crate) fn fuel(self) -> Fuel {
        Fuel(self.cache_fuel.0 + self.misprediction_fuel.0)
    }
}
