//! What is known at a place in a function: values that were computed, checks that were passed, and the state of memory.

use super::super::bytecode::{Arithmetic, ClassId};
use super::super::graph::Graph;
use super::super::ir::{BlockId, Function, Machine, Operation, Place, Region, Unary, Value};
use super::super::types::{Kind, Storage};
use super::clean::incoming;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// An operation gave a value for these arguments. For a load, memory was in this state.
    Computed(Operation, [Value; 2], u32),
    NotNull(Value),
    NotZero(Value),
    InBounds {
        length: Value,
        index: Value,
    },
    Less(Value, Value),
    /// It is below some other `int`, so adding 1 cannot overflow.
    BelowAnother(Value),
    /// It is an instance of the class, or null.
    Fits(Value, ClassId),
    Initialized(ClassId),
}

/// A fact holds in the rest of the block that learned it, and in all that this block dominates.
#[derive(Default)]
pub struct Facts(FxHashMap<Fact, Vec<(BlockId, Value)>>);

impl Facts {
    pub fn learn(&mut self, block: BlockId, fact: Fact, value: Value) {
        self.0.entry(fact).or_default().push((block, value));
    }

    pub fn recall(&self, graph: &Graph, block: BlockId, fact: Fact) -> Option<Value> {
        // Looking further back would take quadratic time in a long function, and seldom finds anything.
        let recent = self.0.get(&fact)?.iter().rev().take(16);
        recent.into_iter().find(|(learned_in, _)| graph.dominates(*learned_in, block)).map(|(_, value)| *value)
    }
}

/// Fields and kinds of elements share this many parts of memory, and each part has a state that a store changes.
pub const PARTS: usize = 64;
const ELEMENT_PARTS: usize = 8;
pub type Memory = [u32; PARTS];

pub fn part_of(place: Place) -> Option<usize> {
    match place.region {
        Region::Element => Some(place.storage as usize),
        Region::Field(field) => Some(ELEMENT_PARTS + field.0 as usize % (PARTS - ELEMENT_PARTS)),
        Region::Raw | Region::Fixed => None,
    }
}

/// The parts that an operation may change, as a mask.
pub fn parts_changed_by(operation: Operation) -> u64 {
    match operation {
        Operation::Store(place) => part_of(place).map_or(u64::MAX, |part| 1 << part),
        Operation::Call(..) | Operation::Initialize(_) | Operation::Machine(Machine::Copy | Machine::Fill) => u64::MAX,
        _ => 0,
    }
}

/// Which `int`s are never negative. It starts by believing that of all that could be, so that a loop's counter counts.
pub fn never_negative(function: &Function) -> Vec<bool> {
    let incoming = incoming(function);
    let mut is_so: Vec<_> = function.values.iter().map(|value| value.constant.is_none_or(|bits| bits >= 0)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in &function.blocks {
            for &parameter in &block.parameters {
                let sources = &incoming[parameter];
                let holds = is_so[parameter] && !sources.is_empty() && sources.iter().all(|&source| is_so[source]);
                has_changed |= std::mem::replace(&mut is_so[parameter], holds) != holds;
            }
            for instruction in &block.instructions {
                let Some(result) = instruction.result else { continue };
                let argument = |index: usize| is_so[instruction.arguments[index]];
                let holds = match instruction.operation {
                    _ if function.kind(result) != Kind::Int => false,
                    Operation::Load(place) => place == Place::LENGTH || place.storage == Storage::Char,
                    Operation::Unary(unary) => unary == Unary::Convert(Storage::Char),
                    Operation::Binary(Arithmetic::And | Arithmetic::Maximum) => argument(0) || argument(1),
                    Operation::Binary(Arithmetic::Remainder | Arithmetic::ShiftRight) => argument(0),
                    Operation::AddInRange | Operation::Binary(Arithmetic::Divide | Arithmetic::Minimum) => {
                        argument(0) && argument(1)
                    }
                    _ => false,
                };
                let holds = holds && is_so[result];
                has_changed |= std::mem::replace(&mut is_so[result], holds) != holds;
            }
        }
    }
    is_so
}
