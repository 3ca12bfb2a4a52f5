//! The flags that `judge` and `verify` share. Most match a key of `fuelgauge.toml`, and overrule it.

use super::flags::{CompileFlags, LimitFlags, duration};
use super::progress;
use fuelgauge::judge::{Compare, Judge, Problem, Protocol, Settings};
use fuelgauge::{Bytes, Home, Language, Sandbox, TimeLimit};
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
    /// The seed of every run's randomness
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// What must match the answer: tokens, lines, exact or numbers [default: tokens]
    #[arg(long, value_name = "MODE")]
    compare: Option<Compare>,
    /// Tell `a` from `A` in tokens
    #[arg(long)]
    case_sensitive: bool,
    /// The absolute or relative error that a number may have
    #[arg(long, value_name = "ERROR", allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// A program that judges outputs
    #[arg(long, value_name = "SOURCE")]
    checker: Option<PathBuf>,
    /// A program that talks with the submission
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    /// How those are called: kattis, testlib or hustoj [default: testlib if they include it, or else kattis]
    #[arg(long, value_name = "NAME")]
    protocol: Option<Protocol>,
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
    #[arg(long, value_name = "LANGUAGE=TIME", value_parser = |text: &str| for_language(text, duration))]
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
    pub fn problem(&self, path: &Path) -> fuelgauge::Result<Problem> {
        let mut settings = Settings::default();
        match self.limits.time() {
            Some(TimeLimit::Time(time)) => settings.time_limit = Some(time),
            Some(TimeLimit::Fuel(fuel)) => settings.fuel_limit = Some(fuel),
            _ => {}
        }
        (settings.memory_limit, settings.stack_limit) = (self.limits.memory_limit, self.limits.stack_limit);
        (settings.output_limit, settings.points) = (self.limits.output_limit, self.points);
        (settings.compare, settings.tolerance, settings.protocol) = (self.compare, self.tolerance, self.protocol);
        (settings.case_sensitive, settings.verbatim) =
            (self.case_sensitive.then_some(true), self.verbatim.then_some(true));
        (settings.checker, settings.interactor) = (self.checker.clone(), self.interactor.clone());
        (settings.input_file, settings.output_file) = (self.input_file.clone(), self.output_file.clone());
        (settings.before, settings.after) = (self.before.clone(), self.after.clone());
        settings.entry.clone_from(&self.compile.entry);
        settings.languages =
            Language::ALL.iter().map(|&language| (language, self.compile.settings_for(language))).collect();
        for (language, own) in &mut settings.languages {
            own.time_limit = self.time_limit_for.iter().rfind(|(named, _)| named == language).map(|(_, time)| *time);
            own.memory_limit =
                self.memory_limit_for.iter().rfind(|(named, _)| named == language).map(|(_, size)| *size);
        }
        Problem::open_with(path, &settings)
    }

    /// Gives `work` a judge that shows its progress under `title`.
    pub fn with_judge<T>(&self, title: &str, work: impl FnOnce(Judge<'_>) -> T) -> anyhow::Result<T> {
        let (home, bar) = (Home::from_env()?, OnceLock::new());
        let (sandbox, toolchain) = (Sandbox::new(&home)?, progress::toolchain(&home)?);
        let judge = Judge::new(&sandbox, &toolchain).with_all_cases(self.all).with_seed(self.seed);
        let judge = judge.with_cost_model(self.limits.cost_model).with_progress(|done, total| {
            let bar = bar.get_or_init(|| progress::bar(title, total.max(1)));
            bar.set_length(total);
            bar.set_position(done);
        });
        Ok(work(match self.jobs {
            Some(jobs) => judge.with_jobs(jobs),
            None => judge,
        }))
    }
}
