//! `fuelgauge generate`

use super::Exit;
use super::judging::JudgingFlags;
use super::output::{Exports, json};
use crate::judge::Writing;
use anyhow::Result;
use std::path::PathBuf;

/// Make a package's test data from its generators.yaml or its Polygon script
#[derive(clap::Args)]
pub struct Generate {
    /// The package's folder
    problem: PathBuf,
    /// Write nothing, and fail if a file is missing or differs
    #[arg(long)]
    check: bool,
    /// Replace a file that differs even if it was not generated here
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Generate {
    pub fn execute(self) -> Result<Exit> {
        let exports = Exports::open([&self.problem], [&self.report])?;
        let problem = self.judging.problem(&self.problem)?;
        let writing = match (self.check, self.force) {
            (true, _) => Writing::Nothing,
            (_, true) => Writing::AllFiles,
            _ => Writing::OwnFiles,
        };
        let report = self.judging.with_judge("generating", |judge| judge.generate(&problem, writing))??;
        exports.write(&report.text(), [&|| json(&report)])?;
        Ok(Exit::unless(!report.faults.is_empty()))
    }
}
