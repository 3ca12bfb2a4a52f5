//! A busy machine, made of threads of this process so that it cannot outlive it.

use crate::host::interrupt::Interrupt;
use crate::model::error::{Error, Result};
use std::thread::JoinHandle;

pub(super) struct Load {
    stop: Interrupt,
    threads: Vec<JoinHandle<()>>,
}

impl Load {
    pub(super) fn start(threads: u32) -> Result<Self> {
        let mut load = Load { stop: Interrupt::default(), threads: Vec::new() };
        for _ in 0..threads {
            let stop = load.stop.clone();
            // Not `spin_loop`, which tells the CPU that this thread can wait.
            let thread = std::thread::Builder::new().spawn(move || while !std::hint::black_box(stop.is_raised()) {});
            load.threads.push(thread.map_err(|error| Error::Host(format!("cannot start the load: {error}")))?);
        }
        Ok(load)
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.stop.raise();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
