//! From a job as it was written to one that can be run, or to the reason why it cannot.

use super::data::Data;
use super::document::JobDocument;
use super::work::{GradeJob, Grading, Job, JobCases, JobProblem, JobProgram, JobSources, RunJob, VerifyJob, Work};
use crate::judge::{Comparison, LanguageSettings, Settings};
use crate::model::amount::{Amount, read_key};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::Limits;
use crate::sandbox::{CostModel, Input, RunOptions};
use crate::toolchain::{CompileOptions, Language, Toolchain};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

impl JobDocument {
    pub(crate) fn check(&self) -> Result<Job> {
        self.check_kind()?;
        let work = match self.problem_to_grade()? {
            Some(JobProblem::Named(problem)) if self.verify => {
                Work::Verify(Box::new(VerifyJob { problem, settings: self.settings()?, grading: self.grading()? }))
            }
            Some(problem) => Work::Grade(Box::new(self.grade_job(problem)?)),
            None => Work::Run(Box::new(self.run_job()?)),
        };
        Ok(Job { id: self.id.clone(), work })
    }

    /// The limits of each run, unless a problem has its own.
    pub(crate) fn limits(&self) -> Result<Limits> {
        self.chosen_limits()?.over(Limits::default())
    }

    pub(crate) fn chosen_cost_model(&self) -> Result<Option<CostModel>> {
        read_key("cost_model", &self.cost_model, |name| name.parse())
    }

    /// `None` for a plain run.
    fn problem_to_grade(&self) -> Result<Option<JobProblem>> {
        if self.cases.is_none() && self.tests.is_empty() {
            return Ok(self.problem.clone().map(JobProblem::Named));
        }
        let cases = self.cases.clone().unwrap_or_default();
        let tests = (!self.tests.is_empty()).then(|| files_of(&self.tests)).transpose()?;
        Ok(Some(JobProblem::Inline(JobCases { cases, function: self.function.clone(), tests })))
    }

    fn check_kind(&self) -> Result<()> {
        let is_inline = self.cases.is_some() || !self.tests.is_empty();
        let is_graded = is_inline || self.problem.is_some();
        let cases = || self.cases.iter().flatten();
        let has_calls = cases().any(|case| case.arguments.is_some() || case.returns.is_some());
        let has_texts = cases().any(|case| case.input.is_some() || case.answer.is_some() || !case.args.is_empty());
        // The name becomes a part of a source.
        let is_name = |name: &String| {
            name.split('.').all(|part| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_'))
        };
        let has_run = self.stdin.is_some() || self.answer.is_some() || !self.args.is_empty() || !self.env.is_empty();
        let has_program = self.module.is_some() || self.source.is_some() || !self.files.is_empty();
        let faults = [
            (!has_program && !self.verify, "there is no source or module"),
            (self.verify && (has_program || self.problem.is_none()), "verify: that takes a problem, and no program"),
            (self.samples && self.problem.is_none(), "samples: that takes a problem"),
            (is_graded && (self.profile || self.link.is_some()), "profile and link are for a plain run"),
            (self.module.is_some() && self.source.is_some(), "give a source or a module, not both"),
            (is_inline && self.problem.is_some(), "give cases or a problem, not both"),
            (self.function.is_some() && self.cases.is_none(), "function: give cases with its arguments"),
            (!self.function.iter().all(is_name), "function: expected a name, or a class's name, a dot and a name"),
            (has_calls && self.function.is_none(), "cases: arguments and returns need a function"),
            (
                has_texts && self.function.is_some(),
                "cases: a call has arguments and returns, and no input, answer or args",
            ),
            (self.check_memory == Some(true) && self.module.is_some(), "check_memory: that takes sources"),
            (self.ignore_prompts == Some(true) && !is_graded, "ignore_prompts: that takes cases or a problem"),
            (self.cases.as_ref().is_some_and(Vec::is_empty), "cases: there are none"),
            (is_graded && self.module.is_some(), "module: cases and problems take sources"),
            (
                is_graded && (has_run || self.merge_stderr),
                "stdin, answer, args, env and merge_stderr are for a plain run",
            ),
        ];
        faults.into_iter().find(|(is_so, _)| *is_so).map_or(Ok(()), |(_, cause)| Err(Error::Input(cause.into())))
    }

    fn run_job(&self) -> Result<RunJob> {
        let program = match &self.module {
            Some(module) => {
                // These keys mean nothing for a module, but a mistake in one is still told.
                self.named_language().and(self.compile_options())?;
                JobProgram::Module(module.0.clone())
            }
            None => {
                let sources = self.sources()?;
                let options = self.compile_options_for(sources.language)?;
                JobProgram::Sources(sources, options)
            }
        };
        let options = RunOptions {
            stdin: Input::from_bytes(self.stdin.clone().unwrap_or_default().0),
            args: self.args.clone(),
            env: self.env.clone(),
            files: files_of(&self.files)?,
            limits: self.limits()?,
            seed: self.seed.unwrap_or_default(),
            cost_model: self.chosen_cost_model()?.unwrap_or_default(),
            profile: self.profile,
            ..RunOptions::default()
        };
        options.check()?;
        let answer = self.answer.clone().map(|answer| answer.0);
        let comparison = self.settings()?.comparison(Comparison::default())?;
        answer.iter().try_for_each(|answer| comparison.check_answer(answer)).map_err(Error::Input)?;
        let checks_memory = self.check_memory == Some(true);
        Ok(RunJob { program, options, answer, comparison, merge_stderr: self.merge_stderr, checks_memory })
    }

    fn grade_job(&self, problem: JobProblem) -> Result<GradeJob> {
        // Unless the job names the main file, the problem may.
        let sources = JobSources { entry: self.entry.clone(), ..self.sources()? };
        let options = self.compile_options_for(sources.language)?;
        let cost_model = self.chosen_cost_model()?;
        self.limits()?.apply(cost_model.unwrap_or_default())?;
        let mut settings = self.settings()?;
        settings.comparison(Comparison::default())?;
        if self.has_compile_options() {
            let opt = self.opt.is_some().then_some(options.optimization);
            let own = LanguageSettings {
                std: options.standard,
                opt,
                define: options.defines,
                python_packages: options.python_packages,
                ..Default::default()
            };
            settings.languages.insert(sources.language, own);
        }
        Ok(GradeJob { sources, problem, settings, grading: self.grading()?, has_only_samples: self.samples })
    }

    fn grading(&self) -> Result<Grading> {
        let seed = self.seed.unwrap_or_default();
        Ok(Grading {
            threads: Some(NonZeroUsize::MIN),
            all_cases: self.all,
            seed,
            cost_model: self.chosen_cost_model()?,
        })
    }

    fn named_language(&self) -> Result<Option<Language>> {
        read_key("language", &self.language, |name| name.parse())
    }

    fn sources(&self) -> Result<JobSources> {
        let language = self.named_language()?;
        let mut files = files_of(&self.files)?;
        let mut entry = self.entry.clone();
        if let Some(source) = &self.source {
            entry = entry.or(language.map(|language| format!("main.{}", language.extension())));
            let name = entry.as_ref().ok_or_else(|| Error::Input("language: a source needs one".into()))?;
            files.insert(name, source.0.clone())?;
        }
        let language = language.map_or_else(|| Language::of_files("the job", &files, entry.as_deref()), Ok)?;
        Ok(JobSources { files, entry, language })
    }

    fn has_compile_options(&self) -> bool {
        self.std.is_some() || self.opt.is_some() || !self.define.is_empty() || !self.python_packages.is_empty()
    }

    fn compile_options(&self) -> Result<CompileOptions> {
        Ok(CompileOptions {
            standard: self.std.clone(),
            optimization: read_key("opt", &self.opt, Amount::read)?.unwrap_or_default(),
            defines: self.define.clone(),
            python_path: Vec::new(),
            python_packages: self.python_packages.clone(),
            checks_memory: false,
            linked: self.link.clone(),
        })
    }

    fn compile_options_for(&self, language: Language) -> Result<CompileOptions> {
        let options = self.compile_options()?;
        if self.has_compile_options() {
            Toolchain::check_options(language, &options)?;
        }
        Ok(options)
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::of_limits(self.chosen_limits()?);
        settings.compare = read_key("compare", &self.compare, |name| name.parse())?;
        settings.case_sensitive = self.case_sensitive;
        settings.tolerance = self.tolerance;
        settings.check_memory = self.check_memory;
        settings.ignore_prompts = self.ignore_prompts;
        settings.run_disabled_tests = self.run_disabled_tests;
        Ok(settings)
    }
}

fn files_of(named: &BTreeMap<String, Data>) -> Result<Files> {
    let mut files = Files::new();
    named.iter().try_for_each(|(name, content)| files.insert(name, content.0.clone()))?;
    Ok(files)
}
