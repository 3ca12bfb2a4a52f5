//! Plain data that every other part may use: units, limits, sets of files, errors.

pub(crate) mod amount;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod limits;
pub(crate) mod memory_faults;
pub(crate) mod pattern;
pub(crate) mod regions;
pub(crate) mod stats;
pub(crate) mod text;
pub(crate) mod units;
