//! The flags that `run` and `replay` share to show where fuel and memory went.

use super::output::{Destination, say};
use crate::Profile;
use anyhow::Result;
use std::path::{Path, PathBuf};

const TABLE_ROWS: usize = 12;

#[derive(clap::Args)]
#[command(next_help_heading = "Profiling")]
pub struct ProfileFlags {
    /// Draw a flame graph of fuel by function, and list the costliest ones
    #[arg(long, value_name = "FILE.svg")]
    profile: Option<PathBuf>,
    /// Write the profile as folded stacks, for other tools
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    /// Draw memory against virtual time
    #[arg(long, value_name = "FILE.svg")]
    timeline: Option<PathBuf>,
}

impl ProfileFlags {
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        [&self.profile, &self.folded, &self.timeline].into_iter().filter_map(Option::as_deref)
    }

    pub fn is_wanted(&self) -> bool {
        self.paths().next().is_some()
    }

    pub fn write(&self, profile: Option<&Profile>) -> Result<()> {
        let Some(profile) = profile else { return Ok(()) };
        if self.profile.is_some() || self.folded.is_some() {
            say!("\n{}", profile.table(TABLE_ROWS).trim_end());
        }
        let formats = [Profile::flame_graph, Profile::folded, Profile::timeline_plot];
        for (path, format) in [&self.profile, &self.folded, &self.timeline].into_iter().zip(formats) {
            Destination::open_if(path.as_deref())?.map_or(Ok(()), |file| file.write(format(profile)))?;
        }
        Ok(())
    }
}
