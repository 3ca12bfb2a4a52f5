//! Stretches of code that a program marks with `fuelgauge.h`.

use crate::model::units::{Bytes, Fuel};
use serde::{Deserialize, Serialize};

/// `fuelgauge.h` has the same bound for native builds.
pub(crate) const MAX_REGIONS: usize = 256;

/// What a named stretch of code took, over all the times that it ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Region {
    /// The first 63 bytes of the name that the program gave it.
    pub name: String,
    /// How many times it was begun. Time in a region that is begun inside itself counts once.
    pub calls: u64,
    /// In the sandbox only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<Fuel>,
    /// Virtual time in the sandbox, and wall time natively.
    pub time_ns: u64,
    /// What `coreleft()` fell by.
    pub heap_bytes: Bytes,
    /// The most that live allocated bytes rose above their level at its beginning, in any one call. It is there
    /// where the run has [`MemoryUse::live_peak_bytes`](crate::MemoryUse::live_peak_bytes).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live_peak_bytes: Option<Bytes>,
}

pub(crate) fn overflow_warning() -> String {
    format!("only the first {MAX_REGIONS} regions are reported")
}
