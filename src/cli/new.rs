//! `fuelgauge new`

use super::Exit;
use super::output::Destination;
use crate::judge::Template;
use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

/// Write a small working problem or assignment to start from
#[derive(clap::Args)]
pub struct New {
    /// A folder that is new or empty
    folder: PathBuf,
    /// What to write
    #[arg(long, default_value = Template::ALL[0].kind, value_parser = kinds(), ignore_case = true)]
    kind: Template,
}

fn kinds() -> impl TypedValueParser<Value = Template> {
    let kinds = Template::ALL.iter().map(|template| PossibleValue::new(template.kind).help(template.summary));
    PossibleValuesParser::new(kinds).try_map(|kind| {
        Template::ALL.iter().copied().find(|template| template.kind.eq_ignore_ascii_case(&kind)).ok_or("it is no kind")
    })
}

impl New {
    pub fn execute(self) -> Result<Exit> {
        let written = self.kind.write(&self.folder)?;
        let paths: String = written.iter().map(|name| format!("{}\n", self.folder.join(name).display())).collect();
        Destination::stdout().write(format!("{paths}`fuelgauge verify {}` checks it\n", self.folder.display()))?;
        Ok(Exit::Success)
    }
}
