//! Go. Its compiler and linker are run directly, against a library that set-up has built, so they can be confined.

use super::Language;
use super::compiler::{Compiler, Facts, HostBuild, HostPlan, Judge0Entry};
use super::confine::run_compiler;
use super::install::download::{Client, CondaPackage, Download};
use super::install::embedded::{Embedded, embedded, texts};
use super::install::{Store, files_below, output_of, part_name, read_file, write_file};
use super::module::Product;
use super::options::{CompileOptions, Optimization};
use super::sources::Sources;
use crate::model::error::{During, Error, Result};
use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use regex::bytes::Regex;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const NAME: &str = "go-1.26.3";
const LANGUAGE_VERSION: &str = "-lang=go1.26";
const PINS: [Pin; 2] = [
    Pin {
        host: ("linux", "x86_64"),
        tools_folder: "linux_amd64",
        package: CondaPackage {
            platform: "linux-64",
            specification: "go=1.26.3=h1a1113d_0",
            digest: "79ca91d63d14f0eb151a6e3e199b880e277e8485083f7001321b6c3178f877da",
        },
    },
    Pin {
        host: ("windows", "x86_64"),
        tools_folder: "windows_amd64",
        package: CondaPackage {
            platform: "win-64",
            specification: "go=1.26.3=h5588389_0",
            digest: "90447e9201b8f8332c89ea7507bd57474945fc69a9416cf361cb004acc714162",
        },
    },
];
/// The standard library, less what needs a network or serves Go's own tools.
const PACKAGES: &str = "bufio bytes cmp container/... context crypto/md5 crypto/rand crypto/sha1 crypto/sha256 \
    encoding/... errors flag fmt hash/... index/... io/... iter log maps math/... os path/... reflect regexp runtime \
    runtime/debug runtime/pprof slices sort strconv strings sync/... text/... time unicode/... unique fuelgauge";
const GUEST: Embedded = embedded!["go/fuelgauge.go"];
/// Tells the user's files from the library's in a stack trace.
const OWN_FOLDER: &str = "submission";
const TARGET: [(&str, &str); 3] = [("GOOS", "wasip1"), ("GOARCH", "wasm"), ("GOROOT", "/go")];

static MAIN: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"(?m)^func\s+main\s*\("));
static IMPORTS: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r#"(?m)^import\s*(?:\([^)]*\)|[\w.]*\s*"[^"]*")"#));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r#""([\w./-]+)""#));
static MODULE: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r"(?m)^module\s+(\w[\w-]*(?:[./][\w-]+)*)"));

static FACTS: Facts = Facts {
    names: &["go", "golang"],
    extensions: &["go"],
    last_words: Some(
        r"(?m)^(?:panic|fatal error): (?:runtime error: )?(?<what>.*)\n(?:(?:.*\n)*?(?<function>\S+)\(.*\)\n\tsubmission/(?<file>.*\.go):(?<line>\d+))?",
    ),
    host_parts: &[NAME],
    judge0: Judge0Entry { ids: &[60, 95, 106, 107], title: "Go (WASI)", source_file: "main.go" },
    ..Facts::USUAL
};

/// The compiler for one kind of host.
struct Pin {
    host: (&'static str, &'static str),
    tools_folder: &'static str,
    package: CondaPackage,
}

pub(super) struct Go;

impl Compiler for Go {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn id(&self, options: &CompileOptions) -> Result<String> {
        options.without_standard(Language::Go)?;
        Ok(part_name(NAME, [library_name().as_str(), OWN_FOLDER].iter().chain(&flags(options))))
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok(vec![NAME.into(), library_name()])
    }

    fn downloads(&self) -> Result<Vec<Download>> {
        pinned().map(|_| vec![Download::new(NAME, Client::Conda)])
    }

    fn install(&self, store: &Store) -> Result<()> {
        store.part(NAME, |draft| {
            let work = store.home.scratch()?;
            let unpacked = pinned()?.package.unpack(store, work.path())?.join("go");
            std::fs::rename(&unpacked, draft.join("go")).during("move", &unpacked)
        })?;
        store.part(&library_name(), |draft| build_library(store, draft)).map(drop)
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        Language::Go.files(files).filter(|(_, source)| MAIN.is_match(source)).map(|(name, _)| name).collect()
    }

    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        let others = package(files, folder_of(entry)).filter(|(name, source)| *name != entry && !MAIN.is_match(source));
        [entry].into_iter().chain(others.map(|(name, _)| name)).collect()
    }

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        self.install(store)?;
        let product = build(store, sources, options)?;
        // A rejection is the source's fault only if a program that is known to be right still builds.
        if product.wasm.is_none() {
            let known = Sources::lone(Language::Go, "package main\nimport \"fmt\"\nfunc main() { fmt.Println() }")?;
            build(store, &known, options)?.proves_sound(store)?;
        }
        Ok(product)
    }

    fn for_host(&self, store: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        self.install(store)?;
        for (path, names) in packages(build.sources) {
            for name in names {
                let file = build.runtime.join("src").join(&path).join(name.rsplit('/').next().unwrap_or(name));
                write_file(&file, build.sources.files.get(name).unwrap_or_default())?;
            }
        }
        let mut command = go(store, build.runtime)?;
        command.env("GOCACHE", store.home.private_folder("go-cache")?).arg("build");
        command.arg(format!("-gcflags={}", flags(build.options).join(" "))).arg("-o").arg(build.executable);
        command.args(build.sources.units.iter().map(|(name, _)| format!("./{name}")));
        Ok(HostPlan { steps: vec![command], command_line: vec![build.executable.into()] })
    }
}

fn pinned() -> Result<Pin> {
    let found = PINS.into_iter().find(|pin| pin.host == (OS, ARCH));
    found.ok_or_else(|| Error::Toolchain(format!("no Go compiler is pinned for {OS} on {ARCH}")))
}

fn library_name() -> String {
    part_name("libgo", [NAME, PACKAGES].into_iter().chain(texts(GUEST)))
}

fn flags(options: &CompileOptions) -> Vec<&'static str> {
    if options.optimization == Optimization::None { vec![LANGUAGE_VERSION, "-N", "-l"] } else { vec![LANGUAGE_VERSION] }
}

fn isolated(program: PathBuf, work: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(work).env_clear().envs(["TMPDIR", "TMP", "HOME", "AppData"].map(|name| (name, work)));
    command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    command
}

/// The `go` command, which finds the package `fuelgauge` in `work`.
fn go(store: &Store, work: &Path) -> Result<Command> {
    write_file(&work.join("src/fuelgauge/fuelgauge.go"), GUEST[0].1.as_bytes())?;
    // Otherwise `go` leaves a process behind that counts its uses.
    write_file(&work.join(".config/go/telemetry/mode"), b"off")?;
    let root = store.folder.join(NAME).join("go");
    let mut command = isolated(root.join(format!("bin/go{EXE_SUFFIX}")), work);
    command.envs([("GO111MODULE", "off"), ("CGO_ENABLED", "0"), ("GOTOOLCHAIN", "local"), ("GOENV", "off")]);
    command.env("GOROOT", root).env("GOPATH", work).env("GOCACHE", work.join("cache"));
    Ok(command)
}

fn build_library(store: &Store, draft: &Path) -> Result<()> {
    store.announce("building Go's standard library", 0, 0);
    let work = store.home.scratch()?;
    let mut command = go(store, work.path())?;
    command.envs(TARGET[..2].iter().copied()).args(["list", "-trimpath", "-export", "-deps"]);
    command.args(["-f", "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}"]).args(PACKAGES.split(' '));
    for (path, file) in output_of("build Go's library", &mut command)?.lines().filter_map(|line| line.split_once(' ')) {
        write_file(&draft.join(format!("{path}.a")), &read_file(file.as_ref())?)?;
    }
    Ok(())
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn package<'a>(files: &'a Files, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
    Language::Go.files(files).filter(move |(name, _)| folder_of(name) == folder && !name.ends_with("_test.go"))
}

/// The submission's own packages that the program needs, by import path, each after those that it imports.
fn packages(sources: &Sources) -> Vec<(String, Vec<&str>)> {
    let manifest = sources.files.iter().find(|(name, _)| Path::new(name).ends_with("go.mod"));
    let module = manifest.and_then(|(name, text)| Some((folder_of(name), MODULE.captures(text)?.get(1)?.as_bytes())));
    let Some((top, module)) = module.map(|(top, module)| (top, String::from_utf8_lossy(module))) else {
        return Vec::new();
    };
    let mut waiting = std::collections::BTreeMap::<String, Vec<&str>>::new();
    for (name, _) in Language::Go.files(&sources.files).filter(|(name, _)| !name.ends_with("_test.go")) {
        if let Some(inner) = folder_of(name).strip_prefix(top).map(|inner| inner.trim_start_matches('/')) {
            waiting.entry(format!("{module}/{inner}").trim_end_matches('/').into()).or_default().push(name);
        }
    }
    let imports = |names: &[&str]| -> Vec<String> {
        let statements = names.iter().filter_map(|name| sources.files.get(name)).flat_map(|it| IMPORTS.find_iter(it));
        let paths = statements.flat_map(|statement| QUOTED.captures_iter(statement.as_bytes()));
        paths.map(|path| String::from_utf8_lossy(&path[1]).into_owned()).collect()
    };
    let main: Vec<_> = sources.units.iter().map(|(name, _)| name.as_str()).collect();
    let mut ordered = Vec::new();
    let mut trail = vec![(None, imports(&main))];
    while let Some((package, mut wanted)) = trail.pop() {
        let Some(path) = wanted.pop() else {
            ordered.extend(package);
            continue;
        };
        trail.push((package, wanted));
        trail.extend(waiting.remove(&path).map(|names| (Some((path, names.clone())), imports(&names))));
    }
    ordered
}

fn build(store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
    let scratch = store.home.scratch()?;
    let work = scratch.path();
    let folder = sources.write_in(scratch.path())?;
    let library = store.folder.join(library_name());
    let tools = store.folder.join(NAME).join("go/pkg/tool").join(pinned()?.tools_folder);
    let tool = |name: &str| {
        let mut command = isolated(tools.join(format!("{name}{EXE_SUFFIX}")), work);
        command.current_dir(&folder).envs(TARGET).args(["-importcfg", "../packages", "-buildid="]);
        command
    };
    let line =
        |name: &String| format!("packagefile {}={}\n", name.trim_end_matches(".a"), library.join(name).display());
    let mut known: String = files_below(&library)?.iter().map(line).collect();
    let mut steps = Vec::new();
    let main = ("main".to_owned(), sources.units.iter().map(|(name, _)| name.as_str()).collect());
    for (index, (path, names)) in packages(sources).into_iter().chain([main]).enumerate() {
        let mut command = tool("compile");
        command.args(flags(options)).args(["-pack", "-complete", "-p", &path, "-o", &format!("../{index}.a")]);
        command
            .arg(format!("-trimpath={}=>{OWN_FOLDER}", folder.display()))
            .args(names.iter().map(|name| format!("./{name}")));
        known += &format!("packagefile {path}=../{index}.a\n");
        steps.push(command);
    }
    write_file(&work.join("packages"), known.as_bytes())?;
    let mut link = tool("link");
    link.args(["-o", "../main.wasm", &format!("../{}.a", steps.len() - 1)]);
    for mut step in steps.into_iter().chain([link]) {
        let exit = run_compiler(store, &mut step, &[], work, &[1, 2])?;
        // The tools end with 2 as well when they crash or run out of memory.
        if exit.messages.lines().any(|line| line.starts_with("goroutine ") || line.starts_with("runtime stack:")) {
            return Err(super::confine::crashed(&exit.messages));
        }
        if !exit.accepted {
            return Ok(Product { wasm: None, diagnostics: exit.messages });
        }
    }
    Product::linked(Some(read_file(&work.join("main.wasm"))?), String::new())
}
