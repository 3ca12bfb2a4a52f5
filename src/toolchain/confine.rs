//! Keeps a compiler from the host's files, which `#include`, `#embed` and `.incbin` would otherwise reach.

pub(super) use system::is_available;

use super::host_faults;
use super::install::Store;
use crate::host::child::{self, Bounds};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::units::Bytes;
use crate::sandbox::{LIBRARY_PREFIX, MAX_MODULE};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub(super) const BOUNDS: Bounds =
    Bounds { cpu_time: Duration::from_secs(60), memory: Bytes::gib(2), file_size: MAX_MODULE };

/// The exit code by which a tool of our own rejects a source.
pub(super) const REJECTED: i32 = 65;
/// What a compiler that is linked dynamically must read.
pub(super) const SYSTEM_LIBRARIES: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"];

pub(super) struct CompilerExit {
    pub accepted: bool,
    pub messages: String,
}

/// Runs a compiler that may read the toolchains and `readable`, and write in `work`. It rejects a source by exiting
/// with one of `rejections`, and any other failure is the tool's.
pub(super) fn run_compiler(
    store: &Store,
    command: &mut Command,
    readable: &[PathBuf],
    work: &Path,
    rejections: &[i32],
) -> Result<CompilerExit> {
    let readable: Vec<_> = readable.iter().chain([&store.folder]).map(PathBuf::as_path).collect();
    system::confine(command, &readable, work)?;
    let ended = child::run(command.stdin(Stdio::null()), BOUNDS, child::Captured::Both)?;
    if !ended.status.code().is_some_and(|code| code == 0 || rejections.contains(&code)) {
        return Err(crashed(&ended.messages));
    }
    let messages = ended.messages.replace(&*store.folder.to_string_lossy(), LIBRARY_PREFIX);
    let plain =
        |line: &str| line.trim_start_matches("./").replacen("In file included from ./", "In file included from ", 1);
    Ok(CompilerExit { accepted: ended.status.success(), messages: messages.split_inclusive('\n').map(plain).collect() })
}

/// For a compiler that failed without judging the source.
pub(super) fn crashed(messages: &str) -> Error {
    let named = host_faults::named_in(messages, &Files::new()).filter(|_| !messages.trim().is_empty());
    named.unwrap_or_else(|| {
        Error::Host(format!("the compiler crashed, was killed or passed its limits, which are {BOUNDS}"))
    })
}

#[cfg(target_os = "linux")]
mod system {
    use crate::model::error::{Error, Result};
    use landlock::{
        ABI, Access, AccessFs, AccessNet, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
    };
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    /// An older kernel enforces the part of this that it knows.
    const VERSION: ABI = ABI::V5;

    pub(in crate::toolchain) fn is_available() -> bool {
        matches!(ruleset(&[], &[]), Ok(Some(_)))
    }

    pub(in crate::toolchain) fn confine(command: &mut Command, readable: &[&Path], writable: &Path) -> Result<()> {
        let ruleset = ruleset(readable, &[writable]);
        let Some(ruleset) = ruleset.map_err(|error| Error::Host(format!("cannot confine the compiler: {error}")))?
        else {
            return Ok(());
        };
        let restrict = move || {
            // SAFETY: both calls take integers only.
            let failed = unsafe {
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
                    || libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) != 0
            };
            if failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
        };
        // SAFETY: the closure makes system calls only. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(restrict) };
        Ok(())
    }

    /// `None` where the kernel has no Landlock.
    fn ruleset(readable: &[&Path], writable: &[&Path]) -> Result<Option<OwnedFd>, Box<dyn std::error::Error>> {
        let grants: [(&[&Path], BitFlags<AccessFs>); 3] = [
            (readable, AccessFs::from_read(VERSION)),
            // rustc gives its linker this as input.
            (&[Path::new("/dev/null")], AccessFs::ReadFile | AccessFs::WriteFile),
            (writable, AccessFs::from_all(VERSION) & !AccessFs::Execute),
        ];
        let handled = Ruleset::default().handle_access(AccessFs::from_all(VERSION))?;
        let mut ruleset = handled.handle_access(AccessNet::from_all(VERSION))?.create()?;
        for (paths, access) in grants {
            for path in paths.iter().filter(|path| path.exists()) {
                // The library passes over a path that it cannot open, and the compiler would then blame the source.
                let rule = path_beneath_rules([path], access).next();
                ruleset = ruleset.add_rule(rule.ok_or_else(|| format!("cannot open {}", path.display()))??)?;
            }
        }
        Ok(ruleset.into())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use crate::model::error::Result;
    use std::path::Path;
    use std::process::Command;

    pub(in crate::toolchain) fn is_available() -> bool {
        false
    }

    pub(in crate::toolchain) fn confine(_: &mut Command, _readable: &[&Path], _writable: &Path) -> Result<()> {
        Ok(())
    }
}
