//! Recognizes the operators that load from linear memory or store to it.

use wasmparser::{MemArg, Operator, ValType};

pub(crate) struct MemoryAccess {
    pub memarg: MemArg,
    /// The type of the operand that lies above the address, if there is one.
    pub operand: Option<ValType>,
    pub is_store: bool,
}

pub(crate) fn memory_access(operator: &Operator<'_>) -> Option<MemoryAccess> {
    macro_rules! accesses {
        ($($($name:ident)* => $operand:expr, $is_store:expr;)*) => {
            match *operator {
                $($(Operator::$name { memarg, .. })|* => Some(MemoryAccess { memarg, operand: $operand, is_store: $is_store }),)*
                _ => None,
            }
        };
    }
    accesses! {
        I32Load I32Load8S I32Load8U I32Load16S I32Load16U F32Load F64Load
        I64Load I64Load8S I64Load8U I64Load16S I64Load16U I64Load32S I64Load32U
        V128Load V128Load8x8S V128Load8x8U V128Load16x4S V128Load16x4U V128Load32x2S V128Load32x2U
        V128Load8Splat V128Load16Splat V128Load32Splat V128Load64Splat V128Load32Zero V128Load64Zero => None, false;
        V128Load8Lane V128Load16Lane V128Load32Lane V128Load64Lane => Some(ValType::V128), false;
        I32Store I32Store8 I32Store16 => Some(ValType::I32), true;
        I64Store I64Store8 I64Store16 I64Store32 => Some(ValType::I64), true;
        F32Store => Some(ValType::F32), true;
        F64Store => Some(ValType::F64), true;
        V128Store V128Store8Lane V128Store16Lane V128Store32Lane V128Store64Lane => Some(ValType::V128), true;
    }
}
