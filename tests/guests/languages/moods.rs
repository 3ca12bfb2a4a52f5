//! Does what its argument says.

use std::collections::HashSet;
use std::hint::black_box;

fn depth(left: i64) -> i64 {
    if left == 0 { 0 } else { 1 + black_box(depth(left - 1)) }
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    match arguments[1].as_str() {
        "echo" => {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            println!("{}", text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
        }
        "varied" => println!("{:?} {:?}", (0..50).collect::<HashSet<_>>(), std::time::SystemTime::now()),
        "endless" => loop {
            black_box(());
        },
        "hog" => _ = black_box((0..).map(|_| vec![1; 100000]).take_while(|_| true).collect::<Vec<_>>()),
        "deep" => println!("{}", depth(100000)),
        "bottomless" => println!("{}", depth(-1)),
        "crash" => println!("{}", arguments[9]), // the crash
        _ => println!("{}", fuelgauge::region("work", || depth(50))),
    }
}
