//! Files that a module carries in custom sections, and that its guest can read under `/dev/module`.
//!
//! An interpreter's programs differ only in these, so they share one check and one compilation of its code.

use crate::model::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use wasm_encoder::{CustomSection, Section, SectionId};
use wasmparser::{BinaryReader, CustomSectionReader};

const SECTION_PREFIX: &str = "fuelgauge.file:";
const EXTENSION_SECTION: &str = "fuelgauge.extension";
/// The magic number and the version.
const HEADER_SIZE: usize = 8;
const MAX_ENTRIES: usize = 50_000;
const MAX_NAME: usize = 1024;

/// Appends a file to a module, or to other sections that will follow one.
pub(crate) fn attach(wasm: &mut Vec<u8>, name: &str, content: &[u8]) {
    CustomSection { name: format!("{SECTION_PREFIX}{name}").into(), data: content.into() }.append_to(wasm);
}

/// Appends an [extension](super::extension) in the same way.
pub(crate) fn attach_extension(wasm: &mut Vec<u8>, extension: &[u8]) {
    CustomSection { name: EXTENSION_SECTION.into(), data: extension.into() }.append_to(wasm);
}

/// The end of a module, where its files are.
pub(crate) fn attached_sections(wasm: &[u8]) -> Result<&[u8]> {
    Ok(&wasm[Attached::of(wasm)?.code_end..])
}

#[derive(Serialize, Deserialize)]
pub(super) struct Attached {
    /// By path, so that what a folder holds is together. The top folder, whose path is empty, comes first.
    pub entries: Vec<Entry>,
    pub extension: Option<Range<usize>>,
    /// Only files and an extension follow this offset.
    pub code_end: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: String,
    /// Where it lies in the module. A folder has none.
    pub content: Option<Range<usize>>,
}

impl Attached {
    /// A module that cannot be parsed has no files, and is refused by the check of its code.
    pub(super) fn of(wasm: &[u8]) -> Result<Self> {
        let top = Entry { path: String::new(), content: None };
        let header = wasm.len().min(HEADER_SIZE);
        Attached { entries: vec![top], extension: None, code_end: header }.extended(&wasm[header..], header)
    }

    /// What the module carries once `sections` have been appended at the offset `start`.
    pub(super) fn extended(&self, sections: &[u8], start: usize) -> Result<Self> {
        let mut found: BTreeMap<_, _> = self.entries.iter().map(|it| (it.path.as_str(), it.content.clone())).collect();
        let mut extension = self.extension.clone();
        let mut code_end = self.code_end;
        let mut reader = BinaryReader::new(sections, start);
        while !reader.eof() {
            let Ok(section) = read_section(&mut reader) else {
                let top = Entry { path: String::new(), content: None };
                return Ok(Attached { entries: vec![top], extension: None, code_end: start + sections.len() });
            };
            let end = reader.original_position();
            match section {
                Some(section) if let Some(path) = section.name().strip_prefix(SECTION_PREFIX) => {
                    if path.len() > MAX_NAME || found.len() > MAX_ENTRIES {
                        return Err(Error::Module(format!(
                            "the module's files are past the limit of {MAX_ENTRIES}, or of {MAX_NAME} bytes in a name"
                        )));
                    }
                    found.entry(path).or_insert(Some(section.data_offset()..end));
                    found.extend(path.match_indices('/').map(|(end, _)| (&path[..end], None)));
                }
                Some(section) if section.name() == EXTENSION_SECTION => {
                    if extension.replace(section.data_offset()..end).is_some() {
                        return Err(Error::Module("the module has more than one extension".into()));
                    }
                }
                _ => code_end = end,
            }
        }
        let entries = found.into_iter().map(|(path, content)| Entry { path: path.to_owned(), content });
        Ok(Attached { entries: entries.collect(), extension, code_end })
    }

    pub(super) fn find(&self, path: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()
    }

    /// The index and the name of each thing in a folder.
    pub(super) fn children(&self, folder: usize) -> impl Iterator<Item = (usize, &str)> {
        let prefix = if folder == 0 { String::new() } else { format!("{}/", self.entries[folder].path) };
        let first = self.entries.partition_point(|entry| entry.path <= prefix);
        let below = (first..).zip(&self.entries[first..]);
        below
            .map_while(move |(index, entry)| Some((index, entry.path.strip_prefix(&prefix)?)))
            .filter(|(_, name)| !name.contains('/'))
    }
}

/// Passes over one section, and gives it if it is a custom one.
fn read_section<'a>(reader: &mut BinaryReader<'a>) -> wasmparser::Result<Option<CustomSectionReader<'a>>> {
    let id = reader.read_u8()?;
    let content = reader.read_reader()?;
    (id == SectionId::Custom as u8).then(|| CustomSectionReader::new(content)).transpose()
}
