//! The flags that the commands on problems share. Most match a key of `fuelgauge.toml`, and overrule it.

use super::flags::{CompileFlags, LimitFlags};
use super::progress;
use crate::job::{Grading, Runner};
use crate::judge::{CompareMode, Judge, Problem, Protocol, Settings};
use crate::model::amount::parse_duration;
use crate::{Bytes, Home, Language, Sandbox};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct JudgingFlags {
    /// Runs at a time; the report is the same at any number [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run every case, even after a failure that decides the verdict
    #[arg(long)]
    all: bool,
    /// Run the jury's programs again, though their results cannot have changed
    #[arg(long)]
    fresh: bool,
    /// The seed of every run's randomness
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// What must match the answer: tokens, lines, exact, numbers, contains or regex [default: tokens]
    #[arg(long, value_name = "MODE")]
    compare: Option<CompareMode>,
    /// Tell `a` from `A` in tokens
    #[arg(long)]
    case_sensitive: bool,
    /// The absolute or relative error that a number may have
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// Give the input a line at a time, and leave what is printed to ask for it out of the answer
    #[arg(long)]
    ignore_prompts: bool,
    /// Run each case of a C or C++ program again, with checks for overruns, bad frees and leaks
    #[arg(long)]
    check_memory: bool,
    /// The share of a case's points, from 0 to 1, that a leak costs; this implies --check-memory
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true)]
    leak_penalty: Option<f64>,
    /// Grade unit tests that are marked as skipped, ignored or disabled too
    #[arg(long)]
    run_disabled_tests: bool,
    /// A program that judges outputs
    #[arg(long, value_name = "SOURCE")]
    checker: Option<PathBuf>,
    /// A program that talks with the submission
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    /// How those are called: kattis, testlib or hustoj [default: testlib if they include it, or else kattis]
    #[arg(long, value_name = "NAME")]
    protocol: Option<Protocol>,
    /// A program that reads an input, and exits with 0 or 42 if that is valid
    #[arg(long, value_name = "SOURCE")]
    validator: Option<PathBuf>,
    /// Also give the input in a file of this name
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// Take the output from the file of this name
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
    /// Code to put before each submission
    #[arg(long, value_name = "FILE")]
    before: Option<PathBuf>,
    /// Code to put after each submission
    #[arg(long, value_name = "FILE")]
    after: Option<PathBuf>,
    /// What each case of a plain folder is worth [default: 1]
    #[arg(long, allow_hyphen_values = true)]
    points: Option<f64>,
    /// Use test data byte for byte, with any byte-order mark and CRLF
    #[arg(long)]
    verbatim: bool,
    /// The time limit of one language, such as python=20s
    #[arg(long, value_name = "LANGUAGE=TIME", value_parser = |text: &str| for_language(text, parse_duration))]
    time_limit_for: Vec<(Language, Duration)>,
    /// The memory limit of one language
    #[arg(long, value_name = "LANGUAGE=SIZE", value_parser = |text: &str| for_language(text, str::parse::<Bytes>))]
    memory_limit_for: Vec<(Language, Bytes)>,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub compile: CompileFlags,
}

fn for_language<T>(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<(Language, T), String> {
    let (language, value) = text.split_once('=').ok_or("expected a language, `=` and a value")?;
    Ok((language.parse()?, parse(value)?))
}

impl JudgingFlags {
    pub fn problem(&self, path: &Path) -> crate::Result<Problem> {
        Problem::open_with(path, &self.settings())
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::of_limits(self.limits.chosen);
        settings.points = self.points;
        settings.compare = self.compare;
        settings.tolerance = self.tolerance;
        settings.protocol = self.protocol;
        settings.case_sensitive = self.case_sensitive.then_some(true);
        settings.verbatim = self.verbatim.then_some(true);
        settings.ignore_prompts = self.ignore_prompts.then_some(true);
        settings.check_memory = self.check_memory.then_some(true);
        settings.leak_penalty = self.leak_penalty;
        settings.run_disabled_tests = self.run_disabled_tests.then_some(true);
        settings.checker = self.checker.clone();
        settings.interactor = self.interactor.clone();
        settings.validator = self.validator.clone();
        settings.input_file = self.input_file.clone();
        settings.output_file = self.output_file.clone();
        settings.before = self.before.clone();
        settings.after = self.after.clone();
        settings.entry.clone_from(&self.compile.entry);
        settings.languages =
            Language::ALL.iter().map(|&language| (language, self.compile.settings_for(language))).collect();
        for (language, own) in &mut settings.languages {
            own.time_limit = self.time_limit_for.iter().rfind(|(named, _)| named == language).map(|(_, time)| *time);
            own.memory_limit =
                self.memory_limit_for.iter().rfind(|(named, _)| named == language).map(|(_, size)| *size);
        }
        settings
    }

    /// Gives `work` a judge that shows its progress under `title`.
    pub fn with_judge<T>(&self, title: &str, work: impl FnOnce(Judge<'_>) -> T) -> anyhow::Result<T> {
        let home = Home::from_env()?;
        let bar = OnceLock::new();
        let runner = Runner::new(Sandbox::new(&home)?, progress::toolchain(&home)?);
        let grading =
            Grading { threads: self.jobs, all_cases: self.all, seed: self.seed, cost_model: self.limits.cost_model };
        let judge = runner.judge(&grading).with_fresh_runs(self.fresh).with_progress(|done, total| {
            let bar = bar.get_or_init(|| progress::bar(title, total.max(1)));
            bar.set_length(total);
            bar.set_position(done);
        });
        Ok(work(judge))
    }
}
