//! The result of a job, as `batch` writes it and the server stores it.

use super::data::Data;
use crate::judge::{DriverUse, Grade, Verdict, Verification};
use crate::model::units::Fuel;
use crate::sandbox::Report;
use serde::{Deserialize, Serialize};

/// What became of a job. A plain run has `run`, `stdout` and `stderr`, and a graded one has `grade`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(crate) struct JobResult {
    /// The job's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<serde_json::Value>,
    /// AC, WA, TLE, MLE, OLE, RTE, CE or JE. Without an answer, a run that ends well is AC.
    #[cfg_attr(feature = "server", schema(value_type = String))]
    pub verdict: Verdict,
    /// The first thing that went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The report, as `fuelgauge run` writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Object>))]
    pub run: Option<Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<Data>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Data>,
    /// The signal that a native process would have died of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<u32>,
    /// Whether `module` is not one that can be run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bad_module: bool,
    /// One of the `submissions` that `fuelgauge judge` writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Object>))]
    pub grade: Option<Grade>,
    /// With `profile`: the functions that took the most fuel in their own code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<CostlyFunction>,
    /// With `verify`: one of the `problems` that `fuelgauge verify` writes. The verdict is AC if all is well, or else
    /// WA.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Object>))]
    pub verification: Option<Verification>,
    /// There if the problem built code of its own together with the submission.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver: Option<DriverUse>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(crate) struct CostlyFunction {
    pub name: String,
    #[cfg_attr(feature = "server", schema(value_type = u64))]
    pub fuel: Fuel,
}

impl JobResult {
    pub(crate) fn new(verdict: Verdict, message: Option<String>) -> Self {
        JobResult {
            id: None,
            verdict,
            message,
            run: None,
            stdout: None,
            stderr: None,
            signal: None,
            bad_module: false,
            grade: None,
            functions: Vec::new(),
            verification: None,
            driver: None,
        }
    }

    pub(crate) fn fault(id: Option<serde_json::Value>, message: impl ToString) -> Self {
        JobResult { id, ..JobResult::new(Verdict::JudgeError, Some(message.to_string())) }
    }
}
