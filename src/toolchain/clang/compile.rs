//! One submission through the confined compiler and linker.

use super::flags::{ASSEMBLE, Flags, LINK, TARGET};
use super::sysroot::{MAIN_FORMS, Sysroot};
use super::{dialect, repair, scan, zeroed};
use crate::error::{During, Result};
use crate::files::read_at_most;
use crate::sandbox::MAX_MODULE;
use crate::toolchain::confine::{BOUNDS, Verdict, crashed, run_compiler};
use crate::toolchain::install::{Store, write_file};
use crate::toolchain::language::Language;
use crate::toolchain::module::Product;
use crate::toolchain::submission::Sources;
use std::path::{Path, PathBuf};
use std::process::Command;

const ASSEMBLY: &str = "unit.s";
/// What LLVM says, with the exit code of a plain error, when the fault is the host's.
const HOST_FAULTS: [&str; 4] = ["LLVM ERROR: ", "IO failure on output stream", "failed to write", "failed to open"];

struct Workshop<'a> {
    store: &'a Store,
    flags: &'a Flags,
    sysroot: Sysroot,
    dialect: PathBuf,
    header: Option<PathBuf>,
}

pub(in crate::toolchain) fn compile(store: &Store, sources: &Sources, flags: &Flags) -> Result<Product> {
    let language = sources.language();
    let sysroot = Sysroot::install(store, language)?;
    let wants_header = sources.units.iter().any(|unit| starts_with_whole_library(sources, unit, flags));
    let header = wants_header.then(|| sysroot.precompiled_header(store, flags)).transpose()?;
    let workshop = Workshop { store, flags, dialect: dialect::install(store, &sysroot.zig)?, sysroot, header };
    let product = repair::build(sources, |sources| workshop.build(sources, language))?;
    if product.wasm.is_none() {
        Workshop { flags: &flags.without_macros(), ..workshop }.check_toolchain(language)?;
    }
    Ok(product)
}

fn starts_with_whole_library(sources: &Sources, (name, language): &(String, Language), flags: &Flags) -> bool {
    let is_first = || sources.files.get(name).is_some_and(scan::starts_with_whole_library);
    *language == Language::Cpp && !flags.may_steer_headers() && is_first()
}

impl Workshop<'_> {
    fn build(&self, sources: &Sources, language: Language) -> Result<Product> {
        let scratch = self.store.home.scratch()?;
        let (work, folder) = (scratch.path(), sources.write_in(scratch.path())?);
        let (mut objects, mut diagnostics) = (Vec::new(), String::new());
        for (index, unit) in sources.units.iter().enumerate() {
            let mut command = self.sysroot.clang(&self.dialect, unit.1, self.flags, work);
            if let Some(header) = self.header.as_ref().filter(|_| starts_with_whole_library(sources, unit, self.flags))
            {
                command.arg("-include-pch").arg(header);
            }
            let object = format!("unit-{index}.o");
            // The leading `./` keeps a name that starts with `-` or `@` from being read as an option.
            command.args(&self.flags.defines).args(["-iquote", ".", "-S", &format!("./{}", unit.0)]);
            let mut verdict = self.run(command.args(["-o", &format!("../{ASSEMBLY}")]).current_dir(&folder), work)?;
            if verdict.accepted {
                diagnostics += &verdict.messages;
                verdict = self.assemble(&object, work)?;
            }
            diagnostics += &verdict.messages;
            if !verdict.accepted {
                return Ok(Product { wasm: None, diagnostics });
            }
            objects.push(object);
        }
        let mut verdict = self.link(&objects, language, work)?;
        for (object, (name, _)) in objects.iter().zip(&sources.units) {
            verdict.messages =
                verdict.messages.replace(&format!("{object}:"), object).replace(object, &format!("{name}:"));
        }
        let wasm = verdict.accepted.then(|| read_at_most(&work.join("main.wasm"), MAX_MODULE)).transpose()?;
        Ok(Product { wasm, diagnostics: diagnostics + &verdict.messages })
    }

    fn assemble(&self, object: &str, work: &Path) -> Result<Verdict> {
        let (assembly, large_arrays) = zeroed::shrink(&read_at_most(&work.join(ASSEMBLY), BOUNDS.file_size)?);
        write_file(&work.join(ASSEMBLY), &assembly)?;
        let mut command = self.sysroot.zig.command("clang", work);
        let verdict = self.run(command.args(TARGET).args(ASSEMBLE).args([ASSEMBLY, "-o", object]), work)?;
        if verdict.accepted && !zeroed::restore(&work.join(object), &large_arrays).during("rewrite", object)? {
            return Ok(Verdict { accepted: false, messages: "error: the global arrays take more than 4 GiB\n".into() });
        }
        Ok(verdict)
    }

    /// Tries each form of `main`, until the linker has no complaint about it.
    fn link(&self, objects: &[String], language: Language, work: &Path) -> Result<Verdict> {
        for form in MAIN_FORMS {
            let mut command = self.sysroot.zig.command("wasm-ld", work);
            command.args(LINK).args(["-o", "main.wasm"]).args(objects);
            command
                .arg(self.sysroot.runtime.join(format!("start-{language}.o")))
                .arg(self.dialect.join(dialect::ARCHIVE));
            let mut verdict = self.run(command.args(self.sysroot.linked(form)), work)?;
            if !verdict.messages.contains("(call_main.o)") {
                verdict.messages =
                    verdict.messages.replace("__main_argc_argv", "main").replace("__original_main", "main");
                return Ok(verdict);
            }
        }
        Ok(Verdict { accepted: false, messages: "error: the program has no `main` function\n".into() })
    }

    fn run(&self, command: &mut Command, work: &Path) -> Result<Verdict> {
        let verdict = run_compiler(self.store, command, &[], work, &[1])?;
        // A line about the source is indented, or has a place before its `error:`.
        let blames_host = |line: &str| {
            let words = ["fatal error: ", "wasm-ld: ", "error: ", "error in backend: "]
                .iter()
                .fold(line, |rest, it| rest.trim_start_matches(it));
            HOST_FAULTS.iter().any(|fault| words.starts_with(fault)) && !words.contains(": error: ")
        };
        if verdict.messages.lines().any(blames_host) { Err(crashed()) } else { Ok(verdict) }
    }

    /// A rejection is the source's fault only if the toolchain can still build a program that is known to be right.
    fn check_toolchain(&self, language: Language) -> Result<()> {
        let source = match (language, &self.header) {
            (Language::C, _) => "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n",
            (_, None) => "#include <new>\nint main() { delete new int; }\n",
            (_, Some(_)) => "#include <bits/stdc++.h>\nint main() { delete new int; }\n",
        };
        self.build(&Sources::lone(language, source)?, language)?.proves_sound(self.store)
    }
}
