//! Experiments that are made of many runs.

mod baseline;
mod batch;
mod calibration;
mod compare;
mod comparison;
mod load;
mod presentation;

pub use crate::growth::{Class, Crossover, Finding, Growth, Point, ProgramGrowth, Scale, Scaling, Sizes};
pub use baseline::{Baseline, Standing};
pub use batch::{Batch, Tally};
pub use calibration::Calibration;
pub use compare::Compare;
pub use comparison::{Comparison, Figures, Method, ProgramComparison, RegionComparison};

#[cfg(feature = "cli")]
pub(crate) use batch::rows::CsvRows;
