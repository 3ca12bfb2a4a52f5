//! The differential tests: a program is built for the host and for the sandbox, and must print the same in both.
//!
//! The host is expected to be x86-64 Linux with GCC.

mod generator;

use crate::support::*;
use fuelgauge::{Input, Submission};

fn assert_same_as_native(submission: &Submission, input: &[u8]) {
    let desk = Desk::new();
    TOOLCHAIN.build_native(submission, desk.path("native")).unwrap().unwrap();
    let mut command = assert_cmd::Command::new(desk.path("native"));
    let native =
        command.current_dir(desk.path("")).env_clear().env("LANG", "C.UTF-8").write_stdin(input).assert().success();
    let ours = output(&program(submission), &options(|it| it.stdin = Input::from_bytes(input)));
    assert_same_lines(&ours, str::from_utf8(&native.get_output().stdout).unwrap());
}

/// For a program of `tests/guests/as_native`. Its input, if it has any, is beside it with `.in` added to its name.
fn assert_guest_same_as_native(name: &str) {
    let path = repository("tests/guests/as_native").join(name);
    let input = std::fs::read(path.with_added_extension("in")).unwrap_or_default();
    assert_same_as_native(&Submission::from_path(path, None).unwrap(), &input);
}

fn assert_generated_same_as_native(source: &str) {
    // A failed test shows this, so that the first line that differs can be traced to its statement.
    println!("{source}");
    assert_same_as_native(&Submission::from_source("generated.cpp", source, None).unwrap(), b"");
}

#[test]
fn types_have_their_native_sizes() {
    assert_guest_same_as_native("sizes.cpp");
}

#[test]
fn what_the_standard_leaves_to_the_library_is_as_in_gccs() {
    assert_guest_same_as_native("library_choices.cpp");
}

#[test]
fn what_the_standard_leaves_to_libc_is_as_in_glibc() {
    assert_guest_same_as_native("libc_choices.c");
}

#[test]
fn mathematical_functions_agree_with_glibcs_at_the_edges_of_their_ranges() {
    assert_guest_same_as_native("libm.c");
}

#[test]
fn the_compiled_parts_of_the_library_are_there() {
    assert_guest_same_as_native("library.cpp");
}

#[test]
fn coroutines_hand_over_to_each_other() {
    assert_guest_same_as_native("coroutines.cpp");
}

#[test]
fn gnu_containers_work() {
    assert_guest_same_as_native("gnu_containers.cpp");
}

#[test]
fn long_double_has_the_digits_of_x87() {
    assert_guest_same_as_native("long_double.cpp");
}

#[test]
fn long_double_and_int128_arithmetic_is_exact() {
    assert_guest_same_as_native("wide_arithmetic.c");
}

#[test]
fn streams_parse_and_format_as_gccs() {
    assert_guest_same_as_native("streams.cpp");
}

#[test]
fn wide_streams_read_and_write_utf8() {
    assert_guest_same_as_native("wide_streams.cpp");
}

#[test]
fn temporary_files_work() {
    assert_guest_same_as_native("files.c");
}

#[test]
fn names_and_constants_that_look_like_something_else_compile() {
    assert_guest_same_as_native("odd_spellings.c");
}

#[test]
fn a_lone_file_can_include_itself_by_name() {
    let source = "#ifndef AGAIN\n#define AGAIN\nint main(void) {\n#include \"twice.c\"\n}\n#else\nreturn 0;\n#endif\n";
    assert_same_as_native(&Submission::from_source("twice.c", source, None).unwrap(), b"");
}

#[test]
fn threads_can_be_started_and_joined() {
    assert_guest_same_as_native("threads.c");
    assert_guest_same_as_native("threads.cpp");
}

#[test]
#[ignore = "builds Rust's standard library"]
fn rust_has_its_native_sizes_and_threads() {
    assert_guest_same_as_native("sizes_and_threads.rs");
}

#[test]
fn generated_integer_expressions_agree() {
    assert_generated_same_as_native(&generator::integer_expressions());
}

#[test]
fn generated_uses_of_containers_agree() {
    assert_generated_same_as_native(&generator::container_operations());
}

#[test]
fn generated_uses_of_streams_agree() {
    assert_generated_same_as_native(&generator::stream_operations());
}
