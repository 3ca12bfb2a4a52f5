//! The pinned JDK, and the compilers that run on it.

use super::runtime::API;
use crate::model::error::{During, Error, Result};
use crate::toolchain::confine::{CompilerExit, REJECTED, SYSTEM_LIBRARIES, run_compiler};
use crate::toolchain::install::download::{Client, CondaPackage, Download};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::{Store, files_below, part_name, read_file, run_step, write_file};
use std::env::consts::{ARCH, OS};
use std::ffi::OsString;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(super) const NAME: &str = "openjdk-25.0.2";
const PACKAGE: CondaPackage = CondaPackage {
    platform: "linux-64",
    specification: "openjdk=25.0.2=h1602c4f_26",
    digest: "703aa71462f1b7b8804e1ba6f2663073c47808c693e8a912eb0ce3191ebe90fb",
};
/// A compiler runs for a second or two, so it gains nothing from the optimizing tier or from more threads.
const MACHINE_FLAGS: &[&str] = &[
    "-Xmx1g",
    "-Xss64m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:-UseContainerSupport",
    "-Xlog:disable",
    "--sun-misc-unsafe-memory-access=allow",
];
/// The sandbox gives programs the same.
const LOCALE_FLAGS: &[&str] = &["-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC"];
/// The folder that compilers write into.
pub(super) const CLASSES: &str = "classes";
const API_JAR: &str = "api.jar";
const DRIVER_JAR: &str = "driver.jar";
const STARTED_STATE: &str = "started.aot";

pub(super) const JAVAC: Driver = Driver {
    kind: "javac",
    class: "Javac",
    source: embedded!["java/tools/Javac.java"],
    jars: &[],
    flags: &["-proc:none", "-implicit:none", "-sourcepath", "", "-g:source,lines"],
    sample: embedded!["java/tools/Sample.java"],
};

pub(super) fn download() -> Result<Download> {
    if (OS, ARCH) != ("linux", "x86_64") {
        return Err(Error::Toolchain(format!("no JDK is pinned for {OS} on {ARCH}")));
    }
    Ok(Download::new(NAME, Client::Conda))
}

pub(super) fn install(store: &Store) -> Result<PathBuf> {
    let part = store.part(&download()?.part, |draft| {
        let work = store.home.scratch()?;
        let unpacked = PACKAGE.unpack(store, work.path())?.join("lib/jvm");
        for unused in ["lib/src.zip", "lib/ct.sym"].map(|name| unpacked.join(name)) {
            std::fs::remove_file(&unused).during("remove", &unused)?;
        }
        std::fs::rename(&unpacked, draft.join("jvm")).during("move", &unpacked)
    })?;
    Ok(part.join("jvm"))
}

/// One of the JDK's programs, which sees nothing of the user's environment.
pub(super) fn program(store: &Store, name: &str, work: &Path) -> Result<Command> {
    let mut command = Command::new(install(store)?.join("bin").join(name));
    command.current_dir(work).env_clear().env("LC_ALL", "C.UTF-8");
    Ok(command)
}

pub(super) fn machine(store: &Store, work: &Path) -> Result<Command> {
    let mut command = program(store, "java", work)?;
    command.args(MACHINE_FLAGS).args(LOCALE_FLAGS);
    command.args(["java.io.tmpdir", "user.home"].map(|name| format!("-D{name}={}", work.display())));
    Ok(command)
}

/// What starts a program on HotSpot, with the stack that judges usually give it.
pub(super) fn command_line(store: &Store, class_path: &[PathBuf], main_class: &str) -> Result<Vec<OsString>> {
    let flags = ["-Xss256m", "-XX:+UseSerialGC"].iter().chain(LOCALE_FLAGS).map(OsString::from);
    let start = ["-cp".into(), joined(class_path)?, main_class.into()];
    Ok([install(store)?.join("bin/java").into()].into_iter().chain(flags).chain(start).collect())
}

fn joined(class_path: &[PathBuf]) -> Result<OsString> {
    std::env::join_paths(class_path).map_err(|error| Error::Input(format!("a jar or a folder of classes: {error}")))
}

/// Compiles sources of our own into a jar.
pub(super) fn compile_jar(store: &Store, sources: &[Embedded], flags: &[OsString], jar: &Path) -> Result<()> {
    let work = store.home.scratch()?;
    sources.iter().try_for_each(|files| write_all(work.path(), files))?;
    let mut javac = program(store, "javac", work.path())?;
    javac.args(MACHINE_FLAGS.iter().map(|flag| format!("-J{flag}"))).args(["-nowarn", "-d", CLASSES]).args(flags);
    run_step("compile Java's runtime", javac.args(sources.concat().into_iter().map(|(name, _)| name)))?;
    let classes = work.path().join(CLASSES);
    pack(files_below(&classes)?.into_iter().map(|name| (classes.join(&name), name)), jar)
}

/// Writes files into a jar under the given names. They are stored as they are, since every build reads some.
pub(super) fn pack(files: impl Iterator<Item = (PathBuf, String)>, jar: &Path) -> Result<()> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, name) in files {
        let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        writer.start_file(name, options).during("write", jar)?;
        writer.write_all(&read_file(&path)?).during("write", jar)?;
    }
    write_file(jar, writer.finish().during("write", jar)?.get_ref())
}

/// A small class of ours that runs a compiler. Its arguments are the compiler's options, then `--`, then the sources.
pub(super) struct Driver {
    pub kind: &'static str,
    pub class: &'static str,
    pub source: Embedded,
    /// Those of the compiler, from the folder of all toolchains.
    pub jars: &'static [&'static str],
    pub flags: &'static [&'static str],
    /// Set-up compiles this, and keeps the classes that HotSpot loaded for it. Later builds then start much sooner.
    pub sample: Embedded,
}

impl Driver {
    fn name(&self) -> String {
        let flags = [NAME].iter().chain(MACHINE_FLAGS).chain(self.jars).chain(self.flags).copied();
        part_name(self.kind, flags.chain(texts(self.source)).chain(texts(API)))
    }

    /// HotSpot's saved state holds the paths of the jars, so it is made in a second part, once those are in place.
    pub(super) fn parts(&self) -> [String; 2] {
        [self.name(), format!("{}-started", self.name())]
    }

    /// What programs are compiled against, besides the JDK.
    pub(super) fn api(&self, store: &Store) -> PathBuf {
        store.folder.join(self.name()).join(API_JAR)
    }

    pub(super) fn install(&self, store: &Store, libraries: &[PathBuf]) -> Result<()> {
        install(store)?;
        let [jars, started] = self.parts();
        store.part(&jars, |draft| {
            store.announce(&format!("starting {}", self.kind), 0, 0);
            let class_path = ["-cp".into(), joined(&self.class_path(store))?];
            compile_jar(store, &[self.source], &class_path, &draft.join(DRIVER_JAR))?;
            compile_jar(store, &[API], &[], &draft.join(API_JAR))
        })?;
        let start = |draft: &Path| {
            let work = store.home.scratch()?;
            write_all(work.path(), self.sample)?;
            let state = format!("-XX:AOTCacheOutput={}", draft.join(STARTED_STATE).display());
            let class_path = [libraries, &[self.api(store)]].concat();
            let mut command = self.command(store, work.path(), &state, &class_path)?;
            run_step(&format!("start {}", self.kind), command.arg(self.sample[0].0))
        };
        store.part(&started, start).map(drop)
    }

    fn class_path(&self, store: &Store) -> Vec<PathBuf> {
        let own = store.folder.join(self.name()).join(DRIVER_JAR);
        self.jars.iter().map(|jar| store.folder.join(jar)).chain([own]).collect()
    }

    /// It lacks only the names of the sources.
    fn command(&self, store: &Store, work: &Path, state_flag: &str, class_path: &[PathBuf]) -> Result<Command> {
        let mut command = machine(store, work)?;
        command.arg(state_flag).arg("-cp").arg(joined(&self.class_path(store))?).arg(self.class).args(self.flags);
        command.arg("-cp").arg(joined(class_path)?).arg("-d").arg(work.join(CLASSES)).arg("--");
        Ok(command)
    }

    /// Compiles `sources` of `folder`, which lies in `work`, into [`CLASSES`] there.
    pub(super) fn run(
        &self,
        store: &Store,
        work: &Path,
        folder: &Path,
        sources: &[&str],
        class_path: &[PathBuf],
    ) -> Result<CompilerExit> {
        let [_, started] = self.parts();
        let state = format!("-XX:AOTCache={}", store.folder.join(started).join(STARTED_STATE).display());
        let mut command = self.command(store, work, &state, class_path)?;
        command.current_dir(folder).args(sources.iter().map(|name| format!("./{name}")));
        run_compiler(store, &mut command, &SYSTEM_LIBRARIES.map(PathBuf::from), work, &[REJECTED])
    }
}
