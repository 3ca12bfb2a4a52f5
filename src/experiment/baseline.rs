//! A run's figures against those of an earlier report.

use crate::model::error::{Error, Result};
use crate::model::files::read_at_most;
use crate::model::text::{decode, printable};
use crate::model::units::{Bytes, Fuel};
use crate::sandbox::{CostModel, Provenance, Report, Status};
use std::path::Path;

const MAX_REPORT: Bytes = Bytes::mib(32);

/// The figures of a run that ended well, to hold later runs to.
#[derive(Clone, Debug)]
pub struct Baseline {
    fuel: Fuel,
    memory: Bytes,
    provenance: Provenance,
}

/// How a run stands against a [`Baseline`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Whether fuel or memory has risen by more than the tolerance.
    pub has_risen: bool,
    /// A sentence each for fuel and for memory.
    pub changes: Vec<String>,
    /// What differs besides the program, and may have moved the figures.
    pub warnings: Vec<String>,
}

impl Baseline {
    /// Reads what `run --report` wrote. Fuel in other prices than `cost_model`'s cannot be compared, and is an error.
    pub fn open(path: impl AsRef<Path>, cost_model: CostModel) -> Result<Self> {
        let baseline = Self::read(&path)?;
        if baseline.cost_model() != cost_model {
            return Err(refusal(path.as_ref(), &format!("needs --cost-model {}", baseline.cost_model().name())));
        }
        Ok(baseline)
    }

    /// Like [`Baseline::open`], for a caller that then runs under [`Baseline::cost_model`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let refusal = |cause: String| refusal(path.as_ref(), &cause);
        let report = serde_json::from_str(&decode(&read_at_most(path.as_ref(), MAX_REPORT)?));
        let report: Report = report
            .map_err(|error| refusal(format!("is not the report of a run: {}", printable(&error.to_string()))))?;
        let Report {
            status: Status::Ok,
            fuel: Some(fuel),
            memory_bytes: Some(memory),
            provenance: Some(provenance),
            ..
        } = report
        else {
            return Err(refusal("is of a run that did not end well".into()));
        };
        Ok(Baseline { fuel, memory, provenance })
    }

    /// The prices that its fuel is in.
    pub fn cost_model(&self) -> CostModel {
        self.provenance.cost_model
    }

    /// `tolerance` is a fraction, such as 0.01. A run that did not end well has no standing.
    pub fn standing(&self, report: &Report, tolerance: f64) -> Option<Standing> {
        let (fuel, memory) = report.fuel.zip(report.memory_bytes).filter(|_| report.status == Status::Ok)?;
        let old = &self.provenance;
        let new = report.provenance.as_ref()?;
        let mut standing = Standing { has_risen: false, changes: Vec::new(), warnings: Vec::new() };
        for (name, before, now, unit) in
            [("fuel", self.fuel.0, fuel.0, ""), ("memory", self.memory.0, memory.0, " bytes")]
        {
            let change = (now as f64 - before as f64) / before.max(1) as f64;
            let (verb, mark) = match change > tolerance {
                true => ("rose", ", past the tolerance"),
                false => (if now > before { "rose" } else { "fell" }, ""),
            };
            let [before, now] = [before, now].map(indicatif::HumanCount);
            standing.has_risen |= change > tolerance;
            standing.changes.push(match change == 0.0 {
                true => format!("{name} is unchanged"),
                false => format!("{name} {verb} from {before} to {now}{unit} ({:+.2}%){mark}", 100.0 * change),
            });
        }
        let given =
            |it: &'_ Provenance| (it.input_sha256.clone(), it.args.clone(), it.env.clone(), it.files_sha256.clone());
        let others = [
            ("input", given(old) != given(new)),
            ("seed", old.seed != new.seed),
            ("toolchain", old.toolchain != new.toolchain),
        ];
        let others = others.into_iter().filter(|(_, differs)| *differs);
        standing.warnings.extend(others.map(|(what, _)| format!("the baseline had another {what}")));
        Some(standing)
    }
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::Input(format!("the baseline {} {cause}", path.display()))
}
