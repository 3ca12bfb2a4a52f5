//! A PostgreSQL server for one test.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// A cluster of its own, reached through a socket in its folder.
pub struct Postgres(tempfile::TempDir);

impl Postgres {
    pub fn new() -> Self {
        let cluster = Postgres(tempfile::tempdir().unwrap());
        std::fs::set_permissions(&cluster.0, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
        assert!(cluster.tool("initdb -D data -U judge -A trust --no-sync"));
        cluster.start();
        cluster
    }

    pub fn url(&self) -> String {
        format!("postgres:///postgres?user=judge&host={}", self.0.path().display())
    }

    fn tool(&self, line: &str) -> bool {
        let versions = std::fs::read_dir("/usr/lib/postgresql").expect("Debian's postgresql is installed");
        let folder = versions.flatten().map(|entry| entry.path()).max().unwrap();
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(folder.join("bin").join(&words[0]));
        // PostgreSQL refuses to run as root.
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        command.args(&words[1..]).current_dir(&self.0).stdout(Stdio::null()).status().unwrap().success()
    }

    pub fn start(&self) {
        assert!(self.tool(&format!(r#"pg_ctl start -D data -l log -o "-h '' -k {}""#, self.0.path().display())));
    }

    /// Loads what `pg_dump` wrote.
    pub fn restore(&self, dump: &[u8]) {
        std::fs::write(self.0.path().join("dump.sql"), dump).unwrap();
        assert!(self.tool(&format!("psql -v ON_ERROR_STOP=1 -f dump.sql '{}'", self.url())));
    }

    pub fn crash(&self) -> bool {
        self.tool("pg_ctl stop -D data -m immediate")
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
