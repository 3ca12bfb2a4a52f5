//! The server's rate on loopback, and the memory of long runs of it and of `batch`.

use crate::support::*;
use criterion::Criterion;
use fuelgauge::Bytes;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const ECHO: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
const CLIENTS: u32 = 64;
const RUNS: u32 = 6400;
const READERS: usize = 16;

struct Server {
    child: Child,
    url: String,
    _folder: tempfile::TempDir,
}

impl Server {
    fn start() -> Self {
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
        let mut child = command.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
        let started: Value = serde_json::from_str(&log.next().unwrap().unwrap()).unwrap();
        std::thread::spawn(|| log.count());
        Server { child, url: started["url"].as_str().unwrap().to_owned(), _folder: folder }
    }

    /// The time for each of `count` submissions, whose clients wait for their results.
    fn runs(&self, count: u32) -> Duration {
        let started = Instant::now();
        let url = format!("{}/api/v1/submissions?wait=true", self.url);
        let client = || {
            let agent = agent();
            for n in 0..count / CLIENTS {
                let answer = agent.post(&url).send(echo_job(n)).unwrap().body_mut().read_to_string().unwrap();
                assert!(answer.contains("\"AC\""));
            }
        };
        std::thread::scope(|scope| (0..CLIENTS).for_each(|_| _ = scope.spawn(client)));
        started.elapsed() / count
    }

    /// One of the sizes in the status file of the process, such as `VmRSS:`.
    fn memory(&self, key: &str) -> Bytes {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        Bytes::kib(status.split(key).nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().new_agent()
}

fn echo_job(n: u32) -> String {
    json!({"language": "c", "source": ECHO, "stdin": n.to_string()}).to_string()
}

pub fn small_runs(criterion: &mut Criterion) {
    if !is_chosen(criterion, "server") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("jobs"), (0..RUNS).map(|n| echo_job(n) + "\n").collect::<String>()).unwrap();
    let batch = || {
        let _ = std::fs::remove_file(folder.path().join("results"));
        let started = Instant::now();
        let ended = fuelgauge().args(["batch", "jobs", "-o", "results"]).current_dir(&folder).output().unwrap();
        assert!(ended.status.success());
        started.elapsed() / RUNS
    };
    let server = Server::start();
    server.runs(RUNS);
    let early = server.memory("VmRSS:");
    // They take turns, since the speed of the machine drifts.
    let (mut batched, mut served): (Vec<_>, Vec<_>) = (0..9).map(|_| (batch(), server.runs(RUNS))).unzip();
    let [batched, served] =
        [&mut batched, &mut served].map(|times| times.select_nth_unstable(4).1.as_secs_f64().recip());
    let ratio = served / batched;
    println!(
        "ratio: runs through HTTP against `batch`: {served:.0}/s / {batched:.0}/s = {ratio:.2} (target: at least 0.5)"
    );
    print_sizes("the server after 64,000 runs against 6,400", server.memory("VmRSS:"), early, "flat");
}

pub fn large_output(criterion: &mut Criterion) {
    if !is_chosen(criterion, "readers") {
        return;
    }
    let server = Server::start();
    let source =
        "#include <stdio.h>\nstatic char zeros[16 << 20];\nint main(void) { fwrite(zeros, 1, sizeof zeros, stdout); }";
    let job = json!({"language": "c", "source": source, "output_limit": "16MiB"}).to_string();
    let submissions = format!("{}/api/v1/submissions", server.url);
    let accepted = agent().post(&submissions).send(job).unwrap().body_mut().read_to_string().unwrap();
    let accepted: Value = serde_json::from_str(&accepted).unwrap();
    let url = format!("{submissions}/{}?wait=true", accepted["id"].as_str().unwrap());
    let read =
        || std::io::copy(&mut agent().get(&url).call().unwrap().body_mut().as_reader(), &mut std::io::sink()).unwrap();
    while read() < Bytes::mib(16).0 {}
    let one_reader = server.memory("VmHWM:");
    let mut slowest = Duration::ZERO;
    std::thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(read)).collect();
        while !readers.iter().all(|reader| reader.is_finished()) {
            let started = Instant::now();
            agent().get(format!("{}/health", server.url)).call().unwrap();
            slowest = slowest.max(started.elapsed());
        }
    });
    print_sizes(
        "the server's peak with 16 readers of a 16 MiB output against one",
        server.memory("VmHWM:"),
        one_reader,
        "flat",
    );
    println!("the slowest answer of /health meanwhile: {slowest:.1?}");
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
