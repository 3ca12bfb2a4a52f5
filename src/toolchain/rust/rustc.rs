//! The user's own `rustc`, and the target that it is taught.

use crate::model::error::{Error, Result};
use crate::toolchain::install::{output_of, write_file};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// rustc has no such target. It finds the description in the folder that [`Rustc::aim_at_guest`] names.
pub(super) const TARGET: &str = "wasm64-wasip1";
/// For the library and for submissions alike. rustc takes a target of one's own only with the last.
pub(super) const FLAGS: &[&str] =
    &["-Cpanic=abort", "-Ccodegen-units=1", "-Ctarget-feature=+bulk-memory,+nontrapping-fptoint", "-Zunstable-options"];

pub(super) struct Rustc {
    pub version: String,
    pub sysroot: PathBuf,
    pub has_own_linker: bool,
}

impl Rustc {
    /// rustup would obey a file in the current folder, which may be a submission's. So it is asked from the root.
    pub(super) fn find() -> Result<&'static Rustc> {
        static FOUND: LazyLock<Option<Rustc>> = LazyLock::new(|| {
            let ask = |question| output_of("ask rustc", Command::new("rustc").arg(question).current_dir("/")).ok();
            let linker = Path::new(&ask("--print=target-libdir")?).with_file_name("bin").join("rust-lld");
            // A link to the system's linker does not count: its version is not in the toolchain id.
            let linker = linker.with_extension(std::env::consts::EXE_EXTENSION).symlink_metadata();
            let has_own_linker = linker.is_ok_and(|linker| linker.is_file());
            Some(Rustc { version: ask("--version")?, sysroot: ask("--print=sysroot")?.into(), has_own_linker })
        });
        FOUND.as_ref().ok_or_else(|| Error::Toolchain("rustc and cargo are needed for Rust: install them".into()))
    }

    pub(super) fn release(&self) -> &str {
        self.version.split(' ').nth(1).unwrap_or_default()
    }

    pub(super) fn path(&self) -> PathBuf {
        self.sysroot.join("bin/rustc").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// Adds the target to a command of rustc's or cargo's. `folder` holds its description.
    pub(super) fn aim_at_guest<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
        command.env("RUSTC_BOOTSTRAP", "1").env("RUST_TARGET_PATH", folder).args(["--target", TARGET])
    }

    /// The format of a description changes between versions, so ours is made from two of this rustc's own.
    pub(super) fn describe_target(&self, folder: &Path) -> Result<()> {
        let bare = self.description_of("wasm64-unknown-unknown")?;
        let mut target = self.description_of("wasm32-wasip1")?;
        for key in ["arch", "data-layout", "target-pointer-width"] {
            target[key] = bare[key].clone();
        }
        target["llvm-target"] = TARGET.into();
        // Without shared memory, LLVM would give all threads the same variables. The library then uses libc's keys.
        target["has-thread-local"] = false.into();
        write_file(&folder.join(format!("{TARGET}.json")), target.to_string().as_bytes())
    }

    fn description_of(&self, target: &str) -> Result<Value> {
        let mut command = Command::new(self.path());
        command.env("RUSTC_BOOTSTRAP", "1").args([
            "-Zunstable-options",
            "--print=target-spec-json",
            "--target",
            target,
        ]);
        serde_json::from_str(&output_of("ask rustc", &mut command)?)
            .map_err(|error| Error::Toolchain(format!("rustc's description of {target} cannot be read: {error}")))
    }
}
