//! BAPCtools' `generators/generators.yaml`, which says how the `data` folder is made.

use super::kattis_manifest::{GROUP_FILES, Manifest};
use super::keys::{Keys, plain_text};
use crate::judge::check::helper::Helper;
use crate::judge::handin::Handin;
use crate::judge::package::{Blob, Package, base_name, strip_extension};
use crate::judge::problem::Problem;
use crate::judge::problem::generation::{ANSWER, AnswerSource, Command, Generation, INPUT, Place, Recipe};
use crate::model::error::{Error, Result};
use crate::model::pattern::pattern;
use crate::model::text::{decode, printable};
use regex::Regex;
use serde_json::{Map, Value};
use sha2::{Digest, Sha512};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

const FILE: &str = "generators/generators.yaml";
/// In the order in which their cases are numbered.
const TOP_FOLDERS: &[&str] = &[
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
/// The files of a case that may be written out in full.
const TEXTS: &[&str] = &[
    "in",
    "ans",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "interaction",
    "yaml",
    "hint",
    "desc",
];
const MAX_COUNT: i64 = 100;
const MAX_RETRIES: f64 = 1000.0;
const MAX_CASES: usize = 100_000;
const SEEDS: u32 = 1 << 31;

static SEED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{seed(:[0-9]+)?\}"));

/// What a folder passes on to all that is inside it.
#[derive(Clone, Default)]
struct Inherited {
    solution: Option<String>,
    salt: String,
    attempts: u32,
}

struct Reader<'a> {
    package: &'a Package,
    manifest: &'a Manifest,
    /// In a dialogue or over several passes, no run prints a whole answer.
    has_empty_answers: bool,
    /// The generators that are lists of files.
    named: Map<String, Value>,
    generation: Generation,
    case_number_width: usize,
    numbered_cases: usize,
    /// For each key, the recipes of every case or folder that has it.
    by_key: BTreeMap<String, Vec<BTreeSet<usize>>>,
}

/// Gives the package with the data that it lacks. A package that has its data is judged even if the file is at fault.
pub(super) fn read(
    problem: &mut Problem,
    package: &Package,
    manifest: &Manifest,
    has_empty_answers: bool,
) -> Result<Package> {
    if package.get(FILE).is_none() {
        return Ok(package.clone());
    }
    let named = Map::new();
    let generation = Generation::default();
    let by_key = BTreeMap::new();
    let reader = Reader {
        package,
        manifest,
        has_empty_answers,
        named,
        generation,
        case_number_width: 0,
        numbered_cases: 0,
        by_key,
    };
    match reader.read_file() {
        Ok(generation) => problem.generation = generation,
        Err(error) if package.has_folder("data/secret") => {
            problem.notes.push(format!("{error}; the file was passed over"))
        }
        Err(error) => return Err(error),
    }
    let places = problem.generation.recipes.iter().flat_map(|recipe| &recipe.places);
    let listed: BTreeSet<_> = places.map(|place| place.path(INPUT)).collect();
    let is_renumbered = |path: &str| {
        path.starts_with("data/secret/")
            && strip_extension(path, INPUT).is_some()
            && base_name(path).starts_with(|first: char| first.is_ascii_digit())
            && !listed.contains(path)
    };
    // Its cases may be there under other numbers, and must not be judged twice.
    if package.iter().any(|(path, _)| is_renumbered(path)) {
        let lacking = listed.iter().filter(|path| package.get(path).is_none()).count();
        let note =
            format!("data has other cases than {FILE} lists, and lacks {lacking} of those; run `fuelgauge generate`");
        problem.notes.extend((lacking > 0).then_some(note));
        return Ok(package.clone());
    }
    Ok(problem.generation.complete(package))
}

impl Reader<'_> {
    fn read_file(mut self) -> Result<Generation> {
        let text = self.package.get(FILE).map_or(Ok(String::new()), Blob::text)?;
        // BAPCtools lets `~` stand for the empty name, and JSON's model has no such key.
        let text = text.replace("- ~:", "- '':");
        let mut keys = Keys::of_text(FILE, &text)?;
        self.named = keys.take("generators")?.unwrap_or_default();
        let mut rest = Value::Object(keys.take_rest());
        self.case_number_width = numbered_cases(&rest).to_string().len();
        // Unknown keys at the top are allowed, as a place for YAML's anchors.
        rest.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, _| is_key_of_folders(key)));
        self.folder("data", rest, Inherited { attempts: 1, ..Inherited::default() })?;
        Ok(self.generation)
    }

    /// Gives the recipes of all the cases that are in it.
    fn folder(&mut self, path: &str, value: Value, inherited: Inherited) -> Result<BTreeSet<usize>> {
        let mut keys = Keys::of_value(format!("{FILE}, {path}"), value)?;
        let inherited = inherited.overruled_by(&mut keys)?;
        for file in GROUP_FILES {
            let settings = keys.take::<Value>(file)?;
            self.generation
                .fixed
                .extend(settings.map(|it| (format!("{path}/{file}"), Blob::in_memory(yaml_text(&it)))));
        }
        let mut members = BTreeSet::new();
        for key in keys.list("include")?.iter().map(plain_text) {
            match self.by_key.get(&key).map(Vec::as_slice) {
                Some([recipes]) => members.extend(recipes),
                _ => return Err(keys.error(format!("include: {key:?} is not the key of one earlier case or group"))),
            }
        }
        for &index in &members {
            let recipe: &mut Recipe = &mut self.generation.recipes[index];
            recipe.places.push(Place::Stem(format!("{path}/{}", base_name(&recipe.name))));
        }
        let data = keys.take::<Value>("data")?.unwrap_or_default();
        let is_numbered = data.is_array();
        let mut entries = entries(&data).map_err(|cause| keys.error(cause))?;
        if path == "data" {
            if let Some((key, _)) = entries.iter().find(|(key, _)| is_numbered || !TOP_FOLDERS.contains(key)) {
                return Err(keys.error(format!("{key:?} is none of {}", TOP_FOLDERS.join(", "))));
            }
            entries.sort_by_key(|(key, _)| TOP_FOLDERS.iter().position(|it| it == key));
        }
        let group_number_width = entries.iter().filter(|(_, value)| !is_case(value)).count().to_string().len();
        let mut groups = 0;
        for (key, value) in entries {
            if key.contains(['/', '\\', ':']) || key.starts_with('.') || (key.is_empty() && !is_numbered) {
                return Err(keys.error(format!("{key:?} cannot be the name of a case or a group")));
            }
            let named = |number: usize, width: usize| match (is_numbered, key) {
                (false, _) => format!("{path}/{key}"),
                (true, "") => format!("{path}/{number:0width$}"),
                (true, _) => format!("{path}/{number:0width$}-{key}"),
            };
            let inner = if is_case(value) {
                let first = self.generation.recipes.len();
                for (count, suffix) in counts(value).map_err(|cause| keys.error(format!("{key}: {cause}")))? {
                    self.numbered_cases += usize::from(is_numbered);
                    let stem = named(self.numbered_cases, self.case_number_width) + &suffix;
                    self.case(&stem, value, count, inherited.clone())?;
                }
                (first..self.generation.recipes.len()).collect()
            } else {
                groups += 1;
                self.folder(&named(groups, group_number_width), value.clone(), inherited.clone())?
            };
            members.extend(&inner);
            self.by_key.entry(key.to_owned()).or_default().push(inner);
        }
        keys.finish().map(|()| members)
    }

    fn case(&mut self, stem: &str, value: &Value, count: i64, inherited: Inherited) -> Result<()> {
        if self.generation.recipes.len() >= MAX_CASES {
            return Err(Error::Input(format!("{FILE} lists more cases than the limit of {MAX_CASES}")));
        }
        let mapping = match value.as_str() {
            Some(text) if let Some(source) = text.strip_suffix(".in") => serde_json::json!({ "copy": source }),
            Some(command) => serde_json::json!({ "generate": command }),
            None => value.clone(),
        };
        let mut keys = Keys::of_value(format!("{FILE}, {stem}"), mapping)?;
        let inherited = inherited.overruled_by(&mut keys)?;
        let name = stem.trim_start_matches("data/").to_owned();
        let mut recipe = Recipe { name, places: vec![Place::Stem(stem.to_owned())], ..Recipe::default() };
        if let Some(line) = keys.text("generate")? {
            recipe.command = Some(self.command(&line, count, &inherited).map_err(|cause| keys.error(cause))?);
        }
        if let Some(source) = keys.text("copy")? {
            let prefix = format!("{}.", resolved(source.trim_end_matches(".in")));
            let copied = self.package.iter().filter_map(|(path, blob)| Some((path.strip_prefix(&prefix)?, blob)));
            recipe.given.extend(copied.map(|(extension, blob)| (extension.to_owned(), blob.clone())));
        }
        for &extension in TEXTS {
            match &keys.take::<Value>(extension)? {
                Some(link) if let Some(other) = link.get("link") => {
                    recipe.links.insert(extension.to_owned(), plain_text(other));
                }
                Some(content) => _ = recipe.given.insert(extension.to_owned(), Blob::in_memory(yaml_text(content))),
                None => {}
            }
        }
        // A case with nothing to say for itself is one that the package keeps by hand.
        if value.is_null() {
            let own = |extension: &str| {
                Some((extension.to_owned(), self.package.get(&format!("{stem}.{extension}"))?.clone()))
            };
            recipe.given.extend([INPUT, ANSWER].into_iter().filter_map(own));
        }
        let is_only_shown = recipe.given.keys().any(|it| it.starts_with("in.") || it == "interaction");
        let has_input = recipe.command.is_some() || recipe.given.contains_key(INPUT);
        if !has_input && !is_only_shown {
            return Err(keys.error("there is no input: `generate`, `in` or the file of `copy` is missing"));
        }
        recipe.patterns = patterns(&mut keys)?;
        let is_judged = ["sample/", "secret/"].iter().any(|folder| recipe.name.starts_with(folder));
        recipe.answer = match &inherited.solution {
            _ if !has_input || !(is_judged || recipe.name.contains("valid_output/")) => AnswerSource::None,
            _ if self.has_empty_answers => AnswerSource::Empty,
            None => AnswerSource::Jury,
            Some(path) => {
                let files = self.manifest.with_constants(self.package.file_or_folder(&resolved(path)));
                if files.is_empty() {
                    return Err(keys.error(format!("the solution {path} is missing")));
                }
                AnswerSource::Solution(Box::new(Handin::new(path.clone(), path.clone(), files)))
            }
        };
        keys.pass_over(&["count"]);
        self.generation.recipes.push(recipe);
        keys.finish()
    }

    fn command(&mut self, line: &str, count: i64, inherited: &Inherited) -> Result<Command, String> {
        let line = decode(&self.manifest.fill_in(line.into())).replace("{count}", &count.to_string());
        let words = shlex::split(&line).unwrap_or_default();
        let (generator, args) = words.split_first().ok_or_else(|| format!("{:?} is no command", printable(&line)))?;
        if !self.generation.generators.contains_key(generator) {
            let helper = self.generator(generator).map_err(|error| error.to_string())?;
            self.generation.generators.insert(generator.clone(), helper);
        }
        // BAPCtools' own rule, so that both tools make the same data.
        let salt = if count == 1 { inherited.salt.clone() } else { format!("{}:{}", inherited.salt, count - 1) };
        let digest = Sha512::digest(salt + line.trim());
        let seed = digest.iter().fold(0u32, |last, &byte| last << 8 | u32::from(byte)) % SEEDS;
        let with_seed = |attempt: u32| {
            let seed = ((seed + attempt) % SEEDS).to_string();
            args.iter().map(|word| SEED.replace_all(word, &seed).replace("{name}", "testcase")).collect()
        };
        Ok(Command {
            generator: generator.clone(),
            attempts: (0..inherited.attempts).map(with_seed).collect(),
            input_file: None,
        })
    }

    fn generator(&self, name: &str) -> Result<Helper> {
        let helper = match self.named.get(name).and_then(Value::as_array) {
            None => Helper::in_package(self.package, &resolved(name))?,
            Some(list) => {
                let paths: Vec<_> = list.iter().map(plain_text).collect();
                let file = |path: &String| {
                    let blob = self.package.get(&resolved(path));
                    let blob = blob.ok_or_else(|| Error::Input(format!("there is no file {}", resolved(path))))?;
                    Ok((base_name(path).to_owned(), blob.clone()))
                };
                let files = paths.iter().map(file).collect::<Result<_>>()?;
                Helper { entry: paths.first().map(|path| base_name(path).to_owned()), ..Helper::new(name, files) }
            }
        };
        Ok(Helper { files: self.manifest.with_constants(helper.files.clone()), ..helper })
    }
}

impl Inherited {
    fn overruled_by(self, keys: &mut Keys) -> Result<Self> {
        keys.pass_over(&["visualizer"]);
        Ok(Inherited {
            solution: keys.text("solution")?.or(self.solution),
            salt: keys.text("random_salt")?.unwrap_or(self.salt),
            attempts: keys.positive("retries")?.map_or(self.attempts, |count| count.clamp(1.0, MAX_RETRIES) as u32),
        })
    }
}

fn is_key_of_folders(key: &str) -> bool {
    ["data", "solution", "random_salt", "retries"].contains(&key) || GROUP_FILES.contains(&key)
}

/// A path is in `generators`, unless it begins with a slash.
fn resolved(path: &str) -> String {
    path.strip_prefix('/').map_or_else(|| format!("generators/{path}"), str::to_owned)
}

fn is_case(value: &Value) -> bool {
    let is_key_of_cases = |key: &String| ["copy", "generate", "count", "match"].iter().chain(TEXTS).any(|it| it == key);
    value.as_object().is_none_or(|keys| keys.keys().any(is_key_of_cases))
}

/// A list keeps its order, and a mapping is in the order of its keys.
fn entries(data: &Value) -> Result<Vec<(&str, &Value)>, &'static str> {
    let mappings = match data {
        Value::Null => Some(Vec::new()),
        Value::Array(items) => items.iter().map(|item| item.as_object().filter(|it| it.len() == 1)).collect(),
        other => other.as_object().map(|mapping| vec![mapping]),
    };
    let mappings = mappings.ok_or("`data` should be a mapping, or a list in which each item has one key")?;
    let mut entries: Vec<_> = mappings.into_iter().flatten().map(|(key, value)| (key.as_str(), value)).collect();
    if data.is_object() {
        entries.sort_by_key(|(key, _)| *key);
    }
    Ok(entries)
}

fn numbered_cases(folder: &Value) -> usize {
    let data = &folder["data"];
    let of_entry = |(_, value): (&str, &Value)| match is_case(value) {
        true if data.is_array() => counts(value).map_or(0, |counts| counts.len()),
        true => 0,
        false => numbered_cases(value),
    };
    entries(data).unwrap_or_default().into_iter().map(of_entry).sum()
}

/// For each case that one entry stands for, its `{count}` and the end of its name.
fn counts(case: &Value) -> Result<Vec<(i64, String)>, String> {
    let whole = |text: &str| text.trim().parse::<i64>().ok().filter(|number| number.unsigned_abs() < 1 << 62);
    let between = |least: i64, most: i64| (most - least < MAX_COUNT).then(|| (least..=most).collect::<Vec<_>>());
    let values = match &case["count"] {
        Value::Null => return Ok(vec![(1, String::new())]),
        Value::Array(items) => items.iter().map(|item| whole(&plain_text(item))).collect(),
        other => match plain_text(other).split_once("..=") {
            Some((least, most)) => whole(least).zip(whole(most)).and_then(|(least, most)| between(least, most)),
            None => whole(&plain_text(other)).and_then(|most| between(1, most)),
        },
    };
    let values = values.filter(|values| !values.is_empty());
    let values =
        values.ok_or(format!("count should be a number up to {MAX_COUNT}, a list, or a range such as 2..=5"))?;
    let spread = values.iter().max().zip(values.iter().min()).map(|(most, least)| most - least);
    let widths = values.iter().map(|value| value.to_string().len());
    let width = widths.max().filter(|_| spread == Some(values.len() as i64 - 1)).unwrap_or(0);
    Ok(values.into_iter().map(|value| (value, format!("-{value:0width$}"))).collect())
}

fn patterns(keys: &mut Keys) -> Result<Vec<(String, regex::bytes::Regex)>> {
    let given = keys.take::<Value>("match")?.unwrap_or_default();
    let by_file = if given.is_object() {
        [(INPUT, &given[INPUT]), (ANSWER, &given[ANSWER])]
    } else {
        [(INPUT, &given), (ANSWER, &Value::Null)]
    };
    let mut patterns = Vec::new();
    for (extension, value) in by_file.into_iter().filter(|(_, value)| !value.is_null()) {
        for text in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(plain_text) {
            let built = regex::bytes::RegexBuilder::new(&text).multi_line(true).dot_matches_new_line(true).build();
            patterns.push((
                extension.to_owned(),
                built.map_err(|_| keys.error(format!("match: {text:?} is no pattern that is known here")))?,
            ));
        }
    }
    Ok(patterns)
}

/// A text gets its last newline, and settings are written as YAML.
fn yaml_text(value: &Value) -> String {
    let text = if value.is_object() { serde_saphyr::to_string(value).unwrap_or_default() } else { plain_text(value) };
    if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
}
