//! The same trials in every language beyond C and C++, and what is particular to each.

use crate::support::*;
use fuelgauge::{Bytes, Input, Program, Status, Submission, TimeLimit};
use std::time::Duration;

fn source(name: &str, text: &str) -> Program {
    program(&Submission::from_source(name, text, None).unwrap())
}

fn answer(program: &Program, input: &str) -> String {
    output(program, &options(|it| it.stdin = Input::from_bytes(input)))
}

/// `broken` has an error on its second line. `parts` is a program of several files that prints 42.
fn passes_every_trial(file: &str, broken: &str, parts: &[(&str, &str)]) {
    let path = repository("tests/guests/languages").join(file);
    let (program, text) = (guest(&format!("languages/{file}")), std::fs::read_to_string(&path).unwrap());
    let mood = |mood: &str, seed| {
        let outcome = program.run(&options(|it| {
            (it.args, it.stdin, it.seed) = (vec![mood.into()], Input::from_bytes("40 2\n"), seed);
            let time = Duration::from_millis(if mood == "endless" { 100 } else { 20_000 });
            (it.limits.time, it.limits.memory) = (TimeLimit::Time(time), Bytes::mib(128));
        }));
        outcome.map(|it| (without_host(it.report), String::from_utf8(it.stdout).unwrap())).unwrap()
    };
    assert_eq!(mood("echo", 0).1, "42\n");
    assert_eq!(mood("deep", 0).1, "100000\n");
    assert_eq!(mood("endless", 0).0.status, Status::TimeLimit);
    assert_eq!(mood("hog", 0).0.status, Status::MemoryLimit);
    assert_eq!(mood("bottomless", 0).0.status, Status::MemoryLimit);
    let (crash, line) = (mood("crash", 0).0, text.lines().position(|line| line.ends_with("the crash")).unwrap() + 1);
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
    let (shouted, desk) = (file.to_uppercase(), desk.with("tests/1.in", "40 2\n").with("tests/1.out", "42\n"));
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
#[ignore = "builds CPython"]
fn python_has_its_library_and_recurses_through_c() {
    let text = "import dataclasses, decimal, fractions, hashlib, json, queue, statistics, sys, unicodedata
from functools import cache
sys.setrecursionlimit(10**6)
depth = cache(lambda n: n and 1 + depth(n - 1))
print(depth(int(input())), decimal.Decimal(1) / 8, fractions.Fraction(2, 4), hashlib.md5(b'').hexdigest()[:4], 2**70)";
    assert_eq!(answer(&source("a.py", text), "100000"), "100000 0.125 1/2 d41d 1180591620717411303424\n");
    assert_eq!(run(&source("a.py", "x = [0] * 10**10")).report.status, Status::MemoryLimit);
}

#[test]
#[ignore = "builds CPython"]
fn python_libraries_are_added_and_a_missing_one_is_named() {
    let desk =
        Desk::new().with("a.py", "import shapes\nprint(shapes.SIDES)").with("lib/shapes/__init__.py", "SIDES = 4");
    desk.command("run a.py --python-path lib").assert().success().stdout("4\n");
    assert!(desk.report("run a.py", 1)["message"].as_str().unwrap().contains("No module named 'shapes' at a.py:1"));
}

#[test]
#[ignore = "builds CPython"]
fn a_checker_may_be_in_python_and_a_language_has_its_own_limit() {
    let checker = "import sys\nsys.exit(42 if int(input()) % int(open(sys.argv[1]).read()) == 0 else 43)";
    let desk = Desk::new().with("p/1.in", "7").with("p/1.ans", "7").with("p/check.py", checker);
    let desk = desk.with("p/fuelgauge.toml", "checker = 'check.py'\n[languages.python]\ntime_limit = '20ms'");
    let desk =
        desk.with("right.py", "print(14)").with("wrong.py", "print(15)").with("slow.py", "print(7, sum(range(10**7)))");
    assert_eq!(grades(&desk.report("judge p right.py wrong.py slow.py", 1)), ["AC 1", "WA 0", "TLE 0"]);
}

#[test]
#[ignore = "builds CPython"]
fn an_included_script_is_a_library_unless_it_drives_the_submission() {
    let desk = Desk::new().with("p/1.in", "").with("p/1.ans", "7").with("p/seven.py", "VALUE = 7");
    let desk = desk.with("p/fuelgauge.toml", "[languages.python]\ninclude = ['seven.py']");
    let desk = desk.with("uses.py", "import seven\nprint(seven.VALUE)").with("alone.py", "print(7)");
    assert_eq!(grades(&desk.report("judge p uses.py alone.py", 0)), ["AC 1", "AC 1"]);
    let desk = desk.with("p/seven.py", "import part\nprint(part.VALUE)").with("part.py", "VALUE = 7");
    assert_eq!(grades(&desk.report("judge p part.py", 0)), ["AC 1"]);
}

#[test]
#[ignore = "builds QuickJS"]
fn javascript_reads_input_in_each_of_nodes_ways() {
    let ways = [
        "process.stdout.write(require('fs').readFileSync('/dev/stdin').toString())",
        "require('readline').createInterface({ input: process.stdin }).on('line', line => console.log(line))",
        "let all = ''; process.stdin.on('data', part => all += part).on('end', () => process.stdout.write(all))",
        "import * as lines from 'node:readline';\nfor await (const line of lines.createInterface(process.stdin)) console.log('%s', line)",
    ];
    for way in ways {
        assert_eq!(answer(&source("a.js", way), "1 ä\n2\n"), "1 ä\n2\n", "{way}");
    }
}

#[test]
fn a_mixture_of_languages_or_python_2_is_named() {
    let desk = Desk::new().with("mixed/a.py", "").with("mixed/b.go", "").with("old.py", "#!/usr/bin/python2\nprint 1");
    desk.refuses("run mixed", "several languages (python, go)");
    desk.refuses("run old.py", "Python 2");
}
