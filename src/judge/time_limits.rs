//! Which time limit is in force: one that was set, saved, stated by the package, or derived from the jury's solutions.

use super::grading::{Judge, Prepared};
use super::problem::Problem;
use super::report::Verdict;
use super::verify;
use crate::error::{During, Error, Result};
use crate::files::read_at_most;
use crate::sandbox::{CostModel, Limits, TimeLimit};
use crate::text::{decode, printable};
use crate::toolchain::{CompileOptions, Language, Toolchain};
use crate::units::{Bytes, Fuel, Span, nanos};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const SCHEMA: u32 = 1;

/// Where a time limit came from. An earlier one here overrules a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LimitSource {
    /// A flag, or the settings that the problem was opened with.
    Flag,
    /// The problem's `fuelgauge.toml`.
    Settings,
    /// The file that `verify --save` left beside the problem.
    Saved,
    /// The seconds that the package states, taken as virtual time.
    Package,
    /// The jury's solutions, by the rule of the package's format.
    Derived,
    /// Nothing gave a limit.
    Default,
}

/// A time limit, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LimitInForce {
    /// The most fuel that a run may use.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// Where it came from.
    pub source: LimitSource,
}

impl std::fmt::Display for LimitInForce {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let source = match self.source {
            LimitSource::Flag => "as given",
            LimitSource::Settings => "from fuelgauge.toml",
            LimitSource::Saved => "saved by `verify`",
            LimitSource::Package => "as the package states",
            LimitSource::Derived => "derived from the jury's solutions",
            LimitSource::Default => "the default",
        };
        write!(f, "{} ({} fuel), {source}", Span(Duration::from_nanos(self.time_ns)), self.fuel)
    }
}

/// How a format derives a limit from the slowest run that must pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct LimitRule {
    pub above_slowest: f64,
    /// By this factor a submission that is too slow should pass the limit.
    pub safety_margin: f64,
    pub resolution: Duration,
    /// Whether a limit that the package states stands, so long as it leaves the jury's solutions their room.
    pub prefers_stated: bool,
}

impl LimitRule {
    pub(super) const LEGACY: Self =
        LimitRule { above_slowest: 5.0, safety_margin: 2.0, resolution: Duration::from_secs(1), prefers_stated: false };
    pub(super) const MODERN: Self =
        LimitRule { above_slowest: 2.0, safety_margin: 1.5, resolution: Duration::from_secs(1), prefers_stated: true };

    pub(super) fn derive(&self, problem: &Problem, slowest: Fuel, model: CostModel) -> (TimeLimit, LimitSource) {
        let (least, step) = (slowest.0 as f64 * self.above_slowest, model.fuel(self.resolution).0.max(1));
        let has_room = |(stated, _): &(TimeLimit, _)| self.prefers_stated && stated.fuel(model).0 as f64 >= least;
        let steps = (least / step as f64).ceil().max(1.0) as u64;
        let derived = (TimeLimit::Fuel(Fuel(steps.saturating_mul(step))), LimitSource::Derived);
        problem.stated_time.filter(has_room).unwrap_or(derived)
    }
}

/// The limit of each language.
#[derive(Clone, Debug)]
pub(super) struct TimeLimits(pub BTreeMap<Language, (TimeLimit, LimitSource)>);

impl TimeLimits {
    pub(super) fn of(&self, language: Language, model: CostModel) -> LimitInForce {
        let (limit, source) = self.0.get(&language).copied().unwrap_or((Limits::default().time, LimitSource::Default));
        LimitInForce { fuel: limit.fuel(model), time_ns: nanos(model.time(limit.fuel(model))), source }
    }

    /// Those that the user set, which nothing overrules.
    pub(super) fn set_for(problem: &Problem) -> Self {
        let set = problem.languages.iter().filter_map(|(&language, rules)| Some((language, rules.time_limit?)));
        TimeLimits(set.collect())
    }

    pub(super) fn choose(
        judge: &Judge<'_>,
        problem: &Problem,
        prepared: &Prepared<'_>,
        languages: &BTreeSet<Language>,
    ) -> Result<Self> {
        let mut limits = Self::set_for(problem);
        let open: BTreeSet<_> = languages.iter().copied().filter(|it| !limits.0.contains_key(it)).collect();
        if open.is_empty() {
            return Ok(limits);
        }
        if let Some(saved) = SavedLimits::read(problem)? {
            for &language in &open {
                let fuel = saved.fuel_for(language, judge.cost_model).map_err(|cause| stale(problem, &cause))?;
                limits.0.insert(language, (TimeLimit::Fuel(fuel), LimitSource::Saved));
            }
        } else if let Some(stated) = problem.stated_time {
            limits.0.extend(open.iter().map(|&language| (language, stated)));
        } else {
            limits = problem.derived_limits.get(judge, problem, prepared, open);
        }
        Ok(limits)
    }
}

/// Deriving runs the jury's solutions, so a problem that is judged again and again keeps the result.
#[derive(Default)]
pub(super) struct DerivedLimits(Mutex<HashMap<Derivation, TimeLimits>>);

/// The languages, the cost model and the seed.
type Derivation = (BTreeSet<Language>, CostModel, u64);

impl DerivedLimits {
    fn get(
        &self,
        judge: &Judge<'_>,
        problem: &Problem,
        prepared: &Prepared<'_>,
        languages: BTreeSet<Language>,
    ) -> TimeLimits {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (languages, judge.cost_model, judge.seed);
        if let Some(limits) = known.get(&key) {
            return limits.clone();
        }
        let (limits, grades) = verify::derive_limits(judge, problem, prepared, &key.0);
        if grades.values().all(|grade| grade.verdict != Verdict::JudgeError) {
            known.insert(key, limits.clone());
        }
        limits
    }
}

/// The file beside a problem. Languages are kept by name, so that a version with fewer of them can read it.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedLimits {
    schema: u32,
    cost_model: String,
    languages: BTreeMap<String, SavedLimit>,
}

#[derive(Serialize, Deserialize)]
struct SavedLimit {
    fuel: Fuel,
    toolchain: String,
}

fn stale(problem: &Problem, cause: &str) -> Error {
    Error::Input(format!("{} {cause}: run `fuelgauge verify --save` again", SavedLimits::path(problem).display()))
}

impl SavedLimits {
    fn path(problem: &Problem) -> PathBuf {
        problem.path.clone().unwrap_or_default().with_file_name(format!("{}.limits.toml", problem.name))
    }

    fn read(problem: &Problem) -> Result<Option<Self>> {
        let path = Self::path(problem);
        if problem.path.is_none() || !path.exists() {
            return Ok(None);
        }
        match toml::from_str::<Self>(&decode(&read_at_most(&path, Bytes::mib(1))?)) {
            Ok(saved) if saved.schema <= SCHEMA => Ok(Some(saved)),
            Ok(_) => Err(stale(problem, "is from a later version of fuelgauge")),
            Err(error) => Err(stale(problem, &format!("is damaged ({})", printable(error.message())))),
        }
    }

    fn fuel_for(&self, language: Language, model: CostModel) -> Result<Fuel, String> {
        if self.cost_model != model.name() {
            return Err(format!("is for the cost model {:?}, not {:?}", self.cost_model, model.name()));
        }
        let saved = self.languages.get(language.name()).ok_or_else(|| format!("has no limit for {language}"))?;
        // A language whose compiler is missing fails by itself, and stops no other.
        match Toolchain::id(language, &CompileOptions::default()) {
            Ok(id) if id != saved.toolchain => Err(format!("is for the toolchain {:?}, not {id:?}", saved.toolchain)),
            _ => Ok(saved.fuel),
        }
    }

    pub(super) fn write(
        problem: &Problem,
        limits: &BTreeMap<Language, LimitInForce>,
        model: CostModel,
    ) -> Result<PathBuf> {
        let entry = |(&language, limit): (&Language, &LimitInForce)| {
            let toolchain = Toolchain::id(language, &CompileOptions::default()).ok()?;
            Some((language.name().to_owned(), SavedLimit { fuel: limit.fuel, toolchain }))
        };
        let languages = limits.iter().filter_map(entry).collect();
        let saved = SavedLimits { schema: SCHEMA, cost_model: model.name().into(), languages };
        let (path, text) = (Self::path(problem), toml::to_string(&saved).expect("limits are plain data"));
        let draft = path.with_extension("draft");
        let written = std::fs::File::create(&draft).and_then(|mut file| file.write_all(text.as_bytes()));
        written.and_then(|()| std::fs::rename(&draft, &path)).during("write", &path)?;
        Ok(path)
    }
}
