//! What was installed together with the running executable: the packages of its wheel, or the rest of its archive.

use super::output_of;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The folder of packs, in a Python environment and in an archive alike.
pub(super) const PACKS: &str = "fuelgauge_packs";
/// The name of our wheel, as `pyproject.toml` gives it.
const DISTRIBUTION: &str = "fuelgauge-sandbox";
const SCRIPTS: &str = if cfg!(windows) { "Scripts" } else { "bin" };
/// How each installer of Python tools is asked for the folder of its environments.
const TOOL_INSTALLERS: [(&str, &[&str]); 2] =
    [("uv", &["tool", "dir"]), ("pipx", &["environment", "--value", "PIPX_LOCAL_VENVS"])];

/// The folder that the executable was installed in.
static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let executable = std::env::current_exe().ok()?;
    // Only on Unix does a link lead here. On Windows this would give a form of path that many programs cannot read.
    let executable = if cfg!(unix) { executable.canonicalize().ok()? } else { executable };
    let folder = executable.parent()?;
    let has_packs = package_folders_around(folder).any(|folder| folder.join(PACKS).is_dir());
    (!has_packs).then(|| original_of(&executable)).flatten().or(Some(folder.to_owned()))
});

/// Where links are not allowed, as is usual on Windows, uv and pipx copy a command out of its environment.
fn original_of(executable: &Path) -> Option<PathBuf> {
    let name = format!("fuelgauge{EXE_SUFFIX}");
    let size = |file: &Path| file.metadata().map(|metadata| metadata.len()).ok();
    TOOL_INSTALLERS.iter().filter(|_| executable.ends_with(&name)).find_map(|(installer, question)| {
        let environments = output_of("find a tool", Command::new(installer).args(*question).current_dir("/")).ok()?;
        let folder = Path::new(&environments).join(DISTRIBUTION).join(SCRIPTS);
        (size(&folder.join(&name)) == size(executable)).then_some(folder)
    })
}

/// Where Python's schemes of installation put packages, for commands in `scripts`. An archive has all in one folder.
fn package_folders_around(scripts: &Path) -> impl Iterator<Item = PathBuf> {
    let prefix = scripts.parent().unwrap_or(scripts);
    let libraries = std::fs::read_dir(prefix.join("lib")).into_iter().flatten().flatten();
    let of_versions = libraries.filter(|entry| entry.file_name().to_string_lossy().starts_with("python"));
    let parents = of_versions.map(|entry| entry.path()).chain([prefix.join("Lib"), prefix.to_owned()]);
    let usual = parents.flat_map(|parent| ["site-packages", "dist-packages"].map(|name| parent.join(name)));
    [scripts.to_owned(), prefix.to_owned()].into_iter().chain(usual)
}

/// The folders that may hold packages which came with the executable. Nothing in them is used without its checksum.
pub(crate) fn package_folders() -> impl Iterator<Item = PathBuf> {
    FOLDER.iter().flat_map(|folder| package_folders_around(folder))
}

/// The interpreter of the Python environment that the executable is in.
pub(super) fn own_python() -> Option<PathBuf> {
    let beside = FOLDER.as_ref()?.join(format!("python{EXE_SUFFIX}"));
    beside.is_file().then_some(beside)
}
