//! A submission and what to do with it, as JSON. `batch`, the server's routes and its queue all take this.

mod data;
mod runner;

pub(crate) use data::{Amount, Data};
#[cfg(feature = "server")]
pub(crate) use data::{BASE64, from_base64};
pub(crate) use runner::{JobResult, Runner};

use crate::error::{Error, Result};
use crate::files::Files;
use crate::judge::{Comparison, LanguageSettings, Settings};
use crate::sandbox::{Input, Limits, RunOptions, TimeLimit};
use crate::text::printable;
use crate::toolchain::{CompileOptions, Language, Toolchain};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A program, with one of three things to do: a plain run, `cases` or a `problem`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "server", schema(examples(json!({"language": "c", "source": "int main() {}"}))))]
#[serde(deny_unknown_fields, expecting = "a job, which is an object")]
pub(crate) struct Job {
    /// Anything. It comes back in the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<serde_json::Value>,
    /// c, cpp, python, rust, go or javascript. Without it, the names of the files decide.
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
    /// Cases to grade it on, a point for each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<Vec<JobCase>>,
    /// A problem to grade it on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// Whether to run the cases that the problem's rules pass over after a failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// What must match an answer: tokens (the default), lines, exact or numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<String>,
    /// Whether tokens that differ in case differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case_sensitive: Option<bool>,
    /// The absolute or relative error that a number may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// Virtual time for each run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Amount>,
    /// The time limit as fuel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel_limit: Option<Amount>,
    /// Static data, heap and stack together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit: Option<Amount>,
    /// The stack alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack_limit: Option<Amount>,
    /// Standard output, standard error and files together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit: Option<Amount>,
    /// The seed of the program's randomness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The prices that fuel is counted in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_model: Option<String>,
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
}

/// A job's settings, checked and in their own types.
pub(crate) struct Plan {
    pub language: Option<Language>,
    /// With `source` among them.
    pub files: Files,
    pub entry: Option<String>,
    pub compile: CompileOptions,
    /// For cases and problems.
    pub settings: Settings,
    /// For a plain run.
    pub options: RunOptions,
    pub comparison: Comparison,
}

fn field<T, V>(name: &str, value: &Option<V>, read: impl Fn(&V) -> Result<T, String>) -> Result<Option<T>> {
    value.as_ref().map(read).transpose().map_err(|cause| Error::Input(format!("{name}: {cause}")))
}

impl Job {
    pub(crate) fn from_json(json: serde_json::Value) -> Result<Self> {
        if !json.is_object() {
            return Err(Error::Input("a job is a JSON object".into()));
        }
        serde_path_to_error::deserialize(json).map_err(|error| {
            let (cause, path) = (error.inner().to_string(), error.path().to_string());
            let cause = if cause.starts_with("unknown field") { "there is no such key" } else { &cause };
            Error::Input(printable(&format!("{path}: {cause}")))
        })
    }

    pub(crate) fn plan(&self) -> Result<Plan> {
        self.check_kind()?;
        let language = field("language", &self.language, |name| name.parse::<Language>())?;
        let (mut files, mut entry) = (Files::new(), self.entry.clone());
        self.files.iter().try_for_each(|(name, content)| files.insert(name, content.0.clone()))?;
        let data = files.clone();
        if let Some(source) = &self.source {
            entry = entry.or(language.map(|language| format!("main.{}", language.extension())));
            let name = entry.as_ref().ok_or_else(|| Error::Input("language: a source needs one".into()))?;
            files.insert(name, source.0.clone())?;
        }
        let language = match self.module {
            None => Some(language.map_or_else(|| Language::of_files("the job", &files, entry.as_deref()), Ok)?),
            Some(_) => None,
        };
        let mut settings = self.settings()?;
        let opt = field("opt", &self.opt, Amount::parsed)?;
        let (standard, defines) = (self.std.clone(), self.define.clone());
        let compile = CompileOptions { standard, defines, optimization: opt.unwrap_or_default(), python_path: vec![] };
        if let Some(language) = language.filter(|_| self.std.is_some() || opt.is_some() || !self.define.is_empty()) {
            Toolchain::check_options(language, &compile)?;
            let own =
                LanguageSettings { std: self.std.clone(), opt, define: self.define.clone(), ..Default::default() };
            settings.languages.insert(language, own);
        }
        let options = self.options(&settings, data)?;
        let comparison = settings.comparison(Comparison::default())?;
        Ok(Plan { language, files, entry, compile, settings, options, comparison })
    }

    fn check_kind(&self) -> Result<()> {
        let is_graded = self.cases.is_some() || self.problem.is_some();
        let has_run = self.stdin.is_some() || self.answer.is_some() || !self.args.is_empty() || !self.env.is_empty();
        let faults = [
            (self.module.is_none() && self.source.is_none() && self.files.is_empty(), "there is no source or module"),
            (self.module.is_some() && self.source.is_some(), "give a source or a module, not both"),
            (self.cases.is_some() && self.problem.is_some(), "give cases or a problem, not both"),
            (self.cases.as_ref().is_some_and(Vec::is_empty), "cases: there are none"),
            (is_graded && self.module.is_some(), "module: cases and problems take sources"),
            (
                is_graded && (has_run || self.merge_stderr),
                "stdin, answer, args, env and merge_stderr are for a plain run",
            ),
            (self.time_limit.is_some() && self.fuel_limit.is_some(), "give time_limit or fuel_limit, not both"),
        ];
        faults.into_iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, cause)| Err(Error::Input(cause.into())))
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.time_limit = field("time_limit", &self.time_limit, Amount::time)?;
        settings.fuel_limit = field("fuel_limit", &self.fuel_limit, Amount::parsed)?;
        settings.memory_limit = field("memory_limit", &self.memory_limit, Amount::parsed)?;
        settings.stack_limit = field("stack_limit", &self.stack_limit, Amount::parsed)?;
        settings.output_limit = field("output_limit", &self.output_limit, Amount::parsed)?;
        settings.compare = field("compare", &self.compare, |name| name.parse())?;
        (settings.case_sensitive, settings.tolerance) = (self.case_sensitive, self.tolerance);
        Ok(settings)
    }

    fn options(&self, settings: &Settings, files: Files) -> Result<RunOptions> {
        let usual = Limits::default();
        let time = settings.time_limit.map(TimeLimit::Time).or(settings.fuel_limit.map(TimeLimit::Fuel));
        let options = RunOptions {
            stdin: Input::from_bytes(self.stdin.clone().unwrap_or_default().0),
            args: self.args.clone(),
            env: self.env.clone(),
            files,
            limits: Limits {
                time: time.unwrap_or(usual.time),
                memory: settings.memory_limit.unwrap_or(usual.memory),
                stack: settings.stack_limit,
                output: settings.output_limit.unwrap_or(usual.output),
            },
            seed: self.seed.unwrap_or_default(),
            cost_model: field("cost_model", &self.cost_model, |name| name.parse())?.unwrap_or_default(),
            ..RunOptions::default()
        };
        options.check().map(|_| options)
    }
}
