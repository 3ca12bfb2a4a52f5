//! A bounded store of rebuildable results, by content.
//!
//! An entry appears by a rename, so no reader sees half of one. It ends with a checksum of its key and
//! content, so a damaged or misplaced one is a miss. A cache that cannot be written only costs time.

use crate::host::home::{Home, is_private};
use crate::model::error::Result;
use crate::model::units::Bytes;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// The folder is private, so a seal is against accidents only, and can be quick.
const SEAL_LENGTH: u64 = 4;
const LARGE_ENTRY: Bytes = Bytes::mib(4);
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
        let file = self.open_entry(key)?;
        check_seal(&file, key, |part| content.extend_from_slice(part))?;
        // The time orders eviction; failing to set it only ages the entry.
        let _ = file.set_modified(SystemTime::now());
        Some(content)
    }

    /// A whole entry's file, for mapping. Its seal follows the content.
    ///
    /// Reading a large entry through would take longer than most runs. So once it is on the disk and has been checked,
    /// its time of change is given a fraction of a second that follows from its key and size. Any write undoes that.
    pub(crate) fn file(&self, key: &str) -> Option<File> {
        let file = self.open_entry(key)?;
        let metadata = file.metadata().ok()?;
        let mut mark = seal_of(key);
        mark.update(&metadata.len().to_le_bytes());
        let fraction = mark.finalize() % 1_000_000_000;
        let since_epoch = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let mut used = SystemTime::now();
        let is_marked = metadata.modified().is_ok_and(|time| since_epoch(time).subsec_nanos() == fraction);
        if !is_marked {
            check_seal(&file, key, |_| {})?;
        }
        if is_marked || (metadata.len() >= LARGE_ENTRY.0 && file.sync_data().is_ok()) {
            used = UNIX_EPOCH + Duration::new(since_epoch(used).as_secs(), fraction);
        }
        let _ = file.set_modified(used);
        Some(file)
    }

    fn open_entry(&self, key: &str) -> Option<File> {
        let file = File::open(self.folder.join(key)).ok()?;
        file.metadata().is_ok_and(|it| is_private(&it) && it.len() <= self.capacity.0).then_some(file)
    }

    pub(crate) fn put(&self, key: &str, content: &[u8]) {
        let _ = self.write(key, content).and_then(|()| self.evict());
    }

    /// For after many calls of [`Cache::write`].
    pub(crate) fn trim(&self) {
        let _ = self.evict();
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

/// Reads an entry through, and gives each part of its content to `take`.
fn check_seal(mut file: &File, key: &str, mut take: impl FnMut(&[u8])) -> Option<()> {
    let length = file.metadata().ok()?.len().checked_sub(SEAL_LENGTH)?;
    let mut content = BufReader::with_capacity(1 << 17, file.take(length));
    let mut seal = seal_of(key);
    let mut stored_seal = [0; SEAL_LENGTH as usize];
    while let Some(part) = Some(content.fill_buf().ok()?).filter(|part| !part.is_empty()) {
        seal.update(part);
        take(part);
        let length = part.len();
        content.consume(length);
    }
    file.read_exact(&mut stored_seal).ok()?;
    (seal.finalize().to_le_bytes() == stored_seal).then_some(())
}

fn seal_of(key: &str) -> crc32fast::Hasher {
    crc32fast::Hasher::new_with_initial(crc32fast::hash(key.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_large_entry_that_is_written_to_after_its_check_is_a_miss() {
        let (_folder, cache) = cache_of(2 * LARGE_ENTRY.0);
        cache.put("key", &vec![7; LARGE_ENTRY.0 as usize]);
        assert!(cache.file("key").is_some() && cache.file("key").is_some());
        File::options().write(true).open(cache.folder.join("key")).unwrap().write_all(b"damage").unwrap();
        assert!(cache.file("key").is_none());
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
