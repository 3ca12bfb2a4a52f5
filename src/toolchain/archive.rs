//! Carries installed toolchains to another machine, as one zip file.
//!
//! It holds `PART/FILE` for what is built for the guest, and the C compiler's wheel under its digest. Only parts that
//! this version expects are read, and native code only from a wheel with the pinned checksum.

use super::install::{Store, files_below, write_file};
use super::language::Language;
use super::{go, zig};
use crate::error::{During, Error, Result};
use crate::units::Bytes;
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
    Ok(language.compiler().parts()?.into_iter().filter(|part| part != zig::NAME && part != go::NAME).collect())
}

pub(super) fn export(store: &Store, languages: &[Language], file: &Path) -> Result<()> {
    let (mut members, mut parts) = (Vec::new(), BTreeSet::new());
    for &language in languages {
        if members.is_empty() && language.compiler().parts()?.iter().any(|part| part == zig::NAME) {
            members.push((wheel_member()?, store.folder.join(zig::NAME).join(zig::WHEEL), CompressionMethod::Stored));
        }
        parts.extend(portable(language)?);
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
    let is_held = |&language: &Language| portable(language).is_ok_and(|parts| parts.iter().all(holds));
    let languages: Vec<_> = Language::ALL.iter().copied().filter(is_held).collect();
    if languages.is_empty() {
        return Err(Error::Input(format!("{} was not exported by this version of fuelgauge", file.display())));
    }
    for part in languages.iter().flat_map(|&language| portable(language)).flatten() {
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

fn extract<'a>(
    archive: &mut Archive,
    file: &Path,
    members: impl Iterator<Item = (usize, &'a Path)>,
    folder: &Path,
) -> Result<()> {
    let mut room = MAX_PART.0;
    for (index, name) in members {
        let (mut member, path) = (archive.by_index(index).during("read", file)?.take(room + 1), folder.join(name));
        write_file(&path, b"")?;
        let copied = io::copy(&mut member, &mut File::create(&path).during("write", &path)?).during("unpack", file)?;
        let too_large = || Error::Input(format!("{} holds a part past the limit of {MAX_PART}", file.display()));
        room = room.checked_sub(copied).ok_or_else(too_large)?;
    }
    Ok(())
}
