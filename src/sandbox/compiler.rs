//! Runs Cranelift in a child process, since a small valid module can take it any amount of time and memory.
//!
//! The child is the current executable. It sees a variable in its environment, compiles standard input to standard
//! output, and exits before `main`.

use super::function_cache::FunctionCache;
use super::module_bytes::Author;
use super::tuning::{Tuning, config};
use crate::host::child::{self, Bounds, own_executable, temporary_file};
use crate::host::home::Home;
use crate::model::error::{During, Error, Result};
use crate::model::units::Bytes;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

const REQUEST: &str = "FUELGAUGE_INTERNAL_COMPILE";
const BOUNDS: Bounds = Bounds { cpu_time: Duration::from_secs(120), memory: Bytes::gib(2), file_size: Bytes::gib(1) };
/// CPython takes a fifth of the usual bound on a quick processor, and would pass it on a slow one.
const BOUNDS_FOR_TOOLCHAINS: Bounds = Bounds { cpu_time: Duration::from_secs(3600), ..BOUNDS };
/// Each thread can hold one costly function. A fixed cap keeps the bound on memory from tightening with more cores.
const MOST_THREADS: usize = 4;
const REJECTED: i32 = 65;

pub(super) fn compile(
    metered: &[u8],
    author: Author,
    tuning: Tuning,
    counts_fuel: bool,
    home: &Home,
) -> Result<Vec<u8>> {
    let executable = own_executable()?;
    let mut input = temporary_file()?;
    let mut output = temporary_file()?;
    input.write_all(metered).and_then(|()| input.rewind()).during("write to", std::env::temp_dir())?;
    let threads = crate::host::parallel::cores().get().min(MOST_THREADS);
    let mut command = Command::new(&executable);
    command
        .env(REQUEST, format!("{} {} {} {counts_fuel}", tuning.optimize, tuning.copy_on_write, tuning.interpret))
        .env("RAYON_NUM_THREADS", threads.to_string())
        .env("FUELGAUGE_HOME", home.path())
        .env("RUST_BACKTRACE", "0")
        .stdin(input)
        .stdout(output.try_clone().during("start", &executable)?);
    let bounds = if author == Author::Toolchain { BOUNDS_FOR_TOOLCHAINS } else { BOUNDS };
    let ended = child::run(&mut command, bounds, child::Captured::StandardError)?;
    match ended.status.code() {
        Some(0) => {
            let mut artifact = Vec::new();
            output.rewind().and_then(|()| output.read_to_end(&mut artifact)).during("read from", &executable)?;
            Ok(artifact)
        }
        Some(REJECTED) => Err(Error::Host(format!("the module could not be compiled: {}", ended.messages.trim()))),
        _ => Err(Error::Host(format!(
            "the module is too costly to compile (the limits are {bounds}), or its compiler was killed"
        ))),
    }
}

/// In a process that was started as the compiler, does that work and exits.
pub(crate) fn compile_if_asked() {
    let Ok(request) = std::env::var(REQUEST) else { return };
    let [optimize, copy_on_write, interpret, counts_fuel] =
        [0, 1, 2, 3].map(|word| request.split(' ').nth(word) == Some("true"));
    let tuning = Tuning { optimize, copy_on_write, interpret };
    // The main thread's stack is small on some systems.
    let served = std::thread::spawn(move || serve(tuning, counts_fuel)).join();
    if let Ok(Err(error)) = &served {
        let _ = write!(io::stderr(), "{}", error.root_cause());
    }
    std::process::exit(if matches!(served, Ok(Ok(()))) { 0 } else { REJECTED });
}

fn serve(tuning: Tuning, counts_fuel: bool) -> wasmtime::Result<()> {
    let mut metered = Vec::new();
    io::stdin().read_to_end(&mut metered)?;
    let mut config = config(tuning, counts_fuel);
    config.enable_incremental_compilation(Arc::new(FunctionCache::open(&Home::from_env()?)?))?;
    let artifact = wasmtime::Engine::new(&config)?.precompile_module(&metered)?;
    io::stdout().write_all(&artifact)?;
    Ok(io::stdout().flush()?)
}
