//! From a backtrace of the metered module to a function and a line of the user's source.

use super::annotations::{MOVED_DWARF_PREFIX, MovedCode};
use super::instrument::{EXTENSION_NAME, Metering, origin};
use super::program::Program;
use crate::model::text::printable;
use addr2line::gimli;
use regex::Regex;
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::LazyLock;
use wasmparser::{CustomSectionReader, KnownCustom, Name, Parser, Payload, TypeRef};
use wasmtime::WasmBacktrace;

/// Toolchains show their own files under this path, so that a fault is placed in the user's code instead.
pub(crate) const LIBRARY_PREFIX: &str = "/toolchain";
const FOREIGN_LIBRARY_PREFIXES: [&str; 2] = ["/rustc/", "wasisdk:"];
/// addr2line recurses over nested entries, so a crafted module could overflow the host's stack.
const MAX_NESTING: isize = 256;

type Section<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

struct DebugInfo<'a> {
    names: HashMap<u32, String>,
    lines: Option<addr2line::Context<Section<'a>>>,
    moved: MovedCode,
}

/// Frames from the innermost out, inlined ones included.
#[derive(Default)]
pub(super) struct Trace(Vec<Frame>);

struct Frame {
    function: Option<String>,
    /// A file of the user's, and the line if the optimizer kept it.
    source: Option<(String, Option<u32>)>,
}

impl Trace {
    pub(super) fn has(&self, function: &str) -> bool {
        self.0.iter().any(|frame| frame.function.as_deref() == Some(function))
    }

    /// As in ` in main at sum.c:5`, with as much as is known.
    pub(super) fn place(&self) -> String {
        let Some(frame) = self.0.iter().find(|frame| frame.source.is_some()).or(self.0.first()) else {
            return String::new();
        };
        let function = frame.function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
        match &frame.source {
            Some((file, Some(line))) => format!("{function} at {file}:{line}"),
            Some((file, None)) => format!("{function} at {file}"),
            None => function,
        }
    }
}

impl Program {
    pub(super) fn function_name(&self, label: u32) -> Option<String> {
        self.modules().find_map(|(wasm, shape)| {
            let function = shape.imported_functions + shape.functions.iter().position(|it| it.label == label)? as u32;
            DebugInfo::read(wasm).names.remove(&function)
        })
    }

    /// Names any function by its number in a profile. Those of the host are in square brackets.
    pub(super) fn function_names(&self) -> impl Fn(u32) -> String {
        let mut imports = HashMap::new();
        let mut symbols = HashMap::new();
        for (wasm, shape) in self.modules() {
            let first = shape.first_in_profile();
            for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
                match payload {
                    Payload::ImportSection(section) => {
                        let functions = section.into_imports().flatten().filter(|it| matches!(it.ty, TypeRef::Func(_)));
                        imports.extend((first..).zip(functions.map(|it| it.name)));
                    }
                    Payload::CustomSection(section) => {
                        symbols.extend(symbols_in(&section).map(|(function, symbol)| (first | function, symbol)));
                    }
                    _ => {}
                }
            }
        }
        move |function| match (imports.get(&function), symbols.get(&function)) {
            (Some(import), _) => format!("[{import}]"),
            (None, Some(symbol)) if !symbol.trim().is_empty() => as_written(&demangled(symbol)),
            (None, _) => format!("function #{function}"),
        }
    }

    pub(super) fn trace(&self, backtrace: Option<&WasmBacktrace>, metering: Metering) -> Trace {
        let loaded = &self.0;
        let modules: Vec<_> = self.modules().map(|(wasm, shape)| (wasm, shape, DebugInfo::read(wasm))).collect();
        let mut trace = Trace::default();
        for frame in backtrace.map_or(&[][..], WasmBacktrace::frames) {
            let (wasm, shape, info) = &modules[usize::from(frame.module().name() == Some(EXTENSION_NAME))];
            let offset = frame.func_offset().unwrap_or(0);
            if let Some((function, offset)) = origin(wasm, shape, metering, frame.func_index(), offset) {
                trace.0.extend(info.frames(function, offset - shape.code_start));
            }
        }
        if let Some((fixed, own)) = &loaded.origin.renamed {
            for (file, _) in trace.0.iter_mut().filter_map(|frame| frame.source.as_mut()) {
                if file == fixed {
                    *file = printable(own);
                }
            }
        }
        trace
    }
}

impl<'a> DebugInfo<'a> {
    /// Custom sections are not validated, so whatever cannot be read is left out.
    fn read(wasm: &'a [u8]) -> Self {
        let mut names = HashMap::new();
        let mut sections = HashMap::new();
        for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
            let Payload::CustomSection(section) = payload else { continue };
            sections.insert(section.name().trim_start_matches(MOVED_DWARF_PREFIX), section.data());
            names.extend(symbols_in(&section).map(|(function, symbol)| (function, as_written(symbol))));
        }
        let load = |id: gimli::SectionId| {
            let data = sections.get(id.name()).copied().unwrap_or_default();
            Ok::<_, gimli::Error>(Section::new(data, gimli::LittleEndian))
        };
        let dwarf = gimli::Dwarf::load(load).ok().filter(|dwarf| is_shallow(dwarf) == Ok(true));
        let moved = MovedCode::read(sections.get(MovedCode::SECTION).copied().unwrap_or_default());
        DebugInfo { names, lines: dwarf.and_then(|dwarf| addr2line::Context::from_dwarf(dwarf).ok()), moved }
    }

    fn frames(&self, function: u32, offset_in_code: usize) -> Vec<Frame> {
        let address = self.moved.old_offset(offset_in_code) as u64;
        let symbol = self.names.get(&function).cloned();
        let mut frames = Vec::new();
        let mut found = self.lines.as_ref().and_then(|lines| lines.find_frames(address).skip_all_loads().ok());
        while let Some(frame) = found.as_mut().and_then(|found| found.next().ok()?) {
            let name = frame.function.and_then(|function| Some(as_written(&function.raw_name().ok()?)));
            let source = frame.location.and_then(|location| {
                let file = location.file?.trim_start_matches("./");
                let is_library =
                    [LIBRARY_PREFIX].iter().chain(&FOREIGN_LIBRARY_PREFIXES).any(|it| file.starts_with(it));
                (!is_library).then(|| (printable(file), location.line.filter(|&line| line > 0)))
            });
            let is_readable = |name: &String| !name.starts_with("_Z") && !name.starts_with("_R");
            frames.push(Frame { function: name.filter(is_readable).or_else(|| symbol.clone()), source });
        }
        if frames.is_empty() {
            frames.push(Frame { function: symbol, source: None });
        }
        frames
    }
}

fn symbols_in<'a>(section: &CustomSectionReader<'a>) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
    let subsections = if let KnownCustom::Name(subsections) = section.as_known() { Some(subsections) } else { None };
    let subsections = subsections.into_iter().flatten().map_while(Result::ok);
    let maps = subsections.filter_map(|subsection| if let Name::Function(map) = subsection { Some(map) } else { None });
    maps.flat_map(|map| map.into_iter().map_while(Result::ok)).map(|naming| (naming.index, naming.name))
}

/// Takes no more than a line, since a short symbol can stand for a name of any length.
#[derive(Default)]
struct Line(String);

impl Write for Line {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.push_str(text);
        if self.0.len() > 1024 { Err(std::fmt::Error) } else { Ok(()) }
    }
}

/// C++ libraries version their names, which says nothing to a reader and crowds out what does.
static LIBRARY_MARKS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b__(?:1|cxx11)::|\[abi:\w+\]").expect("this is a pattern"));

fn demangled(symbol: &str) -> String {
    let mut line = Line::default();
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        let _ = write!(line, "{rust:#}");
    } else if let Some(Ok(cpp)) = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol)) {
        let _ = cpp.structured_demangle(&mut line, &Default::default());
    }
    LIBRARY_MARKS.replace_all(if line.0.is_empty() { symbol } else { &line.0 }, "").into_owned()
}

/// clang gives `main` other names, by its signature.
fn as_written(function: &str) -> String {
    printable(if ["__original_main", "__main_argc_argv", "__main_void"].contains(&function) {
        "main"
    } else {
        function
    })
}

fn is_shallow(dwarf: &gimli::Dwarf<Section<'_>>) -> gimli::Result<bool> {
    let mut units = dwarf.units();
    while let Some(header) = units.next()? {
        let abbreviations = dwarf.abbreviations(&header)?;
        let mut entries = header.entries(&abbreviations);
        while let Some(entry) = entries.next_dfs()? {
            if entry.depth() > MAX_NESTING {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
