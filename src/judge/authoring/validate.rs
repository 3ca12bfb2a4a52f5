//! Checks a package's data with its validators, and those and its checker with the data that they must reject.

use crate::host::parallel;
use crate::judge::check::helper::Helper;
use crate::judge::check::validator::{Specimen, Validator};
use crate::judge::grade::Judge;
use crate::judge::grade::case_data::{MAX_DATA, files_of, read_data};
use crate::judge::grade::schedule::Schedule;
use crate::judge::problem::validation::{Probe, Subject};
use crate::judge::problem::{Case, CaseKind, Problem};
use crate::model::digest::sha256;
use crate::model::error::{Error, Result};
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Findings {
    /// What is wrong with the package.
    pub faults: Vec<String>,
    pub notes: Vec<String>,
}

impl Findings {
    /// Takes a failure of the package's own programs as a fault of the package. One of the host stays an error.
    pub(super) fn add(&mut self, name: &str, finding: Result<Option<String>>) -> Result<()> {
        match finding {
            Ok(None) => {}
            Ok(Some(fault)) | Err(Error::Input(fault)) => self.faults.push(format!("{name}: {fault}")),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

pub(super) struct Validators<'a> {
    problem: &'a Problem,
    schedule: &'a Schedule<'a>,
    of_inputs: Vec<Validator<'a>>,
    of_answers: Vec<Validator<'a>>,
    /// Whether every one of the package's validators is among them.
    are_complete: bool,
}

impl<'a> Validators<'a> {
    pub(super) fn build(
        judge: &Judge<'_>,
        problem: &'a Problem,
        schedule: &'a Schedule<'a>,
        findings: &mut Findings,
    ) -> Self {
        let validation = &problem.validation;
        let mut are_complete = true;
        let mut build = |helpers: &'a [Helper]| {
            let mut validators = Vec::new();
            for (helper, built) in
                helpers.iter().zip(parallel::map(judge.jobs, helpers, |_, it| judge.build_helper(it, "validator")))
            {
                are_complete &= built.is_ok();
                match built {
                    Ok(built) => validators.push(Validator { helper, built }),
                    Err(unbuilt) if unbuilt.is_unsupported => findings.notes.push(unbuilt.message + "; it was not run"),
                    Err(unbuilt) => findings.faults.push(unbuilt.message),
                }
            }
            validators
        };
        let of_inputs = build(&validation.input_validators);
        let of_answers = build(&validation.answer_validators);
        if validation.expects_validator && validation.input_validators.is_empty() {
            findings.notes.push("the package has no input validator, so its inputs were not checked".into());
        }
        Validators { problem, schedule, of_inputs, of_answers, are_complete }
    }

    pub(super) fn check_inputs(&self) -> bool {
        !self.of_inputs.is_empty()
    }

    /// The first objection to an input that is only being tried. The result is not kept.
    pub(super) fn first_objection(&self, case: &Case, input: &[u8]) -> Result<Option<String>> {
        let specimen = Specimen { input, answer: None, args: &case.validator_args, files: &files_of(case)? };
        let mut rulings = self.of_inputs.iter().map(|it| it.objection(self.schedule.helper_options(), specimen));
        rulings.find_map(Result::transpose).transpose()
    }

    /// The first objection to the input, or with an answer, to that.
    pub(super) fn objection(&self, case: &Case, input: &[u8], answer: Option<&[u8]>) -> Result<Option<String>> {
        let (validators, args, what) = match answer {
            None => (&self.of_inputs, &case.validator_args, "input"),
            Some(_) => (&self.of_answers, &case.answer_validator_args, "answer"),
        };
        if validators.is_empty() {
            return Ok(None);
        }
        let specimen = Specimen { input, answer, args, files: &files_of(case)? };
        let options = self.schedule.helper_options();
        let shown =
            format!("{:?}", (sha256(input), answer.map(sha256), args, specimen.files.digests(), options.limits));
        let mut rulings = validators.iter().map(|it| {
            self.schedule
                .kept
                .value(&["validator", &it.built.identity, &it.helper.name, &shown], || it.objection(options, specimen))
        });
        Ok(rulings
            .find_map(Result::transpose)
            .transpose()?
            .map(|objection| format!("its {what} is rejected by {objection}")))
    }

    /// Validates every case and tries every probe. Gives the number of inputs that were validated.
    pub(super) fn check_package(&self, judge: &Judge<'_>, findings: &mut Findings) -> Result<usize> {
        let mut seen = BTreeSet::new();
        let mut cases: Vec<_> =
            self.problem.cases.iter().filter(|case| matches!(case.kind, CaseKind::Output)).collect();
        cases.retain(|case| seen.insert(format!("{:?}", (case.identity(), &case.validator_args))));
        cases.retain(|_| self.check_inputs() || !self.of_answers.is_empty());
        let mut untidy = Vec::new();
        for (case, checked) in cases.iter().zip(parallel::map(judge.jobs, &cases, |_, case| self.check_case(case))) {
            untidy.extend(checked.as_ref().is_ok_and(|(_, was_cleaned)| *was_cleaned).then_some(&case.name));
            findings.add(&case.name, checked.map(|(objection, _)| objection))?;
        }
        findings.notes.extend(untidy.first().map(|first| {
            let what = "CRLF, a byte-order mark or no last newline, which is mended here but not by every judge";
            format!("{} of the inputs, first {first}, have {what}", untidy.len())
        }));

        let probes = &self.problem.validation.probes;
        for (probe, finding) in probes.iter().zip(parallel::map(judge.jobs, probes, |_, probe| self.check_probe(probe)))
        {
            let may_be_excused = match probe.subject {
                Subject::Output(_) => !self.problem.judges_one_output(),
                _ => !probe.is_valid && !self.are_complete,
            };
            match finding {
                Ok(Some(_)) | Err(_) if may_be_excused => {
                    findings.notes.push(format!("{} could not be checked", probe.case.name))
                }
                finding => findings.add(&probe.case.name, finding)?,
            }
        }
        Ok(if self.check_inputs() { cases.len() } else { 0 })
    }

    /// Also says whether the input is judged otherwise than it was saved.
    fn check_case(&self, case: &Case) -> Result<(Option<String>, bool)> {
        let (input, saved) = read_data(self.problem, &case.input)?;
        let mut objection = self.objection(case, &input, None)?;
        if let Some(answer) = case.answer.as_ref().filter(|_| objection.is_none() && !self.of_answers.is_empty()) {
            objection = self.objection(case, &input, Some(&read_data(self.problem, answer)?.0))?;
        }
        Ok((objection, saved.is_some()))
    }

    fn check_probe(&self, Probe { case, subject, is_valid }: &Probe) -> Result<Option<String>> {
        // What is wrong with an invalid file may be just the way in which it was saved.
        let read =
            |blob| if *is_valid { read_data(self.problem, blob).map(|(clean, _)| clean) } else { blob.read(MAX_DATA) };
        let rejection_of = |output: &[u8]| {
            if self.problem.passes > 1 || (self.problem.interactor.is_some() && self.problem.checker.is_none()) {
                return Err(Error::Input("there is no checker of a single output".into()));
            }
            let ruling = self.schedule.check_output(case, output)?;
            let said =
                ruling.message.map(|said| format!(": {}", said.lines().next().unwrap_or_default())).unwrap_or_default();
            Ok((!ruling.accepted).then(|| format!("its output is rejected by the checker{said}")))
        };
        let (objection, complaint) = match (subject, &case.answer) {
            (Subject::Output(output), _) => (rejection_of(&read(output)?)?, "the checker accepts its invalid output"),
            (Subject::Answer, Some(answer)) => {
                let answer = read(answer)?;
                let input = read(&case.input)?;
                let objection = self.objection(case, &input, None)?.or(self.objection(case, &input, Some(&answer))?);
                // A checker may well crash on an answer that is not valid.
                let of_checker = || rejection_of(&answer).unwrap_or_else(|error| Some(error.to_string()));
                (objection.or_else(of_checker), "no validator rejects its invalid answer")
            }
            _ => (self.objection(case, &read(&case.input)?, None)?, "no validator rejects its invalid input"),
        };
        Ok(if *is_valid { objection } else { objection.is_none().then(|| complaint.to_owned()) })
    }
}
