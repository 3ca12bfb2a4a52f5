use super::*;

const GENERATED: &str = "p/submissions/accepted/linear.c --generator p/generators/profits.c";

fn stress(desk: &Desk, program: &str, args: &str, flags: &str, status: i32) -> Value {
    let mut command = desk.command(&format!("stress {program} {GENERATED} --report - {flags}"));
    serde_json::from_slice(&command.args(["--args", args]).assert().code(status).get_output().stdout).unwrap()
}

#[test]
fn a_difference_is_shrunk_only_under_a_validator_and_no_thread_changes_it() {
    let desk = stretch();
    let wrong = |flags: &str| stress(&desk, "p/submissions/wrong_answer/empty.c", "{seed} 6 -900 90", flags, 1);
    let whole = wrong("--jobs 1");
    assert_lines(&whole["notes"], &["without a validator"]);
    assert!(desk.read("stress-1.in").starts_with("6\n"));
    let shrunk = wrong("--jobs 4 --validator p/input_validators/bounds.c");
    assert_eq!([&whole["trials"], &whole["found"]["seed"]], [&shrunk["trials"], &shrunk["found"]["seed"]]);
    assert_eq!([desk.read("stress-2.in"), desk.read("stress-2.ans")], ["1\n-1\n", "-1\n"]);
}

#[test]
fn programs_that_agree_and_inputs_that_are_not_valid_give_no_case() {
    let desk = stretch();
    let agreeing = stress(&desk, "p/submissions/time_limit_exceeded/quadratic.c", "{seed} 6 -9 9", "--trials 50", 0);
    assert!(agreeing["trials"] == 50 && agreeing["found"].is_null());
    let invalid =
        stress(&desk, "p/submissions/wrong_answer/empty.c", "{seed} 3 -5000 -2000", "--trials 20 --problem p", 0);
    assert_lines(&invalid["notes"], &["20 generated inputs were passed over"]);
    desk.refuses(
        &format!("stress p/submissions/accepted/linear.c {GENERATED}"),
        "with the seed 1, the generator failed",
    );
}

#[test]
fn the_search_for_cost_finds_what_chance_does_not() {
    let insertion_sort = r#"#include <stdio.h>
        int main(void) {
            static volatile int sorted[300];
            int count, item, at;
            scanf("%d", &count);
            for (int done = 0; done < count && scanf("%d", &item); done++) {
                for (at = done; at > 0 && sorted[at - 1] > item; at--) sorted[at] = sorted[at - 1];
                sorted[at] = item;
            }
        }"#;
    let desk = stretch().with("sort.c", insertion_sort);
    let search = |flags: &str| {
        let flags = format!("--costliest --trials 400 --cost-model v1 --save-in found {flags}");
        stress(&desk, "sort.c", "{seed} 300 100 999", &flags, 1)["found"]["fuel"].as_u64().unwrap()
    };
    let climbed = search("--problem p --jobs 1");
    assert!(climbed > search("") * 11 / 10);
    assert_eq!(climbed, search("--problem p --jobs 3"));
}
