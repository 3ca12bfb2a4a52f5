//! Cost models: what each thing that a guest does costs in fuel. A price never changes: that takes a new model.

use crate::units::{Bytes, Fuel, nanos};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use wasmparser::Operator;

/// Fuel is written back at least this often, which bounds what a trap inside a loop loses.
pub(super) const CHECKPOINT_INTERVAL: u64 = 400_000;
/// Prices by size are in parts of a unit of fuel, since a byte costs less than an operator.
pub(super) const PARTS_PER_FUEL: u64 = 16;

/// A table of prices, and the constant that turns fuel into time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CostModel {
    /// Prices fitted to the native time of contest programs.
    #[default]
    V1,
    /// wasmtime's own count, for comparison with other tools. Host calls and growing memory are free.
    Unit,
}

impl CostModel {
    /// Every model that can be selected.
    pub const ALL: &[CostModel] = &[CostModel::V1, CostModel::Unit];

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

    pub(super) fn prices(self) -> &'static Prices {
        match self {
            CostModel::V1 => &V1,
            CostModel::Unit => &UNIT,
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

static V1: Prices = Prices {
    name: "v1",
    fuel_per_nanosecond: 20,
    operator: v1_operator,
    throw: 40_000,
    grown_page: 920_000,
    bulk_memory_byte: PARTS_PER_FUEL,
    light_call: 1000,
    system_call: 34_000,
    transferred_byte: 200 * PARTS_PER_FUEL,
    random_byte: 16 * PARTS_PER_FUEL,
    item: 200,
};

static UNIT: Prices = Prices {
    name: "unit",
    fuel_per_nanosecond: 7,
    operator: unit_operator,
    throw: 0,
    grown_page: 0,
    bulk_memory_byte: PARTS_PER_FUEL,
    light_call: 0,
    system_call: 0,
    transferred_byte: 0,
    random_byte: 0,
    item: 0,
};

fn v1_operator(operator: &Operator<'_>, by_constant: bool) -> u8 {
    use Operator::*;
    match operator {
        // These become register names, immediates and labels, not instructions.
        Nop | Drop | Block { .. } | Loop { .. } | TryTable { .. } | Else | End | Unreachable | Return => 0,
        LocalGet { .. } | LocalSet { .. } | LocalTee { .. } => 0,
        I32Const { .. } | I64Const { .. } | F32Const { .. } | F64Const { .. } | V128Const { .. } => 0,
        Select | TypedSelect { .. } => 3,
        I32Mul | I64Mul => 5,
        I64MulWideS | I64MulWideU | I64Add128 | I64Sub128 => 6,
        // A native compiler turns division by a constant into multiplication.
        I32DivS | I32DivU | I32RemS | I32RemU | I64DivS | I64DivU | I64RemS | I64RemU if by_constant => 21,
        I32DivS | I32DivU | I32RemS | I32RemU | I64DivS | I64DivU | I64RemS | I64RemU => 55,
        F32Add | F32Sub | F32Mul | F64Add | F64Sub | F64Mul => 4,
        F32x4Add | F32x4Sub | F32x4Mul | F64x2Add | F64x2Sub | F64x2Mul => 4,
        F32Div | F64Div | F32Sqrt | F64Sqrt | F32x4Div | F64x2Div | F32x4Sqrt | F64x2Sqrt => 136,
        Br { .. } => 4,
        BrIf { .. } | If { .. } => 15,
        BrTable { .. } => 42,
        Call { .. } | ReturnCall { .. } => 57,
        CallIndirect { .. } | ReturnCallIndirect { .. } => 140,
        MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } | MemoryGrow { .. } => 143,
        TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => 143,
        _ => match proposal_and_name(operator) {
            (_, name) if name.contains("Load") => 2,
            (_, name) if name.contains("Store") => 6,
            ("simd", _) => 5,
            _ => 1,
        },
    }
}

fn unit_operator(operator: &Operator<'_>, _: bool) -> u8 {
    use Operator::*;
    u8::from(!matches!(operator, Nop | Drop | Block { .. } | Loop { .. } | Else | End | Unreachable | Return))
}

fn proposal_and_name(operator: &Operator<'_>) -> (&'static str, &'static str) {
    macro_rules! names {
        ($(@$proposal:ident $name:ident $({ $($fields:tt)* })? => $visit:ident ($($arity:tt)*))*) => {
            match operator {
                $(Operator::$name { .. } => (stringify!($proposal), stringify!($name)),)*
                _ => ("", ""),
            }
        };
    }
    wasmparser::for_each_operator!(names)
}
