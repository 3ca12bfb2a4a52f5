//! `fuelgauge batch`

use super::output::{Destination, check_apart, is_dash, say};
use super::{Exit, progress};
use crate::judge::Verdict;
use crate::{Home, Sandbox, experiment};
use anyhow::Result;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Measure many programs: a line of JSON in for each job, and a line out, in the same order
#[derive(clap::Args)]
pub struct Batch {
    /// A job on each line; - is standard input
    #[arg(value_name = "JOBS.jsonl")]
    file: PathBuf,
    /// Where the results go
    #[arg(long, short = 'o', visible_alias = "output", value_name = "FILE", default_value = "-")]
    report: PathBuf,
    /// Keep the results that the report has, and add the rest
    #[arg(long)]
    resume: bool,
    /// Jobs at a time; the results are the same at any number [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Batch {
    pub fn execute(self) -> Result<Exit> {
        anyhow::ensure!(
            !(self.resume && is_dash(&self.report)),
            "--resume needs the file of results: add --report FILE"
        );
        check_apart(&[&self.file], [self.report.as_path()])?;
        let mut batch = match is_dash(&self.file) {
            true => experiment::Batch::from_reader(std::io::stdin()),
            false => experiment::Batch::open(&self.file)?,
        };
        if let Some(jobs) = self.jobs {
            batch = batch.with_jobs(jobs);
        }
        let home = Home::from_env()?;
        let sandbox = Sandbox::new(&home)?;
        let toolchain = progress::toolchain(&home)?;
        let results = match self.resume {
            true => Box::new(batch.resume(&self.report)?),
            false => Destination::open(&self.report)?.into_writer()?,
        };
        let bar = progress::bar("measuring", batch.total().unwrap_or(0));
        let tally = batch.run(sandbox, toolchain, results, |tally, trouble| {
            bar.set_position(tally.lines());
            trouble.into_iter().for_each(|trouble| bar.suspend(|| say!("{trouble}")));
        })?;
        drop(bar);
        let counts = tally.verdicts.iter().map(|(verdict, count)| format!(", {verdict} {count}"));
        let bad = (tally.bad_lines > 0).then(|| format!(", bad {}", tally.bad_lines));
        say!("lines {}{}", tally.lines(), counts.chain(bad).collect::<String>());
        if tally.bad_lines > 0 || tally.verdicts.contains_key(&Verdict::JudgeError) {
            return Ok(Exit::ToolFailed);
        }
        Ok(Exit::unless(tally.verdicts.keys().any(|verdict| *verdict != Verdict::Accepted)))
    }
}
