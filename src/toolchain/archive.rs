//! Carries installed toolchains to another machine, as one zip file.
//!
//! It holds `PART/FILE` for what is built for the guest, and the C compiler's wheel under its digest. Only parts that
//! this version expects are read, and native code only from a wheel with the pinned checksum.

use super::Language;
use super::clang::zig;
use super::install::{Store, files_below, write_file};
use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MAX_PART: Bytes = Bytes::mib(512);

type Archive = ZipArchive<BufReader<File>>;

fn wheel_member() -> Result<String> {
    Ok(format!("{}/{}.whl", zig::NAME, zig::wheel_digest()?))
}

/// The parts that suit any host.
fn portable(language: Language) -> Result<Vec<String>> {
    let is_native = |part: &str| part == zig::NAME || language.facts().host_parts.iter().any(|it| part.starts_with(it));
    Ok(language.compiler().parts()?.into_iter().filter(|part| !is_native(part)).collect())
}

fn additions(language: Language) -> impl Iterator<Item = String> {
    language.facts().additions.iter().map(|addition| (addition.part)())
}

pub(super) fn export(store: &Store, languages: &[Language], file: &Path) -> Result<()> {
    let mut members = Vec::new();
    let mut parts = BTreeSet::new();
    for &language in languages {
        if members.is_empty() && language.compiler().parts()?.iter().any(|part| part == zig::NAME) {
            members.push((wheel_member()?, store.folder.join(zig::NAME).join(zig::WHEEL), CompressionMethod::Stored));
        }
        parts.extend(portable(language)?);
        parts.extend(additions(language).filter(|part| store.has(part)));
    }
    for part in parts {
        for name in files_below(&store.folder.join(&part))? {
            members.push((format!("{part}/{name}"), store.folder.join(&part).join(name), CompressionMethod::Deflated));
        }
    }
    let mut writer = ZipWriter::new(File::create(file).during("write", file)?);
    for (name, path, method) in members {
        writer.start_file(name, SimpleFileOptions::DEFAULT.compression_method(method)).during("write", file)?;
        io::copy(&mut File::open(&path).during("read", &path)?, &mut writer).during("write", file)?;
    }
    writer.finish().map(drop).during("write", file)
}

pub(super) fn import(store: &Store, file: &Path) -> Result<Vec<Language>> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(file).during("read", file)?)).during("read", file)?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        members.extend(archive.by_index(index).during("read", file)?.enclosed_name().map(|name| (index, name)));
    }
    let holds = |part: &String| members.iter().any(|(_, name)| name.starts_with(part));
    // What another version built for the guest is of no use, and is built again. Its compiler is still the same.
    let holds_kind = |part: &String| {
        members.iter().filter_map(|(_, name)| name.iter().next()?.to_str()).any(|it| kind(it) == kind(part))
    };
    let is_held = |&language: &Language| portable(language).is_ok_and(|parts| parts.iter().all(holds_kind));
    let languages: Vec<_> = Language::ALL.iter().copied().filter(is_held).collect();
    if languages.is_empty() {
        return Err(Error::Input(format!("{} is not an export of fuelgauge's toolchains", file.display())));
    }
    let required = languages.iter().flat_map(|&language| portable(language)).flatten();
    for part in required.chain(languages.iter().copied().flat_map(additions)).filter(holds) {
        store.part(&part, |draft| {
            let inner = members.iter().filter_map(|(index, name)| Some((*index, name.strip_prefix(&part).ok()?)));
            extract(&mut archive, file, inner, draft)
        })?;
    }
    if let Some(wheel) = archive.index_for_name(&wheel_member()?) {
        store.part(zig::NAME, |draft| {
            extract(&mut archive, file, [(wheel, zig::WHEEL.as_ref())].into_iter(), draft)?;
            zig::unpack(store, draft)
        })?;
    }
    Ok(languages)
}

/// A part's name without its digest. The first release had another C++ library.
fn kind(part: &str) -> &str {
    match part.rsplit_once('-').map_or(part, |(kind, _digest)| kind) {
        "libcxx" => "libstdcxx",
        kind => kind,
    }
}

fn extract<'a>(
    archive: &mut Archive,
    file: &Path,
    members: impl Iterator<Item = (usize, &'a Path)>,
    folder: &Path,
) -> Result<()> {
    let mut room = MAX_PART.0;
    for (index, name) in members {
        let mut member = archive.by_index(index).during("read", file)?.take(room + 1);
        let path = folder.join(name);
        write_file(&path, b"")?;
        let copied = io::copy(&mut member, &mut File::create(&path).during("write", &path)?).during("unpack", file)?;
        let too_large = || Error::Input(format!("{} holds a part past the limit of {MAX_PART}", file.display()));
        room = room.checked_sub(copied).ok_or_else(too_large)?;
    }
    Ok(())
}
