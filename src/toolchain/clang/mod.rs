//! C and C++, with clang and lld.

mod argument_order;
mod compile;
mod dialect;
mod driver;
mod flags;
mod id;
mod ir;
mod libc;
mod libstdcxx;
mod memory_check;
mod nan_constants;
mod project;
mod repair;
mod scan;
mod sysroot;
mod testing;
mod zeroed;
pub(super) mod zig;

pub(super) use id::c_runtime_id;
pub(super) use libc::name as libc_id;
pub(super) use libstdcxx::{download as libstdcxx_download, name as libstdcxx_id};
pub(super) use project::CProject;
pub(crate) use scan::included_names;

use super::Language;
use super::compiler::{Compiler, Facts, HostBuild, HostPlan, Judge0Entry, TerminalSetUp};
use super::install::Store;
use super::install::download::Download;
use super::install::embedded::write_all;
use super::install::pack::Pack;
use super::module::Product;
use super::options::CompileOptions;
use super::sources::Sources;
use super::testing::{Frameworks, Harnessed};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use bstr::ByteSlice;
use flags::Flags;
use std::path::Path;
use std::process::Command;
use sysroot::Sysroot;

const LINE_MARKS: [&str; 2] = ["\n#line 1\n", "\n#line 1 \"(after the submission)\"\n"];
const TERMINAL: TerminalSetUp =
    TerminalSetUp::File("fuelgauge-terminal.c", include_str!("../../../guests/runtime/terminal.c"));

static C: Facts = Facts {
    names: &["c"],
    extensions: &["c"],
    line_marks: Some(LINE_MARKS),
    terminal_set_up: Some(TERMINAL),
    has_memory_check: true,
    judge0: Judge0Entry { ids: &[48, 49, 50, 75, 103, 104, 110], title: "C (Clang, WASI)", source_file: "main.c" },
    ..Facts::USUAL
};

static CPP: Facts = Facts {
    names: &["cpp"],
    extensions: &["cpp", "cc", "cxx", "c++"],
    absorbs: &[Language::C],
    line_marks: Some(LINE_MARKS),
    terminal_set_up: Some(TERMINAL),
    has_memory_check: true,
    judge0: Judge0Entry { ids: &[52, 53, 54, 76, 105], title: "C++ (Clang, WASI)", source_file: "main.cpp" },
    ..Facts::USUAL
};

pub(super) struct Clang(pub Language);

impl Clang {
    fn flags(&self, options: &CompileOptions) -> Result<Flags> {
        let checking =
            if options.checks_memory { [memory_check::SANITIZE, memory_check::FRONT_END].concat() } else { Vec::new() };
        Ok(Flags { checking, ..Flags::new(self.0, options)? })
    }
}

impl Compiler for Clang {
    fn facts(&self) -> &'static Facts {
        if self.0 == Language::C { &C } else { &CPP }
    }

    fn claims(&self, extension: &str, content: &[u8]) -> bool {
        // `.C` means C++ to a Unix compiler, but users of Windows also write it for `.c`.
        if extension == "C" {
            return scan::looks_like_cpp(content) == (self.0 == Language::Cpp);
        }
        self.facts().has_extension(extension)
    }

    fn is_named_by(&self, standard: &str) -> bool {
        standard.parse::<u32>().is_err() && standard.contains("++") == (self.0 == Language::Cpp)
    }

    /// clang takes any bytes in a comment or a literal.
    fn reads_other_encoding(&self, _: &[u8]) -> bool {
        true
    }

    /// A source may include itself.
    fn needs_own_name(&self, files: &Files, entry: &str) -> bool {
        included_names(files).iter().any(|name| name == entry)
    }

    fn id(&self, options: &CompileOptions) -> Result<String> {
        Ok(id::toolchain_id(&self.flags(options)?))
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok([vec![zig::NAME.to_owned()], sysroot::libraries(self.0)].concat())
    }

    fn downloads(&self) -> Result<Vec<Download>> {
        Ok([zig::download()?].into_iter().chain((self.0 == Language::Cpp).then(libstdcxx::download)).collect())
    }

    fn pack(&self, pack: &mut Pack<'_>) -> Result<()> {
        let sysroot = Sysroot::install(pack.store, self.0)?;
        memory_check::install(pack.store, &sysroot.driver)?;
        pack.add(sysroot::libraries(self.0).into_iter().chain([sysroot::runtime_name(), memory_check::name()]));
        libc::credit(pack, &sysroot.driver.zig)?;
        if self.0 == Language::Cpp { libstdcxx::credit(pack) } else { Ok(()) }
    }

    fn install(&self, store: &Store) -> Result<()> {
        let sysroot = Sysroot::install(store, self.0)?;
        if self.0 == Language::Cpp {
            sysroot.precompiled_header(store, &Flags::new(self.0, &CompileOptions::default())?)?;
        }
        Ok(())
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let units = free_sources(files);
        let mains: Vec<_> = units.iter().copied().filter(|name| has_main(files, name)).collect();
        if mains.is_empty() { units.into_iter().take(1).collect() } else { mains }
    }

    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        let mut units = free_sources(files);
        units.retain(|name| *name == entry || !has_main(files, name));
        if !units.contains(&entry) {
            units.push(entry);
        }
        units
    }

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        compile::compile(store, sources, &self.flags(options)?)
    }

    fn warnings(&self, sources: &Sources) -> Vec<String> {
        argument_order::warning(sources).into_iter().collect()
    }

    fn causes_of_slowness(&self, sources: &Sources, wasm: &[u8]) -> Vec<String> {
        let long_double = "`long double` is worked in software here. Its functions, such as `powl`, take several times \
            their native time, and under the cost models `v1` and `unit` so does its arithmetic; `double` does not";
        let long_double = scan::names_long_double(sources).then(|| long_double.to_owned());
        long_double.into_iter().chain(polling_threads(wasm)).collect()
    }

    fn frameworks(&self) -> Option<&'static dyn Frameworks> {
        Some(&testing::CFrameworks)
    }

    fn with_call(&self, function: &str, own: &Files, entry: &str) -> Result<Result<Harnessed, String>> {
        testing::with_call(self.0, function, own, entry)
    }

    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        let flags = Flags::new(self.0, build.options)?;
        write_all(build.runtime, sysroot::FOR_HOST)?;
        let mut units: Vec<_> = build.sources.units.iter().map(|(name, own)| (format!("./{name}"), *own)).collect();
        units.extend(build.as_one_region.then(|| ("../runtime/whole_program.c".into(), Language::C)));
        let mut steps = Vec::new();
        let mut link = host_compiler(build.sources.language())?;
        for (index, (name, language)) in units.iter().enumerate() {
            let mut command = host_compiler(*language)?;
            let object = format!("../{index}.o");
            command.args(flags.for_any_compiler(*language)).args(&flags.defines);
            command.args(["-I../runtime/include", "-iquote.", if *language == Language::C { "-xc" } else { "-xc++" }]);
            command.args(compile::search_flags(build.sources)).args(["-c", name, "-o", &object]);
            steps.push(command);
            link.arg(object);
        }
        link.args(["-lm", "-o"]).arg(build.executable);
        steps.push(link);
        Ok(HostPlan { steps, command_line: vec![build.executable.into()] })
    }
}

/// For a module that was linked with our libc. The linker keeps a function's name only if something can call it.
pub(super) fn polling_threads(wasm: &[u8]) -> Option<String> {
    let cause = "threads take turns here, and each runs to its end once it has begun; one that loops until another \
        has done something may never end";
    wasm.contains_str("\x0e__start_thread").then(|| cause.to_owned())
}

/// The sources that no other one includes.
fn free_sources(files: &Files) -> Vec<&str> {
    let is_source = |name, text| matches!(Language::of_file(name, text), Some(Language::C | Language::Cpp));
    let all: Vec<_> = files.iter().filter(|(name, text)| is_source(name, text)).map(|(name, _)| name).collect();
    let included = included_names(files);
    let is_free = |unit: &&str| !included.iter().any(|name| Path::new(unit).ends_with(name));
    let free: Vec<_> = all.iter().copied().filter(is_free).collect();
    if free.is_empty() { all } else { free }
}

fn has_main(files: &Files, name: &str) -> bool {
    files.get(name).is_some_and(scan::defines_main)
}

fn host_compiler(language: Language) -> Result<Command> {
    let (variable, usual) = if language == Language::C { ("CC", "cc") } else { ("CXX", "c++") };
    let line = std::env::var(variable).ok().filter(|line| !line.trim().is_empty()).unwrap_or_else(|| usual.into());
    let words = shlex::split(&line).unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| Error::Input(format!("{variable} is not a command")))?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
