//! `run` and `build`, as a user types them.

use crate::support::*;
use serde_json::json;
use std::io::Write;
use std::process::Stdio;

const ECHO: &str = "#include <stdio.h>\n#include <unistd.h>
    int main(void) { char text[4096]; for (int n; (n = read(0, text, sizeof text)) > 0;) printf(\"%d:%.5s\\n\", n, text); }";

#[test]
fn the_readmes_example_runs() {
    let ended = Desk::new().command("run").arg(repository("guests/examples/price.cpp")).assert().success();
    let stdout = &ended.get_output().stdout;
    let stderr = String::from_utf8_lossy(&ended.get_output().stderr);
    assert!(stdout.starts_with(b"120 125 150 316\n"));
    assert!(["fuel", "time", "memory"].iter().all(|figure| stderr.contains(figure)), "{stderr}");
}

#[test]
fn the_report_has_the_contracts_keys() {
    let desk = Desk::new().with("a.wat", r#"(module (memory 1) (func (export "_start")))"#);
    let mut report = desk.report("run a.wat --time-limit 1.5s --memory-limit 1MiB --seed 7 --env K=V -- x", 0);
    assert!(report["host"]["wall_ns"].is_u64());
    assert_eq!(report["provenance"]["module_sha256"].take().as_str().unwrap().len(), 64);
    report["host"].take();
    let expected = json!({
        "schema": 1, "status": "ok", "exit_code": 0, "fuel": 0, "time_ns": 0, "memory_bytes": 65584, "output_bytes": 0,
        "stalls": {"cache_misses": 0, "far_cache_misses": 0, "cache_fuel": 0, "mispredictions": 0, "misprediction_fuel": 0},
        "memory": {"linear_peak_bytes": 65536, "static_bytes": 65536, "heap_bytes": 0, "stack_bytes": 48},
        "limits": {"fuel": 30_000_000_000u64, "time_ns": 1_500_000_000, "memory_bytes": 1 << 20, "stack_bytes": 1 << 20, "output_bytes": 16 << 20},
        "provenance": {
            "cost_model": "v2", "module_sha256": null, "seed": 7, "args": ["x"], "env": {"K": "V"},
            "input_sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        },
        "host": null,
    });
    assert_eq!(report, expected);
}

#[test]
fn the_exit_status_tells_whose_failure_it_was() {
    let desk = Desk::new()
        .with("three.c", "int main(void) { return 3; }")
        .with("bad.c", "int main(")
        .with("junk.wasm", "junk");
    assert_eq!(desk.report("run three.c", 1)["exit_code"], 3);
    assert_eq!(desk.report("run bad.c", 1)["status"], "compile_error");
    assert_eq!(desk.report("run junk.wasm", 2)["status"], "internal_error");
    desk.command("build bad.c -o bad.wasm").assert().code(1);
    assert!(!desk.path("bad.wasm").exists());
}

#[test]
fn a_slow_pipe_reads_as_a_file_does() {
    let desk = Desk::new().with("echo.c", ECHO).with("in.txt", "first".repeat(1000));
    let from_file = desk.report("run echo.c --stdin in.txt --stdout out.txt", 0);
    assert_eq!(desk.read("out.txt"), "4096:first\n904:irstf\n");
    let mut child = desk
        .process("run echo.c --report r.json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    for _ in 0..1000 {
        pipe.write_all(b"first").unwrap();
        std::thread::sleep(std::time::Duration::from_micros(100));
    }
    drop(pipe);
    assert_eq!(child.wait_with_output().unwrap().stdout, desk.read("out.txt").as_bytes());
    let from_pipe: serde_json::Value = serde_json::from_str(&desk.read("r.json")).unwrap();
    assert_eq!((&from_pipe["fuel"], &from_pipe["provenance"]), (&from_file["fuel"], &from_file["provenance"]));
}

#[test]
fn files_go_in_and_come_out() {
    let source = "#include <stdio.h>\nint main(void) { freopen(\"task.in\", \"r\", stdin); freopen(\"task.out\", \"w\", stdout); putchar(getchar() + 1); }";
    let desk = Desk::new().with("a.c", source).with("data/task.in", "a").with("7.txt", "x");
    desk.command("run a.c --file data/task.in --save task.out").assert().success();
    desk.command("run a.c --file task.in=7.txt --save task.out=7.out").assert().success();
    assert_eq!((desk.read("task.out"), desk.read("7.out")), ("b".into(), "y".into()));
}

#[test]
fn a_built_module_has_its_sources_figures() {
    let desk = Desk::new().with("echo.txt", ECHO);
    desk.command("build echo.txt --language c -o echo.wasm").assert().success();
    let source = desk.report("run echo.txt --language c", 0);
    let module = desk.report("run echo.wasm", 0);
    for key in ["/fuel", "/memory", "/provenance/module_sha256"] {
        assert_eq!(source.pointer(key).unwrap(), module.pointer(key).unwrap());
    }
}
