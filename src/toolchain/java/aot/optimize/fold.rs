//! Arithmetic on integers that are known.

use super::super::bytecode::Arithmetic;
use super::super::ir::{Function, Operation, Unary, Value};
use super::super::types::{Kind, Storage};

/// A value that is already there and equals the operation's result.
pub fn fold(function: &mut Function, operation: Operation, arguments: &[Value], kind: Kind) -> Option<Value> {
    use Arithmetic::*;
    let constant = |index: usize| function.values[*arguments.get(index)?].constant;
    if !kind.is_integer() || !arguments.iter().all(|&argument| function.kind(argument).is_integer()) {
        return None;
    }
    let bits = match (operation, constant(0), constant(1)) {
        (Operation::Binary(arithmetic), Some(left), Some(right)) => binary(arithmetic, kind, left, right)?,
        (Operation::Binary(Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned), _, Some(0))
        | (Operation::Binary(Multiply | Divide), _, Some(1)) => return Some(arguments[0]),
        (Operation::Binary(Add | Or | Xor), Some(0), _) | (Operation::Binary(Multiply), Some(1), _) => {
            return Some(arguments[1]);
        }
        (Operation::Compare(_), Some(left), Some(right)) => left.cmp(&right) as i64,
        (Operation::Unary(Unary::Negate), Some(value), _) => value.wrapping_neg(),
        (Operation::Unary(Unary::Convert(Storage::Int | Storage::Long)), Some(value), _) => value,
        _ => return None,
    };
    Some(function.constant(kind, bits))
}

/// An `int`'s result is cut to its size afterwards.
fn binary(arithmetic: Arithmetic, kind: Kind, left: i64, right: i64) -> Option<i64> {
    let distance = right as u32 % if kind == Kind::Int { 32 } else { 64 };
    Some(match arithmetic {
        Arithmetic::Add => left.wrapping_add(right),
        Arithmetic::Subtract => left.wrapping_sub(right),
        Arithmetic::Multiply => left.wrapping_mul(right),
        Arithmetic::Divide => left.checked_div(right)?,
        Arithmetic::Remainder => left.checked_rem(right)?,
        Arithmetic::ShiftLeft => left << distance,
        Arithmetic::ShiftRight => left >> distance,
        Arithmetic::ShiftRightUnsigned if kind == Kind::Int => (left as u32 >> distance).into(),
        Arithmetic::ShiftRightUnsigned => (left as u64 >> distance) as i64,
        Arithmetic::And => left & right,
        Arithmetic::Or => left | right,
        Arithmetic::Xor => left ^ right,
        Arithmetic::Minimum => left.min(right),
        Arithmetic::Maximum => left.max(right),
        Arithmetic::RotateLeft => return None,
    })
}
