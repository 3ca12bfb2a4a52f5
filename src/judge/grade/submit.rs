//! How the files that were handed in become the sources of a program that a problem runs.

use super::surround::{LineShift, Surroundings};
use crate::judge::check::unit_test::TestSources;
use crate::judge::handin::{Handin, MAX_SOURCE};
use crate::judge::package::base_name;
use crate::judge::problem::unit_tests::{Suite, is_named_as_hidden};
use crate::judge::problem::{Case, CaseKind, Problem};
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::units::Bytes;
use crate::toolchain::{Harnessed, Language, Submission, TerminalSetUp, is_code, is_header};
use std::path::Path;

/// A problem may need several programs made of one submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    /// The submission as a program.
    Program,
    Calls,
    /// With the tests, but for the files that have only hidden ones. So no visible test can show those.
    VisibleTests,
    AllTests,
}

impl Purpose {
    pub(super) fn of(case: &Case, problem: &Problem) -> Self {
        match case.test() {
            Some(test) if is_hidden_file(problem, &test.file) => Purpose::AllTests,
            Some(_) => Purpose::VisibleTests,
            None if matches!(case.kind, CaseKind::Call) => Purpose::Calls,
            None => Purpose::Program,
        }
    }
}

fn is_hidden_file(problem: &Problem, file: &str) -> bool {
    let mut cases = problem.cases.iter().filter(|case| case.test().is_some_and(|test| test.file == file)).peekable();
    if cases.peek().is_none() { is_named_as_hidden(file) } else { cases.all(|case| case.is_hidden) }
}

/// A submission together with what the problem adds to it.
pub(super) struct Submitted {
    pub submission: Submission,
    /// Those that the harness needs before each case's own.
    pub args: Vec<String>,
    pub line_shift: Option<LineShift>,
    /// There if the program has a harness.
    pub test_sources: Option<TestSources>,
    /// Whether the compiler's messages may quote code that students are not to see.
    pub has_hidden_code: bool,
    pub warnings: Vec<String>,
}

impl Submitted {
    fn plain(submission: Submission) -> Self {
        Submitted {
            submission,
            args: Vec::new(),
            line_shift: None,
            test_sources: None,
            has_hidden_code: false,
            warnings: Vec::new(),
        }
    }
}

impl Handin {
    /// Its own files, and their language.
    pub(crate) fn read(&self, problem: &Problem) -> Result<(Files, Language)> {
        let files = Self::read_files(&self.files)?;
        // Tests decide the language, since a submission to them may be no more than a header.
        let of_tests = problem.suite.as_ref().map(|suite| suite.language).filter(|&it| has_source_for(&files, it));
        let entry = self.entry.as_deref().or(problem.entry.as_deref());
        let language = of_tests.or(self.language).map_or_else(|| Language::of_files(&self.id, &files, entry), Ok)?;
        Ok((files, language))
    }

    /// Adds the problem's own files and code. The inner error is a rule of the problem that the files break.
    pub(super) fn submit(
        &self,
        own: &Files,
        language: Language,
        problem: &Problem,
        purpose: Purpose,
    ) -> Result<Result<Submitted, String>> {
        if problem.allowed_languages.as_ref().is_some_and(|allowed| !allowed.contains(&language)) {
            return Ok(Err(format!("the problem does not allow {language}")));
        }
        let code = Bytes(own.iter().filter(|(name, _)| is_code(name)).map(|(_, code)| code.len() as u64).sum());
        if let Some(limit) = problem.code_limit.filter(|&limit| code > limit) {
            return Ok(Err(format!("the source has {code}, and the problem's limit is {limit}")));
        }
        let rules = &problem.languages[&language];
        let mut included = Files::new();
        rules.included.iter().try_for_each(|(name, blob)| included.insert(name, blob.read(MAX_SOURCE)?))?;
        let submitted = match (purpose, &problem.suite, &problem.function) {
            (Purpose::VisibleTests | Purpose::AllTests, Some(suite), _) => {
                self.with_tests(own, language, problem, suite, included, purpose)?
            }
            (Purpose::Calls, _, Some(function)) => {
                let entry = self.choose_entry(own, own, language, problem)?;
                let sources = TestSources { language, teachers: Files::new(), own: own.clone() };
                language.with_call(function, own, &entry)?.map(|harnessed| self.harnessed(harnessed, sources))
            }
            _ => self.as_program(own, language, problem, included)?,
        };
        Ok(submitted.map(|mut submitted| {
            submitted.submission.options = rules.options.clone();
            submitted
        }))
    }

    fn as_program(
        &self,
        own: &Files,
        language: Language,
        problem: &Problem,
        included: Files,
    ) -> Result<Result<Submitted, String>> {
        let rules = &problem.languages[&language];
        let mut surroundings = match Surroundings::read([&rules.before, &rules.after], language)? {
            Ok(surroundings) => surroundings,
            Err(broken_rule) => return Ok(Err(broken_rule)),
        };
        let has_hidden_code = !surroundings.is_empty() || included.iter().next().is_some();
        let mut files = included.clone();
        files.fill_from(own);
        let is_chosen = self.named_entry(&files, problem).is_some();
        let meant = surroundings.file_meant(own, language).filter(|name| !is_chosen && included.get(name).is_none());
        let entry = match (self.choose_entry(&files, own, language, problem), meant) {
            (Ok(driver), _) if included.get(&driver).is_some() => driver,
            (_, Some(meant)) => meant.to_owned(),
            (entry, None) => entry?,
        };
        // The code goes around a file of the student's, even where one of the problem's starts the program.
        let target = match meant {
            Some(meant) => meant.to_owned(),
            None if included.get(&entry).is_some() && !surroundings.is_empty() => {
                self.choose_entry(own, own, language, problem)?
            }
            None => entry.clone(),
        };
        let has_several = own.iter().filter(|(name, _)| is_code(name) && !is_header(name)).nth(1).is_some();
        let is_guess = !surroundings.is_empty() && has_several && !is_chosen;
        let warnings = Vec::from_iter(
            is_guess.then(|| format!("the problem's code was put around {target}; `entry` chooses another file")),
        );
        match language.facts().terminal_set_up.filter(|_| problem.ignores_prompts) {
            // A notebook is no text that a line could be put before.
            Some(TerminalSetUp::Line(line)) if !target.ends_with(".ipynb") => {
                surroundings.before.extend([b"\n", line.as_bytes()].concat())
            }
            Some(TerminalSetUp::File(name, text)) => files = files.with(name, text)?,
            _ => {}
        }
        let mut line_shift = None;
        if !surroundings.is_empty() {
            let (source, shift) = surroundings.around(&target, files.get(&target).unwrap_or_default(), language);
            files = files.with(&target, source)?;
            line_shift = shift;
        }
        let submission = Submission::with_entry(&self.id, files, &entry, Some(language))?;
        Ok(Ok(Submitted { line_shift, has_hidden_code, warnings, ..Submitted::plain(submission) }))
    }

    /// The problem's choice is for those who have several programs. Others may have used another name.
    fn named_entry<'a>(&self, files: &'a Files, problem: &Problem) -> Option<&'a str> {
        let entry = self.entry.as_deref().or(problem.entry.as_deref())?;
        files.iter().map(|(name, _)| name).find(|name| Path::new(name).ends_with(entry))
    }

    fn choose_entry(&self, files: &Files, own: &Files, language: Language, problem: &Problem) -> Result<String> {
        let main_file =
            |files: &Files| Submission::from_files(&self.id, files.clone(), Some(language)).map(|it| it.entry);
        match self.named_entry(files, problem) {
            Some(entry) => Ok(entry.to_owned()),
            // Any script looks like a program, but one of the problem's that drives nothing is only a library.
            None if language.is_interpreted() => main_file(files).or_else(|_| main_file(own)),
            None => main_file(files),
        }
    }

    fn with_tests(
        &self,
        own: &Files,
        language: Language,
        problem: &Problem,
        suite: &Suite,
        included: Files,
        purpose: Purpose,
    ) -> Result<Result<Submitted, String>> {
        let Some(frameworks) = language.frameworks().filter(|_| language == suite.language) else {
            return Ok(Err(format!("the problem's tests are for {}, and this is {language}", suite.language)));
        };
        let own = own.only(|name| included.iter().all(|(overruling, _)| base_name(overruling) != base_name(name)));
        let mut teachers = included;
        teachers.fill_from(&suite.files.only(|name| purpose == Purpose::AllTests || !is_hidden_file(problem, name)));
        let is_in_build = |case: &Case| case.test().is_some_and(|test| teachers.get(&test.file).is_some());
        let has_hidden_code = problem.cases.iter().any(|case| case.is_hidden && is_in_build(case));
        let harnessed = frameworks.with_tests(&teachers, &suite.tests, &own)?;
        Ok(Ok(Submitted { has_hidden_code, ..self.harnessed(harnessed, TestSources { language, teachers, own }) }))
    }

    fn harnessed(&self, Harnessed { files, entry, args }: Harnessed, sources: TestSources) -> Submitted {
        let submission =
            Submission { id: self.id.clone(), files, entry, language: sources.language, options: Default::default() };
        Submitted { args, test_sources: Some(sources), ..Submitted::plain(submission) }
    }
}

fn has_source_for(files: &Files, language: Language) -> bool {
    files.iter().any(|(name, content)| {
        let own = Language::of_file(name, content).or(is_header(name).then_some(Language::C));
        own.is_some_and(|own| {
            own == language || language.absorbs(own) || (own, language) == (Language::Cpp, Language::C)
        })
    })
}
