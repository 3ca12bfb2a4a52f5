//! Packages of pure Python: those that come with the interpreter, and those that a user names.

use super::cpython;
use crate::model::error::{During, Error, Result};
use crate::model::files::Files;
use crate::model::pattern::pattern;
use crate::model::text::printable;
use crate::model::units::Bytes;
use crate::toolchain::install::download::{self, Client, Download};
use crate::toolchain::install::pack::{Credit, Pack};
use crate::toolchain::install::{Store, part_name, write_file};
use crate::toolchain::options::CompileOptions;
use regex::Regex;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A module has room for little more beside the interpreter and the packages' bytecode.
const MAX_PACKAGE: Bytes = Bytes::mib(32);
const MAX_PACKAGES: usize = 64;

/// pytest with what it needs, `sortedcontainers`, and the rules of time zones for `zoneinfo`.
pub(super) const BUNDLED: [Wheel<'static>; 7] = [
    Wheel::pinned("pytest==9.2.0", "07acdcf88ec174f907dc01af70bf52d49b014bbab03faeeade31c96b18c2e588"),
    Wheel::pinned("iniconfig==2.3.1", "9121e2c1fdb355232495be3194c8dfe87ccc2d5dee45947b78e68f499790d7a7"),
    Wheel::pinned("packaging==26.4", "81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2"),
    Wheel::pinned("pluggy==1.7.0", "7dd7b0d8832ba3cb632c306926ded123429211b83641b35dc5c41ad2d34f9bec"),
    Wheel::pinned("pygments==2.21.1", "25abec17e464ad42ce80606a0f2f9d9097c59868e168ec41f28620c1d74f15e6"),
    Wheel::pinned("sortedcontainers==2.4.0", "a163dcaede0f1c021485e957a39245190e74249897e2ae4b2aa38595db237ee0"),
    Wheel::pinned("tzdata==2026.6", "0a10eec6e13ef16b627fabed9a5f2ba61a62b1c67f327305f4e7e412a70b4aec"),
];

static PIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\A\s*([A-Za-z0-9][A-Za-z0-9._-]{0,63})\s*==\s*([0-9][A-Za-z0-9.!+]{0,31})\s*\z"));

pub(super) struct Wheel<'a> {
    /// `NAME==VERSION`
    pub requirement: &'a str,
    pub digest: Option<&'a str>,
}

impl Wheel<'_> {
    pub(super) const fn pinned(requirement: &'static str, digest: &'static str) -> Self {
        Wheel { requirement, digest: Some(digest) }
    }

    pub(super) fn part(&self) -> String {
        part_name(&format!("wheel-{}", self.requirement.replace("==", "-")), self.digest)
    }

    pub(super) fn download(&self) -> Download {
        Download::new(self.part(), Client::Pip)
    }

    pub(super) fn credit(&self, pack: &mut Pack<'_>) -> Result<()> {
        let store = pack.store;
        let name = self.requirement.split("==").next().unwrap_or_default();
        let origin = format!("the wheel {}, SHA-256 {}", self.requirement, self.digest.unwrap_or_default());
        let licenses = &["*.dist-info/**/{LICENSE,COPYING}*"];
        pack.credit(Credit { name, origin, licenses }, |_| self.install(store))
    }

    /// The folder that it is unpacked in.
    pub(super) fn install(&self, store: &Store) -> Result<PathBuf> {
        store.part(&self.part(), |draft| {
            let work = store.home.scratch()?;
            let file = download::pure_wheel(store, self.requirement, self.digest, cpython::VERSION, work.path())?;
            self.unpack(&file, draft)
        })
    }

    fn unpack(&self, file: &Path, folder: &Path) -> Result<()> {
        let reader = BufReader::new(File::open(file).during("read", file)?);
        let mut archive = zip::ZipArchive::new(reader).during("unpack", file)?;
        let mut room = MAX_PACKAGE.0;
        for index in 0..archive.len() {
            let member = archive.by_index(index).during("unpack", file)?;
            let Some(name) = member.enclosed_name().filter(|_| member.is_file()) else { continue };
            let mut content = Vec::new();
            member.take(room + 1).read_to_end(&mut content).during("unpack", file)?;
            let too_large = || Error::Input(format!("{} is past the limit of {MAX_PACKAGE}", self.requirement));
            room = room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
            write_file(&folder.join(name), &content)?;
        }
        Ok(())
    }
}

/// The packages that a user has named, each as `NAME==VERSION` in the one spelling that PEP 503 gives its name.
pub(crate) fn pins(named: &[String]) -> Result<Vec<String>> {
    if named.len() > MAX_PACKAGES {
        return Err(Error::Input(format!("the Python packages are past the limit of {MAX_PACKAGES}")));
    }
    let mut versions = BTreeMap::new();
    for text in named {
        let (_, [name, version]) = PIN.captures(text).map(|found| found.extract()).ok_or_else(|| {
            Error::Input(format!("the Python package \"{}\" is not pinned: write it as NAME==VERSION", printable(text)))
        })?;
        let words: Vec<_> = name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
        let name = words.join("-").to_lowercase();
        if name == "numpy" {
            return Err(Error::Input("NumPy comes with the toolchain in one version, so it cannot be pinned".into()));
        }
        if versions.insert(name.clone(), version).is_some_and(|other| other != version) {
            return Err(Error::Input(format!("the Python package {name} is named with two versions")));
        }
    }
    Ok(versions.iter().map(|(name, version)| format!("{name}=={version}")).collect())
}

/// The folders of `--python-path` and the named packages, as one tree.
pub(super) fn libraries(store: &Store, options: &CompileOptions) -> Result<Files> {
    let mut folders = options.python_path.clone();
    for requirement in &pins(&options.python_packages)? {
        folders.push(Wheel { requirement, digest: None }.install(store)?);
    }
    merged(&folders)
}

/// Bytecode and machine code in the folders are for another interpreter.
pub(super) fn merged(folders: &[PathBuf]) -> Result<Files> {
    let mut files = Files::new();
    for folder in folders {
        if !folder.is_dir() {
            return Err(Error::Input(format!("the Python path {} is not a folder", folder.display())));
        }
        let is_foreign = |name: &str| ["__pycache__", ".pyc", ".so", ".pyd"].iter().any(|end| name.ends_with(end));
        let mut own = Files::new();
        own.insert_tree(".", folder, |name| !crate::model::files::is_clutter(name) && !is_foreign(name))?;
        for (name, content) in own.shared() {
            if files.get(name).is_none() {
                files.insert_shared(name, content.clone())?;
            }
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pins_of(named: &[&str]) -> Result<Vec<String>, String> {
        pins(&named.iter().map(|&text| text.to_owned()).collect::<Vec<_>>()).map_err(|error| error.to_string())
    }

    #[test]
    fn pins_have_one_spelling_and_one_order() {
        let named = [" Typing_Extensions == 4.12.2", "attrs==24.2.0", "typing.extensions==4.12.2"];
        assert_eq!(pins_of(&named).unwrap(), ["attrs==24.2.0", "typing-extensions==4.12.2"]);
    }

    #[test]
    fn what_is_not_one_exact_version_is_refused() {
        for text in ["attrs", "attrs>=24", "attrs==24.*", "--index-url==1", "a==1 --pre", "a==1\n-e .", "../a==1", ""] {
            assert!(pins_of(&[text]).unwrap_err().contains("is not pinned"), "{text}");
        }
        assert!(pins_of(&["attrs==1", "Attrs==2"]).unwrap_err().contains("two versions"));
    }
}
