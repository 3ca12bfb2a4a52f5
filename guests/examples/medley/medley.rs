//! A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language.

use std::collections::HashMap;

fn main() {
    let states = std::iter::successors(Some(48271_u64), |state| Some(state * 48271 % 2147483647));
    let mut numbers: Vec<_> = states.take(1_000_000).collect();

    let mut counts = HashMap::<u64, u32>::new();
    for number in &numbers {
        *counts.entry(number % 100_003).or_default() += 1;
    }

    let mut best = vec![0; 10_001];
    for item in &numbers[..500] {
        let (weight, value) = ((item % 97 + 1) as usize, item % 1009);
        for room in (weight..=10_000).rev() {
            best[room] = best[room].max(best[room - weight] + value);
        }
    }

    numbers.sort();
    println!("{} {} {}", numbers[500_000], counts.len(), best[10_000]);
}
