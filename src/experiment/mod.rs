//! Experiments that are made of many runs.

mod compare;
mod comparison;
pub(crate) mod job;
mod load;
mod presentation;

pub use compare::Compare;
pub use comparison::{Comparison, Figures, Method, ProgramComparison, RegionComparison};
