//! What `scale` leaves behind.

use super::class::Class;
use crate::model::units::{Bytes, Fuel};
use crate::sandbox::{AppliedLimits, CostModel, MemoryUse, Stalls, Status};
use serde::{Deserialize, Serialize};

/// The growth of one program or more. All of it is the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scaling {
    /// The version of this format.
    pub schema: u32,
    /// The first program. In JSON its keys stand at the top.
    #[serde(flatten)]
    pub first: ProgramGrowth,
    /// The other programs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<ProgramGrowth>,
    /// For each two programs, the last size at which they change places in time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub crossovers: Vec<Crossover>,
    /// Of every run, and of [`Growth::largest_size`].
    pub limits: AppliedLimits,
    /// The prices that fuel is counted in.
    pub cost_model: CostModel,
    /// Of the generator and of the programs.
    pub seed: u64,
    /// Of the generator's module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generator_sha256: Option<String>,
}

impl Scaling {
    /// All of them, in the order in which they were given.
    pub fn programs(&self) -> impl Iterator<Item = &ProgramGrowth> + Clone {
        [&self.first].into_iter().chain(&self.others)
    }
}

/// One program at every size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProgramGrowth {
    /// As it was given.
    pub name: String,
    /// Of the module.
    pub module_sha256: String,
    /// The compiler, flags and guest runtime, if fuelgauge built the module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    /// Reasons why its answers may differ from a native build's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// By rising size.
    pub points: Vec<Point>,
    /// Left out unless three points or more ended well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Growth>,
    /// Left out with `time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub space: Option<Growth>,
}

/// One run. Only those with [`Status::Ok`] are fitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Point {
    /// The `n` of the classes.
    pub size: u64,
    /// Why the run ended.
    pub status: Status,
    /// What happened, unless all went well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// As in a run's report.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// As in a run's report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stalls: Option<Stalls>,
    /// As in a run's report.
    pub memory_bytes: Bytes,
    /// The parts of `memory_bytes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<MemoryUse>,
    /// The 16-byte blocks of static data and heap that were not all zero at the end.
    pub filled_bytes: Bytes,
    /// The length of standard input.
    pub input_bytes: Bytes,
    /// As in a run's report.
    pub output_bytes: Bytes,
}

/// How time or space grows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Growth {
    /// The class whose curve is nearest to the points, allowing for its number of terms.
    pub best_fit: Class,
    /// The better of its neighbours.
    pub runner_up: Class,
    /// Whether every other class is ruled out.
    pub confident: bool,
    /// The classes that these sizes cannot rule out.
    pub possible: Vec<Class>,
    /// The `p` of the nearest `a + b n^p`, unless the growth is exponential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exponent: Option<f64>,
    /// The factor for each step of `n`, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<f64>,
    /// The predicted largest size within the limit. Left out if even 10^18 is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_size: Option<u64>,
}

/// Where one program overtakes another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crossover {
    /// To three digits.
    pub size: u64,
    /// The name of the program that takes less fuel below it.
    pub faster_below: String,
    /// The name of the one that takes less above it.
    pub faster_above: String,
    /// Whether it lies beyond the sizes at which both were measured.
    pub predicted: bool,
}
