//! A stream from one guest to another. Both run on one thread, so the lock is never contended.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// With this much unread, a writer lets the reader have a turn. It is never blocked.
const LONG_BACKLOG: usize = 64 * 1024;

#[derive(Clone, Default)]
pub(in crate::sandbox) struct Pipe(Arc<Mutex<State>>);

#[derive(Default)]
pub(in crate::sandbox) struct State {
    unread: VecDeque<u8>,
    /// What has been read since the writer last asked. That no longer counts against its output limit.
    delivered: u64,
    pub is_closed: bool,
    pub reader_waits: bool,
    pub was_read_to_end: bool,
}

impl Pipe {
    pub(in crate::sandbox) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Whether a read would have to wait.
    pub(in crate::sandbox) fn is_dry(&self) -> bool {
        self.unread.is_empty() && !self.is_closed
    }

    /// Says whether the reader has to wait.
    pub(super) fn begin_read(&mut self) -> bool {
        self.was_read_to_end |= self.unread.is_empty() && self.is_closed;
        self.reader_waits = self.is_dry();
        self.reader_waits
    }

    pub(super) fn has_long_backlog(&self) -> bool {
        self.unread.len() >= LONG_BACKLOG
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.unread.extend(bytes);
    }

    pub(super) fn read(&mut self, mut room: &mut [u8]) -> usize {
        let count = room.len().min(self.unread.len());
        room = &mut room[..count];
        self.unread.read_exact(room).expect("no more is asked for than is there");
        self.delivered += count as u64;
        count
    }

    pub(super) fn take_delivered(&mut self) -> u64 {
        std::mem::take(&mut self.delivered)
    }
}
