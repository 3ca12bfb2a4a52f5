//! What the tags of a Polygon package's solutions ask of each.

use super::polygon_xml::{Program, TestSet, is, items, numbered};
use crate::judge::handin::Handin;
use crate::judge::package::Package;
use crate::judge::problem::Problem;
use crate::judge::problem::expectation::{Expectation, JurySubmission, glob};
use crate::judge::report::Verdict::{Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use std::collections::BTreeMap;

pub(super) fn read(problem: &mut Problem, package: &Package, set: &TestSet, solution: &Program) -> Result<()> {
    let path = &solution.source.path;
    let extra_tags = items(&solution.extra_tags).iter();
    let extra_tags: Vec<_> =
        extra_tags.filter(|it| it.testset.as_ref().is_none_or(|name| is(name, &set.name))).collect();
    // A group's own tag comes first, then the testset's, and then the solution's.
    let mut tests_by_tag = BTreeMap::<(&str, Option<&str>), Vec<String>>::new();
    for (number, test) in set.numbered_tests() {
        let of_group = extra_tags.iter().find(|it| it.group.is_some() && it.group == test.group);
        let extra = of_group.or(extra_tags.iter().find(|it| it.group.is_none()));
        let key = extra.map_or((solution.tag.as_str(), None), |it| (it.tag.as_str(), it.group.as_deref()));
        tests_by_tag.entry(key).or_default().push(globset::escape(&numbered(&set.input_path_pattern, number)));
    }
    let mut expectations = Vec::new();
    for ((tag, _), tests) in &tests_by_tag {
        let scope = (tests_by_tag.len() > 1).then(|| glob(&format!("{{{}}}", tests.join(",")))).transpose()?;
        match expectation(&tag.trim().to_lowercase(), scope.is_some()) {
            Some(expectation) => expectations.push(Expectation { scope, ..expectation }),
            None if is(tag, "do-not-run") => {}
            None => problem.notes.push(format!("{}: the tag {tag:?} is not checked", printable(path))),
        }
    }
    if !expectations.is_empty() {
        let files = Some(package.file_or_folder(path)).filter(|files| !files.is_empty());
        let files =
            files.ok_or_else(|| Error::Input(format!("problem.xml names {}, which is missing", printable(path))))?;
        let handin =
            Handin::new(path.clone(), problem.path.clone().unwrap_or_default().join(path).display().to_string(), files);
        problem.jury.push(JurySubmission { handin, label: solution.tag.clone(), expectations });
    }
    Ok(())
}

fn expectation(tag: &str, is_for_some_tests: bool) -> Option<Expectation> {
    Some(match tag {
        "main" | "accepted" => Expectation::by_case(&[Accepted], &[]),
        "wrong-answer" | "presentation-error" => Expectation::by_case(&[Accepted, WrongAnswer], &[WrongAnswer]),
        "time-limit-exceeded" => Expectation::by_case(&[Accepted, TimeLimit], &[TimeLimit]),
        "memory-limit-exceeded" => Expectation::by_case(&[Accepted, MemoryLimit], &[MemoryLimit]),
        "time-limit-exceeded-or-accepted" => Expectation::by_case(&[Accepted, TimeLimit], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::by_case(&[Accepted, TimeLimit, MemoryLimit], &[TimeLimit, MemoryLimit])
        }
        "rejected" if is_for_some_tests => Expectation::by_case(&[], &[WrongAnswer, TimeLimit, RuntimeError]),
        "rejected" => Expectation::overall(&[WrongAnswer, TimeLimit, RuntimeError]),
        _ => return None,
    })
}
