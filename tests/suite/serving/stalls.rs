//! Nothing that a client sends, and no damage to one row, holds up the server.

use super::postgres::Postgres;
use super::*;
use sqlx::{Connection, PgConnection, SqliteConnection};

#[test]
fn a_job_of_many_slow_cases_ends_with_its_real_time() {
    let (server, _desk) = server("--max-time 1h --max-real-time 500ms");
    let cases = vec![json!({}); 100];
    let id = server
        .submit(&json!({"language": "c", "source": "int main() { for (;;); }", "time_limit": "1h", "cases": cases}));
    let result = server.ended(&id)["result"].take();
    assert_eq!(result["verdict"], "JE");
    assert!(result["message"].as_str().unwrap().ends_with("of real time"), "{}", result["message"]);
}

#[test]
fn deleting_a_running_job_frees_its_thread() {
    let (server, _desk) = server("--jobs 1 --max-time 1h --max-real-time 1h --log debug");
    let endless = server.submit(&endless_job());
    eventually("the job's start", || server.logged("running").pop());
    assert_eq!(server.ask(&format!("DELETE /api/v1/submissions/{endless}"), &[ADMIN], "").0, 204);
    assert_eq!(eventually("the job's end", || server.logged("judged").pop())["cause"], "the job was cancelled");
    let short = server.submit(&short_job());
    assert_eq!(server.ended(&short)["verdict"], "TLE");
    let log = std::fs::read_to_string(&server.log).unwrap();
    assert!(!log.contains(&endless) && !log.contains(&short), "an id gives access, and must not be logged: {log}");
}

#[test]
fn the_operator_chooses_the_cost_models() {
    let (server, _desk) = server("--cost-models v1");
    let (status, refusal) = server.post("/api/v1/submissions", &json!({"module": ENDLESS, "cost_model": "unit"}));
    assert_eq!((status, refusal), (422, json!({"error": "cost_model: this server allows only v1"})));
    assert_eq!(server.ended(&server.submit(&short_job()))["result"]["run"]["provenance"]["cost_model"], "v1");
}

#[test]
fn a_result_too_large_for_the_disk_gives_way_to_the_next() {
    let desk = Desk::new();
    let small_disk = |process: &mut _| ration(process, rustix::process::Resource::Fsize, 4 << 20);
    let server = Service::start_with(&desk, "serve", "--jobs 1", small_disk);
    let flood = r#"(module (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
        (memory (export "memory") 90) (data (i32.const 4) "\00\00\50\00")
        (func (export "_start") (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))"#;
    let [large, short] = [json!({"module": flood}), short_job()].map(|job| server.submit(&job));
    assert!(server.ended(&large)["result"]["message"].as_str().unwrap().contains("no room for this result"));
    assert_eq!(server.ended(&short)["verdict"], "TLE");
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
        std::sync::LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());
    RUNTIME.block_on(work)
}

#[test]
fn a_worker_that_cannot_write_is_not_ready() {
    let (server, desk) = server("");
    let ready = |wanted| eventually("/ready", || (server.ask("GET /ready", &[], "").0 == wanted).then_some(()));
    let mut database = block_on(SqliteConnection::connect(desk.path("server.db").to_str().unwrap())).unwrap();
    block_on(sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut database)).unwrap();
    ready(503);
    assert_eq!(server.get("/health")["status"], "ok");
    block_on(database.close()).unwrap();
    ready(200);
}

/// Finished tasks stay in the queue, so a search by worker would make each job slower than the last.
#[test]
fn sqlite_finds_a_finished_task_by_its_id() {
    let (_server, desk) = server("");
    let mut database = block_on(SqliteConnection::connect(desk.path("server.db").to_str().unwrap())).unwrap();
    let finishing = "EXPLAIN QUERY PLAN UPDATE Jobs SET status = 'Done' FROM json_each('[]') AS finished
        WHERE Jobs.id = finished.value AND lock_by = 'worker'";
    let plan: Vec<(i64, i64, i64, String)> = block_on(sqlx::query_as(finishing).fetch_all(&mut database)).unwrap();
    assert!(plan.iter().any(|(.., step)| step.starts_with("SEARCH Jobs") && step.ends_with("(id=?)")), "{plan:?}");
}

fn assert_all_are_judged_after(desk: &Desk, database: &str, damage: impl FnOnce()) {
    let server = Service::start(desk, "serve", &format!("--jobs 0 {database}"));
    let ids = [(); 3].map(|()| server.submit(&short_job()));
    damage();
    let _worker = Service::start(desk, "worker", database);
    assert_eq!(ids.map(|id| server.ended(&id)["verdict"].take()), ["TLE"; 3]);
}

#[test]
fn a_damaged_task_loses_no_submission_in_sqlite() {
    let desk = Desk::new();
    assert_all_are_judged_after(&desk, "", || {
        let mut database = block_on(SqliteConnection::connect(desk.path("server.db").to_str().unwrap())).unwrap();
        let damage = sqlx::query("UPDATE Jobs SET job = x'78' WHERE rowid = (SELECT min(rowid) FROM Jobs)");
        assert_eq!(block_on(damage.execute(&mut database)).unwrap().rows_affected(), 1);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_damaged_task_loses_no_submission_in_postgres() {
    let cluster = Postgres::new();
    assert_all_are_judged_after(&Desk::new(), &format!("--database {}", cluster.url()), || {
        let mut database = block_on(PgConnection::connect(&cluster.url())).unwrap();
        let damage = sqlx::query("UPDATE apalis.jobs SET job = 'x' WHERE id = (SELECT min(id) FROM apalis.jobs)");
        assert_eq!(block_on(damage.execute(&mut database)).unwrap().rows_affected(), 1);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_locked_table_gives_503() {
    let cluster = Postgres::new();
    let (server, _desk) = server(&format!("--database {}", cluster.url()));
    let mut database = block_on(PgConnection::connect(&cluster.url())).unwrap();
    block_on(sqlx::raw_sql("BEGIN; LOCK TABLE submissions").execute(&mut database)).unwrap();
    assert_eq!([server.post("/api/v1/submissions", &short_job()).0, server.ask("GET /ready", &[], "").0], [503, 503]);
    block_on(database.close()).unwrap();
    assert_eq!(server.ended(&server.submit(&short_job()))["verdict"], "TLE");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn several_servers_fill_one_queue_exactly() {
    let cluster = Postgres::new();
    let desk = Desk::new();
    let flags = format!("--jobs 0 --max-queue 20 --database {}", cluster.url());
    let servers = [(); 4].map(|()| Service::start(&desk, "serve", &flags));
    let statuses: Vec<_> = std::thread::scope(|scope| {
        let submit = |server: &Service| server.post("/api/v1/submissions", &short_job()).0;
        let clients: Vec<_> = servers.iter().cycle().take(80).map(|it| scope.spawn(move || submit(it))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });
    assert_eq!(statuses.iter().filter(|&&status| status == 201).count(), 20);
}
