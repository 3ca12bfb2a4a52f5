//! Standard input, taken whole before a run so that reads never depend on how it arrived.

use crate::host::child::temporary_file;
use crate::model::digest::sha256;
use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

const MAX_INPUT: Bytes = Bytes::gib(1);
/// Longer input waits on disk, so that the host's memory does not grow with it.
const HELD_IN_MEMORY: Bytes = Bytes::mib(8);
const WINDOW: Bytes = Bytes::kib(64);

/// The bytes of a run's standard input. Clones share them.
#[derive(Clone, Debug)]
pub struct Input(Arc<Stored>);

#[derive(Debug)]
struct Stored {
    head: Vec<u8>,
    tail: Option<Mutex<File>>,
    length: u64,
    sha256: String,
}

impl Input {
    /// Input that is already in memory.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        let head = bytes.into();
        Input(Arc::new(Stored { length: head.len() as u64, sha256: sha256(&head), head, tail: None }))
    }

    /// A copy of a file, of at most 1 GiB.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).during("read", path)?;
        if file.metadata().during("read", path)?.len() > MAX_INPUT.0 {
            return Err(too_long(path));
        }
        Self::copy(file, path)
    }

    /// All that `reader` gives, up to 1 GiB. This waits for its end.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Self::copy(reader, Path::new("the input"))
    }

    fn copy(mut reader: impl Read, name: &Path) -> Result<Self> {
        let mut next = |most: Bytes| {
            let mut chunk = Vec::new();
            reader.by_ref().take(most.0).read_to_end(&mut chunk).during("read", name).map(|_| chunk)
        };
        let head = next(HELD_IN_MEMORY)?;
        let mut length = head.len() as u64;
        if length < HELD_IN_MEMORY.0 {
            return Ok(Self::from_bytes(head));
        }
        let mut hasher = Sha256::new_with_prefix(&head);
        let mut tail = temporary_file()?;
        loop {
            let chunk = next(Bytes::mib(1))?;
            length += chunk.len() as u64;
            if length > MAX_INPUT.0 {
                return Err(too_long(name));
            }
            if chunk.is_empty() {
                let sha256 = hex::encode(hasher.finalize());
                return Ok(Input(Arc::new(Stored { head, tail: Some(Mutex::new(tail)), length, sha256 })));
            }
            hasher.update(&chunk);
            tail.write_all(&chunk).during("keep a copy of", name)?;
        }
    }

    /// Writes all of it.
    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        let mut reader = InputReader::new(self.clone());
        let mut offset = 0;
        while offset < reader.len() {
            let bytes = reader.bytes_from(offset)?;
            writer.write_all(bytes)?;
            offset += bytes.len() as u64;
        }
        writer.flush()
    }

    /// The first bytes, up to a few MiB.
    pub(crate) fn start(&self, most: usize) -> &[u8] {
        &self.0.head[..most.min(self.0.head.len())]
    }

    pub(crate) fn size(&self) -> Bytes {
        Bytes(self.0.length)
    }

    pub(super) fn sha256(&self) -> &str {
        &self.0.sha256
    }
}

fn too_long(name: &Path) -> Error {
    Error::Input(format!("{} is longer than the limit of {MAX_INPUT}", name.display()))
}

impl Default for Input {
    fn default() -> Self {
        Input::from_bytes([])
    }
}

/// One run's view of an [`Input`].
pub(super) struct InputReader {
    input: Input,
    window: Vec<u8>,
    window_start: u64,
}

impl InputReader {
    pub(super) fn new(input: Input) -> Self {
        InputReader { input, window: Vec::new(), window_start: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.input.0.length
    }

    /// Fills all of `buffer`, unless the input ends first.
    pub(super) fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.bytes_from(offset + filled as u64)?.read(&mut buffer[filled..])? {
                0 => break,
                count => filled += count,
            }
        }
        Ok(filled)
    }

    /// Some of the bytes from `offset` on, and none only at the end.
    pub(super) fn bytes_from(&mut self, offset: u64) -> io::Result<&[u8]> {
        let Stored { head, tail, length, .. } = &*self.input.0;
        let (Some(tail), true) = (tail, (head.len() as u64..*length).contains(&offset)) else {
            return Ok(&head[offset.min(head.len() as u64) as usize..]);
        };
        if !(self.window_start..self.window_start + self.window.len() as u64).contains(&offset) {
            let mut file = tail.lock().unwrap_or_else(PoisonError::into_inner);
            self.window.resize(WINDOW.0.min(length - offset) as usize, 0);
            self.window_start = offset;
            file.seek(SeekFrom::Start(offset - head.len() as u64))?;
            file.read_exact(&mut self.window)?;
        }
        Ok(&self.window[(offset - self.window_start) as usize..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_on_disk_reads_as_input_in_memory_does() {
        let bytes: Vec<u8> = (0..HELD_IN_MEMORY.0 + 200_000).map(|index| (index % 251) as u8).collect();
        let input = Input::from_reader(bytes.as_slice()).unwrap();
        assert_eq!(input.sha256(), sha256(&bytes));
        let mut reader = InputReader::new(input);
        for offset in [HELD_IN_MEMORY.0 as usize - 5, 0, bytes.len() - 7, HELD_IN_MEMORY.0 as usize + 1, bytes.len()] {
            let mut buffer = vec![0; 150_000];
            let count = reader.read_at(offset as u64, &mut buffer).unwrap();
            assert!(buffer[..count] == bytes[offset..bytes.len().min(offset + 150_000)], "at {offset}");
        }
    }
}
