//! The numbers by which a module's code names functions and types, and the addresses that it needs.

use super::super::bytecode::MethodId;
use super::super::error::Result;
use super::super::types::Kind;
use super::super::world::World;
use rustc_hash::FxHashMap;
use wasm_encoder::{TypeSection, ValType};

/// Exceptions are kept in memory, so their one tag carries nothing.
pub const TAG: u32 = 0;

pub struct Indices {
    pub functions: FxHashMap<MethodId, u32>,
    pub types: TypeSection,
    known_types: FxHashMap<(Vec<ValType>, Vec<ValType>), u32>,
    /// The addresses of the allocator's next free byte, and of the end of its buffer.
    pub cursor: u32,
    pub limit: u32,
    /// The address of the class `Object[]`, which takes any reference.
    pub object_array: u32,
}

pub fn value_type(kind: Kind) -> ValType {
    match kind {
        Kind::Int | Kind::Reference => ValType::I32,
        Kind::Long => ValType::I64,
        Kind::Float => ValType::F32,
        Kind::Double => ValType::F64,
    }
}

impl Indices {
    pub fn new(world: &World, functions: impl Iterator<Item = MethodId>) -> Result<Self> {
        Ok(Indices {
            functions: functions.zip(0..).collect(),
            types: TypeSection::new(),
            known_types: FxHashMap::default(),
            cursor: world.known_field("fuelgauge/runtime/Heap", "cursor")?.offset,
            limit: world.known_field("fuelgauge/runtime/Heap", "limit")?.offset,
            object_array: world[world.known_class("[Ljava/lang/Object;")?].address,
        })
    }

    pub fn type_of(&mut self, parameters: &[Kind], results: &[Kind]) -> u32 {
        let [parameters, results] = [parameters, results].map(|kinds| kinds.iter().copied().map(value_type).collect());
        *self.known_types.entry((parameters, results)).or_insert_with_key(|(parameters, results)| {
            self.types.ty().function(parameters.iter().copied(), results.iter().copied());
            self.types.len() - 1
        })
    }

    /// With the caller's frame before the parameters.
    pub fn type_of_method(&mut self, parameters: &[Kind], result: Option<Kind>) -> u32 {
        self.type_of(&[&[Kind::Int], parameters].concat(), result.as_slice())
    }
}
