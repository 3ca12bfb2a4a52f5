//! Checks that a module is a WASI command, and learns what metering needs to know of it.

use super::annotations::OversizedData;
use super::cost::{Work, stands_for};
use super::wasi;
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use crate::model::units::Bytes;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::ops::Range;
use wasmparser::{
    BinaryReaderError, ConstExpr, DataKind, ExternalKind, FuncValidator, FunctionBody, KnownCustom, Name, Operator,
    Parser, Payload, TypeRef, ValType, ValidPayload, Validator, ValidatorResources, WasmFeatures, types::Types,
};

pub(super) const PAGE: u64 = 1 << 16;
/// Tables live outside linear memory and are not in the figures, so they get a bound of their own.
pub(super) const MAX_TABLE_ELEMENTS: u64 = 1 << 20;
/// A return address, a frame pointer and a few saved registers.
const FRAME_BASE: u64 = 48;
const FRAME_SLOT: u64 = 8;
/// The name by which an extension imports from the module that carries it.
pub(super) const BASE: &str = "base";
const STACK_POINTER: &str = "__stack_pointer";
/// An exported global that holds the address of the allocator's count of live bytes.
const LIVE_BYTES: &str = "__fuelgauge_live_bytes";

/// A list of what is allowed, so that a newer wasmtime cannot add a source of variation.
pub(super) const GUEST_FEATURES: WasmFeatures = WasmFeatures::WASM2
    .union(WasmFeatures::TAIL_CALL)
    .union(WasmFeatures::EXTENDED_CONST)
    .union(WasmFeatures::EXCEPTIONS)
    .union(WasmFeatures::WIDE_ARITHMETIC);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Shape {
    pub is_extension: bool,
    pub imported_functions: u32,
    /// The functions that the module defines.
    pub functions: Vec<FunctionShape>,
    pub types: u32,
    pub globals: u32,
    pub memory: Option<MemoryShape>,
    pub stack: Option<ReservedStack>,
    pub start: Option<u32>,
    pub entry: u32,
    pub code_start: usize,
    /// Static data that the program needs, and that its toolchain could not put in its memory.
    pub oversized_data: Bytes,
    /// Where its allocator counts live bytes.
    pub live_bytes: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FunctionShape {
    pub body: Range<usize>,
    /// Parameters included.
    pub locals: u32,
    /// Bytes of call stack that a frame is charged, the same on every host.
    ///
    /// Native frame sizes depend on the CPU and on Cranelift's version, so a limit on them would move verdicts.
    pub frame_cost: u64,
    /// A checksum of its name. Unlike its index this is the same in every module, so its native code can be shared.
    pub label: u32,
    /// The one native operation whose work it does, if there is one.
    pub stands_for: Option<Work>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct MemoryShape {
    pub initial_pages: u64,
    pub maximum_pages: Option<u64>,
}

/// A stack that takes up linear memory from address 0 to `top`, and grows down.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ReservedStack {
    pub pointer: u32,
    pub top: u32,
}

/// What the sections say of where the stack lies.
#[derive(Default)]
struct StackClues {
    pointer: Option<u32>,
    mutable_globals: HashMap<u32, u32>,
    lowest_data: Option<u32>,
    /// Globals from which some function carves a variable-length array without moving them.
    carved: Vec<u32>,
}

impl From<BinaryReaderError> for Error {
    fn from(error: BinaryReaderError) -> Self {
        let cause = match error.message() {
            message if message.contains("end-of-file") => "the module is cut short",
            message if message.contains("shared memor") => "shared memory (threads) is not supported",
            _ => "the module is not valid, or uses a feature that is not supported",
        };
        let detail = error.message().split_whitespace().collect::<Vec<_>>().join(" ");
        Error::Module(format!("{cause}: {} (at byte {})", printable(&detail), error.offset()))
    }
}

impl Shape {
    pub(super) fn of(wasm: &[u8]) -> Result<Shape> {
        Self::read(wasm, false)
    }

    pub(super) fn of_extension(wasm: &[u8]) -> Result<Shape> {
        Self::read(wasm, true)
    }

    fn read(wasm: &[u8], is_extension: bool) -> Result<Shape> {
        if Parser::is_component(wasm) {
            return Err(Error::Module("this is a component, not a module: build for wasm32-wasip1".into()));
        }
        let mut validator = Validator::new_with_features(GUEST_FEATURES);
        let mut shape = Shape { is_extension, ..Shape::default() };
        let mut clues = StackClues::default();
        let mut imports: Vec<wasmparser::Import<'_>> = Vec::new();
        let mut entry = None;
        let mut addresses = HashMap::new();
        let mut table_elements = 0;
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            match validator.payload(&payload)? {
                ValidPayload::Func(function, body) => {
                    let validator = function.into_validator(Default::default());
                    shape.functions.push(measure(wasm, validator, &body, &mut clues)?);
                }
                ValidPayload::End(types) => {
                    shape.entry = check_entry(entry, &types)?;
                    let mut of_host = imports.iter().filter(|import| !(is_extension && import.module == BASE));
                    of_host.try_for_each(|import| check_import(import, &types))?;
                    if is_extension && (types.as_ref().global_count() > 0 || shape.memory.is_some()) {
                        return Err(Error::Module("an extension can have no globals, and no memory of its own".into()));
                    }
                    shape.types = types.as_ref().core_type_count_in_module();
                }
                _ => {}
            }
            match payload {
                Payload::ImportSection(section) => {
                    imports = section.into_imports().collect::<Result<_, _>>()?;
                    shape.imported_functions =
                        imports.iter().filter(|it| matches!(it.ty, TypeRef::Func(_))).count() as u32;
                }
                Payload::TableSection(section) => {
                    table_elements = section.into_iter().flatten().map(|table| table.ty.initial).sum();
                }
                Payload::MemorySection(section) => {
                    let memory = section.into_iter().next().transpose()?;
                    shape.memory =
                        memory.map(|it| MemoryShape { initial_pages: it.initial, maximum_pages: it.maximum });
                }
                Payload::GlobalSection(section) => {
                    shape.globals = section.count();
                    for (index, global) in (0..).zip(section.into_iter().flatten()) {
                        let initial = constant(&global.init_expr).filter(|_| global.ty.mutable);
                        clues.mutable_globals.extend(initial.map(|value| (index, value)));
                        if let Ok(Operator::I64Const { value }) = global.init_expr.get_operators_reader().read() {
                            addresses.insert(index, value as u32);
                        }
                    }
                }
                Payload::ExportSection(section) => {
                    for export in section.into_iter().flatten() {
                        match (export.name, export.kind) {
                            ("_start", ExternalKind::Func) => entry = Some(export.index),
                            (STACK_POINTER, ExternalKind::Global) => clues.pointer = Some(export.index),
                            (LIVE_BYTES, ExternalKind::Global) => {
                                shape.live_bytes = addresses.get(&export.index).copied()
                            }
                            _ => {}
                        }
                    }
                }
                Payload::StartSection { func, .. } => shape.start = Some(func),
                Payload::CodeSectionStart { range, .. } => shape.code_start = range.start,
                Payload::DataSection(section) => {
                    let starts = section.into_iter().flatten().map(|segment| match segment.kind {
                        DataKind::Active { offset_expr, .. } => constant(&offset_expr).unwrap_or(0),
                        DataKind::Passive => 0,
                    });
                    clues.lowest_data = starts.min();
                }
                Payload::CustomSection(section) if section.name() == OversizedData::SECTION => {
                    shape.oversized_data = OversizedData::read(section.data()).map_or(Bytes(0), |data| data.0);
                }
                Payload::CustomSection(section) => {
                    if let KnownCustom::Name(names) = section.as_known() {
                        label_functions(names.clone(), &mut shape.functions, shape.imported_functions as usize);
                        clues.pointer = clues.pointer.or_else(|| named_stack_pointer(names));
                    }
                }
                _ => {}
            }
        }
        for import in imports {
            match import.ty {
                TypeRef::Memory(memory) if memory.maximum.is_none() => {
                    shape.memory = Some(MemoryShape { initial_pages: memory.initial, maximum_pages: None });
                }
                TypeRef::Table(table) if table.maximum.is_none() && table.element_type.is_func_ref() => {
                    table_elements += table.initial;
                }
                TypeRef::Func(_) | TypeRef::Tag(_) => {}
                _ => return Err(Error::Module("an extension imports a memory or a table that cannot grow".into())),
            }
        }
        if table_elements > MAX_TABLE_ELEMENTS {
            return Err(Error::Module(format!(
                "the module's tables are past the limit of {MAX_TABLE_ELEMENTS} entries"
            )));
        }
        shape.stack = clues.reserved_stack(shape.initial_memory());
        Ok(shape)
    }

    /// What is added to the indices of its functions in a profile, which numbers a base's and an extension's together.
    pub(super) fn first_in_profile(&self) -> u32 {
        u32::from(self.is_extension) << 31
    }

    /// `None` for an import.
    pub(super) fn own_function(&self, index: u32) -> Option<&FunctionShape> {
        self.functions.get(index.checked_sub(self.imported_functions)? as usize)
    }

    pub(super) fn initial_memory(&self) -> Bytes {
        Bytes(self.memory.map_or(0, |memory| memory.initial_pages * PAGE))
    }
}

impl StackClues {
    /// Only a stack below all data can be told from the rest: a module does not say where zeroed data ends.
    fn reserved_stack(&self, initial_memory: Bytes) -> Option<ReservedStack> {
        let pointer = self.pointer.filter(|pointer| !self.carved.contains(pointer))?;
        let top = *self.mutable_globals.get(&pointer)?;
        // With no data to go by, a whole number of pages is the sign that no zeroed data lies below.
        let comes_first = self.lowest_data.map_or(u64::from(top) % PAGE == 0, |lowest| lowest >= top);
        (comes_first && u64::from(top) <= initial_memory.0).then_some(ReservedStack { pointer, top })
    }
}

fn measure(
    wasm: &[u8],
    mut validator: FuncValidator<ValidatorResources>,
    body: &FunctionBody<'_>,
    clues: &mut StackClues,
) -> Result<FunctionShape> {
    let mut reader = body.get_binary_reader();
    validator.read_locals(&mut reader)?;
    let locals = validator.len_locals();
    let vectors = (0..locals).filter(|&local| validator.get_local_type(local) == Some(ValType::V128)).count();
    let mut held_across_calls = 0;
    let mut first_global = None;
    let mut sets_global = false;
    let mut alloca_progress = 0;
    let mut has_alloca = false;
    let mut operators = wasmparser::OperatorsReader::new(reader);
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        validator.op(offset, &operator)?;
        // LLVM's variable-length array: round the size to 16, and take it from the stack pointer.
        alloca_progress = match (alloca_progress, &operator) {
            (_, Operator::I32Const { value: -16 }) => 1,
            (1, Operator::I32And) => 2,
            (2, Operator::LocalTee { .. }) => 2,
            (2, Operator::I32Sub) => 3,
            _ => 0,
        };
        has_alloca |= alloca_progress == 3;
        match operator {
            Operator::Call { .. } | Operator::CallIndirect { .. } => {
                held_across_calls = held_across_calls.max(validator.operand_stack_height());
            }
            Operator::GlobalGet { global_index } => first_global = first_global.or(Some(global_index)),
            Operator::GlobalSet { global_index } => sets_global |= first_global == Some(global_index),
            _ => {}
        }
    }
    operators.finish()?;
    clues.carved.extend(first_global.filter(|_| has_alloca && !sets_global));
    let slots = u64::from(locals) + vectors as u64 + u64::from(held_across_calls);
    let frame_cost = FRAME_BASE + FRAME_SLOT * slots;
    Ok(FunctionShape { body: body.range(), locals, frame_cost, label: 0, stands_for: stands_for(wasm, body)? })
}

fn constant(expression: &ConstExpr<'_>) -> Option<u32> {
    let mut operators = expression.get_operators_reader();
    match (operators.read().ok()?, operators.read().ok()?) {
        (Operator::I32Const { value }, Operator::End) => Some(value as u32),
        _ => None,
    }
}

pub(super) fn label_of(name: &str) -> u32 {
    crc32fast::hash(name.as_bytes())
}

fn label_functions(names: wasmparser::NameSectionReader<'_>, functions: &mut [FunctionShape], imported: usize) {
    for subsection in names.map_while(Result::ok) {
        let Name::Function(map) = subsection else { continue };
        for naming in map.into_iter().map_while(Result::ok) {
            if let Some(function) = functions.get_mut((naming.index as usize).wrapping_sub(imported)) {
                function.label = label_of(naming.name);
            }
        }
    }
}

fn named_stack_pointer(names: wasmparser::NameSectionReader<'_>) -> Option<u32> {
    names
        .map_while(Result::ok)
        .find_map(|names| match names {
            Name::Global(map) => map.into_iter().map_while(Result::ok).find(|it| it.name == STACK_POINTER),
            _ => None,
        })
        .map(|naming| naming.index)
}

fn check_entry(entry: Option<u32>, types: &Types) -> Result<u32> {
    let entry = entry.ok_or_else(|| Error::Module("the module exports no `_start`, so it is not a command".into()))?;
    let signature = types[types.as_ref().core_function_at(entry)].unwrap_func();
    if !signature.params().is_empty() || !signature.results().is_empty() {
        return Err(Error::Module("`_start` must take and return nothing".into()));
    }
    Ok(entry)
}

fn check_import(import: &wasmparser::Import<'_>, types: &Types) -> Result<()> {
    let name = printable(&format!("{}.{}", import.module, import.name));
    let (TypeRef::Func(index), Some(expected)) = (import.ty, wasi::signature(import.module, import.name)) else {
        return Err(Error::Module(format!("unknown import `{name}`: only functions of WASI preview 1 are offered")));
    };
    if *types[types.as_ref().core_type_at_in_module(index)].unwrap_func() != expected {
        return Err(Error::Module(format!("the import `{name}` should have the type {expected}")));
    }
    Ok(())
}
