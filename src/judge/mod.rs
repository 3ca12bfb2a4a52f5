//! Grading submissions against problems, and making and checking problems.
//!
//! ```no_run
//! use fuelgauge::judge::{Handin, Judge, Problem};
//! use fuelgauge::{Home, Sandbox, Toolchain};
//!
//! let home = Home::from_env()?;
//! let sandbox = Sandbox::new(&home)?;
//! let toolchain = Toolchain::new(&home)?;
//! let report = Judge::new(&sandbox, &toolchain).grade(&Problem::open("sum")?, &Handin::class("class.zip")?)?;
//! print!("{}", report.csv());
//! # Ok::<(), fuelgauge::Error>(())
//! ```

mod authoring;
mod check;
mod export;
mod grade;
mod handin;
mod package;
mod problem;
mod report;
mod scoring;

pub use authoring::generate::{GenerateReport, Writing};
pub use authoring::stress::{FoundCase, StressOptions, StressReport};
pub use authoring::template::Template;
pub use authoring::verify::{Margin, Verification, Verified, VerifyReport};
pub use check::checker::Protocol;
pub use check::compare::CompareMode;
pub use grade::Judge;
pub use handin::Handin;
pub use problem::Problem;
pub use problem::settings::{LanguageSettings, Settings};
pub use report::{
    CallResult, CaseResult, Excerpts, Grade, GroupResult, JudgeReport, LimitInForce, LimitSource, Speaker, Student,
    Turn, Verdict,
};

// The first release had this name.
pub use CompareMode as Compare;

pub(crate) use check::compare::Comparison;
pub(crate) use export::points;
pub(crate) use grade::CaseObserver;
#[cfg(feature = "server")]
pub(crate) use grade::driver::DRIVER_ERROR;
pub(crate) use grade::driver::DriverUse;
#[cfg(feature = "server")]
pub(crate) use package::unzip;
pub(crate) use package::{Blob, Package};
pub(crate) use problem::{InlineCase, InlineProblem};
