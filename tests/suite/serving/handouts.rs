//! What a problem shows its solvers, and what a teacher does with it.

use super::*;

const DATA: [(&str, &str); 4] = [("sample/1.in", "1"), ("sample/1.ans", "2"), ("2.in", "31337"), ("2.ans", "62674")];

fn handout(server: &Service, files: &[(&str, &str)]) -> Value {
    server.upload("p", &[&DATA, files].concat());
    server.get("/api/v1/problems/p/handout")
}

#[test]
fn a_handout_has_what_is_public_and_nothing_else() {
    let (server, _desk) = server("--jobs 0");
    let files = [
        ("starter/double.py", "pass"),
        ("fuelgauge.toml", "time_limit = 2"),
        ("submissions/accepted/a.c", DOUBLE),
        ("README.md", "31337"),
    ];
    let shown = handout(&server, &files);
    assert_eq!(shown["samples"], json!([{"name": "sample/1", "input": "1", "answer": "2"}]));
    assert_eq!(shown["languages"]["python"]["starter"], json!({"double.py": "pass"}));
    assert_eq!(shown["languages"]["c"]["time_limit_ns"], 2_000_000_000);
    assert!(!shown.to_string().contains("31337") && !shown.to_string().contains("scanf"));
    assert_eq!(server.ask("GET /api/v1/problems/p/statement.pdf", &[], "").0, 404);
    assert_eq!(handout(&server, &[("statement/solution.pdf", "no"), ("problem.pdf", "%PDF")])["has_pdf"], true);
    assert_eq!(server.get("/api/v1/problems/p/statement.pdf"), "%PDF");
}

#[test]
fn a_statement_keeps_its_formulas_and_pictures_and_loses_all_that_is_active() {
    let (server, _desk) = server("--jobs 0");
    let active = "<script>alert(1)</script><img src=x onerror=alert(1)><a href='javascript:alert(1)'>a</a>\
        <img src='https://example.org/a.png'><img src='../2.in'><img src='a.png'>";
    for (name, formulas) in
        [("statement/problem.en.md", r"$x^2$ $\text{<script>}$"), ("statement/problem.html", "$$$x^2$$$")]
    {
        let shown = handout(&server, &[(name, &format!("{formulas}\n\n{active}")), ("statement/a.png", "PNG")]);
        let html = shown["statement"].as_str().unwrap();
        assert!(
            html.contains("<msup><mi>x</mi><mn>2</mn></msup>") && html.contains("data:image/png;base64,UE5H"),
            "{html}"
        );
        assert!(
            ["<script", "onerror", "javascript", "example.org", "2.in"].iter().all(|it| !html.contains(it)),
            "{html}"
        );
    }
}

#[test]
fn the_samples_can_be_run_alone_and_earn_no_score() {
    let (server, _desk) = server("");
    server.upload("p", &DATA);
    let only_two = "#include <stdio.h>\nint main(void) { puts(\"2\"); }";
    let ended = |samples| {
        server.ended(&server.submit(&json!({"language": "c", "source": only_two, "problem": "p", "samples": samples})))
    };
    let [tried, submitted] = [true, false].map(ended);
    assert_eq!(column(&tried["cases"], "name"), ["sample/1"]);
    assert!(tried["verdict"] == "AC" && tried["purpose"] == "samples" && tried["score"].is_null());
    assert!(submitted["verdict"] == "WA" && submitted["score"] == 1.0 && submitted["purpose"].is_null());
}

#[test]
fn a_visible_unit_test_shows_its_failure_and_a_hidden_one_does_not() {
    let (server, _desk) = server("");
    let test = |name: &str, wanted: u32| {
        format!("#include \"unity.h\"\nint f(void);\nvoid test_{name}(void) {{ TEST_ASSERT_EQUAL({wanted}, f()); }}")
    };
    server.upload("p", &[("test_open.c", &test("a", 1234)), ("hidden/test_more.c", &test("b", 424_242))]);
    let result =
        server.ended(&server.submit(&json!({"language": "c", "source": "int f(void) { return 0; }", "problem": "p"})));
    let cases = column(&result["result"]["grade"]["cases"], "message").concat();
    assert!(cases.contains("1234") && !result.to_string().contains("424242"), "{result}");
}

#[test]
fn a_problem_is_verified_for_the_admin_alone() {
    let (server, _desk) = server("");
    server.upload(
        "p",
        &[&DATA[..], &[("submissions/accepted/a.c", DOUBLE), ("submissions/wrong_answer/b.c", DOUBLE)]].concat(),
    );
    assert_eq!(server.post("/api/v1/submissions", &json!({"problem": "p", "verify": true})).0, 422);
    let id = server.ask("POST /api/v1/problems/p/verify", &[ADMIN], "").1["id"].take();
    assert!(server.ended(id.as_str().unwrap())["result"]["verification"].is_null());
    let result =
        server.ask(&format!("GET /api/v1/submissions/{}", id.as_str().unwrap()), &[ADMIN], "").1["result"].take();
    assert_eq!(result["message"], "wrong_answer/b.c: no case got WA");
    assert_eq!(grades(&result["verification"]), ["AC 2", "AC 2"]);
}

pub(super) fn assert_a_class_is_graded(server: &Service) {
    server.upload("p", &DATA);
    let export = [("Ann Lee_11_assignsubmission_file/a.c", DOUBLE), ("Bo Wu_12_assignsubmission_file/essay.docx", "")];
    let (_, class) = server.ask("POST /api/v1/problems/p/classes", &[ADMIN], zip_of(export));
    assert_eq!(column(&class["submissions"], "student"), ["Ann Lee", "Bo Wu"]);
    for id in column(&class["submissions"], "id") {
        server.ask(&format!("GET /api/v1/submissions/{id}?wait=true"), &[ADMIN], "");
        assert_eq!(server.ask(&format!("GET /api/v1/submissions/{id}"), &[], "").0, 404);
    }
    let path = format!("/api/v1/classes/{}", class["id"].as_str().unwrap());
    let worksheet =
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Ann Lee,,2.00\nParticipant 12,Bo Wu,,2.00\n";
    let (_, filled) = server.ask(&format!("POST {path}/gradebook"), &[ADMIN], worksheet);
    assert!(filled["marked"] == 1 && filled["unmatched"].to_string().contains("Bo Wu"), "{filled}");
    assert!(
        server
            .ask(&format!("GET {path}/marks.csv"), &[ADMIN], "")
            .1
            .as_str()
            .unwrap()
            .contains("no source in a known language")
    );
    assert_eq!(server.ask("GET /api/v1/classes", &[ADMIN], "").1["classes"][0]["students"], 2);
    assert_eq!(
        [server.ask(&format!("DELETE {path}"), &[ADMIN], "").0, server.ask(&format!("GET {path}"), &[ADMIN], "").0],
        [204, 404]
    );
}

#[test]
fn an_export_becomes_marks_and_nobody_goes_missing() {
    assert_a_class_is_graded(&server("").0);
}
