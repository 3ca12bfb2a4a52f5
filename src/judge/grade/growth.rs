//! The verdict on a case that asks for a class of growth.

use super::build::Build;
use super::trial::Trial;
use crate::growth::{Finding, Scale};
use crate::judge::problem::Case;
use crate::judge::problem::growth::GrowthCheck;
use crate::judge::report::Verdict;
use crate::model::error::Result;
use crate::sandbox::{Program, Report, Status};
use std::num::NonZeroUsize;

/// Outputs at these sizes are not checked, so a program that did nothing would have the best growth of all.
pub(super) fn unmeasured() -> Trial {
    let mut trial = Trial::of_run(Report::without_figures(Status::Ok, None), &[]);
    trial.reject(Verdict::WrongAnswer, "growth is measured only once all other cases pass".into());
    trial
}

pub(super) fn measure(build: &Build, case: &Case, check: &GrowthCheck, generator: Option<&Program>) -> Result<Trial> {
    let scale = Scale {
        generator: generator.cloned(),
        options: build.options_for(case),
        jobs: NonZeroUsize::MIN,
        ..Scale::new(check.sizes.clone())
    };
    let measured = scale.run(&[(String::new(), build.program.clone())], || {})?.first;
    let (figure, growth, finding) = match check.is_of_time {
        true => ("time", &measured.time, measured.time_against(check.expected)),
        false => ("space", &measured.space, measured.space_against(check.expected)),
    };
    let failed = measured.points.iter().find(|point| point.status != Status::Ok);
    let last = failed.or(measured.points.last()).expect("there is a size");
    let figures = Report {
        fuel: Some(last.fuel),
        time_ns: Some(last.time_ns),
        memory_bytes: Some(last.memory_bytes),
        ..Report::without_figures(last.status, last.message.clone())
    };
    let mut trial = Trial::of_run(figures, &[]);
    let best_fit = growth.as_ref().map(|growth| growth.best_fit);
    let seen = best_fit.map_or(String::new(), |class| format!("{figure} grows as {class}, and "));
    let message = format!("{seen}at most {} is allowed", check.expected);
    match failed {
        Some(point) => {
            trial.message =
                Some(format!("{message}; at the size {}: {}", point.size, point.message.as_deref().unwrap_or_default()))
        }
        None if best_fit.is_none() => trial.reject(Verdict::JudgeError, "growth: it takes three sizes or more".into()),
        // Neighbouring classes cannot always be told apart, and then the nearest curve decides.
        None if finding == Finding::Faster || (finding == Finding::Undecided && best_fit > Some(check.expected)) => {
            trial.reject(Verdict::WrongAnswer, message)
        }
        None => trial.message = Some(message),
    }
    Ok(trial)
}
