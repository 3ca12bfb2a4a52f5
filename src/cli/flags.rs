//! Flags that several commands share.

use anyhow::Result;
use clap::Args;
use fuelgauge::judge::LanguageSettings;
use fuelgauge::{Bytes, CompileOptions, CostModel, Fuel, Language, Limits, Optimization, Submission, TimeLimit};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Args, Default)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    /// c, cpp, python, rust, go or javascript [default: by the file's extension]
    #[arg(long)]
    pub language: Option<Language>,
    /// The language standard, such as c++17, or Rust's edition [default: gnu17, gnu++20, 2021]
    #[arg(long, value_name = "STANDARD")]
    std: Option<String>,
    /// The optimization level: 0, 1, 2, 3, s or z [default: 2]
    #[arg(long, short = 'O', value_name = "LEVEL", allow_hyphen_values = true)]
    opt: Option<Optimization>,
    /// Define a macro, in C and C++
    #[arg(long, short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// A folder of pure-Python libraries
    #[arg(long, value_name = "FOLDER")]
    python_path: Vec<PathBuf>,
    /// The main file, where a folder holds several programs
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
}

impl CompileFlags {
    pub fn options(&self) -> CompileOptions {
        let mut options = CompileOptions::default();
        options.standard.clone_from(&self.std);
        options.optimization = self.opt.unwrap_or_default();
        options.defines.clone_from(&self.define);
        options.python_path.clone_from(&self.python_path);
        options
    }

    /// Where submissions are in several languages, a standard is for the one that it names.
    pub fn settings_for(&self, language: Language) -> LanguageSettings {
        let mut settings = LanguageSettings::default();
        let named = |standard: &String| match standard.parse::<u32>() {
            Ok(_) => Language::Rust,
            Err(_) if standard.contains("++") => Language::Cpp,
            Err(_) => Language::C,
        };
        settings.std = self.std.clone().filter(|standard| named(standard) == language);
        (settings.opt, settings.define) = (self.opt, self.define.clone());
        settings.python_path.clone_from(&self.python_path);
        settings
    }

    pub fn submission(&self, path: &Path) -> Result<Submission> {
        let mut submission = match self.entry.as_ref().filter(|_| path.is_dir()) {
            Some(entry) => Submission::from_folder(path, entry, self.language)?,
            None => Submission::from_path(path, self.language)?,
        };
        submission.options = self.options();
        Ok(submission)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Virtual time, such as 2s or 500ms [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
    /// The time limit as fuel
    #[arg(long, value_name = "FUEL", conflicts_with = "time_limit", allow_hyphen_values = true)]
    fuel_limit: Option<Fuel>,
    /// Static data, heap and stack together [default: 256MiB]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    pub memory_limit: Option<Bytes>,
    /// The stack alone [default: the memory limit]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    pub stack_limit: Option<Bytes>,
    /// Standard output, standard error and files together [default: 16MiB]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    pub output_limit: Option<Bytes>,
    /// The prices that fuel is counted in
    #[arg(long, value_name = "NAME", default_value = CostModel::default().name())]
    pub cost_model: CostModel,
}

impl LimitFlags {
    pub fn time(&self) -> Option<TimeLimit> {
        self.time_limit.map(TimeLimit::Time).or(self.fuel_limit.map(TimeLimit::Fuel))
    }

    pub fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        limits.time = self.time().unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.stack = self.stack_limit;
        limits.output = self.output_limit.unwrap_or(limits.output);
        limits.apply(self.cost_model)?;
        Ok(limits)
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let duration = humantime::parse_duration(text.trim()).ok().filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "expected a time above zero with its unit, such as 2s, 1.5s or 500ms".into())
}
