//! Makes every NaN that arithmetic gives the same on every CPU, wherever its bits could be seen.
//!
//! A result that goes straight into more arithmetic needs nothing, since only its being a NaN counts there. The rest
//! are tested by a branch, which unlike Cranelift's own selection keeps the test out of a chain of sums.

use crate::model::error::Result;
use std::collections::BTreeSet;
use wasmparser::{BlockType, ContType, FrameKind, FuncType, FunctionBody, ModuleArity, Operator, RefType, SubType};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Float {
    F32,
    F64,
    F32x4,
    F64x2,
}

/// What an operator gives, if it can be a NaN of the CPU's own choosing.
pub(super) fn computed(operator: &Operator<'_>) -> Option<Float> {
    use Operator::*;
    Some(match operator {
        F32Add | F32Sub | F32Mul | F32Div | F32Min | F32Max | F32Sqrt | F32DemoteF64 => Float::F32,
        F32Ceil | F32Floor | F32Trunc | F32Nearest => Float::F32,
        F64Add | F64Sub | F64Mul | F64Div | F64Min | F64Max | F64Sqrt | F64PromoteF32 => Float::F64,
        F64Ceil | F64Floor | F64Trunc | F64Nearest => Float::F64,
        F32x4Add | F32x4Sub | F32x4Mul | F32x4Div | F32x4Min | F32x4Max | F32x4Sqrt => Float::F32x4,
        F32x4Ceil | F32x4Floor | F32x4Trunc | F32x4Nearest | F32x4DemoteF64x2Zero => Float::F32x4,
        F64x2Add | F64x2Sub | F64x2Mul | F64x2Div | F64x2Min | F64x2Max | F64x2Sqrt => Float::F64x2,
        F64x2Ceil | F64x2Floor | F64x2Trunc | F64x2Nearest | F64x2PromoteLowF32x4 => Float::F64x2,
        _ => return None,
    })
}

/// The operands of which an operator treats all NaNs alike.
fn blind_to(operator: &Operator<'_>) -> Option<Float> {
    use Operator::*;
    match operator {
        F32Eq | F32Ne | F32Lt | F32Gt | F32Le | F32Ge | F64PromoteF32 => Some(Float::F32),
        F64Eq | F64Ne | F64Lt | F64Gt | F64Le | F64Ge | F32DemoteF64 => Some(Float::F64),
        I32TruncSatF64S | I32TruncSatF64U | I64TruncSatF64S | I64TruncSatF64U => Some(Float::F64),
        F64x2PromoteLowF32x4 => Some(Float::F32x4),
        F32x4DemoteF64x2Zero => Some(Float::F64x2),
        _ => computed(operator),
    }
}

/// The offsets of the operators whose result is taken at once by one that is blind to it.
pub(super) fn unseen(body: &FunctionBody<'_>) -> Result<BTreeSet<usize>> {
    // The top of the operand stack, as far back as the last branch or call.
    let mut stack = Vec::<Option<(Float, usize)>>::new();
    let mut unseen = BTreeSet::new();
    for operator in body.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, offset) = operator?;
        let Some((taken, given)) = operator.operator_arity(&NoContext) else {
            stack.clear();
            continue;
        };
        let operands = stack.drain(stack.len().saturating_sub(taken as usize)..).flatten();
        unseen.extend(operands.filter(|(kind, _)| blind_to(&operator) == Some(*kind)).map(|(_, offset)| offset));
        stack.extend((0..given).map(|_| computed(&operator).map(|kind| (kind, offset))));
    }
    Ok(unseen)
}

/// Leaves unknown the arity of every operator that branches or calls.
pub(super) struct NoContext;

impl ModuleArity for NoContext {
    fn sub_type_at(&self, _: u32) -> Option<&SubType> {
        None
    }
    fn tag_type_arity(&self, _: u32) -> Option<(u32, u32)> {
        None
    }
    fn type_index_of_function(&self, _: u32) -> Option<u32> {
        None
    }
    fn func_type_of_cont_type(&self, _: &ContType) -> Option<&FuncType> {
        None
    }
    fn sub_type_of_ref_type(&self, _: &RefType) -> Option<&SubType> {
        None
    }
    fn control_stack_height(&self) -> u32 {
        0
    }
    fn label_block(&self, _: u32) -> Option<(BlockType, FrameKind)> {
        None
    }
    fn block_type_arity(&self, _: BlockType) -> Option<(u32, u32)> {
        None
    }
}
