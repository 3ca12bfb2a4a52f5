//! The integration tests, in one binary because each binary links wasmtime again.

mod bad_input;
mod caches;
mod command;
mod compiling;
mod determinism;
mod faults;
mod fuel;
mod memory;
mod methods;
mod monitor;
mod native;
mod setup;
mod support;
mod system;
