//! What counting needs to know of a function's control flow before it writes the first operator.

use crate::model::error::Result;
use rustc_hash::FxHashMap;
use wasmparser::{Catch, FunctionBody, Operator};

/// How code arrives at a label. A later kind asks more of the branches to it than an earlier one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Arrival {
    /// By branches that each have one target, and so can each be made to agree with the first.
    #[default]
    Plain,
    /// By a table, or at the top of a loop. The counters must be up to date.
    Settled,
    /// By an exception too. The counters must be in memory, where the thrower left them.
    Caught,
    /// It is the function's end.
    Return,
}

pub(super) struct Flow {
    /// By the offset of the operator that opens the block. Plain ones are left out.
    pub arrivals: FxHashMap<usize, Arrival>,
    pub calls: bool,
    /// A checksum of its opcodes, which neither its name nor its place in a module can change.
    pub outline: u32,
}

impl Flow {
    pub(super) fn of(wasm: &[u8], body: &FunctionBody<'_>) -> Result<Self> {
        let mut arrivals = FxHashMap::<usize, Arrival>::default();
        let mut open = Vec::new();
        let mut calls = false;
        let mut opcodes = Vec::new();
        for operator in body.get_operators_reader()?.into_iter_with_offsets() {
            let (operator, offset) = operator?;
            opcodes.push(wasm[offset]);
            let mut note = |depth: u32, arrival: Arrival| {
                if let Some(&block) = open.iter().rev().nth(depth as usize) {
                    let known = arrivals.entry(block).or_default();
                    *known = arrival.max(*known);
                }
            };
            match operator {
                Operator::Block { .. } | Operator::If { .. } | Operator::Loop { .. } => open.push(offset),
                Operator::TryTable { try_table } => {
                    for catch in try_table.catches {
                        use Catch::*;
                        let (One { label, .. } | OneRef { label, .. } | All { label } | AllRef { label }) = catch;
                        note(label, Arrival::Caught);
                    }
                    open.push(offset);
                }
                Operator::BrTable { targets } => {
                    for depth in targets.targets().chain([Ok(targets.default())]) {
                        note(depth?, Arrival::Settled);
                    }
                }
                Operator::End => _ = open.pop(),
                Operator::Call { .. } | Operator::CallIndirect { .. } => calls = true,
                Operator::ReturnCall { .. } | Operator::ReturnCallIndirect { .. } => calls = true,
                _ => {}
            }
        }
        Ok(Flow { arrivals, calls, outline: crc32fast::hash(&opcodes) })
    }
}
