//! Sets of problems in the Free Problem Set format of HUSTOJ: one XML file with all their data.

use crate::judge::check::checker::Protocol;
use crate::judge::check::compare::CompareMode;
use crate::judge::check::helper::Helper;
use crate::judge::handin::Handin;
use crate::judge::package::{Blob, Package, strip_extension};
use crate::judge::problem::expectation::{Expectation, JurySubmission};
use crate::judge::problem::time_limits::LimitRule;
use crate::judge::problem::{Case, Problem};
use crate::judge::report::{LimitSource, Verdict};
use crate::judge::scoring::Item;
use crate::model::error::{Error, Result};
use crate::model::files::read_at_most;
use crate::model::limits::TimeLimit;
use crate::model::text::{decode, printable};
use crate::model::units::Bytes;
use crate::toolchain::Language;
use quick_xml::events::{BytesStart, Event};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MAX_SET: Bytes = Bytes::gib(1);
const TITLES_SHOWN: usize = 5;

/// A child of an `item`, such as `test_input`.
#[derive(Default)]
struct Field {
    name: String,
    /// Its `unit` or its `language`, in lower case.
    qualifier: String,
    text: String,
}

/// The fields of one problem, in order. An input is paired with the output that has the same place among its kind.
pub(in crate::judge::problem) struct Member(Vec<Field>);

/// The file of a set and the number that follows it, if a path is of that kind.
fn split(path: &Path) -> Option<(&str, Option<&str>)> {
    let text = path.to_str()?;
    let is_set = |file: &str| strip_extension(file, "xml").is_some() && Path::new(file).is_file();
    let with_number = text.rsplit_once('#').filter(|(file, _)| is_set(file)).map(|(file, number)| (file, Some(number)));
    if is_set(text) { Some((text, None)) } else { with_number }
}

pub(in crate::judge::problem) fn members(path: &Path) -> Option<Vec<PathBuf>> {
    let (file, None) = split(path)? else { return None };
    let count = Some(read_set(file).ok()?.len()).filter(|&count| count > 1)?;
    Some((1..=count).map(|number| format!("{file}#{number}").into()).collect())
}

/// The problem that a path names and its name, if the path leads to a set.
pub(in crate::judge::problem) fn find(path: &Path) -> Result<Option<(String, Member)>> {
    let Some((file, number)) = split(path) else { return Ok(None) };
    let mut all = read_set(file)?;
    let index = number.map_or((all.len() == 1).then_some(0), |it| it.trim().parse::<usize>().ok()?.checked_sub(1));
    let Some(index) = index.filter(|&index| index < all.len()) else {
        let titles =
            (1..=TITLES_SHOWN).zip(&all).map(|(number, it)| format!("; {file}#{number} is {:?}", it.text("title")));
        return Err(Error::Input(format!("{file} has {} problems{}", all.len(), titles.collect::<String>())));
    };
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    Ok(Some((number.map_or(stem.to_string(), |_| format!("{stem}#{}", index + 1)), all.swap_remove(index))))
}

fn read_set(file: &str) -> Result<Vec<Member>> {
    // In XML, each kind of line end stands for a newline.
    let text = decode(&read_at_most(Path::new(file), MAX_SET)?).replace("\r\n", "\n").replace('\r', "\n");
    parse(&text).map_err(|cause| Error::Input(format!("{file} is no FPS set: {}", printable(&cause.to_string()))))
}

/// Test data must keep the spaces at its ends, which the reader for serde would trim.
fn parse(text: &str) -> anyhow::Result<Vec<Member>> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut all = Vec::<Member>::new();
    let mut open = Vec::new();
    loop {
        let event = reader.read_event()?;
        let fields = all.last_mut().map(|member| &mut member.0).filter(|_| open.get(1).is_some_and(|it| it == "item"));
        let piece = match event {
            Event::Start(element) => {
                let field = field(&element)?;
                open.push(field.name.clone());
                match (open.len(), fields) {
                    (1, _) => anyhow::ensure!(field.name == "fps", "it begins with <{}>", field.name),
                    (2, _) if field.name == "item" => all.push(Member(Vec::new())),
                    (3, Some(fields)) => fields.push(field),
                    _ => {}
                }
                continue;
            }
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Eof if open.is_empty() => return Ok(all),
            Event::Eof => anyhow::bail!("it ends inside <{}>", open.join("><")),
            Event::Text(text) => text.to_string(),
            Event::CData(text) => text.to_string(),
            Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))?.into_owned(),
            _ => continue,
        };
        if let Some(field) = fields.and_then(|fields| fields.last_mut()).filter(|_| open.len() == 3) {
            field.text += &piece;
        }
    }
}

fn field(element: &BytesStart<'_>) -> anyhow::Result<Field> {
    let qualifier = element.try_get_attribute("unit")?.or(element.try_get_attribute("language")?);
    let qualifier = qualifier.map(|it| it.value.trim().to_lowercase()).unwrap_or_default();
    Ok(Field { name: element.name().as_ref().to_lowercase(), qualifier, text: String::new() })
}

impl Field {
    fn language(&self) -> Option<Language> {
        self.qualifier.parse().ok()
    }

    /// Its text as a file in `language`.
    fn source(&self, stem: &str, language: Language) -> (String, Blob) {
        (format!("{stem}.{}", language.extension()), Blob::in_memory(self.text.as_str()))
    }

    /// The first of `units` is the usual one.
    fn amount(&self, units: [(&str, f64); 2]) -> Result<f64> {
        let unit = units.iter().find(|(name, _)| *name == self.qualifier || self.qualifier.is_empty());
        let amount = self.text.trim().parse::<f64>().ok().zip(unit).map(|(count, (_, size))| count * size);
        let refusal =
            || Error::Input(format!("{} cannot be {:?} {}", self.name, self.text.trim(), printable(&self.qualifier)));
        amount.filter(|amount| *amount > 0.0 && *amount < 1e15).ok_or_else(refusal)
    }
}

impl Member {
    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Field> {
        self.0.iter().filter(move |field| field.name == name)
    }

    fn text<'a>(&'a self, name: &'a str) -> &'a str {
        self.all(name).next().map_or("", |field| field.text.trim())
    }

    pub(in crate::judge::problem) fn read_into(&self, problem: &mut Problem) -> Result<()> {
        problem.limit_rule = LimitRule::MODERN;
        problem.root.stops_at_failure = true;
        self.read_cases(problem, "sample")?;
        self.read_cases(problem, "test")?;
        if problem.cases.is_empty() {
            return Err(Error::Input("there is no test data: expected test_input and test_output".into()));
        }
        for field in self.0.iter().filter(|field| !field.text.trim().is_empty()) {
            let helper = |protocol| {
                let files = [field.source(&field.name, field.language().unwrap_or(Language::Cpp))];
                Some(Helper::new(&field.name, Package::from_iter(files)).speaking(protocol))
            };
            let rules = field.language().and_then(|language| Some((language, problem.languages.get_mut(&language)?)));
            match (field.name.as_str(), rules) {
                ("time_limit", _) => {
                    let time = Duration::from_secs_f64(field.amount([("s", 1.0), ("ms", 1e-3)])?);
                    problem.stated_time = Some((TimeLimit::Time(time), LimitSource::Package));
                }
                ("memory_limit", _) => {
                    problem.limits.memory = Bytes(field.amount([("mb", 1_048_576.0), ("kb", 1024.0)])? as u64)
                }
                ("spj", _) => problem.checker = helper(Protocol::Hustoj),
                ("tpj", _) => problem.checker = helper(Protocol::Testlib),
                ("interactor", _) => problem.interactor = helper(Protocol::Testlib),
                ("prepend", Some((language, rules))) => rules.before = Some(field.source("prepend", language)),
                ("append", Some((language, rules))) => rules.after = Some(field.source("append", language)),
                ("solution", Some((language, _))) => {
                    let (name, source) = field.source("Main", language);
                    let id = format!("solution {} ({language})", problem.jury.len() + 1);
                    let handin = Handin::new(id.clone(), id, Package::from_iter([(name, source)]));
                    let expectations = vec![Expectation::overall(&[Verdict::Accepted])];
                    problem.jury.push(JurySubmission { handin, label: "accepted".into(), expectations });
                }
                ("solution", None) => {
                    problem.notes.push(format!("a solution in {:?} was passed over", field.qualifier))
                }
                ("remote_oj", _) => {
                    problem.notes.push("remote_oj is not honoured; only the set's own data is judged".into())
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn read_cases(&self, problem: &mut Problem, kind: &str) -> Result<()> {
        let [inputs, outputs] = ["input", "output"]
            .map(|part| self.all(&format!("{kind}_{part}")).map(|field| field.text.clone()).collect::<Vec<_>>());
        if inputs.len() != outputs.len() {
            return Err(Error::Input(format!(
                "there are {} of {kind}_input, and {} of {kind}_output",
                inputs.len(),
                outputs.len()
            )));
        }
        // HUSTOJ judges the tests alone. Its samples are typed by hand, and serve only where there is no test.
        if kind == "sample" && self.all("test_input").next().is_some() {
            return Ok(());
        }
        for (number, (input, output)) in (1..)
            .zip(inputs.into_iter().zip(outputs).filter(|(input, output)| !(input.is_empty() && output.is_empty())))
        {
            let mut case =
                Case::new(format!("{kind}/{number}"), &Blob::in_memory(input), Some(&Blob::in_memory(output)));
            case.comparison.mode = CompareMode::Lines;
            case.set_public(kind == "sample");
            let index = problem.add(case);
            problem.root.items.push(Item::Case(index));
        }
        Ok(())
    }
}
