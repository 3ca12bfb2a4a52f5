//! A problem's time limits for each language, and its format's rule for deriving them.

use super::Problem;
use crate::host::memory_cache::MemoryCache;
use crate::judge::report::{LimitInForce, LimitSource};
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::{Fuel, nanos};
use crate::sandbox::CostModel;
use crate::toolchain::Language;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const KEPT_DERIVATIONS: usize = 64;

/// How a format derives a limit from the slowest run that must pass.
#[derive(Clone, Copy, Debug)]
pub(in crate::judge) struct LimitRule {
    pub above_slowest: f64,
    /// By this factor a submission that is too slow should pass the limit.
    pub safety_margin: f64,
    pub resolution: Duration,
    /// Whether a limit that the package states stands, so long as it leaves the jury's solutions their room.
    pub prefers_stated: bool,
}

impl LimitRule {
    pub(in crate::judge) const LEGACY: Self =
        LimitRule { above_slowest: 5.0, safety_margin: 2.0, resolution: Duration::from_secs(1), prefers_stated: false };
    pub(in crate::judge) const MODERN: Self =
        LimitRule { above_slowest: 2.0, safety_margin: 1.5, resolution: Duration::from_secs(1), prefers_stated: true };

    pub(in crate::judge) fn derive(
        &self,
        problem: &Problem,
        slowest: Fuel,
        model: CostModel,
    ) -> (TimeLimit, LimitSource) {
        let least = slowest.0 as f64 * self.above_slowest;
        let step = model.fuel(self.resolution).0.max(1);
        let has_room = |(stated, _): &(TimeLimit, _)| self.prefers_stated && stated.fuel(model).0 as f64 >= least;
        let steps = (least / step as f64).ceil().max(1.0) as u64;
        let derived = (TimeLimit::Fuel(Fuel(steps.saturating_mul(step))), LimitSource::Derived);
        problem.stated_time.filter(has_room).unwrap_or(derived)
    }
}

/// The limit of each language.
#[derive(Clone, Debug, Default)]
pub(in crate::judge) struct TimeLimits {
    pub by_language: BTreeMap<Language, (TimeLimit, LimitSource)>,
    /// Why a language's limit may not be the one that would be derived now.
    pub warnings: BTreeMap<Language, String>,
}

impl TimeLimits {
    pub(in crate::judge) fn of(&self, language: Language, model: CostModel) -> LimitInForce {
        let (limit, source) =
            self.by_language.get(&language).copied().unwrap_or((Limits::default().time, LimitSource::Default));
        LimitInForce { fuel: limit.fuel(model), time_ns: nanos(model.time(limit.fuel(model))), source }
    }

    /// Those that the user set, which nothing overrules.
    pub(in crate::judge) fn set_for(problem: &Problem) -> Self {
        let set = problem.languages.iter().filter_map(|(&language, rules)| Some((language, rules.time_limit?)));
        TimeLimits { by_language: set.collect(), ..TimeLimits::default() }
    }
}

/// Deriving runs the jury's solutions, so a problem that is judged again and again keeps the result.
pub(in crate::judge) struct DerivedLimits(pub MemoryCache<Derivation, TimeLimits>);

impl Default for DerivedLimits {
    fn default() -> Self {
        DerivedLimits(MemoryCache::new(KEPT_DERIVATIONS))
    }
}

/// The languages, the cost model and the seed.
pub(in crate::judge) type Derivation = (BTreeSet<Language>, CostModel, u64);
