use crate::support::*;
use fuelgauge::{Bytes, Report, RunOptions, Status};

const PAGE: u64 = 65536;

fn parts(report: &Report) -> [u64; 3] {
    let memory = report.memory.unwrap();
    let parts = [memory.static_bytes.0, memory.heap_bytes.0, memory.stack_bytes.0];
    assert_eq!(report.memory_bytes, Some(Bytes(parts.iter().sum())));
    parts
}

fn limited_to(mib: u64) -> RunOptions {
    options(|it| it.limits.memory = Bytes::mib(mib))
}

/// A frame of `$down` costs 48 bytes, and 8 for its one local. `_start` costs 48.
fn recursion(depth: u32) -> String {
    format!(
        r#"(module (func $down (param i32) (if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1))))))
            (func (export "_start") (call $down (i32.const {}))))"#,
        depth - 1
    )
}

fn with_reserved_stack(body: &str) -> String {
    format!(
        r#"(module (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
            (memory 129) (global $__stack_pointer (mut i32) (i32.const 0x800000)) (data (i32.const 0x800000) "data")
            (func (export "_start") {body}))"#
    )
}

#[test]
fn golden_figures_hold_under_every_tuning() {
    let table = [
        (r#"(module (func (export "_start")))"#.to_owned(), [0, 0, 48]),
        (r#"(module (memory 2) (func (export "_start") (local i64 v128)))"#.to_owned(), [2 * PAGE, 0, 48 + 8 + 16]),
        (
            r#"(module (memory 1) (func (export "_start") (drop (memory.grow (i32.const 3)))))"#.to_owned(),
            [PAGE, 3 * PAGE, 48],
        ),
        (recursion(100_000), [0, 0, 48 + 100_000 * 56]),
        (with_reserved_stack(""), [PAGE, 0, 48]),
        (
            with_reserved_stack(
                "(global.set 0 (i32.sub (global.get 0) (i32.const 300000))) (i32.store (global.get 0) (i32.const 1))",
            ),
            [PAGE, 0, 48 + 293 * 1024],
        ),
    ];
    for (text, expected) in table {
        let report = wat(&text, &RunOptions::default());
        assert_eq!((report.status, parts(&report)), (Status::Ok, expected), "{text}");
    }
}

#[test]
fn recursion_overflows_at_an_exact_depth() {
    let stack_limit = options(|it| it.limits.stack = Some(Bytes(48 + 50_000 * 56)));
    assert_eq!(wat(&recursion(50_000), &stack_limit).status, Status::Ok);
    let report = wat(&recursion(50_001), &stack_limit);
    assert_eq!(report.status, Status::MemoryLimit);
    assert!(
        report.message.unwrap().starts_with("memory limit: stack overflow in down: needed more than 2.7 MiB of stack")
    );
}

#[test]
fn tail_calls_and_exceptions_give_their_frames_back() {
    let text = r#"(module (tag $oops)
        (func $tail (param i32) (if (local.get 0) (then (return_call $tail (i32.sub (local.get 0) (i32.const 1))))) (throw $oops))
        (func (export "_start") (local i32)
            (loop (block (try_table (catch $oops 0) (call $tail (i32.const 1000))))
                (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 100))))))"#;
    assert_eq!(parts(&wat(text, &RunOptions::default())), [0, 0, 56 + 56]);
}

#[test]
fn stack_that_is_not_counted_cannot_be_used() {
    let uses = [
        "(i32.store (i32.const 0x100000) (i32.const 1))",
        "(memory.fill (i32.const 0x100000) (i32.const 1) (i32.const 5000))",
        "(memory.copy (i32.const 0x800000) (i32.const 0x100000) (i32.const 5000))",
        "(drop (call $random (i32.const 0x100000) (i32.const 8)))",
    ];
    for body in uses {
        let report = wat(&with_reserved_stack(body), &RunOptions::default());
        assert_eq!(report.message.unwrap(), "runtime error: memory access out of bounds", "{body}");
    }
    let nothing_at_null = "(memory.fill (i32.const 0) (i32.const 1) (i32.const 0))";
    assert_eq!(wat(&with_reserved_stack(nothing_at_null), &RunOptions::default()).status, Status::Ok);
}

#[test]
fn a_reserved_stack_ends() {
    let report = wat(
        &with_reserved_stack("(global.set 0 (i32.sub (global.get 0) (i32.const 0x800010)))"),
        &RunOptions::default(),
    );
    assert!(report.message.unwrap().contains("more than the 8 MiB of stack that the module reserves"));
}

#[test]
fn deep_recursion_may_take_the_whole_memory_limit() {
    let program = c("#include <stdio.h>
        static volatile int below;
        static int dive(int n) { if (!n) return 0; below = dive(n - 1); return below + 1; }
        int main(void) { printf(\"%d\", dive(3000000)); }");
    let outcome = program.run(&limited_to(512)).unwrap();
    assert_eq!(outcome.stdout, b"3000000");
    assert!(parts(&outcome.report)[2] > 3_000_000 * 48);
    assert_eq!(program.run(&limited_to(64)).unwrap().report.status, Status::MemoryLimit);
}

#[test]
fn local_arrays_are_stack_and_little_else_shows() {
    for size in ["32 << 20", "size"] {
        let program = c(&format!(
            "volatile int size = 32 << 20;
            int main(void) {{ volatile char local[{size}]; for (int i = 0; i < size; i += 999) local[i] = 1; return local[1]; }}"
        ));
        let report = run(&program).report;
        let [fixed, heap, stack] = parts(&report);
        assert_eq!((report.status, fixed, heap, stack >> 12), (Status::Ok, PAGE, 0, 32 << 8), "{size}");
        assert_eq!(program.run(&limited_to(32)).unwrap().report.status, Status::MemoryLimit);
    }
}

#[test]
fn huge_globals_are_a_memory_limit_and_work_when_they_fit() {
    let program = c("volatile long long first[100000000]; static volatile char second[3 << 20]; int small = 5, *pointer = &small;
        int main(void) { first[99999999] = 1; second[0] = 2; return first[99999999] + second[0] + *pointer + first[0]; }");
    let report = program.run(&limited_to(512)).unwrap().report;
    assert_eq!(
        report.message.unwrap(),
        "memory limit: needed 766 MiB of 512 MiB (heap 0.0, static 766.0, stack 0.0), after 0 µs"
    );
    assert_eq!(program.run(&limited_to(1024)).unwrap().report.exit_code, Some(8));
}

#[test]
fn a_failed_allocation_is_a_memory_limit_however_it_ends() {
    let program = cpp("#include <cstdlib>
        #include <vector>
        int main(int, char **argv) {
            volatile size_t big = 300 << 20;
            switch (*argv[1]) {
                case 'b': return std::vector<char>(big).at(big - 1);
                case 'n': *(volatile char *)malloc(big) = 1; break;
                case 'a': if (void *volatile block = malloc(big); !block) abort(); break;
                case 'e': if (void *volatile block = calloc(big, big); !block) return 1; break;
                case 'h': try { return std::vector<char>(big).at(big - 1); } catch (std::bad_alloc &) {}
            }
        }");
    let ending = |how: &str| program.run(&options(|it| it.args = vec![how.into()])).unwrap().report;
    for how in ["bad_alloc", "null", "abort", "exit"] {
        let report = ending(how);
        assert_eq!(report.status, Status::MemoryLimit, "{how}");
        assert!(report.memory.unwrap().needed_bytes >= Some(Bytes::mib(300)));
    }
    assert_eq!(ending("handled").status, Status::Ok);
}

#[test]
fn the_heap_is_close_to_what_was_asked_for() {
    let heap = |body: &str| {
        let report = run(&c(&format!("#include <stdlib.h>\nvoid *volatile p; int main(void) {{ {body} }}"))).report;
        assert_eq!(report.status, Status::Ok);
        parts(&report)[1]
    };
    assert!(heap("p = malloc(68000000);") <= 68_000_000 + PAGE);
    assert!(heap("for (int i = 0; i < 1000000; i++) p = malloc(24);") <= 32_000_000 + PAGE);
    assert!(heap("for (int n = 1; n <= 1 << 24; n *= 2) p = realloc(p, n);") <= (1 << 24) + PAGE);
    let small_then_large = "for (int i = 0; i < 500000; i++) { void **node = malloc(24); *node = p; p = node; }
        while (p) { void *next = *(void **)p; free(p); p = next; } p = malloc(15000000);";
    assert!(heap(small_then_large) <= 16_000_000 + PAGE);
}

#[test]
fn the_allocator_keeps_every_block_intact() {
    let program = guest("allocator_stress.c");
    for seed in 0..8 {
        assert_eq!(output(&program, &options(|it| it.seed = seed)), "intact\n");
    }
}
