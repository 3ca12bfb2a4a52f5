//! No fault of the host becomes a verdict, or stays in a cache once it has passed.

use crate::support::*;
use fuelgauge::Language;
use rustix::process::{Pid, Resource, Signal, kill_process};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Runs a valid program that no cache has seen, on a host that `harm` has made worse and then on a sound one. Gives
/// what was said of the failure, if there was one.
fn failure_under(harm: impl Fn(&mut Command)) -> Option<String> {
    TOOLCHAIN.install(Language::C).unwrap();
    let desk = Desk::new();
    // The format is wrong, so that the compiler has a warning to write.
    let source =
        format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\", 1LL); return puts({:?}) < 0; }}", desk.path(""));
    let desk = desk.with("a.c", source);
    let mut process = desk.process("run a.c");
    harm(&mut process);
    let harmed = assert_cmd::Command::from_std(process).output().unwrap();
    let said = String::from_utf8_lossy(&harmed.stderr).into_owned();
    assert!(matches!(harmed.status.code(), Some(0 | 2)) && !said.contains("damaged"), "{said}");
    assert_eq!(desk.report("run a.c", 0)["status"], "ok");
    (!harmed.status.success()).then_some(said)
}

#[test]
fn a_full_disk_is_named_at_every_step() {
    let sizes = (0..=20).step_by(2).map(|power| 1 << power);
    let failures: Vec<_> = sizes.filter_map(|size| failure_under(|it| ration(it, Resource::Fsize, size))).collect();
    assert!(failures.len() >= 5);
    assert!(failures.iter().all(|said| said.to_lowercase().contains("file too large")), "{failures:#?}");
}

#[test]
fn a_lack_of_descriptors_is_no_verdict_at_any_step() {
    let failures = (4..=16).filter_map(|count| failure_under(|it| ration(it, Resource::Nofile, count)));
    assert!(failures.count() >= 3);
}

/// Kills the child that `parent` starts as its `nth`, from 0. Says whether there was one.
fn kill_nth_child(parent: &mut Child, nth: usize) -> bool {
    let mut seen = std::collections::BTreeSet::new();
    while parent.try_wait().unwrap().is_none() {
        let threads = std::fs::read_dir(format!("/proc/{}/task", parent.id())).into_iter().flatten().flatten();
        let children: String = threads.flat_map(|it| std::fs::read_to_string(it.path().join("children"))).collect();
        for id in children.split_whitespace().map(|id| id.parse().unwrap()) {
            if seen.insert(id) && seen.len() > nth {
                return kill_process(Pid::from_raw(id).unwrap(), Signal::KILL).is_ok();
            }
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    false
}

#[test]
fn a_killed_child_is_no_verdict_at_any_step() {
    TOOLCHAIN.install(Language::C).unwrap();
    let mut failures = 0;
    for nth in 0.. {
        let desk = Desk::new();
        let source = format!("#include <stdio.h>\nint main(void) {{ return puts({:?}) < 0; }}", desk.path(""));
        let desk = desk.with("a.c", source);
        let mut process = desk.process("run a.c");
        let mut child = process.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let was_killed = kill_nth_child(&mut child, nth);
        let ended = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.success() || (ended.status.code() == Some(2) && said.contains("killed")), "{said}");
        assert_eq!(desk.report("run a.c", 0)["status"], "ok");
        failures += usize::from(!ended.status.success());
        if !was_killed {
            break;
        }
    }
    assert!(failures >= 1);
}

#[test]
fn a_source_that_speaks_of_a_full_disk_still_gets_its_compile_error() {
    let desk = Desk::new().with("a.c", "#error No space left on device");
    assert_eq!(desk.report("run a.c", 1)["status"], "compile_error");
}

#[test]
fn a_killed_command_leaves_the_old_report() {
    let desk = Desk::new().with("a.c", "#include <stdio.h>\nint main(void) { for (;;); }").with("report.json", "old");
    let mut process = desk.process("run a.c --time-limit 1h --report report.json --stdout started");
    let mut child = process.stdin(Stdio::null()).spawn().unwrap();
    while !desk.path("started").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(desk.read("report.json"), "old");
}
