//! The integration tests, in one binary because each binary links wasmtime again.

mod bad_input;
mod batches;
mod bundles;
mod caches;
mod classes;
mod command;
mod compiling;
mod determinism;
mod dialect;
mod faults;
mod fuel;
mod interaction;
mod judging;
mod languages;
mod memory;
mod methods;
mod monitor;
mod native;
mod packages;
mod profiling;
mod scaling;
#[cfg(all(feature = "server", target_os = "linux"))]
mod serving;
mod setup;
mod support;
mod system;
mod verifying;
