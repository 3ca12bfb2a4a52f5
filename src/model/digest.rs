//! SHA-256, in the forms that reports and caches use.

use sha2::{Digest, Sha256};
use std::io::{self, BufRead, BufReader, Read};

pub(crate) fn sha256_of_reader(reader: impl Read) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 17, reader);
    let mut hasher = Sha256::new();
    while let part @ [_, ..] = reader.fill_buf()? {
        hasher.update(part);
        let length = part.len();
        reader.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A digest of several parts. Lengths go in too, so that moving a boundary changes it.
pub(crate) fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}
