//! Two guests, each reading what the other writes.
//!
//! They take turns on one thread. A turn ends when a guest must wait for input, or at a checkpoint of its fuel,
//! so the order of all that they do follows from the two programs alone.

use super::execution::{Execution, Outcome};
use super::guest::meter::Watchdog;
use super::options::RunOptions;
use super::program::Program;
use super::stop::Stop;
use super::wasi::{Pipe, Sink, Source, Streams};
use crate::model::error::Result;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// After it has been rejected, a guest has this many turns in which to end by itself.
const TURNS_OF_GRACE: u32 = 100;

pub(crate) struct Conversation {
    pub first: Outcome,
    pub second: Outcome,
    /// Whether the second met the end of the first's output, and so may have acted on the first's end.
    pub second_read_to_end: bool,
}

struct Speaker<'a> {
    run: Pin<Box<dyn Future<Output = wasmtime::Result<()>> + 'a>>,
    result: Option<wasmtime::Result<()>>,
    input: &'a Pipe,
    output: &'a Pipe,
}

impl Speaker<'_> {
    fn take_turn(&mut self) {
        if self.result.is_none()
            && let Poll::Ready(result) = self.run.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.end(result);
        }
    }

    fn end(&mut self, result: wasmtime::Result<()>) {
        self.result.get_or_insert(result);
        self.output.state().is_closed = true;
    }

    fn is_waiting(&self) -> bool {
        let input = self.input.state();
        self.result.is_none() && input.reader_waits && input.is_dry()
    }

    /// `None` if it has not ended, and `Some(None)` if it ended without an exit code.
    fn exit_code(&self) -> Option<Option<u32>> {
        self.result.as_ref().map(|result| match result.as_ref().map_err(|error| error.downcast_ref()) {
            Ok(()) => Some(0),
            Err(Some(Stop::Exit(code))) => Some(*code),
            Err(_) => None,
        })
    }
}

impl Program {
    /// Runs this program against `other`. A deadlock is this one's time limit, and so it is stopped if `other` rejects
    /// it.
    pub(crate) fn converse(
        &self,
        options: &RunOptions,
        other: &Program,
        other_options: &RunOptions,
        is_rejection: impl Fn(u32) -> bool,
    ) -> Result<Conversation> {
        let forth = Pipe::default();
        let back = Pipe::default();
        let streams = |input: &Pipe, output: &Pipe| Streams {
            stdin: Source::Pipe(input.clone()),
            stdout: Sink::Pipe(output.clone()),
            stderr: Sink::Capture(Vec::new()),
        };
        let mut first = Execution::start(self, options, streams(&back, &forth))?;
        let mut second = Execution::start(other, other_options, streams(&forth, &back))?;
        let watchdog = Execution::share_thread(&mut first, &mut second);
        let [own_result, other_result] = take_turns(
            Speaker { run: Box::pin(first.run()), result: None, input: &back, output: &forth },
            Speaker { run: Box::pin(second.run()), result: None, input: &forth, output: &back },
            watchdog,
            is_rejection,
        );
        let second_read_to_end = forth.state().was_read_to_end;
        Ok(Conversation {
            first: first.conclude(own_result),
            second: second.conclude(other_result),
            second_read_to_end,
        })
    }
}

fn take_turns<'a>(
    mut first: Speaker<'a>,
    mut second: Speaker<'a>,
    watchdog: Watchdog,
    is_rejection: impl Fn(u32) -> bool,
) -> [wasmtime::Result<()>; 2] {
    let mut grace = TURNS_OF_GRACE;
    while first.result.is_none() || second.result.is_none() {
        second.take_turn();
        first.take_turn();
        if first.is_waiting() && second.is_waiting() {
            first.end(Err(Stop::Deadlock.into()));
        }
        if second.exit_code().is_some_and(|code| code.is_none_or(&is_rejection))
            && !second.input.state().was_read_to_end
        {
            grace -= 1;
            if grace == 0 {
                first.end(Err(Stop::Dismissed.into()));
            }
        }
        for speaker in [&mut first, &mut second] {
            if let Err(stop) = watchdog.check() {
                speaker.end(Err(stop.into()));
            }
        }
    }
    [first, second].map(|speaker| speaker.result.expect("both have ended"))
}
