//! `fuelgauge batch`

use super::output::{Destination, check_apart, is_dash, say};
use super::{Exit, progress};
use crate::experiment::CsvRows;
use crate::judge::Verdict;
use crate::{Home, Sandbox, experiment};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Measure many programs: a line of JSON in for each job, and a line out, in the same order
#[derive(clap::Args)]
pub struct Batch {
    /// A job on each line; - is standard input
    #[arg(value_name = "JOBS.jsonl")]
    file: PathBuf,
    /// Where the results go [default: standard output, unless --csv takes that]
    #[arg(long, short = 'o', visible_alias = "output", value_name = "FILE")]
    report: Option<PathBuf>,
    /// Also write a row for each job
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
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
            !self.resume || self.report.as_deref().is_some_and(|report| !is_dash(report)),
            "--resume needs the file of results: add --report FILE"
        );
        check_apart(&[&self.file], self.report.iter().chain(&self.csv).map(PathBuf::as_path))?;
        let mut batch = match is_dash(&self.file) {
            true => experiment::Batch::from_reader(io::stdin()),
            false => experiment::Batch::open(&self.file)?,
        };
        if let Some(jobs) = self.jobs {
            batch = batch.with_jobs(jobs);
        }
        let home = Home::from_env()?;
        let sandbox = Sandbox::new(&home)?;
        let toolchain = progress::toolchain(&home)?;
        let results = self.open_outputs(&mut batch)?;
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

    /// What takes the lines of results. Nothing is emptied until all of it is known to be in order.
    fn open_outputs(&self, batch: &mut experiment::Batch) -> Result<Box<dyn Write>> {
        let is_stdout_taken = self.csv.as_deref().is_some_and(is_dash);
        let report = self.report.as_deref().or((!is_stdout_taken).then_some(Path::new("-")));
        anyhow::ensure!(!(is_stdout_taken && report.is_some_and(is_dash)), "only one format can go to standard output");
        let table = Destination::open_if(self.csv.as_deref())?;
        if let Some((report, csv)) = report.zip(self.csv.as_deref()) {
            let is_one_file = same_file::is_same_file(report, csv).unwrap_or(false);
            anyhow::ensure!(!is_one_file, "--report and --csv name the same file");
        }
        let lines: Box<dyn Write> = match report {
            Some(report) if self.resume => Box::new(batch.resume(report)?),
            Some(report) => Destination::open(report)?.into_writer()?,
            None => Box::new(io::sink()),
        };
        let Some(table) = table else { return Ok(lines) };
        let mut rows = CsvRows::new(table.into_writer()?)?;
        if let Some(report) = report.filter(|_| self.resume) {
            let copied = File::open(report).and_then(|mut kept| io::copy(&mut kept, &mut rows));
            copied.with_context(|| format!("cannot make rows of {}", report.display()))?;
        }
        rows.flush().context("cannot write the rows")?;
        Ok(Box::new(Both(lines, rows)))
    }
}

/// Writes the same to two places.
struct Both<A, B>(A, B);

impl<A: Write, B: Write> Write for Both<A, B> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(bytes).and_then(|()| self.1.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().and_then(|()| self.1.flush())
    }
}
