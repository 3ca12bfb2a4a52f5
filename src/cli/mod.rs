//! Arguments in, text out.

mod batch;
mod build;
mod calibrate;
mod compare;
mod flags;
mod generate;
mod judge;
mod judging;
mod manual;
mod monitor;
mod native;
mod new;
mod output;
mod profiling;
mod programs;
mod progress;
mod replay;
mod run;
mod scale;
#[cfg(feature = "server")]
mod serve;
mod setup;
mod stress;
mod verify;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};
use output::say;
use std::process::ExitCode;

/// Time and memory figures for programs that are the same on any machine, under any load.
#[derive(Parser)]
#[command(name = "fuelgauge", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Exit status: 0 success, 1 the measured program failed or was rejected, 2 fuelgauge or its \
    use failed.\nToolchains and caches live in FUELGAUGE_HOME, or else in the user's cache folder.";

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Run>),
    Build(build::Build),
    Setup(setup::Setup),
    Native(native::Native),
    Compare(Box<compare::Compare>),
    Calibrate(calibrate::Calibrate),
    Monitor(monitor::Monitor),
    Judge(Box<judge::Judge>),
    New(new::New),
    Generate(Box<generate::Generate>),
    Verify(Box<verify::Verify>),
    Stress(Box<stress::Stress>),
    Scale(Box<scale::Scale>),
    Batch(batch::Batch),
    Replay(replay::Replay),
    #[cfg(feature = "server")]
    Serve(Box<serve::Serve>),
    #[cfg(feature = "server")]
    Worker(serve::Worker),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// The process's exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success,
    ProgramFailed,
    ToolFailed,
    /// What a shell reports for Ctrl-C.
    Interrupted = 130,
}

impl Exit {
    fn unless(program_failed: bool) -> Self {
        if program_failed { Exit::ProgramFailed } else { Exit::Success }
    }
}

/// From now on, Ctrl-C and a request to terminate raise this instead of ending the process.
fn on_ctrl_c() -> anyhow::Result<crate::Interrupt> {
    let interrupt = crate::Interrupt::default();
    let raised = interrupt.clone();
    ctrlc::set_handler(move || raised.raise())?;
    Ok(interrupt)
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        ExitCode::from(exit as u8)
    }
}

pub fn main() -> ExitCode {
    execute().into()
}

fn execute() -> Exit {
    let result = match Arguments::try_parse() {
        Ok(arguments) => match arguments.command {
            Command::Run(command) => command.execute(),
            Command::Build(command) => command.execute(),
            Command::Setup(command) => command.execute(),
            Command::Native(command) => command.execute(),
            Command::Compare(command) => command.execute(),
            Command::Calibrate(command) => command.execute(),
            Command::Monitor(command) => command.execute(),
            Command::Judge(command) => command.execute(),
            Command::New(command) => command.execute(),
            Command::Generate(command) => command.execute(),
            Command::Verify(command) => command.execute(),
            Command::Stress(command) => command.execute(),
            Command::Scale(command) => command.execute(),
            Command::Batch(command) => command.execute(),
            Command::Replay(command) => command.execute(),
            #[cfg(feature = "server")]
            Command::Serve(command) => command.execute(),
            #[cfg(feature = "server")]
            Command::Worker(command) => command.execute(),
            Command::Completions(command) => command.execute(),
            Command::Man(command) => command.execute(),
        },
        Err(error) if error.kind() == ErrorKind::ValueValidation => {
            Err(anyhow::anyhow!("{}", error.to_string().lines().next().unwrap_or("").trim_start_matches("error: ")))
        }
        Err(error) => error.exit(),
    };
    result.unwrap_or_else(|error| {
        say!("error: {error:#}");
        Exit::ToolFailed
    })
}
