//! Carries installed toolchains to another machine, as one zip file.
//!
//! It holds `PART/FILE` for what is built for the guest, and the C compiler's wheel under its digest. Only parts that
//! this version expects are read, and native code only from a wheel with the pinned checksum. A pack is read likewise.

use super::Language;
use super::clang::zig;
use super::install::part_archive::{PartReader, PartWriter};
use super::install::{Store, kind_of_part, pack, prebuilt};
use crate::model::error::{During, Error, Result};
use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use zip::CompressionMethod;

fn wheel_member() -> Result<String> {
    Ok(format!("{}/{}.whl", zig::NAME, zig::pin()?.wheel_digest))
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
    let mut needs_compiler = false;
    let mut parts = BTreeSet::new();
    for &language in languages {
        needs_compiler |= language.compiler().parts()?.iter().any(|part| part == zig::NAME);
        parts.extend(portable(language)?);
        parts.extend(additions(language).filter(|part| store.has(part)));
    }
    let scratch = store.home.scratch()?;
    let wheel = needs_compiler.then(|| zig::wheel(store, scratch.path())).transpose()?;
    let mut writer = PartWriter::create(file)?;
    if let Some(wheel) = wheel {
        writer.add(&wheel_member()?, File::open(&wheel).during("read", &wheel)?, CompressionMethod::Stored)?;
    }
    parts.iter().try_for_each(|part| writer.add_folder(part, &store.folder.join(part)))?;
    writer.finish()
}

pub(super) fn import(store: &Store, file: &Path) -> Result<Vec<Language>> {
    let mut archive = PartReader::open(file)?;
    // What another version built for the guest is of no use, and is built again. Its compiler is still the same.
    let holds_kind = |part: &String| archive.parts().any(|held| kind(held) == kind(part));
    let is_held = |&language: &Language| {
        portable(language).is_ok_and(|parts| parts.iter().all(holds_kind))
            || additions(language).any(|part| holds_kind(&part))
    };
    let languages: Vec<_> = Language::ALL.iter().copied().filter(is_held).collect();
    if languages.is_empty() {
        return Err(Error::Input(format!("{} is not an export of fuelgauge's toolchains", file.display())));
    }
    let required = languages.iter().flat_map(|&language| portable(language)).flatten();
    let known = required.chain(languages.iter().copied().flat_map(additions)).chain(prebuilt::names());
    // An export holds the user's own builds, from any host, and only what is handed to others is pinned.
    let unpack = if archive.holds(pack::NOTICE_FILE) { prebuilt::unpack } else { PartReader::extract };
    for part in known.filter(|part| archive.holds(part)).collect::<BTreeSet<_>>() {
        store.part_without_packs(&part, |draft| unpack(&mut archive, &part, draft))?;
    }
    let wheel = wheel_member()?;
    if archive.holds(&wheel) {
        store.part(zig::NAME, |draft| {
            archive.extract(&wheel, &draft.join(zig::WHEEL))?;
            zig::unpack(store, draft)
        })?;
    }
    Ok(languages)
}

/// The first release had another C++ library.
fn kind(part: &str) -> &str {
    match kind_of_part(part) {
        "libcxx" => "libstdcxx",
        kind => kind,
    }
}
