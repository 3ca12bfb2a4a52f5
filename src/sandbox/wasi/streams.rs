//! Where a guest's standard streams lead.

use crate::sandbox::ending::Stop;
use crate::sandbox::input::InputReader;
use crate::sandbox::options::RunOptions;
use std::io::{self, Write};

pub(in crate::sandbox) struct Streams {
    pub stdin: InputReader,
    pub stdout: Sink,
    pub stderr: Sink,
}

impl Streams {
    pub(in crate::sandbox) fn captured(options: &RunOptions) -> Self {
        let stdin = InputReader::new(options.stdin.clone());
        Streams { stdin, stdout: Sink::Capture(Vec::new()), stderr: Sink::Capture(Vec::new()) }
    }
}

pub(in crate::sandbox) enum Sink {
    Capture(Vec<u8>),
    Forward(Box<dyn Write + Send>),
}

impl Sink {
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        match self {
            Sink::Capture(kept) => kept.write_all(bytes),
            Sink::Forward(writer) => writer.write_all(bytes),
        }
        .map_err(undelivered)
    }

    pub(super) fn flush(&mut self) -> Result<(), Stop> {
        match self {
            Sink::Capture(_) => Ok(()),
            Sink::Forward(writer) => writer.flush().map_err(undelivered),
        }
    }

    pub(super) fn into_captured(self) -> Vec<u8> {
        match self {
            Sink::Capture(kept) => kept,
            Sink::Forward(_) => Vec::new(),
        }
    }
}

/// The guest never sees this error, since its verdict would then depend on the host.
fn undelivered(error: io::Error) -> Stop {
    Stop::Host(format!("cannot pass on the program's output: {error}"))
}
