//! A module in binary form, whose start may be shared with other modules.
//!
//! An interpreter's programs differ only in their last few bytes. Reading, copying and hashing the rest for each would
//! take longer than most of them run, so it is mapped from its file, and what is known of it is kept.

use super::attached::Attached;
use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use memmap2::Mmap;
use serde::{Deserialize, Serialize};
use sha2::digest::common::hazmat::SerializableState;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) const MAX_MODULE: Bytes = Bytes::mib(128);

/// What takes a pass over a whole module to find out.
#[derive(Serialize, Deserialize)]
pub(super) struct Survey {
    pub attached: Attached,
    /// Of all that comes before the attached files.
    pub code_sha256: String,
    /// The state of SHA-256 after the last byte, from which more can be hashed.
    hash_state: Vec<u8>,
}

impl Survey {
    pub(super) fn of(wasm: &[u8]) -> Result<Self> {
        let attached = Attached::of(wasm)?;
        let (code, files) = wasm.split_at(attached.code_end);
        let hasher = Sha256::new_with_prefix(code);
        let code_sha256 = hex::encode(hasher.clone().finalize());
        Ok(Survey { attached, code_sha256, hash_state: hasher.chain_update(files).serialize().to_vec() })
    }

    fn hasher(&self) -> Sha256 {
        let state = self.hash_state.as_slice().try_into().expect("the state has the size that it was saved with");
        Sha256::deserialize(state).expect("the state is one that was saved")
    }

    pub(super) fn sha256(&self) -> String {
        hex::encode(self.hasher().finalize())
    }

    /// The survey of the module once `sections` have been appended at the offset `start`.
    fn extended(&self, sections: &[u8], start: usize) -> Result<Self> {
        Ok(Survey {
            attached: self.attached.extended(sections, start)?,
            code_sha256: self.code_sha256.clone(),
            hash_state: self.hasher().chain_update(sections).serialize().to_vec(),
        })
    }
}

/// An installed interpreter or library, to which programs are appended.
pub(crate) struct MappedModule {
    map: Mmap,
    survey: Survey,
}

impl MappedModule {
    /// `survey` gets the content, and a text that changes whenever the file does.
    pub(super) fn open(path: &Path, survey: impl FnOnce(&[u8], &str) -> Result<Survey>) -> Result<Self> {
        let file = File::open(path).during("read", path)?;
        let metadata = file.metadata().during("read", path)?;
        // SAFETY: the file is in a part of a toolchain, which is private to this user and is never changed.
        let map = unsafe { Mmap::map(&file) }.during("read", path)?;
        let survey = survey(&map, &format!("{path:?} {} {:?}", metadata.len(), metadata.modified()))?;
        Ok(MappedModule { map, survey })
    }
}

#[derive(Clone)]
pub(crate) struct ModuleBytes {
    base: Option<Arc<MappedModule>>,
    /// With a base, this holds nothing but attached files and an extension.
    own: Vec<u8>,
    joined: OnceLock<Vec<u8>>,
    pub(super) author: Author,
}

/// Whose code a module has, apart from any extension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Anyone,
    /// It is an interpreter or a library of ours.
    Toolchain,
}

impl From<Vec<u8>> for ModuleBytes {
    fn from(own: Vec<u8>) -> Self {
        ModuleBytes { base: None, own, joined: OnceLock::new(), author: Author::Anyone }
    }
}

impl ModuleBytes {
    pub(crate) fn appended(base: Arc<MappedModule>, sections: Vec<u8>) -> Self {
        ModuleBytes { base: Some(base), ..sections.into() }.marked_as_toolchain()
    }

    /// Nobody can have made such a module to waste the host's time, so its compiling is given much longer.
    pub(crate) fn marked_as_toolchain(self) -> Self {
        ModuleBytes { author: Author::Toolchain, ..self }
    }

    /// The bytes that no other module shares.
    pub(crate) fn own_size(&self) -> usize {
        self.own.len()
    }

    /// A valid module that has all the code, at the same offsets as the whole.
    pub(super) fn code(&self) -> &[u8] {
        self.base.as_ref().map_or(&self.own, |base| &base.map)
    }

    /// The range must lie within one section.
    pub(super) fn get(&self, range: Range<usize>) -> &[u8] {
        let code = self.code();
        code.get(range.clone()).unwrap_or_else(|| &self.own[range.start - code.len()..range.end - code.len()])
    }

    /// With a base, the first call makes a copy.
    pub(crate) fn whole(&self) -> &[u8] {
        let Some(base) = &self.base else { return &self.own };
        self.joined.get_or_init(|| [&base.map[..], &self.own].concat())
    }

    pub(super) fn survey(&self) -> Result<Survey> {
        let base_size = self.base.as_ref().map_or(0, |base| base.map.len());
        if (base_size + self.own.len()) as u64 > MAX_MODULE.0 {
            return Err(Error::Module(format!("the module is larger than the limit of {MAX_MODULE}")));
        }
        match &self.base {
            Some(base) => base.survey.extended(&self.own, base_size),
            None => Survey::of(&self.own),
        }
    }
}

impl std::fmt::Debug for ModuleBytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ModuleBytes").field("own_size", &self.own.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::digest::sha256;
    use crate::sandbox::attach;

    #[test]
    fn a_module_is_the_same_in_two_parts_as_in_one() {
        for padding in 0..130 {
            let mut start = wat::parse_str("(module (func))").unwrap();
            let code_sha256 = sha256(&start);
            attach(&mut start, "b/shared", &vec![7; padding]);
            let mut sections = Vec::new();
            for name in ["b/own", "a", "b/shared"] {
                attach(&mut sections, name, name.as_bytes());
            }
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &start).unwrap();
            let base = MappedModule::open(file.path(), |wasm, _| Survey::of(wasm)).unwrap();
            let whole = [start, sections.clone()].concat();
            for module in [ModuleBytes::appended(Arc::new(base), sections), whole.clone().into()] {
                let survey = module.survey().unwrap();
                assert_eq!(module.whole(), whole);
                assert_eq!([survey.sha256(), survey.code_sha256], [sha256(&whole), code_sha256.clone()]);
                let paths: Vec<_> = survey.attached.entries.iter().map(|entry| entry.path.as_str()).collect();
                assert_eq!(paths, ["", "a", "b", "b/own", "b/shared"]);
                let content = |index: usize| module.get(survey.attached.entries[index].content.clone().unwrap());
                assert_eq!([content(1), content(3), content(4)], [b"a".as_slice(), b"b/own", &vec![7; padding]]);
            }
        }
    }
}
