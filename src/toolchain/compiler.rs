//! What the toolchain needs to know of each language.

use super::Language;
use super::install::Store;
use super::install::download::Download;
use super::install::pack::Pack;
use super::module::Product;
use super::options::CompileOptions;
use super::sources::Sources;
use super::testing::tokens::definitions_with_braces;
use super::testing::{Definition, Frameworks, Harnessed};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::sandbox::ModuleBytes;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// What there is to say of a language as plain data.
pub(crate) struct Facts {
    /// Its own name first, then what other judges call it.
    pub names: &'static [&'static str],
    /// The usual one first.
    pub extensions: &'static [&'static str],
    pub is_interpreted: bool,
    /// Whether a native build is one file that runs by itself.
    pub has_executable: bool,
    /// The languages whose files can be part of a program in this one.
    pub absorbs: &'static [Language],
    /// What is put before and after a source, so that it keeps its line numbers inside a problem's own code.
    pub line_marks: Option<[&'static str; 2]>,
    /// A pattern for what its runtime writes to standard error as it gives up. It has the group `what`, and may have
    /// `function`, `file` and `line`.
    pub last_words: Option<&'static str>,
    /// A pattern for the statements that must come before any other code in a file.
    pub leading_statements: Option<&'static str>,
    /// What makes a program show its output before it waits for input, as it does at a terminal.
    pub terminal_set_up: Option<TerminalSetUp>,
    /// Whether its programs can misuse memory, and can be built to find that out.
    pub has_memory_check: bool,
    /// How the names begin of the installed parts that hold native code, and so are left out of an export.
    pub host_parts: &'static [&'static str],
    pub additions: &'static [Addition],
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    pub judge0: Judge0Entry,
}

#[derive(Clone, Copy)]
pub(crate) enum TerminalSetUp {
    /// A line to put before the main file.
    Line(&'static str),
    /// The name and the text of a further source.
    File(&'static str, &'static str),
}

/// A large library that is installed only when a program first needs it, or when `setup` is given its name.
pub(crate) struct Addition {
    pub name: &'static str,
    pub(super) part: fn() -> String,
    pub(super) install: fn(&Store) -> Result<()>,
    /// What it takes from the network besides what its language does.
    pub(super) downloads: fn() -> Vec<Download>,
    pub(super) pack: fn(&mut Pack<'_>) -> Result<()>,
    /// A program that does nothing but use it.
    pub(super) shortest_use: &'static str,
}

/// How Judge0's clients know a language. All of its ids lead to our one toolchain for it.
#[cfg_attr(not(feature = "server"), expect(dead_code))]
pub(crate) struct Judge0Entry {
    pub ids: &'static [i64],
    pub title: &'static str,
    pub source_file: &'static str,
}

impl Facts {
    /// The values that most languages have.
    pub(super) const USUAL: Facts = Facts {
        names: &[],
        extensions: &[],
        is_interpreted: false,
        has_executable: true,
        absorbs: &[],
        line_marks: None,
        last_words: None,
        leading_statements: None,
        terminal_set_up: None,
        has_memory_check: false,
        host_parts: &[],
        additions: &[],
        judge0: Judge0Entry { ids: &[], title: "", source_file: "" },
    };

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension))
    }
}

pub(super) trait Compiler: Sync {
    fn facts(&self) -> &'static Facts;

    /// Whether a file is in this language.
    fn claims(&self, extension: &str, content: &[u8]) -> bool {
        self.facts().has_extension(extension) && self.objection_to(content).is_none()
    }

    /// Why a file that looks like one of this language is not taken. It follows the file's name in a message.
    fn objection_to(&self, _content: &[u8]) -> Option<&'static str> {
        None
    }

    /// Whether `standard` has the form of one of this language's standards.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn is_named_by(&self, _standard: &str) -> bool {
        false
    }

    /// Whether the compiler can read this source although it is not UTF-8.
    fn reads_other_encoding(&self, _source: &[u8]) -> bool {
        false
    }

    /// Whether a lone source would break if it were given a fixed name.
    fn needs_own_name(&self, _files: &Files, _entry: &str) -> bool {
        false
    }

    /// Stands for everything but the source that shapes a module. Options that make no sense are an error.
    fn id(&self, options: &CompileOptions) -> Result<String>;

    /// The parts that need the network or a long wait.
    fn parts(&self) -> Result<Vec<String>>;

    /// What a build from source takes from the network. It is an error if this host cannot have the language.
    fn downloads(&self) -> Result<Vec<Download>>;

    fn install(&self, store: &Store) -> Result<()>;

    /// Installs all that is built for the guest, and adds it to a pack.
    fn pack(&self, _pack: &mut Pack<'_>) -> Result<()> {
        Err(Error::Input(format!("nothing of {} comes prebuilt: use --export for it", self.facts().names[0])))
    }

    /// The files that could each be the main one.
    fn programs<'a>(&self, files: &'a Files) -> Vec<&'a str>;

    /// The files that the compiler is given, for the program whose main file is `entry`.
    fn units<'a>(&self, files: &'a Files, entry: &'a str) -> Vec<&'a str>;

    fn compile(&self, store: &Store, sources: &Sources, options: &CompileOptions) -> Result<Product>;

    /// Makes a module of a product. An interpreter or a library is large, so the build cache leaves it out.
    fn complete(&self, _store: &Store, _: &Sources, _: &CompileOptions, product: Vec<u8>) -> Result<ModuleBytes> {
        Ok(product.into())
    }

    /// Reasons why the answers may differ from a native build's.
    fn warnings(&self, _sources: &Sources) -> Vec<String> {
        Vec::new()
    }

    /// Reasons why this module may pass a time limit that a native build would keep to.
    fn causes_of_slowness(&self, _sources: &Sources, _wasm: &[u8]) -> Vec<String> {
        Vec::new()
    }

    fn for_host(&self, store: &Store, build: &HostBuild<'_>) -> Result<HostPlan>;

    fn frameworks(&self) -> Option<&'static dyn Frameworks> {
        None
    }

    /// The functions that a source defines.
    fn definitions(&self, source: &str) -> Vec<Definition> {
        definitions_with_braces(source)
    }

    /// See [`Language::with_call`].
    fn with_call(&self, _function: &str, _own: &Files, _entry: &str) -> Result<Result<Harnessed, String>> {
        Err(Error::Input(format!("function: a single function cannot be called in {}", self.facts().names[0])))
    }

    /// For a language with a [`HelperRequest`](super::helper::HelperRequest). It is called before `main`.
    fn answer_if_helper(&self) {}
}

pub(super) struct HostBuild<'a> {
    pub sources: &'a Sources,
    pub options: &'a CompileOptions,
    /// Where the sources lie, and where each step runs.
    pub folder: &'a Path,
    /// A folder for the language's own support files.
    pub runtime: &'a Path,
    pub executable: &'a Path,
    /// Whether a C or C++ program reports itself as one region.
    pub as_one_region: bool,
}

pub(super) struct HostPlan {
    pub steps: Vec<Command>,
    /// What then runs the program.
    pub command_line: Vec<OsString>,
}
