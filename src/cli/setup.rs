//! `fuelgauge setup`

use super::Exit;
use super::output::{Destination, check_folders};
use super::progress;
use crate::toolchain::{Installable, Readiness};
use crate::{CompileOptions, Home, Language, Toolchain};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Install toolchains ahead of first use
#[derive(clap::Args)]
pub struct Setup {
    /// c, cpp, python, numpy, pytest, rust, go, javascript, typescript, java or kotlin [default: c and cpp]
    #[arg(value_name = "LANGUAGE")]
    wanted: Vec<Installable>,
    /// Only say what is installed, and how to get the rest
    #[arg(long, conflicts_with_all = ["export", "from", "pack"])]
    list: bool,
    /// Also write the toolchains to a file, for another machine of yours
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Also write what is built for the guest to a file, with its licences, as a release has it
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Install from an export or a pack
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

impl Setup {
    pub fn execute(self) -> Result<Exit> {
        check_folders(self.export.iter().chain(&self.pack).map(PathBuf::as_path))?;
        let home = Home::from_env()?;
        let toolchain = progress::toolchain(&home)?;
        let usual = if self.list { Language::ALL } else { &[Language::C, Language::Cpp] };
        let offered = self.from.map_or(Ok(usual.to_vec()), |file| toolchain.import(file))?;
        let mut wanted = self.wanted;
        if wanted.is_empty() {
            wanted.extend(offered.into_iter().map(Installable::from));
            wanted.extend(Installable::libraries().filter(|_| self.list));
        }
        if let Some(file) = &self.pack {
            toolchain.pack(&wanted, file)?;
        } else if !self.list {
            wanted.iter().try_for_each(|&item| toolchain.set_up(item))?;
        }
        if let Some(file) = &self.export {
            toolchain.export(&wanted.iter().map(|item| item.language).collect::<Vec<_>>(), file)?;
        }
        let rows: String = wanted.iter().map(|&item| row(&toolchain, item)).collect();
        Destination::stdout().write(format!(
            "home: {}\n{rows}{}",
            home.path().display(),
            advice(&toolchain, &wanted)
        ))?;
        Ok(Exit::Success)
    }
}

fn row(toolchain: &Toolchain, item: Installable) -> String {
    let state = match toolchain.readiness(item) {
        Readiness::Installed => "installed",
        Readiness::Prebuilt => "prebuilt",
        Readiness::Missing => "missing",
    };
    let id = Toolchain::id(item.language, &CompileOptions::default()).unwrap_or_else(|error| error.to_string());
    format!("{:<11} {state:<10} {id}\n", item.name())
}

/// A line for each obstacle with all that it holds up, and one for what only has to be asked for.
fn advice(toolchain: &Toolchain, wanted: &[Installable]) -> String {
    let mut held_up: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let mut within_reach = Vec::new();
    for &item in wanted.iter().filter(|&&item| toolchain.readiness(item) == Readiness::Missing) {
        let obstacles = toolchain.obstacles(item);
        within_reach.extend(obstacles.is_empty().then(|| item.name()));
        obstacles.iter().for_each(|obstacle| held_up.entry(obstacle.to_string()).or_default().push(item.name()));
    }
    let mut lines: String =
        held_up.iter().map(|(cause, names)| format!("for {}: {cause}\n", names.join(", "))).collect();
    if !within_reach.is_empty() {
        lines += &format!("to download ahead of first use: fuelgauge setup {}\n", within_reach.join(" "));
    }
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}
