//! How a package says that its test data is made.

use crate::judge::check::helper::Helper;
use crate::judge::handin::Handin;
use crate::judge::package::{Blob, Package};
use regex::bytes::Regex;
use std::collections::BTreeMap;

pub(in crate::judge) const INPUT: &str = "in";
pub(in crate::judge) const ANSWER: &str = "ans";

#[derive(Default)]
pub(in crate::judge) struct Generation {
    /// By the name that commands have for each.
    pub generators: BTreeMap<String, Helper>,
    pub recipes: Vec<Recipe>,
    /// Files that belong to no case, such as a group's settings.
    pub fixed: Vec<(String, Blob)>,
    /// The files that the package lacks, by path. They are made before it is judged.
    pub promised: BTreeMap<String, Blob>,
}

/// How the files of one case are made. Each is known by its extension.
#[derive(Clone, Default)]
pub(in crate::judge) struct Recipe {
    /// That of its case.
    pub name: String,
    /// A case that several groups include has several.
    pub places: Vec<Place>,
    pub command: Option<Command>,
    /// These take the place of what the command writes.
    pub given: BTreeMap<String, Blob>,
    /// Files that are copies of another of its files.
    pub links: BTreeMap<String, String>,
    /// Patterns that must occur in its files.
    pub patterns: Vec<(String, Regex)>,
    pub answer: AnswerSource,
}

/// Where an answer comes from that is neither given nor written by the generator.
#[derive(Clone, Default)]
pub(in crate::judge) enum AnswerSource {
    #[default]
    None,
    Empty,
    /// The first of the jury's accepted solutions that can be run here.
    Jury,
    Solution(Box<Handin>),
}

#[derive(Clone)]
pub(in crate::judge) enum Place {
    /// The path without the extension.
    Stem(String),
    Paths {
        input: String,
        answer: String,
    },
}

#[derive(Clone)]
pub(in crate::judge) struct Command {
    pub generator: String,
    /// The arguments of each attempt. The first that succeeds counts.
    pub attempts: Vec<Vec<String>>,
    /// The file that holds the input, if the generator writes those of several cases.
    pub input_file: Option<String>,
}

impl Place {
    pub(in crate::judge) fn path(&self, extension: &str) -> String {
        match self {
            Place::Stem(stem) => format!("{stem}.{extension}"),
            Place::Paths { input, .. } if extension == INPUT => input.clone(),
            Place::Paths { answer, .. } => answer.clone(),
        }
    }

    pub(in crate::judge) fn holds(&self, path: &str) -> bool {
        match self {
            Place::Stem(stem) => path.strip_prefix(stem.as_str()).is_some_and(|rest| rest.starts_with('.')),
            Place::Paths { input, answer } => path == input || path == answer,
        }
    }
}

impl Generation {
    /// `package` with the files that it lacks. Those that a program must make are only promised.
    pub(super) fn complete(&mut self, package: &Package) -> Package {
        let mut added = self.fixed.clone();
        for recipe in &self.recipes {
            let mut files = recipe.given.clone();
            let awaited = [(INPUT, recipe.command.is_some()), (ANSWER, !matches!(recipe.answer, AnswerSource::None))];
            for (extension, _) in awaited.into_iter().filter(|(_, is_awaited)| *is_awaited) {
                files.entry(extension.to_owned()).or_insert_with(Blob::promised);
            }
            for place in &recipe.places {
                added.extend(files.iter().map(|(extension, blob)| (place.path(extension), blob.clone())));
            }
        }
        added.retain(|(path, _)| package.get(path).is_none());
        self.promised = added.iter().filter(|(_, blob)| blob.is_awaited()).cloned().collect();
        package.with(added)
    }
}
