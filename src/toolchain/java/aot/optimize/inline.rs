//! Puts small methods in the place of their calls, and resolves virtual calls where the receiver's class can be
//! guessed.

use super::super::bytecode::{ClassId, Condition, MethodId, Op};
use super::super::context::{Context, MOST_GUESSES};
use super::super::error::Result;
use super::super::graph::Graph;
use super::super::ir::{Block, BlockId, Dispatch, ENTRY, Exit, Flow, Function, Instruction, Operation, Place, Site};
use super::super::lower::lower;
use super::super::reach::LAUNCHER;
use super::super::types::Kind;
use super::known_classes::KnownClasses;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, VecDeque};

/// Sizes are in operations of bytecode.
struct Budget {
    anywhere: usize,
    in_loop: usize,
    /// For what is inlined at one line of a function, so that its first loop does not take all.
    per_line: usize,
    /// For all that is inlined into one function.
    total: usize,
}

/// The library is compiled once, but all of it is loaded for every run.
const FOR_LIBRARY: Budget = Budget { anywhere: 16, in_loop: 40, per_line: 200, total: 400 };
const FOR_PROGRAM: Budget = Budget { anywhere: 48, in_loop: 180, per_line: 500, total: 7000 };
/// Once this much has been inlined into a program's functions, the rest are treated like the library's.
const FOR_WHOLE_PROGRAM: usize = 30_000;
/// A body of this size is no larger than its call.
const TINY: usize = 6;
const MOST_TINY_BODIES: usize = 2000;
const MAX_DEPTH: usize = 10;

pub struct Inliner<'a> {
    context: &'a Context<'a>,
    lowered: FxHashMap<MethodId, Lowered>,
    spent: usize,
}

struct Lowered {
    function: Function,
    is_in_loop: Vec<bool>,
}

/// The work on one function.
struct Expansion {
    function: Function,
    /// Blocks to look at, and whether each is in a loop.
    waiting: VecDeque<(BlockId, bool)>,
    spent: usize,
    spent_by_line: FxHashMap<usize, usize>,
    /// The classes that it has been seen to create, the latest last.
    created: Vec<ClassId>,
    known: KnownClasses,
}

impl<'a> Inliner<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Inliner { context, lowered: FxHashMap::default(), spent: 0 }
    }

    pub fn expand(&mut self, method: MethodId) -> Result<Function> {
        let own = Lowered::of(self.context, method)?;
        let known = KnownClasses::of(self.context, &own.function);
        let mut work = Expansion {
            known,
            function: own.function,
            waiting: VecDeque::new(),
            spent: 0,
            spent_by_line: FxHashMap::default(),
            created: Vec::new(),
        };
        work.waiting.extend(own.is_in_loop.into_iter().enumerate());
        // What is created before a loop says what the calls in it will meet, so blocks are taken in their order.
        while let Some((block, is_in_loop)) = work.waiting.pop_front() {
            self.expand_block(&mut work, block, is_in_loop)?;
        }
        self.spent += work.spent;
        work.function.sort_blocks();
        Ok(work.function)
    }

    /// Deals with the block's first call that can be improved, and queues what that makes.
    fn expand_block(&mut self, work: &mut Expansion, block: BlockId, is_in_loop: bool) -> Result<()> {
        for index in 0..work.function.blocks[block].instructions.len() {
            let instruction = &work.function.blocks[block].instructions[index];
            let Instruction { operation, site, .. } = *instruction;
            work.known.note(self.context, &work.function, instruction);
            let receiver = instruction.arguments.first().copied();
            let known_class = || work.known.class_of(self.context, &work.function, receiver?);
            let line = work.function.callers(site).last().unwrap_or(site);
            let limit = self.size_limit(work, block, line, is_in_loop);
            let callee = match operation {
                Operation::Call(Dispatch::Direct, callee) => callee,
                Operation::Call(Dispatch::Virtual, selector)
                    if let Some(only) = self.only_target(selector, known_class()) =>
                {
                    work.function.blocks[block].instructions[index].operation = Operation::Call(Dispatch::Direct, only);
                    only
                }
                Operation::Call(Dispatch::Virtual, selector) if limit > TINY => {
                    let mut guesses = self.guesses(selector, &work.created);
                    guesses.retain(|&(_, target)| self.size_if_inlinable(&work.function, site, target) <= limit);
                    if guesses.is_empty() {
                        continue;
                    }
                    self.guard(work, block, index, &guesses, is_in_loop);
                    return Ok(());
                }
                Operation::New(class) => {
                    work.created.retain(|&earlier| earlier != class);
                    work.created.push(class);
                    continue;
                }
                _ => continue,
            };
            let size = self.size_if_inlinable(&work.function, site, callee);
            if size <= limit {
                let cost = if size > TINY { size } else { 1 };
                work.spent += cost;
                *work.spent_by_line.entry(line).or_default() += cost;
                if !self.lowered.contains_key(&callee) {
                    self.lowered.insert(callee, Lowered::of(self.context, callee)?);
                }
                work.inline(block, index, &self.lowered[&callee], is_in_loop);
                return Ok(());
            }
        }
        Ok(())
    }

    fn size_limit(&self, work: &Expansion, block: BlockId, line: usize, is_in_loop: bool) -> usize {
        let is_generous = self.context.program.is_some() && self.spent < FOR_WHOLE_PROGRAM;
        let budget = if is_generous { FOR_PROGRAM } else { FOR_LIBRARY };
        let name = self.context.world.method_name(work.function.method);
        let runs_once = name == "<clinit>";
        match () {
            _ if name == LAUNCHER || self.context.program.as_ref().is_some_and(|program| !program.inlines) => 0,
            _ if work.spent > budget.total + MOST_TINY_BODIES => 0,
            _ if work.function.blocks[block].is_cold => TINY,
            _ if is_in_loop && work.spent < budget.total => {
                let spent_here = work.spent_by_line.get(&line).copied().unwrap_or(0);
                budget.per_line.saturating_sub(spent_here).clamp(budget.anywhere, budget.in_loop)
            }
            _ if !runs_once && work.spent < budget.per_line => budget.anywhere,
            _ => TINY,
        }
    }

    fn size_if_inlinable(&self, function: &Function, site: usize, callee: MethodId) -> usize {
        let world = self.context.world;
        let helpers = &self.context.helpers;
        let callers: Vec<_> = function.callers(site).collect();
        // A program's own recursive method is unrolled once.
        let repeats = callers.iter().filter(|&&site| function.sites[site].method == callee).count();
        let is_recursive = repeats > usize::from(world[world[callee].class].is_of_program);
        let is_foreign = world[world[callee].class].is_bare != world[world[function.method].class].is_bare;
        let code =
            world[callee].member.code.as_ref().filter(|code| world[callee].is_reached && code.handlers.is_empty());
        let looks_at_frames = |op: &Op| matches!(*op, Op::LinkedInvoke(_, it) if world.method_name(it) == "frame");
        let code = code.filter(|_| !is_recursive && !is_foreign && callers.len() <= MAX_DEPTH);
        let code = code.filter(|_| ![helpers.raise, helpers.not_offered].contains(&callee));
        let code = code.filter(|code| code.ops.len() <= FOR_PROGRAM.in_loop && !code.ops.iter().any(looks_at_frames));
        code.map_or(usize::MAX, |code| code.ops.len())
    }

    /// The method that every instance there can be would run.
    fn only_target(&self, selector: MethodId, known_class: Option<ClassId>) -> Option<MethodId> {
        let world = self.context.world;
        if let Some(class) = known_class.filter(|&class| world.is_subtype(class, world[selector].class)) {
            return world.select(class, selector).filter(|&method| world[method].is_reached);
        }
        self.context.program.as_ref()?;
        let mut targets = world[world[selector].class].receivers.iter().map(|&class| world.select(class, selector));
        let first = targets.next()??;
        targets.all(|target| target == Some(first)).then_some(first)
    }

    /// The few classes that the receiver is likely to have, with the method of each.
    fn guesses(&self, selector: MethodId, created_here: &[ClassId]) -> Vec<(ClassId, MethodId)> {
        let world = self.context.world;
        let owner = &world[world[selector].class];
        let among =
            |classes: &BTreeSet<ClassId>| owner.receivers.iter().copied().filter(|it| classes.contains(it)).collect();
        let is_of_keys = ["hashCode", "equals", "compareTo"].contains(&world.method_name(selector));
        let usual_key = world.known_class("java/lang/Integer").ok().filter(|_| is_of_keys);
        let of_program = self.context.program.as_ref().map_or(Vec::new(), |program| among(&program.created));
        let latest = created_here.iter().rev().copied().filter(|class| owner.receivers.contains(class));
        let choices = match owner.parent {
            None => [Vec::new(), Vec::new(), Vec::new(), among(&usual_key.into_iter().collect())],
            Some(_) => [
                owner.receivers.clone(),
                latest.take(MOST_GUESSES).collect(),
                of_program,
                among(&usual_key.into_iter().collect()),
            ],
        };
        let classes = choices.into_iter().find(|classes| (1..=MOST_GUESSES).contains(&classes.len()));
        classes.into_iter().flatten().filter_map(|class| Some((class, world.select(class, selector)?))).collect()
    }

    /// Tests the receiver's class against each guess, and leaves the virtual call for any other.
    fn guard(
        &self,
        work: &mut Expansion,
        block: BlockId,
        index: usize,
        guesses: &[(ClassId, MethodId)],
        is_in_loop: bool,
    ) {
        let (call, rest) = work.split(block, index);
        let function = &mut work.function;
        let handler = function.blocks[block].handler;
        let first_new = function.blocks.len();
        let mut narrowed = Vec::new();
        let own_class = function.add_value(Kind::Int);
        let mut made = Vec::new();
        let mut test = block;
        let load =
            Instruction { operation: Operation::Load(Place::CLASS), ..Instruction::copy(own_class, call.arguments[0]) };
        let instructions = &mut function.blocks[block].instructions;
        // Null has no class, so only the last way needs the test for it.
        let null_check =
            instructions.pop_if(|it| it.operation == Operation::CheckNull && it.arguments[0] == call.arguments[0]);
        instructions.push(load);
        for &(class, method) in guesses {
            let receiver = function.add_value(Kind::Reference);
            let mut direct = Instruction { operation: Operation::Call(Dispatch::Direct, method), ..call.clone() };
            let copy = Instruction::copy(receiver, std::mem::replace(&mut direct.arguments[0], receiver));
            let direct =
                Block { instructions: vec![copy, direct], exit: Exit::goto(rest), handler, ..Block::default() };
            let direct = function.add_block(direct);
            narrowed.push((receiver, class));
            let next = function.add_block(Block::default());
            let address = function.constant(Kind::Int, self.context.world[class].address.into());
            function.blocks[test].exit =
                Exit::new(Flow::Branch(Condition::Equal), vec![own_class, address], [direct, next]);
            made.push(direct);
            test = next;
        }
        let instructions = null_check.into_iter().chain([call.clone()]).collect();
        function.blocks[test] =
            Block { instructions, exit: Exit::goto(rest), handler, is_cold: true, ..Block::default() };
        work.known.count_assignments(&function.blocks[first_new..]);
        narrowed.into_iter().for_each(|(receiver, class)| work.known.learn(receiver, Some(class)));
        made.into_iter().chain([rest]).rev().for_each(|block| work.waiting.push_front((block, is_in_loop)));
    }
}

impl Lowered {
    fn of(context: &Context<'_>, method: MethodId) -> Result<Self> {
        let function = lower(context, method)?;
        let graph = Graph::of(&function);
        let mut is_in_loop = vec![false; function.blocks.len()];
        for header in 0..function.blocks.len() {
            if graph.is_loop_header(header) && !is_in_loop[header] {
                graph.loop_of(header).into_iter().for_each(|block| is_in_loop[block] = true);
            }
        }
        Ok(Lowered { function, is_in_loop })
    }
}

impl Expansion {
    /// Takes an instruction out of a block, and moves what follows it to a new one.
    fn split(&mut self, block: BlockId, index: usize) -> (Instruction, BlockId) {
        let first = &mut self.function.blocks[block];
        let rest = Block {
            parameters: Vec::new(),
            instructions: first.instructions.split_off(index + 1),
            exit: std::mem::take(&mut first.exit),
            handler: first.handler,
            is_cold: first.is_cold,
        };
        let call = first.instructions.remove(index);
        self.known.forget_assignment(call.result);
        (call, self.function.add_block(rest))
    }

    fn inline(&mut self, block: BlockId, index: usize, callee: &Lowered, is_in_loop: bool) {
        let (call, rest) = self.split(block, index);
        let function = &mut self.function;
        let first_block = function.blocks.len();
        let first_site = function.sites.len();
        let inlined_site = |site: &Site| Site { caller: Some(call.site), ..*site };
        function.sites.extend(callee.function.sites.iter().map(inlined_site));
        let values = callee.function.values.iter().map(|value| match value.constant {
            Some(bits) => function.constant(value.kind, bits),
            None => function.add_value(value.kind),
        });
        let values: Vec<_> = values.collect();
        for original in &callee.function.blocks {
            let mut copy = original.clone();
            copy.uses_mut().for_each(|value| *value = values[*value]);
            copy.successors_mut().for_each(|successor| *successor += first_block);
            for instruction in &mut copy.instructions {
                instruction.result = instruction.result.map(|value| values[value]);
                instruction.site += first_site;
            }
            let parameters = std::mem::take(&mut copy.parameters).into_iter().zip(&call.arguments);
            copy.instructions
                .splice(..0, parameters.map(|(parameter, &given)| Instruction::copy(values[parameter], given)));
            if copy.exit.flow == Flow::Return {
                let returned = call.result.zip(copy.exit.arguments.first());
                copy.instructions.extend(returned.map(|(result, &value)| Instruction::copy(result, value)));
                copy.exit = Exit::goto(rest);
            }
            copy.handler = function.blocks[block].handler;
            copy.is_cold |= function.blocks[block].is_cold;
            function.add_block(copy);
        }
        function.blocks[block].exit = Exit::goto(first_block + ENTRY);
        self.known.count_assignments(&function.blocks[first_block..]);
        self.waiting.push_front((rest, is_in_loop));
        for (number, is_in_own_loop) in callee.is_in_loop.iter().enumerate().rev() {
            self.waiting.push_front((first_block + number, is_in_loop || *is_in_own_loop));
        }
    }
}
