//! A submitter is not shown the code that a problem builds together with a submission.

use super::*;

const SECRET: &str = "424242";

/// What the submitter and the admin see of a submission to a problem with this driver after it.
fn views(language: &str, driver: &str, source: &str) -> (Value, Value) {
    let (server, _desk) = server("");
    let settings = format!("[languages.{language}]\nafter = 'driver.txt'");
    let cases = [("sample/1.in", "1"), ("sample/1.ans", "1")];
    server.upload("p", &[[("fuelgauge.toml", settings.as_str()), ("driver.txt", driver)], cases].concat());
    let id = server.submit(&json!({"language": language, "source": source, "problem": "p"}));
    let submitters = server.ended(&id);
    assert!(!submitters["result"].to_string().contains(SECRET), "{submitters}");
    (submitters, server.ask(&format!("GET /api/v1/submissions/{id}"), &[ADMIN], "").1)
}

const DRIVER_IN_C: &str = "#include <assert.h>\nint main(void) { assert(solve(1) == 424242); }";

#[test]
fn a_compile_error_in_the_driver_is_the_admins_alone() {
    let (submitters, admins) = views("c", DRIVER_IN_C, "void solve(int x) {}");
    assert!(submitters["result"]["message"].as_str().unwrap().contains("the problem's own code"), "{submitters}");
    assert!(admins["result"]["grade"]["compile_output"].as_str().unwrap().contains(SECRET), "{admins}");
}

#[test]
fn a_compile_error_in_the_submission_is_shown() {
    let (submitters, _) = views("c", DRIVER_IN_C, "int solve(int x) {\n return y; }");
    assert_eq!(submitters["result"]["message"], "compile error: main.c:2:9: use of undeclared identifier 'y'");
}

#[test]
fn a_failed_assertion_on_a_sample_is_the_admins_alone() {
    let (submitters, admins) = views("c", DRIVER_IN_C, "int solve(int x) { return x; }");
    assert_eq!(submitters["verdict"], "RTE");
    assert!(admins["result"]["grade"]["cases"][0]["stderr"].as_str().unwrap().contains(SECRET), "{admins}");
}

#[test]
#[ignore = "builds CPython"]
fn a_traceback_on_a_sample_is_the_admins_alone() {
    let (_, admins) = views("python", "assert solve(1) == 424242, 424242", "def solve(x): return x");
    assert!(admins["result"]["message"].as_str().unwrap().contains(SECRET), "{admins}");
}
