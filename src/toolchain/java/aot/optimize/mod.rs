//! The fourth stage. Cranelift cannot know that a check is needless or a field unchanged, so those are removed here.
//!
//! `inline`, `jumps` and `peel` copy blocks, which is simple while values may be assigned many times.
//! `single_assignment` then gives each value one definition, and `simplify` and `clean` work on that form.

mod clean;
mod facts;
mod fold;
mod inline;
mod jumps;
mod known_classes;
mod peel;
mod simplify;
mod single_assignment;

use super::bytecode::MethodId;
use super::context::Context;
use super::error::Result;
use super::ir::Function;
use inline::Inliner;

/// The second round sees the loops that the first has freed of calls, and the counters that it has found to be in
/// range.
const ROUNDS: usize = 2;

pub struct Optimizer<'a> {
    context: &'a Context<'a>,
    inliner: Inliner<'a>,
}

impl<'a> Optimizer<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Optimizer { context, inliner: Inliner::new(context) }
    }

    /// Lowers a method, and gives it in single assignment with its blocks sorted.
    pub fn optimize(&mut self, method: MethodId) -> Result<Function> {
        let mut function = self.inliner.expand(method)?;
        jumps::thread(&mut function);
        if self.context.program.is_some() {
            peel::peel_inner_loops(&mut function);
        }
        single_assignment::convert(&mut function);
        for _ in 0..ROUNDS {
            clean::clean(&mut function);
            simplify::simplify(&mut function, self.context);
        }
        clean::clean(&mut function);
        Ok(function)
    }
}

#[cfg(test)]
mod tests {
    use super::super::bytecode::{Arithmetic, Condition};
    use super::super::graph::Graph;
    use super::super::ir::{Block, ENTRY, Exit, Flow, Instruction, Operation};
    use super::super::types::Kind;
    use super::*;

    /// `for (count = 0; count < limit; count++) { unused = count * limit; } return count;`
    fn counting_loop() -> Function {
        let mut function = Function::new(MethodId(0));
        let [limit, count, unused] = [Kind::Int; 3].map(|kind| function.add_value(kind));
        let [zero, one] = [0, 1].map(|bits| function.constant(Kind::Int, bits));
        let binary = |arithmetic, result, other| Instruction {
            operation: Operation::Binary(arithmetic),
            arguments: vec![count, other],
            result: Some(result),
            site: 0,
        };
        let body = vec![binary(Arithmetic::Multiply, unused, limit), binary(Arithmetic::Add, count, one)];
        let blocks = [
            (vec![Instruction::copy(count, zero)], Exit::goto(1)),
            (Vec::new(), Exit::new(Flow::Branch(Condition::Less), vec![count, limit], [2, 3])),
            (body, Exit::goto(1)),
            (Vec::new(), Exit::new(Flow::Return, vec![count], [])),
        ];
        function.blocks = blocks.map(|(instructions, exit)| Block { instructions, exit, ..Block::default() }).into();
        function.blocks[ENTRY].parameters.push(limit);
        function.sort_blocks();
        function
    }

    #[test]
    fn only_what_changes_in_a_loop_stays_a_parameter_and_unused_work_goes() {
        let mut function = counting_loop();
        single_assignment::convert(&mut function);
        clean::clean(&mut function);
        let parameters: Vec<_> = function.blocks.iter().map(|block| block.parameters.len()).collect();
        assert_eq!(parameters, [1, 1, 0, 0]);
        let operations: Vec<_> = function.instructions().map(|instruction| instruction.operation).collect();
        assert_eq!(operations, [Operation::Binary(Arithmetic::Add)]);
    }

    #[test]
    fn a_peeled_loop_has_its_body_twice_and_still_one_entry() {
        let mut function = counting_loop();
        peel::peel_inner_loops(&mut function);
        let graph = Graph::of(&function);
        assert!(graph.is_reducible());
        assert_eq!((0..function.blocks.len()).filter(|&block| graph.is_loop_header(block)).count(), 1);
        assert_eq!(function.instructions().filter(|it| it.operation == Operation::Binary(Arithmetic::Add)).count(), 2);
    }
}
