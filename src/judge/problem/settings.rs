//! `fuelgauge.toml`, and the flags that match it.

use super::expectation::{covers, glob};
use super::growth::GrowthSettings;
use super::{Case, CaseKind, LanguageRules, Problem, settings_file};
use crate::judge::check::checker::Protocol;
use crate::judge::check::compare::{CompareMode, Comparison};
use crate::judge::check::helper::Helper;
use crate::judge::package::{Blob, Package};
use crate::judge::report::LimitSource;
use crate::judge::scoring::{CheckersSay, Points};
use crate::model::amount::some_quantity;
use crate::model::error::{During, Error, Result};
use crate::model::limits::{ChosenLimits, Limits, with_limits};
use crate::sandbox::CostModel;
use crate::toolchain::{CompileOptions, Language, Optimization, Toolchain};
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(in crate::judge) const FILE: &str = "fuelgauge.toml";

with_limits! {
    settings
    /// What `fuelgauge.toml` can set. A field that is left out keeps the problem's own value.
    #[derive(Clone, Debug, Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Settings {
        /// What must be the same in an output and its answer.
        pub compare: Option<CompareMode>,
        /// Whether `a` differs from `A`.
        pub case_sensitive: Option<bool>,
        /// The absolute or relative error that a number may have.
        pub tolerance: Option<f64>,
        /// A program that judges outputs: a source file or a folder.
        pub checker: Option<PathBuf>,
        /// A program that talks with the submission.
        pub interactor: Option<PathBuf>,
        /// How those two are called. By default testlib's way if they include `testlib.h`, and otherwise Kattis's.
        pub protocol: Option<Protocol>,
        /// A program that reads an input, and exits with 0 or 42 if that is valid.
        pub validator: Option<PathBuf>,
        /// The submission also finds its input in a file of this name.
        pub input_file: Option<String>,
        /// The submission's output is the file of this name.
        pub output_file: Option<String>,
        /// Code to put before the submission's main file.
        pub before: Option<PathBuf>,
        /// Code to put after it.
        pub after: Option<PathBuf>,
        /// The main file of a submission that has several programs.
        pub entry: Option<String>,
        /// What each case of a plain folder is worth.
        pub points: Option<f64>,
        /// Whether test data is used byte for byte, with any byte-order mark and CRLF.
        pub verbatim: Option<bool>,
        /// Whether what a program prints to ask for input is no part of its answer.
        pub ignore_prompts: Option<bool>,
        /// Whether each case of a C or C++ submission is run again, with checks for misuses of memory.
        pub check_memory: Option<bool>,
        /// The share of a case's points, from 0 to 1, that a leak costs. It implies `check_memory`.
        pub leak_penalty: Option<f64>,
        /// Whether a folder's unit tests are graded. By default they are, unless it has pairs too.
        pub unit_tests: Option<bool>,
        /// Whether tests that are marked as skipped, ignored or disabled are graded too.
        pub run_disabled_tests: Option<bool>,
        growth: Option<GrowthSettings>,
        /// Settings for single languages. They overrule the general ones.
        #[serde(deserialize_with = "by_language")]
        pub languages: BTreeMap<Language, LanguageSettings>,
        cases: BTreeMap<String, CaseSettings>,
    }
}

with_limits! {
    narrow_settings
    /// What can be set for one language.
    #[derive(Clone, Debug, Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct LanguageSettings {
        /// The language standard.
        pub std: Option<String>,
        /// The optimization level.
        #[serde(deserialize_with = "some_quantity")]
        pub opt: Option<Optimization>,
        /// Macros, each `NAME` or `NAME=VALUE`.
        pub define: Vec<String>,
        /// Folders of pure-Python libraries on this machine. A package cannot name any: it has `include`.
        #[serde(skip)]
        pub python_path: Vec<PathBuf>,
        /// Packages of pure Python, each `NAME==VERSION`.
        pub python_packages: Vec<String>,
        /// Code to put before the submission's main file.
        pub before: Option<PathBuf>,
        /// Code to put after it.
        pub after: Option<PathBuf>,
        /// Files, or folders of them, to put beside the submission's: a driver, headers or libraries.
        pub include: Vec<PathBuf>,
    }
}

with_limits! {
    narrow_settings
    #[derive(Clone, Debug, Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct CaseSettings {
        points: Option<f64>,
        hidden: Option<bool>,
        args: Option<Vec<String>>,
        files: Vec<PathBuf>,
    }
}

fn by_language<'de, D: Deserializer<'de>>(source: D) -> Result<BTreeMap<Language, LanguageSettings>, D::Error> {
    let named = BTreeMap::<String, LanguageSettings>::deserialize(source)?.into_iter();
    named.map(|(name, settings)| Ok((name.parse().map_err(de::Error::custom)?, settings))).collect()
}

/// `chosen`, if its limits are in range.
fn checked(chosen: ChosenLimits) -> Result<ChosenLimits> {
    chosen.over(Limits::default())?.apply(CostModel::default())?;
    Ok(chosen)
}

fn not_negative(name: &str, value: Option<f64>) -> Result<Option<f64>> {
    match value {
        Some(value) if !(value.is_finite() && value >= 0.0) => Err(Error::Input(format!("{name} cannot be {value}"))),
        _ => Ok(value),
    }
}

/// Where the paths in settings lead.
#[derive(Clone, Copy)]
pub(in crate::judge) enum Origin<'a> {
    Package(&'a Package),
    Host,
}

impl Origin<'_> {
    fn files(self, path: &Path) -> Result<Package> {
        let Origin::Package(package) = self else {
            if path.metadata().during("read", path)?.is_dir() {
                return Package::open(path);
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Ok([(name, Blob::on_disk(path))].into_iter().collect());
        };
        let files = Some(package.file_or_folder(&inner_name(path))).filter(|files| !files.is_empty());
        files.ok_or_else(|| Error::Input(format!("there is no file {}", path.display())))
    }

    fn file(self, path: &Path) -> Result<Blob> {
        match self.files(path)?.iter().collect::<Vec<_>>()[..] {
            [(_, blob)] => Ok(blob.clone()),
            _ => Err(Error::Input(format!("{} is not one file", path.display()))),
        }
    }

    fn add_files(self, paths: &[PathBuf], to: &mut Package) -> Result<()> {
        for path in paths {
            *to = to.with(self.files(path)?.iter().map(|(name, blob)| (name.to_owned(), blob.clone())));
        }
        Ok(())
    }

    fn helper(self, path: &Path) -> Result<Helper> {
        match self {
            Origin::Package(package) => Helper::in_package(package, &inner_name(path)),
            Origin::Host => Helper::on_host(path),
        }
    }
}

fn inner_name(path: &Path) -> String {
    let name = path.to_string_lossy().replace('\\', "/");
    name.trim_start_matches("./").trim_end_matches('/').to_owned()
}

impl Settings {
    pub(in crate::judge) fn read(package: &Package) -> Result<Self> {
        settings_file::parse(FILE, &package.get(FILE).map_or(Ok(String::new()), Blob::text)?)
    }

    /// The package's files that are named here, and so are no test data.
    pub(in crate::judge) fn paths(&self) -> Vec<String> {
        let of_languages = self.languages.values().flat_map(|it| it.before.iter().chain(&it.after).chain(&it.include));
        let general =
            [&self.checker, &self.interactor, &self.validator, &self.before, &self.after].into_iter().flatten();
        let of_cases = self.cases.values().flat_map(|case| &case.files);
        let generator = self.growth.iter().flat_map(|growth| &growth.generator);
        general.chain(of_languages).chain(of_cases).chain(generator).map(|path| inner_name(path)).collect()
    }

    /// Options with the macros that are set here and in `overrides`, which decide what tests a source has.
    pub(super) fn defines_for(&self, language: Language, overrides: &Settings) -> CompileOptions {
        let defines =
            [self, overrides].into_iter().filter_map(|it| it.languages.get(&language)).flat_map(|it| &it.define);
        CompileOptions { defines: defines.cloned().collect(), ..CompileOptions::default() }
    }

    pub(in crate::judge) fn apply(&self, problem: &mut Problem, origin: Origin<'_>) -> Result<()> {
        // The time limit is kept for each language, together with its source.
        problem.limits = Limits { time: problem.limits.time, ..checked(self.chosen_limits())?.over(problem.limits)? };
        for (path, helper) in [(&self.checker, &mut problem.checker), (&self.interactor, &mut problem.interactor)] {
            *helper = path.as_ref().map(|path| origin.helper(path)).transpose()?.or(helper.take());
            helper.iter_mut().for_each(|helper| helper.protocol = self.protocol.unwrap_or(helper.protocol));
        }
        if self.checker.is_some() {
            problem.further_checkers.clear();
        }
        if let Some(path) = &self.validator {
            problem.validation.input_validators = vec![origin.helper(path)?.speaking(Protocol::Testlib)];
        }
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
        problem.entry = self.entry.clone().or(problem.entry.take());
        problem.verbatim = self.verbatim.unwrap_or(problem.verbatim);
        problem.ignores_prompts = self.ignore_prompts.unwrap_or(problem.ignores_prompts);
        if problem.ignores_prompts && problem.interactor.is_some() {
            return Err(Error::Input("ignore_prompts cannot be used with an interactor".into()));
        }
        problem.checks_memory = self.check_memory.unwrap_or(problem.checks_memory || self.leak_penalty.is_some());
        problem.leak_penalty = not_negative("leak_penalty", self.leak_penalty)?.unwrap_or(problem.leak_penalty);
        if problem.leak_penalty > 1.0 {
            return Err(Error::Input("leak_penalty is a share of a case's points, from 0 to 1".into()));
        }
        if let Some(growth) = &self.growth {
            problem.generator = growth.generator.as_ref().map(|path| origin.helper(path)).transpose()?;
            growth.add_cases(problem)?;
        }
        for (language, rules) in &mut problem.languages {
            self.apply_to_language(*language, rules, origin)?;
        }
        self.apply_to_cases(problem, origin)
    }

    fn apply_to_language(&self, language: Language, rules: &mut LanguageRules, origin: Origin<'_>) -> Result<()> {
        let own = self.languages.get(&language).cloned().unwrap_or_default();
        let source = if matches!(origin, Origin::Host) { LimitSource::Flag } else { LimitSource::Settings };
        let time = checked(own.chosen_limits())?.time()?.or(self.chosen_limits().time()?);
        rules.time_limit = time.map(|time| (time, source)).or(rules.time_limit);
        rules.memory_limit = own.memory_limit.or(self.memory_limit).or(rules.memory_limit);
        for (own, general, code) in
            [(own.before, &self.before, &mut rules.before), (own.after, &self.after, &mut rules.after)]
        {
            let read = |path: &PathBuf| origin.file(path).map(|blob| (inner_name(path), blob));
            *code = own.as_ref().or(general.as_ref()).map(read).transpose()?.or(code.take());
        }
        origin.add_files(&own.include, &mut rules.included)?;
        let is_changed = own.std.is_some() || !own.define.is_empty() || !own.python_packages.is_empty();
        rules.options.standard = own.std.or(rules.options.standard.take());
        rules.options.optimization = own.opt.unwrap_or(rules.options.optimization);
        rules.options.defines.extend(own.define);
        rules.options.python_path.extend(own.python_path);
        rules.options.python_packages.extend(own.python_packages);
        if is_changed { Toolchain::check_options(language, &rules.options) } else { Ok(()) }
    }

    /// `comparison` with what is set here.
    pub(crate) fn comparison(&self, mut comparison: Comparison) -> Result<Comparison> {
        let tolerance = not_negative("tolerance", self.tolerance)?;
        comparison.mode = self.compare.unwrap_or(comparison.mode);
        comparison.case_sensitive = self.case_sensitive.or(comparison.case_sensitive);
        comparison.absolute_tolerance = tolerance.or(comparison.absolute_tolerance);
        comparison.relative_tolerance = tolerance.or(comparison.relative_tolerance);
        if comparison.has_tolerance()
            && matches!(comparison.mode, CompareMode::Lines | CompareMode::Exact | CompareMode::Regex)
        {
            return Err(Error::Input(
                "a tolerance needs the comparison of tokens, of numbers or of contained text".into(),
            ));
        }
        Ok(comparison)
    }

    fn apply_to_cases(&self, problem: &mut Problem, origin: Origin<'_>) -> Result<()> {
        let points = not_negative("points", self.points)?;
        let is_plain =
            problem.cases.iter().all(|case| case.points.say == CheckersSay::Bounded) && problem.root.all().len() == 1;
        if !is_plain && (points.is_some() || self.cases.values().any(|case| case.points.is_some())) {
            return Err(Error::Input("points can be set only for a plain folder; a package has its own".into()));
        }
        let worth = |points: Option<f64>, old: Points| Points { full: points.or(old.full), ..old };
        let has_time_limit = self.chosen_limits().time()?.is_some();
        for probe in &mut problem.validation.probes {
            probe.case.comparison = self.comparison(probe.case.comparison)?;
        }
        for case in &mut problem.cases {
            case.comparison = self.comparison(case.comparison)?;
            let of_growth = self.growth.as_ref().filter(|_| matches!(case.kind, CaseKind::Growth(_)));
            case.points = worth(not_negative("points", of_growth.and_then(|it| it.points))?.or(points), case.points);
            case.time_limit.take_if(|_| has_time_limit);
            case.memory_limit.take_if(|_| self.memory_limit.is_some());
        }
        // Of two patterns that match a case, the one with more plain letters has the last word.
        let mut patterns: Vec<_> = self.cases.iter().collect();
        patterns.sort_by_key(|(pattern, _)| pattern.chars().filter(|letter| !"*?".contains(*letter)).count());
        for (pattern, own) in patterns {
            let matcher = glob(pattern)?;
            // A unit test may be named without its file and its class.
            let is_its_test = |case: &Case| {
                case.test().is_some_and(|test| {
                    matcher.is_match(&test.name) || test.name.rsplit('.').next().is_some_and(|it| matcher.is_match(it))
                })
            };
            let is_meant = |case: &Case| case.name == *pattern || covers(&matcher, &case.name) || is_its_test(case);
            let mut cases = problem.cases.iter_mut().filter(|case| is_meant(case)).peekable();
            if cases.peek().is_none() {
                return Err(Error::Input(format!("{FILE}: no case is named {pattern:?}")));
            }
            for case in cases {
                case.points = worth(not_negative("points", own.points)?, case.points);
                case.time_limit = checked(own.chosen_limits())?.time()?.or(case.time_limit);
                own.hidden.into_iter().for_each(|is_hidden| case.set_public(!is_hidden));
                case.memory_limit = own.memory_limit.or(case.memory_limit);
                case.args = own.args.clone().unwrap_or(std::mem::take(&mut case.args));
                origin.add_files(&own.files, &mut case.files)?;
            }
        }
        Ok(())
    }
}
