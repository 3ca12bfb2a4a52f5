#![cfg(target_os = "linux")]

use crate::support::{Desk, assert_refusal, interrupt_when, repository};
use serde_json::{Value, json};

/// Runs `monitor` against the stand-in for adb.
fn over_adb(desk: &Desk, flags: &str) -> assert_cmd::Command {
    let _ = std::os::unix::fs::symlink(repository("tests/stand_ins/adb.sh"), desk.path("adb"));
    let mut command = desk.command(&format!("monitor --interval 20ms --report - {flags}"));
    command.env("PATH", format!("{}:{}", desk.path("").display(), std::env::var("PATH").unwrap()));
    command
}

fn device_report(desk: &Desk, flags: &str, status: i32) -> Value {
    serde_json::from_slice(&over_adb(desk, flags).assert().code(status).get_output().stdout).unwrap()
}

fn sample_count(report: &Value) -> usize {
    report["samples"].as_array().unwrap().len()
}

#[test]
fn old_and_new_android_give_the_same_shares_for_the_foreground_app() {
    let desk = Desk::new();
    let report = device_report(&desk, "--device all --count 4 --csv samples.csv --plot plot.svg", 0);
    let devices = report["devices"].as_array().unwrap();
    assert_eq!(devices.iter().map(|it| &it["device"]).collect::<Vec<_>>(), ["old", "new"]);
    for device in devices {
        assert_eq!((&device["name"], &device["pid"]), (&json!("org.example.game"), &json!(4242)));
        let means = ["cpu_percent", "core_percent", "normalized_percent", "machine_percent", "rss_bytes"]
            .map(|key| device["summary"][key]["mean"].as_f64().unwrap());
        assert_eq!(means, [25.0, 50.0, 12.5, 50.0, 90_000.0 * 1024.0]);
        let thread = &device["summary"]["threads"][1];
        assert_eq!((&thread["name"], &thread["cpu_percent"]["mean"]), (&json!("=Render <1>"), &json!(10.0)));
    }
    // One for the foreground, one for the process list, and one for each of the five readings.
    assert_eq!(desk.read("new.scripts").lines().count(), 7);
    assert!(!desk.read("samples.csv").contains(",=") && !desk.read("plot.svg").contains("<1>"));
}

#[test]
fn a_package_name_never_reaches_the_devices_shell() {
    let desk = Desk::new();
    assert_refusal(&mut over_adb(&desk, "--device new --package 'x; touch marker'"), "no process is named");
    assert!(!desk.read("new.scripts").contains("marker"));
    assert_refusal(&mut over_adb(&desk, "--package org.example.game"), "choose with --device: all, old, new");
}

#[test]
fn trouble_on_a_device_keeps_the_samples_so_far() {
    for (device, status, end, samples) in
        [("lost", 2, "source_lost", 2), ("reused", 0, "id_reused", 2), ("back", 0, "count", 4)]
    {
        let report = device_report(&Desk::new(), &format!("--device {device} --count 5"), status);
        assert_eq!((&report["end"], sample_count(&report)), (&json!(end), samples), "{device}");
        assert_eq!(report["summary"]["cpu_percent"]["mean"], 25.0, "{device}");
        assert!(!report["notes"].as_array().unwrap().is_empty());
    }
}

#[test]
fn a_command_is_sampled_with_its_descendants_and_ends_with_the_count() {
    let report = Desk::new().report("monitor --interval 100ms --count 4 -- sh -c 'yes | wc -c'", 0);
    assert_eq!((&report["end"], sample_count(&report)), (&json!("count"), 4));
    assert!(report["summary"]["cpu_percent"]["max"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_process_that_ends_at_once_gives_a_message_and_no_figure() {
    let report = Desk::new().report("monitor -- true", 0);
    assert_eq!((&report["end"], &report["summary"]), (&json!("process_ended"), &Value::Null));
}

#[test]
fn ctrl_c_keeps_what_was_sampled() {
    let desk = Desk::new();
    let process = desk.process("monitor --interval 50ms --report out.json -- sh -c 'sleep 1; touch ready; sleep 600'");
    assert_eq!(interrupt_when(process, &desk.path("ready")), Some(0));
    let report: Value = serde_json::from_str(&desk.read("out.json")).unwrap();
    assert!(report["end"] == "interrupted" && sample_count(&report) > 0, "{report}");
}

#[test]
fn a_target_or_interval_that_makes_no_sense_is_named() {
    Desk::new().refuses("monitor --pid 4194999", "no process 4194999");
    Desk::new().refuses("monitor --name no-such-process", "no process is named");
    Desk::new().refuses("monitor --interval 1ms", "interval");
}
