//! `fuelgauge completions` and `fuelgauge man`, both made from the flags themselves.

use super::output::Destination;
use super::{Arguments, Exit};
use anyhow::{Context, Result};
use clap::CommandFactory;
use std::path::PathBuf;

/// Print the script that completes fuelgauge's commands and flags in a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "fuelgauge", &mut script);
        Destination::stdout().write(script).map(|()| Exit::Success)
    }
}

/// Print the man page, or write one for every command
#[derive(clap::Args)]
pub struct Man {
    /// Where the pages go, such as ~/.local/share/man/man1
    folder: Option<PathBuf>,
}

impl Man {
    pub fn execute(self) -> Result<Exit> {
        let Some(folder) = self.folder else {
            let mut page = Vec::new();
            clap_mangen::Man::new(Arguments::command()).render(&mut page)?;
            return Destination::stdout().write(page).map(|()| Exit::Success);
        };
        let written =
            std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder));
        written.with_context(|| format!("cannot write to {}", folder.display())).map(|()| Exit::Success)
    }
}
