//! Jobe's routes, as CodeRunner calls them.

use super::*;

const ROOT: &str = "/jobe/index.php/restapi";

fn run(server: &Service, source: &str, more: Value) -> (u16, Value) {
    let mut spec =
        json!({"language_id": "C", "sourcecode": source, "sourcefilename": "__tester__.c", "parameters": []});
    spec.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    server.post(&format!("{ROOT}/runs/"), &json!({"run_spec": spec}))
}

#[test]
fn outcomes_are_jobes() {
    let (server, _desk) = server("");
    let table = [
        (
            r#"printf("a\1\300"); return 3;"#,
            json!({"compileargs": ["-Wall -Werror", "-std=c99", "-x c"]}),
            15,
            "a\\x01\\xc0",
        ),
        ("puts(words[2]);", json!({"runargs": ["a 'b c'"], "memorylimit": 0}), 15, "b c\n"),
        (r#"fputs("a", stderr);"#, json!({}), 12, ""),
        ("__builtin_trap();", json!({}), 12, ""),
        ("return main(count + 1, words);", json!({}), 12, ""),
        ("for (;;);", json!({"cputime": "0.01"}), 13, ""),
        ("nonsense", json!({}), 11, ""),
        ("", json!({"linkargs": ["-lcurl"]}), 11, ""),
    ];
    for (body, parameters, outcome, stdout) in table {
        let source = format!("#include <stdio.h>\nint main(int count, char **words) {{ {body} }}");
        let (_, result) = run(&server, &source, json!({"parameters": parameters}));
        assert_eq!([&result["outcome"], &result["stdout"]], [&json!(outcome), &json!(stdout)], "{body}: {result}");
        assert_eq!(
            [result["cmpinfo"] != "", result["stderr"] != ""],
            [outcome == 11, outcome == 12],
            "{body}: {result}"
        );
    }
    let (status, cause) = run(&server, "", json!({"parameters": {"cputime": 151}}));
    assert!(status == 400 && cause.as_str().unwrap().starts_with("cputime exceeds maximum"));
    assert_eq!(server.get(&format!("{ROOT}/languages"))[2][0], "python3");
    assert_eq!(server.ask("GET /api/v1/submissions", &[ADMIN], "").1["submissions"], json!([]));
}

pub(super) fn assert_support_files_work(server: &Service) {
    let files = |parameters: Value| json!({"file_list": [["abcdef01", "other.c"]], "parameters": parameters});
    let main = "int f(void);\n#include <stdio.h>\nint main(void) { printf(\"%d\", f()); }";
    assert_eq!(run(server, main, files(json!({}))).0, 404);
    let content = json!({"file_contents": "aW50IGYodm9pZCkgeyByZXR1cm4gNzsgfQ=="}).to_string();
    assert_eq!(server.ask(&format!("PUT {ROOT}/files/abcdef01"), &[], content).0, 204);
    assert_eq!(server.ask(&format!("HEAD {ROOT}/files/abcdef01"), &[], "").0, 204);
    assert_eq!(run(server, main, files(json!({}))).1["outcome"], 11);
    assert_eq!(run(server, main, files(json!({"linkargs": ["other.c"]}))).1["stdout"], "7");
}

#[test]
fn a_support_file_is_sent_once_and_linked_only_if_named() {
    assert_support_files_work(&server("").0);
}
