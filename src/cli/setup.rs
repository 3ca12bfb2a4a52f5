//! `fuelgauge setup`

use super::Exit;
use super::output::Destination;
use super::progress;
use anyhow::Result;
use fuelgauge::{CompileOptions, Home, Language, Toolchain};
use std::path::PathBuf;

/// Install toolchains ahead of first use
#[derive(clap::Args)]
pub struct Setup {
    /// c, cpp, python, rust, go or javascript [default: c and cpp]
    #[arg(value_name = "LANGUAGE")]
    languages: Vec<Language>,
    /// Only say what is installed
    #[arg(long, conflicts_with_all = ["export", "from"])]
    list: bool,
    /// Also pack the toolchains into a file, for another machine
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Install from an exported file
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

impl Setup {
    pub fn execute(self) -> Result<Exit> {
        let home = Home::from_env()?;
        let toolchain = progress::toolchain(&home)?;
        let usual = if self.list { Language::ALL } else { &[Language::C, Language::Cpp] };
        let offered = self.from.map_or(Ok(usual.to_vec()), |file| toolchain.import(file))?;
        let languages = if self.languages.is_empty() { offered } else { self.languages };
        if let Some(file) = &self.export {
            toolchain.export(&languages, file)?;
        } else if !self.list {
            languages.iter().try_for_each(|&language| toolchain.install(language))?;
        }
        let mut listing = format!("home: {}\n", home.path().display());
        for language in languages {
            let state = if toolchain.is_installed(language) { "installed" } else { "missing" };
            let id = Toolchain::id(language, &CompileOptions::default()).unwrap_or_else(|error| error.to_string());
            listing += &format!("{language:<11} {state:<10} {id}\n");
        }
        Destination::stdout().write(listing)?;
        Ok(Exit::Success)
    }
}
