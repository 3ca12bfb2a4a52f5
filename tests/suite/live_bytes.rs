//! The peak of the bytes that are allocated and not yet freed.

use crate::support::*;
use fuelgauge::Program;

/// The run's peak, and then each region's.
fn peaks(program: &Program) -> Vec<u64> {
    let report = run(program).report;
    let of_regions = report.regions.iter().map(|region| region.live_peak_bytes);
    [report.memory.unwrap().live_peak_bytes].into_iter().chain(of_regions).map(|peak| peak.unwrap().0).collect()
}

#[test]
fn a_regions_peak_is_what_it_adds_and_freed_bytes_count_no_longer() {
    let peaks = peaks(&c(r#"#include <fuelgauge.h>
        #include <stdlib.h>
        void *volatile kept;
        int main(void) {
            kept = malloc(500000);
            fuelgauge_begin("turns");
            for (int turn = 0; turn < 100; turn++) free(kept = malloc(10000));
            fuelgauge_end("turns");
        }"#));
    assert!(matches!(peaks[..], [510_000..511_000, 10_000..10_100]), "{peaks:?}");
}

#[test]
fn a_block_that_moves_as_it_grows_counts_once() {
    let peaks = peaks(&c(r#"#include <stdlib.h>
        void *volatile block, *volatile neighbour;
        int main(void) {
            block = malloc(500000);
            neighbour = malloc(5000);
            block = realloc(block, 600000);
        }"#));
    assert!((605_000..606_000).contains(&peaks[0]), "{peaks:?}");
}

#[test]
#[ignore = "builds CPython"]
fn pythons_small_objects_are_counted_one_by_one() {
    let peak = |length| peaks(&source("a.py", &format!("numbers = list(range(1000, 1000 + {length}))")))[0];
    // An integer takes 32 bytes, and its place in the list 8.
    assert!((199_000..201_000).contains(&(peak(20_000) - peak(15_000))));
    assert!(peak(5_000) < peak(10_000));
}

#[test]
#[ignore = "builds QuickJS and Rust's library for the guest"]
fn javascript_and_rust_have_a_peak_too() {
    let rust = "fn main() { std::hint::black_box(vec![1u8; 3_000_000]); }";
    for (name, text) in [("a.js", "new Uint8Array(3000000)"), ("a.rs", rust)] {
        assert!((3_000_000..3_200_000).contains(&peaks(&source(name, text))[0]), "{name}");
    }
}
