//! Cases that ask for a class of growth.

use super::*;

#[test]
fn growth_earns_nothing_without_right_answers() {
    let desk = Desk::new().with_problem("distinct").with("idle.c", "int main(void) {}");
    let expected =
        [r#"1 WA: expected "3", got no output"#, "growth/time WA: growth is measured only once all other cases pass"];
    assert_eq!(cases(&grade(&desk, "distinct idle.c", 1)), expected);
}

#[test]
fn a_function_is_measured_through_a_test_in_time_and_in_space() {
    let desk = Desk::new().with_listing(
        r#"
=== p/fuelgauge.toml
[growth]
time = "n"
space = "1"
test = "test_large"
=== p/test_sum.c
#include "unity.h"
long sum_to(long n);
void test_small(void) { TEST_ASSERT_EQUAL(6, sum_to(3)); }
void test_large(void) { long n; scanf("%ld", &n); TEST_ASSERT_EQUAL(n * (n + 1) / 2, sum_to(n)); }
=== table.c
#include <stdlib.h>
long sum_to(long n) {
    volatile long *sums = calloc(n + 1, 64);
    for (long i = 1; i <= n; i++) sums[i] = sums[i - 1] + i;
    return sums[n];
}"#,
    );
    let expected = [
        "test_sum/test_small AC",
        "growth/time AC: time grows as n, and at most n is allowed",
        "growth/space WA: space grows as n, and at most 1 is allowed",
    ];
    assert_eq!(cases(&grade(&desk, "p table.c", 1)), expected);
}
