//! One submission through the confined compiler and linker.

use super::driver::adapt_file;
use super::flags::{ASSEMBLE, Flags};
use super::sysroot::{MAIN_FORMS, Sysroot};
use super::{memory_check, nan_constants, repair, scan, zeroed};
use crate::model::error::{During, Result};
use crate::model::files::read_at_most;
use crate::model::units::Bytes;
use crate::toolchain::Language;
use crate::toolchain::confine::{BOUNDS, CompilerExit, crashed, run_compiler};
use crate::toolchain::install::{Store, read_file, write_file};
use crate::toolchain::lowering::{MAX_STATIC_DATA, lower};
use crate::toolchain::module::Product;
use crate::toolchain::sources::Sources;
use std::path::{Path, PathBuf};
use std::process::Command;

const IR: &str = "unit.ll";
const ASSEMBLY: &str = "unit.s";
const LINKED: &str = "main.wasm";
/// What LLVM says, with the exit code of a plain error, when the fault is the host's.
const HOST_FAULTS: [&str; 4] = ["LLVM ERROR: ", "IO failure on output stream", "failed to write", "failed to open"];

/// What stays the same from one attempt at building a submission to the next.
struct Builder<'a> {
    store: &'a Store,
    flags: &'a Flags,
    sysroot: Sysroot,
    header: Option<PathBuf>,
}

/// The bytes of a program's large zeroed arrays.
#[derive(Default)]
struct LargeArrays {
    in_objects: u64,
    /// Those that no guest could hold. The linker is not shown their size.
    omitted: u64,
}

pub(in crate::toolchain) fn compile(store: &Store, sources: &Sources, flags: &Flags) -> Result<Product> {
    let language = sources.language();
    let sysroot = Sysroot::install(store, language)?;
    let wants_header = sources.units.iter().any(|unit| starts_with_whole_library(sources, unit, flags));
    let header = wants_header.then(|| sysroot.precompiled_header(store, flags)).transpose()?;
    let builder = Builder { store, flags, sysroot, header };
    let product = repair::build(sources, |sources| builder.build(sources))?;
    if product.wasm.is_none() {
        Builder { flags: &flags.without_macros(), ..builder }.check_toolchain(language)?;
    }
    Ok(product)
}

/// Has headers found in any of the submission's folders, as in a project with an `include` beside its `src`.
pub(super) fn search_flags(sources: &Sources) -> Vec<String> {
    // After the libraries' folders, a header of the submission's cannot take the place of a standard one.
    sources.header_folders().into_iter().map(|folder| format!("-idirafter./{folder}")).collect()
}

fn starts_with_whole_library(sources: &Sources, (name, language): &(String, Language), flags: &Flags) -> bool {
    let is_first = || sources.files.get(name).is_some_and(scan::starts_with_whole_library);
    *language == Language::Cpp && !flags.may_steer_headers() && is_first()
}

impl Builder<'_> {
    fn build(&self, sources: &Sources) -> Result<Product> {
        let scratch = self.store.home.scratch()?;
        let work = scratch.path();
        let folder = sources.write_in(work)?;
        let mut objects = Vec::new();
        let mut diagnostics = String::new();
        let mut large_arrays = LargeArrays::default();
        for (index, unit) in sources.units.iter().enumerate() {
            let object = format!("unit-{index}.o");
            let mut passes = |exit: CompilerExit| {
                diagnostics += &exit.messages;
                exit.accepted
            };
            let is_compiled = passes(self.translate_to_ir(sources, unit, &folder, work)?)
                && (!self.flags.checks_memory() || passes(self.add_memory_checks(work)?))
                && passes(self.generate_assembly(work)?)
                && passes(self.assemble(&object, &mut large_arrays, work)?);
            if !is_compiled {
                return Ok(Product { wasm: None, diagnostics });
            }
            objects.push(object);
        }
        let mut exit = self.link(&objects, work)?;
        for (object, (name, _)) in objects.iter().zip(&sources.units) {
            exit.messages = exit.messages.replace(&format!("{object}:"), object).replace(object, &format!("{name}:"));
        }
        let lowered = || lower(&read_file(&work.join(LINKED))?, Bytes(large_arrays.omitted));
        Ok(Product { wasm: exit.accepted.then(lowered).transpose()?, diagnostics: diagnostics + &exit.messages })
    }

    fn translate_to_ir(
        &self,
        sources: &Sources,
        unit: &(String, Language),
        folder: &Path,
        work: &Path,
    ) -> Result<CompilerExit> {
        let (name, language) = unit;
        let mut command = self.sysroot.front_end(*language, self.flags, work);
        if let Some(header) = self.header.as_ref().filter(|_| starts_with_whole_library(sources, unit, self.flags)) {
            command.arg("-include-pch").arg(header);
        }
        if self.flags.checks_memory() {
            command.args(["-Xclang", "-disable-llvm-passes"]);
        }
        command.args(["-iquote", "."]).args(search_flags(sources));
        // The leading `./` keeps a name that starts with `-` or `@` from being read as an option.
        command.args(&self.flags.defines).args(["-S", "-emit-llvm", &format!("./{name}")]);
        self.run(command.args(["-o", &format!("../{IR}")]).current_dir(folder), work)
    }

    /// Optimizes the IR too, which the front end has then left undone.
    fn add_memory_checks(&self, work: &Path) -> Result<CompilerExit> {
        memory_check::before_sanitizer(&work.join(IR))?;
        let mut command = self.sysroot.driver.back_end(work);
        command.arg(self.flags.optimization.flag()).args(memory_check::SANITIZE).args([
            "-S",
            "-emit-llvm",
            IR,
            "-o",
            IR,
        ]);
        let exit = self.run(&mut command, work)?;
        memory_check::after_sanitizer(&work.join(IR)).map(|()| exit)
    }

    /// The IR is already optimized.
    fn generate_assembly(&self, work: &Path) -> Result<CompilerExit> {
        adapt_file(&work.join(IR))?;
        let mut command = self.sysroot.driver.back_end(work);
        command.args([self.flags.optimization.flag(), "-Xclang", "-disable-llvm-passes", "-S", IR, "-o", ASSEMBLY]);
        self.run(&mut command, work)
    }

    fn assemble(&self, object: &str, large_arrays: &mut LargeArrays, work: &Path) -> Result<CompilerExit> {
        let assembly = read_at_most(&work.join(ASSEMBLY), BOUNDS.file_size)?;
        let (assembly, sizes) = zeroed::shrink(&nan_constants::spell_as_integers(&assembly));
        write_file(&work.join(ASSEMBLY), &assembly)?;
        let exit = self.run(self.sysroot.driver.clang(work).args(ASSEMBLE).args([ASSEMBLY, "-o", object]), work)?;
        let total = sizes.iter().fold(0, |sum, &size| u64::saturating_add(sum, size));
        if total > MAX_STATIC_DATA.0 - large_arrays.in_objects {
            large_arrays.omitted = large_arrays.omitted.saturating_add(total);
        } else if exit.accepted {
            large_arrays.in_objects += total;
            zeroed::restore(&work.join(object), &sizes).during("rewrite", object)?;
        }
        Ok(exit)
    }

    /// Tries each form of `main`, until the linker has no complaint about it.
    fn link(&self, objects: &[String], work: &Path) -> Result<CompilerExit> {
        for form in MAIN_FORMS {
            let mut command = self.sysroot.linker(work);
            command.args(["-o", LINKED]).args(objects).arg(self.sysroot.entry_point());
            if self.flags.checks_memory() {
                command.args(memory_check::linker_arguments(self.store, &self.sysroot.driver)?);
                command.args(self.sysroot.linked_without_allocator(form));
            } else {
                command.args(self.sysroot.linked(form));
            }
            let mut exit = self.run(&mut command, work)?;
            if !exit.messages.contains("(call_main.o)") {
                exit.messages = exit.messages.replace("__main_argc_argv", "main").replace("__original_main", "main");
                return Ok(exit);
            }
        }
        Ok(CompilerExit { accepted: false, messages: "error: the program has no `main` function\n".into() })
    }

    fn run(&self, command: &mut Command, work: &Path) -> Result<CompilerExit> {
        let exit = run_compiler(self.store, command, &[], work, &[1])?;
        // A line about the source is indented, or has a place before its `error:`.
        let blames_host = |line: &str| {
            let words = ["fatal error: ", "wasm-ld: ", "error: ", "error in backend: "]
                .iter()
                .fold(line, |rest, it| rest.trim_start_matches(it));
            HOST_FAULTS.iter().any(|fault| words.starts_with(fault)) && !words.contains(": error: ")
        };
        // The IR is ours to get right, whatever the source says.
        let blames_tool = |line: &str| blames_host(line) || line.starts_with(&format!("{IR}:"));
        if exit.messages.lines().any(blames_tool) { Err(crashed(&exit.messages)) } else { Ok(exit) }
    }

    /// A rejection is the source's fault only if the toolchain can still build a program that is known to be right.
    fn check_toolchain(&self, language: Language) -> Result<()> {
        let source = match (language, &self.header) {
            (Language::C, _) => "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n",
            (_, None) => "#include <new>\nint main() { delete new int; }\n",
            (_, Some(_)) => "#include <bits/stdc++.h>\nint main() { delete new int; }\n",
        };
        self.build(&Sources::lone(language, source)?)?.proves_sound(self.store)
    }
}
