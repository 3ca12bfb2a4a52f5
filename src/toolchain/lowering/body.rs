//! Lowers one function: each operator that takes an address, a length or a table index gets it as an `i32`.
//!
//! Loads and stores only cut their address, since a check of each would cost as much as a 64-bit memory. Where a check
//! is cheap beside the operation, a value past 32 bits becomes the largest one that fits, which then traps.

use super::STACK_POINTER;
use crate::model::error::Result;
use crate::sandbox::memory_access;
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{Encode, InstructionSink, MemArg, ValType};
use wasmparser::{FunctionBody, Operator};

pub(super) struct LoweredBody {
    pub locals: Vec<u8>,
    pub operators: Vec<u8>,
    /// For each operator that a backtrace may name, its offset in `operators` and its offset in the original.
    pub fault_sites: Vec<(usize, usize)>,
}

pub(super) fn lower(body: &FunctionBody<'_>, parameters: u32) -> Result<LoweredBody> {
    let mut declarations = body.get_locals_reader()?.into_iter().collect::<Result<Vec<_>, _>>()?;
    let first_scratch = parameters + declarations.iter().map(|(count, _)| count).sum::<u32>();
    let mut lowering = Lowering { code: Vec::new(), first_scratch, scratch: Vec::new(), has_wild_frame: false };
    let mut fault_sites = Vec::new();
    let mut constant_before = None;
    let mut reader = body.get_operators_reader()?;
    while !reader.eof() {
        let (operator, offset) = reader.read_with_offset()?;
        lowering.narrow_operands(&operator, constant_before);
        if may_fault(&operator) {
            fault_sites.push((lowering.code.len(), offset));
        }
        // The linker pads numbers to the width of 64 bits, which a 32-bit memory's offsets may not have.
        OffsetNarrowing.instruction(operator.clone())?.encode(&mut lowering.code);
        lowering.widen_result(&operator);
        lowering.has_wild_frame |= may_size_wild_frame(&operator, constant_before);
        constant_before = if let Operator::I64Const { value } = operator { Some(value) } else { None };
    }
    declarations.extend(lowering.scratch.iter().map(|&(kind, _)| (1, kind)));
    let mut locals = Vec::new();
    declarations.len().encode(&mut locals);
    for (count, kind) in declarations {
        count.encode(&mut locals);
        ValType::encode(&OffsetNarrowing.val_type(kind)?, &mut locals);
    }
    Ok(LoweredBody { locals, operators: lowering.code, fault_sites })
}

/// Leaving out the commonest operators that cannot fault keeps the table of moved code small.
fn may_fault(operator: &Operator<'_>) -> bool {
    use Operator::*;
    !matches!(
        operator,
        LocalGet { .. } | LocalSet { .. } | LocalTee { .. } | I32Const { .. } | I64Const { .. } | I64Add
    )
}

/// Whether this may be part of making a frame so large that the stack pointer would wrap round to a valid address.
/// LLVM rounds the size of a variable-length array to 16 with a mask, and subtracts a fixed size as a constant.
fn may_size_wild_frame(operator: &Operator<'_>, constant_before: Option<i64>) -> bool {
    match (operator, constant_before) {
        (Operator::I64And, Some(mask)) => mask.trailing_zeros() == 4 && mask >> 32 != 0,
        (Operator::I64Sub, Some(size)) => size >= 1 << 30,
        _ => false,
    }
}

/// Keeps an access's fixed offset within 32 bits. One that was larger then reaches past every memory.
struct OffsetNarrowing;

impl Reencode for OffsetNarrowing {
    type Error = Infallible;

    fn mem_arg(&mut self, access: wasmparser::MemArg) -> Result<MemArg, reencode::Error> {
        Ok(MemArg { offset: access.offset.min(u32::MAX.into()), align: access.align.into(), memory_index: 0 })
    }
}

struct Lowering {
    code: Vec<u8>,
    first_scratch: u32,
    /// The added locals, each with its type and a number that tells it from others of that type. They are made only
    /// when needed, since every local counts towards the size of a frame.
    scratch: Vec<(wasmparser::ValType, u8)>,
    has_wild_frame: bool,
}

impl Lowering {
    fn narrow_operands(&mut self, operator: &Operator<'_>, constant_before: Option<i64>) {
        use wasmparser::ValType::{I32, I64};
        let has_small_length = constant_before.is_some_and(|length| u32::try_from(length).is_ok());
        match operator {
            Operator::CallIndirect { .. } | Operator::ReturnCallIndirect { .. } => _ = self.emit().i32_wrap_i64(),
            Operator::MemoryGrow { .. } => self.saturate(),
            Operator::MemoryCopy { .. } => self.narrow_bulk_operands(I64, has_small_length),
            Operator::MemoryFill { .. } => self.narrow_bulk_operands(I32, has_small_length),
            Operator::GlobalSet { global_index: STACK_POINTER } if self.has_wild_frame => self.saturate(),
            Operator::GlobalSet { global_index: STACK_POINTER } => _ = self.emit().i32_wrap_i64(),
            _ => match memory_access(operator).map(|access| access.operand) {
                Some(Some(kind)) => {
                    let value = self.scratch(kind, 0);
                    self.emit().local_set(value).i32_wrap_i64().local_get(value);
                }
                Some(None) => _ = self.emit().i32_wrap_i64(),
                None => {}
            },
        }
    }

    fn widen_result(&mut self, operator: &Operator<'_>) {
        match operator {
            Operator::GlobalGet { global_index: STACK_POINTER } | Operator::MemorySize { .. } => {
                self.emit().i64_extend_i32_u();
            }
            // A refusal must stay -1.
            Operator::MemoryGrow { .. } => _ = self.emit().i64_extend_i32_s(),
            _ => {}
        }
    }

    /// The operands are a destination, a source address or a byte, and a length.
    fn narrow_bulk_operands(&mut self, middle_kind: wasmparser::ValType, has_small_length: bool) {
        let length = self.scratch(wasmparser::ValType::I64, 0);
        let middle = self.scratch(middle_kind, 1);
        self.emit().local_set(length).local_set(middle).i32_wrap_i64().local_get(middle);
        if middle_kind == wasmparser::ValType::I64 {
            self.emit().i32_wrap_i64();
        }
        self.emit().local_get(length);
        if has_small_length {
            self.emit().i32_wrap_i64();
        } else {
            self.saturate();
        }
    }

    /// Turns the `i64` on top of the operand stack into the nearest unsigned `i32`.
    fn saturate(&mut self) {
        let value = self.scratch(wasmparser::ValType::I64, 0);
        self.emit().local_tee(value).i32_wrap_i64().i32_const(-1);
        self.emit().local_get(value).i64_const(1 << 32).i64_lt_u().select();
    }

    fn scratch(&mut self, kind: wasmparser::ValType, number: u8) -> u32 {
        let index = self.scratch.iter().position(|local| *local == (kind, number)).unwrap_or_else(|| {
            self.scratch.push((kind, number));
            self.scratch.len() - 1
        });
        self.first_scratch + index as u32
    }

    fn emit(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }
}
