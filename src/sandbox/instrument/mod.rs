//! Rewrites a module so that running it gives the figures. The code that is added for metering is free.
//!
//! A model with a price for each operator uses wasmtime's fuel. The engine prices `nop` at 1 and every other operator
//! at 0, and the rewrite puts an operator's price in front of it as that many `nop`s, which compile to nothing.
//!
//! For a model that simulates a processor, the code does its own `counting`, and its `tracing` tells the host of its
//! accesses and branches.

mod body;
mod calls;
mod canonical;
mod counting;
mod dependences;
mod floor;
mod function;
mod labels;
pub(super) mod ledger;
mod nan;
mod touched;
mod tracing;

pub(super) use touched::TOUCHED_PAGE_BITS;

use super::cost::CostModel;
use super::shape::{BASE, Shape};
use crate::model::error::{Error, Result};
use std::collections::HashMap;
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, ElementSection, EntityType, ExportKind, ExportSection, GlobalSection,
    GlobalType, ImportSection, MemorySection, MemoryType, Module, NameSection, RawSection, SectionId, TypeSection,
    ValType,
};
use wasmparser::{KnownCustom, Parser, Payload};

/// The module that hooks are imported from. A guest's own imports from it are refused.
pub(super) const HOOKS: &str = "fuelgauge";
pub(super) const MEMORY_EXPORT: &str = "memory";
pub(super) const TOUCHED_EXPORT: &str = "touched";
/// The name of a metered extension, by which its frames in a backtrace are known.
pub(super) const EXTENSION_NAME: &str = "extension";
/// The start function runs as part of the metered run, not of instantiation.
pub(super) const ENTRY_EXPORTS: [&str; 2] = ["start", "_start"];

/// Host functions that the added code calls.
#[derive(Clone, Copy)]
pub(super) enum Hook {
    /// Takes the place of `memory.grow`.
    Grow,
    /// The stack pointer, its argument, has passed [`Gauge::StackGranted`].
    Deepen,
    /// The call stack has passed [`Gauge::DepthAllowed`]. It gets the depth and the function's label, and never
    /// returns.
    Overflow,
    /// [`Gauge::Debt`] is large enough to be paid.
    Settle,
    /// A `throw` comes next.
    Throw,
    /// For a profile. It gets [`Gauge::Running`] and [`Gauge::Debt`], and gives what [`Gauge::Caller`] is for a callee.
    Tick,
    /// Code that counts for itself hands over its parts of fuel and the end of its trace, and starts both anew.
    Checkpoint,
    /// Such code has just written a long range of memory. It gets the start and the length.
    Sweep,
}

impl Hook {
    const ALL: [Hook; 8] = {
        use Hook::*;
        [Grow, Deepen, Overflow, Settle, Throw, Tick, Checkpoint, Sweep]
    };

    pub(super) fn name(self) -> &'static str {
        ["grow", "deepen", "overflow", "settle", "throw", "tick", "checkpoint", "sweep"][self as usize]
    }

    fn signature(self) -> (&'static [ValType], &'static [ValType]) {
        match self {
            Hook::Grow => (&[ValType::I32], &[ValType::I32]),
            Hook::Deepen => (&[ValType::I32], &[]),
            Hook::Overflow | Hook::Checkpoint => (&[ValType::I64, ValType::I32], &[]),
            Hook::Sweep => (&[ValType::I32, ValType::I32], &[]),
            Hook::Settle | Hook::Throw => (&[], &[]),
            Hook::Tick => (&[ValType::I64, ValType::I64], &[ValType::I64]),
        }
    }
}

/// The `i64` globals that the added code and the host share.
#[derive(Clone, Copy)]
pub(super) enum Gauge {
    /// Bytes of call stack above the function that is about to be entered.
    Depth,
    DepthPeak,
    DepthAllowed,
    /// Bytes of the reserved stack that have been paid for.
    StackGranted,
    /// Addresses below this are closed.
    Floor,
    /// Parts of fuel that are owed for work by size.
    Debt,
    /// In a profile, the stack above the function that is about to be entered.
    Caller,
    /// In a profile, the place that is using fuel.
    Running,
    /// One past the closed address that the added code found an access to, or 0.
    FaultEnd,
}

impl Gauge {
    pub(super) const ALL: [Gauge; 9] = {
        use Gauge::*;
        [Depth, DepthPeak, DepthAllowed, StackGranted, Floor, Debt, Caller, Running, FaultEnd]
    };

    pub(super) fn name(self) -> String {
        format!("gauge {}", self as usize)
    }
}

/// The choices that change the rewritten module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Metering {
    pub cost_model: CostModel,
    pub touched: bool,
    pub profile: bool,
    /// Whether the code keeps off closed pages by itself, rather than by the host's protection of them.
    pub checks_floor: bool,
    /// Whether the code also counts how often it does each kind of work.
    pub census: bool,
}

impl Metering {
    /// Whether the code counts for itself, in a [`ledger`], rather than by wasmtime's fuel.
    pub(super) fn has_ledger(self) -> bool {
        self.cost_model.work_prices().is_some()
    }

    /// It follows the guest's memory and the map of that memory's pages.
    fn ledger_memory(self, shape: &Shape) -> u32 {
        shape.memory.map_or(0, |_| 1 + u32::from(self.touched))
    }
}

/// Where things are in the rewritten module. Hooks follow the guest's imports, and gauges its globals.
#[derive(Clone, Copy)]
struct Indices<'a>(&'a Shape);

impl Indices<'_> {
    fn function(self, original: u32) -> u32 {
        original + if original < self.0.imported_functions { 0 } else { Hook::ALL.len() as u32 }
    }

    fn hook(self, hook: Hook) -> u32 {
        self.0.imported_functions + hook as u32
    }

    fn gauge(self, gauge: Gauge) -> u32 {
        self.0.globals + gauge as u32
    }
}

impl Reencode for Indices<'_> {
    type Error = Infallible;

    fn function_index(&mut self, original: u32) -> Result<u32, reencode::Error> {
        Ok(self.function(original))
    }
}

impl From<reencode::Error> for Error {
    fn from(error: reencode::Error) -> Self {
        Error::Module(format!("the module cannot be metered: {error}"))
    }
}

/// What a guest's own export is called after the rewrite, so that it clashes with no name of ours.
fn guest_export(name: &str) -> String {
    format!("guest {name}")
}

pub(super) fn instrument(wasm: &[u8], shape: &Shape, metering: Metering) -> Result<Vec<u8>> {
    let mut indices = Indices(shape);
    let mut types = TypeSection::new();
    let mut imports = ImportSection::new();
    let mut globals = GlobalSection::new();
    let mut exports = ExportSection::new();
    let mut elements = ElementSection::new();
    let mut memories = MemorySection::new();
    let mut unchanged = Vec::new();
    let mut own_hints = HashMap::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::TypeSection(section) => indices.parse_type_section(&mut types, section)?,
            Payload::ImportSection(section) => {
                for import in section.into_imports().flatten() {
                    let name = if import.module == BASE { &guest_export(import.name) } else { import.name };
                    imports.import(import.module, name, indices.entity_type(import.ty)?);
                }
            }
            Payload::MemorySection(section) => indices.parse_memory_section(&mut memories, section)?,
            Payload::GlobalSection(section) => indices.parse_global_section(&mut globals, section)?,
            Payload::ElementSection(section) => indices.parse_element_section(&mut elements, section)?,
            // An export also declares that `ref.func` may name the function.
            Payload::ExportSection(section) => {
                for export in section.into_iter().flatten() {
                    let index = indices.external_index(export.kind, export.index)?;
                    exports.export(&guest_export(export.name), indices.export_kind(export.kind)?, index);
                }
            }
            // Hints only steer the layout of native code, so those that cannot be read are left out.
            Payload::CustomSection(section) if let KnownCustom::BranchHints(functions) = section.as_known() => {
                for function in functions.into_iter().map_while(Result::ok) {
                    let hints: Vec<_> = function.hints.into_iter().map_while(Result::ok).collect();
                    own_hints.insert(function.func, hints);
                }
            }
            other => unchanged.extend(other.as_section().map(|(id, range)| RawSection { id, data: &wasm[range] })),
        }
    }
    for hook in Hook::ALL {
        let (parameters, results) = hook.signature();
        types.ty().function(parameters.iter().copied(), results.iter().copied());
        imports.import(HOOKS, hook.name(), EntityType::Function(shape.types + hook as u32));
    }
    for gauge in Gauge::ALL {
        let kind = GlobalType { val_type: ValType::I64, mutable: true, shared: false };
        if shape.is_extension {
            imports.import(BASE, &gauge.name(), kind);
        } else {
            globals.global(kind, &ConstExpr::i64_const(0));
            exports.export(&gauge.name(), ExportKind::Global, indices.gauge(gauge));
        }
    }
    for (name, function) in ENTRY_EXPORTS.into_iter().zip([shape.start, Some(shape.entry)]) {
        if let Some(function) = function {
            exports.export(name, ExportKind::Func, indices.function(function));
        }
    }
    if shape.memory.is_some() {
        exports.export(MEMORY_EXPORT, ExportKind::Memory, 0);
    }
    let added_memories = [
        (metering.touched && shape.memory.is_some(), TOUCHED_EXPORT, touched::MAP_MEMORY, touched::MAP_PAGES),
        (metering.has_ledger(), ledger::EXPORT, metering.ledger_memory(shape), ledger::PAGES),
    ];
    for (_, name, index, minimum) in added_memories.into_iter().filter(|(is_needed, ..)| *is_needed) {
        let kind = MemoryType { minimum, maximum: Some(minimum), memory64: false, shared: false, page_size_log2: None };
        if shape.is_extension {
            imports.import(BASE, name, kind);
        } else {
            memories.memory(kind);
            exports.export(name, ExportKind::Memory, index);
        }
    }
    let mut code = CodeSection::new();
    let mut hints = BranchHints::new();
    for function in (shape.imported_functions..).take(shape.functions.len()) {
        let own_hints = own_hints.get(&function).map_or(&[][..], Vec::as_slice);
        let body = function::rewrite(wasm, shape, metering, function, own_hints, None)?;
        code.raw(&body.code);
        hints.function_hints(indices.function(function), body.hints);
    }

    let mut module = Module::new();
    let copy = |module: &mut Module, ids: &[SectionId]| {
        for section in unchanged.iter().filter(|section| ids.iter().any(|&id| id as u8 == section.id)) {
            module.section(section);
        }
    };
    module.section(&types).section(&imports);
    copy(&mut module, &[SectionId::Function, SectionId::Table]);
    module.section(&memories);
    copy(&mut module, &[SectionId::Tag]);
    module.section(&globals).section(&exports).section(&elements);
    copy(&mut module, &[SectionId::DataCount]);
    module.section(&hints).section(&code);
    copy(&mut module, &[SectionId::Data]);
    if shape.is_extension {
        let mut names = NameSection::new();
        names.module(EXTENSION_NAME);
        module.section(&names);
    }
    Ok(module.finish())
}

/// The original function and module offset behind a place in the rewritten module.
pub(super) fn origin(
    wasm: &[u8],
    shape: &Shape,
    metering: Metering,
    function: u32,
    offset_in_function: usize,
) -> Option<(u32, usize)> {
    let function = function.checked_sub(Hook::ALL.len() as u32).filter(|&index| index >= shape.imported_functions)?;
    let body = function::rewrite(wasm, shape, metering, function, &[], Some(offset_in_function)).ok()?;
    Some((function, body.last_offset))
}
