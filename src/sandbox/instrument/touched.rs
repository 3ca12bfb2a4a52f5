//! Marks each page that is written, as a byte in a second memory.

use super::body::{BodyWriter, Spare};
use wasm_encoder::{BlockType, MemArg};

/// Pages of 4 KiB, whatever the host's are.
pub(in crate::sandbox) const TOUCHED_PAGE_BITS: u32 = 12;
/// Wasm pages for a byte for each page of the address space.
pub(super) const MAP_PAGES: u64 = 1 << (32 - TOUCHED_PAGE_BITS - 16);
pub(super) const MAP_MEMORY: u32 = 1;

impl BodyWriter<'_> {
    /// The marks come after the store, so that one that traps marks nothing.
    pub(super) fn marked_store(&mut self, encoded: &[u8], memarg: wasmparser::MemArg, value: Spare) {
        let address = self.spare(Spare::Destination);
        let value = self.spare(value);
        self.emit().local_set(value).local_tee(address).local_get(value);
        self.code.extend(encoded);
        let last_byte = (memarg.max_align > 0).then(|| memarg.offset + (1 << memarg.max_align) - 1);
        for offset in [memarg.offset].into_iter().chain(last_byte) {
            self.emit().local_get(address).i32_const(offset as i32).i32_add();
            self.page_of();
            self.emit().i32_const(1).i32_store8(MemArg { offset: 0, align: 0, memory_index: MAP_MEMORY });
        }
    }

    /// Marks what a bulk operator has just written.
    pub(super) fn mark_range(&mut self) {
        let start = self.spare(Spare::Destination);
        let length = self.spare(Spare::Length);
        self.emit().local_get(length).if_(BlockType::Empty).local_get(start);
        self.page_of();
        self.emit().i32_const(1).local_get(start).local_get(length).i32_add().i32_const(1).i32_sub();
        self.page_of();
        self.emit().local_get(start);
        self.page_of();
        self.emit().i32_sub().i32_const(1).i32_add().memory_fill(MAP_MEMORY).end();
    }

    fn page_of(&mut self) {
        self.emit().i32_const(TOUCHED_PAGE_BITS as i32).i32_shr_u();
    }
}
