//! The guest's memory, as host calls may touch it.
//!
//! Every access goes through here, because the pages below the floor are closed and the host would fault on them.

use super::{Answer, Failure};
use crate::sandbox::stop::Stop;
use std::ops::Range;
use wasmtime_wasi::p1::types::Errno;
use wiggle::{GuestError, GuestMemory, GuestPtr, GuestType};

/// Linux's `IOV_MAX`.
const MAX_VECTORS: u32 = 1024;
/// Linux's `PATH_MAX`.
const MAX_PATH: u32 = 4096;

pub(in crate::sandbox) struct Ram<'a> {
    bytes: &'a mut [u8],
    floor: u64,
    /// What has been written, if touched pages are counted.
    pub written: Option<Vec<Range<usize>>>,
}

/// A buffer in the guest's memory.
#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub address: u32,
    pub length: u32,
}

impl<'a> Ram<'a> {
    pub(in crate::sandbox) fn new(bytes: &'a mut [u8], floor: u64, notes_writes: bool) -> Self {
        Ram { bytes, floor, written: notes_writes.then(Vec::new) }
    }

    pub(super) fn bytes(&self, buffer: Buffer) -> Answer<&[u8]> {
        Ok(&self.bytes[self.range(buffer)?])
    }

    /// Lets `source` fill the start of a buffer. It says how many bytes it wrote.
    pub(super) fn fill_with(&mut self, buffer: Buffer, source: impl FnOnce(&mut [u8]) -> Answer<usize>) -> Answer<u32> {
        let range = self.range(buffer)?;
        let count = source(&mut self.bytes[range.clone()])?;
        self.note_write(range.start, count);
        Ok(count as u32)
    }

    fn note_write(&mut self, start: usize, count: usize) {
        if let Some(written) = self.written.as_mut().filter(|_| count > 0) {
            written.push(start..start + count);
        }
    }

    /// Copies as much of `bytes` as fits, and says how much that was.
    pub(super) fn fill(&mut self, buffer: Buffer, bytes: &[u8]) -> Answer<u32> {
        let length = bytes.len().min(buffer.length as usize);
        self.fill_with(Buffer { length: length as u32, ..buffer }, |room| {
            room.copy_from_slice(&bytes[..length]);
            Ok(length)
        })
    }

    /// Element `index` of the array at `address`.
    pub(super) fn read<T: GuestType>(&mut self, address: u32, index: u32) -> Answer<T> {
        let pointer = self.element(address, index)?;
        GuestMemory::Unshared(self.bytes).read(pointer).map_err(failure)
    }

    pub(super) fn write<T: GuestType>(&mut self, address: u32, index: u32, value: T) -> Answer {
        let pointer = self.element(address, index)?;
        self.note_write(pointer.offset() as usize, T::guest_size() as usize);
        GuestMemory::Unshared(self.bytes).write(pointer, value).map_err(failure)
    }

    /// Writes a call's result.
    pub(super) fn put<T: GuestType>(&mut self, address: u32, value: T) -> Answer {
        self.write(address, 0, value)
    }

    /// The buffers of a read or a write, whose lengths sum to a `u32`.
    pub(super) fn buffers(&mut self, vectors: u32, count: u32) -> Answer<Vec<Buffer>> {
        if count > MAX_VECTORS {
            return Err(Errno::Inval.into());
        }
        let read =
            |index| Ok(Buffer { address: self.read(vectors, 2 * index)?, length: self.read(vectors, 2 * index + 1)? });
        let buffers = (0..count).map(read).collect::<Answer<Vec<_>>>()?;
        buffers.iter().try_fold(0u32, |total, buffer| total.checked_add(buffer.length)).ok_or(Errno::Inval)?;
        Ok(buffers)
    }

    pub(super) fn path(&self, address: u32, length: u32) -> Answer<String> {
        if length > MAX_PATH {
            return Err(Errno::Nametoolong.into());
        }
        let path = str::from_utf8(self.bytes(Buffer { address, length })?).map_err(|_| Errno::Ilseq)?;
        if path.contains('\0') { Err(Errno::Inval.into()) } else { Ok(path.to_owned()) }
    }

    fn element<T: GuestType>(&self, address: u32, index: u32) -> Answer<GuestPtr<T>> {
        let pointer = GuestPtr::<T>::new(address).add(index).map_err(failure)?;
        self.range(Buffer { address: pointer.offset(), length: T::guest_size() })?;
        Ok(pointer)
    }

    fn range(&self, Buffer { address, length }: Buffer) -> Result<Range<usize>, Stop> {
        let start = u64::from(address);
        let end = u64::from(address) + u64::from(length);
        match length {
            0 => Ok(0..0),
            _ if start < self.floor => Err(Stop::BadPointer(Some(address))),
            _ if end > self.bytes.len() as u64 => Err(Stop::BadPointer(None)),
            _ => Ok(start as usize..end as usize),
        }
    }
}

fn failure(error: GuestError) -> Failure {
    match error {
        GuestError::InFunc { err, .. } => failure(*err),
        GuestError::InvalidFlagValue { .. } | GuestError::InvalidEnumValue { .. } => Errno::Inval.into(),
        _ => Stop::BadPointer(None).into(),
    }
}
