//! One submission through the confined compiler and linker.

use super::flags::{ASSEMBLE, Flags, LINK, TARGET};
use super::sysroot::{MAIN_FORMS, Sysroot};
use super::{scan, zeroed};
use crate::child::{self, Bounds};
use crate::error::{During, Error, Result};
use crate::files::{Files, read_at_most};
use crate::sandbox::{LIBRARY_PREFIX, MAX_MODULE};
use crate::toolchain::confine::confine;
use crate::toolchain::install::{Store, write_file};
use crate::toolchain::language::Language;
use crate::toolchain::module::Product;
use crate::toolchain::submission::Sources;
use crate::units::Bytes;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const BOUNDS: Bounds = Bounds { cpu_time: Duration::from_secs(60), memory: Bytes::gib(2), file_size: MAX_MODULE };
const ASSEMBLY: &str = "unit.s";
/// What LLVM says, with the exit code of a plain error, when the fault is the host's.
const HOST_FAULTS: [&str; 4] = ["LLVM ERROR: ", "IO failure on output stream", "failed to write", "failed to open"];

struct Workshop<'a> {
    store: &'a Store,
    flags: &'a Flags,
    sysroot: Sysroot,
    header: Option<PathBuf>,
}

struct Verdict {
    accepted: bool,
    messages: String,
}

pub(in crate::toolchain) fn compile(store: &Store, sources: &Sources, flags: &Flags) -> Result<Product> {
    let language = sources.language();
    let sysroot = Sysroot::install(store, language)?;
    let wants_header = sources.units.iter().any(|unit| starts_with_whole_library(sources, unit, flags));
    let header = wants_header.then(|| sysroot.precompiled_header(store, flags)).transpose()?;
    let workshop = Workshop { store, flags, sysroot, header };
    let product = workshop.build(sources, language)?;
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
        let (work, folder) = (scratch.path(), scratch.path().join("source"));
        sources.files.iter().try_for_each(|(name, content)| write_file(&folder.join(name), content))?;
        let (mut objects, mut diagnostics) = (Vec::new(), String::new());
        for (index, unit) in sources.units.iter().enumerate() {
            let mut command = self.sysroot.clang(unit.1, self.flags, work);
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
            let runtime =
                [&format!("start-{language}.o"), "malloc.o", "setjmp.o", "tags.o", "regions.a", &format!("{form}.a")];
            let mut command = self.sysroot.zig.command("wasm-ld", work);
            command.args(LINK).args(["-o", "main.wasm"]).args(objects);
            command.args(runtime.map(|name| self.sysroot.runtime.join(name)));
            let mut verdict = self.run(command.args(&self.sysroot.archives), work)?;
            if !verdict.messages.contains("(call_main.o)") {
                verdict.messages =
                    verdict.messages.replace("__main_argc_argv", "main").replace("__original_main", "main");
                return Ok(verdict);
            }
        }
        Ok(Verdict { accepted: false, messages: "error: the program has no `main` function\n".into() })
    }

    fn run(&self, command: &mut Command, work: &Path) -> Result<Verdict> {
        confine(command, &self.store.folder, work)?;
        let ended = child::run(command.stdin(Stdio::null()).stdout(child::temporary_file()?), BOUNDS)?;
        // A line about the source is indented, or has a place before its `error:`.
        let blames_host = |line: &str| {
            let words = ["fatal error: ", "wasm-ld: ", "error: ", "error in backend: "]
                .iter()
                .fold(line, |rest, it| rest.trim_start_matches(it));
            HOST_FAULTS.iter().any(|fault| words.starts_with(fault)) && !words.contains(": error: ")
        };
        if !matches!(ended.status.code(), Some(0 | 1)) || ended.messages.lines().any(blames_host) {
            return Err(Error::Host(format!("the compiler crashed or passed its limits, which are {BOUNDS}")));
        }
        let messages = ended.messages.replace(&*self.store.folder.to_string_lossy(), LIBRARY_PREFIX);
        Ok(Verdict { accepted: ended.status.success(), messages: without_leading_dots(&messages) })
    }

    /// A rejection is the source's fault only if the toolchain can still build a program that is known to be right.
    fn check_toolchain(&self, language: Language) -> Result<()> {
        let source = match (language, &self.header) {
            (Language::C, _) => "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n",
            (_, None) => "#include <new>\nint main() { delete new int; }\n",
            (_, Some(_)) => "#include <bits/stdc++.h>\nint main() { delete new int; }\n",
        };
        let mut files = Files::new();
        files.insert("check", source)?;
        let sources = Sources { files, units: vec![("check".into(), language)], renamed: None };
        let product = self.build(&sources, language)?;
        if product.wasm.is_some() {
            return Ok(());
        }
        Err(Error::Toolchain(format!(
            "the toolchain is damaged ({}): remove {}, and it will be installed again",
            product.diagnostics.lines().find(|line| line.contains("error")).unwrap_or_default(),
            self.store.folder.display()
        )))
    }
}

fn without_leading_dots(messages: &str) -> String {
    let plain =
        |line: &str| line.trim_start_matches("./").replacen("In file included from ./", "In file included from ", 1);
    messages.split_inclusive('\n').map(plain).collect()
}
