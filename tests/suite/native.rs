#![cfg(target_os = "linux")]

use crate::support::{Desk, interrupt_when};
use fuelgauge::Bytes;
use fuelgauge::native::Command;
use serde_json::json;

const ALLOCATOR: &str = "#include <stdlib.h>\n#include <unistd.h>
    int main(int count, char **arguments) {
        volatile char *block = malloc(100 << 20);
        for (int i = 0; i < 100 << 20; i += 4096) block[i] = 1;
        if (count > 1) sleep(600);
    }";

fn with_allocator() -> Desk {
    let desk = Desk::new().with("allocator.c", ALLOCATOR);
    desk.command("build --native allocator.c -o allocator").assert().success();
    desk
}

fn is_gone(desk: &Desk, pid_file: &str) -> bool {
    !std::path::Path::new("/proc").join(desk.read(pid_file).trim()).exists()
}

#[test]
fn an_exit_code_or_a_signal_is_reported() {
    let desk = Desk::new();
    assert_eq!(desk.report("native -- sh -c 'exit 3'", 1)["exit_code"], 3);
    let killed = desk.report("native -- sh -c 'kill -SEGV $$'", 1);
    assert_eq!((&killed["signal"], killed.get("exit_code")), (&json!(11), None));
    desk.refuses("native -- no-such-command", "no-such-command");
}

#[test]
fn a_descendants_memory_counts_and_the_measurers_does_not() {
    let report = with_allocator().report("native -- sh -c './allocator | cat'", 0);
    assert!((Bytes::mib(100).0..Bytes::mib(110).0).contains(&report["peak_rss_bytes"].as_u64().unwrap()), "{report}");
    let ballast = std::hint::black_box(vec![1u8; 400 << 20]);
    let run = Command::new("true", [""; 0]).start().unwrap().wait().unwrap();
    assert!(run.peak_rss_bytes < Bytes::mib(16), "{run:?} beside {}", ballast.len());
}

#[test]
fn each_limit_ends_the_whole_tree() {
    let desk = with_allocator();
    for (flags, work, status) in [
        ("--time-limit 1s", "sleep 600", "time_limit"),
        ("--cpu-limit 300ms", "yes >/dev/null", "time_limit"),
        ("--memory-limit 150MiB", "./allocator x | ./allocator x", "memory_limit"),
        ("--output-limit 1KiB --stdout out", "yes", "output_limit"),
    ] {
        let report = desk.report(&format!("native {flags} -- sh -c 'setsid sleep 600 & echo $! >pid; {work}'"), 1);
        assert_eq!(report["status"], status, "{flags}");
        assert!(is_gone(&desk, "pid"), "{flags}");
    }
    assert_eq!(desk.read("out").len(), 1024);
}

#[test]
fn ctrl_c_ends_the_whole_tree() {
    let desk = Desk::new();
    let process = desk.process("native -- sh -c 'sleep 600 & echo $! >pid; touch ready; wait'");
    assert_eq!(interrupt_when(process, &desk.path("ready")), Some(130));
    assert!(is_gone(&desk, "pid"));
}

#[test]
fn warm_up_runs_are_made_and_not_counted_and_each_run_gets_the_input() {
    let desk = Desk::new();
    let mut command = desk.command("native --runs 3 --warmup 2 --report out.json -- sh -c 'cat >>log'");
    command.write_stdin("x").assert().success();
    let report: serde_json::Value = serde_json::from_str(&desk.read("out.json")).unwrap();
    assert_eq!((desk.read("log").as_str(), report["runs"].as_array().unwrap().len()), ("xxxxx", 3));
    let [min, mean, max] = ["min", "mean", "max"].map(|key| report["summary"]["wall_ns"][key].as_f64().unwrap());
    assert!(0.0 < min && min <= mean && mean <= max);
}
