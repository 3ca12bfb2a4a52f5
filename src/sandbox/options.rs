//! What a run is given.

use super::budget::Budget;
use super::cost::CostModel;
use super::input::Input;
use super::report::{AppliedLimits, Provenance};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::{Limits, TimeLimit};
use crate::model::units::{Bytes, Fuel, Span, nanos};
use std::collections::BTreeMap;
use std::time::Duration;

const MAX_TIME: Duration = Duration::from_secs(24 * 60 * 60);
/// One page of linear memory. Anything less was meant in another unit.
const MIN_MEMORY: Bytes = Bytes::kib(64);
const MIN_STACK: Bytes = Bytes::kib(1);
const MAX_STACK: Bytes = Bytes::gib(4);
const MAX_SIZE: Bytes = Bytes::gib(1024);
const MAX_ARGUMENTS: Bytes = Bytes::mib(2);
/// Under the older cost models, code that misses the cache at every step runs tens of times slower than its virtual
/// time.
const WATCHDOG_PER_VIRTUAL_TIME: u32 = 100;
const WATCHDOG_BASE: Duration = Duration::from_secs(60);

impl TimeLimit {
    pub(crate) fn fuel(self, model: CostModel) -> Fuel {
        match self {
            TimeLimit::Time(time) => model.fuel(time),
            TimeLimit::Fuel(fuel) => fuel,
        }
    }
}

impl Limits {
    /// Fills in the defaults, and refuses a limit that makes no sense.
    pub fn apply(&self, model: CostModel) -> Result<AppliedLimits> {
        let fuel = self.time.fuel(model);
        let most_fuel = model.fuel(MAX_TIME);
        if fuel == Fuel(0) || fuel > most_fuel {
            return Err(Error::Input(format!(
                "the time limit must be above 0 and at most {} ({most_fuel} fuel)",
                Span(MAX_TIME)
            )));
        }
        Ok(AppliedLimits {
            fuel,
            time_ns: nanos(model.time(fuel)),
            memory_bytes: within("memory", self.memory, MIN_MEMORY, MAX_SIZE)?,
            stack_bytes: within("stack", self.stack.unwrap_or(self.memory.min(MAX_STACK)), MIN_STACK, MAX_STACK)?,
            output_bytes: within("output", self.output, Bytes(0), MAX_SIZE)?,
        })
    }
}

fn within(what: &str, limit: Bytes, least: Bytes, most: Bytes) -> Result<Bytes> {
    if !(least..=most).contains(&limit) {
        return Err(Error::Input(format!(
            "a {what} limit of {limit} is not between {least} and {most}: write the size with its unit, as in 256MiB"
        )));
    }
    Ok(limit)
}

/// Everything but the module that a run depends on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Standard input. Empty by default.
    pub stdin: Input,
    /// The arguments after `argv[0]`, which is always `main`.
    pub args: Vec<String>,
    /// The whole environment. Nothing is inherited.
    pub env: BTreeMap<String, String>,
    /// What the guest finds in its working folder. It changes its own copy.
    pub files: Files,
    /// What the run may use.
    pub limits: Limits,
    /// Decides all of the guest's randomness.
    pub seed: u64,
    /// The prices of operators and host calls.
    pub cost_model: CostModel,
    /// Whether to count the pages written. That slows the host, and changes no other figure.
    pub touched: bool,
    /// Whether the outcome gets a [`Profile`](crate::Profile). That slows the host, and changes no figure.
    pub profile: bool,
    /// Real time after which fuelgauge gives up, as its own failure. By default 60 s plus 100 times the time limit.
    pub watchdog: Option<Duration>,
    /// Whether each read of standard input gets one line at most, as at a terminal.
    pub(crate) line_by_line: bool,
    /// Whether the outcome says how much of memory is filled at the end.
    pub(crate) filled: bool,
    /// Whether the outcome says how often each kind of work was done.
    pub(crate) census: bool,
    /// What the real time of the run is taken from.
    pub(crate) budget: Option<Budget>,
}

impl RunOptions {
    pub(crate) fn check(&self) -> Result<AppliedLimits> {
        let texts = || self.args.iter().chain(self.env.keys()).chain(self.env.values());
        if texts().any(|text| text.contains('\0')) || self.env.keys().any(|key| key.is_empty() || key.contains('=')) {
            return Err(Error::Input("an argument or variable has a NUL, or a variable's name is not valid".into()));
        }
        if texts().map(|text| text.len() as u64 + 1).sum::<u64>() > MAX_ARGUMENTS.0 {
            return Err(Error::Input(format!("the arguments and environment are past the limit of {MAX_ARGUMENTS}")));
        }
        self.limits.apply(self.cost_model)
    }

    pub(super) fn patience(&self, limits: &AppliedLimits) -> Duration {
        self.watchdog.unwrap_or(WATCHDOG_BASE + Duration::from_nanos(limits.time_ns) * WATCHDOG_PER_VIRTUAL_TIME)
    }

    pub(crate) fn provenance(&self) -> Provenance {
        Provenance {
            cost_model: self.cost_model,
            module_sha256: None,
            input_sha256: self.stdin.sha256().to_owned(),
            line_by_line: self.line_by_line,
            toolchain: None,
            seed: self.seed,
            args: self.args.clone(),
            env: self.env.clone(),
            files_sha256: self.files.digests(),
        }
    }
}
