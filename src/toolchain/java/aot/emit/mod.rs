//! The last stage: from optimized functions to a module.
//!
//! The library is a WASI command that exports its functions, memory, table and tag. A program is an extension of it:
//! a second module that imports those, and adds its own functions and data.

mod arithmetic;
mod indices;
mod objects;
mod sites;
mod storage;
mod structure;
mod writer;

use super::bytecode::MethodId;
use super::context::Context;
use super::error::Result;
use super::ir::{Dispatch, Function, Operation};
use super::layout::FIRST_FRAME;
use super::optimize::Optimizer;
use indices::{Indices, TAG};
use sites::Sites;
use std::collections::{BTreeMap, BTreeSet};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    FunctionSection, ImportSection, MemorySection, MemoryType, Module, NameMap, NameSection, RefType, TableSection,
    TableType, TagKind, TagSection, TagType,
};
use writer::Writer;

pub const PAGE: u32 = 1 << 16;
/// The name by which an extension knows the module that it extends.
const BASE: &str = "base";

pub struct Emitted {
    pub wasm: Vec<u8>,
    /// The table for stack traces.
    pub sites: Vec<u8>,
}

/// What a module holds besides code.
pub struct Contents<'a> {
    /// `_start` calls this method with these arguments.
    pub start: (MethodId, Vec<u32>),
    /// How many places of the table are the library's, if this is a program.
    pub library_table: usize,
    pub data_start: u32,
    pub data: &'a [u8],
}

/// The methods that a module defines, and those that it imports from WASI and from the library.
#[derive(Default)]
struct Functions {
    defined: BTreeMap<MethodId, Function>,
    of_wasi: BTreeSet<MethodId>,
    of_library: BTreeSet<MethodId>,
}

/// A program's method that is inlined wherever it is called needs no function. The library's all get one.
fn gather(context: &Context<'_>, contents: &Contents<'_>) -> Result<Functions> {
    let world = context.world;
    let mut optimizer = Optimizer::new(context);
    let mut functions = Functions::default();
    let mut waiting = [&context.helpers.all(), &world.table[contents.library_table..], &[contents.start.0]].concat();
    if context.program.is_none() {
        waiting.extend((0..world.methods.len() as u32).map(MethodId).filter(|&method| world[method].is_reached));
    }
    while let Some(method) = waiting.pop() {
        if context.program.is_some() && world[method].is_in_library {
            functions.of_library.insert(method);
        } else if !functions.defined.contains_key(&method) {
            let function = optimizer.optimize(method)?;
            for instruction in function.instructions() {
                match instruction.operation {
                    Operation::Call(Dispatch::Direct, callee) => waiting.push(callee),
                    Operation::Call(Dispatch::Import, callee) => _ = functions.of_wasi.insert(callee),
                    _ => {}
                }
            }
            functions.defined.insert(method, function);
        }
    }
    Ok(functions)
}

pub fn emit(context: &Context<'_>, contents: &Contents<'_>) -> Result<Emitted> {
    let world = context.world;
    let is_program = context.program.is_some();
    let Functions { defined, of_wasi, of_library } = gather(context, contents)?;
    let mut indices = Indices::new(world, of_wasi.iter().chain(&of_library).chain(defined.keys()).copied())?;
    let mut imports = ImportSection::new();
    for &method in &of_wasi {
        let kind = indices.type_of(&world[method].parameters, world[method].result.as_slice());
        imports.import("wasi_snapshot_preview1", &snake_case(world.method_name(method)), EntityType::Function(kind));
    }
    for &method in &of_library {
        let kind = indices.type_of_method(&world[method].parameters, world[method].result);
        imports.import(BASE, &method.0.to_string(), EntityType::Function(kind));
    }

    let mut declarations = FunctionSection::new();
    let mut code = CodeSection::new();
    let mut hints = BranchHints::new();
    let mut names = NameMap::new();
    let mut exports = ExportSection::new();
    let mut sites = Sites::new(is_program);
    for (&method, function) in &defined {
        let index = indices.functions[&method];
        declarations.function(indices.type_of_method(&world[method].parameters, world[method].result));
        let mut writer = Writer::begin(context, function, &mut indices, &mut sites)?;
        writer.write_body();
        code.raw(&writer.code);
        hints.function_hints(index, writer.hints);
        names.append(index, &world.full_name(method));
        if !is_program {
            exports.export(&method.0.to_string(), ExportKind::Func, index);
        }
    }
    let nothing = indices.type_of(&[], &[]);
    let mut start = wasm_encoder::Function::new([]);
    [FIRST_FRAME].iter().chain(&contents.start.1).for_each(|&word| _ = start.instructions().i32_const(word as i32));
    start.instructions().call(indices.functions[&contents.start.0]).end();
    declarations.function(nothing);
    code.function(&start);
    exports.export("_start", ExportKind::Func, indices.functions.len() as u32);
    names.append(indices.functions.len() as u32, "_start");

    let minimum = world.table.len() as u64 + 1;
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum, maximum: None, shared: false };
    let minimum = (contents.data_start + contents.data.len() as u32).div_ceil(PAGE).into();
    let memory = MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let tag = TagType { kind: TagKind::Exception, func_type_idx: nothing };
    let mut module = Module::new();
    module.section(&indices.types);
    if is_program {
        imports.import(BASE, "table", table).import(BASE, "memory", memory).import(BASE, "tag", tag);
        module.section(&imports).section(&declarations);
    } else {
        exports.export("table", ExportKind::Table, 0).export("memory", ExportKind::Memory, 0).export(
            "tag",
            ExportKind::Tag,
            TAG,
        );
        module.section(&imports).section(&declarations).section(TableSection::new().table(table));
        module.section(MemorySection::new().memory(memory)).section(TagSection::new().tag(tag));
    }
    let entries: Vec<_> =
        world.table[contents.library_table..].iter().map(|method| indices.functions[method]).collect();
    let first_entry = ConstExpr::i32_const(contents.library_table as i32 + 1);
    module.section(&exports).section(ElementSection::new().active(
        None,
        &first_entry,
        Elements::Functions(entries.into()),
    ));
    let mut name_section = NameSection::new();
    name_section.functions(&names);
    module.section(&hints).section(&code).section(&data(contents, &world.image.patches)).section(&name_section);
    Ok(Emitted { wasm: module.finish(), sites: sites.into_bytes()? })
}

/// The module's own data comes first.
fn data(contents: &Contents<'_>, patches: &BTreeMap<u32, u32>) -> DataSection {
    let mut data = DataSection::new();
    data.active(0, &ConstExpr::i32_const(contents.data_start as i32), contents.data.iter().copied());
    let patches: Vec<_> = patches.iter().collect();
    for run in patches.chunk_by(|first, second| first.0 + 4 == *second.0) {
        let bytes: Vec<_> = run.iter().flat_map(|(_, word)| word.to_le_bytes()).collect();
        data.active(0, &ConstExpr::i32_const(*run[0].0 as i32), bytes);
    }
    data
}

fn snake_case(name: &str) -> String {
    name.chars().flat_map(|it| it.is_uppercase().then_some('_').into_iter().chain(it.to_lowercase())).collect()
}
