use super::*;

/// As testlib would, it awards what the output claims: points, or from 1000 on, `_pc` of the rest.
const CLAIMS: &str = r#"
=== p/files/check.c
#include <stdio.h>
int main(int count, char **names) {
    int claim;
    fscanf(fopen(names[2], "r"), "%d", &claim);
    if (claim < 1000) return fprintf(stderr, "points %d", claim), 7;
    return fprintf(stderr, "partially correct (%d) ", claim - 1000), claim - 1000;
}
=== p/tests/01
1
=== p/tests/01.a
1
=== p/tests/02
2
=== p/tests/02.a
2"#;

fn polygon(attributes: &str, tests: &str, solutions: &str) -> Desk {
    let limits = "<time-limit>1000</time-limit><memory-limit>67108864</memory-limit>";
    let paths =
        "<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>";
    let judging = format!("<judging {attributes}><testset name='tests'>{limits}{paths}{tests}</testset></judging>");
    let assets = format!("<checker><source path='files/check.c'/></checker><solutions>{solutions}</solutions>");
    Desk::new()
        .with_listing(CLAIMS)
        .with("p/problem.xml", format!("<problem>{judging}<assets>{assets}</assets></problem>"))
}

fn printing(number: u32) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts(\"{number}\"); }}")
}

fn grades_of(desk: &Desk, line: &str) -> Vec<String> {
    let ended = desk.command(&format!("judge {line} --report -")).output().unwrap();
    grades(&serde_json::from_slice(&ended.stdout).unwrap_or_else(|_| panic!("{ended:?}")))
}

#[test]
fn polygons_partial_awards_earn_their_part_and_no_more() {
    let percent = "treat-points-from-checker-as-percent='True'";
    let tests = "<tests><test points='30' group='g'/><test points='70' group='g'/></tests>";
    let whole = &format!("{tests}<groups><group name='g' points-policy=' Complete-Group'/></groups>");
    let table = [
        (percent, tests, [10, 100, 1000, 1050, 101], ["AC 10", "AC 100", "WA 0", "AC 50", "JE"]),
        (percent, whole, [10, 100, 1000, 1050, 1100], ["WA 0", "AC 100", "WA 0", "WA 0", "AC 100"]),
        ("", whole, [10, 30, 70, 1050, 1101], ["WA 0", "WA 0", "AC 100", "WA 0", "JE"]),
        ("", "<tests><test/><test/></tests>", [0, 5, 1000, 1050, 1100], ["WA", "AC", "WA", "WA", "AC"]),
    ];
    for (attributes, tests, claims, expected) in table {
        let desk = claims
            .iter()
            .fold(polygon(attributes, tests, ""), |desk, claim| desk.with(&format!("{claim}.c"), printing(*claim)));
        assert_eq!(
            grades_of(&desk, &format!("p {}", claims.map(|it| format!("{it}.c")).join(" "))),
            expected,
            "{tests}"
        );
    }
}

#[test]
fn polygons_groups_may_depend_on_later_ones_but_not_in_a_circle() {
    let described = |of_second: &str| {
        let group = |name, needs| format!("<group name='{name}'><dependencies>{needs}</dependencies></group>");
        let groups = group("a", "<dependency group='b'/>") + &group("b", of_second);
        let tests =
            format!("<tests><test points='1' group='a'/><test points='2' group='b'/></tests><groups>{groups}</groups>");
        polygon("", &tests, "").with("none.c", printing(0))
    };
    assert_eq!(column(&described("").report("judge p none.c", 1)["submissions"][0]["cases"], "name"), ["tests/02"]);
    described("<dependency group='a'/>").refuses("judge p none.c", "depend on each other");
    described("<dependency group='c'/>").refuses("judge p none.c", "is no group");
}

#[test]
fn an_extra_tag_holds_for_its_group() {
    let second_only = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n - 1); }";
    for (group, status) in [("a", 1), ("b", 0)] {
        let extra = format!("<extra-tags><extra-tag group='{group}' tag='accepted'/></extra-tags>");
        let solution = format!("<solution tag='wrong-answer'><source path='s.c'/>{extra}</solution>");
        let desk = polygon("", "<tests><test group='a'/><test group='b'/></tests>", &solution);
        desk.with("p/s.c", second_only).report("verify p", status);
    }
}

fn kattis(files: &str) -> Desk {
    let desk = Desk::new().with("p/data/secret/1.in", "1\n").with("p/data/secret/1.ans", "1\n");
    desk.with("echo.c", ECHO).with_listing(files)
}

#[test]
fn kattis_packages_of_every_age_and_habit_are_judged() {
    let strict = "=== p/output_validators/v/v.c\nint main(void) {\n#ifdef STRICT\nreturn 43;\n#endif\nreturn 42; }";
    let custom = format!("=== p/problem.yaml\nvalidation: custom\n{strict}");
    let table = [
        ("=== p/problem.yaml\ntype: scoring\ngrading: {on_reject: grade, accept_score: 10}".into(), "AC 10"),
        ("=== p/problem.yaml\ntype: scoring\n=== p/data/testdata.yaml\ngrader_flags: no_errors MIN".into(), "AC 1"),
        (
            "=== p/problem.yaml\nProblem_Format_Version: ' 2025-09-Draft'\nTYPE: Scoring\nlimits: {Memory: '64'}"
                .into(),
            "AC 100",
        ),
        (format!("=== p/domjudge-problem.ini\nSpecial_Compare = 'v'\n{strict}\n=== p/data/secret/1.ans\n2"), "AC"),
        (format!("{custom}\n=== p/output_validators/w/w.c\nint main(void) {{ return 42; }}"), "AC"),
        (format!("{custom}\n=== p/output_validators/w/w.c\nint main(void) {{ return 43; }}"), "WA"),
        (format!("{custom}\n=== p/output_validators/v/build\n#!/bin/sh\ncc -O2 -DSTRICT v.c -o run"), "WA"),
        (format!("{custom}\n=== p/output_validators/v/build\n#!/bin/sh\nmake"), "JE"),
        (
            "=== p/fuelgauge.toml\n' Compare' = ' Numbers'\ntolerance = ' 0.5'\n=== p/data/secret/1.ans\nx 1.4".into(),
            "AC",
        ),
    ];
    for (files, expected) in table {
        let files: String = files;
        assert_eq!(grades_of(&kattis(&format!("\n{files}")), "p echo.c"), [expected], "{files}");
    }
    kattis("\n=== p/domjudge-problem.ini\nspecial_run='x'").refuses("judge p echo.c", "on a DOMjudge server");
    kattis("\n=== p/fuelgauge.toml\nverbatim = true\nVerbatim = false").refuses("judge p echo.c", "given twice");
}

#[test]
fn what_is_not_honoured_is_named() {
    let files = "\n=== p/static_validator/v.py\n\n=== p/input_validator/v.c\n\n=== p/domjudge-problem.ini\nspeed=1";
    let notes = kattis(files).report("judge p echo.c", 0)["notes"].take();
    assert_lines(&notes, &["\"speed\"", "is it input_validators?", "static_validator is not run"]);
}

fn hydro(config: &str) -> Desk {
    let desk = Desk::new().with("p/problem.yaml", "title: Echo").with("p/testdata/config.yaml", config);
    [("1-1", 1), ("1-2", 2), ("2-1", 1)].iter().fold(desk.with("echo.c", ECHO), |desk, (name, answer)| {
        desk.with(&format!("p/testdata/{name}.in"), "1\n")
            .with(&format!("p/testdata/{name}.out"), format!("{answer}\n"))
    })
}

#[test]
fn hydros_subtasks_share_out_their_scores() {
    let cases =
        "[{input: 1-1.in, output: 1-1.out}, {input: 2-1.in, output: 2-1.out}, {input: 1-2.in, output: 1-2.out}]";
    let one = "cases: [{input: 1-1.in, output: 1-1.out}]";
    let table = [
        (String::new(), "WA 50"),
        (format!("cases: {cases}"), "WA 66"),
        (format!("subtasks: [{{score: '30', {one}}}, {{cases: {cases}}}]"), "WA 30"),
        (format!("subtasks: [{{score: 30, {one}}}, {{type: Max, cases: {cases}}}]"), "WA 100"),
        (format!("subtasks: [{{id: 1, if: [2], {one}}}, {{id: 2, type: sum, score: 9, cases: {cases}}}]"), "WA 6"),
        (format!("time: 1S\nmemory: 64m\nsubtasks: [{{time: 1us, {one}}}, {{{one}}}]"), "TLE 50"),
    ];
    for (config, expected) in table {
        assert_eq!(grades_of(&hydro(&config), "p echo.c"), [expected], "{config}");
    }
    let refusals = [
        ("type: objective", "default and interactive"),
        ("checker_type: lemon", "\"lemon\""),
        ("tim: 1s", "is it time?"),
    ];
    refusals.iter().for_each(|(config, cause)| hydro(config).refuses("judge p echo.c", cause));
    hydro("subtasks:\n\t- [").refuses("judge p/testdata echo.c", "config.yaml: line");
}

#[test]
fn an_fps_set_is_a_list_of_problems() {
    let item = |title: &str, output: &str| {
        let data = format!("<test_input>1\r\n</test_input><test_output>{output}</test_output>");
        let limits = "<time_limit unit='ms'>500</time_limit><memory_limit unit='MB'>64</memory_limit>";
        format!("<item><title>{title}</title>{limits}{data}<solution language='C'><![CDATA[{ECHO}]]></solution></item>")
    };
    let items = item("A &amp; B", "<![CDATA[1 ]]>") + &item("C", " &#49;");
    let desk =
        Desk::new().with("set.xml", format!("\u{feff}<?xml version='1.0'?><fps>{items}</fps>")).with("echo.c", ECHO);
    let problems = desk.report("verify set.xml", 1)["problems"].take();
    assert_eq!(column(&problems, "problem"), ["set#1", "set#2"]);
    assert_eq!([grades(&problems[0]), grades(&problems[1])], [["AC"], ["WA"]]);
    assert_eq!(desk.report("judge set.xml#1 echo.c", 0)["submissions"][0]["time_limit"]["time_ns"], 500_000_000);
    desk.refuses("judge set.xml echo.c", "set.xml#1 is \"A & B\"");
    desk.with("cut.xml", "<fps><item>").refuses("judge cut.xml echo.c", "ends inside <fps><item>");
}

#[test]
fn each_pass_has_its_own_seed() {
    let second_pass = "#include <stdio.h>\n#include <unistd.h>\nint main(int count, char **names) { \
        int given, printed; fscanf(fopen(names[1], \"r\"), \"%d\", &given); scanf(\"%d\", &printed); \
        if (given != 1) return given == printed ? 43 : 42; \
        chdir(names[3]); fprintf(fopen(\"nextpass.in\", \"w\"), \"%d\", printed); return 42; }";
    let random =
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) { int n; getentropy(&n, 4); printf(\"%d\", n); }";
    let desk = kattis("\n=== p/problem.yaml\nproblem_format_version: 2025-09\ntype: multi-pass");
    desk.with("p/output_validator/v.c", second_pass).with("random.c", random).report("judge p random.c", 0);
}
