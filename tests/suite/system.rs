//! Nothing of the host shows through.

use crate::support::*;
use fuelgauge::{Input, RunOptions, Status};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn clocks_read_virtual_time_and_sleep_moves_them() {
    let program = cpp("#include <bits/stdc++.h>
        int main() {
            std::cout << time(nullptr) << ' ';
            std::this_thread::sleep_for(std::chrono::seconds(3));
            timespec cpu;
            clock_gettime(CLOCK_MONOTONIC, &cpu);
            std::cout << time(nullptr) << ' ' << clock() / (CLOCKS_PER_SEC / 100) << ' ' << cpu.tv_sec;
        }");
    assert_eq!(output(&program, &RunOptions::default()), "1577836800 1577836803 300 3");
    assert_eq!(run(&program).report.time_ns.unwrap() / 10_000_000, 300);
}

#[test]
fn a_long_sleep_is_a_time_limit() {
    assert_eq!(run(&c("#include <unistd.h>\nint main(void) { sleep(-1); }")).report.status, Status::TimeLimit);
}

#[test]
fn randomness_follows_the_seed() {
    let program = cpp("#include <cstdio>\n#include <random>
        int main() { printf(\"%u %d\", std::random_device{}(), fgetc(fopen(\"/dev/urandom\", \"r\"))); }");
    let with_seed = |seed| output(&program, &options(|it| it.seed = seed));
    // The second word of ChaCha8's stream under a key of zeros. The library spends the first on trying the device.
    assert!(with_seed(0).starts_with(&format!("{} ", 0xd6405f89_u32)));
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
}

#[test]
fn nans_are_canonical() {
    let text = r#"(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
        (global $odd (mut f32) (f32.const -nan:0x12345))
        (func (export "_start") (call $exit (i32.reinterpret_f32 (f32.add (global.get $odd) (f32.const 1))))))"#;
    assert_eq!(wat(text, &RunOptions::default()).exit_code, Some(0x7fc0_0000));
}

#[test]
fn a_guest_gets_only_the_arguments_and_environment_it_is_given() {
    let program = c("#include <stdio.h>
        int main(int argc, char **argv, char **env) { while (*argv) puts(*argv++); while (*env) puts(*env++); }");
    let given = options(|it| {
        it.args = vec!["two words".into(), "é".into()];
        it.env = [("B".into(), "x=y".into()), ("A".into(), String::new())].into();
    });
    assert_eq!(output(&program, &given), "main\ntwo words\né\nA=\nB=x=y\n");
}

#[test]
fn files_have_fixed_metadata_and_order() {
    let given = options(|it| {
        it.files.insert("b.txt", "12").unwrap();
        it.files.insert("a/inner.txt", "").unwrap();
    });
    let expected = "a 9 0 1577836800\nb.txt 11 2 1577836800\nmade 12 4 1577836800\nno /etc/passwd\nno ../outside\n";
    assert_eq!(output(&guest("listing.c"), &given), expected);
}

#[test]
fn a_guest_changes_its_own_copy_of_a_file() {
    let program = cpp("#include <filesystem>\n#include <fstream>
        int main() {
            int n; std::ifstream(\"in.txt\") >> n;
            std::ofstream(\"in.txt\", std::ios::app) << ' ' << n + 1;
            std::filesystem::create_directories(\"a/b\");
            for (int i = 0; i < 500; i++) std::ofstream(\"a/b/\" + std::to_string(i));
            std::filesystem::rename(\"in.txt\", \"out.txt\");
            return std::filesystem::remove_all(\"a\") != 502;
        }");
    let given = options(|it| it.files.insert("in.txt", "41").unwrap());
    for _ in 0..2 {
        let outcome = program.run(&given).unwrap();
        assert_eq!(outcome.report.status, Status::Ok);
        assert_eq!(outcome.files.iter().collect::<Vec<_>>(), [("out.txt", &b"41 42"[..])]);
    }
}

#[test]
fn memory_does_not_grow_with_the_input() {
    let program = c(
        "#include <stdio.h>\nint main(void) { long long sum = 0; for (int n; scanf(\"%d\", &n) == 1;) sum += n; printf(\"%lld\", sum); }",
    );
    let sum_of = |count| program.run(&options(|it| it.stdin = Input::from_bytes("7\r\n".repeat(count)))).unwrap();
    let small = sum_of(10);
    let large = sum_of(200_000);
    assert_eq!(large.stdout, b"1400000");
    assert_eq!(small.report.memory.unwrap().linear_peak_bytes, large.report.memory.unwrap().linear_peak_bytes);
}

/// Each function, with `i` for an `i32` and `l` for an `i64`.
const CALLS: [(&str, &str); 22] = [
    ("args_get", "ii"),
    ("clock_time_get", "ili"),
    ("poll_oneoff", "iiii"),
    ("random_get", "ii"),
    ("fd_allocate", "ill"),
    ("fd_close", "i"),
    ("fd_filestat_get", "ii"),
    ("fd_filestat_set_size", "il"),
    ("fd_pread", "iiili"),
    ("fd_pwrite", "iiili"),
    ("fd_read", "iiii"),
    ("fd_readdir", "iiili"),
    ("fd_renumber", "ii"),
    ("fd_seek", "ilii"),
    ("fd_write", "iiii"),
    ("path_create_directory", "iii"),
    ("path_link", "iiiiiii"),
    ("path_open", "iiiiillii"),
    ("path_remove_directory", "iii"),
    ("path_rename", "iiiiii"),
    ("path_symlink", "iiiii"),
    ("path_unlink_file", "iii"),
];

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_sequence_of_calls_is_the_tools_failure(
        calls in prop::collection::vec((0..CALLS.len(), prop::array::uniform9(prop_oneof![
            200 => prop::sample::select(vec![0i64, 0, 1, 1, 3, 3, 3, 4, 4, 5, 8, 16, 66]),
            1 => prop::sample::select(vec![-1, 65535, i64::MAX]),
        ])), 200),
    ) {
        let kind = |letter| if letter == 'l' { "i64" } else { "i32" };
        let mut text = String::from("(module");
        for (name, parameters) in CALLS {
            let types: Vec<_> = parameters.chars().map(kind).collect();
            text += &format!(r#"(import "wasi_snapshot_preview1" "{name}" (func (param {}) (result i32)))"#, types.join(" "));
        }
        text += r#"(memory 1) (data $names "a/.b..ab\10\00\00\00\04\00\00\00") (func (export "_start")"#;
        for (function, values) in calls {
            text += "(memory.init $names (i32.const 0) (i32.const 0) (i32.const 16))";
            let last = CALLS[function].1.len() - 1;
            for (index, (letter, value)) in CALLS[function].1.chars().zip(values).enumerate() {
                // Results and buffer lists mostly go to good addresses, or few sequences would get far.
                let value = match (CALLS[function].0, index) {
                    ("fd_read" | "fd_write" | "fd_pread" | "fd_pwrite", 1) => 8,
                    ("fd_read" | "fd_write" | "fd_pread" | "fd_pwrite", 2) => value.min(1),
                    ("args_get" | "poll_oneoff", 0 | 1) => value & !7,
                    (name, _) if index == last && (name == "path_open" || !name.starts_with("path_")) => value & !7,
                    _ => value,
                };
                text += &format!("({}.const {})", kind(letter), if letter == 'l' { value } else { i64::from(value as i32) });
            }
            text += &format!("call {function} drop ");
        }
        let report = run(&SANDBOX.load(text + "))").unwrap()).report;
        prop_assert_ne!(report.status, Status::InternalError, "{:?}", report.message);
    }
}
