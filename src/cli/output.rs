//! Writing to the terminal and to report files.

use crate::{Region, Span};
use anyhow::{Context, Result};
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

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

/// A file, or standard output for `-`. It is opened before the work, so that a bad path wastes none. It keeps its old
/// content until something is written, so that an interrupt loses nothing.
pub struct Destination {
    name: String,
    /// `None` for standard output.
    file: Option<File>,
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        if is_dash(path) {
            return Ok(Self::stdout());
        }
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Destination { name: path.display().to_string(), file: Some(file) })
    }

    pub fn open_if(path: Option<&Path>) -> Result<Option<Self>> {
        path.map(Self::open).transpose()
    }

    pub fn stdout() -> Self {
        Destination { name: "to standard output".into(), file: None }
    }

    /// Empties the file.
    pub fn into_writer(self) -> Result<Box<dyn Write + Send>> {
        let Some(file) = self.file else { return Ok(Box::new(io::stdout())) };
        // A pipe or a device has no length to set.
        let emptied = file.metadata().and_then(|metadata| if metadata.is_file() { file.set_len(0) } else { Ok(()) });
        emptied.with_context(|| format!("cannot write {}", self.name))?;
        Ok(Box::new(BufWriter::new(file)))
    }

    pub fn write(self, content: impl AsRef<[u8]>) -> Result<()> {
        let refusal = format!("cannot write {}", self.name);
        let mut writer = self.into_writer()?;
        writer.write_all(content.as_ref()).and_then(|()| writer.flush()).context(refusal)
    }

    pub fn write_json(self, value: &impl Serialize) -> Result<()> {
        self.write(json(value))
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a report is plain data") + "\n"
}

/// The files that a command was asked to write, one for each of its formats.
pub struct Exports<const N: usize>([Option<Destination>; N], bool);

impl<const N: usize> Exports<N> {
    pub fn open(inputs: impl IntoIterator<Item = impl AsRef<Path>>, paths: [&Option<PathBuf>; N]) -> Result<Self> {
        let inputs: Vec<_> = inputs.into_iter().collect();
        let wanted = paths.into_iter().flatten();
        check_apart(&inputs.iter().map(AsRef::as_ref).collect::<Vec<_>>(), wanted.clone().map(PathBuf::as_path))?;
        let dashes = wanted.filter(|path| is_dash(path)).count();
        anyhow::ensure!(dashes <= 1, "only one format can go to standard output");
        let mut exports = Exports([const { None }; N], dashes == 1);
        for (destination, path) in exports.0.iter_mut().zip(paths) {
            *destination = Destination::open_if(path.as_deref())?;
        }
        Ok(exports)
    }

    pub fn takes_stdout(&self) -> bool {
        self.1
    }

    /// Writes each format that was asked for, then `shown`, which goes to standard output if that is free.
    pub fn write(self, shown: &str, formats: [&dyn Fn() -> String; N]) -> Result<()> {
        let takes_stdout = self.takes_stdout();
        for (destination, format) in self.0.into_iter().zip(formats) {
            destination.map_or(Ok(()), |destination| destination.write(format()))?;
        }
        if takes_stdout {
            say!("{}", shown.trim_end());
            return Ok(());
        }
        Destination::stdout().write(shown)
    }
}

pub fn say_regions(regions: &[Region]) {
    for Region { name, calls, time_ns, heap_bytes, live_peak_bytes, .. } in regions {
        let time = Span(Duration::from_nanos(*time_ns));
        let live = live_peak_bytes.map(|peak| format!(", live peak {peak}")).unwrap_or_default();
        say!("  region {name:?}: {time}, heap {heap_bytes}, calls {calls}{live}");
    }
}

/// Writing an output empties it, so it must not be one of the inputs.
pub fn check_apart<'a>(inputs: &[&Path], outputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    for output in outputs.into_iter().filter(|output| output.is_file()) {
        let is_input = inputs.iter().any(|input| same_file::is_same_file(input, output).unwrap_or(false));
        anyhow::ensure!(!is_input, "{} is an input, and would be overwritten", output.display());
    }
    Ok(())
}

/// For outputs that are opened after the work, so that a bad path wastes none.
pub fn check_folders<'a>(outputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    for output in outputs {
        let has_folder = output.parent().is_some_and(|folder| folder == Path::new("") || folder.is_dir());
        anyhow::ensure!(has_folder, "cannot write {}: there is no such folder", output.display());
        anyhow::ensure!(!output.is_dir(), "cannot write {}: it is a folder", output.display());
    }
    Ok(())
}
