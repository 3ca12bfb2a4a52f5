//! The compiler: Zig's makers publish clang, lld and the sources of libc as one Python wheel.

use crate::model::digest::sha256_of_reader;
use crate::model::error::{During, Error, Result};
use crate::toolchain::install::download;
use crate::toolchain::install::{Store, write_file};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const NAME: &str = "zig-0.17.1";
const REQUIREMENT: &str = "ziglang==0.17.1";
/// Kept beside what is unpacked from it, so that an export can be checked against the pinned digest.
pub(crate) const WHEEL: &str = "compiler.whl";

const WHEEL_DIGESTS: [(&str, &str, &str); 6] = [
    ("linux", "x86_64", "ea6cc5d87b033cf0aedfbc8f9549a908cae6c50ac31f1698188fa48a74524b54"),
    ("linux", "aarch64", "b7c5f02fccd40f89b999ee16a1f5ddced56e6182370f8affe494bcf8a28cf07e"),
    ("macos", "x86_64", "4e0b4b9c02b8d0d220e9948010f860b62ff11d96abb39762eca5fa2ef3f7bc97"),
    ("macos", "aarch64", "09953b6af7f64168b915180a42774f520f92d86ef6331b28e33915c7e1f0bb23"),
    ("windows", "x86_64", "69c3dfc3aff6a297ec4017aa904782c0e450eb988982d7f675d83edce27526fb"),
    ("windows", "aarch64", "27a8da5f8eaa0e76ebbc7c2594130ed4646c1101ada2ce0aa86fe580c74154b9"),
];

/// Of the wheel's many C libraries, only these are unpacked.
const WANTED_OF_LIBC: [&str; 4] = ["wasi/", "musl/", "include/wasm-wasi-musl/", "include/generic-musl/"];

#[derive(Clone)]
pub(crate) struct Zig {
    pub folder: PathBuf,
}

impl Zig {
    pub(crate) fn install(store: &Store) -> Result<Zig> {
        let folder = store.part(NAME, |draft| {
            let scratch = store.home.scratch()?;
            let wheel = download::host_wheel(store, REQUIREMENT, wheel_digest()?, scratch.path())?;
            fs::rename(wheel, draft.join(WHEEL)).during("create", draft)?;
            unpack(store, draft)
        })?;
        Ok(Zig { folder })
    }

    /// One of the tools inside the binary, with an environment that leaves nothing to the host.
    pub(crate) fn command(&self, tool: &str, work: &Path) -> Command {
        let mut command = Command::new(self.folder.join(format!("zig{EXE_SUFFIX}")));
        command.arg(tool).current_dir(work).env_clear().env("SOURCE_DATE_EPOCH", "0");
        command.envs(["TMPDIR", "TMP", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"].map(|name| (name, work)));
        // Windows programs cannot start without it.
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
    }

    pub(crate) fn lib(&self, path: &str) -> PathBuf {
        self.folder.join("lib").join(path)
    }
}

pub(crate) fn wheel_digest() -> Result<&'static str> {
    let pinned = WHEEL_DIGESTS.iter().find(|(os, arch, _)| (*os, *arch) == (OS, ARCH));
    pinned
        .map(|(.., digest)| *digest)
        .ok_or_else(|| Error::Toolchain(format!("no compiler is pinned for {OS} on {ARCH}")))
}

/// Checks the wheel in `folder` against the pinned digest, and unpacks it there.
pub(crate) fn unpack(store: &Store, folder: &Path) -> Result<()> {
    let wheel = folder.join(WHEEL);
    let mut file = File::open(&wheel).during("read", &wheel)?;
    if sha256_of_reader(&mut file).during("read", &wheel)? != wheel_digest()? {
        return Err(Error::Toolchain("the compiler's package does not have the pinned checksum".into()));
    }
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).during("unpack", &wheel)?;
    let total = archive.len();
    for index in 0..total {
        store.announce("unpacking the compiler", index, total);
        let mut entry = archive.by_index(index).during("unpack", &wheel)?;
        let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        let Ok(name) = name.strip_prefix("ziglang") else { continue };
        if name.strip_prefix("lib/libc").is_ok_and(|rest| !WANTED_OF_LIBC.iter().any(|kept| rest.starts_with(kept))) {
            continue;
        }
        let path = folder.join(name);
        write_file(&path, b"")?;
        File::create(&path).and_then(|mut file| io::copy(&mut entry, &mut file)).during("write", &path)?;
    }
    #[cfg(unix)]
    fs::set_permissions(folder.join("zig"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .during("unpack", &wheel)?;
    Ok(())
}
