//! The same trials in every language beyond C and C++.

use crate::support::*;
use fuelgauge::{Bytes, Input, Status, Submission, TimeLimit};
use std::time::Duration;

/// `broken` has an error on its second line. `parts` is a program of several files that prints 42.
fn passes_every_trial(file: &str, broken: &str, parts: &[(&str, &str)]) {
    let path = repository("tests/guests/languages").join(file);
    let program = guest(&format!("languages/{file}"));
    let text = std::fs::read_to_string(&path).unwrap();
    let mood = |mood: &str, seed| {
        let outcome = program.run(&options(|it| {
            it.args = vec![mood.into()];
            it.stdin = Input::from_bytes("40 2\n");
            it.seed = seed;
            let time = Duration::from_millis(if mood == "endless" { 100 } else { 20_000 });
            it.limits.time = TimeLimit::Time(time);
            it.limits.memory = Bytes::mib(128);
        }));
        outcome.map(|it| (without_host(it.report), String::from_utf8(it.stdout).unwrap())).unwrap()
    };
    assert_eq!(mood("echo", 0).1, "42\n");
    assert_eq!(mood("deep", 0).1, "100000\n");
    assert_eq!(mood("endless", 0).0.status, Status::TimeLimit);
    assert_eq!(mood("hog", 0).0.status, Status::MemoryLimit);
    assert_eq!(mood("bottomless", 0).0.status, Status::MemoryLimit);
    let crash = mood("crash", 0).0;
    let line = text.lines().position(|line| line.ends_with("the crash")).unwrap() + 1;
    assert_eq!(crash.status, Status::RuntimeError);
    assert!(crash.message.as_ref().unwrap().contains(&format!("{file}:{line}")), "{crash:?}");
    let marked = mood("region", 0).0;
    assert!(
        matches!(&marked.regions[..], [region] if region.name == "work" && region.fuel < marked.fuel),
        "{marked:?}"
    );

    // More runs than cores, so that each is load for the others.
    let first = mood("varied", 0);
    assert_eq!(first.0.status, Status::Ok);
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| assert_eq!(mood("varied", 0), first))));
    assert_ne!(mood("varied", 1).1, first.1);

    let rejection = TOOLCHAIN.build(&Submission::from_source(file, broken, None).unwrap()).unwrap().unwrap_err();
    assert!(rejection.to_string().contains(&format!("{file}:2")), "{rejection}");

    let saved = [b"\xef\xbb\xbf", text.replace('\n', "\r\n").replace("what", "wh\0t").as_bytes()].concat();
    let saved: Vec<_> = saved.into_iter().map(|byte| if byte == 0 { 0xe4 } else { byte }).collect();
    let desk = parts.iter().fold(Desk::new(), |desk, (name, text)| desk.with(&format!("parts/{name}"), text));
    let shouted = file.to_uppercase();
    let desk = desk.with("tests/1.in", "40 2\n").with("tests/1.out", "42\n");
    let desk = desk.with(&shouted, saved).with("tests/fuelgauge.toml", "[cases.'*']\nargs = ['echo']");
    assert_eq!(grades(&desk.report(&format!("judge tests {shouted} parts"), 0)), ["AC 1", "AC 1"]);
    let compared = desk.with(file, &text).report(&format!("compare {file} --runs 1 --load 0 -- region"), 0);
    assert_eq!(compared["programs"][0]["regions"][0]["native"]["calls"], 1);
}

#[test]
#[ignore = "builds CPython"]
fn python_passes_every_trial() {
    let parts = [("run.py", "from sums.core import add\nprint(add(40))"), ("sums/core.py", "add = lambda x: x + 2")];
    passes_every_trial("moods.py", "x = 1\nprint 'old'", &parts);
}

#[test]
#[ignore = "builds QuickJS, and needs node"]
fn javascript_passes_every_trial() {
    let parts = [("run.js", "console.log(require('./lib/sum')(40))"), ("lib/sum.js", "module.exports = x => x + 2")];
    passes_every_trial("moods.js", "let x = 1;\nlet = = 2;", &parts);
}

#[test]
#[ignore = "builds QuickJS, and needs node"]
fn typescript_passes_every_trial() {
    let parts = [
        ("run.ts", "import { add, type Pair } from './lib/sum';\nconsole.log(add([40, 2] as Pair))"),
        ("lib/sum.ts", "export type Pair = [number, number];\nexport const add = ([a, b]: Pair) => a + b;"),
    ];
    passes_every_trial("moods.ts", "let x: number = 1;\nlet y: = 2;", &parts);
}

#[test]
#[ignore = "installs Go"]
fn go_passes_every_trial() {
    let parts = [
        ("go.mod", "module example.org/sums\n"),
        (
            "run.go",
            "package main\nimport (\n\"fmt\"\n\"example.org/sums/core\"\n)\nfunc main() { fmt.Println(core.Add(base)) }",
        ),
        ("base.go", "package main\nconst base = 40"),
        ("core/add.go", "package core\nfunc Add(x int) int { return x + 2 }"),
    ];
    passes_every_trial("moods.go", "package main\nfunc main() { x := 1 }", &parts);
}

#[test]
#[ignore = "builds Rust's library for the guest"]
fn rust_passes_every_trial() {
    let parts = [
        ("src/main.rs", "mod sum;\nfn main() { println!(\"{}\", sum::ANSWER) }"),
        ("src/sum.rs", "pub const ANSWER: i32 = 42;"),
    ];
    passes_every_trial("moods.rs", "fn main() {\nlet x: u8 = \"\"; }", &parts);
}

#[test]
#[ignore = "installs a JDK"]
fn java_passes_every_trial() {
    let parts = [
        ("src/main/java/app/Run.java", "package app;\nclass Run { void main() { IO.println(sums.Core.add(40)); } }"),
        (
            "src/main/java/sums/Core.java",
            "package sums;\npublic class Core { public static int add(int x) { return x + 2; } }",
        ),
        ("src/test/java/sums/CoreTest.java", "import org.junit.Test;"),
    ];
    passes_every_trial("moods.java", "class A {\nint x = \"\"; }", &parts);
}

#[test]
#[ignore = "installs a JDK and Kotlin"]
fn kotlin_passes_every_trial() {
    let parts = [
        ("run.kt", "fun main() = println(Core.add(base))"),
        ("base.kt", "val base = 40"),
        ("Core.java", "class Core { static int add(int x) { return x + 2; } }"),
    ];
    passes_every_trial("moods.kt", "fun main() {\nval x: Int = \"\" }", &parts);
}

#[test]
#[ignore = "installs Go, and builds Rust's library for the guest"]
fn no_compiler_reads_the_hosts_files() {
    let desk = Desk::new().with("secret", "1");
    let sources = [
        ("a.rs", format!("fn main() {{ print!(\"{{}}\", include_str!({:?})); }}", desk.path("secret"))),
        ("a.go", "package main\nimport _ \"embed\"\n//go:embed ../packages\nvar s string\nfunc main() {}".into()),
    ];
    for (name, text) in sources {
        assert!(TOOLCHAIN.build(&Submission::from_source(name, text, None).unwrap()).unwrap().is_err(), "{name}");
    }
}

#[test]
#[ignore = "builds Rust's library for the guest"]
fn rust_refuses_nightly_features_as_a_stable_compiler_does() {
    let submission = Submission::from_source("a.rs", "#![feature(never_type)]\nfn main() {}", None).unwrap();
    let refusal = TOOLCHAIN.build(&submission).unwrap().unwrap_err();
    assert!(refusal.diagnostics().contains("`never_type` is not in the list of allowed features"));
}

#[test]
fn a_mixture_of_languages_or_python_2_is_named() {
    let desk = Desk::new().with("mixed/a.py", "").with("mixed/b.go", "").with("old.py", "#!/usr/bin/python2\nprint 1");
    desk.refuses("run mixed", "several languages (python, go)");
    desk.refuses("run old.py", "Python 2");
}
