//! The lines of a file of jobs, one at a time.

use crate::model::digest::sha256;
use crate::model::text::unmarked;
use crate::model::units::Bytes;
use std::io::{self, BufRead, BufReader, Read};

pub(super) const MAX_LINE: Bytes = Bytes::mib(64);

pub(super) struct Line {
    /// From 1, as an editor counts.
    pub number: u64,
    pub sha256: String,
    /// `None` past the limit.
    pub text: Option<Vec<u8>>,
}

/// Passes over blank lines.
pub(super) struct Lines {
    reader: Box<dyn BufRead + Send>,
    number: u64,
}

impl Lines {
    pub(super) fn new(reader: impl Read + Send + 'static) -> Self {
        Lines { reader: Box::new(BufReader::new(unmarked(reader))), number: 0 }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        while bytes.trim_ascii().is_empty() {
            bytes.clear();
            if self.reader.by_ref().take(MAX_LINE.0 + 1).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            self.number += 1;
        }
        let fits = bytes.ends_with(b"\n") || bytes.len() as u64 <= MAX_LINE.0;
        if !fits {
            self.reader.skip_until(b'\n')?;
        }
        let text = bytes.trim_ascii();
        Ok(Some(Line { number: self.number, sha256: sha256(text), text: fits.then(|| text.to_vec()) }))
    }
}

impl Iterator for Lines {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
