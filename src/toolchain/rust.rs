//! Rust, with the user's own `rustc`, a standard library built for the guest, and the C toolchain's libc.

use super::clang::{self, CProject};
use super::compiler::{Compiler, HostBuild, HostPlan};
use super::confine::run_compiler;
use super::download;
use super::embedded::{Embedded, embedded, texts, write_all};
use super::install::{Store, files_below, output_of, part_name, read_file, run_step};
use super::language::Language;
use super::module::Product;
use super::submission::{CompileOptions, Sources};
use crate::error::{During, Error, Result};
use crate::files::Files;
use crate::sandbox::LIBRARY_PREFIX;
use regex::bytes::Regex;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const TARGET: &str = "wasm32-wasip1";
/// The default first.
const EDITIONS: [&str; 4] = ["2021", "2015", "2018", "2024"];
const FLAGS: &[&str] = &["-Cpanic=abort", "-Ccodegen-units=1", "-Ctarget-feature=+bulk-memory,+nontrapping-fptoint"];
const SUBMISSION: &[&str] = &["--crate-name=main", "--crate-type=bin", "--color=never", "--cfg=ONLINE_JUDGE"];
const GUEST: Embedded = embedded!["rust/fuelgauge.rs"];
const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";
/// For a `rustc` that did not come with rustup: its version, the package with its library's source, and the checksum.
const PINNED_SOURCE: [&str; 3] =
    ["1.95.0", "rust-src=1.95.0=unix_1", "a7b1e29ef7ed01394b4df8a74dc26a75b51107cad1a9a3140b784ae12e78c97e"];
/// What a dynamically linked program needs in order to start.
const SYSTEM_LIBRARIES: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"];

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^(?:pub\s+)?fn\s+main\s*\(").expect("a valid pattern"));
static POINTER_SIZED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\bisize\b|usize\s*=\s*(?:[\d_]{9}|1\s*<<\s*[3-6]\d)|[\d_]{9}usize").expect("a valid pattern")
});

pub(super) struct Rust;

struct Rustc {
    version: String,
    sysroot: PathBuf,
}

/// rustup would obey a file in the current folder, which may be a submission's. So it is asked from the root.
fn rustc() -> Result<&'static Rustc> {
    static FOUND: LazyLock<Option<Rustc>> = LazyLock::new(|| {
        let ask = |question| output_of("ask rustc", Command::new("rustc").arg(question).current_dir("/")).ok();
        Some(Rustc { version: ask("--version")?, sysroot: ask("--print=sysroot")?.into() })
    });
    FOUND.as_ref().ok_or_else(|| Error::Toolchain("rustc and cargo are needed for Rust: install them".into()))
}

impl Rustc {
    fn release(&self) -> &str {
        self.version.split(' ').nth(1).unwrap_or_default()
    }

    fn path(&self) -> PathBuf {
        self.sysroot.join("bin/rustc").with_extension(std::env::consts::EXE_EXTENSION)
    }

    fn library_name(&self) -> String {
        part_name("libstd", [self.version.as_str()].into_iter().chain(FLAGS.iter().copied()).chain(texts(GUEST)))
    }
}

impl Compiler for Rust {
    fn id(&self, options: &CompileOptions) -> Result<String> {
        let (edition, rustc) = (edition(options)?, rustc()?);
        let kind = format!("rustc-{}-{edition}{}", rustc.release(), options.optimization.flag());
        Ok(part_name(&kind, [rustc.library_name(), clang::c_runtime_id(), SUBMISSION.concat()]))
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok([Language::C.compiler().parts()?, vec![rustc()?.library_name()]].concat())
    }

    fn install(&self, store: &Store) -> Result<()> {
        let rustc = rustc()?;
        Language::C.compiler().install(store)?;
        store.part(&rustc.library_name(), |draft| build_library(store, rustc, draft)).map(drop)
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
            Some((name, source[..POINTER_SIZED.find(source)?.start()].split(|&byte| byte == b'\n').count()))
        });
        let advice = "`usize` and `isize` have 32 bits here, not 64; for large values use `u64` and `i64`";
        place.map(|(name, line)| format!("{name}:{line}: {advice}")).into_iter().collect()
    }

    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        write_all(build.runtime, GUEST)?;
        let [mut library, mut program] = [Command::new(rustc()?.path()), Command::new(rustc()?.path())];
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
    let (rustc, scratch) = (rustc()?, store.home.scratch()?);
    let (work, folder) = (scratch.path(), sources.write_in(scratch.path())?);
    let (library, output) = (store.folder.join(rustc.library_name()), work.join("main.wasm"));
    let mut command = Command::new(rustc.path());
    command.current_dir(&folder).env_clear().env("TMPDIR", work).env("PATH", "");
    command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    command.args(["--target", TARGET, "-Cdebuginfo=line-tables-only", "-Clink-self-contained=no"]).args(FLAGS);
    command.arg(format!("--remap-path-prefix={}=", folder.display()));
    command.args(user_flags(sources, options)?).arg("-L").arg(&library).arg("-o").arg(&output);
    for argument in CProject::new(store, work)?.linker_arguments() {
        command.arg("-C").arg(["link-arg=".as_ref(), argument.as_os_str()].into_iter().collect::<std::ffi::OsString>());
    }
    let readable =
        SYSTEM_LIBRARIES.map(PathBuf::from).into_iter().chain(["bin", "lib"].map(|it| rustc.sysroot.join(it)));
    let verdict = run_compiler(store, &mut command, &readable.collect::<Vec<_>>(), work, &[1])?;
    if ["error: could not write", "error: failed to write", "LLVM ERROR"]
        .iter()
        .any(|it| verdict.messages.starts_with(it))
    {
        return Err(Error::Host(format!("rustc failed: {}", verdict.messages.lines().next().unwrap_or_default())));
    }
    let wasm = verdict.accepted.then(|| read_file(&output)).transpose()?;
    // The linker's command line names this run's own folder.
    let lines = verdict.messages.split_inclusive('\n').filter(|line| !line.contains("\"-flavor\""));
    Product::linked(wasm, lines.collect::<String>().replace(&*work.to_string_lossy(), "."))
}

/// The library's own workspace is built as it is, so that no name in it depends on where it lies.
fn build_library(store: &Store, rustc: &Rustc, draft: &Path) -> Result<()> {
    let scratch = store.home.scratch()?;
    let (work, source) = (scratch.path(), library_source(store, rustc, scratch.path())?);
    store.announce("building Rust's standard library", 0, 0);
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(dirs::home_dir()?.join(".cargo"))).unwrap_or_default();
    let mut flags: Vec<_> = FLAGS.iter().map(|&flag| flag.to_owned()).collect();
    flags.extend(["-Zforce-unstable-if-unmarked".into(), format!("--remap-path-prefix=={LIBRARY_PREFIX}/rust/")]);
    flags.push(format!("--remap-path-prefix={}={LIBRARY_PREFIX}/rust", source.display()));
    let cargo = |task: &str| {
        let mut command = Command::new("cargo");
        command.current_dir(work).env("RUSTC_BOOTSTRAP", "1").env("RUSTC", rustc.path()).env("RUSTC_WRAPPER", "");
        command
            .args([task, "--quiet", "--locked", "--target", TARGET, "--manifest-path"])
            .arg(source.join("Cargo.toml"));
        command
    };
    run_step("download what Rust's library needs", &mut cargo("fetch"))?;
    for mirror in walkdir::WalkDir::new(cargo_home.join("registry/src")).min_depth(1).max_depth(1).into_iter().flatten()
    {
        flags.push(format!("--remap-path-prefix={}={LIBRARY_PREFIX}/crates", mirror.path().display()));
    }
    let mut build = cargo("build");
    build.args(["--release", "--package=std", "--target-dir=target", "--config=profile.release.debug=false"]);
    run_step("build Rust's library", build.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    let built = work.join("target").join(TARGET);
    for name in files_below(&built)?.iter().filter(|name| name.ends_with(".rlib") || name.ends_with(".rmeta")) {
        let file = draft.join(name.rsplit('/').next().unwrap_or(name));
        std::fs::rename(built.join(name), file).during("move", built.join(name))?;
    }
    // The `libc` crate asks for this by name. The real one is given by its path.
    super::install::write_file(&draft.join("libc.a"), b"!<arch>\n")?;
    write_all(work, GUEST)?;
    let mut command = Command::new(rustc.path());
    command.current_dir(work).args(["--edition=2021", "--crate-type=rlib", "-O", "--target", TARGET, GUEST[0].0]);
    command.args(FLAGS).arg(format!("--remap-path-prefix={}={LIBRARY_PREFIX}", work.display()));
    run_step("build the guest runtime", command.arg("-L").arg(draft).arg("--out-dir").arg(draft))
}

fn library_source(store: &Store, rustc: &Rustc, work: &Path) -> Result<PathBuf> {
    let own = rustc.sysroot.join(LIBRARY_SOURCE);
    store.announce("downloading the source of Rust's library", 0, 0);
    let add =
        || run_step("add rust-src", Command::new("rustup").args(["component", "add", "rust-src"]).current_dir("/"));
    if own.is_dir() || (add().is_ok() && own.is_dir()) {
        return Ok(own);
    }
    if rustc.release() != PINNED_SOURCE[0] {
        return Err(Error::Toolchain(
            "the source of Rust's library is needed: run `rustup component add rust-src`".into(),
        ));
    }
    Ok(download::conda(store, PINNED_SOURCE[1], PINNED_SOURCE[2], work)?.join(LIBRARY_SOURCE))
}
