//! The one model that every format is read into.

pub(super) mod expectation;
mod formats;
pub(super) mod generation;
pub(super) mod growth;
#[cfg(feature = "server")]
pub(super) mod handout;
pub(super) mod saved_limits;
pub(super) mod settings;
mod settings_file;
pub(super) mod time_limits;
pub(super) mod unit_tests;
pub(super) mod validation;

use super::check::compare::Comparison;
use super::check::helper::Helper;
use super::check::validator::ValidatorArgs;
use super::package::{Blob, Package, strip_extension};
use super::report::LimitSource;
use super::scoring::{CheckersSay, Group, Item, PartialCredit, Points};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::Bytes;
use crate::toolchain::{CompileOptions, Language, UnitTest};
use expectation::JurySubmission;
use generation::Generation;
use growth::GrowthCheck;
use settings::{Origin, Settings};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use time_limits::{DerivedLimits, LimitRule};
use unit_tests::{Suite, case_name, is_named_as_hidden};
use validation::Validation;

/// Test cases and the rules for judging them: a folder of pairs or of unit tests, or a package of Kattis,
/// Polygon, Hydro or FPS.
pub struct Problem {
    pub(super) name: String,
    /// `None` for one that was never a file here.
    pub(super) path: Option<PathBuf>,
    /// The files that it was read from, without any that are generated when it is judged.
    pub(super) package: Package,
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
    /// These must accept an output too.
    pub(super) further_checkers: Vec<Helper>,
    pub(super) interactor: Option<Helper>,
    pub(super) grader: Option<Helper>,
    /// Prints the inputs on which growth is measured.
    pub(super) generator: Option<Helper>,
    pub(super) checker_limits: Limits,
    pub(super) validation: Validation,
    pub(super) generation: Generation,
    /// The folder in which a new pair of files is a case, if that would leave the other cases' scores as they are.
    pub(super) folder_of_new_cases: Option<&'static str>,
    pub(super) suite: Option<Suite>,
    /// What cases of the kind [`CaseKind::Call`] call.
    pub(super) function: Option<String>,
    pub(super) checks_memory: bool,
    /// The share of a case's points that a leak costs.
    pub(super) leak_penalty: f64,
    pub(super) ignores_prompts: bool,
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
    pub kind: CaseKind,
    /// Whether students are to learn nothing of it but its verdict.
    pub is_hidden: bool,
    /// Whether the problem says that its data is public. A case may be neither hidden nor a sample.
    pub is_sample: bool,
    pub input: Blob,
    pub answer: Option<Blob>,
    /// What the submission finds in its folder.
    pub files: Package,
    pub args: Vec<String>,
    pub comparison: Comparison,
    pub checker_args: Vec<String>,
    pub validator_args: ValidatorArgs,
    pub answer_validator_args: ValidatorArgs,
    pub points: Points,
    pub partial_credit: PartialCredit,
    pub time_limit: Option<TimeLimit>,
    pub memory_limit: Option<Bytes>,
}

/// What is asked of a submission in a case.
#[derive(Clone, Debug)]
pub(super) enum CaseKind {
    /// To print the answer.
    Output,
    /// To pass a unit test.
    Test(UnitTest),
    /// To return the answer from the problem's function. The input and the answer are JSON.
    Call,
    Growth(GrowthCheck),
}

/// What a job has in the place of a problem.
#[derive(Default)]
pub(crate) struct InlineProblem<'a> {
    pub cases: Vec<InlineCase<'a>>,
    /// With one, each case is a call.
    pub function: Option<&'a str>,
    /// Files of unit tests, and what they need.
    pub tests: Option<&'a Files>,
}

pub(crate) struct InlineCase<'a> {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub args: &'a [String],
}

/// What a problem has for the submissions in one language.
#[derive(Clone, Default)]
pub(super) struct LanguageRules {
    pub time_limit: Option<(TimeLimit, LimitSource)>,
    pub memory_limit: Option<Bytes>,
    pub options: CompileOptions,
    pub included: Package,
    /// Each with the name of its file.
    pub before: Option<(String, Blob)>,
    pub after: Option<(String, Blob)>,
}

impl Problem {
    /// Reads a folder or a zip, with its `fuelgauge.toml` if it has one. Test data is read when it is judged.
    ///
    /// An FPS file is read too. Of a set with several problems, `set.xml#2` names the second.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Settings::default())
    }

    /// Like [`Problem::open`], with settings that take the place of the problem's own. Their paths are the host's.
    pub fn open_with(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let path = path.as_ref();
        if let Some((name, member)) = formats::fps::find(path)? {
            let mut problem = Problem::empty(name, Some(path.to_owned()));
            let read = member.read_into(&mut problem).and_then(|()| settings.apply(&mut problem, Origin::Host));
            return problem.named_in(read);
        }
        let package = Package::open(path)?;
        // `.` and `..` have no name of their own, and no place beside them.
        let path = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = strip_extension(&name, "zip").unwrap_or(&name).to_owned();
        Self::read(Problem::empty(name, Some(path)), package, settings)
    }

    /// The path of each problem in an FPS set. Any other path stands for itself.
    pub fn members(path: impl AsRef<Path>) -> Vec<PathBuf> {
        formats::fps::members(path.as_ref()).unwrap_or_else(|| vec![path.as_ref().to_owned()])
    }

    /// A problem with no data, for [`Judge::stress`](super::Judge::stress).
    pub fn without_cases(settings: &Settings) -> Result<Self> {
        let case = InlineCase { name: "stress".into(), input: Vec::new(), answer: None, args: &[] };
        Self::inline(InlineProblem { cases: vec![case], ..InlineProblem::default() }, settings)
    }

    #[cfg(feature = "server")]
    pub(crate) fn from_zip(name: &str, zip: Vec<u8>) -> Result<Self> {
        Self::read(Problem::empty(name.to_owned(), None), Package::unzip(zip, "the upload")?, &Settings::default())
    }

    /// Judged as a plain folder is, but a case may do without an answer.
    pub(crate) fn inline(given: InlineProblem<'_>, settings: &Settings) -> Result<Self> {
        let function = given.function.map(str::to_owned);
        let kind = if function.is_some() { CaseKind::Call } else { CaseKind::Output };
        let mut problem = Problem { is_scored: true, function, ..Problem::empty("cases".into(), None) };
        for InlineCase { name, input, answer, args } in given.cases {
            let case = Case::new(name, &Blob::in_memory(input), answer.map(Blob::in_memory).as_ref());
            let index = problem.add(Case { kind: kind.clone(), args: args.to_vec(), ..case });
            problem.root.items.push(Item::Case(index));
        }
        if let Some(files) = given.tests {
            let package = files.iter().map(|(name, content)| (name.to_owned(), Blob::in_memory(content))).collect();
            let suite = Suite::read(
                &package,
                |language| settings.defines_for(language, &Settings::default()),
                &mut problem.notes,
            )?;
            let suite =
                suite.ok_or_else(|| Error::Input("tests: none were found in files such as test_*.py".into()))?;
            // A job's files are all there for the tests, so none is taken for a solution.
            let frameworks = suite.language.frameworks();
            let files = files.only(|name| !frameworks.is_some_and(|it| it.is_framework(name)));
            problem.add_suite(Suite { files, ..suite }, settings.run_disabled_tests == Some(true))?;
        }
        settings.apply(&mut problem, Origin::Host)?;
        Ok(problem)
    }

    /// Adds a case for each test.
    fn add_suite(&mut self, suite: Suite, runs_disabled: bool) -> Result<()> {
        let (wanted, disabled): (Vec<_>, Vec<_>) =
            suite.tests.iter().partition(|test| runs_disabled || !test.is_disabled);
        let way_out = "`run_disabled_tests` has them run";
        if wanted.is_empty() {
            return Err(Error::Input(format!("all of the unit tests are disabled; {way_out}")));
        }
        self.notes.extend(
            (!disabled.is_empty()).then(|| format!("{} of the unit tests are disabled; {way_out}", disabled.len())),
        );
        for test in wanted {
            let mut case = Case::new(case_name(test), &Blob::in_memory([]), None);
            case.kind = CaseKind::Test(test.clone());
            case.set_public(!test.is_hidden && !is_named_as_hidden(&test.file));
            let full = test.points.map_or(1.0, |points| points / test.share.1 as f64);
            case.points = Points { say: CheckersSay::Bounded, ..Points::fixed(full) };
            let index = self.add(case);
            self.root.items.push(Item::Case(index));
        }
        self.suite = Some(suite);
        self.is_scored = true;
        Ok(())
    }

    fn read(mut problem: Problem, package: Package, settings: &Settings) -> Result<Self> {
        let package = package.unwrapped(|folder| folder == "data");
        problem.package = package.clone();
        let read = formats::read(&mut problem, &package, settings);
        problem.named_in(read)
    }

    /// The problem if it was read, or else the error with the problem's name in it.
    fn named_in(self, read: Result<()>) -> Result<Self> {
        read.map_err(|error| Error::Input(format!("problem {:?}: {error}", self.name))).map(|()| self)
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
        let plain = own.fold(self.limits.memory, Bytes::max).0;
        // A checked run takes about twice the memory, and comes after the plain one.
        let submission = plain * if self.checks_memory { 2 } else { 1 } + self.limits.output.0;
        let has_helper =
            [&self.checker, &self.interactor, &self.grader, &self.generator].iter().any(|helper| helper.is_some())
                || !self.generation.promised.is_empty();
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
            package: Package::default(),
            cases: Vec::new(),
            root: Group::named(""),
            is_scored: false,
            limits: Limits::default(),
            stated_time: None,
            limit_rule: LimitRule::LEGACY,
            derived_limits: DerivedLimits::default(),
            code_limit: None,
            checker: None,
            further_checkers: Vec::new(),
            interactor: None,
            grader: None,
            generator: None,
            checker_limits,
            validation: Validation::default(),
            generation: Generation::default(),
            folder_of_new_cases: None,
            suite: None,
            function: None,
            checks_memory: false,
            leak_penalty: 0.0,
            ignores_prompts: false,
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

    /// Whether a run is judged by one output alone, with no dialogue and no further pass.
    pub(super) fn judges_one_output(&self) -> bool {
        self.interactor.is_none() && self.passes == 1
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
            kind: CaseKind::Output,
            is_hidden: false,
            is_sample: false,
            input: input.clone(),
            answer: answer.cloned(),
            files: Package::default(),
            args: Vec::new(),
            comparison: Comparison::default(),
            checker_args: Vec::new(),
            validator_args: ValidatorArgs::default(),
            answer_validator_args: ValidatorArgs::default(),
            points: Points::fixed(1.0),
            partial_credit: PartialCredit::default(),
            time_limit: None,
            memory_limit: None,
        }
    }

    /// Makes it a sample, or else hides it.
    pub(super) fn set_public(&mut self, is_public: bool) {
        self.is_sample = is_public;
        self.is_hidden = !is_public;
    }

    /// The unit test that it runs.
    pub(super) fn test(&self) -> Option<&UnitTest> {
        match &self.kind {
            CaseKind::Test(test) => Some(test),
            CaseKind::Growth(check) => check.test.as_ref(),
            CaseKind::Output | CaseKind::Call => None,
        }
    }

    /// Equal for two cases that must give the same run, as when one is a link to the other.
    pub(super) fn identity(&self) -> String {
        let files: Vec<_> = self.files.iter().map(|(name, blob)| (name, blob.identity())).collect();
        let data = (self.input.identity(), self.answer.as_ref().map(Blob::identity), files);
        format!("{data:?}{}", self.rules())
    }

    /// All that decides a trial besides the case's files and the programs.
    pub(super) fn rules(&self) -> String {
        let limits = (self.time_limit, self.memory_limit);
        // Cases that differ only in their worth can share a run, unless that decides what an award means.
        let worth = self.points.full.filter(|_| self.partial_credit != PartialCredit::default());
        let credit = (self.partial_credit, worth, self.points.say == CheckersSay::Ignored);
        format!("{:?}", (&self.kind, &self.args, self.comparison, &self.checker_args, limits, credit))
    }
}
