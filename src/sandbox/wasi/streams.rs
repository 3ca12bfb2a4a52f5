//! Where a guest's standard streams lead.

use super::pipe::Pipe;
use super::terminal::{InputRequest, Terminal};
use crate::sandbox::input::InputReader;
use crate::sandbox::options::RunOptions;
use crate::sandbox::stop::Stop;
use std::io::{self, Write};

pub(in crate::sandbox) struct Streams {
    pub stdin: Source,
    pub stdout: Sink,
    pub stderr: Sink,
}

impl Streams {
    pub(in crate::sandbox) fn captured(options: &RunOptions) -> Self {
        let reader = InputReader::new(options.stdin.clone());
        let stdin = if options.line_by_line { Source::Terminal(Terminal::new(reader)) } else { Source::Whole(reader) };
        Streams { stdin, stdout: Sink::Capture(Vec::new()), stderr: Sink::Capture(Vec::new()) }
    }

    pub(super) fn begin_read(&mut self) {
        if let Source::Terminal(terminal) = &mut self.stdin {
            terminal.begin_read(if let Sink::Capture(kept) = &self.stdout { kept.len() } else { 0 });
        }
    }

    pub(super) fn take_requests(&mut self) -> Vec<InputRequest> {
        if let Source::Terminal(terminal) = &mut self.stdin {
            std::mem::take(&mut terminal.requests)
        } else {
            Vec::new()
        }
    }
}

pub(in crate::sandbox) enum Source {
    Whole(InputReader),
    Terminal(Terminal),
    Pipe(Pipe),
}

impl Source {
    /// A pipe or a terminal has no size, and no offsets.
    pub(super) fn size(&self) -> Option<u64> {
        if let Source::Whole(reader) = self { Some(reader.len()) } else { None }
    }

    pub(super) fn read_at(&mut self, offset: u64, room: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::Whole(reader) => reader.read_at(offset, room),
            Source::Terminal(terminal) => terminal.read(room),
            Source::Pipe(pipe) => Ok(pipe.state().read(room)),
        }
    }
}

pub(in crate::sandbox) enum Sink {
    Capture(Vec<u8>),
    Forward(Box<dyn Write + Send>),
    Pipe(Pipe),
}

impl Sink {
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        match self {
            Sink::Capture(kept) => kept.write_all(bytes),
            Sink::Forward(writer) => writer.write_all(bytes),
            Sink::Pipe(pipe) => {
                pipe.state().write(bytes);
                Ok(())
            }
        }
        .map_err(undelivered)
    }

    pub(super) fn flush(&mut self) -> Result<(), Stop> {
        match self {
            Sink::Capture(_) | Sink::Pipe(_) => Ok(()),
            Sink::Forward(writer) => writer.flush().map_err(undelivered),
        }
    }

    pub(super) fn pipe(&self) -> Option<&Pipe> {
        if let Sink::Pipe(pipe) = self { Some(pipe) } else { None }
    }

    pub(super) fn into_captured(self) -> Vec<u8> {
        match self {
            Sink::Capture(kept) => kept,
            Sink::Forward(_) | Sink::Pipe(_) => Vec::new(),
        }
    }
}

/// The guest never sees this error, since its verdict would then depend on the host.
fn undelivered(error: io::Error) -> Stop {
    Stop::Host(format!("cannot pass on the program's output: {error}"))
}
