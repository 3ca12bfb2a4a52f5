//! Regions: stretches of a program that the report lists with their calls, time and heap.

pub use system::{begin, end};

/// Runs `work` as the region `name`.
pub fn region<T>(name: &str, work: impl FnOnce() -> T) -> T {
    begin(name);
    let result = std::hint::black_box(std::hint::black_box(work)());
    end(name);
    result
}

#[cfg(target_os = "wasi")]
mod system {
    const NAME_LENGTH: usize = 63;

    extern "C" {
        fn fuelgauge_begin(name: *const u8);
        fn fuelgauge_end(name: *const u8);
    }

    fn mark(name: &str, mark: unsafe extern "C" fn(*const u8)) {
        let (mut text, length) = ([0; NAME_LENGTH + 1], name.len().min(NAME_LENGTH));
        text[..length].copy_from_slice(&name.as_bytes()[..length]);
        // SAFETY: the text ends in a NUL, and is only read.
        unsafe { mark(text.as_ptr()) }
    }

    /// Starts the region of this name.
    pub fn begin(name: &str) {
        mark(name, fuelgauge_begin);
    }

    /// Ends it.
    pub fn end(name: &str) {
        mark(name, fuelgauge_end);
    }
}

#[cfg(not(target_os = "wasi"))]
mod system {
    use std::io::Write;
    use std::sync::Mutex;
    use std::time::Instant;

    static OPEN: Mutex<Vec<(String, Instant)>> = Mutex::new(Vec::new());

    /// Starts the region of this name.
    pub fn begin(name: &str) {
        OPEN.lock().unwrap().push((name.to_owned(), Instant::now()));
    }

    /// Ends it. Rust has no hook at exit, so each call is a record of its own.
    pub fn end(name: &str) {
        let mut open = OPEN.lock().unwrap();
        let Some(index) = open.iter().rposition(|(other, _)| other == name) else { return };
        let spent = open.remove(index).1.elapsed().as_nanos();
        let spent = if open.iter().any(|(other, _)| other == name) { 0 } else { spent };
        let Some(path) = std::env::var_os("FUELGAUGE_REGIONS") else { return };
        let file = std::fs::File::options().append(true).create(true).open(path);
        let _ = file.and_then(|mut file| file.write_all(format!("1 {spent} 0 {name}\0").as_bytes()));
    }
}
