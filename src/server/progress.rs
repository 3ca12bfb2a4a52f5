//! A case's result in short, as it is followed live.

use crate::judge::{CaseResult, Verdict};
use crate::model::units::{Bytes, Fuel};
use serde::{Deserialize, Serialize};

/// A case that has ended.
#[derive(Serialize, Deserialize, utoipa::ToSchema)]
pub(super) struct CaseLine {
    pub name: String,
    #[schema(value_type = String)]
    pub verdict: Verdict,
    /// Whether its data is public. The figures of any other case of a problem are rounded up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u64>)]
    pub fuel: Option<Fuel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u64>)]
    pub memory_bytes: Option<Bytes>,
}

impl From<&CaseResult> for CaseLine {
    fn from(CaseResult { name, verdict, score, run, sample, hidden, .. }: &CaseResult) -> Self {
        let fuel = run.fuel;
        let time_ns = run.time_ns;
        let memory_bytes = run.memory_bytes;
        // A result from an earlier release does not say which cases are samples.
        let sample = *sample || (!hidden && name.to_ascii_lowercase().starts_with("sample/"));
        CaseLine { name: name.clone(), verdict: *verdict, sample, score: *score, fuel, time_ns, memory_bytes }
    }
}
