//! Java and Kotlin. Their own compilers make class files, and `aot` compiles those against OpenJDK's class library.

mod aot;
mod build;
mod files;
mod jdk;
mod kotlin;
mod library;
mod runtime;
mod testing;
mod translation;

use super::Language;
use super::compiler::{Compiler, Facts, HostBuild, HostPlan, Judge0Entry};
use super::helper::HelperRequest;
use super::install::download::{Client, Download};
use super::install::{Store, part_name};
use super::module::Product;
use super::options::CompileOptions;
use super::sources::Sources;
use super::testing::{Frameworks, Harnessed};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::sandbox::ModuleBytes;
use crate::sandbox::{attach, attach_extension};
use bstr::ByteSlice;
use jdk::JAVAC;
use kotlin::KOTLINC;

/// How a class file and a jar begin.
const BINARY_MARKS: [&[u8]; 2] = [b"\xca\xfe\xba\xbe", b"PK\x03\x04"];
const POLLING: &str = "threads take turns, so one that waits for another in a loop never ends";

static JAVA: Facts = Facts {
    names: &["java"],
    extensions: &["java", "jar", "class"],
    has_executable: false,
    last_words: Some(concat!(
        r#"(?m)^Exception in thread "[^"]*" (?<what>.*)\n(?:(?:[^\t\n].*|\tat (?:java\.base/|kotlin\.).*)?\n)*"#,
        r"(?:\tat (?<function>[^/(\n]+)\((?<file>[^:()\n]+):(?<line>\d+)\))?",
    )),
    host_parts: &[jdk::NAME, JAVAC.kind],
    judge0: Judge0Entry { ids: &[62, 91], title: "Java (OpenJDK 25, WASI)", source_file: "Main.java" },
    ..Facts::USUAL
};

static KOTLIN: Facts = Facts {
    names: &["kotlin"],
    extensions: &["kt"],
    has_executable: false,
    absorbs: &[Language::Java],
    host_parts: &[jdk::NAME, JAVAC.kind, kotlin::NAME, KOTLINC.kind],
    judge0: Judge0Entry { ids: &[78, 111], title: "Kotlin (2.3, WASI)", source_file: "Main.kt" },
    ..Facts::USUAL
};

/// Either language of Java's virtual machine.
pub(super) struct Jvm(pub Language);

impl Jvm {
    fn is_kotlin(&self) -> bool {
        self.0 == Language::Kotlin
    }
}

impl Compiler for Jvm {
    fn facts(&self) -> &'static Facts {
        if self.is_kotlin() { &KOTLIN } else { &JAVA }
    }

    fn reads_other_encoding(&self, source: &[u8]) -> bool {
        BINARY_MARKS.iter().any(|mark| source.starts_with(mark))
    }

    /// A Java file's name says which of its classes to start, and what to call one that it does not declare.
    fn needs_own_name(&self, _: &Files, _: &str) -> bool {
        !self.is_kotlin()
    }

    fn id(&self, options: &CompileOptions) -> Result<String> {
        options.without_standard(self.0)?;
        let recipe = self.parts()?.into_iter().chain([build::inlines(options).to_string()]);
        Ok(part_name(if self.is_kotlin() { kotlin::NAME } else { jdk::NAME }, recipe))
    }

    fn parts(&self) -> Result<Vec<String>> {
        let mut parts = [[jdk::NAME.into(), library::name().into()], JAVAC.parts()].concat();
        if self.is_kotlin() {
            parts.extend([kotlin::NAME.into(), kotlin::LIBRARY.into()].into_iter().chain(KOTLINC.parts()));
        }
        Ok(parts)
    }

    fn downloads(&self) -> Result<Vec<Download>> {
        let of_kotlin = self.is_kotlin().then(|| Download::new(kotlin::NAME, Client::Conda));
        Ok([jdk::download()?].into_iter().chain(of_kotlin).collect())
    }

    fn install(&self, store: &Store) -> Result<()> {
        JAVAC.install(store, &[])?;
        library::install(store)?;
        if self.is_kotlin() { kotlin::install(store) } else { Ok(()) }
    }

    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str> {
        if self.is_kotlin() { files::kotlin_programs(files) } else { files::java_programs(files) }
    }

    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str> {
        match entry {
            testing::MAIN => testing::units(files),
            _ if self.is_kotlin() => files::kotlin_units(files, entry),
            _ => files::java_units(files, entry),
        }
    }

    fn frameworks(&self) -> Option<&'static dyn Frameworks> {
        (!self.is_kotlin()).then_some(&testing::JUnit)
    }

    fn with_call(&self, function: &str, own: &Files, _: &str) -> Result<Result<Harnessed, String>> {
        if self.is_kotlin() {
            return Err(Error::Input("function: a single function cannot be called in kotlin".into()));
        }
        testing::with_call(function, own)
    }

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product> {
        self.install(store)?;
        let built = build::build(store, self.0, sources, options, store.home.scratch()?.path())?;
        let wasm = built.translated.map(|translated| {
            let mut sections = Vec::new();
            attach(&mut sections, "java/program.sites", &translated.sites);
            attach_extension(&mut sections, &translated.extension);
            sections
        });
        Ok(Product { wasm, diagnostics: built.diagnostics })
    }

    fn complete(&self, store: &Store, _: &Sources, _: &CompileOptions, product: Vec<u8>) -> Result<ModuleBytes> {
        store.append_to(&library::install(store)?.join(library::MODULE), product)
    }

    fn causes_of_slowness(&self, sources: &Sources, _: &[u8]) -> Vec<String> {
        let may_poll =
            |text: &[u8]| text.contains_str("Thread") && (text.contains_str("olatile ") || text.contains_str("Atomic"));
        Vec::from_iter(sources.files.iter().any(|(_, text)| may_poll(text)).then(|| POLLING.to_owned()))
    }

    fn answer_if_helper(&self) {
        translation::Request::answer_if_asked();
    }

    /// The class files are the same as for the sandbox.
    fn for_host(&self, store: &Store, host: &HostBuild<'_>) -> Result<HostPlan> {
        self.install(store)?;
        let built = build::build(store, self.0, host.sources, host.options, host.runtime)?;
        let main_class = built.translated.ok_or(Error::Input(built.diagnostics))?.main_class;
        Ok(HostPlan { steps: Vec::new(), command_line: jdk::command_line(store, &built.class_path, &main_class)? })
    }
}
