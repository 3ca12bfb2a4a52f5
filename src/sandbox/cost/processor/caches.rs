//! A near cache of lines, and behind it a far cache of larger blocks.

use super::zeroed;

const LINE_BITS: u32 = 6;
/// 64 KiB, direct-mapped. A real first-level cache is about half as large, but has several ways.
const NEAR_LINES: usize = 1 << 10;
/// A cache of lines would be slow to fill from samples, and would miss far too often while it did. Blocks of 1 KiB also
/// stand for what a processor keeps for each page.
const BLOCK_BITS: u32 = 10;
/// 4 MiB, with two blocks to a set.
const FAR_SETS: usize = 1 << 11;

/// A tag is the number of a line or a block plus one, so that 0 is none.
pub(super) struct Caches {
    near: Box<[u32; NEAR_LINES]>,
    /// The block that was used last comes first.
    far: Box<[[u32; 2]; FAR_SETS]>,
}

/// An access that the near cache did not have.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    pub is_far: bool,
    /// Whether a line beside it is in the near cache. It is then taken for the next of a stream, upwards or downwards.
    pub is_prefetched: bool,
}

impl Caches {
    pub(super) fn new() -> Self {
        Caches { near: zeroed(), far: zeroed() }
    }

    #[inline(always)]
    pub(super) fn access(&mut self, address: u32) -> Option<Miss> {
        let line = (address >> LINE_BITS).wrapping_add(1);
        if self.is_near(line) { None } else { Some(self.fetch(line, (address >> BLOCK_BITS).wrapping_add(1))) }
    }

    #[inline(never)]
    fn fetch(&mut self, line: u32, block: u32) -> Miss {
        self.near[slot::<NEAR_LINES>(line)] = line;
        let set = &mut self.far[slot::<FAR_SETS>(block)];
        let is_far = (set[0] != block) & (set[1] != block);
        *set = [block, set[usize::from(set[0] == block)]];
        Miss { is_far, is_prefetched: self.is_near(line - 1) | self.is_near(line + 1) }
    }

    #[inline(always)]
    fn is_near(&self, line: u32) -> bool {
        self.near[slot::<NEAR_LINES>(line)] == line
    }
}

/// Fibonacci hashing. It spreads a range of tags evenly, and keeps arrays that lie a power of two apart from clashing.
#[inline(always)]
fn slot<const SLOTS: usize>(tag: u32) -> usize {
    (tag.wrapping_mul(0x9e37_79b1) >> const { u32::BITS - SLOTS.ilog2() }) as usize
}
