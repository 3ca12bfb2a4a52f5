//! Turns a linked wasm64 module into one with a 32-bit memory, whose pointers still take 64 bits.
//!
//! Programs need 64-bit `long`s, sizes and pointers to print what they print natively. A real 64-bit memory would need
//! a bounds check at every access, and WASI preview 1 does not define one. So each address is cut to 32 bits where
//! it is used, and guard pages do the checking.

mod body;

use crate::model::error::{Error, Result};
use crate::model::units::Bytes;
use crate::sandbox::{MOVED_DWARF_PREFIX, MovedCode, OversizedData};
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, CustomSection, DataSection, ElementSection, Encode, ExportKind, ExportSection, Function,
    FunctionSection, GlobalSection, GlobalType, MemorySection, MemoryType, Module, RawSection, TableSection,
    TypeSection, ValType,
};
use wasmparser::{FunctionBody, Operator, Parser, Payload};

/// Part of every toolchain id. Raise it with any change here that can change a module.
pub(super) const VERSION: &str = "1";
/// The stack comes first in memory, so that the sandbox can tell it from data. It is large so that one module serves
/// every limit. Only the used part counts.
pub(super) const RESERVED_STACK: Bytes = Bytes::gib(1);
/// What 32-bit addresses reach beyond the stack.
pub(super) const MAX_STATIC_DATA: Bytes = Bytes::gib(3);
/// The linker defines it before any other global.
const STACK_POINTER: u32 = 0;
const PAGE: u64 = 1 << 16;

/// `omitted_data` is static data that the program has, but that was too large to give to the linker.
pub(super) fn lower(wasm: &[u8], omitted_data: Bytes) -> Result<Vec<u8>> {
    let mut module = Module::new();
    let mut parameters_by_type = Vec::new();
    let mut parameters_by_function = Vec::new();
    let mut moved = MovedCode::default();
    let mut has_dwarf = false;
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::TypeSection(section) => {
                let signatures = section.clone().into_iter_err_on_gc_types();
                parameters_by_type = signatures.map(|it| Ok(it?.params().len() as u32)).collect::<Result<_>>()?;
                module.section(&RawSection { id: wasm_encoder::SectionId::Type as u8, data: &wasm[section.range()] });
            }
            Payload::FunctionSection(section) => {
                let mut functions = FunctionSection::new();
                for signature in section {
                    let signature = signature?;
                    parameters_by_function.push(parameters_by_type[signature as usize]);
                    functions.function(signature);
                }
                module.section(&functions);
            }
            Payload::TableSection(section) => {
                let mut tables = TableSection::new();
                for table in section {
                    tables.table(wasm_encoder::TableType { table64: false, ..Narrowing.table_type(table?.ty)? });
                }
                module.section(&tables);
            }
            Payload::MemorySection(section) => {
                let pages = section.into_iter().next().transpose()?.map_or(0, |memory| memory.initial);
                let static_data = (pages * PAGE).saturating_sub(RESERVED_STACK.0).saturating_add(omitted_data.0);
                if static_data > MAX_STATIC_DATA.0 {
                    return Ok(module_that_cannot_start(Bytes(static_data)));
                }
                module.section(&memory_of(pages));
            }
            Payload::GlobalSection(section) => _ = module.section(&globals(section)?),
            Payload::ElementSection(section) => {
                let mut elements = ElementSection::new();
                Narrowing.parse_element_section(&mut elements, section)?;
                module.section(&elements);
            }
            Payload::DataSection(section) => {
                let mut data = DataSection::new();
                Narrowing.parse_data_section(&mut data, section)?;
                module.section(&data);
            }
            Payload::CodeSectionStart { range, .. } => {
                let bodies = wasmparser::CodeSectionReader::new(wasmparser::BinaryReader::new(&wasm[range], 0))?;
                let bodies = bodies.into_iter().collect::<Result<Vec<_>, _>>()?;
                module.section(&code(&bodies, &parameters_by_function, &mut moved)?);
            }
            Payload::CustomSection(section) if section.name().starts_with(".debug") => {
                let name = format!("{MOVED_DWARF_PREFIX}{}", section.name());
                module.section(&CustomSection { name: name.into(), data: section.data().into() });
                has_dwarf = true;
            }
            // It would claim that the module needs a 64-bit memory.
            Payload::CustomSection(section) if section.name() == "target_features" => {}
            other => {
                if let Some((id, range)) = other.as_section() {
                    module.section(&RawSection { id, data: &wasm[range] });
                }
            }
        }
    }
    if has_dwarf {
        module.section(&moved.section());
    }
    Ok(module.finish())
}

/// Makes the address in a constant expression an `i32`.
struct Narrowing;

impl Reencode for Narrowing {
    type Error = Infallible;

    fn const_expr(&mut self, expression: wasmparser::ConstExpr<'_>) -> Result<ConstExpr, reencode::Error> {
        match expression.get_operators_reader().read()? {
            Operator::I64Const { value } => Ok(ConstExpr::i32_const(value as i32)),
            _ => reencode::utils::const_expr(self, expression),
        }
    }
}

pub(super) fn memory_of(pages: u64) -> MemorySection {
    let mut section = MemorySection::new();
    section.memory(MemoryType { minimum: pages, maximum: None, memory64: false, shared: false, page_size_log2: None });
    section
}

/// The sandbox can tell the reserved stack from static data only by a stack pointer of 32 bits.
fn globals(section: wasmparser::GlobalSectionReader<'_>) -> Result<GlobalSection> {
    let mut globals = GlobalSection::new();
    for (index, global) in (0..).zip(section) {
        let global = global?;
        if index == STACK_POINTER {
            let kind = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
            globals.global(kind, &Narrowing.const_expr(global.init_expr)?);
        } else {
            reencode::RoundtripReencoder.parse_global(&mut globals, global)?;
        }
    }
    Ok(globals)
}

fn code(bodies: &[FunctionBody<'_>], parameter_counts: &[u32], moved: &mut MovedCode) -> Result<CodeSection> {
    if bodies.len() != parameter_counts.len() {
        return Err(Error::Toolchain("the linker wrote a damaged module".into()));
    }
    let mut section = CodeSection::new();
    let mut count = Vec::new();
    bodies.len().encode(&mut count);
    for (original, &parameters) in bodies.iter().zip(parameter_counts) {
        let lowered = body::lower(original, parameters)?;
        section.raw(&[lowered.locals.as_slice(), &lowered.operators].concat());
        let operators_start = count.len() + section.byte_len() - lowered.operators.len();
        for (new_offset, old_offset) in lowered.fault_sites {
            moved.record(operators_start + new_offset, old_offset);
        }
    }
    Ok(section)
}

/// A valid command, so that it can be cached and recorded like any other. Another runtime sees it trap at once.
fn module_that_cannot_start(static_data: Bytes) -> Vec<u8> {
    let mut types = TypeSection::new();
    types.ty().function([], []);
    let mut start = Function::new([]);
    start.instructions().unreachable().end();
    let mut module = Module::new();
    module.section(&types).section(FunctionSection::new().function(0));
    module.section(ExportSection::new().export("_start", ExportKind::Func, 0));
    module.section(CodeSection::new().function(&start)).section(&OversizedData(static_data).section());
    module.finish()
}
