//! `/api/v1`

use super::*;

const SECRET: &str = "98765431";
const PROBLEM: [(&str, &str); 5] = [
    ("problem.yaml", "name: Double"),
    ("data/sample/1.in", "1"),
    ("data/sample/1.ans", "2"),
    ("data/secret/1.in", SECRET),
    ("data/secret/1.ans", "197530862"),
];

#[test]
fn a_run_has_the_report_of_the_command_line() {
    let (server, desk) = server("");
    let id = server.submit(&json!({"language": "c", "source": DOUBLE, "stdin": "21", "seed": 4, "time_limit": "2s"}));
    let desk = desk.with("main.c", DOUBLE).with("in", "21");
    let mut both =
        json!([server.ended(&id)["result"], desk.report("run main.c --stdin in --seed 4 --time-limit 2s", 0)]);
    strip_hosts(&mut both);
    assert_eq!((&both[0]["run"], &both[0]["stdout"]), (&both[1], &json!("42\n")));
    assert!(server.get("/metrics").as_str().unwrap().contains("jobs_total{verdict=\"AC\"} 1"));
}

#[test]
fn cases_are_streamed_and_graded_again_on_a_new_revision() {
    let (server, _desk) = server("");
    server.upload("double", &PROBLEM);
    let id = server.submit(&json!({"language": "c", "source": DOUBLE, "problem": "double"}));
    let stream = server.get(&format!("/api/v1/submissions/{id}/events"));
    let events = stream.as_str().unwrap().lines().filter_map(|line| line.strip_prefix("event: "));
    assert_eq!(events.filter(|event| *event != "state").collect::<Vec<_>>(), ["case", "case", "done"]);
    assert_eq!(server.ended(&id)["verdict"], "AC");

    server.upload("double", &[("1.in", "1"), ("1.ans", "3")]);
    assert_eq!(server.ask("POST /api/v1/problems/double/regrade", &[ADMIN], ""), (202, json!({"queued": 1})));
    assert_eq!(server.ended(&id)["verdict"], "WA");
    let (_, page) = server.ask("GET /api/v1/submissions?problem=double", &[ADMIN], "");
    assert_eq!((column(&page["submissions"], "id"), &page["submissions"][0]["regrades"]), (vec![id], &json!(1)));
}

#[test]
fn secret_data_reaches_the_admin_alone() {
    let (server, _desk) = server("");
    server.upload("double", &PROBLEM);
    for leak in [r#"printf("%d", n)"#, r#"fprintf(stderr, "%d", n); return 1"#, "*(volatile int *)n = 1"] {
        let source = format!(
            "#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); if (n == 1) puts(\"2\"); else {{ {leak}; }} }}"
        );
        let id = server.submit(&json!({"language": "c", "source": source, "problem": "double"}));
        let shown = format!("{}{}", server.ended(&id), server.get(&format!("/api/v1/submissions/{id}/events")));
        assert!([SECRET, "197530862", "5e30a77"].iter().all(|secret| !shown.contains(secret)), "{shown}");
        assert_eq!(server.ask(&format!("GET /submissions/{id}"), &[], "").0, 404);
        let (_, whole) = server.ask(&format!("GET /api/v1/submissions/{id}"), &[ADMIN], "");
        assert!(leak.starts_with('*') || whole.to_string().contains(SECRET), "{whole}");
    }
    let (status, body) = server
        .post("/api/v1/submissions", &json!({"language": "c", "source": "", "problem": "double", "tolerance": 1e9}));
    assert_eq!((status, &body["error"]), (422, &json!("tolerance: a submission to a problem cannot set this")));
}

#[test]
fn old_results_expire() {
    let (server, _desk) = server("--expire 1s");
    let id = server.submit(&json!({"module": ENDLESS, "fuel_limit": 10}));
    eventually("the expiry", || (server.ask(&format!("GET /api/v1/submissions/{id}"), &[], "").0 == 404).then_some(()));
    assert_eq!(server.logged("judged").len(), 1);
}
