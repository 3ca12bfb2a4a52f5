//! The time limits that `verify --save` leaves beside a problem.

use super::Problem;
use crate::judge::report::LimitInForce;
use crate::model::error::{During, Error, Result};
use crate::model::files::read_at_most;
use crate::model::text::{decode, printable};
use crate::model::units::{Bytes, Fuel};
use crate::sandbox::CostModel;
use crate::toolchain::{CompileOptions, Language, Toolchain};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

const SCHEMA: u32 = 1;

/// The file beside a problem. Languages are kept by name, so that a version with fewer of them can read it.
#[derive(Serialize, Deserialize)]
pub(in crate::judge) struct SavedLimits {
    schema: u32,
    cost_model: String,
    languages: BTreeMap<String, SavedLimit>,
}

#[derive(Serialize, Deserialize)]
struct SavedLimit {
    fuel: Fuel,
    toolchain: String,
}

pub(in crate::judge) fn stale(problem: &Problem, cause: &str) -> Error {
    Error::Input(format!("{} {cause}: run `fuelgauge verify --save` again", SavedLimits::path(problem).display()))
}

impl SavedLimits {
    fn path(problem: &Problem) -> PathBuf {
        problem.path.clone().unwrap_or_default().with_file_name(format!("{}.limits.toml", problem.name))
    }

    pub(in crate::judge) fn read(problem: &Problem) -> Result<Option<Self>> {
        let path = Self::path(problem);
        if problem.path.is_none() || !path.exists() {
            return Ok(None);
        }
        match toml::from_str::<Self>(&decode(&read_at_most(&path, Bytes::mib(1))?)) {
            Ok(saved) if saved.schema <= SCHEMA => Ok(Some(saved)),
            Ok(_) => Err(stale(problem, "is from a later version of fuelgauge")),
            Err(error) => Err(stale(problem, &format!("is damaged ({})", printable(error.message())))),
        }
    }

    pub(in crate::judge) fn cost_model(&self, problem: &Problem) -> Result<CostModel> {
        self.cost_model
            .parse()
            .map_err(|_| stale(problem, &format!("is for the unknown cost model {:?}", self.cost_model)))
    }

    pub(in crate::judge) fn fuel_for(&self, language: Language, model: CostModel) -> Result<Fuel, String> {
        if self.cost_model != model.name() {
            return Err(format!("is for the cost model {:?}, not {:?}", self.cost_model, model.name()));
        }
        let saved = self.languages.get(language.name()).ok_or_else(|| format!("has no limit for {language}"))?;
        Ok(saved.fuel)
    }

    /// A language whose compiler is missing fails by itself, and needs no warning.
    pub(in crate::judge) fn toolchain_warning(&self, language: Language) -> Option<String> {
        let saved = &self.languages.get(language.name())?.toolchain;
        let current = Toolchain::id(language, &CompileOptions::default()).ok().filter(|current| current != saved)?;
        Some(format!(
            "the time limit was saved with the toolchain {saved:?}, and this is {current:?}: \
             `fuelgauge verify --save` derives it anew"
        ))
    }

    pub(in crate::judge) fn write(
        problem: &Problem,
        limits: &BTreeMap<Language, LimitInForce>,
        model: CostModel,
    ) -> Result<PathBuf> {
        let entry = |(&language, limit): (&Language, &LimitInForce)| {
            let toolchain = Toolchain::id(language, &CompileOptions::default()).ok()?;
            Some((language.name().to_owned(), SavedLimit { fuel: limit.fuel, toolchain }))
        };
        let languages = limits.iter().filter_map(entry).collect();
        let saved = SavedLimits { schema: SCHEMA, cost_model: model.name().into(), languages };
        let path = Self::path(problem);
        let text = toml::to_string(&saved).expect("limits are plain data");
        let draft = path.with_extension("draft");
        let written = std::fs::File::create(&draft).and_then(|mut file| file.write_all(text.as_bytes()));
        written.and_then(|()| std::fs::rename(&draft, &path)).during("write", &path)?;
        Ok(path)
    }
}
