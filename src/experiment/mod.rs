//! Experiments that are made of many runs.

mod compare;
mod comparison;
mod load;
mod presentation;

pub use compare::Compare;
pub use comparison::{Comparison, Figures, Method, ProgramComparison, RegionComparison};
