//! What comparing the methods gives.

use crate::model::regions::Region;
use crate::model::stats::Summary;
use crate::sandbox::{CostModel, Stalls};
use serde::{Deserialize, Serialize};

/// A way to measure time or space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The wall clock around the native process.
    TickCount,
    /// The DOS-style clock inside it.
    Clock,
    /// Its user and system time.
    ProcessTimes,
    /// Its sampled share of the CPU, times its wall time.
    ProcSampling,
    /// The sandbox's fuel, as virtual time.
    Fuel,
    /// What `coreleft()` fell by in the native process.
    Coreleft,
    /// The native process's peak resident set.
    WorkingSet,
    /// The sandbox's peak of linear memory.
    LinearHighWater,
    /// The pages that the program wrote in the sandbox.
    TouchedPages,
}

impl Method {
    pub(super) const ALL: [Method; 9] = {
        use Method::*;
        [TickCount, Clock, ProcessTimes, ProcSampling, Fuel, Coreleft, WorkingSet, LinearHighWater, TouchedPages]
    };

    /// Whether its figures are nanoseconds. The others' are bytes.
    pub fn measures_time(self) -> bool {
        self <= Method::Fuel
    }

    pub(super) fn title(self) -> &'static str {
        let time = ["tick count", "clock()", "process times", "/proc sampling", "fuel"];
        let space = ["coreleft()", "working set", "linear high-water", "touched pages"];
        time.into_iter().chain(space).nth(self as usize).unwrap_or_default()
    }
}

/// Every method on some programs, idle and under load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The version of this format.
    pub schema: u32,
    /// The runs of each program, idle and again under load.
    pub runs: u32,
    /// The busy threads that made the load.
    pub load: u32,
    /// The cores that they competed for.
    pub cores: usize,
    /// Of the fuel figures.
    pub cost_model: CostModel,
    /// In the order given.
    pub programs: Vec<ProgramComparison>,
}

/// Every method on one program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProgramComparison {
    /// The submission's id.
    pub name: String,
    /// Why it could not be measured, or where its two outputs differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Whether the two builds wrote the same to standard output, if both ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs_agree: Option<bool>,
    /// Its fuel as a count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<crate::Fuel>,
    /// What the simulated processor waited for, if the cost model has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalls: Option<Stalls>,
    /// Reasons why the two builds may differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// A method that gave no figure is left out, as sampling is for a very short program.
    pub methods: Vec<Figures>,
    /// What the program marked, from one idle run of each build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<RegionComparison>,
}

/// One method on one program, in nanoseconds or bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figures {
    /// Which method.
    pub method: Method,
    /// Without load.
    pub idle: Summary,
    /// Under load.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loaded: Option<Summary>,
    /// How far the mean moved under load.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift_percent: Option<f64>,
}

/// One region in both builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RegionComparison {
    /// In the sandbox.
    pub sandbox: Region,
    /// Natively, if it was reached there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub native: Option<Region>,
}

impl Figures {
    pub(super) fn new(method: Method, idle: Summary, loaded: Option<Summary>) -> Self {
        let drift =
            loaded.map(|loaded| if loaded.mean == idle.mean { 0.0 } else { 100.0 * (loaded.mean / idle.mean - 1.0) });
        Figures { method, idle, loaded, drift_percent: drift.filter(|drift| drift.is_finite()) }
    }
}
