//! Programs that say whether an input, or an answer, keeps to a problem's rules.

use super::checker::{Built, INPUT, Protocol, message};
use super::helper::Helper;
use crate::judge::package::base_name;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::text::printable;
use crate::sandbox::{Input, RunOptions, Status};
use std::collections::BTreeMap;

/// The arguments that a case has for its validators.
#[derive(Clone, Debug, Default)]
pub(in crate::judge) struct ValidatorArgs {
    pub of_all: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
}

pub(in crate::judge) struct Validator<'a> {
    pub helper: &'a Helper,
    pub built: Built,
}

/// What a validator is shown.
#[derive(Clone, Copy)]
pub(in crate::judge) struct Specimen<'a> {
    pub input: &'a [u8],
    /// With one, it is this that is validated.
    pub answer: Option<&'a [u8]>,
    pub args: &'a ValidatorArgs,
    pub files: &'a Files,
}

impl Validator<'_> {
    /// What it has against the specimen, if anything. An error says nothing of the specimen.
    pub(in crate::judge) fn objection(&self, base: &RunOptions, specimen: Specimen<'_>) -> Result<Option<String>> {
        let stdin = Input::from_bytes(specimen.answer.unwrap_or(specimen.input));
        let mut options = RunOptions { stdin, files: self.built.files.clone(), ..base.clone() };
        options.files.fill_from(specimen.files);
        let script = self.helper.checktestdata_script();
        if let Some(script) = script {
            options.args.push(script.to_owned());
        } else {
            if specimen.answer.is_some() {
                options.files.insert(INPUT, specimen.input)?;
                options.args.push(INPUT.to_owned());
            }
            let name = base_name(&self.helper.name);
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let own = specimen.args.by_name.get(name).or(specimen.args.by_name.get(stem));
            options.args.extend(own.unwrap_or(&specimen.args.of_all).iter().cloned());
        }
        let outcome = self.built.program.run(&options)?;
        let said = message(&outcome.stderr).or(message(&outcome.stdout)).unwrap_or_default();
        // A traceback ends with its cause, and checktestdata begins with it.
        let said = if script.is_some() { said.lines().next() } else { said.lines().last() };
        let ending = outcome.report.message.as_deref().unwrap_or("exit code 0, where 42 accepts");
        let words = printable(said.unwrap_or(ending));
        let accepts_with_zero = script.is_some() || self.built.protocol != Protocol::Kattis;
        let is_broken_script = script.is_some() && outcome.report.exit_code != Some(1);
        match (outcome.report.status, outcome.report.exit_code) {
            (Status::RuntimeError, Some(42)) => Ok(None),
            (Status::Ok, _) if accepts_with_zero => Ok(None),
            (Status::Ok | Status::RuntimeError, _) if !is_broken_script => {
                Ok(Some(format!("{}: {words}", self.helper.name)))
            }
            (Status::RuntimeError, _) => Err(Error::Input(format!("{} failed: {words}", self.helper.name))),
            (Status::InternalError, _) => Err(Error::Host(ending.to_owned())),
            _ => Err(Error::Input(format!("{} failed: {ending}", self.helper.name))),
        }
    }
}
