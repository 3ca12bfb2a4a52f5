//! The bytecode compiler's work, as a request to a child process.

use super::{aot, library};
use crate::model::error::{Error, Result};
use crate::toolchain::helper::HelperRequest;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    /// The folder of the library's part.
    pub library: PathBuf,
    /// A language's own library, besides the JDK.
    pub library_jars: Vec<PathBuf>,
    /// The rest are those of [`aot::Program`].
    pub classes: Vec<(String, Vec<u8>)>,
    pub jars: Vec<PathBuf>,
    pub entry: String,
    pub inlines: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Translated {
    pub extension: Vec<u8>,
    pub sites: Vec<u8>,
    pub main_class: String,
}

impl Request {
    /// The inner error says what is wrong with the program.
    pub(super) fn translate(&self) -> Result<Result<Translated, String>> {
        match self.send()? {
            Ok(translated) => Ok(Ok(translated)),
            Err(aot::Error::Program(cause)) => Ok(Err(cause)),
            Err(aot::Error::Library(cause)) => Err(Error::Host(format!("Java's library failed: {cause}"))),
        }
    }
}

impl HelperRequest for Request {
    const VARIABLE: &str = "FUELGAUGE_INTERNAL_TRANSLATE";
    type Answer = aot::Result<Translated>;

    fn answer(&self) -> aot::Result<Translated> {
        let [state, jdk, runtime] =
            [library::STATE, library::JDK_JAR, library::RUNTIME_JAR].map(|it| self.library.join(it));
        let state = std::fs::read(&state).map_err(|error| aot::Error::Library(error.to_string()))?;
        let libraries: Vec<_> = [&jdk].into_iter().chain(&self.library_jars).map(PathBuf::as_path).collect();
        let program =
            aot::Program { classes: &self.classes, jars: &self.jars, entry: &self.entry, inlines: self.inlines };
        let (module, main_class) =
            aot::compile(&state, aot::Jars { runtime: &runtime, libraries: &libraries }, &program)?;
        Ok(Translated { extension: module.wasm, sites: module.sites, main_class })
    }
}
