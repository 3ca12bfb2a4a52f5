//! `fuelgauge calibrate`

use super::output::{Exports, say};
use super::{Exit, on_ctrl_c, progress};
use crate::experiment::Calibration;
use crate::model::text::printable;
use crate::{Error, Home, Interrupt, Sandbox};
use anyhow::Result;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// Set virtual time against this processor's own, and fit prices to it. The native builds run unconfined
#[derive(clap::Args)]
pub struct Calibrate {
    /// A folder with a folder of sources and .in files for each problem, or measurements that --csv wrote
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the measurements as CSV; name the file after the processor
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw virtual against native time, for the C and C++ programs that are left out of the fit
    #[arg(long, visible_alias = "svg", value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl Calibrate {
    pub fn execute(self) -> Result<Exit> {
        let (folders, files): (Vec<_>, Vec<_>) = self.paths.iter().partition(|path| path.is_dir());
        anyhow::ensure!(self.csv.is_none() || files.is_empty(), "--csv holds one processor, so it takes only folders");
        let exports = Exports::open(&self.paths, [&self.csv, &self.plot])?;
        let mut calibration = Calibration::default();
        for file in files {
            calibration.extend(Calibration::read(file)?);
        }
        if !folders.is_empty() {
            say!("warning: the native builds run unconfined, with all your rights");
            let interrupt = on_ctrl_c()?;
            for folder in folders {
                match measure(folder, &interrupt) {
                    Err(error) if matches!(error.downcast_ref(), Some(Error::Interrupted)) => {
                        return Ok(Exit::Interrupted);
                    }
                    measured => calibration.extend(measured?),
                }
            }
        }
        anyhow::ensure!(!calibration.is_empty(), "no program could be measured");
        exports.write(&calibration.to_string(), [&|| calibration.csv(), &|| calibration.svg()])?;
        Ok(Exit::Success)
    }
}

fn measure(folder: &Path, interrupt: &Interrupt) -> Result<Calibration> {
    let home = Home::from_env()?;
    let toolchain = progress::toolchain(&home)?;
    let bar = OnceCell::new();
    let on_progress =
        |done, total| bar.get_or_init(|| progress::bar("measuring", total as u64)).set_position(done as u64);
    let mut left_out = Vec::new();
    let on_left_out =
        |source: &Path, reason: &str| left_out.push(format!("{} is left out: {reason}", source.display()));
    let measured = Calibration::measure(&toolchain, &Sandbox::new(&home)?, folder, interrupt, on_progress, on_left_out);
    drop(bar);
    left_out.iter().for_each(|line| say!("{}", printable(line)));
    Ok(measured?)
}
