//! One client's jobs, however many and however long, do not keep another's waiting.

use super::postgres::Postgres;
use super::*;

fn submit_as(server: &Service, client: &str, job: &Value) -> String {
    let (status, body) = server.ask("POST /api/v1/submissions", &[("X-Forwarded-For", client)], job.to_string());
    assert_eq!(status, 201, "{body}");
    body["id"].as_str().unwrap().to_owned()
}

fn state(server: &Service, id: &str) -> Value {
    server.get(&format!("/api/v1/submissions/{id}"))["state"].take()
}

fn assert_clients_take_turns(database: &str) {
    let (server, desk) = server(&format!("--jobs 0 --max-time 1h {database}"));
    let busy: Vec<_> = (0..30).map(|_| submit_as(&server, "192.0.2.1", &endless_job())).collect();
    let other = submit_as(&server, "192.0.2.2", &endless_job());
    let _worker = Service::start(&desk, "worker", &format!("--jobs 3 {database}"));
    eventually("the first job's start", || (state(&server, &busy[0]) == "running").then_some(()));
    // The worker claims its three jobs together, and none of them ends.
    assert_eq!([&other, &busy[1], &busy[29]].map(|id| state(&server, id)), ["running", "running", "queued"]);
    assert_eq!(server.get("/workers")[0]["available"], 3);
}

#[test]
fn clients_take_turns_in_sqlite() {
    assert_clients_take_turns("");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn clients_take_turns_in_postgres() {
    let cluster = Postgres::new();
    assert_clients_take_turns(&format!("--database {}", cluster.url()));
}

fn assert_a_short_job_passes_long_ones(database: &str) {
    let (server, _desk) = server(&format!("--jobs 1 --max-time 1h --max-real-time 1h --log debug {database}"));
    let [running, deferred, short] = [endless_job(), endless_job(), short_job()].map(|job| server.submit(&job));
    assert_eq!(server.ended(&short)["verdict"], "TLE");
    assert_eq!(server.logged("deferred").len(), 1);
    assert_eq!([&running, &deferred].map(|id| state(&server, id)), ["running", "queued"]);
    assert_eq!(server.ask(&format!("DELETE /api/v1/submissions/{running}"), &[ADMIN], "").0, 204);
    eventually("the deferred job's start", || (state(&server, &deferred) == "running").then_some(()));
}

#[test]
fn a_short_job_passes_long_ones_in_sqlite() {
    assert_a_short_job_passes_long_ones("");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_short_job_passes_long_ones_in_postgres() {
    let cluster = Postgres::new();
    assert_a_short_job_passes_long_ones(&format!("--database {}", cluster.url()));
}
