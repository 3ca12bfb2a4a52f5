//! The prices of `v1`, for modules that were compiled with 64-bit pointers.

use super::{Prices, v1};
use wasmparser::Operator;

pub(super) static PRICES: Prices = Prices { name: "v2", operator, ..v1::PRICES };

fn operator(operator: &Operator<'_>, by_constant: bool) -> u8 {
    match operator {
        // A processor just names the lower half of a register. Compiled code does this before every access.
        Operator::I32WrapI64 | Operator::I64ExtendI32U => 0,
        _ => (v1::PRICES.operator)(operator, by_constant),
    }
}
