//! The third stage: from a method's linked operations on a stack to a graph of blocks, with every check spelled out.

mod control;
mod operations;

use super::bytecode::{Catches, Code, MethodId, Op};
use super::context::Context;
use super::error::{Error, Result};
use super::ir::{Block, BlockId, Dispatch, ENTRY, Exit, Function, Instruction, Operation, Site, Value};
use super::types::Kind;
use rustc_hash::FxHashMap;

const MAX_STACK: usize = 1024;

/// What is wrong with a method's code.
type Fault = &'static str;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(u16),
    /// Holds a place of the stack from one block to the next.
    Stack(usize),
}

struct Lowering<'a> {
    context: &'a Context<'a>,
    code: &'a Code,
    function: Function,
    /// The runtime's lowest methods have no checks.
    is_bare: bool,
    variables: FxHashMap<(Variable, Kind), Value>,
    /// Whether each operation begins a block.
    is_leader: Vec<bool>,
    /// The block that an operation begins, and the kinds on the stack there.
    started: FxHashMap<u32, (BlockId, Vec<Kind>)>,
    waiting: Vec<u32>,
    /// The block that sorts an exception among each set of handlers.
    landings: FxHashMap<Vec<usize>, BlockId>,
    sites_by_line: FxHashMap<u16, usize>,
    block: BlockId,
    site: usize,
    stack: Vec<Value>,
}

pub fn lower(context: &Context<'_>, method: MethodId) -> Result<Function> {
    let world = context.world;
    let code = world[method].member.code.as_ref().filter(|_| world[method].is_reached);
    let code = code.ok_or_else(|| Error::Library(format!("{} was not linked", world.full_name(method))))?;
    let mut lowering = Lowering {
        context,
        code,
        function: Function::new(method),
        is_bare: world[world[method].class].is_bare,
        variables: FxHashMap::default(),
        is_leader: leaders(code),
        started: FxHashMap::default(),
        waiting: Vec::new(),
        landings: FxHashMap::default(),
        sites_by_line: FxHashMap::default(),
        block: ENTRY,
        site: 0,
        stack: Vec::new(),
    };
    let malformed = |fault| Error::Program(format!("the code of {} is malformed: {fault}", world.full_name(method)));
    lowering.run().map_err(malformed)?;
    lowering.function.sort_blocks();
    Ok(lowering.function)
}

fn leaders(code: &Code) -> Vec<bool> {
    let mut is_leader = vec![false; code.ops.len()];
    let mut mark = |index: u32| is_leader.get_mut(index as usize).into_iter().for_each(|it| *it = true);
    for op in &code.ops {
        match op {
            Op::If { target, .. } | Op::Goto(target) => mark(*target),
            Op::Switch(switch) => {
                switch.cases.iter().map(|(_, target)| *target).chain([switch.default]).for_each(&mut mark)
            }
            _ => {}
        }
    }
    code.handlers.iter().flat_map(|it| [it.covers.start, it.covers.end, it.target]).for_each(mark);
    is_leader
}

impl Lowering<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        let mut slot = 0;
        for &kind in &self.context.world[self.function.method].parameters {
            let parameter = self.variable(Variable::Local(slot), kind);
            self.function.blocks[ENTRY].parameters.push(parameter);
            slot += kind.slots();
        }
        self.goto(0)?;
        while let Some(start) = self.waiting.pop() {
            self.lower_block(start)?;
        }
        Ok(())
    }

    fn lower_block(&mut self, start: u32) -> Result<(), Fault> {
        let handler = self.landing_for(start)?;
        let (block, kinds) = self.started[&start].clone();
        self.block = block;
        self.function.blocks[block].handler = handler;
        self.stack.clear();
        for (depth, kind) in kinds.into_iter().enumerate() {
            let kept = self.variable(Variable::Stack(depth), kind);
            self.push(Operation::Copy, vec![kept], kind);
        }
        let code = self.code;
        for index in start.. {
            let op = code.ops.get(index as usize).ok_or("it runs past its end")?;
            if index != start && self.is_leader[index as usize] {
                return self.goto(index);
            }
            if self.stack.len() > MAX_STACK {
                return Err("its stack is too deep");
            }
            self.move_site_to(index);
            if self.lower_exit(op, index)? {
                break;
            }
            self.lower_operation(op)?;
        }
        Ok(())
    }

    fn move_site_to(&mut self, index: u32) {
        let lines = &self.code.lines;
        let line = lines[..lines.partition_point(|(start, _)| *start <= index)].last().map_or(0, |(_, line)| *line);
        self.site = *self.sites_by_line.entry(line).or_insert_with(|| {
            self.function.sites.push(Site { method: self.function.method, line, caller: None });
            self.function.sites.len() - 1
        });
    }

    /// The block for the operation at `index`, which is reached with the stack as it is now.
    fn block_at(&mut self, index: u32) -> Result<BlockId, Fault> {
        let kinds: Vec<_> = self.stack.iter().map(|&value| self.function.kind(value)).collect();
        if let Some((block, known)) = self.started.get(&index) {
            return (*known == kinds).then_some(*block).ok_or("two ways to one place leave different stacks");
        }
        let block = self.function.add_block(Block::default());
        self.started.insert(index, (block, kinds));
        self.waiting.push(index);
        Ok(block)
    }

    /// Hands the stack on to the blocks that follow.
    fn end_block(&mut self, exit: Exit) {
        for (depth, value) in self.stack.clone().into_iter().enumerate() {
            let kept = self.variable(Variable::Stack(depth), self.function.kind(value));
            self.assign(kept, value);
        }
        self.function.blocks[self.block].exit = exit;
    }

    fn goto(&mut self, index: u32) -> Result<(), Fault> {
        let target = self.block_at(index)?;
        self.end_block(Exit::goto(target));
        Ok(())
    }

    fn handlers_at(&self, index: u32) -> Vec<usize> {
        let mut handlers = Vec::new();
        for (number, handler) in self.code.handlers.iter().enumerate().filter(|(_, it)| it.covers.contains(&index)) {
            handlers.push(number);
            if handler.catches == Catches::Everything {
                break;
            }
        }
        handlers
    }

    fn variable(&mut self, variable: Variable, kind: Kind) -> Value {
        *self.variables.entry((variable, kind)).or_insert_with(|| self.function.add_value(kind))
    }

    fn add(&mut self, operation: Operation, arguments: Vec<Value>, result: Option<Value>) {
        if !(self.is_bare && operation.is_check()) {
            self.function.blocks[self.block].instructions.push(Instruction {
                operation,
                arguments,
                result,
                site: self.site,
            });
        }
    }

    fn assign(&mut self, variable: Value, value: Value) {
        self.add(Operation::Copy, vec![value], Some(variable));
    }

    fn compute(&mut self, operation: Operation, arguments: Vec<Value>, kind: Kind) -> Value {
        let result = self.function.add_value(kind);
        self.add(operation, arguments, Some(result));
        result
    }

    fn push(&mut self, operation: Operation, arguments: Vec<Value>, kind: Kind) {
        let result = self.compute(operation, arguments, kind);
        self.stack.push(result);
    }

    fn pop(&mut self, kind: Kind) -> Result<Value, Fault> {
        self.stack
            .pop()
            .filter(|&value| self.function.kind(value) == kind)
            .ok_or("an operand is missing or of the wrong type")
    }

    /// Takes values of these kinds, the last from the top.
    fn pop_all(&mut self, kinds: &[Kind]) -> Result<Vec<Value>, Fault> {
        let mut values = kinds.iter().rev().map(|&kind| self.pop(kind)).collect::<Result<Vec<_>, _>>()?;
        values.reverse();
        Ok(values)
    }

    /// Ends the block with a call of a helper that does not return.
    fn abandon(&mut self, helper: MethodId, argument: Value) {
        self.add(Operation::Call(Dispatch::Direct, helper), vec![argument], None);
        self.function.blocks[self.block].is_cold = true;
    }
}
