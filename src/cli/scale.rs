//! `fuelgauge scale`

use super::flags::{CompileFlags, LimitFlags};
use super::output::{Exports, json, say};
use super::{Exit, programs, progress};
use crate::experiment::{self, Class, Finding, ProgramGrowth, Sizes};
use crate::{Home, Language, Sandbox, Status};
use anyhow::{Context, Result};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Measure how time and space grow with the size of the input
#[derive(clap::Args)]
pub struct Scale {
    /// Source files, folders of sources, or modules
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// The programs' arguments
    #[arg(last = true)]
    args: Vec<String>,
    /// A list such as 250,500,1000, or a range: 1000..64000 doubles, 1000..1e6x10 multiplies, 10..24+2 adds
    #[arg(long, allow_hyphen_values = true)]
    sizes: Sizes,
    /// A program that prints the input, given the size and the seed as arguments [default: the input is the size]
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// The generator's language [default: by the file's extension]
    #[arg(long, value_name = "LANGUAGE", requires = "generator")]
    generator_language: Option<Language>,
    /// The seed of the generator and of the programs
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Fail if time grows faster than this: 1, log n, sqrt n, n, n log n, n^2, n^3 or 2^n
    #[arg(long, value_name = "CLASS")]
    expect: Option<Class>,
    /// Fail if space grows faster than this
    #[arg(long, value_name = "CLASS")]
    expect_space: Option<Class>,
    /// Sizes at a time; the report is the same at any number [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write the report as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the points as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the points
    #[arg(long, visible_alias = "svg", value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    compile: CompileFlags,
}

impl Scale {
    pub fn execute(self) -> Result<Exit> {
        let mut scale = experiment::Scale::new(self.sizes.clone());
        scale.options.limits = self.limits.limits()?;
        scale.options.cost_model = self.limits.cost_model.unwrap_or_default();
        scale.options.seed = self.seed;
        scale.options.args = self.args.clone();
        scale.jobs = self.jobs.unwrap_or(scale.jobs);
        let exports =
            Exports::open(self.programs.iter().chain(&self.generator), [&self.report, &self.csv, &self.plot])?;
        let home = Home::from_env()?;
        let sandbox = Sandbox::new(&home)?;
        let mut named = Vec::new();
        if let Some(path) = &self.generator {
            let loaded = programs::load(path, &CompileFlags::in_language(self.generator_language), &home, &sandbox)?;
            scale.generator = Some(loaded.context("the generator")?.program);
        }
        for path in &self.programs {
            let Ok(loaded) = programs::load(path, &self.compile, &home, &sandbox)?.inspect_err(|cause| say!("{cause}"))
            else {
                return Ok(Exit::ProgramFailed);
            };
            named.push((self.short_name(path), loaded.program));
        }
        let bar = progress::bar("measuring", (scale.runs() * named.len()) as u64);
        let scaling = scale.run(&named, || bar.inc(1))?;
        drop(bar);
        exports.write(&scaling.to_string(), [&|| json(&scaling), &|| scaling.csv(), &|| scaling.svg()])?;
        let crashed = scaling.programs().flat_map(|it| &it.points).any(|point| point.status == Status::RuntimeError);
        let worst = scaling.programs().filter_map(|program| self.check(program)).max();
        Ok(match worst {
            Some(Finding::Undecided) if !crashed => Exit::ToolFailed,
            _ => Exit::unless(crashed || worst == Some(Finding::Faster) || scaling.programs().any(never_ended_well)),
        })
    }

    /// The file's name, unless another program has it too.
    fn short_name(&self, path: &std::path::Path) -> String {
        let is_own = self.programs.iter().filter(|other| other.file_name() == path.file_name()).count() == 1;
        path.file_name().filter(|_| is_own).unwrap_or(path.as_os_str()).display().to_string()
    }

    fn check(&self, program: &ProgramGrowth) -> Option<Finding> {
        let time = self.expect.map(|class| ("time", class, program.time_against(class)));
        let space = self.expect_space.map(|class| ("space", class, program.space_against(class)));
        let findings = time.into_iter().chain(space).map(|(what, class, finding)| {
            let name = &program.name;
            match finding {
                Finding::Within => say!("{name}: {what} grows no faster than {class}"),
                Finding::Faster => say!("{name}: {what} grows faster than {class}"),
                _ => say!("error: {name}: these sizes cannot tell whether {what} grows faster than {class}"),
            }
            finding
        });
        findings.max()
    }
}

fn never_ended_well(program: &ProgramGrowth) -> bool {
    program.points.iter().all(|point| point.status != Status::Ok)
}
