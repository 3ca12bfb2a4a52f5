//! One build: sources to class files, and those to an extension of the library's module.

use super::files::{Kind, main_class_of, stem};
use super::jdk::{CLASSES, JAVAC};
use super::kotlin::{self, KOTLINC};
use super::library;
use super::translation::{Request, Translated};
use crate::model::error::{During, Result};
use crate::toolchain::Language;
use crate::toolchain::install::{Store, files_below, read_file};
use crate::toolchain::options::{CompileOptions, Optimization};
use crate::toolchain::sources::Sources;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(super) struct Built {
    /// `None` if the program was rejected.
    pub translated: Option<Translated>,
    pub diagnostics: String,
    /// All that HotSpot needs to run it.
    pub class_path: Vec<PathBuf>,
}

pub(super) fn build(
    store: &Store,
    language: Language,
    sources: &Sources,
    options: &CompileOptions,
    work: &Path,
) -> Result<Built> {
    let folder = sources.write_in(work)?;
    let classes = work.join(CLASSES);
    // kotlinc warns of a folder that does not exist.
    std::fs::create_dir(&classes).during("create", &classes)?;
    let library_jars = Vec::from_iter((language == Language::Kotlin).then(|| kotlin::standard_library(store)));
    let jars: Vec<_> = Kind::Jar.files(&sources.files).map(|(name, _)| folder.join(name)).collect();
    let given_classes = given_classes(sources);
    // Any folder above a class file may be the root of its package.
    let roots: BTreeSet<_> = given_classes.iter().flat_map(|(name, _)| Path::new(name).ancestors().skip(1)).collect();
    let own = [classes.clone()].into_iter().chain(roots.into_iter().map(|root| folder.join(root)));
    let class_path: Vec<_> = own.chain(jars.clone()).chain(library_jars.clone()).chain([JAVAC.api(store)]).collect();
    let mut built = Built { translated: None, diagnostics: String::new(), class_path };

    let is_binary = |name: &str| matches!(Kind::of(name), Some(Kind::Class | Kind::Jar));
    let units: Vec<_> = sources.units.iter().filter(|(name, _)| !is_binary(name)).collect();
    // kotlinc reads Java's sources for their declarations, and leaves compiling them to javac.
    let of_kotlinc = units.iter().filter(|_| language == Language::Kotlin).map(|(name, _)| name.as_str());
    let of_javac = units.iter().filter(|(_, language)| *language == Language::Java).map(|(name, _)| name.as_str());
    for (driver, names) in [(KOTLINC, of_kotlinc.collect::<Vec<_>>()), (JAVAC, of_javac.collect())] {
        if !names.is_empty() {
            let exit = driver.run(store, work, &folder, &names, &built.class_path)?;
            built.diagnostics += &exit.messages.replace(&format!("{}/", folder.display()), "");
            if !exit.accepted {
                return Ok(built);
            }
        }
    }

    let compiled = files_below(&classes)?.into_iter().filter(|name| Kind::of(name) == Some(Kind::Class));
    let compiled = compiled.map(|name| read_file(&classes.join(&name)).map(|bytes| (name, bytes)));
    let classes = compiled.chain(given_classes.into_iter().map(Ok)).collect::<Result<_>>()?;
    let request = Request {
        library: store.folder.join(library::name()),
        library_jars,
        classes,
        jars,
        entry: entry(sources),
        inlines: inlines(options),
    };
    match request.translate()? {
        Ok(translated) => built.translated = Some(translated),
        Err(cause) => built.diagnostics += &format!("error: {cause}\n"),
    }
    Ok(built)
}

pub(super) fn inlines(options: &CompileOptions) -> bool {
    options.optimization != Optimization::None
}

/// A class file whose source is there too may be left over from an older version of it.
fn given_classes(sources: &Sources) -> Vec<(String, Vec<u8>)> {
    let with_source = Kind::Java.files(&sources.files).chain(Kind::Kotlin.files(&sources.files));
    let with_source: BTreeSet<_> = with_source.map(|(name, _)| stem(name)).collect();
    let is_stale =
        |name: &str| name != sources.entry && stem(name).split('$').next().is_some_and(|it| with_source.contains(it));
    let classes = Kind::Class.files(&sources.files).filter(|(name, _)| !is_stale(name));
    classes.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect()
}

/// The name of the file or of the class that has `main`.
fn entry(sources: &Sources) -> String {
    let jar = sources.files.get(&sources.entry).filter(|_| Kind::of(&sources.entry) == Some(Kind::Jar));
    jar.and_then(main_class_of).unwrap_or_else(|| sources.entry.rsplit('/').next().unwrap_or_default().to_owned())
}
