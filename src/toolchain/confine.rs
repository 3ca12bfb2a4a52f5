//! Keeps a compiler from the host's files, which `#include`, `#embed` and `.incbin` would otherwise reach.

pub(super) use system::{confine, is_available};

#[cfg(target_os = "linux")]
mod system {
    use crate::error::{Error, Result};
    use landlock::{
        ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, path_beneath_rules,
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

    pub(in crate::toolchain) fn confine(command: &mut Command, readable: &Path, writable: &Path) -> Result<()> {
        let ruleset = ruleset(&[readable], &[writable]);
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
    fn ruleset(readable: &[&Path], writable: &[&Path]) -> Result<Option<OwnedFd>, RulesetError> {
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(VERSION))?
            .handle_access(AccessNet::from_all(VERSION))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(VERSION) & !AccessFs::Execute))?;
        Ok(ruleset.into())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use crate::error::Result;
    use std::path::Path;
    use std::process::Command;

    pub(in crate::toolchain) fn is_available() -> bool {
        false
    }

    pub(in crate::toolchain) fn confine(_: &mut Command, _readable: &Path, _writable: &Path) -> Result<()> {
        Ok(())
    }
}
