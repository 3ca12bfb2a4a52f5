//! The folder that holds toolchains and caches.

use crate::model::error::{During, Error, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// No live job keeps a scratch folder this long, so an older one was left by a killed process.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Where toolchains and caches live. Any number of processes of one user may share it.
#[derive(Clone, Debug)]
pub struct Home {
    root: PathBuf,
}

impl Home {
    /// `FUELGAUGE_HOME` if it is set, or else `fuelgauge` in the user's cache folder.
    pub fn from_env() -> Result<Self> {
        let chosen = std::env::var_os("FUELGAUGE_HOME").filter(|path| !path.is_empty());
        let root = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("fuelgauge")));
        Home::at(root.ok_or_else(|| Error::Input("this user has no cache folder: set FUELGAUGE_HOME".into()))?)
    }

    /// A home in `folder`, which is made if it is missing.
    pub fn at(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).during("create", folder)?;
        Ok(Home { root: std::path::absolute(folder).during("find", folder)? })
    }

    /// The home's folder.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// A folder that only this user can reach, since native code is loaded from it.
    pub(crate) fn private_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(name);
        fs::create_dir_all(&folder).during("create", &folder)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt};
            let metadata = fs::metadata(&folder).during("inspect", &folder)?;
            if metadata.uid() != rustix::process::geteuid().as_raw() {
                return Err(Error::Input(format!(
                    "{} belongs to another user: set FUELGAUGE_HOME to a folder of your own",
                    folder.display()
                )));
            }
            if metadata.mode() & 0o077 != 0 {
                fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).during("protect", &folder)?;
            }
        }
        Ok(folder)
    }

    /// An empty folder on the home's file system, removed when dropped.
    pub(crate) fn scratch(&self) -> Result<TempDir> {
        let parent = self.private_folder("scratch")?;
        for entry in fs::read_dir(&parent).during("list", &parent)?.flatten() {
            let age = entry.metadata().and_then(|metadata| metadata.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > ABANDONED_AFTER) {
                // Another process may be sweeping too.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        TempDir::new_in(&parent).during("create a folder in", &parent)
    }
}

/// Whether nobody but this user can have written the file.
pub(crate) fn is_private(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & 0o022 != 0 {
            return false;
        }
    }
    metadata.is_file()
}
