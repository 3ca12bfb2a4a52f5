//! `serve` and `worker`, as processes on loopback.

mod api;
mod clients;
mod drivers;
mod durability;
mod fairness;
mod guards;
mod handouts;
mod jobe;
mod judge0;
mod large_outputs;
mod learners;
mod postgres;
mod stalls;

use crate::support::*;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

const ADMIN: (&str, &str) = ("X-Auth-User", "admin");
const DOUBLE: &str = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
const ENDLESS: &str = r#"(module (func (export "_start") (loop (br 0))))"#;

/// A process that is killed when this is dropped.
struct Service {
    child: Child,
    log: std::path::PathBuf,
    url: String,
}

/// Waits for what must come. The deadline only turns a hang into a failure.
fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(900);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Service {
    /// With a database in `desk`, unless `flags` name another.
    fn start(desk: &Desk, command: &str, flags: &str) -> Self {
        Self::start_with(desk, command, flags, |_| {})
    }

    fn start_with(desk: &Desk, command: &str, flags: &str, change: impl Fn(&mut std::process::Command)) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let log = desk.path(&format!("{}.log", COUNT.fetch_add(1, Ordering::Relaxed)));
        let mut process = desk.process(&format!("{command} --listen 127.0.0.1:0 {flags}"));
        process.env("FUELGAUGE_DATABASE", "sqlite://server.db").env("FUELGAUGE_ADMIN_TOKEN", ADMIN.1);
        change(&mut process);
        let child = process.stdout(Stdio::null()).stderr(std::fs::File::create(&log).unwrap()).spawn().unwrap();
        let mut service = Service { child, log, url: String::new() };
        service.url = eventually("the start", || {
            assert!(service.child.try_wait().unwrap().is_none(), "{:?}", std::fs::read_to_string(&service.log));
            service.logged("started").first().map(|event| event["url"].as_str().unwrap().to_owned())
        });
        service
    }

    /// Asks the process to stop, and waits until it has.
    fn stop(&mut self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        assert!(self.child.wait().unwrap().success());
    }

    fn logged(&self, message: &str) -> Vec<Value> {
        let log = std::fs::read_to_string(&self.log).unwrap();
        log.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|it| it["message"] == message)
            .collect()
    }

    /// `request` is a method and a path. A body that is not JSON comes back as one string.
    fn ask(&self, request: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> (u16, Value) {
        let (method, path) = request.split_once(' ').unwrap();
        let start = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(start, |request, (name, value)| request.header(*name, *value));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
        let mut reply = agent.run(request.body(body.as_ref()).unwrap()).unwrap();
        let text = reply.body_mut().with_config().limit(u64::MAX).read_to_string().unwrap();
        (reply.status().as_u16(), serde_json::from_str(&text).unwrap_or(Value::String(text)))
    }

    fn get(&self, path: &str) -> Value {
        let (status, body) = self.ask(&format!("GET {path}"), &[], "");
        assert_eq!(status, 200, "{body}");
        body
    }

    fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        self.ask(&format!("POST {path}"), &[("Content-Type", "application/json")], body.to_string())
    }

    /// The id of a new submission.
    fn submit(&self, job: &Value) -> String {
        let (status, body) = self.post("/api/v1/submissions", job);
        assert_eq!(status, 201, "{body}");
        body["id"].as_str().unwrap().to_owned()
    }

    fn ended(&self, id: &str) -> Value {
        self.get(&format!("/api/v1/submissions/{id}?wait=true"))
    }

    fn upload(&self, name: &str, files: &[(&str, &str)]) {
        let (status, body) = self.ask(&format!("PUT /api/v1/problems/{name}"), &[ADMIN], zip_of(files.iter().copied()));
        assert_eq!(status, 201, "{body}");
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn server(flags: &str) -> (Service, Desk) {
    let desk = Desk::new();
    (Service::start(&desk, "serve", flags), desk)
}

fn endless_job() -> Value {
    json!({"module": ENDLESS, "time_limit": "1h"})
}

fn short_job() -> Value {
    json!({"module": ENDLESS, "fuel_limit": 10})
}
