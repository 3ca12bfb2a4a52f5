//! A bounded store of rebuildable results, by content.
//!
//! An entry appears by a rename, so no reader sees half of one. It starts with a digest of its key and
//! content, so a damaged or misplaced one is a miss. A cache that cannot be written only costs time.

use crate::digest::fingerprint;
use crate::error::Result;
use crate::home::{Home, is_private};
use crate::units::Bytes;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

const SEAL_LENGTH: usize = 64;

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
        let mut file = File::open(self.folder.join(key)).ok()?;
        file.metadata().ok().filter(|metadata| is_private(metadata) && metadata.len() <= self.capacity.0)?;
        let (mut stored_seal, mut content) = ([0; SEAL_LENGTH], Vec::new());
        file.read_exact(&mut stored_seal).and_then(|()| file.read_to_end(&mut content)).ok()?;
        // The time orders eviction; failing to set it only ages the entry.
        let _ = file.set_modified(SystemTime::now());
        (seal(key, &content).as_bytes() == stored_seal).then_some(content)
    }

    pub(crate) fn put(&self, key: &str, content: &[u8]) {
        let _ = self.write(key, content).and_then(|()| self.evict());
    }

    fn write(&self, key: &str, content: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(seal(key, content).as_bytes())?;
        file.write_all(content)?;
        file.persist(self.folder.join(key))?;
        Ok(())
    }

    /// Drops the least recently used entries, and with them whatever a killed writer left.
    fn evict(&self) -> io::Result<()> {
        let mut entries: Vec<_> = fs::read_dir(&self.folder)?
            .filter_map(|entry| {
                let entry = entry.ok()?;
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), entry.path()))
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

fn seal(key: &str, content: &[u8]) -> String {
    fingerprint([key.as_bytes(), content])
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
        let (_folder, cache) = cache_of(2500);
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
        let (_folder, cache) = cache_of(2500);
        cache.put("one", b"content");
        fs::rename(cache.folder.join("one"), cache.folder.join("two")).unwrap();
        assert_eq!(cache.get("two"), None);
    }

    #[cfg(unix)]
    #[test]
    fn an_entry_that_others_could_have_written_is_a_miss() {
        use std::os::unix::fs::PermissionsExt;
        let (_folder, cache) = cache_of(2500);
        cache.put("key", b"content");
        assert_eq!(cache.get("key").unwrap(), b"content");
        fs::set_permissions(cache.folder.join("key"), fs::Permissions::from_mode(0o666)).unwrap();
        assert_eq!(cache.get("key"), None);
    }
}
