//! A bounded store of rebuildable results, by content.
//!
//! An entry appears by a rename, so no reader sees half of one. It ends with a checksum of its key and
//! content, so a damaged or misplaced one is a miss. A cache that cannot be written only costs time.

use crate::error::Result;
use crate::home::{Home, is_private};
use crate::units::Bytes;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

/// The folder is private, so a seal is against accidents only, and can be quick.
const SEAL_LENGTH: u64 = 4;
const DISK_BLOCK: u64 = 4096;

#[derive(Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    capacity: Bytes,
}

impl Cache {
    pub(crate) fn open(home: &Home, name: &str, capacity: Bytes) -> Result<Self> {
        Ok(Cache { folder: home.private_folder(name)?, capacity })
    }

    pub(crate) fn get(&self, key: &str) -> Option<Vec<u8>> {
        let mut content = Vec::new();
        self.read(key, |part| content.extend_from_slice(part)).map(|_| content)
    }

    /// A whole entry's file, for mapping. Its seal follows the content.
    pub(crate) fn file(&self, key: &str) -> Option<File> {
        self.read(key, |_| {})
    }

    fn read(&self, key: &str, mut take: impl FnMut(&[u8])) -> Option<File> {
        let mut file = File::open(self.folder.join(key)).ok()?;
        let metadata = file.metadata().ok().filter(|it| is_private(it) && it.len() <= self.capacity.0)?;
        let mut content = BufReader::with_capacity(1 << 17, (&file).take(metadata.len().checked_sub(SEAL_LENGTH)?));
        let (mut seal, mut stored_seal) = (seal_of(key), [0; SEAL_LENGTH as usize]);
        while let Some(part) = Some(content.fill_buf().ok()?).filter(|part| !part.is_empty()) {
            seal.update(part);
            take(part);
            let length = part.len();
            content.consume(length);
        }
        file.read_exact(&mut stored_seal).ok()?;
        // The time orders eviction; failing to set it only ages the entry.
        let _ = file.set_modified(SystemTime::now());
        (seal.finalize().to_le_bytes() == stored_seal).then_some(file)
    }

    pub(crate) fn put(&self, key: &str, content: &[u8]) {
        let _ = self.write(key, content).and_then(|()| self.evict());
    }

    /// Like [`Cache::put`], but drops nothing.
    pub(crate) fn write(&self, key: &str, content: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        let mut seal = seal_of(key);
        seal.update(content);
        file.write_all(content)?;
        file.write_all(&seal.finalize().to_le_bytes())?;
        file.persist(self.folder.join(key))?;
        Ok(())
    }

    /// Drops the least recently used entries, and with them whatever a killed writer left.
    fn evict(&self) -> io::Result<()> {
        let mut entries: Vec<_> = fs::read_dir(&self.folder)?
            .filter_map(|entry| {
                let entry = entry.ok()?;
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len().next_multiple_of(DISK_BLOCK), entry.path()))
            })
            .collect();
        entries.sort_unstable();
        let mut kept = 0;
        for (_, size, path) in entries.into_iter().rev() {
            kept += size;
            if kept > self.capacity.0 {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn seal_of(key: &str) -> crc32fast::Hasher {
    crc32fast::Hasher::new_with_initial(crc32fast::hash(key.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn cache_of(capacity: u64) -> (tempfile::TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(&Home::at(folder.path()).unwrap(), "cache", Bytes(capacity)).unwrap();
        (folder, cache)
    }

    #[test]
    fn the_least_recently_used_entry_goes_first() {
        let (_folder, cache) = cache_of(10_000);
        for (key, age) in [("older", 200), ("newer", 100)] {
            cache.put(key, &[7; 1000]);
            let file = File::options().write(true).open(cache.folder.join(key)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        assert!(cache.get("older").is_some());
        cache.put("third", &[7; 1000]);
        assert_eq!(["older", "newer", "third"].map(|key| cache.get(key).is_some()), [true, false, true]);
    }

    #[test]
    fn an_entry_under_another_name_is_a_miss() {
        let (_folder, cache) = cache_of(10_000);
        cache.put("one", b"content");
        fs::rename(cache.folder.join("one"), cache.folder.join("two")).unwrap();
        assert_eq!(cache.get("two"), None);
    }

    #[cfg(unix)]
    #[test]
    fn an_entry_that_others_could_have_written_is_a_miss() {
        use std::os::unix::fs::PermissionsExt;
        let (_folder, cache) = cache_of(10_000);
        cache.put("key", b"content");
        assert_eq!(cache.get("key").unwrap(), b"content");
        fs::set_permissions(cache.folder.join("key"), fs::Permissions::from_mode(0o666)).unwrap();
        assert_eq!(cache.get("key"), None);
    }
}
