//! Standard input as a terminal hands it over: a line for each read.

use crate::sandbox::input::InputReader;
use bstr::ByteSlice;
use std::io;
use std::ops::Range;

/// A moment at which the program wanted input.
#[derive(Clone, Debug)]
pub(crate) struct InputRequest {
    /// How much it had written to standard output by then.
    pub printed: usize,
    /// The part of the input that it took before it printed more. That is empty at the end of the input.
    pub taken: Range<usize>,
}

pub(in crate::sandbox) struct Terminal {
    reader: InputReader,
    position: usize,
    /// Whether the present call has had the end of its line. It may have several buffers to fill.
    has_line: bool,
    pub(super) requests: Vec<InputRequest>,
}

impl Terminal {
    pub(super) fn new(reader: InputReader) -> Self {
        Terminal { reader, position: 0, has_line: false, requests: Vec::new() }
    }

    pub(super) fn begin_read(&mut self, printed: usize) {
        self.has_line = false;
        // A program may go on asking for ever after the input has ended.
        if self.requests.last().is_none_or(|last| last.printed != printed && !last.taken.is_empty()) {
            self.requests.push(InputRequest { printed, taken: self.position..self.position });
        }
    }

    pub(super) fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let ahead = if self.has_line { &[] } else { self.reader.bytes_from(self.position as u64)? };
        let line = ahead[..ahead.len().min(room.len())].lines_with_terminator().next().unwrap_or_default();
        room[..line.len()].copy_from_slice(line);
        self.has_line |= line.ends_with(b"\n");
        self.position += line.len();
        self.requests.last_mut().into_iter().for_each(|request| request.taken.end = self.position);
        Ok(line.len())
    }
}
