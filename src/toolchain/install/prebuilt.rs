//! Parts that come built, in packs. Each must be byte for byte what its build from source gives.

use super::part_archive::PartReader;
use super::{digest_of_folder, surroundings};
use crate::model::error::{During, Error, Result};
use std::path::{Path, PathBuf};

/// A line for each part: the digest of its folder, and its name. `setup --pack` says when a line is out of date.
const PINS: &str = include_str!("prebuilt.txt");
/// Names a folder of packs, which are then the only ones.
const VARIABLE: &str = "FUELGAUGE_PACKS";

fn pins() -> impl Iterator<Item = (&'static str, &'static str)> {
    PINS.lines().filter_map(|line| line.split_once("  "))
}

pub(crate) fn names() -> impl Iterator<Item = String> {
    pins().map(|(_, name)| name.to_owned())
}

pub(super) fn pinned_digest(part: &str) -> Option<&'static str> {
    pins().find(|(_, name)| *name == part).map(|(digest, _)| digest)
}

/// The pack that holds this part. One of another version has its parts under other names.
pub(super) fn find(part: &str) -> Result<Option<PartReader>> {
    if pinned_digest(part).is_some() {
        for file in packs()? {
            let pack = PartReader::open(&file)?;
            if pack.holds(part) {
                return Ok(Some(pack));
            }
        }
    }
    Ok(None)
}

fn packs() -> Result<Vec<PathBuf>> {
    let folders: Vec<_> = match std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => vec![folder.into()],
        None => {
            let candidates = surroundings::package_folders().map(|folder| folder.join(surroundings::PACKS));
            candidates.filter(|folder| folder.is_dir()).collect()
        }
    };
    let mut files = Vec::new();
    for folder in folders {
        for entry in std::fs::read_dir(&folder).during("look for packs in", &folder)? {
            let file = entry.during("list", &folder)?.path();
            // macOS puts a hidden file of the same name beside each one that it copies to another kind of disk.
            let is_hidden = file.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
            let is_zip = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
            files.extend((is_zip && !is_hidden).then_some(file));
        }
    }
    files.sort();
    Ok(files)
}

/// Fills `draft` with a part of a pack, and checks it.
pub(crate) fn unpack(pack: &mut PartReader, part: &str, draft: &Path) -> Result<()> {
    pack.extract(part, draft)?;
    if pinned_digest(part) != Some(&digest_of_folder(draft)?) {
        let file = pack.file().display();
        return Err(Error::Toolchain(format!(
            "{part} in {file} does not have the pinned checksum: get that file again"
        )));
    }
    Ok(())
}
