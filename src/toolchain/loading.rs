//! Loads modules, wherever they were built, with what the sandbox needs to explain their crashes.

use super::Language;
use crate::model::error::{Error, Result};
use crate::model::files::read_at_most;
use crate::model::pattern::pattern;
use crate::model::text::printable;
use crate::model::units::Bytes;
use crate::sandbox::{LastWordsFormats, MAX_MODULE, ModuleBytes, Origin, Program, Sandbox};
use std::path::Path;
use std::sync::LazyLock;

/// Parsing text takes many times its size in memory.
const MAX_TEXT: Bytes = Bytes::mib(16);

/// A module does not say which language it came from, so every module is given the formats of all.
static LAST_WORDS: LastWordsFormats =
    LazyLock::new(|| Language::ALL.iter().filter_map(|language| language.facts().last_words).map(pattern).collect());

impl Sandbox {
    /// Checks a module in binary form (up to 128 MiB) or text form (up to 16 MiB).
    pub fn load(&self, module: impl Into<Vec<u8>>) -> Result<Program> {
        self.load_built(binary_form(module.into())?, Origin::default())
    }

    /// Reads a `.wasm` or `.wat` file, and checks it.
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<Program> {
        let path = path.as_ref();
        self.load(read_at_most(path, MAX_MODULE)?)
            .map_err(|error| Error::Module(format!("{}: {error}", path.display())))
    }

    pub(crate) fn load_built(&self, wasm: impl Into<ModuleBytes>, origin: Origin) -> Result<Program> {
        self.check_module(wasm.into(), origin, &LAST_WORDS)
    }
}

fn binary_form(module: Vec<u8>) -> Result<Vec<u8>> {
    if module.starts_with(b"\0asm") {
        return Ok(module);
    }
    let text = crate::model::text::decode(&module[..module.len().min(MAX_TEXT.0 as usize)]);
    if !text.trim_start().starts_with(['(', ';']) {
        return Err(Error::Module("this is not WebAssembly, in binary or in text form".into()));
    }
    if module.len() as u64 > MAX_TEXT.0 {
        return Err(Error::Module(format!("the text is longer than the limit of {MAX_TEXT}")));
    }
    wat::parse_str(&text).map_err(|error| {
        // The rest of the message quotes the source over several lines.
        let message = error.to_string();
        let cause: Vec<_> = message.lines().take(2).map(|line| line.trim().replace("--> <anon>:", "at ")).collect();
        Error::Module(format!("the text is not a valid module: {}", printable(&cause.join(" "))))
    })
}
