//! Links for a `rustc` that comes without `rust-lld`, as those of Linux distributions do.
//!
//! The C toolchain has the same linker inside it. But rustc starts a linker with `-flavor wasm`, where the C toolchain
//! wants the name of a tool. So rustc is given a second copy of this program, which makes that one change.

use crate::model::error::{During, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Makes a process this helper, and names the C toolchain's program.
const VARIABLE: &str = "FUELGAUGE_LINK_WITH";

/// Has `rustc` link with `c_compiler`, and gives the further file that it must then be allowed to run.
pub(super) fn substitute(rustc: &mut Command, c_compiler: &Path) -> Result<PathBuf> {
    let helper = std::env::current_exe().during("find", "the running executable")?;
    rustc.env(VARIABLE, c_compiler).arg("-Clinker-flavor=wasm-ld");
    rustc.arg(OsString::from_iter(["-Clinker=".as_ref(), helper.as_os_str()]));
    Ok(helper)
}

/// In a process that was started as this helper, links and exits.
pub(super) fn link_if_asked() {
    let Some(c_compiler) = std::env::var_os(VARIABLE) else { return };
    let after_flavor = std::env::args_os().skip(3);
    let linked = Command::new(c_compiler).arg("wasm-ld").args(after_flavor).status();
    std::process::exit(linked.ok().and_then(|status| status.code()).unwrap_or(1));
}
