//! Files that a module carries in custom sections, and that its guest can read under `/dev/module`.
//!
//! An interpreter's programs differ only in these, so they share one check and one compilation of its code.

use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::ops::Range;
use wasm_encoder::{CustomSection, Section};
use wasmparser::{Chunk, Parser, Payload};

const SECTION_PREFIX: &str = "fuelgauge.file:";
const MAX_ENTRIES: usize = 50_000;
const MAX_NAME: usize = 1024;

/// Appends a file to a module, or to other sections that will follow one.
pub(crate) fn attach(wasm: &mut Vec<u8>, name: &str, content: &[u8]) {
    CustomSection { name: format!("{SECTION_PREFIX}{name}").into(), data: content.into() }.append_to(wasm);
}

pub(super) struct Attached {
    /// By path, so that what a folder holds is together. The top folder, whose path is empty, comes first.
    pub entries: Vec<Entry>,
    /// Only files follow this offset.
    pub code_end: usize,
}

pub(super) struct Entry {
    pub path: String,
    /// Where it lies in the module. A folder has none.
    pub content: Option<Range<usize>>,
}

impl Attached {
    /// A module that cannot be parsed has no files, and is refused by the check of its code.
    pub(super) fn of(wasm: &[u8]) -> Result<Self> {
        let mut found = BTreeMap::from([("", None)]);
        let (mut parser, mut offset, mut code_end) = (Parser::new(0), 0, 0);
        while let Ok(Chunk::Parsed { consumed, payload }) = parser.parse(&wasm[offset..], true) {
            offset += consumed;
            match payload {
                Payload::End(_) => {
                    let entries = found.into_iter().map(|(path, content)| Entry { path: path.to_owned(), content });
                    return Ok(Attached { entries: entries.collect(), code_end });
                }
                Payload::CustomSection(section) if let Some(path) = section.name().strip_prefix(SECTION_PREFIX) => {
                    if path.len() > MAX_NAME || found.len() > MAX_ENTRIES {
                        return Err(Error::Module(format!(
                            "the module's files are past the limit of {MAX_ENTRIES}, or of {MAX_NAME} bytes in a name"
                        )));
                    }
                    found.entry(path).or_insert(Some(section.data_offset()..offset));
                    found.extend(path.match_indices('/').map(|(end, _)| (&path[..end], None)));
                }
                _ => code_end = offset,
            }
        }
        Ok(Attached { entries: vec![Entry { path: String::new(), content: None }], code_end: wasm.len() })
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
