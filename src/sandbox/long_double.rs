//! Tells when a run's time goes mostly to `long double`, which WebAssembly has no instructions for.

use super::shape::label_of;
use std::time::Duration;

const ARITHMETIC: [&str; 4] = ["__addtf3", "__subtf3", "__multf3", "__divtf3"];
/// About the virtual time of the cheapest of them.
const NANOSECONDS_PER_CALL: u64 = 15;
/// Nobody needs to speed up a shorter run.
const LEAST_NOTABLE: Duration = Duration::from_millis(10);

pub(super) fn is_arithmetic(label: u32) -> bool {
    ARITHMETIC.iter().any(|name| label_of(name) == label)
}

pub(super) fn note(calls: u64, time: Duration) -> Option<String> {
    let spent = Duration::from_nanos(calls.saturating_mul(NANOSECONDS_PER_CALL));
    (time >= LEAST_NOTABLE && spent * 3 >= time).then(|| {
        let calls = indicatif::HumanCount(calls);
        format!("`long double` is worked in software here, and its {calls} operations take much of this run's time; `double` is many times faster")
    })
}
