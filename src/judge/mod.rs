//! Grading submissions against problems, and checking problems against their own submissions.
//!
//! ```no_run
//! use fuelgauge::judge::{Handin, Judge, Problem};
//! use fuelgauge::{Home, Sandbox, Toolchain};
//!
//! let home = Home::from_env()?;
//! let (sandbox, toolchain) = (Sandbox::new(&home)?, Toolchain::new(&home)?);
//! let report = Judge::new(&sandbox, &toolchain).grade(&Problem::open("sum")?, &Handin::class("class.zip")?)?;
//! print!("{}", report.csv());
//! # Ok::<(), fuelgauge::Error>(())
//! ```

mod checker;
mod class;
mod compare;
mod expectation;
mod export;
mod formats;
mod grading;
mod handin;
mod package;
mod problem;
mod recording;
mod report;
mod schedule;
mod scoring;
mod settings;
mod time_limits;
mod trial;
mod verify;

pub use checker::Protocol;
pub use compare::Compare;
pub use grading::Judge;
pub use handin::Handin;
pub use problem::Problem;
pub use report::{CaseResult, Grade, GroupResult, JudgeReport, Verdict};
pub use settings::{LanguageSettings, Settings};
pub use time_limits::{LimitInForce, LimitSource};
pub use verify::{Margin, Verification, Verified, VerifyReport};

pub(crate) use compare::Comparison;
pub(crate) use grading::CaseObserver;
#[cfg(feature = "server")]
pub(crate) use package::unzip;
pub(crate) use problem::InlineCase;
