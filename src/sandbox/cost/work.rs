//! The kinds of work that a model with a simulated processor tells apart, and amounts of them.

use std::ops::{Index, IndexMut};
use wasmparser::Operator;

macro_rules! kinds {
    ($($(#[$comment:meta])* $kind:ident $name:literal,)*) => {
        /// Something that has a price.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub(crate) enum Work {
            $($(#[$comment])* $kind,)*
        }

        impl Work {
            pub(crate) const ALL: &[Work] = &[$(Work::$kind),*];

            /// Its column in a table of measurements.
            pub(crate) fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

kinds! {
    /// Integer arithmetic, a comparison, and any operator that is not named below.
    Simple "simple",
    Select "select",
    Multiply "multiply",
    /// A native compiler turns this into a multiplication and shifts.
    DivideByConstant "divide_by_constant",
    Divide "divide",
    Float "float",
    /// A division or a square root.
    FloatDivide "float_divide",
    /// An operation on floats that takes several instructions, such as rounding, or converting to an integer.
    FloatSequence "float_sequence",
    Vector "vector",
    /// Reading memory or a global.
    Load "load",
    Store "store",
    /// An access that the cache is asked about, besides its load or store.
    Lookup "lookup",
    /// One pass through a loop.
    Loop "loop",
    /// A cycle of the longest chain of operators that leads from one pass of a loop to the next.
    Wait "wait",
    Branch "branch",
    BranchTable "branch_table",
    Call "call",
    IndirectCall "indirect_call",
    /// A copy or a fill, besides its bytes.
    Bulk "bulk",
    BulkByte "bulk_byte",
    /// An operator that wasmtime's runtime carries out, such as `ref.func`.
    RuntimeCall "runtime_call",
    TableElement "table_element",
    /// Any operation on a `long double` but those of the next kind.
    X87 "x87",
    X87Divide "x87_divide",
    /// A value that is read from a C++ stream.
    StreamRead "stream_read",
    /// A byte that is read so, while the stream has a buffer of its own.
    StreamByte "stream_byte",
    /// A byte that is read from `cin` while that is in step with stdio.
    SyncedByte "synced_byte",
    /// A value that is written to a C++ stream with a buffer of its own.
    StreamWrite "stream_write",
    SyncedWrite "synced_write",
    /// The conversion of a `double` that is read from a stream or written to one.
    StreamDecimal "stream_decimal",
    /// A nanosecond that a library says it would have taken natively, besides what it takes here.
    DeclaredNanosecond "declared_nanosecond",
    /// An access that misses the near cache.
    NearMiss "near_miss",
    /// One that misses the far cache too, besides that.
    FarMiss "far_miss",
    /// A near miss that the next pass of a loop must wait for, besides its usual price.
    ChainedNearMiss "chained_near_miss",
    /// A far miss that is chained, or that no other overlaps, besides its usual price.
    AwaitedFarMiss "awaited_far_miss",
    /// A line that was not in the near cache, but that a prefetcher would have been asking for.
    PrefetchedLine "prefetched_line",
    /// Such a line whose block was not in the far cache either, besides that.
    PrefetchedFarBlock "prefetched_far_block",
    /// A byte of a copy or a fill of more than 1 MiB, besides its usual price.
    FarByte "far_byte",
    /// The first access to a page of memory.
    PageFault "page_fault",
    Misprediction "misprediction",
    /// A unit of the fuel that the host charges by itself: for calls of the system, growing memory and throwing.
    Host "host",
}

/// A number for each kind of work: how often it was done, or its price in parts of fuel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Amounts([u64; Work::ALL.len()]);

impl Amounts {
    pub(crate) const ZERO: Amounts = Amounts([0; Work::ALL.len()]);

    pub(super) const fn of(mut pairs: &[(Work, u64)]) -> Self {
        let mut amounts = Amounts::ZERO;
        while let [(work, amount), rest @ ..] = pairs {
            amounts.0[*work as usize] = *amount;
            pairs = rest;
        }
        amounts
    }
}

impl Index<Work> for Amounts {
    type Output = u64;

    #[inline(always)]
    fn index(&self, work: Work) -> &u64 {
        &self.0[work as usize]
    }
}

impl IndexMut<Work> for Amounts {
    #[inline(always)]
    fn index_mut(&mut self, work: Work) -> &mut u64 {
        &mut self.0[work as usize]
    }
}

impl Work {
    /// The kinds that the simulated processor counts.
    pub(in crate::sandbox) const SIMULATED: [Work; 9] = {
        use Work::*;
        [
            NearMiss,
            FarMiss,
            ChainedNearMiss,
            AwaitedFarMiss,
            PrefetchedLine,
            PrefetchedFarBlock,
            FarByte,
            PageFault,
            Misprediction,
        ]
    };

    /// `None` for an operator that gives a processor nothing to do. `by_constant` says whether its last operand is one.
    pub(in crate::sandbox) fn of(operator: &Operator<'_>, by_constant: bool) -> Option<Work> {
        use Operator::*;
        Some(match operator {
            // These become register names, immediates and the layout of the code.
            Nop | Drop | Block { .. } | TryTable { .. } | Else | End | Unreachable | Return | Br { .. } => return None,
            LocalGet { .. } | LocalSet { .. } | LocalTee { .. } => return None,
            I32Const { .. } | I64Const { .. } | F32Const { .. } | F64Const { .. } | V128Const { .. } => return None,
            // A processor just names the lower half of a register. Compiled code does this before every access.
            I32WrapI64 | I64ExtendI32U => return None,
            Select | TypedSelect { .. } => Work::Select,
            I32Mul | I64Mul | I64MulWideS | I64MulWideU => Work::Multiply,
            I32DivS | I32DivU | I32RemS | I32RemU | I64DivS | I64DivU | I64RemS | I64RemU => {
                if by_constant {
                    Work::DivideByConstant
                } else {
                    Work::Divide
                }
            }
            F32Div | F64Div | F32Sqrt | F64Sqrt | F32x4Div | F64x2Div | F32x4Sqrt | F64x2Sqrt => Work::FloatDivide,
            F32Min | F32Max | F32Copysign | F32Ceil | F32Floor | F32Nearest | F32x4Min | F32x4Max => {
                Work::FloatSequence
            }
            F64Min | F64Max | F64Copysign | F64Ceil | F64Floor | F64Nearest | F64x2Min | F64x2Max => {
                Work::FloatSequence
            }
            GlobalGet { .. } => Work::Load,
            GlobalSet { .. } => Work::Store,
            Loop { .. } => Work::Loop,
            BrIf { .. } | If { .. } => Work::Branch,
            BrTable { .. } => Work::BranchTable,
            Call { .. } | ReturnCall { .. } => Work::Call,
            CallIndirect { .. } | ReturnCallIndirect { .. } => Work::IndirectCall,
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => Work::Bulk,
            MemoryGrow { .. } | DataDrop { .. } | ElemDrop { .. } | RefFunc { .. } => Work::RuntimeCall,
            TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => Work::RuntimeCall,
            // These take about as long.
            TableGet { .. } | TableSet { .. } => Work::Divide,
            _ => match proposal_and_name(operator) {
                (_, name) if name.contains("Load") => Work::Load,
                (_, name) if name.contains("Store") => Work::Store,
                (_, name) if name.contains("Trunc") => Work::FloatSequence,
                ("simd", _) => Work::Vector,
                (_, name) if name.contains("F32") || name.contains("F64") => Work::Float,
                _ => Work::Simple,
            },
        })
    }
}

/// The cycles until a processor has an operator's result.
pub(in crate::sandbox) fn latency(operator: &Operator<'_>, by_constant: bool) -> u8 {
    let Some(work) = Work::of(operator, by_constant) else { return 0 };
    let is_one_of = |words: &[&str]| words.iter().any(|word| proposal_and_name(operator).1.ends_with(word));
    match work {
        // The comparison before it has the cycles of both.
        Work::Select => 0,
        Work::Simple if is_one_of(&["Eq", "Eqz", "Ne", "LtS", "LtU", "GtS", "GtU", "LeS", "LeU", "GeS", "GeU"]) => 3,
        Work::Float | Work::Vector
            if is_one_of(&["Add", "Sub", "And", "Or", "Xor", "MinS", "MinU", "MaxS", "MaxU"]) =>
        {
            3
        }
        Work::Multiply => 3,
        Work::Float => 4,
        Work::Load => 6,
        Work::Vector => 7,
        Work::DivideByConstant => 8,
        Work::Divide | Work::FloatDivide | Work::FloatSequence => 14,
        _ => 1,
    }
}

pub(super) fn proposal_and_name(operator: &Operator<'_>) -> (&'static str, &'static str) {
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
