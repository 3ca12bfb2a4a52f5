//! Removes what does nothing: parameters that always get one value, results that nothing uses, and needless jumps.

use super::super::ir::{ENTRY, Flow, Function, Value};

pub fn clean(function: &mut Function) {
    function.sort_blocks();
    replace_constant_parameters(function);
    remove_unused(function);
    merge_blocks(function);
    function.sort_blocks();
    mark_cold_blocks(function);
}

/// What the edges pass for each parameter.
pub fn incoming(function: &Function) -> Vec<Vec<Value>> {
    let mut incoming = vec![Vec::new(); function.values.len()];
    for edge in function.blocks.iter().flat_map(|block| &block.exit.edges) {
        for (&parameter, &argument) in function.blocks[edge.target].parameters.iter().zip(&edge.arguments) {
            incoming[parameter].push(argument);
        }
    }
    incoming
}

fn replace_constant_parameters(function: &mut Function) {
    let incoming = incoming(function);
    let mut replacements: Vec<_> = (0..function.values.len()).collect();
    let resolved = |replacements: &[Value], mut value: Value| {
        while replacements[value] != value {
            value = replacements[value];
        }
        value
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &parameter in function.blocks[ENTRY + 1..].iter().flat_map(|block| &block.parameters) {
            let sources = incoming[parameter].iter().map(|&value| resolved(&replacements, value));
            let mut sources = sources.filter(|&source| source != parameter);
            let Some(first) = sources.next().filter(|_| replacements[parameter] == parameter) else { continue };
            if sources.all(|source| source == first) {
                replacements[parameter] = first;
                has_changed = true;
            }
        }
    }
    function
        .blocks
        .iter_mut()
        .flat_map(|block| block.uses_mut())
        .for_each(|value| *value = resolved(&replacements, *value));
}

fn remove_unused(function: &mut Function) {
    let mut sources = incoming(function);
    let mut waiting = function.blocks[ENTRY].parameters.clone();
    for block in &function.blocks {
        waiting.extend(&block.exit.arguments);
        for instruction in &block.instructions {
            match instruction.result.filter(|_| instruction.operation.is_removable()) {
                Some(result) => sources[result].clone_from(&instruction.arguments),
                None => waiting.extend(&instruction.arguments),
            }
        }
    }
    let mut is_used = vec![false; function.values.len()];
    while let Some(value) = waiting.pop() {
        if !std::mem::replace(&mut is_used[value], true) {
            waiting.extend(&sources[value]);
        }
    }
    let parameters: Vec<_> = function.blocks.iter().map(|block| block.parameters.clone()).collect();
    for block in &mut function.blocks {
        block.parameters.retain(|&parameter| is_used[parameter]);
        block.instructions.retain(|it| !it.operation.is_removable() || it.result.is_some_and(|result| is_used[result]));
        for edge in &mut block.exit.edges {
            let mut parameters = parameters[edge.target].iter();
            edge.arguments.retain(|_| parameters.next().is_some_and(|&parameter| is_used[parameter]));
        }
    }
}

fn merge_blocks(function: &mut Function) {
    let predecessors = function.predecessors();
    for id in 0..function.blocks.len() {
        while let (Flow::Goto, [edge]) = (&function.blocks[id].exit.flow, &function.blocks[id].exit.edges[..])
            && predecessors[edge.target].len() == 1
            && edge.arguments.is_empty()
        {
            let target = edge.target;
            let next = std::mem::take(&mut function.blocks[target]);
            let block = &mut function.blocks[id];
            block.instructions.extend(next.instructions);
            block.exit = next.exit;
        }
    }
}

/// A block is cold if it can only end by throwing, or if only cold ones lead to it.
fn mark_cold_blocks(function: &mut Function) {
    for (id, predecessors) in function.predecessors().into_iter().enumerate().skip(ENTRY + 1) {
        let follows_cold = predecessors.iter().all(|&it| it < id && function.blocks[it].is_cold);
        let block = &mut function.blocks[id];
        block.is_cold |= follows_cold || block.exit.flow == Flow::Unreachable;
    }
}
