//! Nests a function's blocks as WebAssembly wants them, after Ramsey's "Beyond Relooper".

use super::super::bytecode::{Condition, MethodId};
use super::super::graph::Graph;
use super::super::ir::{BlockId, ENTRY, Edge, Exit, Flow};
use super::super::types::Kind;
use super::indices::TAG;
use super::writer::{Label, Writer, at};
use std::collections::BTreeSet;
use wasm_encoder::{BlockType, Catch, Instruction as Wasm};

impl Writer<'_> {
    pub fn write_body(&mut self) {
        let graph = Graph::of(self.function);
        let failures: BTreeSet<_> =
            self.function.instructions().filter_map(|it| self.failure_helper(it.operation)).collect();
        for &helper in &failures {
            let carried = [&[Kind::Int], &self.context.world[helper].parameters[..]].concat();
            let kind = self.indices.type_of(&[], &carried);
            self.emit().block(BlockType::FunctionType(kind));
            self.open(Label::Failure(helper));
        }
        if graph.is_reducible() {
            self.write_tree(&graph, ENTRY)
        } else {
            self.write_dispatcher(&graph)
        }
        self.emit().unreachable();
        failures.into_iter().rev().for_each(|helper| self.write_failure(helper));
        self.emit().end();
    }

    /// The branch has carried the site's word and the helper's arguments here. Nothing in the frame is needed any more.
    fn write_failure(&mut self, helper: MethodId) {
        self.close();
        let Writer { frame, spare: [site, arguments @ ..], .. } = *self;
        let arguments = &arguments[..self.context.world[helper].parameters.len()];
        arguments.iter().rev().for_each(|&local| _ = self.emit().local_set(local));
        self.emit()
            .local_set(site)
            .local_get(frame)
            .local_get(site)
            .i64_extend_i32_u()
            .i64_const(32)
            .i64_shl()
            .i64_store(at(0));
        [frame].iter().chain(arguments).for_each(|&local| _ = self.emit().local_get(local));
        self.call(helper);
        self.emit().unreachable();
    }

    fn write_tree(&mut self, graph: &Graph, block: BlockId) {
        let is_join = |&child: &BlockId| graph.predecessors[child].iter().filter(|&&it| it < child).count() > 1;
        let joins: Vec<_> = graph.dominated[block].iter().copied().filter(is_join).collect();
        if graph.is_loop_header(block) {
            self.emit().loop_(BlockType::Empty);
            self.open(Label::Loop(block));
        }
        for &join in joins.iter().rev() {
            self.emit().block(BlockType::Empty);
            self.open(Label::Before(join));
        }
        self.write_block(graph, block);
        for join in joins {
            self.close();
            self.write_tree(graph, join);
        }
        if graph.is_loop_header(block) {
            self.close();
            self.emit().unreachable();
        }
    }

    /// For a loop with several entries, which Kotlin's coroutines have.
    fn write_dispatcher(&mut self, graph: &Graph) {
        let count = self.function.blocks.len() as u32;
        let next = self.spare[0];
        self.emit().i32_const(ENTRY as i32).local_set(next).loop_(BlockType::Empty);
        self.open(Label::Dispatch);
        for block in (0..count as usize).rev() {
            self.emit().block(BlockType::Empty);
            self.open(Label::Before(block));
        }
        self.emit().local_get(next).br_table(0..count, 0);
        for block in 0..count as usize {
            self.close();
            self.write_block(graph, block);
        }
        self.close();
    }

    /// The code that this writes never falls through.
    fn write_block(&mut self, graph: &Graph, id: BlockId) {
        let block = &self.function.blocks[id];
        let exit = &block.exit;
        let unguarded = block.instructions.len() - usize::from(exit.flow == Flow::Guard);
        block.parameters.iter().for_each(|&parameter| self.note_definition(parameter));
        (0..unguarded).for_each(|index| self.write_instruction(id, index, false));
        match &exit.flow {
            Flow::Goto => self.take(graph, &exit.edges[0]),
            Flow::Branch(condition) => self.write_branch(graph, exit, *condition, block.is_cold),
            Flow::Switch(table) => {
                for _ in &exit.edges {
                    self.emit().block(BlockType::Empty);
                    self.open(Label::Other);
                }
                self.get(exit.arguments[0]).br_table(table.iter().copied(), exit.edges.len() as u32 - 1);
                for edge in &exit.edges {
                    self.close();
                    self.take(graph, edge);
                }
            }
            Flow::Guard => {
                self.emit().block(BlockType::Empty).block(BlockType::Empty);
                self.emit().try_table(BlockType::Empty, [Catch::One { tag: TAG, label: 0 }]);
                (0..3).for_each(|_| self.open(Label::Other));
                self.write_instruction(id, unguarded, true);
                self.close();
                self.emit().br(1);
                for edge in exit.edges.iter().rev() {
                    self.close();
                    self.take(graph, edge);
                }
            }
            Flow::Return => _ = self.get_all(&exit.arguments).return_(),
            Flow::Unreachable => _ = self.emit().unreachable(),
        }
    }

    fn write_branch(&mut self, graph: &Graph, exit: &Exit, condition: Condition, is_cold: bool) {
        let is_rare = |edge: &Edge| self.function.blocks[edge.target].is_cold && !is_cold;
        let plain_jump = |edge: &Edge| self.label_of(edge).filter(|_| self.moves(edge).is_empty());
        // The edge that is taken on the condition is the rare one if there is one, or else one that is a mere jump.
        let rank = |edge: &Edge| (is_rare(edge), plain_jump(edge).is_some());
        let is_negated = rank(&exit.edges[1]) > rank(&exit.edges[0]);
        let [taken, other] = [is_negated, !is_negated].map(|index| &exit.edges[usize::from(index)]);
        let jump = plain_jump(taken);
        let is_rare = is_rare(taken) && !is_rare(other);
        self.write_condition(exit, condition, is_negated);
        if is_rare {
            self.hint(false);
        }
        match jump {
            Some(depth) => _ = self.emit().br_if(depth),
            None => self.when(|writer| writer.take(graph, taken)),
        }
        self.take(graph, other);
    }

    fn write_condition(&mut self, exit: &Exit, condition: Condition, is_negated: bool) {
        use Wasm::*;
        use wasm_encoder::Encode;
        let kind = self.function.kind(exit.arguments[0]);
        let is_float = matches!(kind, Kind::Float | Kind::Double);
        let condition = if is_negated && !is_float { condition.opposite() } else { condition };
        let is_word = matches!(kind, Kind::Int | Kind::Reference);
        if is_word && condition == Condition::NotEqual && self.constant(exit.arguments[1]) == Some(0) {
            self.get(exit.arguments[0]);
            return;
        }
        self.get_all(&exit.arguments);
        let comparisons = match kind {
            Kind::Int | Kind::Reference => [I32Eq, I32Ne, I32LtS, I32GeS, I32GtS, I32LeS],
            Kind::Long => [I64Eq, I64Ne, I64LtS, I64GeS, I64GtS, I64LeS],
            Kind::Float => [F32Eq, F32Ne, F32Lt, F32Ge, F32Gt, F32Le],
            Kind::Double => [F64Eq, F64Ne, F64Lt, F64Ge, F64Gt, F64Le],
        };
        comparisons[condition as usize].encode(&mut self.code);
        if is_negated && is_float {
            self.emit().i32_eqz();
        }
    }

    fn label_of(&self, edge: &Edge) -> Option<u32> {
        self.depth_of(Label::Before(edge.target)).or_else(|| self.depth_of(Label::Loop(edge.target)))
    }

    /// The arguments that are not already where their parameters are, and those parameters.
    fn moves(&self, edge: &Edge) -> Vec<(usize, usize)> {
        let pairs = edge.arguments.iter().copied().zip(self.function.blocks[edge.target].parameters.iter().copied());
        pairs.filter(|&(from, to)| self.constant(from).is_some() || self.local(from) != self.local(to)).collect()
    }

    fn take(&mut self, graph: &Graph, edge: &Edge) {
        let moves = self.moves(edge);
        moves.iter().for_each(|&(from, _)| _ = self.get(from));
        moves.iter().rev().for_each(|&(_, to)| self.set(to));
        let next = self.spare[0];
        match (self.label_of(edge), self.depth_of(Label::Dispatch)) {
            (Some(depth), _) => _ = self.emit().br(depth),
            (None, Some(depth)) => _ = self.emit().i32_const(edge.target as i32).local_set(next).br(depth),
            (None, None) => self.write_tree(graph, edge.target),
        }
    }
}
