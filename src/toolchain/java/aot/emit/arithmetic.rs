//! The code of operations on numbers.

use super::super::bytecode::Arithmetic;
use super::super::ir::{Unary, Value};
use super::super::types::{Kind, Storage};
use super::indices::value_type;
use super::writer::Writer;
use wasm_encoder::Instruction::{self as Wasm, *};
use wasm_encoder::{BlockType, Encode};

/// One instruction for each of `int`, `long`, `float` and `double`.
type ByKind = [Wasm<'static>; 4];

impl Writer<'_> {
    fn pick(&mut self, kind: Kind, choices: ByKind) {
        choices[kind as usize].encode(&mut self.code);
    }

    fn zero(&mut self, kind: Kind) {
        self.pick(kind, [I32Const(0), I64Const(0), Unreachable, Unreachable]);
    }

    fn negated(&mut self, value: Value) {
        let kind = self.function.kind(value);
        if kind.is_integer() {
            self.zero(kind);
        }
        self.get(value);
        self.pick(kind, [I32Sub, I64Sub, F32Neg, F64Neg]);
    }

    pub fn write_binary(&mut self, arithmetic: Arithmetic, left: Value, right: Value) {
        let kind = self.function.kind(left);
        let integers = |int, long| [int, long, Unreachable, Unreachable];
        let choices = match arithmetic {
            Arithmetic::Divide if kind.is_integer() && self.constant(right).is_none_or(|divisor| divisor == -1) => {
                return self.write_careful_division(left, right);
            }
            Arithmetic::Minimum | Arithmetic::Maximum if kind.is_integer() => {
                self.get_all(&[left, right, left, right]);
                self.pick(
                    kind,
                    if arithmetic == Arithmetic::Minimum { integers(I32LtS, I64LtS) } else { integers(I32GtS, I64GtS) },
                );
                self.emit().select();
                return;
            }
            Arithmetic::Add => [I32Add, I64Add, F32Add, F64Add],
            Arithmetic::Subtract => [I32Sub, I64Sub, F32Sub, F64Sub],
            Arithmetic::Multiply => [I32Mul, I64Mul, F32Mul, F64Mul],
            Arithmetic::Divide => [I32DivS, I64DivS, F32Div, F64Div],
            Arithmetic::Minimum => [Unreachable, Unreachable, F32Min, F64Min],
            Arithmetic::Maximum => [Unreachable, Unreachable, F32Max, F64Max],
            Arithmetic::Remainder => integers(I32RemS, I64RemS),
            Arithmetic::ShiftLeft => integers(I32Shl, I64Shl),
            Arithmetic::ShiftRight => integers(I32ShrS, I64ShrS),
            Arithmetic::ShiftRightUnsigned => integers(I32ShrU, I64ShrU),
            Arithmetic::RotateLeft => integers(I32Rotl, I64Rotl),
            Arithmetic::And => integers(I32And, I64And),
            Arithmetic::Or => integers(I32Or, I64Or),
            Arithmetic::Xor => integers(I32Xor, I64Xor),
        };
        self.get_all(&[left, right]);
        if arithmetic.is_shift() && kind == Kind::Long {
            self.emit().i64_extend_i32_u();
        }
        self.pick(kind, choices);
    }

    /// Dividing the least integer by -1 wraps in Java, and traps in WebAssembly.
    fn write_careful_division(&mut self, left: Value, right: Value) {
        let kind = self.function.kind(left);
        self.get(right);
        self.pick(kind, [I32Const(-1), I64Const(-1), Unreachable, Unreachable]);
        self.pick(kind, [I32Ne, I64Ne, Unreachable, Unreachable]);
        self.hint(true);
        self.emit().if_(BlockType::Result(value_type(kind)));
        self.get_all(&[left, right]);
        self.pick(kind, [I32DivS, I64DivS, Unreachable, Unreachable]);
        self.emit().else_();
        self.negated(left);
        self.emit().end();
    }

    pub fn write_unary(&mut self, unary: Unary, value: Value) {
        let kind = self.function.kind(value);
        let floats = |float, double| [Unreachable, Unreachable, float, double];
        let choices = match unary {
            Unary::Negate => return self.negated(value),
            Unary::Absolute if kind.is_integer() => {
                self.negated(value);
                self.get_all(&[value, value]);
                self.zero(kind);
                self.pick(kind, [I32LtS, I64LtS, Unreachable, Unreachable]);
                self.emit().select();
                return;
            }
            Unary::Absolute => floats(F32Abs, F64Abs),
            Unary::SquareRoot => floats(F32Sqrt, F64Sqrt),
            Unary::Floor => floats(F32Floor, F64Floor),
            Unary::Ceiling => floats(F32Ceil, F64Ceil),
            Unary::Nearest => floats(F32Nearest, F64Nearest),
            Unary::LeadingZeros => [I32Clz, I64Clz, Unreachable, Unreachable],
            Unary::TrailingZeros => [I32Ctz, I64Ctz, Unreachable, Unreachable],
            Unary::CountOnes => [I32Popcnt, I64Popcnt, Unreachable, Unreachable],
            Unary::Convert(Storage::Long) => [I64ExtendI32S, Nop, I64TruncSatF32S, I64TruncSatF64S],
            Unary::Convert(Storage::Float) => [F32ConvertI32S, F32ConvertI64S, Nop, F32DemoteF64],
            Unary::Convert(Storage::Double) => [F64ConvertI32S, F64ConvertI64S, F64PromoteF32, Nop],
            Unary::Convert(_) => [Nop, I32WrapI64, I32TruncSatF32S, I32TruncSatF64S],
        };
        self.get(value);
        self.pick(kind, choices);
        match unary {
            Unary::Convert(Storage::Byte) => _ = self.emit().i32_extend8_s(),
            Unary::Convert(Storage::Short) => _ = self.emit().i32_extend16_s(),
            Unary::Convert(Storage::Char) => _ = self.emit().i32_const(0xffff).i32_and(),
            Unary::LeadingZeros | Unary::TrailingZeros | Unary::CountOnes if kind == Kind::Long => {
                _ = self.emit().i32_wrap_i64()
            }
            _ => {}
        }
    }

    /// `(left > right) - (left < right)`, with the side that a NaN belongs to written as the opposite of a test.
    pub fn write_comparison(&mut self, unordered: i8, left: Value, right: Value) {
        let kind = self.function.kind(left);
        for (side, operands) in [(1, [left, right]), (-1, [right, left])] {
            self.get_all(&operands);
            if side == unordered {
                self.pick(kind, [I32LeS, I64LeS, F32Le, F64Le]);
                self.emit().i32_eqz();
            } else {
                self.pick(kind, [I32GtS, I64GtS, F32Gt, F64Gt]);
            }
        }
        self.emit().i32_sub();
    }

    pub fn write_reinterpretation(&mut self, value: Value, to: Kind) {
        let from = self.function.kind(value);
        self.get(value);
        if value_type(from) != value_type(to) {
            self.pick(from, [F32ReinterpretI32, F64ReinterpretI64, I32ReinterpretF32, I64ReinterpretF64]);
        }
    }
}
