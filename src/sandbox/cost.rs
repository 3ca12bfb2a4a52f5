//! Cost models: what each thing that a guest does costs in fuel.

use crate::units::{Fuel, nanos};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use wasmparser::Operator;

/// Fuel is written back at least this often, which bounds what a trap inside a loop loses.
pub(super) const CHECKPOINT_INTERVAL: u64 = 100_000;
/// Prices by size are in parts of a unit of fuel, since a byte costs less than an operator.
pub(super) const PARTS_PER_FUEL: u64 = 16;

/// A table of prices, and the constant that turns fuel into time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CostModel {
    /// Prices estimated from instruction latencies, not yet fitted to measurements.
    #[default]
    Draft,
}

impl CostModel {
    /// Every model that can be selected.
    pub const ALL: &[CostModel] = &[CostModel::Draft];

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

    pub(super) fn prices(self) -> &'static Prices {
        match self {
            CostModel::Draft => &DRAFT,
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

pub(super) struct Prices {
    name: &'static str,
    fuel_per_nanosecond: u64,
    /// It is also told whether the last operand is a constant.
    pub operator: fn(&Operator<'_>, bool) -> u8,
    /// Throwing or rethrowing, besides the operator.
    pub throw: u64,
    pub grown_page: u64,
    /// In parts of fuel.
    pub bulk_memory_byte: u64,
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

static DRAFT: Prices = Prices {
    name: "draft",
    fuel_per_nanosecond: 5,
    operator: draft_operator,
    throw: 2000,
    grown_page: 4096,
    bulk_memory_byte: 6,
    light_call: 250,
    system_call: 1000,
    transferred_byte: 16,
    random_byte: 64,
    item: 50,
};

fn draft_operator(operator: &Operator<'_>, _: bool) -> u8 {
    use Operator::*;
    match operator {
        // These become register names, immediates and labels, not instructions.
        Nop | Drop | Block { .. } | Loop { .. } | TryTable { .. } | Else | End | Unreachable | Return => 0,
        LocalGet { .. } | LocalSet { .. } | LocalTee { .. } => 0,
        I32Const { .. } | I64Const { .. } | F32Const { .. } | F64Const { .. } | V128Const { .. } => 0,
        I32Mul | I64Mul | I64MulWideS | I64MulWideU => 2,
        F32Add | F32Sub | F32Mul | F64Add | F64Sub | F64Mul => 3,
        Br { .. } | BrIf { .. } | If { .. } => 3,
        BrTable { .. } | Call { .. } | ReturnCall { .. } => 8,
        CallIndirect { .. } | ReturnCallIndirect { .. } => 14,
        I32DivS | I32DivU | I32RemS | I32RemU | I64DivS | I64DivU | I64RemS | I64RemU => 20,
        F32Div | F64Div | F32Sqrt | F64Sqrt | F32x4Div | F64x2Div | F32x4Sqrt | F64x2Sqrt => 20,
        MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => 20,
        TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => 20,
        MemoryGrow { .. } => 250,
        _ => 1,
    }
}
