//! The folders of a Kattis package that hold the jury's own programs.

use super::kattis_manifest::Manifest;
use crate::judge::check::helper::Helper;
use crate::judge::package::{Package, strip_extension};
use crate::judge::problem::Problem;
use crate::model::error::Result;
use crate::toolchain::is_header;

/// What lies beside programs, and is none.
const OTHER_FILES: &[&str] = &["md", "txt", "yaml", "json", "o", "exe", "class", "pyc", "in", "ans"];

pub(super) fn whole_folder(package: &Package, folder: &str, manifest: &Manifest) -> Option<Helper> {
    let files = Some(package.folder(folder)).filter(|files| !files.is_empty())?;
    Some(Helper::new(folder, manifest.with_constants(files)).in_kattis_package())
}

/// The names of the files and folders that are each a program.
fn programs(files: &Package) -> Vec<String> {
    let is_source = |name: &str| {
        name.contains('.') && !is_header(name) && OTHER_FILES.iter().all(|it| strip_extension(name, it).is_none())
    };
    files.children().into_iter().filter(|name| files.has_folder(name) || is_source(name)).collect()
}

fn each_program(package: &Package, folder: &str, manifest: &Manifest) -> Result<Vec<Helper>> {
    let files = manifest.with_constants(package.folder(folder));
    let helper = |name: &String| {
        Ok(Helper { name: format!("{folder}/{name}"), ..Helper::in_package(&files, name)? }.in_kattis_package())
    };
    programs(&files).iter().map(helper).collect()
}

/// Only the legacy folder may hold several. Where its files do not each have a `main`, they are one program.
pub(super) fn output_validators(package: &Package, manifest: &Manifest) -> Vec<Helper> {
    const LEGACY: &str = "output_validators";
    let files = package.folder(LEGACY);
    let names = programs(&files);
    let stands_alone =
        |name: &String| files.get(name).is_none_or(|blob| blob.text().is_ok_and(|it| it.contains("main(")));
    let has_several = names.len() > 1 && names.iter().all(stands_alone) && !package.has_folder("output_validator");
    let several = has_several.then(|| each_program(package, LEGACY, manifest).ok()).flatten();
    let one = || ["output_validator", LEGACY].iter().find_map(|folder| whole_folder(package, folder, manifest));
    several.unwrap_or_else(|| one().into_iter().collect())
}

pub(super) fn read_validators(problem: &mut Problem, package: &Package, manifest: &Manifest) -> Result<()> {
    let validation = &mut problem.validation;
    for folder in ["input_validators", "input_format_validators"] {
        validation.input_validators.extend(each_program(package, folder, manifest)?);
    }
    validation.answer_validators = each_program(package, "answer_validators", manifest)?;
    validation.expects_validator = true;
    Ok(())
}
