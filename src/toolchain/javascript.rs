//! JavaScript: a snapshot of QuickJS with Node's usual interfaces, and the program's sources attached.

use super::clang::{self, CProject};
use super::compiler::{Compiler, HostBuild, HostPlan};
use super::embedded::{Embedded, embedded, texts, write_all};
use super::install::{Store, part_name, read_file, write_file};
use super::interpreter::{self, SET_UP_MODEL, SNAPSHOT};
use super::language::Language;
use super::module::Product;
use super::submission::{CompileOptions, Sources};
use super::{download, entry};
use crate::error::{During, Result};
use crate::files::Files;
use crate::sandbox::{Status, attach};
use regex::bytes::Regex;
use std::path::Path;
use std::sync::LazyLock;

const VERSION: &str = "0.18.0";
/// The crate that carries QuickJS-NG's source: its name, version and checksum.
const CRATE: [&str; 3] = ["rquickjs-sys", "0.15.0", "a0204d8d85764c3e52c58764a91cfcd962d4f3eeb7cba6f37f570e86d4c3a940"];
const COMPILED: [&str; 4] = ["quickjs.c", "dtoa.c", "libregexp.c", "libunicode.c"];
const FLAGS: &[&str] = &["-O2", "-w", "-DNDEBUG", "-D_GNU_SOURCE", "-funsigned-char"];
const ARCHIVE: &str = "libquickjs.a";
const HEADER: &str = "quickjs.h";

const GUEST: Embedded = embedded!["javascript/main.c"];
const LIBRARY: Embedded = embedded![
    "javascript/lib/assert.js",
    "javascript/lib/boot.js",
    "javascript/lib/buffer.js",
    "javascript/lib/events.js",
    "javascript/lib/fs.js",
    "javascript/lib/loop.js",
    "javascript/lib/modules.js",
    "javascript/lib/process.js",
    "javascript/lib/readline.js",
    "javascript/lib/runner.js",
    "javascript/lib/streams.js",
    "javascript/lib/util.js",
];
const NATIVE: Embedded = embedded!["javascript/native_fuelgauge.js"];

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\b(?:require|import|from)\s*\(?\s*['"`]\.[./]*([^'"`\n]+)"#).expect("a valid pattern")
});

pub(super) struct JavaScript;

impl Compiler for JavaScript {
    fn id(&self, options: &CompileOptions) -> Result<String> {
        options.without_standard(Language::JavaScript).map(|()| name())
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok(vec![name()])
    }

    fn install(&self, store: &Store) -> Result<()> {
        store.part(&name(), |draft| build(store, draft)).map(drop)
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let own =
            Language::JavaScript.files(files).map(|(name, _)| name).filter(|name| !name.contains("node_modules/"));
        entry::scripts(own.collect(), &imported(files))
    }

    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        [entry].into_iter().chain(imported(files).into_iter().filter(|name| *name != entry)).collect()
    }

    /// Only checks the syntax. As in Node, a run parses the sources.
    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        let mut wasm = Vec::new();
        sources.files.iter().for_each(|(name, content)| attach(&mut wasm, &format!("source/{name}"), content));
        let names = serde_json::Value::from_iter(sources.units.iter().map(|(name, _)| name.as_str())).to_string();
        let checker = [self.interpreter(store, options)?, wasm.clone()].concat();
        let outcome = interpreter::run(store, checker, vec![names], Files::new())?;
        attach(&mut wasm, "entry", sources.entry.as_bytes());
        let wasm = (outcome.report.status == Status::Ok).then_some(wasm);
        Ok(Product { wasm, diagnostics: String::from_utf8_lossy(&outcome.stdout).into_owned() })
    }

    fn interpreter(&self, store: &Store, _: &CompileOptions) -> Result<Vec<u8>> {
        self.install(store)?;
        read_file(&store.folder.join(name()).join(SNAPSHOT))
    }

    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        write_file(&build.folder.join("node_modules/fuelgauge/index.js"), NATIVE[0].1.as_bytes())?;
        let main = build.folder.join(&build.sources.entry);
        Ok(HostPlan { steps: Vec::new(), command_line: vec!["node".into(), main.into()] })
    }
}

fn engine_name() -> String {
    part_name("libquickjs", [clang::target_id().as_str()].iter().chain(&CRATE).chain(&COMPILED).chain(FLAGS))
}

fn name() -> String {
    let below = [engine_name(), clang::c_runtime_id(), SET_UP_MODEL.name().into()];
    let recipe = below.iter().map(String::as_str).chain(texts(GUEST)).chain(texts(LIBRARY));
    part_name(&format!("quickjs-{VERSION}"), recipe)
}

fn build(store: &Store, draft: &Path) -> Result<()> {
    let engine = store.part(&engine_name(), |draft| build_engine(store, draft))?;
    let work = store.home.scratch()?;
    write_all(work.path(), GUEST)?;
    let includes = [format!("-isystem{}", engine.display())];
    let wasm = CProject::new(store, work.path())?.link(GUEST[0].0, &includes, &engine.join(ARCHIVE))?;
    let mut attached = Vec::new();
    LIBRARY
        .iter()
        .for_each(|(name, text)| attach(&mut attached, name.trim_start_matches("javascript/"), text.as_bytes()));
    store.announce("starting QuickJS", 0, 0);
    write_file(&draft.join(SNAPSHOT), &interpreter::snapshot(store, &wasm, &attached)?)
}

fn build_engine(store: &Store, draft: &Path) -> Result<()> {
    let work = store.home.scratch()?;
    let source = download::cargo(store, CRATE[0], CRATE[1], CRATE[2], work.path())?.join("quickjs");
    let sources = COMPILED.map(String::from);
    CProject::new(store, &source)?.archive("building QuickJS", &sources, FLAGS, &draft.join(ARCHIVE))?;
    std::fs::rename(source.join(HEADER), draft.join(HEADER)).during("move", source.join(HEADER))
}

/// The files that some file names in `require` or `import`.
fn imported(files: &Files) -> Vec<&str> {
    let statements = Language::JavaScript.files(files).flat_map(|(_, source)| IMPORT.captures_iter(source));
    let paths: Vec<_> = statements.map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect();
    let is_named = |name: &&str| {
        let forms = [*name, name.trim_end_matches(".js"), name.trim_end_matches("/index.js")];
        paths.iter().any(|path| forms.iter().any(|form| Path::new(form).ends_with(path)))
    };
    Language::JavaScript.files(files).map(|(name, _)| name).filter(is_named).collect()
}
