//! `fuelgauge calibrate`

use crate::support::*;

const MEASUREMENTS: &str = "calibration/amd-epyc-zen5.csv";

fn printed(desk: &Desk, line: &str) -> String {
    String::from_utf8(desk.command(line).assert().success().get_output().stdout.clone()).unwrap()
}

/// The name of each kind of work, its price in `v2`, and its fitted price.
fn prices(printed: &str) -> Vec<(&str, u64, u64)> {
    let rows = printed.lines().skip(1).take_while(|line| !line.is_empty());
    let rows = rows.map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.map(|cells| (cells[0], cells[1].parse().unwrap(), cells[2].parse().unwrap())).collect()
}

fn committed() -> String {
    std::fs::read_to_string(repository(MEASUREMENTS)).unwrap()
}

#[test]
fn the_committed_measurements_give_the_prices_of_v2() {
    let desk = Desk::new().with("measured.csv", committed());
    let printed = printed(&desk, "calibrate measured.csv --plot plot.svg");
    let prices = prices(&printed);
    assert!(prices.len() > 30 && prices.iter().all(|(_, released, fitted)| released == fitted), "{printed}");
    assert!(printed.contains("c, cpp: held out") && desk.read("plot.svg").contains("<circle"));
}

#[test]
fn a_processor_that_is_only_slower_changes_no_agreement() {
    let slower = |line: &str| {
        let mut cells: Vec<_> = line.split(',').map(str::to_owned).collect();
        cells[4] = cells[4].parse::<u64>().map_or(cells[4].clone(), |native_ns| (2 * native_ns).to_string());
        cells.join(",") + "\n"
    };
    let desk =
        Desk::new().with("fast.csv", committed()).with("slow.csv", committed().lines().map(slower).collect::<String>());
    let printed = printed(&desk, "calibrate fast.csv slow.csv");
    let percentages = |processor: &str| {
        let rows = printed.lines().filter(|line| line.trim_start().starts_with(processor));
        rows.flat_map(str::split_whitespace).filter(|cell| cell.ends_with("%)")).collect::<Vec<_>>()
    };
    assert!(!percentages("fast").is_empty());
    assert_eq!(percentages("fast"), percentages("slow"));
}

#[cfg(unix)]
#[test]
fn a_folder_is_measured_on_its_slowest_input_and_the_work_adds_up_to_the_fuel() {
    let source = std::fs::read_to_string(repository("guests/examples/pairs/branches.c")).unwrap();
    let slow_input = "1000000 40 1\n";
    let desk = Desk::new()
        .with("all/coins/branches.c", &source)
        .with("all/coins/broken.c", "int main(void) {")
        .with("all/coins/quick.in", "10 1 0\n")
        .with("all/coins/slow.in", slow_input);
    let ended = desk.command("calibrate all --csv here.csv").assert().success();
    let said = String::from_utf8_lossy(&ended.get_output().stderr);
    assert!(said.contains("broken.c is left out: it does not compile"), "{said}");
    let csv = desk.read("here.csv");
    let [titles, cells] =
        csv.lines().map(|line| line.split(',').collect()).collect::<Vec<Vec<_>>>().try_into().unwrap();
    assert_eq!(cells[..4], ["coins", "branches.c", "slow.in", "c"]);
    let count = |work: &str| cells[titles.iter().position(|title| *title == work).unwrap()].parse::<u64>().unwrap();
    let parts: u64 =
        prices(&printed(&desk, "calibrate here.csv")).iter().map(|(work, price, _)| count(work) * price).sum();
    let report = c(&source).run(&options(|it| it.stdin = fuelgauge::Input::from_bytes(slow_input))).unwrap().report;
    assert_eq!(parts / 16, report.fuel.unwrap().0);
}

#[test]
fn measurements_that_cannot_be_used_are_refused() {
    let table = committed();
    let header = table.lines().next().unwrap();
    let desk = Desk::new()
        .with("empty.csv", header)
        .with("semicolons.csv", table.replace(',', ";"))
        .with("short.csv", format!("{header}\nsum,a.c,1.in,c,0"))
        .with("nothing/notes.txt", "");
    desk.refuses("calibrate empty.csv", "holds no measurements");
    desk.refuses("calibrate semicolons.csv", "no column `problem`");
    desk.refuses("calibrate short.csv", "line 2: `native_ns`");
    desk.refuses("calibrate nothing", "holds no sources");
    desk.refuses("calibrate empty.csv --csv out.csv", "only folders");
}
