//! `fuelgauge build`

use super::Exit;
use super::flags::CompileFlags;
use super::output::{Destination, check_apart, say};
use super::progress;
use crate::Home;
use anyhow::Result;
use std::path::PathBuf;

/// Compile a source to a WASI module, without running it
#[derive(clap::Args)]
pub struct Build {
    /// A source file, or a folder of sources
    source: PathBuf,
    /// Where the module goes
    #[arg(long, short, value_name = "OUT.wasm")]
    output: PathBuf,
    /// Build for this machine with your own compiler, unconfined, for `fuelgauge native`
    #[arg(long)]
    native: bool,
    #[command(flatten)]
    compile: CompileFlags,
}

impl Build {
    pub fn execute(self) -> Result<Exit> {
        check_apart(&[&self.source], [self.output.as_path()])?;
        let submission = self.compile.submission(&self.source)?;
        let toolchain = progress::toolchain(&Home::from_env()?)?;
        let built = match self.native {
            true => toolchain.build_native(&submission, &self.output)?.map(|()| None),
            false => toolchain.build(&submission)?.map(Some),
        };
        if let Ok(Some(module)) = &built {
            module.diagnostics().lines().for_each(|line| say!("{line}"));
            module.warnings().iter().for_each(|warning| say!("warning: {warning}"));
            Destination::open(&self.output)?.write(module.wasm())?;
        }
        Ok(Exit::unless(built.inspect_err(|rejection| say!("{}", rejection.diagnostics().trim_end())).is_err()))
    }
}
