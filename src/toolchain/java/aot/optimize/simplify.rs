//! One walk over a function that drops each computation, load, check and branch whose outcome is already known.

use super::super::bytecode::{Arithmetic, ClassId, Condition, flag};
use super::super::context::Context;
use super::super::graph::Graph;
use super::super::ir::{
    Block, BlockId, Dispatch, ENTRY, Exit, Flow, Function, Instruction, Operation, Place, Region, Value,
};
use super::super::types::{Kind, OBJECT, Storage};
use super::facts::{Fact, Facts, Memory, PARTS, never_negative, part_of, parts_changed_by};
use super::fold::fold;
use rustc_hash::FxHashMap;

/// The second argument of a fact about an operation that has only one.
const NONE: Value = Value::MAX;

struct Simplifier<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    graph: Graph,
    facts: Facts,
    never_negative: Vec<bool>,
    replacements: FxHashMap<Value, Value>,
    /// The comparisons, type tests and classes that a branch may look through.
    definitions: FxHashMap<Value, Instruction>,
    memory: Memory,
    last_state: u32,
    block: BlockId,
    /// The block in which what the current instruction shows holds. One that throws shows nothing to its handler.
    learning_in: Option<BlockId>,
}

enum Outcome {
    Kept,
    Dropped,
    Replaced(Value),
}

pub fn simplify(function: &mut Function, context: &Context<'_>) {
    let graph = Graph::of(function);
    let changed_by =
        |block: &Block| block.instructions.iter().fold(0, |parts, it| parts | parts_changed_by(it.operation));
    let changed: Vec<u64> = function.blocks.iter().map(changed_by).collect();
    let mut simplifier = Simplifier {
        context,
        graph,
        facts: Facts::default(),
        never_negative: never_negative(function),
        function,
        replacements: FxHashMap::default(),
        definitions: FxHashMap::default(),
        memory: [0; PARTS],
        last_state: 0,
        block: ENTRY,
        learning_in: Some(ENTRY),
    };
    if !context.world[simplifier.function.method].member.has(flag::STATIC) {
        simplifier.learn(Fact::NotNull(simplifier.function.blocks[ENTRY].parameters[0]));
    }
    let mut memory_at_end = Vec::new();
    for block in 0..changed.len() {
        simplifier.enter(block, &memory_at_end, &changed);
        simplifier.walk_block();
        memory_at_end.push(simplifier.memory);
    }
}

impl Simplifier<'_> {
    /// A part of memory keeps its state only if that is the same on every way here.
    fn enter(&mut self, block: BlockId, memory_at_end: &[Memory], changed: &[u64]) {
        self.block = block;
        let mut earlier = self.graph.predecessors[block].iter().filter_map(|&it| memory_at_end.get(it));
        let first = earlier.next().copied().unwrap_or(self.memory);
        let mut unknown = 0;
        for other in earlier {
            (0..PARTS).filter(|&part| other[part] != first[part]).for_each(|part| unknown |= 1 << part);
        }
        if self.graph.is_loop_header(block) {
            self.graph.loop_of(block).into_iter().for_each(|member| unknown |= changed[member]);
        }
        self.memory = first;
        self.change(unknown);
    }

    fn change(&mut self, parts: u64) {
        if parts != 0 {
            self.last_state += 1;
            (0..PARTS).filter(|part| parts >> part & 1 != 0).for_each(|part| self.memory[part] = self.last_state);
        }
    }

    fn walk_block(&mut self) {
        let mut block = std::mem::take(&mut self.function.blocks[self.block]);
        let mut left = block.instructions.len();
        block.instructions.retain_mut(|instruction| {
            left -= 1;
            let is_guarded = left == 0 && block.exit.flow == Flow::Guard;
            self.learning_in =
                if is_guarded { self.only_through(block.exit.edges[0].target) } else { Some(self.block) };
            instruction.arguments.iter_mut().for_each(|argument| self.replace(argument));
            match (self.instruction(instruction), instruction.result) {
                (Outcome::Kept, _) => return true,
                (Outcome::Replaced(value), Some(result)) => _ = self.replacements.insert(result, value),
                _ => {}
            }
            if is_guarded {
                block.exit.settle(0);
            }
            false
        });
        block.exit.uses_mut().for_each(|value| self.replace(value));
        self.exit(&mut block.exit);
        self.function.blocks[self.block] = block;
    }

    fn only_through(&self, target: BlockId) -> Option<BlockId> {
        (self.graph.predecessors[target].len() == 1).then_some(target)
    }

    fn replace(&self, value: &mut Value) {
        *value = self.replacements.get(value).copied().unwrap_or(*value);
    }

    fn constant(&self, value: Value) -> Option<i64> {
        self.function.values[value].constant
    }

    fn recall(&self, fact: Fact) -> Option<Value> {
        self.facts.recall(&self.graph, self.block, fact)
    }

    fn knows(&self, fact: Fact) -> bool {
        self.recall(fact).is_some()
    }

    fn learn_value(&mut self, fact: Fact, value: Value) {
        self.learning_in.into_iter().for_each(|block| self.facts.learn(block, fact, value));
    }

    fn learn(&mut self, fact: Fact) {
        self.learn_value(fact, NONE);
    }

    /// Drops a check that must pass. After any other, its fact holds.
    fn check(&mut self, fact: Fact, must_pass: bool) -> Outcome {
        if must_pass || self.knows(fact) {
            return Outcome::Dropped;
        }
        self.learn(fact);
        Outcome::Kept
    }

    fn is_not_null(&self, value: Value) -> bool {
        self.constant(value).is_some_and(|address| address != 0) || self.knows(Fact::NotNull(value))
    }

    fn is_never_negative(&self, value: Value) -> bool {
        self.constant(value).map_or_else(|| self.never_negative[value], |bits| bits >= 0)
    }

    fn is_less(&self, left: Value, right: Value) -> bool {
        self.constant(left).zip(self.constant(right)).is_some_and(|(left, right)| left < right)
            || self.knows(Fact::Less(left, right))
    }

    fn fixed_fact(place: Place, base: Value) -> Fact {
        Fact::Computed(Operation::Load(place), [base, NONE], 0)
    }

    fn fixed_word(&self, place: Place, base: Value) -> Option<i64> {
        let stored = || self.context.stored((self.constant(base)? as u32).checked_add(place.offset)?, place.storage);
        stored().or_else(|| self.constant(self.recall(Self::fixed_fact(place, base))?))
    }

    fn exact_class(&self, object: Value) -> Option<ClassId> {
        self.context.world.class_at(self.fixed_word(Place::CLASS, object)? as u32)
    }

    fn learn_class(&mut self, object: Value, address: Value) {
        self.learn(Fact::NotNull(object));
        self.learn_value(Self::fixed_fact(Place::CLASS, object), address);
    }

    fn must_fit(&self, object: Value, class: ClassId) -> bool {
        let world = self.context.world;
        self.constant(object) == Some(0)
            || world.class_name(class) == OBJECT
            || self.knows(Fact::Fits(object, class))
            || self.exact_class(object).is_some_and(|own| world.is_subtype(own, class))
    }

    fn instruction(&mut self, instruction: &mut Instruction) -> Outcome {
        let world = self.context.world;
        match (instruction.operation, &instruction.arguments[..], instruction.result) {
            (Operation::CheckNull, &[object], _) => self.check(Fact::NotNull(object), self.is_not_null(object)),
            (Operation::CheckDivisor, &[divisor], _) => {
                self.check(Fact::NotZero(divisor), self.constant(divisor).is_some_and(|it| it != 0))
            }
            (Operation::CheckIndex, &[array, length, index], _) => {
                let outcome = self.check(
                    Fact::InBounds { length, index },
                    self.is_never_negative(index) && self.is_less(index, length),
                );
                self.learn(Fact::NotNull(array));
                self.learn(Fact::BelowAnother(index));
                outcome
            }
            (Operation::CheckCast(class), &[object], _) => {
                self.check(Fact::Fits(object, class), self.must_fit(object, class))
            }
            (Operation::CheckStore, &[array, value], _) => {
                let component = self.exact_class(array).and_then(|class| world[class].component);
                let must_pass = self.constant(value) == Some(0) || component.is_some_and(|it| self.must_fit(value, it));
                if must_pass { Outcome::Dropped } else { Outcome::Kept }
            }
            (Operation::Initialize(class), ..) => {
                let outcome = self.check(Fact::Initialized(class), false);
                self.change(if let Outcome::Kept = outcome { u64::MAX } else { 0 });
                outcome
            }
            (Operation::New(class) | Operation::NewArray(class), length, Some(object)) => {
                let address = self.function.constant(Kind::Int, world[class].address.into());
                self.learn_class(object, address);
                length.iter().for_each(|&length| self.learn_value(Self::fixed_fact(Place::LENGTH, object), length));
                Outcome::Kept
            }
            (Operation::InstanceOf(class), &[object], _) if let Some(own) = self.exact_class(object) => {
                Outcome::Replaced(self.function.constant(Kind::Int, world.is_subtype(own, class).into()))
            }
            (Operation::Load(place), &[base], _)
                if place.region == Region::Fixed
                    && let Some(word) = self.fixed_word(place, base) =>
            {
                Outcome::Replaced(self.function.constant(Kind::Int, word))
            }
            (Operation::Load(place), ..) if place.region == Region::Raw => Outcome::Kept,
            (Operation::Store(place), [address @ .., value], _) => {
                self.change(parts_changed_by(instruction.operation));
                let is_whole = !matches!(place.storage, Storage::Byte | Storage::Char | Storage::Short);
                if is_whole && place.region != Region::Raw {
                    self.learn_value(self.computation(Operation::Load(place), address), *value);
                }
                Outcome::Kept
            }
            (Operation::Call(Dispatch::Virtual, selector), &[receiver, ..], _) => {
                let target = self.exact_class(receiver).filter(|&it| world.is_subtype(it, world[selector].class));
                if let Some(target) =
                    target.and_then(|it| world.select(it, selector)).filter(|&it| world[it].is_reached)
                {
                    instruction.operation = Operation::Call(Dispatch::Direct, target);
                }
                self.change(u64::MAX);
                Outcome::Kept
            }
            (operation, _, Some(result)) if operation.is_removable() && operation != Operation::Reinterpret => {
                self.pure(instruction, result)
            }
            (operation, ..) => {
                self.change(parts_changed_by(operation));
                Outcome::Kept
            }
        }
    }

    fn computation(&self, operation: Operation, arguments: &[Value]) -> Fact {
        let state =
            if let Operation::Load(place) = operation { part_of(place).map_or(0, |part| self.memory[part]) } else { 0 };
        let operation = if operation == Operation::AddInRange { Operation::Binary(Arithmetic::Add) } else { operation };
        Fact::Computed(operation, [arguments[0], arguments.get(1).copied().unwrap_or(NONE)], state)
    }

    fn pure(&mut self, instruction: &mut Instruction, result: Value) -> Outcome {
        let Instruction { operation, ref arguments, .. } = *instruction;
        let kind = self.function.kind(result);
        let plain = if operation == Operation::AddInRange { Operation::Binary(Arithmetic::Add) } else { operation };
        let fact = self.computation(operation, arguments);
        if let Some(value) = fold(self.function, plain, arguments, kind).or_else(|| self.recall(fact)) {
            return Outcome::Replaced(value);
        }
        self.learn_value(fact, result);
        if let (Operation::Binary(Arithmetic::Add), &[counter, step]) = (operation, &arguments[..])
            && kind == Kind::Int
            && self.constant(step) == Some(1)
            && self.knows(Fact::BelowAnother(counter))
        {
            instruction.operation = Operation::AddInRange;
        }
        if matches!(operation, Operation::Compare(_) | Operation::InstanceOf(_) | Operation::Load(Place::CLASS)) {
            self.definitions.insert(result, instruction.clone());
        }
        Outcome::Kept
    }

    fn exit(&mut self, exit: &mut Exit) {
        if let Flow::Switch(table) = &exit.flow
            && let Some(value) = self.constant(exit.arguments[0])
        {
            exit.settle(table.get(value as usize).map_or(exit.edges.len() - 1, |&edge| edge as usize));
        }
        self.look_through_comparison(exit);
        let (&Flow::Branch(condition), &[left, right]) = (&exit.flow, &exit.arguments[..]) else { return };
        if matches!(self.function.kind(left), Kind::Float | Kind::Double) {
            return;
        }
        if let Some(holds) = self.decide(condition, left, right) {
            return exit.settle(usize::from(!holds));
        }
        for (edge, condition) in exit.edges.iter().zip([condition, condition.opposite()]) {
            self.learning_in = self.only_through(edge.target);
            self.learn_from(condition, left, right);
        }
    }

    /// Branches on two numbers themselves, and not on the -1, 0 or 1 that comparing them gave.
    fn look_through_comparison(&self, exit: &mut Exit) {
        let (&Flow::Branch(condition), &[left, right]) = (&exit.flow, &exit.arguments[..]) else { return };
        let comparison = self.definitions.get(&left).filter(|_| self.constant(right) == Some(0));
        let Some(Instruction { operation: Operation::Compare(unordered), arguments, .. }) = comparison else { return };
        exit.arguments.clone_from(arguments);
        // Of the machine's conditions, only `NotEqual` holds for a NaN.
        if *unordered != 0 && condition != Condition::NotEqual && condition.holds((*unordered).into(), 0) {
            exit.flow = Flow::Branch(condition.opposite());
            exit.edges.swap(0, 1);
        }
    }

    fn decide(&self, condition: Condition, left: Value, right: Value) -> Option<bool> {
        match (self.constant(left), self.constant(right), condition) {
            (Some(left), Some(right), _) => Some(condition.holds(left, right)),
            _ if left == right => Some(condition.holds(0, 0)),
            (_, Some(0), _) if self.is_not_null(left) => Some(condition.holds(1, 0)),
            (_, Some(0), Condition::Less | Condition::GreaterOrEqual) if self.is_never_negative(left) => {
                Some(condition.holds(0, 0))
            }
            _ if self.is_less(left, right) => Some(condition.holds(0, 1)),
            _ if self.is_less(right, left) => Some(condition.holds(1, 0)),
            _ => None,
        }
    }

    fn learn_from(&mut self, condition: Condition, left: Value, right: Value) {
        let definition = self.definitions.get(&left).map(|it| (it.operation, it.arguments[0]));
        match (condition, self.constant(right), definition) {
            (Condition::Greater, ..) => self.learn_from(Condition::Less, right, left),
            (Condition::Less, ..) => {
                [Fact::Less(left, right), Fact::BelowAnother(left)].into_iter().for_each(|it| self.learn(it))
            }
            (Condition::NotEqual, Some(0), Some((Operation::InstanceOf(class), object))) => {
                [Fact::NotNull(object), Fact::Fits(object, class)].into_iter().for_each(|fact| self.learn(fact));
            }
            (Condition::NotEqual, Some(0), _) if self.function.kind(left) == Kind::Reference => {
                self.learn(Fact::NotNull(left))
            }
            (Condition::NotEqual, Some(0), _) => self.learn(Fact::NotZero(left)),
            (Condition::Equal, Some(1..), Some((Operation::Load(Place::CLASS), object))) => {
                self.learn_class(object, right)
            }
            _ => {}
        }
    }
}
