//! Repeats a recorded run, and compares the two.

use super::Bundle;
use super::output::{OutputDigests, run_digesting};
use crate::model::error::{Error, Result};
use crate::model::text::printable;
use crate::model::units::{Bytes, Span};
use crate::sandbox::{Outcome, Report, RunOptions, Sandbox, Status};
use serde::Serialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::time::Duration;

/// How to repeat a run. A bundle brings its own limits, so these bound what it may ask for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The highest time limit. The default is 10 minutes.
    pub max_time: Duration,
    /// The highest memory limit, and the highest output limit. The default is 4 GiB.
    pub max_memory: Bytes,
    /// Whether the outcome gets a profile.
    pub profile: bool,
}

impl Default for Replay {
    fn default() -> Self {
        Replay { max_time: Duration::from_secs(600), max_memory: Bytes::gib(4), profile: false }
    }
}

/// A run that was repeated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replayed {
    /// The new run.
    pub outcome: Outcome,
    /// Empty if every figure and all the output are the same.
    pub differences: Vec<Difference>,
}

/// One figure that came out otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Its place in the report, such as `memory.heap_bytes`, or a digest such as `stdout_sha256`.
    pub key: String,
    /// What the bundle says, as JSON.
    pub recorded: String,
    /// What the new run gave, as JSON.
    pub replayed: String,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [key, recorded, replayed] = [&self.key, &self.recorded, &self.replayed].map(|text| printable(text));
        write!(f, "{key}: recorded {recorded}, replayed {replayed}")
    }
}

impl Replay {
    /// Runs the bundle's module on its input, and passes the output on. A failure of the host is an error.
    pub fn run(
        &self,
        bundle: &Bundle,
        sandbox: &Sandbox,
        stdout: impl Write + Send + 'static,
        stderr: impl Write + Send + 'static,
    ) -> Result<Replayed> {
        self.admit(&bundle.options)?;
        let program = sandbox.load_built(bundle.wasm.clone(), bundle.manifest.build.clone())?;
        let options = RunOptions { profile: self.profile, ..bundle.options.clone() };
        let (outcome, output) = run_digesting(&program, &options, stdout, stderr)?;
        if outcome.report.status == Status::InternalError {
            return Err(Error::Host(outcome.report.message.unwrap_or_default()));
        }
        let old = figures(bundle.report(), &bundle.manifest.output);
        let new = figures(&outcome.report, &output);
        let difference = |key: &String| {
            let [recorded, replayed] = [&old, &new].map(|side| side.get(key).unwrap_or(&Value::Null).to_string());
            (recorded != replayed).then(|| Difference { key: key.clone(), recorded, replayed })
        };
        let differences =
            old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(difference).collect();
        Ok(Replayed { outcome, differences })
    }

    fn admit(&self, options: &RunOptions) -> Result<()> {
        let limits = options.check()?;
        let time = Duration::from_nanos(limits.time_ns);
        let size = limits.memory_bytes.max(limits.output_bytes);
        let refusal =
            |asked, most, flag| Err(Error::Input(format!("the bundle asks for {asked}, and {flag} allows {most}")));
        if time > self.max_time {
            return refusal(Span(time).to_string(), Span(self.max_time).to_string(), "--max-time");
        }
        if size > self.max_memory {
            return refusal(size.to_string(), self.max_memory.to_string(), "--max-memory");
        }
        Ok(())
    }
}

/// Messages are left out, since a later release may word them better.
fn figures(report: &Report, output: &OutputDigests) -> BTreeMap<String, Value> {
    let report = Report { message: None, warnings: Vec::new(), compile_output: None, host: None, ..report.clone() };
    let mut leaves = BTreeMap::new();
    [serde_json::json!(report), serde_json::json!(output)]
        .into_iter()
        .for_each(|value| flatten("", value, &mut leaves));
    leaves
}

fn flatten(key: &str, value: Value, leaves: &mut BTreeMap<String, Value>) {
    let inner = |name: String| if key.is_empty() { name } else { format!("{key}.{name}") };
    match value {
        Value::Object(fields) => fields.into_iter().for_each(|(name, value)| flatten(&inner(name), value, leaves)),
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, value)| flatten(&format!("{key}.{index}"), value, leaves))
        }
        leaf => _ = leaves.insert(key.to_owned(), leaf),
    }
}
