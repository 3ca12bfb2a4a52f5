//! Rewrites a module so that wasmtime's fuel and a few globals give the figures.
//!
//! The engine prices `nop` at 1 and every other operator at 0. The rewrite puts an operator's price in
//! front of it as that many `nop`s, which compile to nothing. So the code that is added for metering
//! is free, and one engine serves every cost model.

mod body;
mod calls;
mod floor;
mod nan;
mod touched;

pub(super) use touched::TOUCHED_PAGE_BITS;

use super::cost::CostModel;
use super::shape::Shape;
use crate::error::{Error, Result};
use body::BodyWriter;
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, ElementSection, EntityType, ExportKind, ExportSection, GlobalSection,
    GlobalType, ImportSection, MemorySection, MemoryType, Module, RawSection, SectionId, TypeSection, ValType,
};
use wasmparser::{ExternalKind, Parser, Payload};

/// The module that hooks are imported from. A guest's own imports from it are refused.
pub(super) const HOOKS: &str = "fuelgauge";
pub(super) const MEMORY_EXPORT: &str = "memory";
pub(super) const TOUCHED_EXPORT: &str = "touched";
/// The start function runs as part of the metered run, not of instantiation.
pub(super) const ENTRY_EXPORTS: [&str; 2] = ["start", "_start"];

/// Host functions that the added code calls.
#[derive(Clone, Copy)]
pub(super) enum Hook {
    /// Takes the place of `memory.grow`.
    Grow,
    /// The stack pointer, its argument, has passed [`Gauge::StackGranted`].
    Deepen,
    /// The call stack has passed [`Gauge::DepthAllowed`]. It gets the depth and the function's label, and never returns.
    Overflow,
    /// [`Gauge::Debt`] is large enough to be paid.
    Settle,
    /// A `throw` comes next.
    Throw,
    /// For a profile. It gets [`Gauge::Running`] and [`Gauge::Debt`], and gives what [`Gauge::Caller`] is for a callee.
    Tick,
}

impl Hook {
    const ALL: [Hook; 6] = [Hook::Grow, Hook::Deepen, Hook::Overflow, Hook::Settle, Hook::Throw, Hook::Tick];

    pub(super) fn name(self) -> &'static str {
        ["grow", "deepen", "overflow", "settle", "throw", "tick"][self as usize]
    }

    fn signature(self) -> (&'static [ValType], &'static [ValType]) {
        match self {
            Hook::Grow => (&[ValType::I32], &[ValType::I32]),
            Hook::Deepen => (&[ValType::I32], &[]),
            Hook::Overflow => (&[ValType::I64, ValType::I32], &[]),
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
    /// How often `long double` arithmetic was called.
    LongDoubleCalls,
    /// In a profile, the stack above the function that is about to be entered.
    Caller,
    /// In a profile, the place that is using fuel.
    Running,
    /// One past the closed address that the added code found an access to, or 0.
    FaultEnd,
}

impl Gauge {
    pub(super) const ALL: [Gauge; 10] = {
        use Gauge::*;
        [Depth, DepthPeak, DepthAllowed, StackGranted, Floor, Debt, LongDoubleCalls, Caller, Running, FaultEnd]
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

pub(super) fn instrument(wasm: &[u8], shape: &Shape, metering: Metering) -> Result<Vec<u8>> {
    let mut indices = Indices(shape);
    let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
    let (mut globals, mut exports, mut elements) = (GlobalSection::new(), ExportSection::new(), ElementSection::new());
    let (mut memories, mut unchanged) = (MemorySection::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::TypeSection(section) => indices.parse_type_section(&mut types, section)?,
            Payload::ImportSection(section) => indices.parse_import_section(&mut imports, section)?,
            Payload::MemorySection(section) => indices.parse_memory_section(&mut memories, section)?,
            Payload::GlobalSection(section) => indices.parse_global_section(&mut globals, section)?,
            Payload::ElementSection(section) => indices.parse_element_section(&mut elements, section)?,
            // An export also declares that `ref.func` may name the function. Numbers clash with no name of ours.
            Payload::ExportSection(section) => {
                for export in section.into_iter().flatten().filter(|export| export.kind == ExternalKind::Func) {
                    exports.export(&exports.len().to_string(), ExportKind::Func, indices.function(export.index));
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
        globals.global(GlobalType { val_type: ValType::I64, mutable: true, shared: false }, &ConstExpr::i64_const(0));
        exports.export(&gauge.name(), ExportKind::Global, indices.gauge(gauge));
    }
    for (name, function) in ENTRY_EXPORTS.into_iter().zip([shape.start, Some(shape.entry)]) {
        if let Some(function) = function {
            exports.export(name, ExportKind::Func, indices.function(function));
        }
    }
    if shape.memory.is_some() {
        exports.export(MEMORY_EXPORT, ExportKind::Memory, 0);
        if metering.touched {
            let (minimum, maximum) = (touched::MAP_PAGES, Some(touched::MAP_PAGES));
            memories.memory(MemoryType { minimum, maximum, memory64: false, shared: false, page_size_log2: None });
            exports.export(TOUCHED_EXPORT, ExportKind::Memory, touched::MAP_MEMORY);
        }
    }
    let (mut code, mut hints) = (CodeSection::new(), BranchHints::new());
    for function in (shape.imported_functions..).take(shape.functions.len()) {
        let body = BodyWriter::rewrite(wasm, shape, metering, function, None)?;
        code.raw(&body.code);
        hints.function_hints(indices.function(function), body.cold_branches);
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
    let body = BodyWriter::rewrite(wasm, shape, metering, function, Some(offset_in_function)).ok()?;
    Some((function, body.last_offset))
}
