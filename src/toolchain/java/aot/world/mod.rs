//! All the classes that have been loaded, with their places in memory. The library's is stored, and each program adds
//! to it.

mod image;
mod loading;
mod resolution;

pub use image::Image;

use super::bytecode::{Annotation, ClassId, FieldId, Member, MethodId, Nesting, flag};
use super::error::{Error, Result};
use super::symbols::{Symbol, Symbols, readable};
use super::types::{Kind, Storage};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The classes of the runtime whose methods have no frames and no checks. They work on addresses.
const BARE_CLASSES: [&str; 4] =
    ["fuelgauge/runtime/Heap", "fuelgauge/runtime/Collector", "fuelgauge/runtime/Stack", "fuelgauge/runtime/Subtypes"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    pub symbols: Symbols,
    pub classes: Vec<Class>,
    pub methods: Vec<Method>,
    pub fields: Vec<Field>,
    /// `None` for a class that was looked for in vain.
    by_name: FxHashMap<Symbol, Option<ClassId>>,
    pub image: Image,
    /// The methods that are called through the table. The first is at place 1.
    pub table: Vec<MethodId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    pub name: Symbol,
    pub flags: u16,
    pub nesting: Nesting,
    pub source: Option<Symbol>,
    pub annotations: Vec<Annotation>,
    pub is_of_program: bool,
    pub is_bare: bool,
    pub parent: Option<ClassId>,
    /// How many ancestors it has.
    pub depth: u32,
    pub direct_interfaces: Vec<ClassId>,
    pub interfaces: Vec<ClassId>,
    pub component: Option<ClassId>,
    pub fields: Vec<FieldId>,
    pub methods: Vec<MethodId>,
    /// What each slot calls. An interface has a slot for each method of its own.
    pub slots: Vec<MethodId>,
    /// Where its methods for each of `interfaces` lie. An abstract class has none.
    pub interface_methods: Vec<u32>,
    pub address: u32,
    /// Where an instance's fields end.
    pub size: u32,
    pub references: Vec<u32>,
    pub has_initializer: bool,
    pub is_initializer_reached: bool,
    /// The classes of which there may be instances, and that are this one or below it.
    pub receivers: Vec<ClassId>,
    /// Its methods that some virtual call names.
    pub selectors: Vec<MethodId>,
    pub are_fields_described: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Method {
    pub class: ClassId,
    pub member: Member,
    /// The receiver included.
    pub parameters: Vec<Kind>,
    pub result: Option<Kind>,
    pub slot: Option<u32>,
    /// The compiler made it, so stack traces leave it out.
    pub is_hidden: bool,
    /// Whether it can be called. Its code is then linked.
    pub is_reached: bool,
    /// Whether it has a function in the library's module.
    pub is_in_library: bool,
    /// 0 if it has none.
    pub table_index: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Field {
    pub class: ClassId,
    pub member: Member,
    pub storage: Storage,
    /// From the start of an instance, or for a static field from that of memory.
    pub offset: u32,
}

impl Class {
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    pub fn is_interface(&self) -> bool {
        self.has(flag::INTERFACE)
    }

    pub fn can_have_instances(&self) -> bool {
        self.component.is_some() || !self.has(flag::ABSTRACT | flag::INTERFACE)
    }
}

macro_rules! index_by {
    ($($id:ty => $list:ident: $item:ty),*) => {$(
        impl std::ops::Index<$id> for World {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$id> for World {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    )*};
}

index_by!(ClassId => classes: Class, MethodId => methods: Method, FieldId => fields: Field);

impl World {
    pub fn class_name(&self, class: ClassId) -> &str {
        &self.symbols[self[class].name]
    }

    pub fn method_name(&self, method: MethodId) -> &str {
        &self.symbols[self[method].member.name]
    }

    /// As in `java.util.Arrays.sort`.
    pub fn full_name(&self, method: MethodId) -> String {
        readable(&format!("{}.{}", self.class_name(self[method].class), self.method_name(method)))
    }

    pub fn loaded_class(&self, name: &str) -> Option<ClassId> {
        *self.by_name.get(&self.symbols.find(name)?)?
    }

    /// A loaded class that the compiler cannot do without.
    pub fn known_class(&self, name: &str) -> Result<ClassId> {
        self.loaded_class(name).ok_or_else(|| Error::Library(format!("the class {} is missing", readable(name))))
    }

    /// The first method of this name in such a class.
    pub fn known_method(&self, class: &str, name: &str) -> Result<MethodId> {
        let mut methods = self[self.known_class(class)?].methods.iter().copied();
        let method = methods.find(|&method| self.method_name(method) == name);
        method.ok_or_else(|| Error::Library(format!("the method {}.{name} is missing", readable(class))))
    }

    pub fn known_field(&self, class: &str, name: &str) -> Result<&Field> {
        let mut fields = self[self.known_class(class)?].fields.iter().map(|&field| &self[field]);
        let field = fields.find(|field| &self.symbols[field.member.name] == name);
        field.ok_or_else(|| Error::Library(format!("the field {}.{name} is missing", readable(class))))
    }

    /// Classes are given their addresses in the order in which they are loaded.
    pub fn class_at(&self, address: u32) -> Option<ClassId> {
        self.classes.binary_search_by_key(&address, |class| class.address).ok().map(|index| ClassId(index as u32))
    }

    /// The class, and then its ancestors from the nearest.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> + '_ {
        std::iter::successors(Some(class), |&class| self[class].parent)
    }

    /// Whether an instance of `class` is one of `wanted`.
    pub fn is_subtype(&self, class: ClassId, wanted: ClassId) -> bool {
        match (self[class].component, self[wanted].component) {
            _ if class == wanted => true,
            (Some(own), Some(other)) => self.is_subtype(own, other),
            _ => self[class].interfaces.contains(&wanted) || self.lineage(class).any(|ancestor| ancestor == wanted),
        }
    }

    /// Whether it can have no subtypes.
    pub fn is_leaf(&self, class: ClassId) -> bool {
        self[class].component.map_or(self[class].has(flag::FINAL), |component| self.is_leaf(component))
    }
}
