//! Source in, module out: languages, their installation, the confined compiler and the build cache.

mod archive;
mod clang;
mod compiler;
mod confine;
mod download;
mod embedded;
mod entry;
mod go;
mod host;
mod install;
mod interpreter;
mod javascript;
mod language;
mod module;
mod python;
mod rust;
mod submission;
mod zig;

pub use install::Progress;
pub use language::Language;
pub use module::{CompileError, Module};
pub use submission::{CompileOptions, Optimization, Submission};

pub(crate) use clang::included_names;
pub(crate) use host::WHOLE_PROGRAM;
pub(crate) use submission::is_code;

use crate::digest::fingerprint;
use crate::error::{Error, Result};
use crate::home::Home;
use crate::sandbox::Origin;
use install::Store;
use module::Product;
use std::path::Path;
use std::sync::Arc;

/// Compiles submissions, and installs what it needs for that on first use. Any number of threads may use one.
#[derive(Debug)]
pub struct Toolchain {
    store: Store,
}

impl Toolchain {
    /// A toolchain that lives in `home`, and keeps up to 1 GiB of built modules there.
    pub fn new(home: &Home) -> Result<Self> {
        Ok(Toolchain { store: Store::open(home)? })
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

    /// Whether `language` can be compiled without the network or a long wait.
    pub fn is_installed(&self, language: Language) -> bool {
        language.compiler().parts().is_ok_and(|parts| parts.iter().all(|name| self.store.has(name)))
    }

    /// Installs `languages`, and packs them into one file for [`Toolchain::import`].
    pub fn export(&self, languages: &[Language], file: impl AsRef<Path>) -> Result<()> {
        languages.iter().try_for_each(|&language| self.install(language))?;
        archive::export(&self.store, languages, file.as_ref())
    }

    /// Installs from a file that this version of fuelgauge exported, and says which languages were in it.
    ///
    /// The guest's libraries suit any host. The C compiler is taken only if the file came from the same kind of
    /// host, and the compilers of Go and Rust are never in it.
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

    /// Compiles a submission, or finds it in the cache.
    ///
    /// The outer error is a failure of the tool. The inner one is the compiler's verdict on the source.
    pub fn build(&self, submission: &Submission) -> Result<Result<Module, CompileError>> {
        let (compiler, options) = (submission.language.compiler(), &submission.options);
        let (id, sources) = (compiler.id(options)?, submission.sources()?);
        let units = sources.units.iter().flat_map(|(name, language)| [name.as_bytes(), language.name().as_bytes()]);
        let files = sources.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        let key = fingerprint([id.as_bytes()].into_iter().chain(units).chain([&[][..]]).chain(files));
        let product = match self.store.builds.get(&key).and_then(Product::from_bytes) {
            Some(product) => product,
            None => {
                let product = compiler.compile(&self.store, &sources, options)?;
                self.store.builds.put(&key, &product.to_bytes());
                product
            }
        };
        let diagnostics = sources.in_users_names(&product.diagnostics);
        let warnings = [compiler.warnings(&sources), sources.warnings.clone()].concat();
        let origin = Origin {
            toolchain: Some(id),
            warnings: warnings.iter().map(|warning| sources.in_users_names(warning)).collect(),
            uses_long_double: submission.language.is_c_family() && clang::names_long_double(&sources),
            compile_output: Some(diagnostics).filter(|text| !text.is_empty()),
            renamed: sources.renamed,
        };
        Ok(match product.wasm {
            Some(own) => {
                let mut wasm = compiler.interpreter(&self.store, options)?;
                wasm.extend(own);
                Ok(Module { wasm, origin })
            }
            None => Err(CompileError::new(Origin { warnings: Vec::new(), ..origin })),
        })
    }
}
