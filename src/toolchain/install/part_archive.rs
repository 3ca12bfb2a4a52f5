//! Zip files that hold parts, each as a folder. Exports and packs are both of this form.

use super::{files_below, write_from};
use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MAX_PART: Bytes = Bytes::mib(512);

pub(crate) struct PartReader {
    file: PathBuf,
    archive: ZipArchive<BufReader<File>>,
    /// Each file's index and name. One whose name leads out of the archive is left out.
    members: Vec<(usize, PathBuf)>,
}

impl PartReader {
    pub(crate) fn open(file: &Path) -> Result<Self> {
        let reader = BufReader::new(File::open(file).during("read", file)?);
        let mut archive = ZipArchive::new(reader).during("read", file)?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).during("read", file)?;
            members.extend(member.enclosed_name().filter(|_| member.is_file()).map(|name| (index, name)));
        }
        Ok(PartReader { file: file.to_owned(), archive, members })
    }

    pub(crate) fn file(&self) -> &Path {
        &self.file
    }

    /// The folder at the top of each member's name.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|(_, name)| name.iter().next()?.to_str())
    }

    pub(crate) fn holds(&self, file_or_folder: &str) -> bool {
        self.members.iter().any(|(_, name)| name.starts_with(file_or_folder))
    }

    /// Writes one of the archive's files or folders to `destination`.
    pub(crate) fn extract(&mut self, file_or_folder: &str, destination: &Path) -> Result<()> {
        let file = &self.file;
        let mut room = MAX_PART.0;
        for (index, name) in &self.members {
            let Ok(inner) = name.strip_prefix(file_or_folder) else { continue };
            let path: PathBuf = destination.iter().chain(inner).collect();
            let member = self.archive.by_index(*index).during("read", file)?.take(room + 1);
            // A failure here is most often that of a damaged archive, so the message names it.
            let copied = write_from(member, &path).map_err(|error| match error {
                Error::Io { reason, .. } => Error::Io { action: "unpack", path: file.clone(), reason },
                other => other,
            })?;
            let too_large = || Error::Input(format!("{} holds a part past the limit of {MAX_PART}", file.display()));
            room = room.checked_sub(copied).ok_or_else(too_large)?;
        }
        Ok(())
    }
}

/// The same members give the same bytes, since no time or owner is written.
pub(crate) struct PartWriter {
    file: PathBuf,
    writer: ZipWriter<File>,
}

impl PartWriter {
    pub(crate) fn create(file: &Path) -> Result<Self> {
        Ok(PartWriter { file: file.to_owned(), writer: ZipWriter::new(File::create(file).during("write", file)?) })
    }

    pub(crate) fn add(&mut self, name: &str, mut content: impl Read, method: CompressionMethod) -> Result<()> {
        let options = SimpleFileOptions::DEFAULT.compression_method(method);
        self.writer.start_file(name, options).during("write", &self.file)?;
        io::copy(&mut content, &mut self.writer).map(drop).during("write", &self.file)
    }

    pub(crate) fn add_folder(&mut self, name: &str, folder: &Path) -> Result<()> {
        files_below(folder)?.iter().try_for_each(|inner| {
            let path = folder.join(inner);
            let content = File::open(&path).during("read", &path)?;
            self.add(&format!("{name}/{inner}"), content, CompressionMethod::Deflated)
        })
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.writer.finish().map(drop).during("write", &self.file)
    }
}
