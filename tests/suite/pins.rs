//! Under one toolchain id, a source gives the same module in every version and on every machine.
//!
//! A pin may change only together with its id. A new hash under the old id breaks that promise: raise the version of
//! whatever part made the difference.

use crate::support::*;
use fuelgauge::{Bytes, CostModel, Fuel, Submission, TimeLimit};

fn assert_pinned(example: &str, toolchain: &str, start_of_hash: &str) {
    let program = program(&Submission::from_path(repository("guests/examples").join(example), None).unwrap());
    let report = program.run(&options(|it| it.limits.time = TimeLimit::Fuel(Fuel(1)))).unwrap().report;
    let provenance = report.provenance.unwrap();
    assert_eq!(provenance.toolchain.unwrap(), toolchain);
    assert_eq!(&provenance.module_sha256.unwrap()[..start_of_hash.len()], start_of_hash);
}

#[test]
fn a_c_source_keeps_its_module() {
    assert_pinned("growth/numbers.c", "zig-0.17.1-gnu17-O2-14e2f8cc1818", "99ba926aa3a7d7e7");
}

#[test]
fn a_cpp_source_keeps_its_module_and_its_figures() {
    assert_pinned("medley/medley.cpp", "zig-0.17.1-gnu++20-O2-175473c90d25", "e8c4a487eff1e5e5");
    assert_figures("medley/medley.cpp", CostModel::V2, 2_140_489_777, 12_851_160);
}

#[test]
#[ignore = "builds CPython"]
fn a_python_source_keeps_its_module_and_its_figures() {
    assert_pinned("medley/medley.py", "python-3.13.5-37ba8cb3f835", "0b78eff367bb2847");
    assert_figures("medley/medley.py", CostModel::V2, 69_324_257_760, 70_271_032);
}

#[test]
#[ignore = "builds Rust's library for the guest, and needs rustc 1.95.0"]
fn a_rust_source_keeps_its_module() {
    assert_pinned("medley/medley.rs", "rustc-1.95.0-2021-O2-2059dec049a1", "b7838f61b2abdf8a");
}

#[test]
#[ignore = "installs Go"]
fn a_go_source_keeps_its_module() {
    assert_pinned("medley/medley.go", "go-1.26.3-56aab57eaf47", "d45ca2f3c1292b0c");
}

#[test]
#[ignore = "builds QuickJS"]
fn a_javascript_source_keeps_its_module_and_its_figures() {
    assert_pinned("medley/medley.js", "quickjs-0.18.0-0aaf055e226e", "8863a852ed5d2b3e");
    assert_figures("medley/medley.js", CostModel::V2, 61_441_915_307, 52_193_888);
}

fn assert_figures(example: &str, cost_model: CostModel, fuel: u64, memory: u64) {
    let program = program(&Submission::from_path(repository("guests/examples").join(example), None).unwrap());
    let report = program.run(&options(|it| it.cost_model = cost_model)).unwrap().report;
    assert_eq!((report.fuel, report.memory_bytes), (Some(Fuel(fuel)), Some(Bytes(memory))));
}

#[test]
#[ignore = "installs a JDK"]
fn a_java_source_keeps_its_module_and_its_figures() {
    assert_pinned("medley/medley.java", "openjdk-25.0.2-64bd69de66dd", "5db4cc6e6f8a0626");
    assert_figures("medley/medley.java", CostModel::V1, 3_304_919_034, 16_915_384);
}

#[test]
#[ignore = "installs a JDK and Kotlin"]
fn a_kotlin_source_keeps_its_module_and_its_figures() {
    assert_pinned("medley/medley.kt", "kotlin-2.3.20-1edd948f88ff", "0f3f3865ccafb2bb");
    assert_figures("medley/medley.kt", CostModel::V1, 3_701_211_084, 18_881_280);
}
