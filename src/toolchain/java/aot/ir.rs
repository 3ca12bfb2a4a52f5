//! A method as a graph of blocks.
//!
//! `lower` gives one in which a value may be assigned many times, which is easy to copy and to inline. `optimize` turns
//! it into static single assignment, where a block has parameters and each edge has arguments for them.

use super::bytecode::{Arithmetic, ClassId, Condition, FieldId, MethodId};
use super::layout::{ELEMENTS, LENGTH};
use super::types::{Kind, Storage};
use rustc_hash::FxHashMap;

pub type Value = usize;
pub type BlockId = usize;
pub const ENTRY: BlockId = 0;

#[derive(Clone)]
pub struct Function {
    pub method: MethodId,
    /// No edge leads to the first. Its parameters are the method's.
    pub blocks: Vec<Block>,
    pub values: Vec<ValueInfo>,
    pub sites: Vec<Site>,
    constants: FxHashMap<(Kind, i64), Value>,
}

#[derive(Clone, Copy)]
pub struct ValueInfo {
    pub kind: Kind,
    /// A constant has no instruction that makes it.
    pub constant: Option<i64>,
}

/// A place in the source, as a stack trace shows it.
#[derive(Clone, Copy)]
pub struct Site {
    pub method: MethodId,
    pub line: u16,
    /// The call that this method was inlined at.
    pub caller: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    /// Where an exception in any of its instructions leads. Single assignment has [`Flow::Guard`] instead.
    pub handler: Option<BlockId>,
    pub is_cold: bool,
}

#[derive(Clone, Default)]
pub struct Exit {
    pub flow: Flow,
    pub arguments: Vec<Value>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Flow {
    Goto,
    /// Takes the first edge if the condition holds between the two arguments.
    Branch(Condition),
    /// The edge for each value from 0. Any other value takes the last edge.
    Switch(Vec<u32>),
    /// Takes the second edge if the block's last instruction throws.
    Guard,
    Return,
    #[default]
    Unreachable,
}

#[derive(Clone)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Vec<Value>,
}

#[derive(Clone)]
pub struct Instruction {
    pub operation: Operation,
    pub arguments: Vec<Value>,
    pub result: Option<Value>,
    pub site: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Copy,
    /// The same bits as another kind. An address does not keep its object alive, so this is never moved or shared.
    Reinterpret,
    Unary(Unary),
    Binary(Arithmetic),
    /// Adds a constant to an `int` that is known to stay in range.
    AddInRange,
    /// Gives -1, 0 or 1, and this for a NaN.
    Compare(i8),
    /// Takes the base, and for an element its index.
    Load(Place),
    /// Takes the same, and then the value.
    Store(Place),
    CheckNull,
    /// Takes an array, its length and an index. It also fails for null, whose length is 0.
    CheckIndex,
    CheckDivisor,
    /// Takes an array and what is to be stored in it.
    CheckStore,
    CheckCast(ClassId),
    InstanceOf(ClassId),
    Initialize(ClassId),
    New(ClassId),
    NewArray(ClassId),
    Call(Dispatch, MethodId),
    Machine(Machine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Absolute,
    SquareRoot,
    Floor,
    Ceiling,
    Nearest,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    Convert(Storage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Direct,
    Virtual,
    /// The first argument is a place in the table. The method only gives the types.
    Table,
    /// A function of WASI.
    Import,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Machine {
    Copy,
    Fill,
    Grow,
    Pages,
    /// The caller's frame.
    Frame,
    /// Goes to the nearest handler.
    Unwind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub storage: Storage,
    pub offset: u32,
    pub region: Region,
}

/// Stores to one region leave every other as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// Any address at all.
    Raw,
    /// It never changes.
    Fixed,
    Field(FieldId),
    Element,
}

impl Place {
    /// A class is static data, so its address counts as a number.
    pub const CLASS: Place = Place::fixed(0);
    pub const LENGTH: Place = Place::fixed(LENGTH);

    pub const fn fixed(offset: u32) -> Self {
        Place { storage: Storage::Int, offset, region: Region::Fixed }
    }

    pub fn raw(storage: Storage, offset: u32) -> Self {
        Place { storage, offset, region: Region::Raw }
    }

    pub fn field(self) -> Option<FieldId> {
        if let Region::Field(field) = self.region { Some(field) } else { None }
    }

    pub fn element(storage: Storage) -> Self {
        Place { storage, offset: ELEMENTS, region: Region::Element }
    }
}

impl Operation {
    pub fn is_check(self) -> bool {
        use Operation::*;
        matches!(self, CheckNull | CheckIndex | CheckDivisor | CheckStore | CheckCast(_))
    }

    /// Whether it always runs other Java code.
    pub fn is_call(self) -> bool {
        matches!(self, Operation::NewArray(_)) || matches!(self, Operation::Call(how, _) if how != Dispatch::Import)
    }

    pub fn may_throw(self) -> bool {
        self.is_check()
            || self.is_call()
            || matches!(self, Operation::Initialize(_) | Operation::Machine(Machine::Unwind))
    }

    /// Whether it can be left out if nothing uses its result.
    pub fn is_removable(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Copy | Reinterpret | Unary(_) | Binary(_) | AddInRange | Compare(_) | Load(_) | InstanceOf(_) | New(_)
        )
    }
}

impl Exit {
    pub fn new(flow: Flow, arguments: Vec<Value>, targets: impl IntoIterator<Item = BlockId>) -> Self {
        Exit {
            flow,
            arguments,
            edges: targets.into_iter().map(|target| Edge { target, arguments: Vec::new() }).collect(),
        }
    }

    pub fn goto(target: BlockId) -> Self {
        Exit::new(Flow::Goto, Vec::new(), [target])
    }

    pub fn uses(&self) -> impl Iterator<Item = Value> + '_ {
        self.arguments.iter().chain(self.edges.iter().flat_map(|edge| &edge.arguments)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.arguments.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.arguments))
    }

    /// Makes it always take one of its edges.
    pub fn settle(&mut self, edge: usize) {
        *self = Exit { flow: Flow::Goto, arguments: Vec::new(), edges: vec![self.edges.swap_remove(edge)] };
    }
}

impl Block {
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + '_ {
        self.exit.edges.iter().map(|edge| edge.target).chain(self.handler)
    }

    pub fn successors_mut(&mut self) -> impl Iterator<Item = &mut BlockId> {
        self.exit.edges.iter_mut().map(|edge| &mut edge.target).chain(&mut self.handler)
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.instructions.iter_mut().flat_map(|instruction| &mut instruction.arguments).chain(self.exit.uses_mut())
    }
}

impl Instruction {
    pub fn copy(to: Value, from: Value) -> Self {
        Instruction { operation: Operation::Copy, arguments: vec![from], result: Some(to), site: 0 }
    }
}

impl Function {
    pub fn new(method: MethodId) -> Self {
        let sites = vec![Site { method, line: 0, caller: None }];
        Function { method, blocks: vec![Block::default()], values: Vec::new(), sites, constants: FxHashMap::default() }
    }

    pub fn add_value(&mut self, kind: Kind) -> Value {
        self.values.push(ValueInfo { kind, constant: None });
        self.values.len() - 1
    }

    pub fn constant(&mut self, kind: Kind, bits: i64) -> Value {
        let bits = if kind.slots() == 1 { (bits as i32).into() } else { bits };
        *self.constants.entry((kind, bits)).or_insert_with(|| {
            self.values.push(ValueInfo { kind, constant: Some(bits) });
            self.values.len() - 1
        })
    }

    pub fn add_block(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    pub fn kind(&self, value: Value) -> Kind {
        self.values[value].kind
    }

    /// The site, and then those of the calls that it was inlined at.
    pub fn callers(&self, site: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(site), |&site| self.sites[site].caller)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}
