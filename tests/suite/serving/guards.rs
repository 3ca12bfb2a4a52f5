//! What the server refuses.

use super::*;

#[test]
fn an_open_address_needs_a_token() {
    Desk::new().refuses("serve --listen 0.0.0.0:0 --database sqlite://server.db", "needs --token");
}

#[test]
fn each_token_opens_its_own_routes() {
    let (server, _desk) = server("--token user");
    let user = ("X-Auth-Token", "user");
    for (request, headers, status) in [
        ("GET /health", &[][..], 200),
        ("GET /languages", &[], 401),
        ("GET /metrics", &[("X-Auth-Token", "wrong")], 401),
        ("GET /languages", &[user], 200),
        ("GET /languages?X-Auth-Token=user", &[], 200),
        ("GET /api/v1/problems", &[("Authorization", "Bearer user")], 200),
        ("PUT /api/v1/problems/a", &[user], 403),
        ("GET /api/v1/submissions", &[user], 403),
        ("GET /submissions", &[user], 403),
        ("GET /api/v1/submissions", &[ADMIN], 200),
    ] {
        assert_eq!(server.ask(request, headers, "").0, status, "{request} {headers:?}");
    }
}

#[test]
fn other_sites_are_kept_out_unless_allowed() {
    let (server, _desk) = server("--jobs 0 --allow-origin https://course.example/");
    let job = json!({"module": ENDLESS}).to_string();
    for (header, status) in [
        (("Origin", "https://other.example"), 403),
        (("Origin", "null"), 403),
        (("Host", "rebound.example"), 403),
        (("Origin", "https://course.example"), 201),
        (("Origin", &server.url), 201),
    ] {
        assert_eq!(server.ask("POST /api/v1/submissions", &[header], &job).0, status, "{header:?}");
    }
}

#[test]
fn each_bound_refuses_by_name() {
    let (server, _desk) = server("--jobs 0 --max-queue 2 --max-body 4KiB --max-time 1s");
    for (job, status, cause) in [
        (json!({"module": " ".repeat(5000)}), 413, "4 KiB"),
        (json!({"module": ENDLESS, "time_limit": "2s"}), 422, "time_limit"),
        (json!({"module": ENDLESS, "memory_limit": "1GiB"}), 422, "memory_limit"),
        (json!({"language": "c", "source": "", "files": {"../x": ""}}), 422, "leads out"),
        (json!({"language": "c", "path": "/etc/passwd"}), 422, "path: there is no such key"),
        (json!({"language": "c", "source": "", "problem": "../p"}), 422, "problem"),
        (json!({"module": ENDLESS}), 201, "queued"),
        (json!({"module": ENDLESS}), 201, "queued"),
        (json!({"module": ENDLESS}), 503, "queue is full"),
    ] {
        let reply = server.post("/api/v1/submissions", &job);
        assert!(reply.0 == status && reply.1.to_string().contains(cause), "{cause}: {reply:?}");
    }
}

#[test]
fn a_crowd_fills_the_queue_exactly_and_each_gets_its_own_submission() {
    let (server, _desk) = server("--jobs 0 --max-queue 25");
    let submit = |n: u32| server.post("/api/v1/submissions?job=true", &json!({"id": n, "module": ENDLESS}));
    let replies: Vec<_> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..40).map(|n| scope.spawn(move || (n, submit(n)))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });
    let (taken, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|(_, (status, _))| *status == 201);
    assert_eq!(taken.len(), 25);
    assert!(taken.iter().all(|(n, (_, body))| body["job"]["id"] == *n), "{taken:?}");
    assert!(refused.iter().all(|(_, (status, _))| *status == 503), "{refused:?}");
}

#[test]
fn health_answers_while_every_slot_spins_or_floods() {
    let (server, _desk) = server("--jobs 4 --max-time 1h");
    let flood = "#include <stdio.h>\nint main() { for (;;) puts(\"flood\"); }";
    let flood = server.submit(&json!({"language": "c", "source": flood}));
    (0..4).for_each(|_| _ = server.submit(&json!({"module": ENDLESS, "time_limit": "1h"})));
    assert_eq!(server.ended(&flood)["verdict"], "OLE");
    eventually("four running jobs", || (server.get("/workers")[0]["working"] == 4).then_some(()));
    assert_eq!([server.get("/health"), server.get("/ready")], [json!({"status": "ok"}), json!({"status": "ok"})]);
}

#[test]
fn running_guests_stay_within_the_total_memory() {
    let (server, _desk) = server("--jobs 2 --total-memory 600MiB --max-time 1h --log debug");
    let hog = server.submit(&json!({"module": ENDLESS, "fuel_limit": 2_000_000_000u64, "memory_limit": "500MiB"}));
    eventually("the first job", || server.logged("running").pop());
    let next = server.submit(&json!({"module": ENDLESS, "fuel_limit": 10}));
    let [hog, next] = [hog, next].map(|id| server.ended(&id)["finished_at"].as_str().unwrap().to_owned());
    let [hog, next] = [hog, next].map(|time| humantime::parse_rfc3339(&time).unwrap());
    assert!(next + Duration::from_millis(100) >= hog);
}
