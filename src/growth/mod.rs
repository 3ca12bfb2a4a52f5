//! How time and space grow with the size of the input.
//!
//! `series` fits the curve of each class to one figure, `choice` weighs those curves, and `fitting` does so for each
//! part of time and memory.

mod choice;
mod class;
mod crossover;
mod expectation;
mod fitting;
mod least_squares;
mod presentation;
mod report;
mod series;
mod sizes;

pub use class::Class;
pub use expectation::Finding;
pub use report::{Crossover, Growth, Point, ProgramGrowth, Scaling};
pub use sizes::Sizes;

use crate::host::parallel;
use crate::model::digest::sha256;
use crate::model::error::{Error, Result};
use crate::model::limits::{Limits, TimeLimit};
use crate::model::text::quoted;
use crate::model::units::Bytes;
use crate::sandbox::{Input, Outcome, Program, RunOptions, Status};
use std::io::sink;
use std::num::NonZeroUsize;
use std::time::Duration;

const SCHEMA: u32 = 1;
const GENERATOR_LIMITS: Limits = Limits {
    time: TimeLimit::Time(Duration::from_secs(60)),
    memory: Bytes::gib(2),
    stack: None,
    output: Bytes::gib(1),
};

/// How to measure growth: one run of each program at each size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scale {
    /// The sizes to run at.
    pub sizes: Sizes,
    /// Prints the input. It gets the size and the seed as its arguments, and again as a line of input.
    ///
    /// Without one, the input is a line with the size.
    pub generator: Option<Program>,
    /// For each run, but for `stdin`.
    pub options: RunOptions,
    /// Sizes at a time. The default is one for each core.
    pub jobs: NonZeroUsize,
}

impl Scale {
    /// With no generator, and the usual limits.
    pub fn new(sizes: Sizes) -> Self {
        Scale { sizes, generator: None, options: RunOptions::default(), jobs: parallel::cores() }
    }

    /// Measures named programs on the same inputs, and calls `on_run` after each run.
    pub fn run(&self, programs: &[(String, Program)], on_run: impl Fn() + Sync) -> Result<Scaling> {
        let limits = self.options.check()?;
        let cost_model = self.options.cost_model;
        let rows = parallel::map(self.jobs, &self.sizes.0, |_, &size| {
            let options = RunOptions { stdin: self.input(size)?, filled: true, ..self.options.clone() };
            programs.iter().map(|(_, program)| measure(program, &options, size).inspect(|_| on_run())).collect()
        });
        let rows: Vec<Vec<Point>> = rows.into_iter().collect::<Result<_>>()?;
        let describe = |(index, (name, program)): (usize, &(String, Program))| {
            let points: Vec<_> = rows.iter().map(|row| row[index].clone()).collect();
            let (time, space) = fitting::fit(&points, &limits, cost_model).unzip();
            let (time, curve) = time.unzip();
            let space = space.map(|(growth, _)| growth);
            let module_sha256 = sha256(program.wasm());
            let toolchain = program.origin().toolchain.clone();
            let warnings = program.origin().warnings.clone();
            (ProgramGrowth { name: name.clone(), module_sha256, toolchain, warnings, points, time, space }, curve)
        };
        let fitted: Vec<_> = programs.iter().enumerate().map(describe).collect();
        let pairs = fitted.iter().enumerate().flat_map(|(index, a)| fitted[index + 1..].iter().map(move |b| (a, b)));
        let crossovers = pairs.filter_map(|(a, b)| crossover::between([&a.0, &b.0], [a.1, b.1])).collect();
        let mut all = fitted.into_iter().map(|(program, _)| program);
        let first = all.next().ok_or_else(|| Error::Input("there is no program to measure".into()))?;
        let seed = self.options.seed;
        let generator_sha256 = self.generator.as_ref().map(|it| sha256(it.wasm()));
        Ok(Scaling {
            schema: SCHEMA,
            first,
            others: all.collect(),
            crossovers,
            limits,
            cost_model,
            seed,
            generator_sha256,
        })
    }

    /// How many runs there are for each program.
    pub fn runs(&self) -> usize {
        self.sizes.0.len()
    }

    fn input(&self, size: u64) -> Result<Input> {
        let Some(generator) = &self.generator else { return Ok(Input::from_bytes(format!("{size}\n"))) };
        let seed = self.options.seed;
        let stdin = Input::from_bytes(format!("{size} {seed}\n"));
        let args = vec![size.to_string(), seed.to_string()];
        let outcome =
            generator.run(&RunOptions { stdin, args, seed, limits: GENERATOR_LIMITS, ..RunOptions::default() })?;
        if outcome.report.status != Status::Ok {
            let last_words =
                outcome.stderr.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().filter(|it| !it.is_empty());
            let said = last_words.map(|line| format!(", after it said {}", quoted(line))).unwrap_or_default();
            let cause = outcome.report.message.unwrap_or_default();
            return Err(Error::Input(format!("the generator failed at the size {size}: {cause}{said}")));
        }
        Ok(Input::from_bytes(outcome.stdout))
    }
}

fn measure(program: &Program, options: &RunOptions, size: u64) -> Result<Point> {
    let Outcome { report, filled, .. } = program.run_to(options, sink(), sink())?;
    if report.status == Status::InternalError {
        return Err(Error::Host(report.message.unwrap_or_default()));
    }
    Ok(Point {
        size,
        status: report.status,
        message: report.message,
        fuel: report.fuel.unwrap_or_default(),
        time_ns: report.time_ns.unwrap_or_default(),
        stalls: report.stalls,
        memory_bytes: report.memory_bytes.unwrap_or_default(),
        memory: report.memory,
        filled_bytes: filled.unwrap_or_default(),
        input_bytes: options.stdin.size(),
        output_bytes: report.output_bytes.unwrap_or_default(),
    })
}
