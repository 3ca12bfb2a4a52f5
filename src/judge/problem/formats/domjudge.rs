//! The files that DOMjudge adds to a Kattis package: `domjudge-problem.ini` and `.timelimit`.

use crate::judge::check::compare::number;
use crate::judge::package::{Blob, Package};
use crate::judge::problem::Problem;
use crate::judge::problem::settings_file::plain_key;
use crate::judge::report::LimitSource;
use crate::model::error::{Error, Result};
use crate::model::limits::TimeLimit;
use crate::model::text::printable;
use crate::model::units::Bytes;
use std::time::Duration;

const FILE: &str = "domjudge-problem.ini";
const DESCRIPTIVE: &[&str] =
    &["name", "short_name", "probid", "externalid", "color", "points", "allow_submit", "allow_judge"];

#[derive(Default)]
pub(super) struct Additions {
    /// The word that `problem.yaml` would have for the program that is named here.
    pub implied: Option<&'static str>,
    /// What to say if the package lacks that program.
    pub missing_program: Option<String>,
    pub checker_flags: Vec<String>,
    time: Option<Duration>,
    memory: Option<Bytes>,
    output: Option<Bytes>,
}

pub(super) fn read(package: &Package, notes: &mut Vec<String>) -> Result<Additions> {
    let text = |name| package.get(name).map(Blob::text).transpose();
    let positive = |place: &str, value: &str, what: &str| {
        let amount = number(value.trim().as_bytes()).filter(|amount| *amount > 0.0 && *amount < 1e9);
        amount.ok_or_else(|| Error::Input(format!("{place}: {:?} is no {what}", printable(value.trim()))))
    };
    let time = |place, value: &str| positive(place, value, "time in seconds").map(Duration::from_secs_f64);
    let size = |value| positive(FILE, value, "size in kilobytes").map(|count| Bytes::kib(count as u64));
    let in_own_file = text(".timelimit")?.map(|value| time(".timelimit", &value)).transpose()?;
    let mut additions = Additions { time: in_own_file, ..Additions::default() };
    let settings = text(FILE)?.unwrap_or_default();
    for (key, value) in
        settings.lines().filter(|line| !line.trim().starts_with([';', '#'])).filter_map(|it| it.split_once('='))
    {
        let key = plain_key(key);
        let value = value.trim().trim_matches(['\'', '"']).trim();
        match key.as_str() {
            _ if value.is_empty() || DESCRIPTIVE.contains(&key.as_str()) => {}
            "timelimit" => additions.time = Some(time(FILE, value)?),
            "memlimit" => additions.memory = Some(size(value)?),
            "outputlimit" => additions.output = Some(size(value)?),
            "special_compare_args" => additions.checker_flags = value.split_whitespace().map(str::to_owned).collect(),
            "special_run" | "special_compare" => {
                additions.implied =
                    if key == "special_run" { Some("interactive") } else { additions.implied.or(Some("custom")) };
                additions.missing_program =
                    Some(format!("{FILE}: {key} names a program on a DOMjudge server, not in the package"));
            }
            _ => notes.push(format!("{FILE}: the unknown key {:?} was passed over", printable(&key))),
        }
    }
    Ok(additions)
}

impl Additions {
    pub(super) fn apply_limits(&self, problem: &mut Problem) {
        let time = self.time.map(|time| (TimeLimit::Time(time), LimitSource::Package));
        problem.stated_time = problem.stated_time.or(time);
        problem.limits.memory = self.memory.unwrap_or(problem.limits.memory);
        problem.limits.output = self.output.unwrap_or(problem.limits.output);
    }
}
