//! A job as users write it, in JSON. `batch` reads these, and the server takes and stores them.

use super::data::Data;
use crate::model::amount::Amount;
use crate::model::error::{Error, Result};
use crate::model::limits::with_limits;
use crate::model::text::printable;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

with_limits! {
    json
    /// A program, with one thing to do: a plain run, `cases`, `tests` or a `problem`.
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    #[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
    #[cfg_attr(feature = "server", schema(as = Job))]
    #[cfg_attr(feature = "server", schema(examples(json!({"language": "c", "source": "int main() {}"}))))]
    #[serde(deny_unknown_fields, expecting = "a job, which is an object")]
    pub(crate) struct JobDocument {
        /// Anything. It comes back in the result.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<serde_json::Value>,
        /// c, cpp, python, rust, go, javascript, typescript, java or kotlin. Without it, the names of the files decide.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub language: Option<String>,
        /// The main file.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub source: Option<Data>,
        /// More sources, and data for the program's folder, by name.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub files: BTreeMap<String, Data>,
        /// The name of the main file.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub entry: Option<String>,
        /// For a plain run of C or C++: the sources to compile besides the main file. By default, all of them.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub link: Option<Vec<String>>,
        /// In place of sources, for a plain run: a WASI module in binary or text form.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub module: Option<Data>,
        /// The language standard, such as c++17.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub std: Option<String>,
        /// The optimization level: 0, 1, 2, 3, s or z.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub opt: Option<Amount>,
        /// Macros, each NAME or NAME=VALUE.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub define: Vec<String>,
        /// Packages of pure Python, each NAME==VERSION.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub python_packages: Vec<String>,
        /// A plain run's standard input.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub stdin: Option<Data>,
        /// A plain run's arguments.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub args: Vec<String>,
        /// A plain run's environment.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub env: BTreeMap<String, String>,
        /// What a plain run must print.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub answer: Option<Data>,
        /// Whether a plain run's standard error goes into its standard output.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub merge_stderr: bool,
        /// Whether a plain run's result lists the functions that took the most fuel.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub profile: bool,
        /// Cases to grade it on, a point for each.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cases: Option<Vec<JobCase>>,
        /// With this, each case is a call of the function of this name, or of the method `Class.name`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub function: Option<String>,
        /// Files of unit tests to grade it on, by name, a point for each test.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub tests: BTreeMap<String, Data>,
        /// Whether tests that are marked as skipped, ignored or disabled are graded too.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub run_disabled_tests: Option<bool>,
        /// Whether a program in C or C++ is run again, with checks for misuses of memory.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub check_memory: Option<bool>,
        /// Whether what the program prints to ask for input is no part of its answer.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ignore_prompts: Option<bool>,
        /// A problem to grade it on.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub problem: Option<String>,
        /// Whether to run nothing but the problem's samples, for no score.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub samples: bool,
        /// In place of a program: whether to verify the problem.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub verify: bool,
        /// Whether to run the cases that the problem's rules pass over after a failure.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub all: bool,
        /// What must match an answer: tokens (the default), lines, exact, numbers, contains or regex.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub compare: Option<String>,
        /// Whether tokens that differ in case differ.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub case_sensitive: Option<bool>,
        /// The absolute or relative error that a number may have.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub tolerance: Option<f64>,
        /// The seed of the program's randomness.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub seed: Option<u64>,
        /// The prices that fuel is counted in.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cost_model: Option<String>,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields, expecting = "a case, which is an object")]
pub(crate) struct JobCase {
    /// By default its number, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Standard input.
    #[serde(alias = "stdin", skip_serializing_if = "Option::is_none")]
    pub input: Option<Data>,
    /// Without one, any output is right.
    #[serde(alias = "output", skip_serializing_if = "Option::is_none")]
    pub answer: Option<Data>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// What the job's `function` is called with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Vec<serde_json::Value>>,
    /// What that must return. Without it, anything is right.
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    pub returns: Option<serde_json::Value>,
}

/// A function may have to return null, which is not the same as a missing key.
fn even_null<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Option<serde_json::Value>, D::Error> {
    serde_json::Value::deserialize(source).map(Some)
}

impl JobDocument {
    pub(crate) fn from_json(json: serde_json::Value) -> Result<Self> {
        if !json.is_object() {
            return Err(Error::Input("a job is a JSON object".into()));
        }
        serde_path_to_error::deserialize(json).map_err(|error| {
            let cause = error.inner().to_string();
            let path = error.path().to_string();
            let cause = if cause.starts_with("unknown field") { "there is no such key" } else { &cause };
            Error::Input(printable(&format!("{path}: {cause}")))
        })
    }
}
