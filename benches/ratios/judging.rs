use crate::support::*;
use criterion::Criterion;
use fuelgauge::Bytes;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

const ECHO: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), content).unwrap();
}

fn echo_problem(folder: &Path, cases: u32) {
    for case in 0..cases {
        ["in", "out"].iter().for_each(|kind| write(folder, &format!("problem/{case}.{kind}"), format!("{case}\n")));
    }
}

/// The peak resident set of a `judge` that must accept.
fn judge(folder: &Path, arguments: &str) -> Bytes {
    peak_memory(folder, &format!("judge {arguments}"))
}

pub fn tiny_cases(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    echo_problem(folder, 1000);
    let binary = native(ECHO, folder);
    let judged = median_time(criterion, "1000 cases", || _ = judge(folder, "problem native.c --jobs 1"));
    let spawned = median_time(criterion, "1000 spawns", || {
        for case in 0..1000 {
            let input = File::open(folder.join(format!("problem/{case}.in"))).unwrap();
            assert!(Command::new(&binary).stdin(input).stdout(Stdio::null()).status().unwrap().success());
        }
    });
    print_ratio("judging 1,000 cases on one job against 1,000 spawns", judged, spawned, "under 1");
}

pub fn two_jobs(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    echo_problem(folder, 8);
    write(
        folder,
        "busy.c",
        ECHO.replace("printf(", "for (volatile unsigned i = 1, j = 0; j < 5e7; j++) i *= 3; printf("),
    );
    let [one, two] = [1, 2].map(|jobs| {
        median_time(criterion, &format!("{jobs} jobs"), || _ = judge(folder, &format!("problem busy.c --jobs {jobs}")))
    });
    print_ratio("one job against two", one, two, "at least 1.7");
}

pub fn growth(criterion: &mut Criterion) {
    const FLOOD: &str =
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); while (n--) puts(\"123456789\"); }";
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    echo_problem(folder, 20);
    write(folder, "flood.c", FLOOD);
    for count in [30, 300] {
        (0..count).for_each(|it| write(folder, &format!("class{count}/{it}/main.c"), format!("{ECHO} // {it}")));
    }
    for megabytes in [10, 100] {
        write(folder, &format!("output{megabytes}/1.in"), (megabytes * 100_000).to_string());
        write(folder, &format!("output{megabytes}/1.out"), "123456789\n".repeat(megabytes * 100_000));
    }
    let series = [
        ("300 submissions against 30", ["problem class30 --class", "problem class300 --class"]),
        (
            "100 MB of output against 10",
            ["output10 flood.c --output-limit 1GiB", "output100 flood.c --output-limit 1GiB"],
        ),
    ];
    for (what, sizes) in series {
        let [(small_time, small), (large_time, large)] = sizes.map(|arguments| {
            let mut memory = Bytes(0);
            (median_time(criterion, arguments, || memory = judge(folder, arguments)), memory)
        });
        print_ratio(&format!("time, {what}"), large_time, small_time, "at most 10");
        if small_time.and(large_time).is_some() {
            print_sizes(what, large, small, "at most 10");
        }
    }
}
