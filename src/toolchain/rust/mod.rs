//! Rust, with the user's own `rustc`, a standard library built for the guest, and the C toolchain's libc.

mod library;
mod linker;
mod rustc;

use super::Language;
use super::clang::{self, CProject};
use super::compiler::{Compiler, Facts, HostBuild, HostPlan, Judge0Entry};
use super::confine::{SYSTEM_LIBRARIES, run_compiler};
use super::install::download::{Client, Download};
use super::install::embedded::write_all;
use super::install::{Store, part_name, read_file};
use super::lowering::lower;
use super::module::Product;
use super::options::CompileOptions;
use super::sources::Sources;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::model::units::Bytes;
use library::GUEST;
use regex::bytes::Regex;
use rustc::{FLAGS, Rustc};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The default first.
const EDITIONS: [&str; 4] = ["2021", "2015", "2018", "2024"];
const SUBMISSION: &[&str] = &["--crate-name=main", "--crate-type=bin", "--color=never", "--cfg=ONLINE_JUDGE"];
/// The unstable option that our target needs would otherwise let a submission use nightly features.
const FOR_GUEST: &[&str] = &["-Zallow-features=", "-Cdebuginfo=line-tables-only", "-Clink-self-contained=no"];

static MAIN: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"(?m)^(?:pub\s+)?fn\s+main\s*\("));
/// The declaration of a variadic function of C's, such as `printf`.
static VARIADIC: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"\bfn\s+\w*printf\s*\([^()]*\.\.\.\s*\)"));

static FACTS: Facts = Facts {
    names: &["rust"],
    extensions: &["rs"],
    last_words: Some(
        r"(?m)^thread '.*panicked at (?:(?<file>[^/\n].*):(?<line>\d+):\d+|/.*):\n(?<what>.*)\n(?:.*\n){0,4}\z",
    ),
    judge0: Judge0Entry { ids: &[73, 108], title: "Rust (WASI)", source_file: "main.rs" },
    ..Facts::USUAL
};

pub(super) struct Rust;

impl Compiler for Rust {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn is_named_by(&self, standard: &str) -> bool {
        standard.parse::<u32>().is_ok()
    }

    fn id(&self, options: &CompileOptions) -> Result<String> {
        let edition = edition(options)?;
        let rustc = Rustc::find()?;
        let kind = format!("rustc-{}-{edition}{}", rustc.release(), options.optimization.flag());
        let recipe = [library::name(rustc), clang::c_runtime_id(), SUBMISSION.concat(), FOR_GUEST.concat()];
        let other_linker = (!rustc.has_own_linker).then(|| clang::zig::NAME.to_owned());
        Ok(part_name(&kind, recipe.into_iter().chain(other_linker)))
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok([Language::C.compiler().parts()?, vec![library::name(Rustc::find()?)]].concat())
    }

    fn downloads(&self) -> Result<Vec<Download>> {
        let of_library = Download::new(library::name(Rustc::find()?), Client::Cargo);
        Ok(Language::C.compiler().downloads()?.into_iter().chain([of_library]).collect())
    }

    fn install(&self, store: &Store) -> Result<()> {
        let rustc = Rustc::find()?;
        Language::C.compiler().install(store)?;
        library::install(store, rustc).map(drop)
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        Language::Rust.files(files).filter(|(_, source)| MAIN.is_match(source)).map(|(name, _)| name).collect()
    }

    fn units<'a>(&self, _: &'a Files, entry: &'a str) -> Vec<&'a str> {
        vec![entry]
    }

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        self.install(store)?;
        let product = build(store, sources, options)?;
        // A rejection is the source's fault only if a program that is known to be right still builds.
        if product.wasm.is_none() {
            build(store, &Sources::lone(Language::Rust, "fn main() {}")?, options)?.proves_sound(store)?;
        }
        Ok(product)
    }

    fn warnings(&self, sources: &Sources) -> Vec<String> {
        let place = Language::Rust.files(&sources.files).find_map(|(name, source)| {
            Some((name, source[..VARIADIC.find(source)?.start()].split(|&byte| byte == b'\n').count()))
        });
        let advice = "C's variadic functions read 8 bytes for each argument here; cast narrower integers to `i64`";
        place.map(|(name, line)| format!("{name}:{line}: {advice}")).into_iter().collect()
    }

    fn causes_of_slowness(&self, _: &Sources, wasm: &[u8]) -> Vec<String> {
        clang::polling_threads(wasm).into_iter().collect()
    }

    fn answer_if_helper(&self) {
        linker::link_if_asked();
    }

    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        write_all(build.runtime, GUEST)?;
        let mut library = Command::new(Rustc::find()?.path());
        let mut program = Command::new(Rustc::find()?.path());
        library.args(["--edition=2021", "--crate-type=rlib", "-O"]).arg(build.runtime.join(GUEST[0].0));
        library.arg("--out-dir").arg(build.runtime);
        program.args(user_flags(build.sources, build.options)?).arg("-L").arg(build.runtime);
        program.arg("-o").arg(build.executable);
        Ok(HostPlan { steps: vec![library, program], command_line: vec![build.executable.into()] })
    }
}

fn edition(options: &CompileOptions) -> Result<&str> {
    let edition = options.standard.as_deref().unwrap_or(EDITIONS[0]);
    let unknown = || Error::Input(format!("{edition:?} is not an edition of Rust: use one of {}", EDITIONS.join(", ")));
    EDITIONS.contains(&edition).then_some(edition).ok_or_else(unknown)
}

fn user_flags(sources: &Sources, options: &CompileOptions) -> Result<Vec<String>> {
    let chosen = [
        format!("--edition={}", edition(options)?),
        format!("-Copt-level={}", &options.optimization.flag()[2..]),
        "--extern=fuelgauge".into(),
        "--remap-path-prefix=./=".into(),
        format!("./{}", sources.entry),
    ];
    Ok(SUBMISSION.iter().map(|&flag| flag.to_owned()).chain(chosen).collect())
}

fn build(store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
    let rustc = Rustc::find()?;
    let scratch = store.home.scratch()?;
    let work = scratch.path();
    let folder = sources.write_in(work)?;
    let library = store.folder.join(library::name(rustc));
    let output = work.join("main.wasm");
    let mut command = Command::new(rustc.path());
    command.current_dir(&folder).env_clear().env("TMPDIR", work).env("PATH", "");
    command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    Rustc::aim_at_guest(&mut command, &library).args(FLAGS).args(FOR_GUEST);
    command.arg(format!("--remap-path-prefix={}=", folder.display()));
    command.args(user_flags(sources, options)?).arg("-L").arg(&library).arg("-o").arg(&output);
    let c_project = CProject::new(store, work)?;
    for argument in c_project.linker_arguments() {
        command.arg("-C").arg(["link-arg=".as_ref(), argument.as_os_str()].into_iter().collect::<std::ffi::OsString>());
    }
    let mut readable = SYSTEM_LIBRARIES.map(PathBuf::from).to_vec();
    readable.extend(["bin", "lib"].map(|it| rustc.sysroot.join(it)));
    if !rustc.has_own_linker {
        readable.push(linker::substitute(&mut command, &c_project.compiler())?);
    }
    let exit = run_compiler(store, &mut command, &readable, work, &[1])?;
    if ["error: could not write", "error: failed to write", "LLVM ERROR"].iter().any(|it| exit.messages.starts_with(it))
    {
        return Err(Error::Host(format!("rustc failed: {}", exit.messages.lines().next().unwrap_or_default())));
    }
    let wasm = exit.accepted.then(|| lower(&read_file(&output)?, Bytes(0))).transpose()?;
    // The linker's command line names this run's own folder.
    let lines = exit.messages.split_inclusive('\n').filter(|line| !line.contains("\"-flavor\""));
    Product::linked(wasm, lines.collect::<String>().replace(&*work.to_string_lossy(), "."))
}
