//! JavaScript and TypeScript: a snapshot of QuickJS with Node's usual interfaces, and the program's sources attached.

mod quickjs;
mod typescript;

use super::compiler::{Compiler, Facts, HostBuild, HostPlan, Judge0Entry};
use super::helper::HelperRequest;
use super::install::download::Download;
use super::install::pack::Pack;
use super::install::{Store, part_name, write_file};
use super::module::Product;
use super::options::CompileOptions;
use super::sources::Sources;
use super::testing::Harnessed;
use super::{Language, entry, interpreter};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::sandbox::{ModuleBytes, Status, attach};
use regex::bytes::Regex;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use typescript::Stripped;

const NATIVE: &str = include_str!("../../../guests/runtime/javascript/native_fuelgauge.js");
const CALLER: &str = include_str!("../../../guests/runtime/testing/javascript/call.js");

static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| byte_pattern(r#"\b(?:require|import|from)\s*\(?\s*['"`]\.[./]*([^'"`\n]+)"#));

const JAVASCRIPT: Facts = Facts {
    names: &["javascript", "nodejs"],
    extensions: &["js", "mjs", "cjs"],
    last_words: Some(
        r"(?m)^Uncaught (?<what>.*)\n(?:(?:.*\n)*?    at (?:(?<function>.+) \()?(?<file>[^/<(\n][^(\n]*\.[cm]?[jt]s):(?<line>\d+))?",
    ),
    is_interpreted: true,
    has_executable: false,
    judge0: Judge0Entry { ids: &[63, 93, 97, 102], title: "JavaScript (QuickJS, WASI)", source_file: "script.js" },
    ..Facts::USUAL
};

const TYPESCRIPT: Facts = Facts {
    names: &["typescript"],
    extensions: &["ts", "mts", "cts"],
    last_words: None,
    judge0: Judge0Entry { ids: &[74, 94, 101], title: "TypeScript (QuickJS, WASI)", source_file: "script.ts" },
    ..JAVASCRIPT
};

pub(super) struct QuickJs(pub Language);

impl Compiler for QuickJs {
    fn facts(&self) -> &'static Facts {
        if self.0 == Language::TypeScript { &TYPESCRIPT } else { &JAVASCRIPT }
    }

    fn id(&self, options: &CompileOptions) -> Result<String> {
        options.without_standard(self.0)?;
        let engine = quickjs::name();
        Ok(if self.0 == Language::TypeScript { part_name("typescript", [&engine, typescript::RECIPE]) } else { engine })
    }

    fn parts(&self) -> Result<Vec<String>> {
        Ok(vec![quickjs::name()])
    }

    fn downloads(&self) -> Result<Vec<Download>> {
        Ok(Language::C.compiler().downloads()?.into_iter().chain([quickjs::download()]).collect())
    }

    fn pack(&self, pack: &mut Pack<'_>) -> Result<()> {
        quickjs::pack(pack)
    }

    fn install(&self, store: &Store) -> Result<()> {
        quickjs::install(store).map(drop)
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        let own = self.0.files(files).map(|(name, _)| name);
        let own = own.filter(|name| !name.contains("node_modules/") && !name.ends_with(".d.ts"));
        entry::scripts(own.collect(), &imported(self.0, files))
    }

    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        [entry].into_iter().chain(imported(self.0, files).into_iter().filter(|name| *name != entry)).collect()
    }

    /// Only checks the syntax. As in Node, a run parses the sources.
    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        let stripped = match self.strip_types(sources)? {
            Ok(stripped) => stripped,
            Err(diagnostics) => return Ok(Product { wasm: None, diagnostics }),
        };
        let mut wasm = Vec::new();
        for (name, content) in sources.files.iter() {
            let code = stripped.get(name).map_or(content, |file| file.code.as_bytes());
            attach(&mut wasm, &format!("source/{name}"), code);
        }
        for (name, file) in &stripped {
            attach(&mut wasm, &format!("places/{name}"), serde_json::json!(file.places).to_string().as_bytes());
        }
        let names = serde_json::Value::from_iter(sources.units.iter().map(|(name, _)| name.as_str())).to_string();
        let checker = self.complete(store, sources, options, wasm.clone())?;
        let outcome = interpreter::compile(store, checker, vec![names], Files::new())?;
        attach(&mut wasm, "entry", sources.entry.as_bytes());
        let wasm = (outcome.report.status == Status::Ok).then_some(wasm);
        Ok(Product { wasm, diagnostics: String::from_utf8_lossy(&outcome.stdout).into_owned() })
    }

    fn complete(&self, store: &Store, _: &Sources, _: &CompileOptions, product: Vec<u8>) -> Result<ModuleBytes> {
        store.append_to(&quickjs::install(store)?, product)
    }

    fn with_call(&self, function: &str, own: &Files, entry: &str) -> Result<Result<Harnessed, String>> {
        let call = format!("fuelgaugeCall((...values) => {function}(...values));\n");
        let source = [own.get(entry).unwrap_or_default(), b"\n;", CALLER.as_bytes(), call.as_bytes()].concat();
        Ok(Ok(Harnessed { files: own.with(entry, source)?, entry: entry.into(), args: Vec::new() }))
    }

    /// Not every Node reads TypeScript, so it is given the JavaScript.
    fn for_host(&self, _: &Store, build: &HostBuild<'_>) -> Result<HostPlan> {
        write_file(&build.folder.join("node_modules/fuelgauge/index.js"), NATIVE.as_bytes())?;
        let mut main = build.sources.entry.clone();
        for (name, file) in self.strip_types(build.sources)?.map_err(Error::Input)? {
            let script = format!("{}js", name.strip_suffix("ts").unwrap_or(name));
            write_file(&build.folder.join(&script), file.code.as_bytes())?;
            if name == build.sources.entry {
                main = script;
            }
        }
        Ok(HostPlan { steps: Vec::new(), command_line: vec!["node".into(), build.folder.join(main).into()] })
    }

    fn answer_if_helper(&self) {
        typescript::Request::answer_if_asked();
    }
}

impl QuickJs {
    /// What the program's TypeScript files become, by their names. The inner error is the compiler's messages.
    fn strip_types<'a>(&self, sources: &'a Sources) -> Result<Result<BTreeMap<&'a str, Stripped>, String>> {
        if self.0 != Language::TypeScript {
            return Ok(Ok(BTreeMap::new()));
        }
        let names: Vec<_> = sources.units.iter().map(|(name, _)| name.as_str()).collect();
        let text = |name| String::from_utf8_lossy(sources.files.get(name).unwrap_or_default()).into_owned();
        let answers = typescript::Request(names.iter().map(|&name| (name.to_owned(), text(name))).collect()).send()?;
        Ok(names.into_iter().zip(answers).map(|(name, answer)| Ok((name, answer?))).collect())
    }
}

/// The files that some file names in `require` or `import`.
fn imported(language: Language, files: &Files) -> Vec<&str> {
    if language.files(files).nth(1).is_none() {
        return Vec::new();
    }
    let statements = language.files(files).flat_map(|(_, source)| IMPORT.captures_iter(source));
    let paths: Vec<_> = statements.map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect();
    let is_named = |name: &&str| {
        let stem = name.strip_suffix(".js").or(name.strip_suffix(".ts")).unwrap_or(name);
        let as_script = name.strip_suffix("ts").map(|start| format!("{start}js")).unwrap_or_default();
        let forms = [*name, stem, stem.trim_end_matches("/index"), &as_script];
        paths.iter().any(|path| forms.iter().any(|form| Path::new(form).ends_with(path)))
    };
    language.files(files).map(|(name, _)| name).filter(is_named).collect()
}
