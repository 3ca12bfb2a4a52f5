//! The one model that every format is read into.

pub(super) mod expectation;
mod formats;
pub(super) mod saved_limits;
pub(super) mod settings;
pub(super) mod time_limits;

use super::check::checker::Helper;
use super::check::compare::Comparison;
use super::package::{Blob, Package, strip_extension};
use super::report::LimitSource;
use super::scoring::{Group, Item, Points};
use crate::model::error::{Error, Result};
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::Bytes;
use crate::toolchain::{CompileOptions, Language};
use expectation::JurySubmission;
use settings::{Origin, Settings};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use time_limits::{DerivedLimits, LimitRule};

/// Test cases and the rules for judging them: a plain folder of pairs, a Kattis package or a Polygon package.
pub struct Problem {
    pub(super) name: String,
    /// `None` for one that was never a file here.
    pub(super) path: Option<PathBuf>,
    /// In the order in which they run.
    pub(super) cases: Vec<Case>,
    pub(super) root: Group,
    pub(super) is_scored: bool,
    /// The time here is the default. The one in force is chosen when judging starts.
    pub(super) limits: Limits,
    pub(super) stated_time: Option<(TimeLimit, LimitSource)>,
    pub(super) limit_rule: LimitRule,
    pub(super) derived_limits: DerivedLimits,
    pub(super) code_limit: Option<Bytes>,
    pub(super) checker: Option<Helper>,
    pub(super) interactor: Option<Helper>,
    pub(super) grader: Option<Helper>,
    pub(super) checker_limits: Limits,
    /// The most times that a submission runs on one case.
    pub(super) passes: u32,
    pub(super) input_file: Option<String>,
    pub(super) output_file: Option<String>,
    /// Whether test data is used byte for byte, with no care for how it was saved.
    pub(super) verbatim: bool,
    pub(super) entry: Option<String>,
    /// The languages that may be submitted, if that is restricted.
    pub(super) allowed_languages: Option<Vec<Language>>,
    pub(super) languages: BTreeMap<Language, LanguageRules>,
    pub(super) jury: Vec<JurySubmission>,
    pub(super) notes: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Case {
    pub name: String,
    pub input: Blob,
    pub answer: Option<Blob>,
    /// What the submission finds in its folder.
    pub files: Package,
    pub args: Vec<String>,
    pub comparison: Comparison,
    pub checker_args: Vec<String>,
    pub points: Points,
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<Bytes>,
}

pub(crate) struct InlineCase<'a> {
    pub name: String,
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    pub args: &'a [String],
}

/// What a problem has for the submissions in one language.
#[derive(Clone, Default)]
pub(super) struct LanguageRules {
    pub time_limit: Option<(TimeLimit, LimitSource)>,
    pub memory_limit: Option<Bytes>,
    pub options: CompileOptions,
    pub included: Package,
    pub before: Option<Blob>,
    pub after: Option<Blob>,
}

impl Problem {
    /// Reads a folder or a zip, with its `fuelgauge.toml` if it has one. Test data is read when it is judged.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Settings::default())
    }

    /// Like [`Problem::open`], with settings that take the place of the problem's own. Their paths are the host's.
    pub fn open_with(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let path = path.as_ref();
        let package = Package::open(path)?;
        // `.` and `..` have no name of their own, and no place beside them.
        let path = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = strip_extension(&name, "zip").unwrap_or(&name).to_owned();
        Self::read(Problem::empty(name, Some(path)), package, settings)
    }

    #[cfg(feature = "server")]
    pub(crate) fn from_zip(name: &str, zip: Vec<u8>) -> Result<Self> {
        Self::read(Problem::empty(name.to_owned(), None), Package::unzip(zip, "the upload")?, &Settings::default())
    }

    /// Judged as a plain folder is, but a case may do without an answer.
    pub(crate) fn inline<'a>(cases: impl Iterator<Item = InlineCase<'a>>, settings: &Settings) -> Result<Self> {
        let mut problem = Problem { is_scored: true, ..Problem::empty("cases".into(), None) };
        for InlineCase { name, input, answer, args } in cases {
            let case = Case::new(name, &Blob::in_memory(input), answer.map(Blob::in_memory).as_ref());
            let index = problem.add(Case { args: args.to_vec(), ..case });
            problem.root.items.push(Item::Case(index));
        }
        settings.apply(&mut problem, Origin::Host)?;
        Ok(problem)
    }

    fn read(mut problem: Problem, package: Package, settings: &Settings) -> Result<Self> {
        match formats::read(&mut problem, &package.unwrapped(|folder| folder == "data"), settings) {
            Ok(()) => Ok(problem),
            Err(error) => Err(Error::Input(format!("problem {:?}: {error}", problem.name))),
        }
    }

    /// The name of its folder or zip.
    pub fn name(&self) -> &str {
        &self.name
    }

    #[cfg(feature = "server")]
    pub(crate) fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// The most that the guests of one case may hold at once.
    #[cfg(feature = "server")]
    pub(crate) fn most_memory(&self) -> Bytes {
        let of_languages = self.languages.values().filter_map(|rules| rules.memory_limit);
        let own = of_languages.chain(self.cases.iter().filter_map(|case| case.memory_limit));
        let submission = own.fold(self.limits.memory, Bytes::max).0 + self.limits.output.0;
        let has_helper = [&self.checker, &self.interactor, &self.grader].iter().any(|helper| helper.is_some());
        Bytes(submission + if has_helper { self.checker_limits.memory.0 } else { 0 })
    }

    fn empty(name: String, path: Option<PathBuf>) -> Self {
        let checker_limits = Limits {
            time: TimeLimit::Time(std::time::Duration::from_secs(60)),
            memory: Bytes::gib(2),
            stack: None,
            output: Bytes::mib(512),
        };
        Problem {
            name,
            path,
            cases: Vec::new(),
            root: Group::named(""),
            is_scored: false,
            limits: Limits::default(),
            stated_time: None,
            limit_rule: LimitRule::LEGACY,
            derived_limits: DerivedLimits::default(),
            code_limit: None,
            checker: None,
            interactor: None,
            grader: None,
            checker_limits,
            passes: 1,
            input_file: None,
            output_file: None,
            verbatim: false,
            entry: None,
            allowed_languages: None,
            languages: Language::ALL.iter().map(|&language| (language, LanguageRules::default())).collect(),
            jury: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds a case, and gives its index.
    pub(super) fn add(&mut self, case: Case) -> usize {
        self.cases.push(case);
        self.cases.len() - 1
    }
}

impl std::fmt::Debug for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Problem").field("name", &self.name).field("cases", &self.cases.len()).finish_non_exhaustive()
    }
}

impl Case {
    pub(super) fn new(name: impl Into<String>, input: &Blob, answer: Option<&Blob>) -> Self {
        Case {
            name: name.into(),
            input: input.clone(),
            answer: answer.cloned(),
            files: Package::default(),
            args: Vec::new(),
            comparison: Comparison::default(),
            checker_args: Vec::new(),
            points: Points::fixed(1.0),
            time_limit: None,
            memory_limit: None,
        }
    }

    /// Equal for two cases that must give the same run, as when one is a link to the other.
    pub(super) fn identity(&self) -> String {
        let files: Vec<_> = self.files.iter().map(|(name, blob)| (name, blob.identity())).collect();
        let data = (self.input.identity(), self.answer.as_ref().map(Blob::identity), files);
        format!("{:?}", (data, &self.args, self.comparison, &self.checker_args, self.time_limit, self.memory_limit))
    }
}
