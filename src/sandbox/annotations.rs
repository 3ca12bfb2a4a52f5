//! The ways in which a toolchain tells the sandbox what the rest of a module cannot say.

use super::cost::Work;
use crate::model::units::Bytes;
use wasm_encoder::{CustomSection, Encode};
use wasmparser::BinaryReader;

/// Stands before the name of a DWARF section that describes the code as it was before it moved. Other tools then see
/// no lines, which is better than wrong ones.
pub(crate) const MOVED_DWARF_PREFIX: &str = "fuelgauge.original";

/// Where operators stood before a toolchain rewrote the code. Offsets count from the start of the code section.
#[derive(Default)]
pub(crate) struct MovedCode {
    /// The new and the old offset of each operator that has moved by another distance than the one before it.
    moves: Vec<(usize, usize)>,
}

impl MovedCode {
    pub(crate) const SECTION: &str = "fuelgauge.moved_code";

    /// Operators must be recorded in their order.
    pub(crate) fn record(&mut self, new_offset: usize, old_offset: usize) {
        let (last_new, last_old) = self.moves.last().copied().unwrap_or_default();
        if new_offset - last_new != old_offset - last_old {
            self.moves.push((new_offset, old_offset));
        }
    }

    pub(crate) fn old_offset(&self, new_offset: usize) -> usize {
        let earlier = &self.moves[..self.moves.partition_point(|&(start, _)| start <= new_offset)];
        let (new_start, old_start) = earlier.last().copied().unwrap_or_default();
        old_start.saturating_add(new_offset - new_start)
    }

    /// Each move is stored as its distances from the one before, which nearly always take a byte each.
    pub(crate) fn section(&self) -> CustomSection<'static> {
        let mut data = Vec::new();
        let mut last = (0, 0);
        for &(new_offset, old_offset) in &self.moves {
            (new_offset - last.0).encode(&mut data);
            (old_offset - last.1).encode(&mut data);
            last = (new_offset, old_offset);
        }
        CustomSection { name: Self::SECTION.into(), data: data.into() }
    }

    /// Custom sections are not validated, so this keeps as much as can be read.
    pub(crate) fn read(data: &[u8]) -> Self {
        let mut reader = BinaryReader::new(data, 0);
        let mut moves = Vec::new();
        let mut last = (0_usize, 0_usize);
        while let (Ok(new_step), Ok(old_step)) = (reader.read_var_u32(), reader.read_var_u32()) {
            last = (last.0.saturating_add(new_step as usize), last.1.saturating_add(old_step as usize));
            moves.push(last);
        }
        MovedCode { moves }
    }
}

/// The size of a program's static data, where that is more than a guest's memory can hold. Such a program never starts.
pub(crate) struct OversizedData(pub Bytes);

impl OversizedData {
    pub(crate) const SECTION: &str = "fuelgauge.oversized_data";

    pub(crate) fn section(&self) -> CustomSection<'static> {
        CustomSection { name: Self::SECTION.into(), data: self.0.0.to_le_bytes().to_vec().into() }
    }

    pub(crate) fn read(data: &[u8]) -> Option<Self> {
        // The bound leaves room for sums with this size.
        Some(OversizedData(Bytes(u64::from_le_bytes(data.try_into().ok()?).min(u64::MAX / 2))))
    }
}

/// The work that a guest's library declares by an `i32.xor` of a count with this constant, whose result it does not
/// use.
///
/// The C++ streams and Java's `Scanner` take short cuts, and so declare what the stock library would have done besides.
/// A declaration only ever adds fuel, so a program gains nothing by making its own. `short_cuts.cpp` and
/// `ScannerPatch.java` have the same numbers.
pub(super) fn native_work(constant: u32) -> Option<Work> {
    const FIRST_TAG: u32 = 0x6675_6501;
    use Work::*;
    let declared = [StreamRead, StreamByte, SyncedByte, StreamWrite, SyncedWrite, StreamDecimal, DeclaredNanosecond];
    declared.get(constant.wrapping_sub(FIRST_TAG) as usize).copied()
}
