//! How someone else's library is built for the guest, as read from a `recipe.toml` in `guests/runtime`.
//!
//! | key | meaning |
//! |---|---|
//! | `copy` | takes a file or a folder `from` the upstream source `to` a path in the work folder. A glob's files all go into the folder `to` |
//! | `patch` | puts `new` wherever `old` stands in `files`. With `regex`, `old` is a pattern and `new` may name its groups |
//! | `compile` | a group of `sources`, less those in `except`, with its own `flags` |
//! | `flags` | for every group |
//!
//! Lists of files are globs. The library's own text is only ever patched in a copy, and none of it is in this project.

use super::{files_below, write_file};
use crate::model::error::{During, Error, Result};
use globset::{GlobBuilder, GlobSet};
use regex::RegexBuilder;
use serde::Deserialize;
use std::fs;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    copy: Vec<Copy>,
    patch: Vec<Patch>,
    #[serde(default)]
    compile: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Copy {
    from: String,
    to: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    files: Vec<String>,
    #[serde(default)]
    regex: bool,
    old: String,
    new: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    flags: Vec<String>,
    sources: Vec<String>,
    #[serde(default)]
    except: Vec<String>,
}

/// One source file, named from the work folder, and its flags.
pub(crate) struct Unit {
    pub source: String,
    pub flags: Vec<String>,
}

impl Recipe {
    pub(crate) fn parse(text: &str) -> Self {
        toml::from_str(text).expect("a valid recipe")
    }

    /// Copies the library from `upstream` into `work`, and patches it there.
    pub(crate) fn stage(&self, upstream: &Path, work: &Path) -> Result<()> {
        let upstream_files = files_below(upstream)?;
        self.copy.iter().try_for_each(|copy| copy.apply(upstream, &upstream_files, work))?;
        self.patch(work)
    }

    /// For a library that is built where it was unpacked.
    pub(crate) fn patch(&self, work: &Path) -> Result<()> {
        let staged = files_below(work)?;
        self.patch.iter().try_for_each(|patch| patch.apply(work, &staged))
    }

    /// What there is to compile in `work`, in the same order on every host.
    pub(crate) fn units(&self, work: &Path) -> Result<Vec<Unit>> {
        let staged = files_below(work)?;
        let mut units = Vec::new();
        for group in &self.compile {
            let wanted = globs(&group.sources);
            let unwanted = globs(&group.except);
            let sources = staged.iter().filter(|name| wanted.is_match(name) && !unwanted.is_match(name));
            let flags = [self.flags.as_slice(), &group.flags].concat();
            units.extend(sources.map(|source| Unit { source: source.clone(), flags: flags.clone() }));
        }
        Ok(units)
    }
}

impl Copy {
    fn apply(&self, upstream: &Path, upstream_files: &[String], work: &Path) -> Result<()> {
        let glob = globs(&[&self.from]);
        for name in upstream_files {
            let destination = match Path::new(name).strip_prefix(&self.from) {
                Ok(_) if *name == self.from => work.join(&self.to),
                Ok(inner) => work.join(&self.to).join(inner),
                Err(_) if glob.is_match(name) => work.join(&self.to).join(name.rsplit('/').next().unwrap_or(name)),
                Err(_) => continue,
            };
            let source = upstream.join(name);
            write_file(&destination, &fs::read(&source).during("read", &source)?)?;
        }
        Ok(())
    }
}

impl Patch {
    /// Each entry of `files` must name a file that has the text, or else the source is not the one that is expected.
    fn apply(&self, work: &Path, staged: &[String]) -> Result<()> {
        let pattern = if self.regex { self.old.clone() } else { regex::escape(&self.old) };
        let pattern = RegexBuilder::new(&pattern).multi_line(true).build().expect("a valid pattern");
        let replacement = if self.regex { self.new.clone() } else { self.new.replace('$', "$$") };
        for entry in &self.files {
            let glob = globs(&[entry]);
            let mut is_applied = false;
            for path in staged.iter().filter(|name| glob.is_match(name)).map(|name| work.join(name)) {
                let text = fs::read_to_string(&path).during("read", &path)?;
                if pattern.is_match(&text) {
                    write_file(&path, pattern.replace_all(&text, &replacement).as_bytes())?;
                    is_applied = true;
                }
            }
            if !is_applied {
                return Err(Error::Toolchain(format!("{entry} is not the expected source: it lacks {:?}", self.old)));
            }
        }
        Ok(())
    }
}

/// In these patterns `*` stays within a folder, and `**` does not.
pub(crate) fn globs(patterns: &[impl AsRef<str>]) -> GlobSet {
    let glob = |pattern: &str| GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build();
    GlobSet::new(patterns.iter().map(|it| glob(it.as_ref()).expect("a valid pattern"))).expect("valid patterns")
}
