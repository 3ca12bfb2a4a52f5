//! `fuelgauge build`

use super::Exit;
use super::flags::CompileFlags;
use super::output::{Destination, check_apart, say};
use super::progress;
use anyhow::Result;
use fuelgauge::Home;
use std::path::PathBuf;

/// Compile a source to a WASI module, without running it
#[derive(clap::Args)]
pub struct Build {
    /// A source file, or a folder of sources
    source: PathBuf,
    /// Where the module goes
    #[arg(long, short, value_name = "OUT.wasm")]
    output: PathBuf,
    #[command(flatten)]
    compile: CompileFlags,
}

impl Build {
    pub fn execute(self) -> Result<Exit> {
        check_apart(&[&self.source], [self.output.as_path()])?;
        let submission = self.compile.submission(&self.source)?;
        match progress::toolchain(&Home::from_env()?)?.build(&submission)? {
            Ok(module) => {
                module.diagnostics().lines().for_each(|line| say!("{line}"));
                module.warnings().iter().for_each(|warning| say!("warning: {warning}"));
                Destination::open(&self.output)?.write(module.wasm())?;
                Ok(Exit::Success)
            }
            Err(rejection) => {
                say!("{}", rejection.diagnostics().trim_end());
                Ok(Exit::ProgramFailed)
            }
        }
    }
}
