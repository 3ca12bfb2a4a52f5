//! What the later stages know of the whole program.

use super::bytecode::{ClassId, MethodId, flag};
use super::error::Result;
use super::intrinsics::Helpers;
use super::layout::{class, state};
use super::types::Storage;
use super::world::{Field, World};
use std::collections::BTreeSet;

/// How many classes an object is compared with, before the general way is taken.
pub const MOST_GUESSES: usize = 2;

pub struct Context<'a> {
    pub world: &'a World,
    pub helpers: Helpers,
    /// The library's memory after its classes were initialized. It is empty while that has yet to happen.
    pub snapshot: &'a [u8],
    /// `None` for the library, to which a program may add subclasses.
    pub program: Option<ProgramFacts>,
    /// The address of the exception that is in flight.
    pub thrown: u32,
}

pub struct ProgramFacts {
    pub main_class: ClassId,
    /// The classes that the program's own code creates, and that a call is therefore likely to meet.
    pub created: BTreeSet<ClassId>,
    pub inlines: bool,
}

impl<'a> Context<'a> {
    pub fn new(world: &'a World, snapshot: &'a [u8], program: Option<ProgramFacts>) -> Result<Self> {
        let thrown = world.known_field("fuelgauge/runtime/Faults", "thrown")?.offset;
        Ok(Context { world, helpers: Helpers::find(world)?, snapshot, program, thrown })
    }

    /// What the snapshot holds at an address.
    pub fn stored(&self, address: u32, storage: Storage) -> Option<i64> {
        let size = 1 << storage.shift();
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(self.snapshot.get(address as usize..)?.get(..size)?);
        let unused = if storage == Storage::Char { 0 } else { 64 - 8 * size };
        Some(i64::from_le_bytes(bytes) << unused >> unused)
    }

    /// The class of an object that the module starts with.
    pub fn class_of_object(&self, address: u32) -> Option<ClassId> {
        let header = self.stored(address, Storage::Int).map(|word| word as u32).or(self.world.image.word(address));
        self.world.class_at(header?)
    }

    /// The one class that every instance of `class` has. An interface tells nothing, since no cast enforces it.
    pub fn only_class_below(&self, class: ClassId) -> Option<ClassId> {
        let own = &self.world[class];
        let is_closed = !own.is_interface() && (own.has(flag::FINAL) || self.program.is_some());
        if let ([only], true) = (&own.receivers[..], is_closed && own.component.is_none()) { Some(*only) } else { None }
    }

    /// The classes with this interface that the program creates, if they are so few that each is worth trying.
    pub fn likely_classes(&self, interface: ClassId) -> Vec<ClassId> {
        let own = &self.world[interface];
        let created = self.program.iter().flat_map(|program| &program.created).filter(|_| own.is_interface());
        let likely: Vec<_> = created.copied().filter(|&class| self.world.is_subtype(class, interface)).collect();
        if likely.len() <= MOST_GUESSES { likely } else { Vec::new() }
    }

    fn is_initialized_in_snapshot(&self, class: ClassId) -> bool {
        self.stored(self.world[class].address + class::STATE, Storage::Int) == Some(state::READY.into())
    }

    /// Whether the initializer of `class` has begun whenever `user` runs.
    pub fn is_initialized(&self, class: ClassId, user: MethodId) -> bool {
        let world = self.world;
        let owner = world[user].class;
        // Nothing of the program runs before its main class's initializer, unless a supertype's comes first.
        let is_first = |program: &ProgramFacts| {
            program.main_class == class && !world.initialized_first(class).iter().any(|&it| world[it].has_initializer)
        };
        !world[class].has_initializer
            || self.is_initialized_in_snapshot(class)
            || self.program.as_ref().is_some_and(is_first)
            || !world[user].is_hidden && world.lineage(owner).any(|ancestor| ancestor == class)
    }

    /// The value of a static field that the snapshot has fixed for good.
    pub fn final_value(&self, field: &Field) -> Option<i64> {
        let is_fixed = field.member.has(flag::FINAL) && self.is_initialized_in_snapshot(field.class);
        is_fixed.then(|| self.stored(field.offset, field.storage)).flatten()
    }
}
