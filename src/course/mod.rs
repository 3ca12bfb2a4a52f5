//! A learning platform's export in, and marks and feedback out.
//!
//! ```no_run
//! use fuelgauge::course::{Gradebook, feedback_zip};
//! use fuelgauge::judge::{Handin, Judge, Problem};
//! use fuelgauge::{Home, Sandbox, Toolchain};
//!
//! let home = Home::from_env()?;
//! let sandbox = Sandbox::new(&home)?;
//! let toolchain = Toolchain::new(&home)?;
//! let gradebook = Gradebook::parse(&std::fs::read("worksheet.csv")?, None, "stats")?;
//! let report = Judge::new(&sandbox, &toolchain).grade(&Problem::open("stats")?, &Handin::class("class.zip")?)?;
//! std::fs::write("grades.csv", gradebook.fill(&report).csv)?;
//! std::fs::write("feedback.zip", feedback_zip(&report)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod class;
mod feedback;
mod gradebook;
mod gradescope;
mod moodle;
mod online_text;
mod platform;
mod sheet;

pub use feedback::feedback_zip;
pub use gradebook::{FilledGradebook, Gradebook};
pub use gradescope::gradescope_results;

const PLATFORMS: [&dyn platform::Platform; 2] = [&moodle::Moodle, &canvas::Canvas];
