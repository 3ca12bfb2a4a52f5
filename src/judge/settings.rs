//! `fuelgauge.toml`, and the flags that match it.

use super::checker::{Helper, Protocol};
use super::compare::{Compare, Comparison};
use super::expectation::covers;
use super::formats::glob;
use super::package::{Blob, Package};
use super::problem::{LanguageRules, Problem};
use super::scoring::{CheckersSay, Points};
use super::time_limits::LimitSource;
use crate::error::{During, Error, Result};
use crate::sandbox::{CostModel, Limits, TimeLimit};
use crate::text::printable;
use crate::toolchain::{Language, Optimization, Toolchain};
use crate::units::{Bytes, Fuel};
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

pub(super) const FILE: &str = "fuelgauge.toml";

/// What `fuelgauge.toml` can set. A field that is left out keeps the problem's own value.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Virtual time for each case.
    #[serde(deserialize_with = "time")]
    pub time_limit: Option<Duration>,
    /// The time limit as fuel.
    pub fuel_limit: Option<Fuel>,
    /// Static data, heap and stack together.
    #[serde(deserialize_with = "parsed")]
    pub memory_limit: Option<Bytes>,
    /// The stack alone.
    #[serde(deserialize_with = "parsed")]
    pub stack_limit: Option<Bytes>,
    /// Standard output, standard error and files together.
    #[serde(deserialize_with = "parsed")]
    pub output_limit: Option<Bytes>,
    /// What must be the same in an output and its answer.
    pub compare: Option<Compare>,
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
    /// Settings for single languages. They overrule the general ones.
    #[serde(deserialize_with = "by_language")]
    pub languages: BTreeMap<Language, LanguageSettings>,
    cases: BTreeMap<String, CaseSettings>,
}

/// What can be set for one language.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LanguageSettings {
    /// Virtual time for each case.
    #[serde(deserialize_with = "time")]
    pub time_limit: Option<Duration>,
    /// The time limit as fuel.
    pub fuel_limit: Option<Fuel>,
    /// Static data, heap and stack together.
    #[serde(deserialize_with = "parsed")]
    pub memory_limit: Option<Bytes>,
    /// The language standard.
    pub std: Option<String>,
    /// The optimization level.
    #[serde(deserialize_with = "parsed")]
    pub opt: Option<Optimization>,
    /// Macros, each `NAME` or `NAME=VALUE`.
    pub define: Vec<String>,
    /// Folders of pure-Python libraries on this machine. A package cannot name any: it has `include`.
    #[serde(skip)]
    pub python_path: Vec<PathBuf>,
    /// Code to put before the submission's main file.
    pub before: Option<PathBuf>,
    /// Code to put after it.
    pub after: Option<PathBuf>,
    /// Files, or folders of them, to put beside the submission's: a driver, headers or libraries.
    pub include: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CaseSettings {
    points: Option<f64>,
    #[serde(deserialize_with = "time")]
    time_limit: Option<Duration>,
    fuel_limit: Option<Fuel>,
    #[serde(deserialize_with = "parsed")]
    memory_limit: Option<Bytes>,
    args: Option<Vec<String>>,
    files: Vec<PathBuf>,
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(source: D) -> Result<Option<T>, D::Error> {
    let value = toml::Value::deserialize(source)?;
    value.as_str().map_or(value.to_string(), str::to_owned).parse().map(Some).map_err(de::Error::custom)
}

/// A plain number is in seconds.
fn time<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Duration>, D::Error> {
    let time = match toml::Value::deserialize(source)? {
        toml::Value::String(text) => humantime::parse_duration(text.trim()).ok(),
        number => number.to_string().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    };
    time.map(Some).ok_or_else(|| de::Error::custom(r#"expected a time, such as "2s" or "500ms""#))
}

fn by_language<'de, D: Deserializer<'de>>(source: D) -> Result<BTreeMap<Language, LanguageSettings>, D::Error> {
    let named = BTreeMap::<String, LanguageSettings>::deserialize(source)?.into_iter();
    named.map(|(name, settings)| Ok((name.parse().map_err(de::Error::custom)?, settings))).collect()
}

fn time_limit(time: Option<Duration>, fuel: Option<Fuel>) -> Result<Option<TimeLimit>> {
    if time.is_some() && fuel.is_some() {
        return Err(Error::Input("set either time_limit or fuel_limit, not both".into()));
    }
    let limit = time.map(TimeLimit::Time).or(fuel.map(TimeLimit::Fuel));
    limit.map(|time| Limits { time, ..Limits::default() }.apply(CostModel::default()).map(|_| time)).transpose()
}

fn memory_limit(limit: Option<Bytes>) -> Result<Option<Bytes>> {
    limit.map(|memory| Limits { memory, ..Limits::default() }.apply(CostModel::default()).map(|_| memory)).transpose()
}

fn not_negative(name: &str, value: Option<f64>) -> Result<Option<f64>> {
    match value {
        Some(value) if !(value.is_finite() && value >= 0.0) => Err(Error::Input(format!("{name} cannot be {value}"))),
        _ => Ok(value),
    }
}

/// Where the paths in settings lead.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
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
            let added = self.files(path)?;
            *to = to.iter().chain(added.iter()).map(|(name, blob)| (name.to_owned(), blob.clone())).collect();
        }
        Ok(())
    }

    fn helper(self, path: &Path) -> Result<Helper> {
        let name = path.display().to_string();
        match self {
            Origin::Package(package) => Helper::in_package(package, &inner_name(path)),
            Origin::Host if path.is_dir() => Helper::new(&name, self.files(path)?),
            Origin::Host => Helper::with_headers(&name, &Blob::on_disk(path), |header| {
                Some(path.with_file_name(header)).filter(|path| path.is_file()).map(Blob::on_disk)
            }),
        }
    }
}

fn inner_name(path: &Path) -> String {
    let name = path.to_string_lossy().replace('\\', "/");
    name.trim_start_matches("./").trim_end_matches('/').to_owned()
}

impl Settings {
    pub(super) fn read(package: &Package) -> Result<Self> {
        let text = package.get(FILE).map_or(Ok(String::new()), Blob::text)?;
        toml::from_str(&text).map_err(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            let cause = error.message().lines().next().unwrap_or_default();
            // The choices for a value help, but the list of every key is too long to.
            let cause = if cause.starts_with("unknown field") { cause.split(", expected").next() } else { Some(cause) };
            Error::Input(format!("{FILE}, line {line}: {}", printable(cause.unwrap_or_default())))
        })
    }

    /// The package's files that are named here, and so are no test data.
    pub(super) fn paths(&self) -> Vec<String> {
        let of_languages = self.languages.values().flat_map(|it| it.before.iter().chain(&it.after).chain(&it.include));
        let general = [&self.checker, &self.interactor, &self.before, &self.after].into_iter().flatten();
        let of_cases = self.cases.values().flat_map(|case| &case.files);
        general.chain(of_languages).chain(of_cases).map(|path| inner_name(path)).collect()
    }

    pub(super) fn apply(&self, problem: &mut Problem, origin: Origin<'_>) -> Result<()> {
        let limits = &mut problem.limits;
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.stack = self.stack_limit.or(limits.stack);
        limits.output = self.output_limit.unwrap_or(limits.output);
        limits.apply(CostModel::default())?;
        for (path, helper) in [(&self.checker, &mut problem.checker), (&self.interactor, &mut problem.interactor)] {
            *helper = path.as_ref().map(|path| origin.helper(path)).transpose()?.or(helper.take());
            helper.iter_mut().for_each(|helper| helper.protocol = self.protocol.unwrap_or(helper.protocol));
        }
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
        problem.entry = self.entry.clone().or(problem.entry.take());
        problem.verbatim = self.verbatim.unwrap_or(problem.verbatim);
        for (language, rules) in &mut problem.languages {
            self.apply_to_language(*language, rules, origin)?;
        }
        self.apply_to_cases(problem, origin)
    }

    fn apply_to_language(&self, language: Language, rules: &mut LanguageRules, origin: Origin<'_>) -> Result<()> {
        let own = self.languages.get(&language).cloned().unwrap_or_default();
        let source = if matches!(origin, Origin::Host) { LimitSource::Flag } else { LimitSource::Settings };
        let time = time_limit(own.time_limit, own.fuel_limit)?.or(time_limit(self.time_limit, self.fuel_limit)?);
        rules.time_limit = time.map(|time| (time, source)).or(rules.time_limit);
        rules.memory_limit = memory_limit(own.memory_limit)?.or(self.memory_limit).or(rules.memory_limit);
        for (own, general, code) in
            [(own.before, &self.before, &mut rules.before), (own.after, &self.after, &mut rules.after)]
        {
            *code = own.as_ref().or(general.as_ref()).map(|path| origin.file(path)).transpose()?.or(code.take());
        }
        origin.add_files(&own.include, &mut rules.included)?;
        let is_changed = own.std.is_some() || !own.define.is_empty();
        rules.options.standard = own.std.or(rules.options.standard.take());
        rules.options.optimization = own.opt.unwrap_or(rules.options.optimization);
        rules.options.defines.extend(own.define);
        rules.options.python_path.extend(own.python_path);
        if is_changed { Toolchain::check_options(language, &rules.options) } else { Ok(()) }
    }

    /// `comparison` with what is set here.
    pub(crate) fn comparison(&self, mut comparison: Comparison) -> Result<Comparison> {
        let tolerance = not_negative("tolerance", self.tolerance)?;
        comparison.mode = self.compare.unwrap_or(comparison.mode);
        comparison.case_sensitive = self.case_sensitive.or(comparison.case_sensitive);
        comparison.absolute_tolerance = tolerance.or(comparison.absolute_tolerance);
        comparison.relative_tolerance = tolerance.or(comparison.relative_tolerance);
        if comparison.has_tolerance() && matches!(comparison.mode, Compare::Lines | Compare::Exact) {
            return Err(Error::Input("a tolerance needs the comparison of tokens or of numbers".into()));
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
        let has_time_limit = self.time_limit.is_some() || self.fuel_limit.is_some();
        for case in &mut problem.cases {
            case.comparison = self.comparison(case.comparison)?;
            case.points = worth(points, case.points);
            case.time_limit.take_if(|_| has_time_limit);
            case.memory_limit.take_if(|_| self.memory_limit.is_some());
        }
        // Of two patterns that match a case, the one with more plain letters has the last word.
        let mut patterns: Vec<_> = self.cases.iter().collect();
        patterns.sort_by_key(|(pattern, _)| pattern.chars().filter(|letter| !"*?".contains(*letter)).count());
        for (pattern, own) in patterns {
            let matcher = glob(pattern)?;
            let mut cases = problem.cases.iter_mut().filter(|case| covers(&matcher, &case.name)).peekable();
            if cases.peek().is_none() {
                return Err(Error::Input(format!("{FILE}: no case is named {pattern:?}")));
            }
            for case in cases {
                case.points = worth(not_negative("points", own.points)?, case.points);
                case.time_limit = time_limit(own.time_limit, own.fuel_limit)?.or(case.time_limit);
                case.memory_limit = memory_limit(own.memory_limit)?.or(case.memory_limit);
                case.args = own.args.clone().unwrap_or(std::mem::take(&mut case.args));
                origin.add_files(&own.files, &mut case.files)?;
            }
        }
        Ok(())
    }
}
