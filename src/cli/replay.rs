//! `fuelgauge replay`

use super::Exit;
use super::output::{Destination, check_apart, check_folders, is_dash, say};
use super::profiling::ProfileFlags;
use crate::bundle::{self, Bundle};
use crate::model::amount::parse_duration;
use crate::{Bytes, Home, Sandbox, Tuning};
use anyhow::Result;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

/// Repeat a recorded run, and check every figure
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 the same, 1 different, 2 the bundle is damaged or too new.")]
pub struct Replay {
    /// What `run --record` or `judge --record` wrote
    bundle: PathBuf,
    /// Write the new run's report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Keep the program's standard output; - shows it
    #[arg(long, value_name = "FILE")]
    stdout: Option<PathBuf>,
    /// Keep the program's standard error; - shows it
    #[arg(long, value_name = "FILE")]
    stderr: Option<PathBuf>,
    /// Use wasmtime's Pulley interpreter instead of this CPU, for a second opinion
    #[arg(long)]
    interpret: bool,
    /// The highest time limit that the bundle may ask for [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    max_time: Option<Duration>,
    /// The highest memory limit or output limit that it may ask for [default: 4GiB]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<Bytes>,
    #[command(flatten)]
    profiling: ProfileFlags,
}

impl Replay {
    pub fn execute(self) -> Result<Exit> {
        let outputs = [&self.report, &self.stdout, &self.stderr].into_iter().filter_map(Option::as_deref);
        let outputs = outputs.chain(self.profiling.paths());
        check_apart(&[&self.bundle], outputs.clone())?;
        check_folders(outputs.clone())?;
        let bundle = Bundle::open(&self.bundle)?;
        let mut replay = bundle::Replay::default();
        let mut tuning = Tuning::default();
        replay.max_time = self.max_time.unwrap_or(replay.max_time);
        replay.max_memory = self.max_memory.unwrap_or(replay.max_memory);
        replay.profile = self.profiling.is_wanted();
        tuning.interpret = self.interpret;
        let sandbox = Sandbox::tuned(&Home::from_env()?, tuning)?;
        let replayed = replay.run(&bundle, &sandbox, self.stream(&self.stdout)?, self.stream(&self.stderr)?)?;
        let report = &replayed.outcome.report;
        Destination::open_if(self.report.as_deref())?.map_or(Ok(()), |file| file.write_json(report))?;
        say!("{}", super::run::summary(report));
        self.profiling.write(replayed.outcome.profile.as_ref())?;
        let finding: String = match replayed.differences.as_slice() {
            [] => "same: every figure and all the output match the record".into(),
            found => found.iter().fold("different:".into(), |text, difference| format!("{text}\n  {difference}")),
        };
        match outputs.clone().any(is_dash) {
            true => say!("{finding}"),
            false => Destination::stdout().write(finding + "\n")?,
        }
        Ok(Exit::unless(!replayed.differences.is_empty()))
    }

    fn stream(&self, path: &Option<PathBuf>) -> Result<Box<dyn Write + Send>> {
        Ok(match path {
            None => Box::new(io::sink()),
            Some(path) if is_dash(path) && self.report.as_deref().is_some_and(is_dash) => Box::new(io::stderr()),
            Some(path) => Destination::open(path)?.into_writer()?,
        })
    }
}
