//! Source in, module out: languages, their installation, the confined compiler and the build cache.

mod archive;
mod clang;
mod confine;
mod entry;
mod host;
mod install;
mod language;
mod module;
mod submission;
mod zig;

pub use install::Progress;
pub use language::Language;
pub use module::{CompileError, Module};
pub use submission::{CompileOptions, Optimization, Submission};

pub(crate) use clang::included_names;
pub(crate) use host::WHOLE_PROGRAM;
pub(crate) use submission::is_code;

use crate::cache::Cache;
use crate::digest::fingerprint;
use crate::error::Result;
use crate::home::Home;
use crate::sandbox::Origin;
use crate::units::Bytes;
use install::Store;
use module::Product;
use std::path::Path;
use std::sync::Arc;

const CACHE_CAPACITY: Bytes = Bytes::gib(1);

/// Compiles submissions, and installs what it needs for that on first use. Any number of threads may use one.
#[derive(Debug)]
pub struct Toolchain {
    store: Store,
    cache: Cache,
}

impl Toolchain {
    /// A toolchain that lives in `home`, and keeps up to 1 GiB of built modules there.
    pub fn new(home: &Home) -> Result<Self> {
        Ok(Toolchain { store: Store::open(home)?, cache: Cache::open(home, "builds", CACHE_CAPACITY)? })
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
        clang::install(&self.store, language)
    }

    /// Whether `language` can be compiled without the network or a long wait.
    pub fn is_installed(&self, language: Language) -> bool {
        clang::libraries(language).iter().all(|name| self.store.has(name)) && self.store.has(zig::NAME)
    }

    /// Installs `languages`, and packs them into one file for [`Toolchain::import`].
    pub fn export(&self, languages: &[Language], file: impl AsRef<Path>) -> Result<()> {
        languages.iter().try_for_each(|&language| self.install(language))?;
        archive::export(&self.store, languages, file.as_ref())
    }

    /// Installs from a file that this version of fuelgauge exported, and says which languages were in it.
    ///
    /// The guest's libraries suit any host. The compiler is taken only if the file came from the same kind of host.
    pub fn import(&self, file: impl AsRef<Path>) -> Result<Vec<Language>> {
        archive::import(&self.store, file.as_ref())
    }

    /// Names the compiler, flags and guest runtime. Under one id, one source always gives the same module.
    pub fn id(language: Language, options: &CompileOptions) -> Result<String> {
        Ok(clang::Flags::new(language, options)?.id())
    }

    pub(crate) fn check_options(language: Language, options: &CompileOptions) -> Result<()> {
        clang::Flags::new(language, options).map(drop)
    }

    /// Compiles a submission, or finds it in the cache.
    ///
    /// The outer error is a failure of the tool. The inner one is the compiler's verdict on the source.
    pub fn build(&self, submission: &Submission) -> Result<Result<Module, CompileError>> {
        let flags = clang::Flags::new(submission.language, &submission.options)?;
        let (sources, id) = (submission.sources()?, flags.id());
        let units = sources.units.iter().flat_map(|(name, language)| [name.as_bytes(), language.name().as_bytes()]);
        let files = sources.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        let key = fingerprint([id.as_bytes()].into_iter().chain(units).chain([&[][..]]).chain(files));
        let product = match self.cache.get(&key).and_then(Product::from_bytes) {
            Some(product) => product,
            None => {
                let product = clang::compile(&self.store, &sources, &flags)?;
                self.cache.put(&key, &product.to_bytes());
                product
            }
        };
        let diagnostics = sources.in_users_names(&product.diagnostics);
        let origin = Origin {
            toolchain: Some(id),
            warnings: clang::warnings(&sources).iter().map(|warning| sources.in_users_names(warning)).collect(),
            compile_output: Some(diagnostics).filter(|text| !text.is_empty()),
            renamed: sources.renamed,
        };
        Ok(match product.wasm {
            Some(wasm) => Ok(Module { wasm, origin }),
            None => Err(CompileError { origin: Origin { warnings: Vec::new(), ..origin } }),
        })
    }
}
