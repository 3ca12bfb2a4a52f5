//! Runs a compiler that is part of this library in a child process, since a small source can take it any amount of
//! time, memory or stack.
//!
//! The child is the current executable, as for Cranelift. It reads a request from standard input, and writes its answer
//! to standard output.

use super::confine::{BOUNDS, crashed};
use crate::host::child::{self, own_executable, temporary_file};
use crate::model::error::{During, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, Read, Seek, Write};
use std::process::Command;

pub(super) trait HelperRequest: Serialize + DeserializeOwned {
    /// The environment variable that makes a process this helper.
    const VARIABLE: &str;
    type Answer: Serialize + DeserializeOwned;

    /// The work itself, which only the child does.
    fn answer(&self) -> Self::Answer;

    fn send(&self) -> Result<Self::Answer> {
        let executable = own_executable()?;
        let mut input = temporary_file()?;
        let mut output = temporary_file()?;
        let request =
            postcard::to_stdvec(self).map_err(|error| Error::Host(format!("cannot start the compiler: {error}")))?;
        input.write_all(&request).and_then(|()| input.rewind()).during("write to", std::env::temp_dir())?;
        let mut command = Command::new(&executable);
        command.env(Self::VARIABLE, "1").stdin(input).stdout(output.try_clone().during("start", &executable)?);
        let ended = child::run(&mut command, BOUNDS, child::Captured::StandardError)?;
        let mut answer = Vec::new();
        output.rewind().and_then(|()| output.read_to_end(&mut answer)).during("read from", &executable)?;
        postcard::from_bytes(&answer).ok().filter(|_| ended.status.success()).ok_or_else(|| crashed(&ended.messages))
    }

    /// In a process that was started as this helper, does its work and exits.
    fn answer_if_asked() {
        if std::env::var_os(Self::VARIABLE).is_some() {
            let served = serve::<Self>().inspect_err(|error| _ = write!(io::stderr(), "{error}"));
            std::process::exit(served.is_err().into());
        }
    }
}

fn serve<Request: HelperRequest>() -> Result<(), Box<dyn std::error::Error>> {
    let mut request = Vec::new();
    io::stdin().read_to_end(&mut request)?;
    let answer = postcard::from_bytes::<Request>(&request)?.answer();
    io::stdout().write_all(&postcard::to_stdvec(&answer)?)?;
    Ok(io::stdout().flush()?)
}
