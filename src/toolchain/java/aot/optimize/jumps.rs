//! An inlined method often returns a constant that its caller tests at once. Such a block can go straight to the
//! outcome.

use super::super::graph::Graph;
use super::super::ir::{BlockId, Exit, Flow, Function, Instruction, Operation, Value};

const MOST_BLOCKS_PASSED: usize = 6;
const MOST_COPIES: usize = 24;

pub fn thread(function: &mut Function) {
    let graph = Graph::of(function);
    for block in (0..function.blocks.len()).rev() {
        if let Some((copies, target)) = shortcut(function, &graph, block) {
            function.blocks[block].instructions.extend(copies);
            function.blocks[block].exit = Exit::goto(target);
        }
    }
    function.sort_blocks();
}

/// The copies that lie between a block and a branch whose way is then known, and where that leads.
fn shortcut(function: &Function, graph: &Graph, start: BlockId) -> Option<(Vec<Instruction>, BlockId)> {
    let mut copies = Vec::new();
    let mut block = &function.blocks[start];
    for _ in 0..MOST_BLOCKS_PASSED {
        // Passing a loop's header would give the loop a second entry.
        let next =
            block.exit.edges.first().filter(|it| block.exit.flow == Flow::Goto && !graph.is_loop_header(it.target))?;
        block = &function.blocks[next.target];
        if copies.len() + block.instructions.len() > MOST_COPIES
            || block.instructions.iter().any(|it| it.operation != Operation::Copy)
        {
            return None;
        }
        copies.extend(&block.instructions);
        if let Flow::Branch(condition) = block.exit.flow {
            let known = |value| {
                constant_after(
                    function,
                    function.blocks[start].instructions.iter().chain(copies.iter().copied()),
                    value,
                )
            };
            let holds = condition.holds(known(block.exit.arguments[0])?, known(block.exit.arguments[1])?);
            return Some((copies.into_iter().cloned().collect(), block.exit.edges[usize::from(!holds)].target));
        }
    }
    None
}

fn constant_after<'a>(
    function: &Function,
    run: impl DoubleEndedIterator<Item = &'a Instruction>,
    mut value: Value,
) -> Option<i64> {
    for instruction in run.rev() {
        if instruction.result == Some(value) {
            value = (instruction.operation == Operation::Copy).then(|| instruction.arguments[0])?;
        }
    }
    function.values[value].constant
}
