//! Flags that several commands share.

use crate::judge::LanguageSettings;
use crate::model::limits::ChosenLimits;
use crate::{CompileOptions, CostModel, Language, Limits, Optimization, Submission};
use anyhow::Result;
use clap::{ArgGroup, Args};
use std::path::{Path, PathBuf};

#[derive(Args, Default)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    /// c, cpp, python, rust, go, javascript, typescript, java or kotlin [default: by the file's extension]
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
    /// A package of pure Python, which pip fetches on first use
    #[arg(long, value_name = "NAME==VERSION")]
    python_package: Vec<String>,
    /// The main file, where a folder holds several programs
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
}

impl CompileFlags {
    pub fn in_language(language: Option<Language>) -> Self {
        CompileFlags { language, ..CompileFlags::default() }
    }

    pub fn options(&self) -> CompileOptions {
        CompileOptions {
            standard: self.std.clone(),
            optimization: self.opt.unwrap_or_default(),
            defines: self.define.clone(),
            python_path: self.python_path.clone(),
            python_packages: self.python_package.clone(),
            ..CompileOptions::default()
        }
    }

    /// Where submissions are in several languages, a standard is for the one that it names.
    pub fn settings_for(&self, language: Language) -> LanguageSettings {
        LanguageSettings {
            std: self.std.clone().filter(|standard| language.is_named_by(standard)),
            opt: self.opt,
            define: self.define.clone(),
            python_path: self.python_path.clone(),
            python_packages: self.python_package.clone(),
            ..LanguageSettings::default()
        }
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
#[command(next_help_heading = "Limits", group = ArgGroup::new("time").args(["time_limit", "fuel_limit"]))]
pub struct LimitFlags {
    #[command(flatten)]
    pub chosen: ChosenLimits,
    /// The prices that fuel is counted in [default: those of the baseline or the saved limits, or else v2]
    #[arg(long, value_name = "NAME")]
    pub cost_model: Option<CostModel>,
}

impl LimitFlags {
    pub fn limits(&self) -> Result<Limits> {
        let limits = self.chosen.over(Limits::default())?;
        limits.apply(self.cost_model.unwrap_or_default())?;
        Ok(limits)
    }
}
