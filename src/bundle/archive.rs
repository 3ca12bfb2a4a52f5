//! A bundle on disk: a zip whose comment, the last 64 bytes of the file, is the SHA-256 of all before it.

use super::{Bundle, Manifest, VERSION};
use crate::model::digest::sha256;
use crate::model::digest::sha256_of_reader;
use crate::model::error::{During, Error, Result};
use crate::model::files::{Files, MAX_TOTAL};
use crate::model::limits::{Limits, TimeLimit};
use crate::model::text::printable;
use crate::model::units::Bytes;
use crate::sandbox::{Input, MAX_MODULE, Report, RunOptions};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MANIFEST: &str = "bundle.json";
const MODULE: &str = "module.wasm";
const STDIN: &str = "stdin";
const SEAL_LENGTH: usize = 64;
const MAX_MANIFEST: Bytes = Bytes::mib(32);
/// Room for the largest input, files and module together.
const MAX_BUNDLE: Bytes = Bytes::gib(3);

type Archive = ZipArchive<BufReader<File>>;

pub(super) fn write(
    path: &Path,
    manifest: &Manifest,
    wasm: &[u8],
    options: &RunOptions,
    source: Option<&Files>,
) -> Result<()> {
    let pack = || -> io::Result<Vec<u8>> {
        let style = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(MANIFEST, style)?;
        zip.write_all(&serde_json::to_vec_pretty(manifest)?)?;
        zip.start_file(MODULE, style)?;
        zip.write_all(wasm)?;
        zip.start_file(STDIN, style)?;
        options.stdin.write_to(&mut zip)?;
        for (folder, files) in [("files", Some(&options.files)), ("source", source)] {
            for (name, content) in files.into_iter().flat_map(Files::iter) {
                zip.start_file(format!("{folder}/{name}"), style)?;
                zip.write_all(content)?;
            }
        }
        zip.set_comment(" ".repeat(SEAL_LENGTH))?;
        Ok(zip.finish()?.into_inner())
    };
    let mut bytes = pack().during("write", path)?;
    bytes.truncate(bytes.len() - SEAL_LENGTH);
    bytes.extend(sha256(&bytes).into_bytes());
    std::fs::write(path, bytes).during("write", path)
}

pub(super) fn read(path: &Path) -> Result<Bundle> {
    let refusal = |cause: String| Error::Input(format!("{} {cause}", path.display()));
    let damaged = |cause: anyhow::Error| refusal(format!("is damaged: {}", printable(&format!("{cause:#}"))));
    let mut file = File::open(path).during("read", path)?;
    let length = file.metadata().during("read", path)?.len();
    if length > MAX_BUNDLE.0 {
        return Err(refusal(format!("is larger than the limit of {MAX_BUNDLE}")));
    }
    if !is_sealed(&mut file, length).during("read", path)? {
        return Err(refusal("is damaged, or is not a bundle: it does not end with its own checksum".into()));
    }
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(error.into()))?;
    let manifest = member(&mut archive, MANIFEST, MAX_MANIFEST).map_err(damaged)?;
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u64,
    }
    match serde_json::from_slice(&manifest) {
        Ok(Versioned { version }) if version > VERSION => {
            Err(refusal(format!("is too new: it has version {version}, and this fuelgauge reads up to {VERSION}")))
        }
        _ => match serde_json::from_slice(&manifest) {
            Ok(manifest) => unpack(&mut archive, manifest).map_err(damaged),
            Err(cause) => Err(refusal(format!("is damaged or too new: {}", printable(&cause.to_string())))),
        },
    }
}

fn is_sealed(file: &mut File, length: u64) -> io::Result<bool> {
    let digest = sha256_of_reader(Read::by_ref(file).take(length.saturating_sub(SEAL_LENGTH as u64)))?;
    let mut seal = Vec::new();
    Read::by_ref(file).take(SEAL_LENGTH as u64).read_to_end(&mut seal)?;
    file.rewind()?;
    Ok(seal == digest.as_bytes())
}

fn member(archive: &mut Archive, name: &str, limit: Bytes) -> anyhow::Result<Vec<u8>> {
    let member = archive.by_name(name).map_err(|error| anyhow::anyhow!("{name}: {error}"))?;
    let mut bytes = Vec::new();
    let fits = member.size() <= limit.0 && member.take(limit.0 + 1).read_to_end(&mut bytes)? as u64 <= limit.0;
    anyhow::ensure!(fits, "{name} is larger than the limit of {limit}");
    Ok(bytes)
}

fn unpack(archive: &mut Archive, manifest: Manifest) -> anyhow::Result<Bundle> {
    let Report { limits: Some(limits), provenance: Some(given), memory: Some(memory), .. } = &manifest.report else {
        anyhow::bail!("its report is not that of a run");
    };
    let mut files = Files::new();
    for name in given.files_sha256.keys() {
        match name.strip_suffix('/') {
            Some(folder) => files.insert_folder_named(folder)?,
            None => {
                files.insert(name, member(archive, &format!("files/{name}"), Bytes(MAX_TOTAL.0 - files.size().0))?)?
            }
        }
    }
    let time = TimeLimit::Fuel(limits.fuel);
    let stack = Some(limits.stack_bytes);
    let options = RunOptions {
        stdin: Input::from_reader(archive.by_name(STDIN)?)?,
        args: given.args.clone(),
        env: given.env.clone(),
        files,
        limits: Limits { time, memory: limits.memory_bytes, stack, output: limits.output_bytes },
        line_by_line: given.line_by_line,
        seed: given.seed,
        cost_model: given.cost_model,
        touched: memory.touched_bytes.is_some(),
        ..RunOptions::default()
    };
    options.check()?;
    let wasm = member(archive, MODULE, MAX_MODULE)?;
    let found = options.provenance();
    anyhow::ensure!(given.module_sha256 == Some(sha256(&wasm)), "its module is not the one in its report");
    let is_same_input = (&found.input_sha256, &found.files_sha256) == (&given.input_sha256, &given.files_sha256);
    anyhow::ensure!(is_same_input, "its input is not the one in its report");
    Ok(Bundle { manifest, wasm, options })
}
