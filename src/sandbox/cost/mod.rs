//! Cost models: what each thing that a guest does costs in fuel. A price never changes: that takes a new model.

mod processor;
mod stand_ins;
mod unit;
mod v1;
mod v2;
mod work;

pub(super) use processor::{Processor, trace_entry};
pub(super) use stand_ins::stands_for;
pub(super) use work::latency;
pub(crate) use work::{Amounts, Work};

use crate::model::units::{Bytes, Fuel, nanos};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use wasmparser::Operator;

/// Fuel is written back at least this often, which bounds what a trap inside a loop loses.
pub(super) const CHECKPOINT_INTERVAL: u64 = 400_000;
/// Prices by size are in parts of a unit of fuel, since a byte costs less than an operator.
pub(super) const PARTS_PER_FUEL: u64 = 16;

/// A set of prices, and the constant that turns fuel into time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CostModel {
    /// Prices fitted to the native time of contest programs.
    V1,
    /// wasmtime's own count, for comparison with other tools. Host calls and growing memory are free.
    Unit,
    /// Prices for a simulated processor, with two caches and a branch predictor.
    #[default]
    V2,
}

impl CostModel {
    /// Every model that can be selected.
    pub const ALL: &[CostModel] = &[CostModel::V1, CostModel::Unit, CostModel::V2];

    /// The name in reports and on the command line.
    pub fn name(self) -> &'static str {
        self.prices().name
    }

    /// The virtual time that `fuel` stands for.
    pub fn time(self, fuel: Fuel) -> Duration {
        Duration::from_nanos(fuel.0 / self.prices().fuel_per_nanosecond)
    }

    /// The fuel that `time` buys.
    pub fn fuel(self, time: Duration) -> Fuel {
        Fuel(nanos(time).saturating_mul(self.prices().fuel_per_nanosecond))
    }

    /// What it costs to grow linear memory by `heap`.
    pub(crate) fn growing(self, heap: Bytes) -> Fuel {
        Fuel(heap.0 / Bytes::kib(64).0 * self.prices().grown_page)
    }

    pub(crate) fn parts_per_nanosecond(self) -> u64 {
        self.prices().fuel_per_nanosecond * PARTS_PER_FUEL
    }

    /// The price of each kind of work in parts of fuel, if the model simulates a processor.
    pub(crate) fn work_prices(self) -> Option<&'static Amounts> {
        match self.prices().code {
            CodePrices::ByOperator { .. } => None,
            CodePrices::ByWork(prices) => Some(prices),
        }
    }

    pub(super) fn prices(self) -> &'static Prices {
        match self {
            CostModel::V1 => &v1::PRICES,
            CostModel::Unit => &unit::PRICES,
            CostModel::V2 => &v2::PRICES,
        }
    }
}

impl std::str::FromStr for CostModel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|model| model.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|model| model.name()).collect();
            format!("the cost models are: {}", names.join(", "))
        })
    }
}

/// What a guest's own code costs.
#[derive(Clone, Copy)]
pub(super) enum CodePrices {
    /// An operator always costs the same, and wasmtime does the counting.
    ByOperator {
        /// It is also told whether the last operand is a constant.
        operator: fn(&Operator<'_>, bool) -> u8,
        /// In parts of fuel.
        bulk_memory_byte: u64,
    },
    /// The code counts for itself, and leaves a trace of its accesses and branches for a [`Processor`].
    ByWork(&'static Amounts),
}

pub(super) struct Prices {
    name: &'static str,
    fuel_per_nanosecond: u64,
    pub code: CodePrices,
    /// Throwing or rethrowing, besides the operator.
    pub throw: u64,
    /// Asking for more memory, granted or not, besides the operator.
    pub growth: u64,
    pub grown_page: u64,
    /// A host call that stays in user space natively, such as reading a clock.
    pub light_call: u64,
    pub system_call: u64,
    /// In parts of fuel.
    pub transferred_byte: u64,
    /// In parts of fuel.
    pub random_byte: u64,
    /// A step in a path or a listing, one buffer of a read or write, or one subscription of a poll.
    pub item: u64,
}
