//! Writes a pack: prebuilt parts, the licences of what they are built from, and the way to those sources.

use super::part_archive::PartWriter;
use super::recipe::globs;
use super::{Store, copy_tree, digest_of_folder, files_below, part_name, prebuilt};
use crate::model::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use zip::CompressionMethod;

/// The member that tells a pack from an export.
pub(crate) const NOTICE_FILE: &str = "licenses/SOURCES.txt";
const OWN_LICENSE: &str = include_str!("../../../LICENSE");
const NOTICE: &str = concat!(
    "These are libraries and interpreters for the sandbox of fuelgauge ",
    env!("CARGO_PKG_VERSION"),
    ". They are built from the works below,\n\
    whose licences are in the folders of the same names. Our own files, our changes and the flags of each build are in\n\
    guests/runtime, in the source of that version of fuelgauge.\n\n\
    To download the sources and build the same bytes, set FUELGAUGE_HOME and FUELGAUGE_PACKS to empty folders, and run\n\
    `fuelgauge setup LANGUAGE...`.\n"
);

/// Someone else's work that is in a part.
pub(crate) struct Credit<'a> {
    pub name: &'a str,
    /// Where its source is to be had.
    pub origin: String,
    /// Globs for the texts of its licences, from the top of its source.
    pub licenses: &'a [&'a str],
}

pub(crate) struct Pack<'a> {
    pub(in crate::toolchain) store: &'a Store,
    parts: BTreeSet<String>,
    /// By the name of each work, its origin and the folder of its licences.
    credits: BTreeMap<String, (String, PathBuf)>,
}

impl<'a> Pack<'a> {
    pub(in crate::toolchain) fn new(store: &'a Store) -> Self {
        Pack { store, parts: BTreeSet::new(), credits: BTreeMap::new() }
    }

    /// The parts must be installed by the time that the pack is written.
    pub(crate) fn add(&mut self, parts: impl IntoIterator<Item = String>) {
        self.parts.extend(parts);
    }

    /// `get_source` is given an empty folder to work in, and gives the top of the source.
    pub(crate) fn credit(&mut self, work: Credit<'_>, get_source: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<()> {
        let Credit { name, origin, licenses } = work;
        let part = part_name(&format!("licenses-{name}"), [origin.as_str()].iter().chain(licenses));
        let folder = self.store.part(&part, |draft| {
            let scratch = self.store.home.scratch()?;
            let wanted = globs(licenses);
            copy_tree(&get_source(scratch.path())?, draft, |file| wanted.is_match(file))?;
            let found = files_below(draft)?;
            let lacking = licenses.iter().find(|&glob| !found.iter().any(|file| globs(&[glob]).is_match(file)));
            lacking.map_or(Ok(()), |glob| Err(Error::Toolchain(format!("the source of {name} has no {glob}"))))
        })?;
        self.credits.insert(name.to_owned(), (origin, folder));
        Ok(())
    }

    /// Keeps the credits that `fill` gives, and none of its parts. That suits libraries which are linked into a part.
    pub(crate) fn credit_only(&mut self, fill: impl FnOnce(&mut Pack<'_>) -> Result<()>) -> Result<()> {
        let mut other = Pack::new(self.store);
        fill(&mut other)?;
        self.credits.extend(other.credits);
        Ok(())
    }

    pub(in crate::toolchain) fn write(self, file: &Path) -> Result<()> {
        self.check_pins()?;
        let mut writer = PartWriter::create(file)?;
        let mut notice = NOTICE.to_owned();
        for (name, (origin, folder)) in &self.credits {
            notice += &format!("\n{name}\n    {origin}\n");
            writer.add_folder(&format!("licenses/{name}"), folder)?;
        }
        writer.add("licenses/fuelgauge/LICENSE", OWN_LICENSE.as_bytes(), CompressionMethod::Deflated)?;
        writer.add(NOTICE_FILE, notice.as_bytes(), CompressionMethod::Deflated)?;
        self.parts.iter().try_for_each(|part| writer.add_folder(part, &self.store.folder.join(part)))?;
        writer.finish()
    }

    /// A part that differs from its pin would be refused by whoever got the pack.
    fn check_pins(&self) -> Result<()> {
        let mut unpinned = String::new();
        for part in &self.parts {
            let digest = digest_of_folder(&self.store.folder.join(part))?;
            if prebuilt::pinned_digest(part) != Some(&digest) {
                unpinned += &format!("\n{digest}  {part}");
            }
        }
        if unpinned.is_empty() {
            return Ok(());
        }
        Err(Error::Toolchain(format!(
            "these parts do not have their pinned checksums. Delete them from {} to have them built again; or, if you \
             have changed how they are built, put these lines in src/toolchain/install/prebuilt.txt:{unpinned}",
            self.store.folder.display()
        )))
    }
}
