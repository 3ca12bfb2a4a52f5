//! `fuelgauge compare`

use super::flags::{CompileFlags, LimitFlags};
use super::output::{Exports, say};
use super::{Exit, on_ctrl_c, progress};
use crate::native::Stream;
use crate::{Home, Sandbox, experiment};
use anyhow::Result;
use std::path::PathBuf;

/// Measure programs by every method, idle and under load. The native builds run unconfined
#[derive(clap::Args)]
pub struct Compare {
    /// Source files, or folders of sources
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The programs' arguments
    #[arg(last = true)]
    args: Vec<String>,
    /// Runs of each program, idle and again under load
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Busy threads for the runs under load; 0 leaves those out [default: two for each core]
    #[arg(long, value_name = "N")]
    load: Option<u32>,
    /// Standard input for every run [default: a pipe or a redirected file]
    #[arg(long, value_name = "FILE")]
    stdin: Option<PathBuf>,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the figures as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Draw the figures
    #[arg(long, visible_alias = "svg", value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    compile: CompileFlags,
}

impl Compare {
    pub fn execute(self) -> Result<Exit> {
        let submissions = self.sources.iter().map(|path| self.compile.submission(path)).collect::<Result<Vec<_>>>()?;
        let exports = Exports::open(
            self.sources.iter().chain(&self.stdin),
            [&self.report, &self.csv, &self.markdown, &self.plot],
        )?;
        let mut compare = experiment::Compare::default();
        compare.runs = self.runs;
        compare.load = self.load.unwrap_or(compare.load);
        compare.args = self.args;
        compare.limits = self.limits.limits()?;
        compare.cost_model = self.limits.cost_model.unwrap_or_default();
        let (stdin, _copy) = super::native::input(self.stdin.as_deref(), true)?;
        if let Stream::File(path) = stdin {
            compare.stdin = Some(path);
        }
        say!("warning: the native builds run unconfined, with all your rights");
        let home = Home::from_env()?;
        let toolchain = progress::toolchain(&home)?;
        let mut bar = None;
        // Ctrl-C could not end a set-up once it is ours to handle.
        submissions.iter().try_for_each(|submission| toolchain.install(submission.language))?;
        compare.interrupt = on_ctrl_c()?;
        let comparison = compare.run(&toolchain, &Sandbox::new(&home)?, &submissions, |done, total| {
            bar.get_or_insert_with(|| progress::bar("measuring", total)).set_position(done);
        });
        drop(bar);
        let comparison = match comparison {
            Err(_) if compare.interrupt.is_raised() => return Ok(Exit::Interrupted),
            other => other?,
        };
        let json = || super::output::json(&comparison);
        exports.write(
            &comparison.to_string(),
            [&json, &|| comparison.csv(), &|| comparison.markdown(), &|| comparison.svg()],
        )?;
        for program in &comparison.programs {
            program.warnings.iter().for_each(|warning| say!("warning: {warning}"));
            program.message.iter().for_each(|message| say!("{}: {message}", program.name));
        }
        Ok(Exit::unless(comparison.programs.iter().any(|program| program.message.is_some())))
    }
}
