//! Writes out the first turn of each innermost loop. Whatever that checks or loads is then known in all later turns.

use super::super::graph::Graph;
use super::super::ir::{Block, Function, Operation};
use std::collections::BTreeMap;

/// In instructions other than copies.
const LARGEST_LOOP: usize = 200;
const MOST_ADDED: usize = 2000;

pub fn peel_inner_loops(function: &mut Function) {
    let graph = Graph::of(function);
    if !graph.is_reducible() {
        return;
    }
    let mut added = 0;
    for header in (0..function.blocks.len()).filter(|&block| graph.is_loop_header(block)) {
        let body = graph.loop_of(header);
        let blocks = || body.iter().map(|&block| &function.blocks[block]);
        let size = blocks().flat_map(|it| &it.instructions).filter(|it| it.operation != Operation::Copy).count();
        // A call in every turn may change any field, and costs more than the checks would.
        let calls = |block: &Block| block.instructions.iter().any(|it| it.operation.is_call());
        let always_calls = body
            .iter()
            .any(|&it| calls(&function.blocks[it]) && graph.latches(header).all(|latch| graph.dominates(it, latch)));
        let is_innermost = body.iter().all(|&block| block == header || !graph.is_loop_header(block));
        if !is_innermost || always_calls || size > LARGEST_LOOP || added + size > MOST_ADDED {
            continue;
        }
        added += size;
        let copies: BTreeMap<_, _> = body.iter().copied().zip(function.blocks.len()..).collect();
        for block in (0..function.blocks.len()).filter(|block| !body.contains(block)) {
            function.blocks[block].successors_mut().filter(|it| **it == header).for_each(|it| *it = copies[&header]);
        }
        for &block in &body {
            let mut copy = function.blocks[block].clone();
            for successor in copy.successors_mut().filter(|successor| **successor != header) {
                *successor = copies.get(successor).copied().unwrap_or(*successor);
            }
            function.add_block(copy);
        }
    }
    function.sort_blocks();
}
