//! The count of allocated bytes that a guest's allocator keeps in its own memory.
//!
//! It is two `i64`s: the bytes that are live now, and the most that were. The guest could write anything there, so no
//! limit or verdict rests on it.

use super::ram::Ram;
use crate::model::units::Bytes;

/// Both are relative to the start of the run, so freeing part of a snapshot makes them negative.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub now: i64,
    /// Since the sample before.
    pub peak: i64,
}

pub(super) struct LiveBytes {
    address: u32,
    peak: u64,
}

impl LiveBytes {
    pub(super) fn at(address: u32) -> Self {
        LiveBytes { address, peak: 0 }
    }

    /// Reads the count, and has the guest's peak start again from the present level.
    pub(super) fn sample(&mut self, ram: &mut Ram<'_>) -> Option<Sample> {
        let now = ram.read(self.address, 0).ok()?;
        let peak: i64 = ram.read(self.address, 1).ok()?;
        ram.write(self.address, 1, now).ok()?;
        self.peak = self.peak.max(peak.try_into().unwrap_or(0));
        Some(Sample { now, peak })
    }

    pub(super) fn peak(&self) -> Bytes {
        Bytes(self.peak)
    }
}
