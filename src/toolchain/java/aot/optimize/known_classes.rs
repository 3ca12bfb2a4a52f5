//! Which values can hold instances of only one class, as far as that shows before single assignment.

use super::super::bytecode::{ClassId, MethodId};
use super::super::context::Context;
use super::super::ir::{Block, Function, Instruction, Operation, Value};
use super::super::types::{Signature, Storage, class_of};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct KnownClasses {
    assignments: FxHashMap<Value, usize>,
    /// Each of these values is null or of exactly this class.
    classes: FxHashMap<Value, ClassId>,
}

impl KnownClasses {
    pub fn of(context: &Context<'_>, function: &Function) -> Self {
        let mut known = KnownClasses::default();
        known.count_assignments(&function.blocks);
        let method = &context.world[function.method];
        let declared = Signature::of(&context.world.symbols[method.member.descriptor]).parameters;
        for (&parameter, descriptor) in function.blocks[0].parameters.iter().rev().zip(declared.into_iter().rev()) {
            known.learn(parameter, only_class_of_type(context, descriptor));
        }
        known
    }

    /// Blocks must be counted before any of their instructions is noted.
    pub fn count_assignments(&mut self, blocks: &[Block]) {
        for block in blocks {
            let results = block.instructions.iter().filter_map(|instruction| instruction.result);
            block
                .parameters
                .iter()
                .copied()
                .chain(results)
                .for_each(|it| *self.assignments.entry(it).or_default() += 1);
        }
    }

    /// For an instruction that is taken out.
    pub fn forget_assignment(&mut self, result: Option<Value>) {
        result.and_then(|result| self.assignments.get_mut(&result)).into_iter().for_each(|count| *count -= 1);
    }

    pub fn learn(&mut self, value: Value, class: Option<ClassId>) {
        if let Some(class) = class.filter(|_| self.assignments.get(&value).is_none_or(|&count| count == 1)) {
            self.classes.insert(value, class);
        }
    }

    pub fn class_of(&self, context: &Context<'_>, function: &Function, value: Value) -> Option<ClassId> {
        match function.values[value].constant {
            Some(address) => context.class_of_object(address as u32),
            None => self.classes.get(&value).copied(),
        }
    }

    pub fn note(&mut self, context: &Context<'_>, function: &Function, instruction: &Instruction) {
        let world = context.world;
        let Some(result) = instruction.result else { return };
        let class = match instruction.operation {
            Operation::Copy => self.class_of(context, function, instruction.arguments[0]),
            Operation::New(class) => Some(class),
            Operation::Call(_, method) => only_class_of_type(context, result_type(context, method)),
            Operation::Load(place) if place.storage == Storage::Reference => place
                .field()
                .and_then(|field| only_class_of_type(context, &world.symbols[world[field].member.descriptor])),
            _ => None,
        };
        self.learn(result, class);
    }
}

fn result_type<'a>(context: &Context<'a>, method: MethodId) -> &'a str {
    context.world.symbols[context.world[method].member.descriptor].rsplit(')').next().unwrap_or_default()
}

fn only_class_of_type(context: &Context<'_>, descriptor: &str) -> Option<ClassId> {
    context.only_class_below(context.world.loaded_class(class_of(descriptor)).filter(|_| descriptor.starts_with('L'))?)
}
