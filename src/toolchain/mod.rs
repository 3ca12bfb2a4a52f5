//! Source in, module out: languages, their installation, the confined compiler and the build cache.

mod archive;
mod clang;
mod compiler;
mod confine;
mod entry;
mod go;
mod helper;
mod host;
mod host_faults;
mod install;
mod installable;
mod interpreter;
mod java;
mod javascript;
mod language;
mod loading;
mod lowering;
mod memory_check;
mod module;
mod options;
mod python;
mod rust;
mod sources;
mod submission;
mod testing;

pub use install::Progress;
pub use module::{CompileError, Module};
pub use options::{CompileOptions, Optimization};
pub use submission::Submission;

pub(crate) use clang::included_names;
pub(crate) use compiler::TerminalSetUp;
pub(crate) use host::WHOLE_PROGRAM;
pub(crate) use installable::{Installable, Readiness};
pub(crate) use memory_check::MemoryCheck;
#[cfg(feature = "server")]
pub(crate) use python::python_pins;
pub(crate) use sources::{is_code, is_header};
pub(crate) use testing::{Harnessed, TOKEN_FILE, TestOutcome, TestStatus, UnitTest, is_named_as_tests};

use crate::host::home::Home;
use crate::host::memory_cache::MemoryCache;
use crate::model::digest::fingerprint;
use crate::model::error::{Error, Result};
use crate::sandbox::{Origin, Program, Sandbox};
use install::Store;
use install::pack::Pack;
use module::Product;
use python::setter_tools;
use std::path::Path;
use std::sync::Arc;

macro_rules! languages {
    ($($(#[$documentation:meta])* $name:ident => $compiler:expr,)*) => {
        /// A language that fuelgauge compiles.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Language {
            $($(#[$documentation])* $name,)*
        }

        impl Language {
            /// Every language.
            pub const ALL: &[Language] = &[$(Self::$name),*];

            fn compiler(self) -> &'static dyn compiler::Compiler {
                match self {
                    $(Self::$name => &$compiler,)*
                }
            }
        }
    };
}

languages! {
    /// C, by default gnu17.
    C => clang::Clang(Language::C),
    /// C++, by default gnu++20.
    Cpp => clang::Clang(Language::Cpp),
    /// Python 3, on CPython.
    Python => python::Python,
    /// Rust, by default of the 2021 edition.
    Rust => rust::Rust,
    /// Go.
    Go => go::Go,
    /// JavaScript, on QuickJS.
    JavaScript => javascript::QuickJs(Language::JavaScript),
    /// Java 25, on OpenJDK's class library.
    Java => java::Jvm(Language::Java),
    /// Kotlin, on the same.
    Kotlin => java::Jvm(Language::Kotlin),
    /// TypeScript, whose types are stripped and not checked.
    TypeScript => javascript::QuickJs(Language::TypeScript),
}

/// In a process that was started as a language's compiler, does that work and exits.
pub(crate) fn translate_if_asked() {
    Language::ALL.iter().for_each(|language| language.compiler().answer_if_helper());
}

const KEPT_PROGRAMS: usize = 64;

/// Compiles submissions, and installs what it needs for that on first use. Any number of threads may use one.
#[derive(Debug)]
pub struct Toolchain {
    store: Store,
    /// By the identity of their sandbox and the fingerprint of their submission.
    programs: MemoryCache<(usize, String), Result<Program, CompileError>>,
}

impl Toolchain {
    /// A toolchain that lives in `home`, and keeps up to 1 GiB of built modules there.
    pub fn new(home: &Home) -> Result<Self> {
        Ok(Toolchain { store: Store::open(home)?, programs: MemoryCache::new(KEPT_PROGRAMS) })
    }

    /// Has `observer` told how an installation is going.
    pub fn with_progress(mut self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        self.store.observer = Arc::new(observer);
        self
    }

    pub(crate) fn home(&self) -> &Home {
        &self.store.home
    }

    /// Whether this system can keep a compiler from reading the host's files. That takes Linux with Landlock.
    pub fn confines_compilers() -> bool {
        confine::is_available()
    }

    /// Installs what `language` needs, unless it is there. An installation that was cut short starts again.
    pub fn install(&self, language: Language) -> Result<()> {
        language.compiler().install(&self.store)
    }

    /// Installs, and has an interpreter compiled to native code, which the first run would otherwise wait for.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn set_up(&self, wanted: Installable) -> Result<()> {
        wanted.install(&self.store)?;
        if !wanted.language.is_interpreted() {
            return Ok(());
        }
        let source = wanted.library.map_or("0", |library| library.shortest_use);
        let submission = Submission::from_source("main", source, Some(wanted.language))?;
        if let Ok(program) = self.load(&submission, &self.store.sandbox)? {
            program.run(&crate::sandbox::RunOptions::default())?;
        }
        Ok(())
    }

    /// Installs a large library that would otherwise be installed when a program first imports it: `numpy`.
    pub fn install_library(&self, name: &str) -> Result<()> {
        Installable::library(name)?.install(&self.store)
    }

    /// Whether `language` can be compiled without the network or a long wait.
    pub fn is_installed(&self, language: Language) -> bool {
        self.readiness(language.into()) != Readiness::Missing
    }

    pub(crate) fn readiness(&self, wanted: Installable) -> Readiness {
        wanted.readiness(&self.store).unwrap_or(Readiness::Missing)
    }

    /// Why something that is missing cannot be installed now.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn obstacles(&self, wanted: Installable) -> Vec<Error> {
        wanted.obstacles(&self.store)
    }

    /// Writes what is built for the guest, with its licences, into a file that may be handed to others.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn pack(&self, wanted: &[Installable], file: &Path) -> Result<()> {
        let mut pack = Pack::new(&self.store);
        wanted.iter().try_for_each(|item| item.pack(&mut pack))?;
        pack.write(file)
    }

    /// Installs `languages`, and packs them into one file for [`Toolchain::import`], with those of their libraries
    /// that are installed.
    pub fn export(&self, languages: &[Language], file: impl AsRef<Path>) -> Result<()> {
        languages.iter().try_for_each(|&language| self.install(language))?;
        archive::export(&self.store, languages, file.as_ref())
    }

    /// Installs from a file that fuelgauge exported, and says which languages were in it.
    ///
    /// Libraries that another version built differently are passed over, and [`Toolchain::install`] builds them anew.
    /// The guest's libraries suit any host. The C compiler is taken only if the file came from the same kind of
    /// host, and the compilers of Go, Rust and Java are never in it.
    pub fn import(&self, file: impl AsRef<Path>) -> Result<Vec<Language>> {
        archive::import(&self.store, file.as_ref())
    }

    /// Names the compiler, flags and guest runtime. Under one id, one source always gives the same module.
    pub fn id(language: Language, options: &CompileOptions) -> Result<String> {
        language.compiler().id(options)
    }

    pub(crate) fn check_options(language: Language, options: &CompileOptions) -> Result<()> {
        // A compiler that is missing fails the submissions in its language, and no others.
        Self::id(language, options)
            .map(drop)
            .or_else(|error| if let Error::Input(_) = error { Err(error) } else { Ok(()) })
    }

    pub(crate) fn testlib(&self) -> Result<Vec<u8>> {
        setter_tools::testlib(&self.store)
    }

    /// An interpreter of checktestdata's scripts. It exits with 1 for data that is not valid.
    pub(crate) fn checktestdata(&self) -> Result<Submission> {
        let mut submission = Submission::from_source("main.py", setter_tools::CHECKTESTDATA_MAIN, None)?;
        submission.options.python_path.push(setter_tools::checktestdata_library(&self.store)?);
        Ok(submission)
    }

    /// Builds a submission and loads it, or finds the program among those that were last used.
    pub(crate) fn load(&self, submission: &Submission, sandbox: &Sandbox) -> Result<Result<Program, CompileError>> {
        let load = || match self.build(submission)? {
            Ok(module) => {
                self.store.show_waits_of(sandbox);
                module.load(sandbox).map(Ok)
            }
            Err(rejection) => Ok(Err(rejection)),
        };
        let Some(fingerprint) = submission.fingerprint() else { return load() };
        self.programs.get(&(sandbox.identity(), fingerprint), || {
            let loaded = load()?;
            let size = loaded.as_ref().map_or_else(|rejection| rejection.diagnostics().len(), Program::own_size);
            Ok((loaded, size))
        })
    }

    /// Compiles a submission, or finds it in the cache.
    ///
    /// The outer error is a failure of the tool. The inner one is the compiler's verdict on the source.
    pub fn build(&self, submission: &Submission) -> Result<Result<Module, CompileError>> {
        let compiler = submission.language.compiler();
        let options = &submission.options;
        let id = compiler.id(options)?;
        let sources = submission.sources()?;
        let units = sources.units.iter().flat_map(|(name, language)| [name.as_bytes(), language.name().as_bytes()]);
        let files = sources.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        let key = fingerprint([id.as_bytes()].into_iter().chain(units).chain([&[][..]]).chain(files));
        // An earlier release may have cached a fault of the host as a rejection.
        let cached = self.store.builds.get(&key).and_then(Product::from_bytes);
        let product = match cached.filter(|product| product.check_host(&sources.files).is_ok()) {
            Some(product) => product,
            None => {
                let product = compiler.compile(&self.store, &sources, options)?;
                product.check_host(&sources.files)?;
                self.store.builds.put(&key, &product.to_bytes());
                product
            }
        };
        let diagnostics = sources.in_users_names(&product.diagnostics);
        let warnings = [compiler.warnings(&sources), sources.warnings.clone()].concat();
        let origin = Origin {
            toolchain: Some(id),
            warnings: warnings.iter().map(|warning| sources.in_users_names(warning)).collect(),
            causes_of_slowness: compiler.causes_of_slowness(&sources, product.wasm.as_deref().unwrap_or_default()),
            compile_output: Some(diagnostics).filter(|text| !text.is_empty()),
            renamed: sources.renamed.clone(),
        };
        Ok(match product.wasm {
            Some(own) => Ok(Module { wasm: compiler.complete(&self.store, &sources, options, own)?, origin }),
            None => Err(CompileError::new(Origin { warnings: Vec::new(), ..origin })),
        })
    }
}
