//! The guest's C++ library: GCC's own, built from its source release.

use super::driver::Driver;
use super::libc;
use crate::model::digest::fingerprint;
use crate::model::error::{During, Result};
use crate::toolchain::install::download::{self, Client, Download, Release};
use crate::toolchain::install::embedded::{Embedded, embedded, texts, write_all};
use crate::toolchain::install::pack::{Credit, Pack};
use crate::toolchain::install::recipe::{Recipe, globs};
use crate::toolchain::install::{Store, part_name, write_file};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

pub(super) const ARCHIVE: &str = "libstdc++.a";

const GCC: Release = Release {
    name: "GCC's library",
    address: "https://ftp.gnu.org/gnu/gcc/gcc-16.2.0/gcc-16.2.0.tar.xz",
    in_debian: "pool/main/g/gcc-16/gcc-16_16.2.0.orig.tar.gz",
};
const USED_FILES: &[&str] = &[
    "libstdc++-v3/{include,src,libsupc++}/**",
    "libstdc++-v3/config/{allocator,cpu/generic,io,locale/generic,os/generic}/**",
    "libgcc/{gthr,gthr-posix,unwind-pe}.h",
    "libiberty/cp-demangle.{c,h}",
    "include/{ansidecl,demangle,libiberty}.h",
];
/// Debian repacks GCC's archive, so what is pinned is the names and contents of the used files.
const USED_FILES_DIGEST: &str = "029b834ae9ccd97bddca804293a681aa5df96be4ed2f7eb7690e7f07eefee02a";
const LICENSES: &[&str] = &["COPYING", "COPYING3", "COPYING.RUNTIME"];
/// Far more than the used files take. It bounds what an archive that is not the right one can cost.
const MAX_USED_BYTES: u64 = 64 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

const RECIPE: &str = include_str!("../../../guests/runtime/libstdcxx/recipe.toml");
const OWN_SOURCES: Embedded = embedded![
    "libstdcxx/locales.h",
    "libstdcxx/short_cuts.cpp",
    "libstdcxx/unwinder.cpp",
    "libstdcxx/wide_streams.cpp"
];
const OWN_HEADERS: Embedded = embedded![
    "libstdcxx/include/bits/guest_config.h",
    "libstdcxx/include/fuelgauge/rare_facets.h",
    "libstdcxx/include/fuelgauge/short_cuts.h",
];

pub(in crate::toolchain) fn name() -> String {
    let below = libc::name();
    let own = texts(OWN_SOURCES).chain(texts(OWN_HEADERS));
    part_name("libstdcxx", [&below, USED_FILES_DIGEST, RECIPE].into_iter().chain(own))
}

/// The folder with the library and its `include` folder.
pub(super) fn install(store: &Store, for_c: &Driver) -> Result<PathBuf> {
    store.part(&name(), |draft| build(store, for_c, draft))
}

pub(in crate::toolchain) fn download() -> Download {
    Download::new(name(), Client::AptOrCurl)
}

pub(super) fn credit(pack: &mut Pack<'_>) -> Result<()> {
    let store = pack.store;
    let licenses = &[LICENSES, &["libstdc++-v3/**/LICENSE*"]].concat();
    pack.credit(Credit { name: "libstdc++", origin: GCC.origin(), licenses }, |work| source(store, work))
}

fn build(store: &Store, for_c: &Driver, draft: &Path) -> Result<()> {
    let scratch = store.home.scratch()?;
    let upstream = source(store, scratch.path())?;
    let work = scratch.path().join("work");
    let recipe = Recipe::parse(RECIPE);
    recipe.stage(&upstream, &work)?;
    write_all(&work, OWN_SOURCES)?;
    for (name, text) in OWN_HEADERS {
        write_file(&work.join(name.trim_start_matches("libstdcxx/")), text.as_bytes())?;
    }
    let objects =
        for_c.with_include("include").compile_all(store, "building libstdc++", &work, &recipe.units(&work)?)?;
    for_c.archive(&work, &objects, &draft.join(ARCHIVE))?;
    fs::rename(work.join("include"), draft.join("include")).during("move", &work)
}

/// Unpacks the used files and the licences into a new folder in `work`, once the digest has been checked.
fn source(store: &Store, work: &Path) -> Result<PathBuf> {
    let archive = &GCC.download(store, work)?;
    store.announce("unpacking GCC's library", 0, 0);
    let files = File::open(archive).and_then(|file| read_release(BufReader::new(file))).during("unpack", archive)?;
    let used = files.iter().filter(|(name, _)| !LICENSES.contains(&name.as_str()));
    let digest = fingerprint(used.flat_map(|(name, content)| [name.as_bytes(), content]));
    download::check(GCC.name, digest == USED_FILES_DIGEST)?;
    let folder = work.join("gcc");
    files.iter().try_for_each(|(name, content)| write_file(&folder.join(name), content)).map(|()| folder)
}

/// GCC releases a `.tar.xz`. Debian puts one inside a `.tar.gz`.
fn read_release(mut archive: impl io::BufRead) -> io::Result<BTreeMap<String, Vec<u8>>> {
    if !archive.fill_buf()?.starts_with(&GZIP_MAGIC) {
        return read_used_files(archive);
    }
    for entry in tar::Archive::new(flate2::bufread::GzDecoder::new(archive)).entries()? {
        let entry = entry?;
        if globs(&["*/gcc-*.tar.xz"]).is_match(entry.path()?) {
            return read_used_files(BufReader::new(entry));
        }
    }
    Ok(BTreeMap::new())
}

fn read_used_files(compressed: impl Read) -> io::Result<BTreeMap<String, Vec<u8>>> {
    let used = globs(&[USED_FILES, LICENSES].concat());
    let mut files = BTreeMap::new();
    let mut room = MAX_USED_BYTES;
    for entry in tar::Archive::new(lzma_rust2::XzReader::new(compressed, true)).entries()? {
        let entry = entry?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = path.split_once('/').map_or("", |(_top_folder, name)| name);
        if entry.header().entry_type().is_file() && used.is_match(name) {
            let content = files.entry(name.to_owned()).or_default();
            room -= entry.take(room).read_to_end(content)? as u64;
        }
    }
    Ok(files)
}
