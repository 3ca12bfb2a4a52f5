//! `run --record`, `judge --record` and `replay`

use crate::support::*;
use fuelgauge::bundle::Bundle;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::io::{Cursor, Read, Write};

fn kept() -> Vec<u8> {
    std::fs::read(repository("tests/stored/version-1.bundle")).unwrap()
}

/// The kept bundle with one member changed, and a seal that fits.
fn forged(name: &str, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(kept())).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut member = old.by_index(index).unwrap();
        let mut content = Vec::new();
        member.read_to_end(&mut content).unwrap();
        let own = member.name().unwrap();
        new.start_file(&own, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        new.write_all(&if own == name { change(content) } else { content }).unwrap();
    }
    new.set_comment(" ".repeat(64)).unwrap();
    let mut bytes = new.finish().unwrap().into_inner();
    bytes.truncate(bytes.len() - 64);
    bytes.extend(hex::encode(Sha256::digest(&bytes)).into_bytes());
    bytes
}

fn with_manifest(pointer: &str, value: Value) -> Desk {
    let change = |text: Vec<u8>| {
        let mut manifest: Value = serde_json::from_slice(&text).unwrap();
        *manifest.pointer_mut(pointer).unwrap() = value.clone();
        manifest.to_string().into_bytes()
    };
    Desk::new().with("forged", forged("bundle.json", change))
}

#[test]
fn the_kept_bundle_replays_in_an_empty_home_under_both_code_generators() {
    let desk = Desk::new().with("kept", kept());
    for flags in ["", "--interpret"] {
        let mut command = desk.command(&format!("replay kept {flags}"));
        command.env("FUELGAUGE_HOME", desk.path("empty")).env("PATH", "").assert().code(0);
    }
    assert!(!desk.path("empty/toolchains").exists());
}

#[test]
fn a_cut_or_altered_bundle_is_refused() {
    let whole = kept();
    let desk = Desk::new();
    for at in (0..whole.len()).step_by(whole.len() / 50).chain(whole.len() - 100..whole.len()) {
        let mut altered = whole.clone();
        altered[at] ^= 1;
        for bytes in [&altered, &whole[..at]] {
            std::fs::write(desk.path("bad"), bytes).unwrap();
            assert!(Bundle::open(desk.path("bad")).unwrap_err().to_string().contains("is damaged"), "at {at}");
        }
    }
    desk.refuses("replay bad", "is damaged");
    for (member, cause) in [("stdin", "its input is not"), ("module.wasm", "its module is not")] {
        Desk::new().with("forged", forged(member, |_| b"other".into())).refuses("replay forged", cause);
    }
}

#[test]
fn a_forged_figure_is_named() {
    for (pointer, value, key) in [
        ("/report/fuel", json!(1), "fuel: recorded 1, replayed "),
        ("/report/memory/heap_bytes", json!(1), "memory.heap_bytes"),
        ("/report/provenance/seed", json!(99), "stdout_sha256"),
        ("/folder_sha256", json!(""), "folder_sha256"),
    ] {
        let ended = with_manifest(pointer, value).command("replay forged").assert().code(1);
        assert!(String::from_utf8_lossy(&ended.get_output().stdout).contains(key), "{key}");
    }
}

#[test]
fn a_bundle_cannot_ask_for_too_much_or_reach_out() {
    for (pointer, value, cause) in [
        ("/version", json!(2), "is too new"),
        ("/report/provenance/cost_model", json!("v99"), "too new"),
        ("/report/limits/fuel", json!(100_000_000_000_000u64), "--max-time"),
        ("/report/limits/output_bytes", json!(1u64 << 39), "--max-memory"),
        ("/report/provenance/files_sha256", json!({"../out/": ""}), "leads out"),
    ] {
        with_manifest(pointer, value).refuses("replay forged", cause);
    }
}

#[test]
fn a_bundles_text_cannot_drive_the_terminal() {
    let ended = with_manifest("/build/warnings", json!(["\u{1b}[2J"])).command("replay forged").assert().code(0);
    assert!(ended.get_output().stderr.starts_with(b"warning: ?[2J\n"));
}

#[test]
fn a_run_that_fails_is_recorded_the_same_each_time_and_replays() {
    let source = r#"#include <stdio.h>
        int main(int argc, char **argv) { printf("%c%s", fgetc(fopen("d/é.txt", "r")), argv[1]); fflush(0); for (;;); }"#;
    let desk = Desk::new().with("a.c", source).with("d/é.txt", "x");
    let line = "a.c --file d --seed 3 --touched --fuel-limit 5000000 -- yz";
    let mut reports =
        ["run --record one", "run --record two"].map(|start| desk.report(&format!("{start} {line}"), 1)).to_vec();
    assert_eq!(std::fs::read(desk.path("one")).unwrap(), std::fs::read(desk.path("two")).unwrap());
    reports.push(desk.report("replay one --stdout out --profile flames.svg", 0));
    reports.iter_mut().for_each(strip_hosts);
    assert_eq!((&reports[2], desk.read("out").as_str()), (&reports[0], "xyz"));
    let mut archive = zip::ZipArchive::new(std::fs::File::open(desk.path("one")).unwrap()).unwrap();
    assert_eq!(std::io::read_to_string(archive.by_name("source/a.c").unwrap()).unwrap(), source);
}

#[test]
fn judge_records_the_cases_that_fail() {
    let desk = Desk::new().with("p/1.in", "1\n").with("p/1.ans", "1\n").with("p/2.in", "2\n").with("p/2.ans", "2\n");
    let desk = desk.with("one.c", "#include <stdio.h>\nint main() { getchar(); puts(\"1\"); }");
    let cases = desk.report("judge p one.c --record kept", 1)["submissions"][0]["cases"].clone();
    assert_eq!(column(&cases, "bundle"), ["", &"kept/1-one_c/2-2.bundle".replace('/', std::path::MAIN_SEPARATOR_STR)]);
    let replayed = desk.report("replay kept/1-one_c/2-2.bundle", 0);
    assert_eq!(
        [&replayed["fuel"], &replayed["provenance"]],
        [&cases[1]["run"]["fuel"], &cases[1]["run"]["provenance"]]
    );
}
