//! `--ignore-prompts`

use super::*;

/// Reads two numbers, and prints the double of each.
fn doubling(source_name: &str, source: &str, status: i32) -> Value {
    let desk = Desk::new().with("p/1.in", "3\n4\n").with("p/1.out", "6\n8\n").with(source_name, source);
    grade(&desk, &format!("p {source_name} --ignore-prompts"), status)
}

fn in_c(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int a, b; {body} }}")
}

#[test]
fn prompts_of_every_usual_form_are_set_aside() {
    let bodies = [
        r#"scanf("%d", &a); printf("%d\n", 2 * a); scanf("%d", &b); printf("%d\n", 2 * b);"#,
        r#"puts("Welcome 1.0"); printf("First (e.g. 5): "); scanf("%d", &a); printf("%d\nSecond: ", 2 * a); scanf("%d", &b); printf("%d", 2 * b);"#,
        r#"puts("First?"); scanf("%d", &a); printf("%d\nSecond?\n", 2 * a); scanf("%d", &b); printf("%d\n", 2 * b);"#,
        r#"scanf("%d", &a); puts("Thanks.\nNow 1 more\nnumber:"); scanf("%d", &b); printf("%d %d\n", 2 * a, 2 * b);"#,
        r#"while (printf("1) double\n2) quit\n> "), scanf("%d", &a) == 1) printf("%d\n\n", 2 * a);"#,
        r#"scanf("%d%d", &a, &b); printf("%d %d", 2 * a, 2 * b); getchar(); getchar();"#,
    ];
    bodies.iter().for_each(|body| assert_eq!(doubling("a.c", &in_c(body), 0)["score"], 1.0, "{body}"));
}

#[test]
fn a_wrong_answer_is_not_taken_for_a_prompt_and_the_dialogue_is_kept() {
    let body = r#"printf("6 8? "); scanf("%d", &a); printf("%d\nNext: ", a); scanf("%d", &b); printf("%d\n", 2 * b);"#;
    let grade = doubling("a.c", &in_c(body), 1);
    assert_eq!(cases(&grade), [r#"1 WA: line 1: expected "6", got "3""#]);
    let dialogue = &grade["cases"][0]["dialogue"];
    assert_eq!(column(dialogue, "text"), ["6 8? ", "3\n", "3\n", "Next: ", "4\n", "8\n"]);
    assert_eq!(column(dialogue, "speaker"), ["prompt", "input", "output", "prompt", "input", "output"]);
}

#[test]
fn streams_in_cpp_show_their_prompts() {
    let source = r#"#include <iostream>
        int main() { for (int n; std::cout << "Number 1: ", std::cin >> n;) std::cout << 2 * n << "\n"; }"#;
    assert_eq!(doubling("a.cpp", source, 0)["score"], 1.0);
}

#[test]
#[ignore = "builds CPython and QuickJS, and installs a JDK"]
fn other_languages_show_their_prompts() {
    let sources = [
        (
            "a.py",
            "from __future__ import annotations\nimport sys\nprint('First 1:')\nprint(2 * int(sys.stdin.readline()))\nprint('Next 2:')\nprint(2 * int(input()))",
        ),
        (
            "A.java",
            r#"void main() { var in = new java.util.Scanner(System.in); for (int i = 1; i < 3; i++) { System.out.print(i + ": "); System.out.println(2 * in.nextInt()); } }"#,
        ),
        (
            "a.js",
            r#"const rl = require("readline").createInterface({ input: process.stdin, output: process.stdout });
            rl.question("1: ", (a) => { console.log(2 * a); rl.question("2: ", (b) => { console.log(2 * b); rl.close(); }); });"#,
        ),
    ];
    sources.iter().for_each(|(name, source)| assert_eq!(doubling(name, source, 0)["score"], 1.0, "{name}"));
}

#[test]
fn a_recorded_dialogue_replays() {
    let desk = Desk::new().with("p/1.in", "3\n4\n").with("p/1.out", "6").with("a.c", in_c(r#"scanf("%d%d", &a, &b);"#));
    let grade = grade(&desk, "p a.c --ignore-prompts --record failed", 1);
    desk.command(&format!("replay {}", grade["cases"][0]["bundle"])).assert().success();
}

#[test]
fn an_answer_that_is_no_pattern_is_the_problems_fault() {
    let desk = Desk::new().with("p/1.in", "").with("p/1.out", "(6").with("a.c", in_c(""));
    assert!(
        cases(&grade(&desk, "p a.c --compare regex", 2))[0]
            .contains("JE: the answer \"(6\" is not a regular expression")
    );
}
