//! Small working problems to start from. They are the examples in `guests/problems`.

use crate::model::digest::fingerprint;
use crate::model::error::{During, Error, Result};
use include_dir::{Dir, DirEntry, include_dir};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/guests/problems");

/// A kind of problem or assignment that can be written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Template {
    /// What `fuelgauge new --kind` calls it.
    pub kind: &'static str,
    /// What is in it.
    pub summary: &'static str,
    example: &'static str,
}

const fn template(kind: &'static str, example: &'static str, summary: &'static str) -> Template {
    Template { kind, summary, example }
}

impl Template {
    /// The first is the usual one.
    pub const ALL: &[Template] = &[
        template("contest", "stretch", "a Kattis package with a statement, a generator and a validator"),
        template("scoring", "divisor", "a Kattis package with scored groups and a checker"),
        template("interactive", "guess", "a Kattis package with an interactor"),
        template("multi-pass", "relay", "a Kattis package that runs a submission twice"),
        template("polygon", "split", "a Polygon package"),
        template("pairs", "sum", "inputs with their answers"),
        template("prompts", "bmi", "an assignment that asks for its input"),
        template("growth", "distinct", "an assignment with points for how its time grows"),
        template("python-tests", "stats", "unit tests in Python"),
        template("java-tests", "account", "unit tests in Java"),
        template("c-tests", "queue", "unit tests in C, with memory checks"),
        template("cpp-tests", "words", "unit tests in C++"),
    ];

    /// Writes its files into a folder that is new or empty, and gives their paths in that.
    pub fn write(self, folder: impl AsRef<Path>) -> Result<Vec<String>> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).during("create", folder)?;
        if fs::read_dir(folder).during("list", folder)?.next().is_some() {
            return Err(Error::Input(format!("{} is not empty", folder.display())));
        }
        let mut written = Vec::new();
        let mut entries: Vec<_> = EXAMPLES.get_entry(self.example).into_iter().collect();
        while let Some(entry) = entries.pop() {
            let name = entry.path().strip_prefix(self.example).unwrap_or(entry.path());
            let path = folder.join(name);
            match entry {
                DirEntry::Dir(inner) => {
                    entries.extend(inner.entries());
                    fs::create_dir_all(&path).during("create", &path)?;
                }
                DirEntry::File(file) => {
                    let text = file.contents_utf8().unwrap_or_default().split_inclusive('\n');
                    let text: String = text
                        .map(|line| if line.starts_with("uuid: ") { new_uuid(folder) } else { line.to_owned() })
                        .collect();
                    fs::write(&path, text).during("write", &path)?;
                    written.push(name.to_string_lossy().replace('\\', "/"));
                }
            }
        }
        written.sort();
        Ok(written)
    }
}

/// Judges tell problems apart by this line, so no two copies may share it.
fn new_uuid(folder: &Path) -> String {
    let digits = fingerprint([format!("{:?}", (folder.canonicalize().ok(), SystemTime::now()))]);
    format!("uuid: {}-{}-8{}-8{}-{}\n", &digits[..8], &digits[8..12], &digits[12..15], &digits[15..18], &digits[18..30])
}
