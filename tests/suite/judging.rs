//! `judge` on plain folders.

use crate::support::*;

const RIGHT: &str = "sum/submissions/accepted/wide.c";
const NARROW: &str = "sum/submissions/wrong_answer/narrow.c";

fn sum() -> Desk {
    Desk::new().with_problem("sum")
}

fn c_main(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ {body} }}\n")
}

#[test]
fn every_case_runs_in_natural_order_and_earns_a_point() {
    let report = sum().report(&format!("judge sum {RIGHT} {NARROW}"), 1);
    assert_eq!(grades(&report), ["AC 3", "WA 2"]);
    let narrow = &report["submissions"][1];
    assert_eq!(column(&narrow["cases"], "name"), ["1", "2", "10"]);
    assert_eq!(narrow["message"], r#"10: line 1: expected "4000000000", got "-294967296""#);
    assert_eq!((&narrow["max_score"], &narrow["path"]), (&3.0.into(), &NARROW.into()));
    assert_eq!(narrow["cases"][0]["run"]["status"], "ok");
}

#[test]
fn each_failure_has_its_verdict_and_the_report_is_the_same_at_any_number_of_jobs() {
    let desk = sum()
        .with("slow.c", c_main("for (;;);"))
        .with("hog.c", c_main("for (;;) *(volatile char *)malloc(1 << 20) = 1;"))
        .with("flood.c", c_main("for (;;) puts(\"y\");"))
        .with("crash.c", c_main("fputs(\"oh\", stderr); abort();"))
        .with("broken.c", "int main( {")
        .with("Main.cs", "class Main {}");
    let line = "judge sum slow.c hog.c flood.c crash.c broken.c Main.cs --time-limit 20ms --memory-limit 9MiB --output-limit 9KiB";
    let [mut one, mut many] = [1, 5].map(|jobs| desk.report(&format!("{line} --jobs {jobs}"), 2));
    assert_eq!(grades(&one), ["TLE 0", "MLE 0", "OLE 0", "RTE 0", "CE 0", "JE"]);
    assert_eq!(one["submissions"][3]["cases"][0]["stderr"], "oh");
    assert_eq!(one["submissions"][0]["time_limit"]["source"], "flag");
    [&mut one, &mut many].into_iter().for_each(strip_hosts);
    assert_eq!(one, many);
}

#[test]
fn files_as_people_save_them_give_the_clean_report() {
    let report_of = |desk: Desk, problem: &str| {
        let mut report =
            desk.with_problem("sum").report(&format!("judge {problem} {NARROW} --time-limit 1s --compare exact"), 1);
        strip_hosts(&mut report);
        report["submissions"].take()
    };
    let clean = report_of(Desk::new(), "sum");
    let data: Vec<_> = problem_files("sum").into_iter().filter(|(name, _)| !name.ends_with(".c")).collect();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let files = data.iter().map(|(name, text)| (format!("zażółć gęślą/{}", name.to_uppercase()), form(text)));
        let clutter = ["__MACOSX/SUM/._1.IN", "zażółć gęślą/.DS_Store"].map(|name| (name.to_owned(), vec![0]));
        assert_eq!(report_of(Desk::new().with("saved.ZIP", zip_of(files.chain(clutter))), "saved.ZIP"), clean);
    }
}

#[test]
fn settings_and_flags_choose_the_comparison_and_the_points() {
    let desk = Desk::new().with_problem("mean");
    let line = "judge mean mean/submissions/accepted/chatty.c";
    let report = desk.report(line, 0);
    assert_eq!(grades(&report), ["AC 4"]);
    assert_eq!(report["submissions"][0]["time_limit"]["source"], "settings");
    assert_eq!(grades(&desk.report(&format!("{line} --tolerance 1e-6"), 1)), ["WA 1"]);
    assert_eq!(grades(&desk.report(&format!("{line} --compare tokens"), 1)), ["WA 0"]);
    assert_eq!(grades(&desk.report(&format!("{line} --points 0.5"), 0)), ["AC 1"]);
}

#[test]
fn a_case_can_have_arguments_files_and_limits_of_its_own() {
    let settings = "[cases.'*']\nargs = ['table.txt']\nfiles = ['table.txt']\n[cases.2]\nfuel_limit = 10\n";
    let desk = Desk::new().with("p/fuelgauge.toml", settings).with("p/table.txt", "x");
    let desk = ["1.in", "1.out", "2.in", "2.out"].iter().fold(desk, |desk, name| desk.with(&format!("p/{name}"), "x"));
    let report = desk.with("a.c", c_main("putchar(getc(fopen(argv[1], \"r\")));")).report("judge p a.c", 1);
    assert_eq!(column(&report["submissions"][0]["cases"], "verdict"), ["AC", "TLE"]);
}

#[test]
fn code_around_a_submission_keeps_its_line_numbers() {
    let desk = sum()
        .with("head.c", "#include <stdio.h>\ntypedef long long wide;\n")
        .with("tail.c", "int main(void) { wide a, b; scanf(\"%lld %lld\", &a, &b); printf(\"%lld\", add(a, b)); }")
        .with("right.c", "wide add(wide a, wide b) { return a + b; }")
        .with("wrong.c", "\nwide add(wide a, wide b) { return c; }");
    let report = desk.report("judge sum right.c wrong.c --before head.c --after tail.c", 1);
    assert_eq!(grades(&report), ["AC 3", "CE 0"]);
    assert!(report["submissions"][1]["message"].as_str().unwrap().contains("wrong.c:2:"), "{report}");
}

#[test]
fn a_checkers_failure_is_never_the_submissions() {
    let failures = ["abort();", "return 0;", "for (;;) *(volatile char *)malloc(1 << 28) = 1;", "syntax error"];
    for failure in failures {
        let report = sum().with("check.c", c_main(failure)).report(&format!("judge sum {RIGHT} --checker check.c"), 2);
        assert_eq!(grades(&report), ["JE"], "{failure}");
        assert!(report["submissions"][0]["message"].as_str().unwrap().contains("the checker"), "{report}");
    }
}

#[test]
fn each_protocol_has_its_own_order_and_codes() {
    let checker = |answer: &str, output: &str, right: u8, wrong: u8| {
        let read = format!(
            "long long a, b; fscanf(fopen(argv[{answer}], \"r\"), \"%lld\", &a); fscanf({output}, \"%lld\", &b);"
        );
        c_main(&format!("{read} return a == b && a % 100 == 0 ? {right} : a > b ? {wrong} : {right};"))
    };
    let table = [
        ("kattis", checker("2", "stdin", 42, 43)),
        ("testlib", checker("3", "fopen(argv[2], \"r\")", 0, 2)),
        ("hustoj", checker("2", "fopen(argv[3], \"r\")", 0, 1)),
    ];
    for (protocol, source) in table {
        let line = format!("judge sum {RIGHT} {NARROW} --checker check.c --protocol {protocol}");
        assert_eq!(grades(&sum().with("check.c", source).report(&line, 1)), ["AC 3", "WA 2"], "{protocol}");
    }
}

#[test]
fn what_would_change_verdicts_is_named() {
    let table = [
        ("3.in", "1 1", "the case 3 has an input, but no answer"),
        ("1.in.txt", "1 1", "1.in and 1.in.txt are both"),
        ("fuelgauge.toml", "\ntime_limt = 1", "line 2: unknown field `time_limt`"),
        ("fuelgauge.toml", "compare = 'digits'", "expected one of `tokens`"),
        ("fuelgauge.toml", "memory_limit = 256", "write the size with its unit"),
        ("fuelgauge.toml", "checker = '../check.c'", "no file ../check.c"),
        ("fuelgauge.toml", "tolerance = 0.1\ncompare = 'exact'", "a tolerance needs"),
        ("fuelgauge.toml", "[cases.7]\npoints = 2", "no case is named"),
    ];
    for (name, content, cause) in table {
        sum().with(&format!("sum/{name}"), content).refuses(&format!("judge sum {RIGHT}"), cause);
    }
    sum().with("empty/README.md", "").refuses(&format!("judge empty {RIGHT}"), "no test data");
    sum().refuses(&format!("judge {RIGHT} sum"), "neither a folder nor a zip");
    sum().with("out.zip", zip_of([("../1.in", "")])).refuses(&format!("judge out.zip {RIGHT}"), "leads out");
}

#[cfg(unix)]
#[test]
fn links_work_inside_a_package_and_never_lead_out() {
    let linked = |target: &str, name: &str| {
        let desk = sum().with("secret.txt", "1 1").with("sum/more/3.in", "1 1").with("sum/more/3.out", "2");
        std::os::unix::fs::symlink(target, desk.path(name)).unwrap();
        desk
    };
    let line = format!("judge sum {RIGHT}");
    assert_eq!(grades(&linked("more", "sum/again").report(&line, 0)), ["AC 5"]);
    for (target, cause) in [("../secret.txt", "leads out"), ("/etc", "leads out"), ("gone", "nothing"), (".", "circle")]
    {
        linked(target, "sum/4.in").refuses(&line, cause);
    }
}

#[test]
fn no_points_from_a_testlib_checker_is_a_wrong_answer() {
    let checker = r#"#include <stdio.h>
        int main(int count, char **names) { fprintf(stderr, "points 0.%c", getc(fopen(names[2], "r"))); return 7; }"#;
    let desk = Desk::new().with("p/1.in", "").with("p/1.ans", "").with("p/check.c", checker);
    let desk = desk.with("p/fuelgauge.toml", "checker = 'check.c'\nprotocol = 'testlib'");
    let printing = |digit| format!("#include <stdio.h>\nint main(void) {{ puts(\"{digit}\"); }}");
    let desk = desk.with("half.c", printing(5)).with("none.c", printing(0));
    assert_eq!(grades(&desk.report("judge p half.c none.c", 1)), ["AC 0.5", "WA 0"]);
}
