//! What fuelgauge takes from the machine that it runs on: a home folder, caches, child processes and threads.

pub(crate) mod cache;
pub(crate) mod child;
pub(crate) mod home;
pub(crate) mod interrupt;
pub(crate) mod memory_cache;
pub(crate) mod parallel;
pub(crate) mod shared;
