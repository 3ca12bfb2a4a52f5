//! Writing to the terminal and to report files.

use anyhow::{Context, Result};
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// A line on standard error. Unlike `eprintln!`, it does not panic when nobody is listening.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}
pub(super) use say;

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file, or standard output for `-`. It is opened before the work, so that a bad path wastes none.
pub struct Destination {
    name: String,
    writer: Box<dyn Write + Send>,
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        if is_dash(path) {
            return Ok(Self::stdout());
        }
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Destination { name: path.display().to_string(), writer: Box::new(BufWriter::new(file)) })
    }

    pub fn open_if(path: Option<&Path>) -> Result<Option<Self>> {
        path.map(Self::open).transpose()
    }

    pub fn stdout() -> Self {
        Destination { name: "to standard output".into(), writer: Box::new(io::stdout()) }
    }

    pub fn into_writer(self) -> Box<dyn Write + Send> {
        self.writer
    }

    pub fn write(&mut self, content: impl AsRef<[u8]>) -> Result<()> {
        let written = self.writer.write_all(content.as_ref()).and_then(|()| self.writer.flush());
        written.with_context(|| format!("cannot write {}", self.name))
    }

    pub fn write_json(&mut self, value: &impl Serialize) -> Result<()> {
        self.write(serde_json::to_string_pretty(value)? + "\n")
    }
}

/// Opening an output empties it, so it must not be one of the inputs.
pub fn check_apart<'a>(inputs: &[&Path], outputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    for output in outputs.into_iter().filter(|output| output.is_file()) {
        let is_input = inputs.iter().any(|input| same_file::is_same_file(input, output).unwrap_or(false));
        anyhow::ensure!(!is_input, "{} is an input, and would be overwritten", output.display());
    }
    Ok(())
}
