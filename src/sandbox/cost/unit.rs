//! wasmtime's own count: one unit of fuel for each operator that does something.

use super::{CodePrices, PARTS_PER_FUEL, Prices};
use wasmparser::Operator;

pub(super) static PRICES: Prices = Prices {
    name: "unit",
    fuel_per_nanosecond: 7,
    code: CodePrices::ByOperator { operator, bulk_memory_byte: PARTS_PER_FUEL },
    throw: 0,
    growth: 0,
    grown_page: 0,
    light_call: 0,
    system_call: 0,
    transferred_byte: 0,
    random_byte: 0,
    item: 0,
};

fn operator(operator: &Operator<'_>, _: bool) -> u8 {
    use Operator::*;
    u8::from(!matches!(operator, Nop | Drop | Block { .. } | Loop { .. } | Else | End | Unreachable | Return))
}
