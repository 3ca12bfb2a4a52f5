//! What was acknowledged is never lost.

use super::postgres::Postgres;
use super::*;

const QUICK: &str = "--takeover 3s --log debug";

/// 500 submissions to two workers, which are killed 20 times. `restart` is called once, half way.
fn storm(database: &str, restart: impl Fn(&mut Vec<Service>)) {
    let source = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); for (volatile int i = 0; i < 9000000 + n; i++); printf(\"%d\", n); }";
    let jobs: Vec<_> =
        (0..500).map(|n| json!({"id": n, "language": "c", "source": source, "stdin": n.to_string()})).collect();
    let desk = Desk::new().with("jobs", jobs.iter().map(|job| format!("{job}\n")).collect::<String>());
    desk.command("batch jobs -o expected").assert().code(0);
    let start = |index| {
        Service::start(
            &desk,
            if index == 0 { "serve --jobs 0" } else { "worker --jobs 2" },
            &format!("{database} {QUICK}"),
        )
    };
    let mut services = (0..3).map(start).collect::<Vec<_>>();
    let mut ids = Vec::new();
    for (round, jobs) in jobs.chunks(25).enumerate() {
        ids.extend(jobs.iter().map(|job| services[0].submit(job)));
        let victim = 1 + round % 2;
        services[victim].child.kill().unwrap();
        services[victim] = start(victim);
        if round == 10 {
            restart(&mut services);
            services.extend((services.len()..3).map(start));
        }
    }
    for (id, line) in ids.iter().zip(desk.read("expected").lines()) {
        let mut both = json!([services[0].ended(id)["result"], serde_json::from_str::<Value>(line).unwrap()]);
        strip_hosts(&mut both);
        both[1].as_object_mut().unwrap().retain(|key, _| !["schema", "line", "job_sha256"].contains(&key.as_str()));
        assert_eq!(both[0], both[1]);
    }
    let (_, page) = services[0].ask("GET /api/v1/submissions?limit=1000", &[ADMIN], "");
    assert!(column(&page["submissions"], "id").iter().rev().eq(&ids));
    let logs =
        std::fs::read_dir(desk.path("")).unwrap().flatten().filter_map(|log| std::fs::read_to_string(log.path()).ok());
    assert!(
        logs.map(|log| log.matches("taken over").count()).sum::<usize>() >= 5,
        "the kills hit too few running jobs"
    );
}

#[test]
fn sqlite_loses_nothing_in_a_storm() {
    storm("", Vec::clear);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_loses_nothing_in_a_storm() {
    let cluster = Postgres::new();
    storm(&format!("--database {}", cluster.url()), |services| {
        assert!(cluster.crash());
        assert_eq!(services[0].post("/api/v1/submissions", &json!({"module": ENDLESS})).0, 503);
        cluster.start();
        eventually("the database", || (services[0].ask("GET /ready", &[], "").0 == 200).then_some(()));
    });
}

#[test]
fn a_job_that_keeps_killing_workers_ends_as_an_internal_error() {
    let (server, desk) = server("--jobs 0 --max-time 1h");
    let id = server.submit(&json!({"module": ENDLESS, "time_limit": "1h"}));
    for _ in 0..4 {
        let worker = Service::start(&desk, "worker", QUICK);
        eventually("the job's start", || worker.logged("running").pop());
    }
    let _last = Service::start(&desk, "worker", QUICK);
    let result = server.ended(&id)["result"].clone();
    assert!(result["verdict"] == "JE" && result["message"].as_str().unwrap().contains("workers died"), "{result}");
}

#[test]
fn a_stop_lets_the_running_job_end() {
    let (mut server, desk) = server(&format!("{QUICK} --grace 10m"));
    let id = server.submit(&json!({"module": ENDLESS, "fuel_limit": 1_000_000_000}));
    eventually("the job's start", || server.logged("running").pop());
    server.stop();
    assert_eq!(Service::start(&desk, "serve", "--jobs 0").get(&format!("/api/v1/submissions/{id}"))["verdict"], "TLE");
}

/// Each sample has a problem, two submissions that have ended and one that is queued.
fn assert_sample_opens_whole(server: &Service, version: u32) {
    let (_, page) = server.ask("GET /api/v1/submissions", &[ADMIN], "");
    let verdict =
        |id| server.ask(&format!("GET /api/v1/submissions/{id}?wait=true"), &[ADMIN], "").1["result"]["verdict"].take();
    let verdicts = column(&page["submissions"], "id").into_iter().map(verdict);
    if version >= 3 {
        assert_eq!(column(&page["submissions"], "learner"), ["", "", "Student One"]);
        assert_eq!(server.ask("GET /api/v1/learners", &[ADMIN], "").1["learners"][0]["name"], "Student One");
        assert_eq!(server.ask("HEAD /jobe/index.php/restapi/files/abcdef01", &[], "").0, 204);
    }
    assert_eq!(verdicts.collect::<Value>(), json!(["AC", "WA", "AC"]));
    assert_eq!(column(&server.get("/api/v1/problems")["problems"], "name"), ["double"]);
}

const STORED_VERSIONS: [u32; 3] = [1, 2, 3];

#[test]
fn a_database_of_each_version_opens_whole_in_sqlite() {
    for version in STORED_VERSIONS {
        let sample = std::fs::read(repository(&format!("tests/stored/version-{version}.db"))).unwrap();
        let desk = Desk::new().with("server.db", sample);
        assert_sample_opens_whole(&Service::start(&desk, "serve", QUICK), version);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_of_each_version_opens_whole_in_postgres() {
    for version in STORED_VERSIONS {
        let cluster = Postgres::new();
        cluster.restore(&std::fs::read(repository(&format!("tests/stored/version-{version}.sql"))).unwrap());
        let (server, _desk) = server(&format!("{QUICK} --database {}", cluster.url()));
        assert_sample_opens_whole(&server, version);
    }
}
