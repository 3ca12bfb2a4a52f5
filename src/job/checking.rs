//! From a job as it was written to one that can be run, or to the reason why it cannot.

use super::document::JobDocument;
use super::work::{GradeJob, Grading, Job, JobProblem, JobProgram, JobSources, RunJob, Work};
use crate::judge::{Comparison, LanguageSettings, Settings};
use crate::model::amount::{Amount, read_key};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::limits::Limits;
use crate::sandbox::{CostModel, Input, RunOptions};
use crate::toolchain::{CompileOptions, Language, Toolchain};
use std::num::NonZeroUsize;

impl JobDocument {
    pub(crate) fn check(&self) -> Result<Job> {
        self.check_kind()?;
        let problem = self.problem.clone().map(JobProblem::Named).or(self.cases.clone().map(JobProblem::Inline));
        let work = match problem {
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
            files: self.named_files()?,
            limits: self.limits()?,
            seed: self.seed.unwrap_or_default(),
            cost_model: self.chosen_cost_model()?.unwrap_or_default(),
            ..RunOptions::default()
        };
        options.check()?;
        let answer = self.answer.clone().map(|answer| answer.0);
        let comparison = self.settings()?.comparison(Comparison::default())?;
        Ok(RunJob { program, options, answer, comparison, merge_stderr: self.merge_stderr })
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
        let seed = self.seed.unwrap_or_default();
        let grading = Grading { threads: Some(NonZeroUsize::MIN), all_cases: self.all, seed, cost_model };
        Ok(GradeJob { sources, problem, settings, grading })
    }

    fn named_language(&self) -> Result<Option<Language>> {
        read_key("language", &self.language, |name| name.parse())
    }

    fn named_files(&self) -> Result<Files> {
        let mut files = Files::new();
        self.files.iter().try_for_each(|(name, content)| files.insert(name, content.0.clone()))?;
        Ok(files)
    }

    fn sources(&self) -> Result<JobSources> {
        let language = self.named_language()?;
        let mut files = self.named_files()?;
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
        Ok(settings)
    }
}
