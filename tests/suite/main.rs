//! The integration tests, in one binary because each binary links wasmtime again.

mod architecture;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod as_native;
mod authoring;
mod bad_input;
mod batches;
mod bundles;
mod caches;
mod calibrating;
mod command;
mod compiling;
mod coursework;
mod determinism;
mod dialect;
mod extensions;
mod faults;
mod fuel;
#[cfg(target_os = "linux")]
mod host_faults;
mod interaction;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod java;
mod javascript;
mod judging;
mod languages;
mod library_traits;
mod live_bytes;
mod memory;
mod methods;
mod monitor;
mod native;
mod packages;
mod pins;
mod profiling;
mod python;
mod scaling;
#[cfg(all(feature = "server", target_os = "linux"))]
mod serving;
mod setup;
mod simulation;
mod stored;
mod support;
mod system;
mod threads;
mod verifying;
