//! The compiler: Zig's makers publish clang, lld and the sources of libc as one Python wheel.

use crate::model::digest::sha256_of_reader;
use crate::model::error::{During, Error, Result};
use crate::toolchain::install::download::{self, Client, Download};
use crate::toolchain::install::{Store, digest_of_folder, files_below, surroundings, write_from};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const NAME: &str = "zig-0.17.1";
const REQUIREMENT: &str = "ziglang==0.17.1";
const PACKAGE: &str = "ziglang";
/// Kept beside what is unpacked from it, so that an export can be checked against the pinned digest.
pub(crate) const WHEEL: &str = "compiler.whl";

pub(crate) struct Pin {
    host: (&'static str, &'static str),
    pub wheel_digest: &'static str,
    /// Of the files that [`is_wanted`], for a wheel that an installer has already unpacked.
    folder_digest: &'static str,
}

static PINS: [Pin; 6] = [
    Pin {
        host: ("linux", "x86_64"),
        wheel_digest: "ea6cc5d87b033cf0aedfbc8f9549a908cae6c50ac31f1698188fa48a74524b54",
        folder_digest: "41433365909cca3745f8a486f8d292fb9ac312040babc6c6f0f98592f251aca2",
    },
    Pin {
        host: ("linux", "aarch64"),
        wheel_digest: "b7c5f02fccd40f89b999ee16a1f5ddced56e6182370f8affe494bcf8a28cf07e",
        folder_digest: "e485207715399790de9e095339bc686575065f948b5fb7daf0c051c4d605cced",
    },
    Pin {
        host: ("macos", "x86_64"),
        wheel_digest: "4e0b4b9c02b8d0d220e9948010f860b62ff11d96abb39762eca5fa2ef3f7bc97",
        folder_digest: "14ec8dcd150dec250c00ce4c0c80ba194d000fc945be28fa4e91cf08ffccf1ef",
    },
    Pin {
        host: ("macos", "aarch64"),
        wheel_digest: "09953b6af7f64168b915180a42774f520f92d86ef6331b28e33915c7e1f0bb23",
        folder_digest: "e77016f673db29794c95002d6cd40d71211c7b7c1829b2542bd0ea43b69d5131",
    },
    Pin {
        host: ("windows", "x86_64"),
        wheel_digest: "69c3dfc3aff6a297ec4017aa904782c0e450eb988982d7f675d83edce27526fb",
        folder_digest: "99d4e2bb5ea505f6d456f983d425ba0f212c0abf46af6e34436da98b98eff576",
    },
    Pin {
        host: ("windows", "aarch64"),
        wheel_digest: "27a8da5f8eaa0e76ebbc7c2594130ed4646c1101ada2ce0aa86fe580c74154b9",
        folder_digest: "88c3650123e197d07cc32fba6ff05bcd004b2080a0792752f5eb922b24b6666c",
    },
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
            if let Some(package) = installed_package() {
                return copy_from(store, &package, draft);
            }
            let scratch = store.home.scratch()?;
            fs::rename(wheel(store, scratch.path())?, draft.join(WHEEL)).during("create", draft)?;
            unpack(store, draft)
        })?;
        Ok(Zig { folder })
    }

    /// One of the tools inside the binary, with an environment that leaves nothing to the host.
    pub(crate) fn command(&self, tool: &str, work: &Path) -> Command {
        let mut command = Command::new(self.program());
        command.arg(tool).current_dir(work).env_clear().env("SOURCE_DATE_EPOCH", "0");
        command.envs(["TMPDIR", "TMP", "ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"].map(|name| (name, work)));
        // Windows programs cannot start without it.
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
    }

    pub(crate) fn program(&self) -> PathBuf {
        program_in(&self.folder)
    }

    pub(crate) fn lib(&self, path: &str) -> PathBuf {
        self.folder.join("lib").join(path)
    }
}

pub(crate) fn pin() -> Result<&'static Pin> {
    let pinned = PINS.iter().find(|pin| pin.host == (OS, ARCH));
    pinned.ok_or_else(|| Error::Toolchain(format!("no compiler is pinned for {OS} on {ARCH}")))
}

pub(crate) fn download() -> Result<Download> {
    pin().map(|_| Download::new(NAME, Client::Pip))
}

pub(crate) fn origin() -> String {
    format!("the wheel {REQUIREMENT}, which holds these sources")
}

/// The package's folder, if it was installed as a dependency of our own wheel.
pub(crate) fn installed_package() -> Option<PathBuf> {
    let record = format!("{}.dist-info", REQUIREMENT.replace("==", "-"));
    let holder = surroundings::package_folders().find(|folder| folder.join(&record).is_dir())?;
    Some(holder.join(PACKAGE))
}

/// The wheel that the compiler was unpacked from, or else a new download in `work`.
pub(crate) fn wheel(store: &Store, work: &Path) -> Result<PathBuf> {
    let kept = store.folder.join(NAME).join(WHEEL);
    if kept.is_file() { Ok(kept) } else { download::host_wheel(store, REQUIREMENT, &[pin()?.wheel_digest], work) }
}

/// `name` starts from the package's folder.
fn is_wanted(name: &Path) -> bool {
    if let Ok(in_libc) = name.strip_prefix("lib/libc") {
        return WANTED_OF_LIBC.iter().any(|kept| in_libc.starts_with(kept));
    }
    let is_left_by_python = name.iter().any(|part| part == "__pycache__");
    !is_left_by_python && ["zig", "zig.exe", "LICENSE", "lib"].iter().any(|kept| name.starts_with(kept))
}

/// The compiler is copied, since a module records its paths, and the home may outlive the Python environment.
fn copy_from(store: &Store, package: &Path, folder: &Path) -> Result<()> {
    let names: Vec<_> = files_below(package)?.into_iter().filter(|name| is_wanted(name.as_ref())).collect();
    for (index, name) in names.iter().enumerate() {
        store.announce("copying the compiler", index, names.len());
        let original = package.join(name);
        write_from(File::open(&original).during("read", &original)?, &folder.join(name))?;
    }
    if digest_of_folder(folder)? != pin()?.folder_digest {
        let package = package.display();
        return Err(Error::Toolchain(format!("{package} does not have the pinned checksum: reinstall {REQUIREMENT}")));
    }
    make_executable(folder)
}

/// Checks the wheel in `folder` against the pinned digest, and unpacks it there.
pub(crate) fn unpack(store: &Store, folder: &Path) -> Result<()> {
    let wheel = folder.join(WHEEL);
    let mut file = File::open(&wheel).during("read", &wheel)?;
    let digest = sha256_of_reader(&mut file).during("read", &wheel)?;
    download::check("the compiler's package", digest == pin()?.wheel_digest)?;
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).during("unpack", &wheel)?;
    let total = archive.len();
    for index in 0..total {
        store.announce("unpacking the compiler", index, total);
        let entry = archive.by_index(index).during("unpack", &wheel)?;
        let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        if let Some(name) = name.strip_prefix(PACKAGE).ok().filter(|name| is_wanted(name)) {
            write_from(entry, &folder.join(name))?;
        }
    }
    make_executable(folder)
}

fn make_executable(folder: &Path) -> Result<()> {
    let program = program_in(folder);
    let permissions = fs::metadata(&program).during("inspect", &program)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        fs::Permissions::from_mode(permissions.mode() | 0o111)
    };
    fs::set_permissions(&program, permissions).during("set up", &program)
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("zig{EXE_SUFFIX}"))
}
