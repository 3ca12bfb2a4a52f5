//! Why the host ends a guest.

use crate::model::units::Bytes;

/// A reason for which the host ends a guest.
#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
pub(super) enum Stop {
    Exit(u32),
    Signal(u32),
    Time,
    Memory(Shortfall),
    Stack {
        shortfall: Shortfall,
        /// Its label.
        function: Option<u32>,
    },
    Output {
        needed: Bytes,
    },
    TooManyFiles {
        limit: usize,
    },
    /// A host call was given memory that the guest does not have, with the address if that is a closed one.
    BadPointer(Option<u32>),
    /// It waits for a guest that waits for it.
    Deadlock,
    /// The guest that it was talking with has rejected it.
    Dismissed,
    /// Not the guest's fault.
    Host(String),
}

impl Stop {
    /// Whether the message names a line of source.
    pub(super) fn has_place(&self) -> bool {
        matches!(self, Stop::Signal(_) | Stop::BadPointer(_))
    }
}

/// The bytes that a guest holds, by what they are for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parts {
    pub fixed: u64,
    pub heap: u64,
    pub linear_stack: u64,
    pub call_stack: u64,
}

impl Parts {
    pub(super) fn stack(self) -> u64 {
        self.linear_stack + self.call_stack
    }

    pub(super) fn total(self) -> u64 {
        self.fixed + self.heap + self.stack()
    }
}

/// A request for memory that did not fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortfall {
    pub needed: Parts,
    pub bound: Bound,
    pub limit: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Memory,
    Stack,
    ReservedStack,
    AddressSpace,
}
