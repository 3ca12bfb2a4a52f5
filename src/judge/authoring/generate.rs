//! Writes a package's test data into its folder.

use super::validate::{Findings, Validators};
use crate::host::parallel;
use crate::judge::grade::Judge;
use crate::judge::grade::case_data::{MAX_DATA, read_data};
use crate::judge::grade::data_maker::{CaseFiles, DataMaker};
use crate::judge::package::Blob;
use crate::judge::problem::Problem;
use crate::judge::problem::generation::{ANSWER, INPUT, Recipe};
use crate::judge::report::SCHEMA;
use crate::model::digest::sha256;
use crate::model::error::{During, Error, Result};
use crate::model::text::{decode, printable};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// Lists the digest of each file that was generated, so that those can be told from the author's own.
const RECORD: &str = ".generated.json";

/// Which of a package's files [`Judge::generate`] may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Writing {
    /// None. Each file that is missing or differs is a fault.
    Nothing,
    /// Those that are missing, and those that it wrote itself.
    #[default]
    OwnFiles,
    /// Every file that the package has a recipe for.
    AllFiles,
}

/// What became of a package's data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GenerateReport {
    /// The version of this format.
    pub schema: u32,
    /// The problem's name.
    pub problem: String,
    /// The paths in the package of the files that are new or have changed.
    pub written: Vec<String>,
    /// Files that were once generated, and have no recipe now.
    pub removed: Vec<String>,
    /// The number of files that were as they should be.
    pub unchanged: usize,
    /// The cases that could not be made or are not valid, and the files that differ but were not written.
    pub faults: Vec<String>,
    /// What was passed over.
    pub notes: Vec<String>,
}

struct Folder<'a> {
    problem: &'a Problem,
    root: PathBuf,
    writing: Writing,
    record: BTreeMap<String, String>,
    report: GenerateReport,
}

impl Judge<'_> {
    /// Makes a package's data by its `generators.yaml` or its Polygon script, validates it, and writes what has
    /// changed.
    pub fn generate(&self, problem: &Problem, writing: Writing) -> Result<GenerateReport> {
        let refuse = |cause: &str| Error::Input(format!("problem {:?}: {cause}", problem.name));
        let generation = &problem.generation;
        if generation.recipes.is_empty() {
            let cause = problem.notes.iter().find(|note| note.starts_with("generators/"));
            return Err(refuse(
                cause.map_or("there is no generators/generators.yaml with cases, and no Polygon script", |it| it),
            ));
        }
        let mut folder = Folder::open(problem, writing).map_err(|error| refuse(&error.to_string()))?;
        let schedule = self.build_helpers(problem)?.map_err(|fault| refuse(&fault))?;
        let mut findings = Findings { notes: problem.notes.clone(), ..Findings::default() };
        let validators = Validators::build(self, problem, &schedule, &mut findings);
        let maker = DataMaker::new(self, &schedule);
        let mut done = 0;
        // Cases are made a few at a time, since all of them may not fit in memory.
        for recipes in generation.recipes.chunks(self.jobs.get().saturating_mul(2)) {
            for (recipe, made) in
                recipes.iter().zip(parallel::map(self.jobs, recipes, |_, it| make(problem, &maker, &validators, it)))
            {
                match made {
                    Ok(files) => folder.put_case(recipe, &files)?,
                    Err(error) => findings.add(&recipe.name, Err(error))?,
                }
            }
            done += recipes.len() as u64;
            (self.observer)(done, generation.recipes.len() as u64);
        }
        generation.fixed.iter().try_for_each(|(path, blob)| folder.put(path, &blob.read(MAX_DATA)?))?;
        folder.finish(findings)
    }
}

fn make(problem: &Problem, maker: &DataMaker<'_>, validators: &Validators<'_>, recipe: &Recipe) -> Result<CaseFiles> {
    let mut files = maker.without_answer(recipe)?;
    let case = maker.case_of(recipe);
    let must_be_valid = !recipe.name.starts_with("invalid_");
    let clean = |content: &Vec<u8>| read_data(problem, &Blob::in_memory(content.as_slice())).map(|(clean, _)| clean);
    let input = files.get(INPUT).filter(|_| must_be_valid).map(clean).transpose()?;
    let validate = |answer: Option<&[u8]>| match &input {
        Some(input) if let Some(objection) = validators.objection(&case, input, answer)? => {
            Err(Error::Input(objection))
        }
        _ => Ok(()),
    };
    validate(None)?;
    maker.add_answer(recipe, &mut files)?;
    files.get(ANSWER).map_or(Ok(()), |answer| validate(Some(&clean(answer)?)))?;
    Ok(files)
}

/// A note on the inputs in a package that its generators would not make.
pub(super) fn outdated_inputs(judge: &Judge<'_>, problem: &Problem, maker: &DataMaker<'_>) -> Option<String> {
    let differs = |recipe: &Recipe| {
        let Some(saved) = problem.package.get(&recipe.places[0].path(INPUT)) else { return Ok(false) };
        let made = maker.without_answer(recipe)?;
        Ok::<_, Error>(made.get(INPUT).is_some_and(|made| !is_same(problem, INPUT, saved, made)))
    };
    let recipes = &problem.generation.recipes;
    let results = parallel::map(judge.jobs, recipes, |_, recipe| differs(recipe));
    let count = results.iter().filter(|result| !matches!(result, Ok(false))).count();
    recipes.iter().zip(results).find_map(|(recipe, result)| match result {
        Ok(false) => None,
        Ok(true) => {
            Some(format!("{count} of the inputs, first {}, are not what `fuelgauge generate` makes", recipe.name))
        }
        Err(error) => Some(format!("{} could not be generated for comparison: {error}", recipe.name)),
    })
}

/// Settings are the same in any layout, and data with any line ends.
fn is_same(problem: &Problem, path: &str, saved: &Blob, made: &[u8]) -> bool {
    let Ok((clean, as_saved)) = read_data(problem, saved) else { return false };
    let settings = |text: &[u8]| serde_saphyr::from_str::<serde_json::Value>(&decode(text)).ok();
    as_saved.as_ref().unwrap_or(&clean) == made
        || (clean == made && !path.contains("/invalid_"))
        || (path.ends_with(".yaml") && settings(&clean).is_some_and(|saved| Some(saved) == settings(made)))
}

impl<'a> Folder<'a> {
    fn open(problem: &'a Problem, writing: Writing) -> Result<Self> {
        let root = problem.path.clone().unwrap_or_default();
        if writing != Writing::Nothing && !["problem.xml", "generators"].iter().any(|it| root.join(it).exists()) {
            return Err(Error::Input(
                "data is written only into the package's own folder; `judge` and `verify` need none".into(),
            ));
        }
        let record = fs::read(root.join(RECORD)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let report = GenerateReport {
            schema: SCHEMA,
            problem: problem.name.clone(),
            written: Vec::new(),
            removed: Vec::new(),
            unchanged: 0,
            faults: Vec::new(),
            notes: Vec::new(),
        };
        Ok(Folder { problem, root, writing, record: record.unwrap_or_default(), report })
    }

    fn put_case(&mut self, recipe: &Recipe, files: &CaseFiles) -> Result<()> {
        let mut all =
            recipe.places.iter().flat_map(|place| files.iter().map(|(extension, it)| (place.path(extension), it)));
        all.try_for_each(|(path, content)| self.put(&path, content))
    }

    fn is_own(&self, path: &str, saved: &Blob) -> bool {
        self.record.get(path).is_some_and(|digest| saved.read(MAX_DATA).is_ok_and(|it| sha256(&it) == *digest))
    }

    fn put(&mut self, path: &str, content: &[u8]) -> Result<()> {
        let saved = self.problem.package.get(path);
        let fault = match (saved, self.writing) {
            (Some(saved), _) if is_same(self.problem, path, saved, content) => {
                self.report.unchanged += 1;
                self.record.insert(path.to_owned(), sha256(content));
                return Ok(());
            }
            (None, Writing::Nothing) => "is missing",
            (Some(_), Writing::Nothing) => "differs from what is generated",
            (Some(saved), Writing::OwnFiles) if !self.is_own(path, saved) => {
                "differs, and was not generated here; --force replaces it"
            }
            _ => {
                self.write(path, content)?;
                self.record.insert(path.to_owned(), sha256(content));
                self.report.written.push(path.to_owned());
                return Ok(());
            }
        };
        self.report.faults.push(format!("{path} {fault}"));
        Ok(())
    }

    /// A package's paths and links may not lead a write out of it.
    fn inside(&self, path: &str) -> Result<PathBuf> {
        let whole = self.root.join(path);
        let real_folder = whole.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        let root = self.root.canonicalize().during("read", &self.root)?;
        let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let is_inside = is_plain && real_folder.is_some_and(|folder| folder.starts_with(root));
        is_inside.then_some(whole).ok_or_else(|| Error::Input(format!("{} leads out of the package", printable(path))))
    }

    fn write(&self, path: &str, content: &[u8]) -> Result<()> {
        let whole = self.inside(path)?;
        whole.parent().map_or(Ok(()), fs::create_dir_all).during("create the folder of", &whole)?;
        if whole.is_symlink() {
            fs::remove_file(&whole).during("replace", &whole)?;
        }
        fs::write(&whole, content).during("write", &whole)
    }

    fn finish(mut self, findings: Findings) -> Result<GenerateReport> {
        let generation = &self.problem.generation;
        let places = generation.recipes.iter().flat_map(|recipe| &recipe.places);
        let inputs: BTreeSet<_> = places.clone().map(|place| place.path(INPUT)).collect();
        let has_recipe = |path: &str| {
            generation.fixed.iter().any(|(fixed, _)| fixed == path) || places.clone().any(|place| place.holds(path))
        };
        let left_over =
            self.problem.package.iter().filter(|(path, saved)| self.is_own(path, saved) && !has_recipe(path));
        for path in left_over.map(|(path, _)| path).collect::<Vec<_>>() {
            if self.writing == Writing::Nothing {
                self.report.faults.push(format!("{path} has no recipe now"));
            } else {
                fs::remove_file(self.inside(path)?).during("remove", path)?;
                self.record.remove(path);
                self.report.removed.push(path.to_owned());
            }
        }
        if self.writing != Writing::Nothing {
            self.write(RECORD, serde_json::to_string_pretty(&self.record).unwrap_or_default().as_bytes())?;
        }
        let mut report = self.report;
        let is_unlisted = |path: &&str| {
            path.starts_with("data/")
                && path.ends_with(".in")
                && !inputs.contains(*path)
                && !report.removed.iter().any(|it| it == path)
        };
        let unlisted: Vec<_> = self.problem.package.iter().map(|(path, _)| path).filter(is_unlisted).collect();
        report.notes = findings.notes;
        report.notes.extend(
            unlisted
                .first()
                .map(|first| format!("{} of the inputs, first {first}, have no recipe, and stay", unlisted.len())),
        );
        report.faults.splice(..0, findings.faults);
        Ok(report)
    }
}
