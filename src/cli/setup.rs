//! `fuelgauge setup`

use super::Exit;
use super::output::Destination;
use super::progress;
use crate::{CompileOptions, Home, Language, Toolchain};
use anyhow::Result;
use std::path::PathBuf;
use std::str::FromStr;

/// Install toolchains ahead of first use
#[derive(clap::Args)]
pub struct Setup {
    /// c, cpp, python, numpy, rust, go, javascript, typescript, java or kotlin [default: c and cpp]
    #[arg(value_name = "LANGUAGE")]
    wanted: Vec<Installable>,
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

#[derive(Clone, Copy)]
enum Installable {
    Language(Language),
    Library(&'static str),
}

impl FromStr for Installable {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match Language::additions().find(|(_, library)| library.name.eq_ignore_ascii_case(name)) {
            Some((_, library)) => Ok(Installable::Library(library.name)),
            None => name.parse().map(Installable::Language),
        }
    }
}

impl Installable {
    fn install(self, toolchain: &Toolchain) -> Result<()> {
        match self {
            Installable::Language(language) => {
                toolchain.install(language)?;
                toolchain.warm_up(language, None)?;
            }
            Installable::Library(name) => {
                toolchain.install_library(name)?;
                toolchain.warm_up(toolchain.library_state(name)?.0, Some(name))?;
            }
        }
        Ok(())
    }

    /// Its name, its language, and whether it is installed.
    fn state(self, toolchain: &Toolchain) -> Result<(&'static str, Language, bool)> {
        Ok(match self {
            Installable::Language(language) => (language.name(), language, toolchain.is_installed(language)),
            Installable::Library(name) => toolchain.library_state(name).map(|(language, is)| (name, language, is))?,
        })
    }
}

impl Setup {
    pub fn execute(self) -> Result<Exit> {
        let home = Home::from_env()?;
        let toolchain = progress::toolchain(&home)?;
        let usual = if self.list { Language::ALL } else { &[Language::C, Language::Cpp] };
        let offered = self.from.map_or(Ok(usual.to_vec()), |file| toolchain.import(file))?;
        let mut wanted = self.wanted;
        if wanted.is_empty() {
            wanted.extend(offered.into_iter().map(Installable::Language));
            wanted.extend(Language::additions().filter(|_| self.list).map(|(_, it)| Installable::Library(it.name)));
        }
        let mut listing = format!("home: {}\n", home.path().display());
        let mut languages = Vec::new();
        for item in wanted {
            if !self.list {
                item.install(&toolchain)?;
            }
            let (name, language, is_installed) = item.state(&toolchain)?;
            let state = if is_installed { "installed" } else { "missing" };
            let id = Toolchain::id(language, &CompileOptions::default()).unwrap_or_else(|error| error.to_string());
            listing += &format!("{name:<11} {state:<10} {id}\n");
            languages.push(language);
        }
        if let Some(file) = &self.export {
            toolchain.export(&languages, file)?;
        }
        Destination::stdout().write(listing)?;
        Ok(Exit::Success)
    }
}
