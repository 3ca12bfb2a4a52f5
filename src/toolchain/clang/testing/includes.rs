//! Leads each `#include` to the file that was meant, however the submission has named it or wherever it lies.

use super::frameworks::{Framework, INCLUDE};
use crate::model::files::Files;
use crate::toolchain::sources::is_header;
use crate::toolchain::testing::names::{base_name, is_meant_as, stem_and_extension};
use regex::Captures;

/// Programs include these in quotes too.
const STANDARD_HEADERS: &[&str] = &[
    "assert", "ctype", "errno", "float", "limits", "math", "stdbool", "stddef", "stdint", "stdio", "stdlib", "string",
    "time",
];

pub(super) struct Includes<'a> {
    pub teachers: &'a Files,
    pub own: &'a Files,
}

impl Includes<'_> {
    /// Every line keeps its number.
    pub(super) fn redirect(&self, file: &str, source: &str) -> String {
        let redirected = INCLUDE.replace_all(source, |line: &Captures<'_>| {
            let wanted = &line[2];
            let target = Framework::of_path(wanted).map(Framework::header).or_else(|| {
                let found = (&line[1] == "\"")
                    .then(|| self.meant(file, wanted).or_else(|| self.only_choice(file, source, wanted)));
                found.flatten().map(str::to_owned)
            });
            target.map_or(line[0].to_owned(), |target| format!("#include \"{target}\""))
        });
        redirected.into_owned()
    }

    fn meant(&self, file: &str, wanted: &str) -> Option<&str> {
        let (stem, extension) = stem_and_extension(wanted);
        let names = self.teachers.iter().chain(self.own.iter()).map(|(name, _)| name);
        let alike =
            names.filter(|name| is_meant_as(name, stem) && stem_and_extension(name).1.eq_ignore_ascii_case(extension));
        let beside = format!("{}{wanted}", &file[..file.len() - base_name(file).len()]);
        let path = wanted.trim_start_matches(['.', '/']);
        // `"string.h"` is the library's, unless a file has that very name.
        let alike = alike.filter(|name| base_name(name) == base_name(wanted) || !STANDARD_HEADERS.contains(&stem));
        alike.min_by_key(|name| {
            (**name != beside, !name.ends_with(path), base_name(name) != base_name(wanted), name.len())
        })
    }

    /// Tests that find none of the submission's files get its only header, or its only source.
    fn only_choice(&self, file: &str, source: &str, wanted: &str) -> Option<&str> {
        let finds_own =
            |line: Captures<'_>| self.meant(file, &line[2]).is_some_and(|name| self.own.get(name).is_some());
        let (stem, extension) = stem_and_extension(wanted);
        let is_lost = self.teachers.get(file).is_some()
            && !STANDARD_HEADERS.contains(&stem)
            && !INCLUDE.captures_iter(source).any(finds_own);
        let is_alike =
            |name: &&str| if is_header(wanted) { is_header(name) } else { stem_and_extension(name).1 == extension };
        match self.own.iter().map(|(name, _)| name).filter(is_alike).collect::<Vec<_>>()[..] {
            [only] if is_lost => Some(only),
            _ => None,
        }
    }
}
