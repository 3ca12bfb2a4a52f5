//! The server's rate on loopback, and the memory of long runs of it and of `batch`.

use crate::support::*;
use criterion::Criterion;
use fuelgauge::Bytes;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const ECHO: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
const CLIENTS: u32 = 16;

struct Server {
    child: Child,
    url: String,
    _folder: tempfile::TempDir,
}

impl Server {
    fn start(flags: &[&str]) -> Self {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let mut command = fuelgauge();
        command.args([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--database",
            "sqlite://server.db",
            "--max-queue",
            "1000000",
        ]);
        let mut child = command.args(flags).current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let started: Value = serde_json::from_str(&log.next().unwrap().unwrap()).unwrap();
        std::thread::spawn(|| log.count());
        Server { child, url: started["url"].as_str().unwrap().to_owned(), _folder: folder }
    }

    /// The time for each of `count` submissions, whose answers must hold `expected`.
    fn load(&self, count: u32, query: &str, expected: &str) -> Duration {
        let (started, url) = (Instant::now(), format!("{}/api/v1/submissions{query}", self.url));
        let client = || {
            let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
            for n in 0..count / CLIENTS {
                let job = json!({"language": "c", "source": ECHO, "stdin": n.to_string()}).to_string();
                assert!(agent.post(&url).send(job).unwrap().body_mut().read_to_string().unwrap().contains(expected));
            }
        };
        std::thread::scope(|scope| (0..CLIENTS).for_each(|_| _ = scope.spawn(client)));
        started.elapsed() / count
    }

    fn runs(&self, count: u32) -> Duration {
        self.load(count, "?wait=true", "\"AC\"")
    }

    fn resident(&self) -> Bytes {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        Bytes::kib(status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn small_runs(criterion: &mut Criterion) {
    if !is_chosen(criterion, "server") {
        return;
    }
    let (bare, whole) = (|| Server::start(&["--jobs", "0"]).load(2000, "", "queued"), Server::start(&[]));
    whole.runs(10_000);
    let early = whole.resident();
    // In turns, since a disk's speed drifts.
    let (mut inserts, mut runs): (Vec<_>, Vec<_>) = (0..9).map(|_| (bare(), whole.runs(10_000))).unzip();
    let [inserts, runs] = [&mut inserts, &mut runs].map(|times| times.select_nth_unstable(4).1.as_secs_f64().recip());
    println!(
        "ratio: small runs against bare inserts: {runs:.0}/s / {inserts:.0}/s = {:.2} (target: at least 0.5)",
        runs / inserts
    );
    print_sizes("the server after 100,000 runs against 10,000", whole.resident(), early, "flat");
}

pub fn long_batch(criterion: &mut Criterion) {
    if !is_chosen(criterion, "batch") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [_warm_up, short, long] = [1, 1000, 10_000].map(|count| {
        let job = |n: u32| json!({"language": "c", "source": ECHO, "cases": [{"input": n.to_string(), "answer": n.to_string()}]});
        std::fs::write(folder.path().join("jobs"), (0..count).map(|n| format!("{}\n", job(n))).collect::<String>()).unwrap();
        peak_memory(folder.path(), "batch jobs --report results")
    });
    print_sizes("a batch of 10,000 jobs against 1,000", long, short, "flat");
}
