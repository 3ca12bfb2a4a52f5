//! Connects a process's output, and counts it if there is a limit.

use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;

/// Where one of a process's standard streams leads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stream {
    /// Nowhere.
    #[default]
    Null,
    /// To this process's stream of the same kind.
    Inherit,
    /// To this process's standard error.
    Stderr,
    /// To a file, from its start for each run.
    File(PathBuf),
}

pub(super) struct Relay {
    limit: Option<Bytes>,
    written: Arc<AtomicU64>,
    copiers: Vec<JoinHandle<io::Result<()>>>,
}

impl Relay {
    pub(super) fn new(limit: Option<Bytes>) -> Self {
        Relay { limit, written: Arc::default(), copiers: Vec::new() }
    }

    pub(super) fn connect<Own>(&mut self, stream: &Stream, own: fn() -> Own) -> Result<Stdio>
    where
        Own: Write + Into<Stdio> + Send + 'static,
    {
        match stream {
            Stream::Null if self.limit.is_none() => Ok(Stdio::null()),
            Stream::Null => self.counted(io::sink()),
            Stream::Inherit => self.lead_to(own()),
            Stream::Stderr => self.lead_to(io::stderr()),
            Stream::File(path) => self.lead_to(File::create(path).during("write", path)?),
        }
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.limit.is_some_and(|limit| self.written.load(Ordering::Relaxed) > limit.0)
    }

    /// Waits for the rest of the output, and says whether there was too much.
    pub(super) fn finish(mut self) -> Result<bool> {
        for copier in std::mem::take(&mut self.copiers) {
            let copied = copier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            copied.map_err(|error| Error::Host(format!("cannot pass on the program's output: {error}")))?;
        }
        Ok(self.has_overflowed())
    }

    fn lead_to(&mut self, sink: impl Write + Into<Stdio> + Send + 'static) -> Result<Stdio> {
        if self.limit.is_some() { self.counted(sink) } else { Ok(sink.into()) }
    }

    fn counted(&mut self, sink: impl Write + Send + 'static) -> Result<Stdio> {
        let (reader, writer) = io::pipe().during("create", "a pipe")?;
        let written = self.written.clone();
        let limit = self.limit.unwrap_or_default();
        self.copiers.push(std::thread::spawn(move || copy(reader, sink, &written, limit)));
        Ok(writer.into())
    }
}

fn copy(mut reader: PipeReader, mut sink: impl Write, written: &AtomicU64, limit: Bytes) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let count = reader.read(&mut buffer)?;
        let room = limit.0.saturating_sub(written.fetch_add(count as u64, Ordering::Relaxed));
        sink.write_all(&buffer[..room.min(count as u64) as usize])?;
        if count == 0 || count as u64 > room {
            return sink.flush();
        }
    }
}
