//! Gives each value one definition. Every block gets a parameter for all that is live in it, and `clean` drops most.

use super::super::ir::{Block, ENTRY, Exit, Flow, Function, Operation};

pub fn convert(function: &mut Function) {
    guard_throwing_instructions(function);
    let live = function.live_at_entry(&function.predecessors());
    let mut current: Vec<_> = (0..function.values.len()).collect();
    // Only malformed code reads a variable that it has not assigned.
    live[ENTRY].iter().for_each(|&variable| current[variable] = function.constant(function.kind(variable), 0));
    for id in 0..function.blocks.len() {
        let mut block = std::mem::take(&mut function.blocks[id]);
        if id != ENTRY {
            block.parameters.clone_from(&live[id]);
        }
        for parameter in &mut block.parameters {
            current[*parameter] = function.add_value(function.kind(*parameter));
            *parameter = current[*parameter];
        }
        block.instructions.retain_mut(|instruction| {
            instruction.arguments.iter_mut().for_each(|argument| *argument = current[*argument]);
            let is_copy = instruction.operation == Operation::Copy;
            if let Some(result) = &mut instruction.result {
                current[*result] =
                    if is_copy { instruction.arguments[0] } else { function.add_value(function.kind(*result)) };
                *result = current[*result];
            }
            !is_copy
        });
        block.exit.edges.iter_mut().for_each(|edge| edge.arguments.clone_from(&live[edge.target]));
        block.exit.uses_mut().for_each(|value| *value = current[*value]);
        function.blocks[id] = block;
    }
}

/// Ends a block at each instruction whose exception a handler waits for. Such an instruction assigns no local variable.
fn guard_throwing_instructions(function: &mut Function) {
    for id in 0..function.blocks.len() {
        let Some(handler) = function.blocks[id].handler.take() else { continue };
        let instructions = std::mem::take(&mut function.blocks[id].instructions);
        let exit = std::mem::take(&mut function.blocks[id].exit);
        let mut last = id;
        for instruction in instructions {
            let may_throw = instruction.operation.may_throw();
            function.blocks[last].instructions.push(instruction);
            if may_throw {
                let next = function.add_block(Block { is_cold: function.blocks[id].is_cold, ..Block::default() });
                function.blocks[last].exit = Exit::new(Flow::Guard, Vec::new(), [next, handler]);
                last = next;
            }
        }
        function.blocks[last].exit = exit;
    }
    function.sort_blocks();
}
