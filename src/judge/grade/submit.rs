//! How the files that were handed in become a submission to a problem.

use crate::judge::handin::{Handin, MAX_SOURCE};
use crate::judge::package::Blob;
use crate::judge::problem::Problem;
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::text::unmarked_bytes;
use crate::model::units::Bytes;
use crate::toolchain::{Language, Submission, is_code};
use std::path::Path;

impl Handin {
    /// Its own files, and their language.
    pub(super) fn read(&self, problem: &Problem) -> Result<(Files, Language)> {
        let files = Self::read_files(&self.files)?;
        let entry = self.entry.as_deref().or(problem.entry.as_deref());
        let language = self.language.map_or_else(|| Language::of_files(&self.id, &files, entry), Ok)?;
        Ok((files, language))
    }

    /// Adds the problem's own files and code. The inner error is a rule of the problem that the files break.
    pub(super) fn submit(
        &self,
        own: &Files,
        language: Language,
        problem: &Problem,
    ) -> Result<Result<Submission, String>> {
        if problem.allowed_languages.as_ref().is_some_and(|allowed| !allowed.contains(&language)) {
            return Ok(Err(format!("the problem does not allow {language}")));
        }
        let code = Bytes(own.iter().filter(|(name, _)| is_code(name)).map(|(_, code)| code.len() as u64).sum());
        if let Some(limit) = problem.code_limit.filter(|&limit| code > limit) {
            return Ok(Err(format!("the source has {code}, and the problem's limit is {limit}")));
        }
        let rules = &problem.languages[&language];
        let mut files = Files::new();
        rules.included.iter().try_for_each(|(name, blob)| files.insert(name, blob.read(MAX_SOURCE)?))?;
        files.fill_from(own);
        // The problem's choice is for those who have several programs. Others may have used another name.
        let entry = self.entry.as_deref().or(problem.entry.as_deref());
        let entry =
            entry.and_then(|entry| files.iter().map(|(name, _)| name).find(|name| Path::new(name).ends_with(entry)));
        let mut submission = match entry.map(str::to_owned) {
            Some(entry) => Submission::with_entry(&self.id, files, &entry, Some(language))?,
            None => match Submission::from_files(&self.id, files.clone(), Some(language)) {
                // Any script looks like a program, but one of the problem's that drives nothing is only a library.
                Err(_) if language.is_interpreted() => {
                    let entry = Submission::from_files(&self.id, own.clone(), Some(language))?.entry;
                    Submission::with_entry(&self.id, files, &entry, Some(language))?
                }
                whole => whole?,
            },
        };
        submission.options = rules.options.clone();
        if rules.before.is_some() || rules.after.is_some() {
            let read = |blob: &Option<Blob>| blob.as_ref().map_or(Ok(Vec::new()), |blob| blob.read(MAX_SOURCE));
            let own = submission.files.get(&submission.entry).unwrap_or_default().to_vec();
            let parts = [read(&rules.before)?, own, read(&rules.after)?].map(|part| unmarked_bytes(&part));
            let mut files = Files::new();
            files.insert(&submission.entry, language.surround(&parts[0], &parts[1], &parts[2]))?;
            files.fill_from(&submission.files);
            submission.files = files;
        }
        Ok(Ok(submission))
    }
}
