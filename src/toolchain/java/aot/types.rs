//! The types of Java's virtual machine, and the descriptors that spell them.

use serde::{Deserialize, Serialize};

pub const OBJECT: &str = "java/lang/Object";
pub const OBJECT_TYPE: &str = "Ljava/lang/Object;";
pub const STRING: &str = "java/lang/String";
pub const STRING_TYPE: &str = "Ljava/lang/String;";
const MAX_DIMENSIONS: usize = 255;
const MAX_PARAMETERS: usize = 255;

/// The type of a value that is being computed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    /// How many of a method's local variables it takes.
    pub fn slots(self) -> u16 {
        if matches!(self, Kind::Long | Kind::Double) { 2 } else { 1 }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Kind::Int | Kind::Long)
    }
}

/// The type of a field or of an array's element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Storage {
    /// Also `boolean`.
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Storage {
    /// `None` for `void`.
    pub fn of(descriptor: &str) -> Option<Storage> {
        Primitive::spelled(descriptor).map_or(Some(Storage::Reference), |primitive| primitive.storage)
    }

    pub fn kind(self) -> Kind {
        match self {
            Storage::Byte | Storage::Char | Storage::Short | Storage::Int => Kind::Int,
            Storage::Long => Kind::Long,
            Storage::Float => Kind::Float,
            Storage::Double => Kind::Double,
            Storage::Reference => Kind::Reference,
        }
    }

    /// The logarithm of its size in bytes.
    pub fn shift(self) -> u32 {
        match self {
            Storage::Byte => 0,
            Storage::Char | Storage::Short => 1,
            Storage::Int | Storage::Float | Storage::Reference => 2,
            Storage::Long | Storage::Double => 3,
        }
    }
}

pub struct Primitive {
    pub descriptor: &'static str,
    pub name: &'static str,
    pub wrapper: &'static str,
    pub storage: Option<Storage>,
}

pub const PRIMITIVES: [Primitive; 9] = [
    Primitive { descriptor: "Z", name: "boolean", wrapper: "java/lang/Boolean", storage: Some(Storage::Byte) },
    Primitive { descriptor: "B", name: "byte", wrapper: "java/lang/Byte", storage: Some(Storage::Byte) },
    Primitive { descriptor: "C", name: "char", wrapper: "java/lang/Character", storage: Some(Storage::Char) },
    Primitive { descriptor: "S", name: "short", wrapper: "java/lang/Short", storage: Some(Storage::Short) },
    Primitive { descriptor: "I", name: "int", wrapper: "java/lang/Integer", storage: Some(Storage::Int) },
    Primitive { descriptor: "J", name: "long", wrapper: "java/lang/Long", storage: Some(Storage::Long) },
    Primitive { descriptor: "F", name: "float", wrapper: "java/lang/Float", storage: Some(Storage::Float) },
    Primitive { descriptor: "D", name: "double", wrapper: "java/lang/Double", storage: Some(Storage::Double) },
    Primitive { descriptor: "V", name: "void", wrapper: "java/lang/Void", storage: None },
];

impl Primitive {
    pub fn spelled(descriptor: &str) -> Option<&'static Primitive> {
        PRIMITIVES.iter().find(|primitive| primitive.descriptor == descriptor)
    }

    pub fn named(name: &str) -> Option<&'static Primitive> {
        PRIMITIVES.iter().find(|primitive| primitive.name == name)
    }
}

pub fn kind_of(descriptor: &str) -> Option<Kind> {
    Storage::of(descriptor).map(Storage::kind)
}

/// The name of a descriptor's class, such as `int`, `java/lang/String` or `[I`.
pub fn class_of(descriptor: &str) -> &str {
    let named = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
    named.or(Primitive::spelled(descriptor).map(|primitive| primitive.name)).unwrap_or(descriptor)
}

pub fn descriptor_of(class: &str) -> String {
    match Primitive::named(class) {
        Some(primitive) => primitive.descriptor.to_owned(),
        None if class.starts_with('[') => class.to_owned(),
        None => format!("L{class};"),
    }
}

/// Splits the first type off a run of descriptors.
fn first_type(text: &str) -> Option<(&str, &str)> {
    let dimensions = text.bytes().position(|byte| byte != b'[').filter(|&count| count <= MAX_DIMENSIONS)?;
    match text.as_bytes()[dimensions] {
        b'L' => Some(text.split_at(text.find(';')? + 1)),
        letter if b"ZBCSIJFD".contains(&letter) => Some(text.split_at(dimensions + 1)),
        _ => None,
    }
}

pub fn is_field_descriptor(text: &str) -> bool {
    first_type(text).is_some_and(|(_, rest)| rest.is_empty())
}

/// A method's descriptor, taken apart.
pub struct Signature<'a> {
    pub parameters: Vec<&'a str>,
    pub result: &'a str,
}

impl<'a> Signature<'a> {
    pub fn parse(descriptor: &'a str) -> Option<Self> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut parameters = Vec::new();
        while !rest.starts_with(')') {
            let (parameter, after) = first_type(rest)?;
            parameters.push(parameter);
            rest = after;
        }
        let result = &rest[1..];
        let is_valid = parameters.len() <= MAX_PARAMETERS && (result == "V" || is_field_descriptor(result));
        is_valid.then_some(Signature { parameters, result })
    }

    /// For a descriptor that the reader has checked, or that the compiler wrote.
    pub fn of(descriptor: &'a str) -> Self {
        Self::parse(descriptor).expect("a checked descriptor")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_is_taken_apart_or_refused() {
        let signature = Signature::of("(I[[JLa/B;)[La/B;");
        assert_eq!((signature.parameters, signature.result), (vec!["I", "[[J", "La/B;"], "[La/B;"));
        for wrong in ["", "(", "()", "(V)V", "(La)V", "([)V", "()II", "(é)V"] {
            assert!(Signature::parse(wrong).is_none(), "{wrong}");
        }
    }
}
