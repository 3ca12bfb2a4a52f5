//! Other people's clients, with the tools that `.ci/run` puts on the `PATH`.

use super::*;
use std::process::Command;

fn pytest(file: &str) {
    let (server, desk) = server("--token user --max-time 1h --learner-rate 1000 --allow-origin *");
    let mut command = Command::new("pytest");
    command
        .args(["-q", "-p", "no:cacheprovider"])
        .arg(repository("tests/clients").join(file))
        .current_dir(desk.path(""));
    command
        .env("FUELGAUGE_URL", &server.url)
        .env("SCREENSHOTS", env!("CARGO_TARGET_TMPDIR"))
        .env("PYTHONDONTWRITEBYTECODE", "1");
    assert!(command.status().expect("pytest is installed").success());
}

#[test]
#[ignore = "needs the judge0 package, and installs Python"]
fn judge0s_own_client_works() {
    pytest("test_judge0.py");
}

#[test]
#[ignore = "needs Chromium, Playwright and axe-core, and builds CPython"]
fn the_pages_work_in_a_browser() {
    pytest("pages");
}

#[test]
#[ignore = "needs Schemathesis"]
fn malformed_requests_give_no_server_error() {
    let (server, desk) = server("--max-time 10ms --max-queue 100000");
    server.upload("sum", &[("1.in", "1 2"), ("1.ans", "3")]);
    let flags = "--checks not_a_server_error,response_schema_conformance --seed 1 --max-examples 40 --phases examples,coverage,fuzzing";
    let mut command = Command::new("schemathesis");
    command.args([
        "run",
        &format!("{}/api/v1/openapi.json", server.url),
        "--header",
        &format!("{}: {}", ADMIN.0, ADMIN.1),
    ]);
    command.args(flags.split(' ')).args(["--request-timeout", "600"]).current_dir(desk.path(""));
    assert!(command.status().expect("schemathesis is installed").success());
}
