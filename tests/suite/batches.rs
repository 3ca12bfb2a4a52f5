//! `batch`

use crate::support::*;
use serde_json::{Value, json};
use std::process::Stdio;

const ECHO: &str = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

fn results(desk: &Desk, name: &str) -> Value {
    let mut lines = desk.read(name).lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    strip_hosts(&mut lines);
    lines
}

fn echo_jobs(count: u32) -> String {
    let job = |n: u32| json!({"id": n, "language": "c", "source": ECHO, "cases": [{"input": n.to_string(), "answer": (n | 1).to_string()}]});
    (0..count).map(|n| format!("{}\n", job(n))).collect()
}

#[test]
fn each_kind_of_job_gets_its_line_and_a_bad_one_stops_nothing() {
    let jobs = [
        json!({"id": "run", "language": "c", "source": ECHO, "stdin": "5"}).to_string(),
        "{\"id\": \"cut".into(),
        String::new(),
        json!({"id": {"model": 1}, "path": "echo.c", "problem": "p"}).to_string(),
        json!({"id": "typo", "language": "c", "source": ECHO, "time_limt": "1s"}).to_string(),
        json!({"language": "c", "source": "int main( {", "cases": [{"input": "1"}]}).to_string(),
        json!({"path": "echo.c", "problem": "missing"}).to_string(),
        json!({"language": "c", "source": "int main() { for (;;); }", "time_limit": "1ms"}).to_string(),
    ];
    let desk = Desk::new().with("in/jobs.jsonl", format!("\u{feff}{}", jobs.join("\r\n"))).with("in/echo.c", ECHO);
    let desk = desk.with("in/p/1.in", "7").with("in/p/1.ans", "7");
    let ended = desk.command("batch in/jobs.jsonl -o out").assert().code(2);
    let said = String::from_utf8_lossy(&ended.get_output().stderr);
    let lines = results(&desk, "out");
    assert_eq!(column(&lines, "verdict"), ["AC", "", "AC", "", "CE", "", "TLE"]);
    assert_eq!(
        (&lines[0]["stdout"], &lines[2]["id"], &lines[2]["line"]),
        (&json!("5\n"), &json!({"model": 1}), &json!(4))
    );
    assert_eq!((&lines[3]["id"], &lines[3]["error"]), (&json!("typo"), &json!("time_limt: there is no such key")));
    assert!(["line 2: ", "line 5: ", "line 7: "].iter().all(|start| said.contains(start)), "{said}");
}

#[test]
fn a_killed_batch_resumes_to_the_lines_of_an_unbroken_one() {
    let desk = Desk::new().with("jobs", echo_jobs(1000));
    desk.command("batch jobs --report whole --jobs 1").assert().code(1);
    for size in [1, 200_000, 500_000] {
        let mut child =
            desk.process("batch jobs --report parts --resume --jobs 3").stderr(Stdio::null()).spawn().unwrap();
        while desk.path("parts").metadata().map_or(0, |file| file.len()) < size && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let written = desk.read("parts");
    let desk = desk.with("parts", &written[..written.len() - 20]);
    desk.command("batch jobs --report parts --resume").assert().code(1);
    assert!(results(&desk, "parts") == results(&desk, "whole"));
    assert!(results(&desk, "whole").as_array().unwrap().iter().map(|line| line["id"].as_u64().unwrap()).eq(0..1000));
}

#[test]
fn the_results_of_other_jobs_are_not_resumed_or_touched() {
    let desk = Desk::new().with("jobs", echo_jobs(3)).with("notes", "my notes");
    desk.command("batch jobs -o out").assert().code(1);
    let before = desk.read("out");
    let desk = desk.with("jobs", echo_jobs(4).replace("\"id\":1", "\"id\":9"));
    desk.refuses("batch jobs -o out --resume", "line 2 of jobs is not the job");
    desk.refuses("batch jobs -o notes --resume", "is not a result");
    desk.refuses("batch jobs --resume", "--report");
    assert_eq!([desk.read("out"), desk.read("notes")], [before, "my notes".into()]);
}

#[test]
fn the_csv_has_a_row_for_each_line_and_keeps_text_as_text() {
    let jobs = [
        json!({"id": "=1+1", "language": "c", "source": "int main() { return 3; }"}),
        json!({"id": -7, "language": "c", "source": ECHO, "cases": [{"input": "1", "answer": "1"}, {"input": "12345"}]}),
        json!({"id": ["a", "b"], "typo": 1}),
    ];
    let desk = Desk::new().with("jobs", jobs.map(|job| format!("{job}\n")).concat());
    desk.command("batch jobs -o out --csv rows").assert().code(2);
    let lines = results(&desk, "out");
    let figures = |run: &Value| format!("{},{},{}", run["fuel"], run["time_ns"], run["memory_bytes"]);
    let expected = [
        "line,id,verdict,score,max_score,fuel,time_ns,memory_bytes,exit_code,message".to_owned(),
        format!("1,'=1+1,RTE,,,{},3,{}", figures(&lines[0]["run"]), lines[0]["message"].as_str().unwrap()),
        format!("2,-7,AC,2,2,{},,", figures(&lines[1]["grade"]["cases"][1]["run"])),
        r#"3,"[""a"",""b""]",,,,,,,,typo: there is no such key"#.to_owned(),
    ];
    assert_eq!(desk.read("rows").lines().collect::<Vec<_>>(), expected);
    desk.command("batch jobs --csv -").assert().code(2).stdout(desk.read("rows"));
}

#[test]
fn a_resumed_batch_has_the_rows_of_its_earlier_results_too() {
    let desk = Desk::new().with("jobs", echo_jobs(2));
    desk.command("batch jobs -o out").assert().code(1);
    let desk = desk.with("jobs", echo_jobs(5));
    desk.command("batch jobs -o out --csv resumed --resume").assert().code(1);
    desk.command("batch jobs --csv whole").assert().code(1);
    assert_eq!(desk.read("resumed"), desk.read("whole"));
    desk.refuses("batch jobs -o out --csv ./out", "the same file");
    desk.refuses("batch jobs --csv jobs", "is an input");
    desk.refuses("batch jobs -o - --csv -", "only one format");
    assert_eq!(desk.read("out").lines().count(), 5);
}
