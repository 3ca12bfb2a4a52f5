//! A class file as the compiler holds it. Its operations name things at first, and `reach` links them to numbers.

use super::symbols::Symbol;
use super::types::{Kind, Storage};
use serde::{Deserialize, Serialize};

/// The access flags of classes and members.
pub mod flag {
    pub const PUBLIC: u16 = 0x1;
    pub const PRIVATE: u16 = 0x2;
    pub const PROTECTED: u16 = 0x4;
    pub const STATIC: u16 = 0x8;
    pub const FINAL: u16 = 0x10;
    /// On a class this bit has an old meaning, which reflection leaves out.
    pub const SUPER: u16 = 0x20;
    pub const NATIVE: u16 = 0x100;
    pub const INTERFACE: u16 = 0x200;
    pub const ABSTRACT: u16 = 0x400;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ENUM: u16 = 0x4000;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MethodId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FieldId(pub u32);

pub struct ClassFile {
    pub name: Symbol,
    pub flags: u16,
    pub parent: Option<Symbol>,
    pub interfaces: Vec<Symbol>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub source: Option<Symbol>,
    pub nesting: Nesting,
    pub annotations: Vec<Annotation>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nesting {
    TopLevel,
    Member,
    Local,
    Anonymous,
    /// The compiler made it.
    Hidden,
}

/// A field or a method.
#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: Symbol,
    pub descriptor: Symbol,
    pub flags: u16,
    pub code: Option<Code>,
    /// A field's constant value, or the default of an annotation's element.
    pub value: Option<Element>,
    pub annotations: Vec<Annotation>,
}

impl Member {
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    pub fn is(&self, name: Symbol, descriptor: Symbol) -> bool {
        self.name == name && self.descriptor == descriptor
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Annotation {
    pub descriptor: Symbol,
    pub elements: Vec<(Symbol, Element)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Element {
    Constant(Constant),
    Enum { descriptor: Symbol, name: Symbol },
    Annotation(Annotation),
    Array(Vec<Element>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Code {
    pub ops: Vec<Op>,
    /// In the order in which they are tried.
    pub handlers: Vec<Handler>,
    /// The first operation of each line, and the line, sorted.
    pub lines: Vec<(u32, u16)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Handler {
    pub covers: std::ops::Range<u32>,
    pub target: u32,
    pub catches: Catches,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Catches {
    Everything,
    Named(Symbol),
    Linked(ClassId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    /// A number's bits, with an `int` or a `float` sign-extended. A reference is an address, and null is 0.
    Bits(Kind, i64),
    Text(Symbol),
    Class(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberName {
    pub class: Symbol,
    pub name: Symbol,
    pub descriptor: Symbol,
}

/// Targets of jumps are indices of operations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Nothing,
    Push(Constant),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// Drops this many slots of the stack.
    Pop(u8),
    /// Copies the top `slots` of the stack to below the next `under`.
    Duplicate {
        slots: u8,
        under: u8,
    },
    Swap,
    Arithmetic(Arithmetic, Kind),
    Negate(Kind),
    Convert(Kind, Storage),
    /// Gives -1, 0 or 1, and `unordered` for a NaN.
    Compare {
        kind: Kind,
        unordered: i8,
    },
    If {
        condition: Condition,
        kind: Kind,
        with_zero: bool,
        target: u32,
    },
    Goto(u32),
    Switch(Box<Switch>),
    Return(Option<Kind>),
    Throw,
    LoadElement(Storage),
    StoreElement(Storage),
    Length,
    Monitor,
    Field(Access, MemberName),
    Invoke(Invocation, MemberName),
    InvokeDynamic(Box<CallSite>),
    Typed(TypeOp, Symbol),
    /// Pushes the place in the table of a static method.
    TableIndex(MethodId),
    LinkedField(Access, FieldId),
    LinkedInvoke(Invocation, MethodId),
    LinkedTyped(TypeOp, ClassId),
    /// Tests a reference against a class that cannot have instances.
    NeverInstance,
    /// Ends the program. The operand is the address of the name of what is missing.
    NotOffered(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Minimum,
    Maximum,
    RotateLeft,
}

impl Arithmetic {
    /// Whether its second operand is an `int`, whatever the first is.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned | Self::RotateLeft)
    }
}

/// In the order of the instructions `ifeq` to `ifle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

impl Condition {
    pub const ALL: [Condition; 6] =
        [Self::Equal, Self::NotEqual, Self::Less, Self::GreaterOrEqual, Self::Greater, Self::LessOrEqual];

    /// This is no opposite for a NaN.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn holds(self, left: i64, right: i64) -> bool {
        [left == right, left != right, left < right, left >= right, left > right, left <= right][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// Sorted by value.
    pub cases: Vec<(i32, u32)>,
    pub default: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    GetStatic,
    PutStatic,
    Get,
    Put,
}

impl Access {
    pub fn is_static(self) -> bool {
        matches!(self, Access::GetStatic | Access::PutStatic)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Invocation {
    Static,
    /// On a receiver, whatever its class.
    Special,
    /// By the receiver's class. This covers the methods of interfaces.
    Virtual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TypeOp {
    New,
    /// The class is that of the array, and this many lengths are on the stack.
    NewArray(u8),
    Cast,
    InstanceOf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallSite {
    pub bootstrap: MemberName,
    pub name: Symbol,
    pub descriptor: Symbol,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Constant(Constant),
    MethodType(Symbol),
    Field(MemberName),
    Method(Invocation, MemberName),
    Constructor(MemberName),
    /// A constant that a bootstrap method computes from these.
    Computed(Vec<Argument>),
}
