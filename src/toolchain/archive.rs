//! Carries installed toolchains to another machine, as one zip file.
//!
//! It holds `PART/FILE` for the guest's libraries, and the compiler's wheel under its digest. Only names that
//! this version expects are read, and native code only from a wheel with the pinned checksum.

use super::clang;
use super::install::Store;
use super::language::Language;
use super::zig;
use crate::error::{During, Error, Result};
use crate::units::Bytes;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MAX_MEMBER: Bytes = Bytes::mib(512);

type Archive = ZipArchive<BufReader<File>>;

fn wheel_member() -> Result<String> {
    Ok(format!("{}/{}.whl", zig::NAME, zig::wheel_digest()?))
}

pub(super) fn export(store: &Store, languages: &[Language], file: &Path) -> Result<()> {
    let mut members = vec![(wheel_member()?, store.folder.join(zig::NAME).join(zig::WHEEL), CompressionMethod::Stored)];
    for part in languages.iter().flat_map(|&language| clang::libraries(language)).collect::<BTreeSet<_>>() {
        for name in clang::library_files(&part) {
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
    let holds = |part: &String| {
        clang::library_files(part).iter().all(|name| archive.index_for_name(&format!("{part}/{name}")).is_some())
    };
    let languages: Vec<_> =
        Language::ALL.iter().copied().filter(|&it| clang::libraries(it).iter().all(holds)).collect();
    if languages.is_empty() {
        return Err(Error::Input(format!("{} was not exported by this version of fuelgauge", file.display())));
    }
    for part in languages.iter().flat_map(|&language| clang::libraries(language)) {
        store.part(&part, |draft| {
            let mut names = clang::library_files(&part).iter();
            names.try_for_each(|name| extract(&mut archive, file, &format!("{part}/{name}"), &draft.join(name)))
        })?;
    }
    let wheel = wheel_member()?;
    if archive.index_for_name(&wheel).is_some() {
        store.part(zig::NAME, |draft| {
            extract(&mut archive, file, &wheel, &draft.join(zig::WHEEL))?;
            zig::unpack(store, draft)
        })?;
    }
    Ok(languages)
}

fn extract(archive: &mut Archive, file: &Path, member: &str, to: &Path) -> Result<()> {
    let mut member = archive.by_name(member).during("read", file)?.take(MAX_MEMBER.0 + 1);
    let copied = io::copy(&mut member, &mut fs::File::create(to).during("write", to)?).during("unpack", file)?;
    if copied > MAX_MEMBER.0 {
        return Err(Error::Input(format!("{} holds a file past the limit of {MAX_MEMBER}", file.display())));
    }
    Ok(())
}
