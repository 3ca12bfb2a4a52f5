//! Prices fitted to the native time of contest programs.

use super::work::proposal_and_name;
use super::{CodePrices, PARTS_PER_FUEL, Prices};
use wasmparser::Operator;

pub(super) static PRICES: Prices = Prices {
    name: "v1",
    fuel_per_nanosecond: 20,
    code: CodePrices::ByOperator { operator, bulk_memory_byte: PARTS_PER_FUEL },
    throw: 40_000,
    growth: 0,
    grown_page: 920_000,
    light_call: 1000,
    system_call: 34_000,
    transferred_byte: 200 * PARTS_PER_FUEL,
    random_byte: 16 * PARTS_PER_FUEL,
    item: 200,
};

fn operator(operator: &Operator<'_>, by_constant: bool) -> u8 {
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
