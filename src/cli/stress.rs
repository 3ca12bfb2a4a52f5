//! `fuelgauge stress`

use super::Exit;
use super::judging::JudgingFlags;
use super::output::{Exports, json};
use crate::judge::{Handin, Problem, StressOptions, Verdict};
use anyhow::{Context, Result};
use std::path::PathBuf;

/// Look for an input on which a program differs from a reference, or for the one that costs it the most
#[derive(clap::Args)]
pub struct Stress {
    /// The source of the program to test
    program: PathBuf,
    /// The source of one that is right, however slow
    reference: PathBuf,
    /// The source of a program that prints an input
    #[arg(long, value_name = "SOURCE")]
    generator: PathBuf,
    /// The generator's arguments, where {seed} is the number of the trial
    #[arg(long, value_name = "WORDS", default_value = "{seed}", allow_hyphen_values = true)]
    args: String,
    /// Use this problem's limits, checker and validators, and save the input among its cases
    #[arg(long)]
    problem: Option<PathBuf>,
    /// The most inputs to try
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    trials: u64,
    /// Look for the input that costs the most fuel
    #[arg(long)]
    costliest: bool,
    /// Where to save the case [default: among the problem's cases, or else here]
    #[arg(long, value_name = "FOLDER")]
    save_in: Option<PathBuf>,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl Stress {
    pub fn execute(self) -> Result<Exit> {
        let inputs = [&self.program, &self.reference, &self.generator].into_iter().chain(&self.problem);
        let exports = Exports::open(inputs, [&self.report])?;
        let problem = match &self.problem {
            Some(path) => self.judging.problem(path)?,
            None => Problem::without_cases(&self.judging.settings())?,
        };
        let mut program = Handin::open(&self.program)?;
        if let Some(language) = self.judging.compile.language {
            program = program.in_language(language);
        }
        let reference = Handin::open(&self.reference)?;
        let mut options = StressOptions::new(&self.generator);
        options.args = shlex::split(&self.args).context("--args has a quote that is not closed")?;
        options.trials = self.trials;
        options.seeks_costliest = self.costliest;
        let mut report = self
            .judging
            .with_judge("trying inputs", |judge| judge.stress(&problem, &program, &reference, &options))??;
        if let Some(found) = &mut report.found {
            found.save(self.save_in.or(problem.folder_of_new_cases()).unwrap_or(".".into()))?;
        }
        exports.write(&report.text(), [&|| json(&report)])?;
        Ok(Exit::unless(report.found.is_some_and(|found| found.verdict != Verdict::Accepted)))
    }
}
