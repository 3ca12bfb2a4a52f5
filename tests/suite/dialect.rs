//! C and C++ as people write it for g++ and Visual C++.

use crate::support::*;
use fuelgauge::{Input, Submission};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

#[test]
fn a_sum_of_128_bits_can_be_compared() {
    let source = "__attribute__((noinline)) __int128 most(__int128 a, __int128 b, __int128 k) { return a < b + k ? b + k : a; }
        volatile long long one = 1;
        int main(void) { for (int a = -2; a < 3; a++) for (int k = -3; k < 3; k++) if (most(a, one, k) != (a < 1 + k ? 1 + k : a)) return 1; }";
    assert_eq!(run(&c(source)).report.exit_code, Some(0));
}

#[test]
fn short_cuts_through_streams_change_nothing_but_fuel() {
    let token = prop_oneof![
        40 => "-?[0-9]{1,9}",
        20 => "[-+]?[0-9]{0,22}",
        40 => "-?[0-9]{0,9}\\.[0-9]{0,12}",
        10 => "-?(2147483647|2147483648|4294967295|4294967296|9223372036854775807|9223372036854775808|0|0\\.5)",
        20 => "[0-9a-fxXpn.,-]{1,12}",
        1 => "[a-z]{9000}",
    ];
    let program = guest("stream_script.cpp");
    let mut runner = TestRunner::deterministic();
    for length in [0, 1, 2, 3, 5, 8, 8000] {
        let pairs = prop::collection::vec((token.clone(), "[ \n]|[ \t\r\n]{0,3}"), length);
        let text: String = pairs.new_tree(&mut runner).unwrap().current().into_iter().map(|(a, b)| a + &b).collect();
        let [fast, stock] = [vec![], vec!["stock".into()]]
            .map(|args| output(&program, &options(|it| (it.stdin, it.args) = (Input::from_bytes(&*text), args))));
        assert_same_lines(&fast, &stock);
    }
}

#[test]
fn rare_facets_are_there_when_asked_for() {
    let source = r#"#include <bits/stdc++.h>
        int main() {
            std::wostringstream wide;
            wide.imbue(std::locale(std::locale(""), std::locale::classic(), std::locale::all));
            wide << 12;
            std::tm day{.tm_year = 99};
            std::cout << std::put_time(&day, "%Y ") << std::put_money(345.0L) << ' ' << (wide.str() == L"12");
        }"#;
    assert_eq!(output(&cpp(source), &options(|_| {})), "1999 345 1");
}

#[test]
fn what_gxx_accepts_is_accepted() {
    let source = r#"#pragma GCC optimize("O3,unroll-loops")
        #pragma GCC target("avx2,popcnt")
        #include <bits/extc++.h>
        #include <immintrin.h>
        #include <sys/resource.h>
        using namespace std;
        #define int long long
        const int N = pow(10, 3), ROOT = sqrt(N) + log2(8);
        constexpr double PI = acos(-1);
        int table[ROOT];
        const int LARGEST = 1e30;
        struct Point { int x; bool operator<(Point &other) { return x < other.x; } };
        main() {
            rlimit stack{RLIM_INFINITY, RLIM_INFINITY};
            setrlimit(RLIMIT_STACK, &stack);
            int n; char word[9];
            cin >> n >> (word + 1);
            int counts[n][2] = {{0}}, more[n] = {0};
            vector<Point> points{{2}, {1}};
            sort(points.begin(), points.end());
            cout << size(table) << ' ' << PI << counts[n - 1][1] + more[n - 1] << word[1] << points[0].x;
            cout << max(0L, int64_t(4)) << min(points.size(), uint64_t(5)) << (LARGEST > ONLINE_JUDGE) << char(getchar_unlocked());
        }"#;
    assert_eq!(output(&cpp(source), &options(|it| it.stdin = Input::from_bytes("3 ab\n"))), "34 3.141590a1421\n");
}

#[test]
fn the_habits_of_windows_work_in_c_and_cpp() {
    let source = r#"#include "stdafx.h"
        #include <conio.h>
        #include <Windows.h>
        void main() {
            __int64 large; char word[9], line[20], sign;
            SetConsoleOutputCP(CP_UTF8);
            scanf_s("%I64d %s %c ", &large, word, 9, &sign, 1);
            fflush(stdin);
            gets(line);
            printf_s("%I64d %s %c %s %d", large, strrev(word), sign, line, system("pause"));
            getch();
            return;
        }"#;
    let input = options(|it| it.stdin = Input::from_bytes("12345678901 abc + a line\n"));
    for program in [c(source), cpp(source)] {
        assert_eq!(output(&program, &input), "12345678901 cba + a line 0");
    }
}

#[test]
fn old_c_may_call_what_it_never_declared() {
    let source = "int v[] = {3, 1, 2}; less(a, b) int *a, *b; { return *a - *b; }
        main() { srand(time(0)); qsort(v, 3, 4, less); printf(\"%d%d\", v[0], (int)sqrt(atoi(\"9\"))); return 0; }";
    assert_eq!(output(&c(source), &options(|_| {})), "13");
}

#[test]
fn what_cannot_work_says_why() {
    let reasons = [
        ("#include <immintrin.h>\nint main() { __m256i x = _mm256_set1_epi32(1); }", "x86 intrinsics"),
        ("#include <unistd.h>\nint main() { return fork(); }", "cannot start processes"),
        ("#include <unistd.h>\nint main() { alarm(1); }", "no signals"),
    ];
    for (source, reason) in reasons {
        let rejection = TOOLCHAIN.build(&Submission::from_source("a.cpp", source, None).unwrap()).unwrap().unwrap_err();
        assert!(rejection.to_string().contains(reason), "{rejection}");
    }
}
