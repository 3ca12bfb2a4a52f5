//! What a problem has for those who are to solve it. None of it is secret.

use super::{CaseKind, Problem};
use crate::judge::package::{Blob, Package};
use crate::model::limits::TimeLimit;
use crate::model::units::Bytes;
use crate::toolchain::{Language, is_code};
use std::collections::BTreeMap;

/// The folders in which a statement may lie, the likeliest first.
const STATEMENT_FOLDERS: &[&str] = &["statement/", "problem_statement/", "statements/", ""];
/// In the order in which they are preferred.
const STATEMENT_KINDS: &[&str] = &["md", "html", "pdf", "tex"];

pub(crate) struct Sample<'a> {
    pub name: &'a str,
    /// A unit test has none, and nor has a case that is still to be generated.
    pub input: Option<&'a Blob>,
    pub answer: Option<&'a Blob>,
}

impl Problem {
    /// The path of each statement, the best first. One in English goes before another of its kind.
    pub(crate) fn statements(&self) -> Vec<&str> {
        let rank = |path: &str| {
            let path = path.to_lowercase();
            let folder = STATEMENT_FOLDERS.iter().position(|folder| path.starts_with(folder))?;
            let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
            let is_placed = !STATEMENT_FOLDERS[folder].is_empty() || !path.contains('/');
            let is_named = ["problem", "statement"].contains(&stem.split(['.', '_', '-']).next()?);
            // Polygon has a tutorial beside each statement, and it gives the solution away.
            let is_told_by_name =
                stem.len() <= "statement.pt-br".len() && !stem.contains("sol") && !stem.contains("tutor");
            let is_english = [".en.", "_en.", "/english/"].iter().any(|mark| path.contains(mark));
            let kind = STATEMENT_KINDS.iter().position(|kind| *kind == extension)?;
            (is_placed && is_named && is_told_by_name).then_some((kind, !is_english, folder))
        };
        let mut ranked: Vec<_> = self.package.iter().filter_map(|(path, _)| Some((rank(path)?, path))).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, path)| path).collect()
    }

    pub(crate) fn file(&self, path: &str) -> Option<&Blob> {
        self.package.get(path)
    }

    pub(crate) fn samples(&self) -> impl Iterator<Item = Sample<'_>> {
        self.cases.iter().filter(|case| case.is_sample).map(|case| {
            // In a dialogue or over several passes, a case's files are for the judge's program alone.
            let is_shown = matches!(case.kind, CaseKind::Output) && self.judges_one_output();
            let shown = |blob: &&Blob| is_shown && !blob.is_awaited();
            Sample {
                name: &case.name,
                input: Some(&case.input).filter(shown),
                answer: case.answer.as_ref().filter(shown),
            }
        })
    }

    /// Sources from the folder `starter`, or from Kattis's `attachments`.
    pub(crate) fn starter_code(&self) -> Package {
        let folder = self.package.folder(if self.package.has_folder("starter") { "starter" } else { "attachments" });
        let sources = folder.iter().filter(|(name, _)| is_code(name) && !name.contains("testing_tool"));
        sources.map(|(name, blob)| (name.to_owned(), blob.clone())).collect()
    }

    /// For each language that may be submitted. A time limit that is derived from the jury's solutions is not known
    /// yet.
    pub(crate) fn stated_limits(&self) -> BTreeMap<Language, (Option<TimeLimit>, Bytes)> {
        let is_allowed = |language: &Language| {
            let fits_tests =
                |tests: Language| tests == *language || tests.absorbs(*language) || language.absorbs(tests);
            self.allowed_languages.as_ref().is_none_or(|allowed| allowed.contains(language))
                && self.suite.as_ref().is_none_or(|suite| fits_tests(suite.language))
        };
        let usual = self.stated_time.map(|(time, _)| time).or(self.jury.is_empty().then_some(self.limits.time));
        let allowed = self.languages.iter().filter(|(language, _)| is_allowed(language));
        allowed
            .map(|(&language, rules)| {
                (
                    language,
                    (
                        rules.time_limit.map(|(time, _)| time).or(usual),
                        rules.memory_limit.unwrap_or(self.limits.memory),
                    ),
                )
            })
            .collect()
    }
}
