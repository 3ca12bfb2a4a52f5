//! `usize` has 64 bits, and threads are started and joined.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread;

thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });

fn depth(rest: u64) -> u64 {
    CALLS.set(CALLS.get() + 1);
    if rest == 0 { 0 } else { 1 + black_box(depth(rest - 1)) }
}

fn main() {
    let count = black_box(100_000_usize);
    println!("{} {} {} {}", count * (count - 1) / 2, usize::MAX, isize::MIN, size_of::<Vec<u8>>());
    println!("{} {}", std::env::args().count(), black_box(u128::MAX) / black_box(12345));

    let deep = thread::Builder::new().stack_size(64 << 20).spawn(|| (depth(200_000), CALLS.get()));
    println!("{:?} {}", deep.unwrap().join().unwrap(), CALLS.get());

    let total = Mutex::new(0);
    thread::scope(|scope| {
        for part in 1..5 {
            let total = &total;
            scope.spawn(move || *total.lock().unwrap() += part);
        }
    });
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || (0..4).for_each(|item| sender.send(item).unwrap()));
    println!("{} {}", total.lock().unwrap(), receiver.iter().sum::<i32>());

    let ready = Arc::new((Mutex::new(false), Condvar::new()));
    let shared = ready.clone();
    let setter = thread::spawn(move || {
        *shared.0.lock().unwrap() = true;
        shared.1.notify_one();
    });
    println!("{}", ready.1.wait_while(ready.0.lock().unwrap(), |is_ready| !*is_ready).unwrap());
    setter.join().unwrap();
}
