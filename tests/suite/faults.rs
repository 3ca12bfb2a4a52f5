use crate::support::*;
use fuelgauge::{Bytes, Status};

#[test]
fn a_fault_is_named_with_its_function_and_line() {
    let program = guest("faults.cpp");
    let table = [
        ("divide", "integer division by zero in divide at faults.cpp:7"),
        ("read", "null pointer dereference in main at faults.cpp:13"),
        ("constant", "null pointer dereference in main at faults.cpp:14"),
        ("memset", "null pointer dereference in main at faults.cpp:15"),
        ("strlen", "null pointer dereference in main at faults.cpp:16"),
        ("wild", "memory access out of bounds in main at faults.cpp:17"),
        ("assert", "assertion failed in main at faults.cpp:18"),
        ("abort", "aborted in main at faults.cpp:19"),
        ("throw", "uncaught exception in main at faults.cpp:20"),
        ("call", "call through a null function pointer in main at faults.cpp:21"),
        ("exit", "exited with code 200"),
    ];
    for (how, message) in table {
        let report = program.run(&options(|it| it.args = vec![how.into()])).unwrap().report;
        assert_eq!(
            (report.status, report.message.unwrap()),
            (Status::RuntimeError, format!("runtime error: {message}"))
        );
    }
}

#[test]
fn a_length_past_32_bits_is_not_cut_to_a_small_one() {
    let source = r#"#include <stdlib.h>
        #include <string.h>
        char block[64];
        volatile size_t wild = (1UL << 32) + 8;
        __attribute__((noinline)) int use(volatile char *array) { return array[0] = 0; }
        int main(int count, char **words) {
            if (*words[1] == 'f') memset(block, 1, wild);
            if (*words[1] == 'c') memmove(block, block + 8, wild);
            if (*words[1] == 's') { char array[wild]; return use(array); }
            if (*words[1] == 'h') return use(malloc(wild));
            return use(block);
        }"#;
    let program = c(source);
    let table = [
        ("fill", Status::RuntimeError),
        ("copy", Status::RuntimeError),
        ("stack", Status::MemoryLimit),
        ("heap", Status::MemoryLimit),
    ];
    for (how, status) in table {
        let report = program.run(&options(|it| it.args = vec![how.into()])).unwrap().report;
        assert_eq!(report.status, status, "{how}: {:?}", report.message);
    }
}

#[test]
fn static_data_that_no_guest_can_hold_is_a_memory_limit() {
    for arrays in ["a[3500L << 20], b[1]", "a[2000L << 20], b[2000L << 20]", "a[1L << 32], b[1]", "a[1L << 50], b[1]"] {
        let source = format!("volatile char {arrays}; int main(void) {{ return a[0] + b[0]; }}");
        let report = run(&c(&source)).report;
        assert_eq!(report.status, Status::MemoryLimit, "{arrays}: {:?}", report.message);
        assert!(report.memory.unwrap().needed_bytes.unwrap() >= Bytes::mib(3500), "{arrays}");
    }
}

#[test]
fn an_uncaught_exception_shows_its_text() {
    let outcome =
        run(&cpp("#include <stdexcept>\nint early = (throw std::runtime_error(\"no such key\"), 1); int main() {}"));
    assert!(String::from_utf8_lossy(&outcome.stderr).contains("'std::runtime_error'\n  what():  no such key"));
}

#[test]
fn a_loop_without_effects_is_not_optimized_away() {
    let program = cpp("int main() { for (unsigned i = 0; i != 1; i += 2) {} }");
    let limited = options(|it| it.limits.time = fuelgauge::TimeLimit::Fuel(fuelgauge::Fuel(1_000_000)));
    assert_eq!(program.run(&limited).unwrap().report.status, Status::TimeLimit);
}

#[test]
fn output_stops_at_its_limit() {
    let program = c("#include <stdio.h>\n#include <stdlib.h>
        int main(int argc, char **argv) {
            if (argc > 2) freopen(argv[2], \"w\", stdout);
            for (int i = atoi(argv[1]); i; i--) putchar('y');
        }");
    let writing = |args: &str| {
        let args = args.split(' ').map(String::from).collect();
        program.run(&options(|it| (it.args, it.limits.output) = (args, Bytes(5000)))).unwrap()
    };
    assert_eq!(writing("5000").report.status, Status::Ok);
    assert_eq!(writing("5000 out.txt").report.output_bytes, Some(Bytes(5000)));
    for args in ["5001", "-1", "-1 out.txt", "-1 /dev/stderr"] {
        assert_eq!(writing(args).report.status, Status::OutputLimit, "{args}");
    }
    assert_eq!(writing("-1").stdout, [b'y'; 5000]);
}

#[test]
fn files_cannot_be_made_without_end() {
    let many = c("#include <stdio.h>
        int main(void) { for (int i = 0;; i++) { char name[20]; sprintf(name, \"%d\", i); fclose(fopen(name, \"w\")); } }");
    assert_eq!(run(&many).report.message.unwrap(), "output limit: made more than 10000 files");
    let sparse = c("#include <fcntl.h>\n#include <unistd.h>
        int main(void) { pwrite(open(\"f\", O_CREAT | O_WRONLY), \"x\", 1, 1LL << 60); }");
    assert_eq!(run(&sparse).report.status, Status::OutputLimit);
}
