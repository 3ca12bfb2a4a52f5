//! Keys, and what keeps one learner from another.

use super::postgres::Postgres;
use super::*;

fn keys(server: &Service, names: &[String]) -> Vec<String> {
    let (status, body) = server.ask("POST /api/v1/learners", &[ADMIN], json!({"names": names}).to_string());
    assert_eq!(status, 201, "{body}");
    column(&body["learners"], "key")
}

fn with_key(server: &Service, key: &str, request: &str, body: &Value) -> (u16, Value) {
    server.ask(request, &[("Authorization", &format!("Bearer {key}"))], body.to_string())
}

fn assert_keys_keep_work_apart(flags: &str) {
    let (server, desk) = server(flags);
    let [ann, bob] = keys(&server, &["Ann Żak", "Bob"].map(String::from)).try_into().unwrap();
    let (_, own) = with_key(&server, &ann, "POST /api/v1/submissions?wait=true", &short_job());
    let path = format!("/api/v1/submissions/{}", own["id"].as_str().unwrap());
    let ticket = own["ticket"].as_str().unwrap();
    assert_eq!(own["learner"], "Ann Żak");
    for request in [
        format!("GET {path}"),
        format!("GET {path}/events"),
        format!("POST {path}/stop"),
        format!("GET {path}?ticket={ticket}"),
    ] {
        assert_eq!(with_key(&server, &bob, &request, &Value::Null).0, 404, "{request}");
        assert!([401, 404].contains(&server.ask(&request, &[], "").0), "{request}");
    }
    for request in
        [&format!("DELETE {path}"), "GET /api/v1/learners", "GET /api/v1/classes", "GET /submissions/x", "GET /metrics"]
    {
        assert_eq!(with_key(&server, &bob, request, &Value::Null).0, 403, "{request}");
    }
    let listed = |key| {
        with_key(&server, key, "GET /api/v1/submissions?learner=Ann%20%C5%BBak", &Value::Null).1["submissions"].take()
    };
    assert_eq!([listed(&ann), listed(&bob)].map(|it| column(&it, "verdict").len()), [1, 0]);
    assert!(server.get(&format!("{path}/events?ticket={ticket}")).as_str().unwrap().contains("event: done"));

    let named = |token: &str, name: &str| {
        server.ask(&format!("GET {path}"), &[("X-Auth-Token", token), ("X-Learner", name)], "").0
    };
    assert_eq!(
        [named(ADMIN.1, "Ann%20%C5%BBak"), named(ADMIN.1, "Bob"), named(&bob, "Ann%20%C5%BBak")],
        [200, 404, 401]
    );
    assert_eq!(server.ask("DELETE /api/v1/learners/Ann%20%C5%BBak", &[ADMIN], "").0, 204);
    assert_eq!(with_key(&server, &ann, "GET /api/v1/me", &Value::Null).0, 401);
    let on_disk = ["server.db", "server.db-wal"].map(|name| std::fs::read(desk.path(name)).unwrap_or_default());
    assert!(!String::from_utf8_lossy(&on_disk.concat()).contains(&bob));
}

#[test]
fn no_key_reads_anothers_work() {
    assert_keys_keep_work_apart("");
    assert_keys_keep_work_apart("--token site");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn keys_classes_and_support_files_work_in_postgres() {
    let cluster = Postgres::new();
    let flags = format!("--database {}", cluster.url());
    assert_keys_keep_work_apart(&flags);
    let (server, _desk) = server(&flags);
    super::handouts::assert_a_class_is_graded(&server);
    super::jobe::assert_support_files_work(&server);
}

#[test]
fn a_learner_has_a_share_and_a_rate_and_can_stop() {
    let (server, _desk) = server("--max-time 1h --learner-rate 4");
    let [ann, bob] = keys(&server, &["Ann", "Bob"].map(String::from)).try_into().unwrap();
    let submit = |key, job: Value| with_key(&server, key, "POST /api/v1/submissions", &job);
    let (_, endless) = submit(&ann, endless_job());
    assert_eq!([submit(&ann, short_job()).0, submit(&bob, short_job()).0], [429, 201]);
    let stop = format!("POST /api/v1/submissions/{}/stop", endless["id"].as_str().unwrap());
    assert_eq!(with_key(&server, &ann, &stop, &Value::Null).0, 204);
    let waited = || with_key(&server, &ann, "POST /api/v1/submissions?wait=true", &short_job());
    let (_, done) = waited();
    assert_eq!(
        with_key(
            &server,
            &ann,
            &format!("POST /api/v1/submissions/{}/stop", done["id"].as_str().unwrap()),
            &Value::Null
        )
        .0,
        409
    );
    assert_eq!(waited().0, 201);
    assert!(waited().1["error"].as_str().unwrap().contains("4 submissions in a minute"));
}

#[test]
fn three_hundred_learners_at_once_each_get_their_own_result() {
    let (server, _desk) = server("--token site");
    let keys = keys(&server, &(0..300).map(|number| format!("learner {number}")).collect::<Vec<_>>());
    let start = std::sync::Barrier::new(keys.len());
    std::thread::scope(|scope| {
        for (number, key) in keys.iter().enumerate() {
            let server = &server;
            let start = &start;
            scope.spawn(move || {
                start.wait();
                let job = json!({"language": "c", "source": DOUBLE, "stdin": number.to_string()});
                let (_, submission) = with_key(server, key, "POST /api/v1/submissions?wait=true", &job);
                assert_eq!(submission["result"]["stdout"], format!("{}\n", 2 * number), "{submission}");
                assert_eq!(
                    with_key(server, key, "GET /api/v1/submissions", &Value::Null).1["submissions"][0]["id"],
                    submission["id"]
                );
            });
        }
    });
}
