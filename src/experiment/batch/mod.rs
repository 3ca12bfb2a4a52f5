//! A line of JSON in for each job, and a line out.

mod lines;
#[cfg(feature = "cli")]
pub(crate) mod rows;

use crate::host::memory_cache::MemoryCache;
use crate::host::parallel;
use crate::job::{Data, JobContext, JobDocument, JobResult, Runner};
use crate::judge::{Problem, Settings, Verdict};
use crate::model::error::{During, Error, Result};
use crate::model::text::printable;
use crate::sandbox::Sandbox;
use crate::toolchain::{Submission, Toolchain};
use lines::{Line, Lines, MAX_LINE};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const SCHEMA: u32 = 1;
const KEPT_PROBLEMS: usize = 64;

/// Jobs that are read as they are needed, so that memory does not grow with their number.
pub struct Batch {
    lines: Lines,
    name: PathBuf,
    /// What the paths in jobs are relative to.
    folder: PathBuf,
    total: Option<u64>,
    tally: Tally,
    threads: NonZeroUsize,
}

/// What has become of a batch's lines so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many jobs got each verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// Lines that were no job.
    pub bad_lines: u64,
}

impl Tally {
    /// Jobs and bad lines together.
    pub fn lines(&self) -> u64 {
        self.verdicts.values().sum::<u64>() + self.bad_lines
    }

    fn count(&mut self, verdict: Option<Verdict>) {
        *verdict.map_or(&mut self.bad_lines, |verdict| self.verdicts.entry(verdict).or_default()) += 1;
    }
}

#[derive(Serialize)]
struct Answer {
    schema: u32,
    line: u64,
    job_sha256: String,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content {
    Result(Box<JobResult>),
    Refusal {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Value>,
        error: String,
    },
}

/// What resuming needs of an answer.
#[derive(Deserialize)]
struct Earlier {
    line: u64,
    job_sha256: String,
    verdict: Option<Verdict>,
}

impl Batch {
    /// The jobs in a file. Paths in them start from the file's folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || File::open(path).during("read", path);
        let mut batch = Batch { name: path.to_owned(), ..Batch::from_reader(open()?) };
        if path.is_file() {
            let total = Lines::new(open()?).try_fold(0, |count, line| line.map(|_| count + 1)).during("read", path)?;
            batch.total = Some(total);
            batch.folder = path.parent().unwrap_or(path).to_owned();
        }
        Ok(batch)
    }

    /// The jobs that `reader` gives. Paths in them start from the working folder.
    pub fn from_reader(reader: impl Read + Send + 'static) -> Self {
        let lines = Lines::new(reader);
        let name = "the jobs".into();
        let folder = PathBuf::new();
        Batch { lines, name, folder, total: None, tally: Tally::default(), threads: parallel::cores() }
    }

    /// Sets the number of jobs at a time, which is otherwise one for each core.
    pub fn with_jobs(self, threads: NonZeroUsize) -> Self {
        Batch { threads, ..self }
    }

    /// The number of lines that are not blank, if they are in a file.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    /// Passes over the jobs that `results` already answers, and gives that file to append the rest to.
    ///
    /// A last line that was cut is dropped. Results of other jobs are an error, and are left as they are.
    pub fn resume(&mut self, results: impl AsRef<Path>) -> Result<File> {
        let path = results.as_ref();
        let open = || File::options().read(true).append(true).create(true).open(path).during("write", path);
        let mut reader = BufReader::new(open()?);
        let mut text = Vec::new();
        let mut kept = 0;
        let foreign = |cause: String| Error::Input(format!("cannot resume {}: {cause}", path.display()));
        while reader.read_until(b'\n', &mut text).during("read", path)? > 0 && text.ends_with(b"\n") {
            let number = self.tally.lines() + 1;
            let earlier: Earlier =
                serde_json::from_slice(&text).map_err(|_| foreign(format!("its line {number} is not a result")))?;
            let job = self.lines.next().transpose().during("read", &self.name)?;
            if job.is_none_or(|job| (job.number, job.sha256) != (earlier.line, earlier.job_sha256)) {
                return Err(foreign(format!(
                    "line {} of {} is not the job that it answers",
                    earlier.line,
                    self.name.display()
                )));
            }
            self.tally.count(earlier.verdict);
            kept += std::mem::take(&mut text).len() as u64;
        }
        if !text.iter().zip(br#"{"schema":"#).all(|(found, expected)| found == expected) {
            return Err(foreign("its last line is not a result".into()));
        }
        File::options().write(true).open(path).and_then(|file| file.set_len(kept)).during("write", path)?;
        open()
    }

    /// Writes a line for each job, in order, as soon as it can.
    ///
    /// `on_line` hears of each, with the reason if it is a bad line or a fault of the tool.
    pub fn run(
        self,
        sandbox: Sandbox,
        toolchain: Toolchain,
        mut results: impl Write,
        mut on_line: impl FnMut(&Tally, Option<String>),
    ) -> Result<Tally> {
        let Batch { lines, name, folder, mut tally, threads, .. } = self;
        let line_runner =
            LineRunner { runner: Runner::new(sandbox, toolchain), problems: MemoryCache::new(KEPT_PROBLEMS), folder };
        let answer = |line: std::io::Result<Line>| line.map(|line| line_runner.answer(line));
        parallel::stream(threads, lines, answer, |answer| {
            let answer = answer.during("read", &name)?;
            let mut text = serde_json::to_vec(&answer).expect("a result is plain data");
            text.push(b'\n');
            results.write_all(&text).and_then(|()| results.flush()).during("write", "the results")?;
            let (verdict, trouble) = match answer.content {
                Content::Result(result) => {
                    (Some(result.verdict), result.message.filter(|_| result.verdict == Verdict::JudgeError))
                }
                Content::Refusal { error, .. } => (None, Some(error)),
            };
            tally.count(verdict);
            on_line(&tally, trouble.map(|cause| format!("line {}: {}", answer.line, printable(&cause))));
            Ok::<_, Error>(())
        })?;
        Ok(tally)
    }
}

struct LineRunner {
    runner: Runner,
    problems: MemoryCache<String, Arc<Problem>>,
    folder: PathBuf,
}

impl LineRunner {
    fn answer(&self, line: Line) -> Answer {
        let json = parse(line.text);
        let id = json.as_ref().ok().and_then(|json| json.get("id").cloned());
        let content = match json.and_then(|json| self.carry_out(json)) {
            Ok(result) => Content::Result(Box::new(result)),
            Err(error) => Content::Refusal { id, error: error.to_string() },
        };
        Answer { schema: SCHEMA, line: line.number, job_sha256: line.sha256, content }
    }

    fn carry_out(&self, mut json: Value) -> Result<JobResult> {
        let path = json.as_object_mut().and_then(|fields| fields.remove("path"));
        let mut job = JobDocument::from_json(json)?;
        match path {
            Some(Value::String(path)) if job.source.is_none() => self.add_sources(&mut job, &path)?,
            Some(Value::Null) | None => {}
            Some(_) => return Err(Error::Input("path: expected text, in place of a source".into())),
        }
        let job = job.check()?;
        let problem = job.named_problem().map(|(name, settings)| self.problem(name, settings)).transpose()?;
        Ok(self.runner.run(&job, JobContext { problem: problem.as_deref(), ..JobContext::default() }))
    }

    fn problem(&self, name: &str, settings: &Settings) -> Result<Arc<Problem>> {
        let open = || Ok((Arc::new(Problem::open_with(self.folder.join(name), settings)?), 0));
        self.problems.get(&format!("{:?}", (name, settings)), open)
    }

    fn add_sources(&self, job: &mut JobDocument, path: &str) -> Result<()> {
        let path = self.folder.join(path);
        let language = job.language.as_deref().map(str::parse).transpose().map_err(Error::Input)?;
        let submission = match job.entry.as_ref().filter(|_| path.is_dir()) {
            Some(entry) => Submission::from_folder(&path, entry, language)?,
            None => Submission::from_path(&path, language)?,
        };
        job.files.extend(submission.files.iter().map(|(name, content)| (name.to_owned(), Data(content.to_vec()))));
        job.source = job.files.remove(&submission.entry);
        job.entry = Some(submission.entry);
        Ok(())
    }
}

fn parse(text: Option<Vec<u8>>) -> Result<Value> {
    let text = text.ok_or_else(|| Error::Input(format!("the line is longer than the limit of {MAX_LINE}")))?;
    serde_json::from_slice(&text).map_err(|error| {
        let cause = error.to_string().replace("at line 1 column", "at column");
        Error::Input(format!("this is not a job in JSON on one line: {cause}"))
    })
}
