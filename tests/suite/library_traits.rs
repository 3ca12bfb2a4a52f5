//! The automatic traits of the library's main types. One private field can take them away, and break users' programs.
//!
//! The compiler makes these checks. `.ci/check-api.sh` makes them for every public type.

use fuelgauge::experiment::Scale;
use fuelgauge::{Program, Sandbox, Toolchain};
use std::panic::{RefUnwindSafe, UnwindSafe};

const fn assert_shareable<T: Send + Sync>() {}
const fn assert_unwind_safe<T: UnwindSafe + RefUnwindSafe>() {}

const _: () = {
    assert_shareable::<Sandbox>();
    assert_shareable::<Program>();
    assert_shareable::<Toolchain>();
    assert_unwind_safe::<Sandbox>();
    assert_unwind_safe::<Program>();
    assert_unwind_safe::<Scale>();
};
