//! Jobs with unit tests, and jobs that call a function.

use super::*;
use serde_json::json;

fn result(job: &Value) -> Value {
    let desk = Desk::new().with("jobs.jsonl", job.to_string());
    desk.command("batch jobs.jsonl --report results.jsonl").output().unwrap();
    serde_json::from_str(&desk.read("results.jsonl")).unwrap()
}

/// `source` has a function that repeats a text once for each number that is above a bound.
fn assert_calls_work(language: &str, function: &str, source: &str) {
    let cases = json!([
        {"arguments": [[1, 5, 9], 3, 2.5, "é\"\n"], "returns": "é\"\né\"\n"},
        {"arguments": [vec![0; 20_000], 20_000, 0, "a"], "returns": ""},
        {"arguments": [[], 0, 0, "a"], "returns": null},
    ]);
    let grade =
        result(&json!({"language": language, "source": source, "function": function, "cases": cases}))["grade"].take();
    assert_eq!(super::cases(&grade), ["1 AC", "2 AC", r#"3 WA: expected null, got """#], "{grade}");
    let [short, long] = [0, 1].map(|index| grade["cases"][index]["call"]["fuel"].as_u64().unwrap());
    assert!(short < long && long < grade["cases"][1]["run"]["fuel"].as_u64().unwrap(), "{language}: {short}, {long}");
    assert!(short * 5 < grade["cases"][0]["run"]["fuel"].as_u64().unwrap(), "{language}: {short}");
}

#[test]
fn a_function_in_c_or_cpp_is_called_and_measured_alone() {
    let c = "#include <string.h>\nstatic char out[99];\nstatic const char *f(const int a[], int n, double bound, char *text) {
        while (n--) if (a[n] > bound) strcat(out, text); return out; }\nint main(void) { return 1; }";
    assert_calls_work("c", "f", c);
    let cpp = "#include <string>\n#include <vector>\nstruct Solution { std::string f(std::vector<long> &a, int, float bound, const std::string &text) {
        std::string out; for (long x : a) if (x > bound) out += text; return out; } };";
    assert_calls_work("cpp", "Solution.f", cpp);
}

#[test]
#[ignore = "builds CPython and QuickJS, and installs a JDK"]
fn a_function_in_another_language_is_called_and_measured_alone() {
    assert_calls_work(
        "python",
        "Solution.f",
        "class Solution:\n def f(self, a, n, bound, text): return text * sum(x > bound for x in a)",
    );
    assert_calls_work(
        "javascript",
        "f",
        "const f = (a, n, bound, text) => text.repeat(a.filter((x) => x > bound).length);",
    );
    let java = "class Solution { String f(int[] a, long n, double bound, String text) {
        int count = 0; for (int x : a) if (x > bound) count++; return text.repeat(count); } }";
    assert_calls_work("java", "f", java);
}

#[test]
fn a_job_takes_unit_tests_and_a_memory_check() {
    let tests = json!({"test_f.c": "#include \"unity.h\"\nint f(int);\nvoid test_a(void) { TEST_ASSERT_EQUAL(2, f(1)); }\nvoid test_b(void) { f(2); }"});
    let job = json!({"language": "c", "source": "int a[] = {1, 2};\nint f(int i) { return a[i]; }", "tests": tests, "check_memory": true});
    let grade = result(&job)["grade"].take();
    assert_eq!(column(&grade["cases"], "verdict"), ["AC", "RTE"]);
    assert_eq!(grade["cases"][1]["run"]["memory_faults"][0]["kind"], "global_overflow");
}

#[test]
fn a_functions_name_is_no_way_to_add_code() {
    let job = json!({"language": "c", "source": "", "function": "f); g(", "cases": [{"arguments": []}]});
    assert!(result(&job)["error"].as_str().unwrap().contains("function: expected a name"));
}
