//! Java against HotSpot: a new source, a warm line, and the memory figure.

use crate::support::*;
use criterion::Criterion;
use fuelgauge::{Bytes, Language, RunOptions, Status, Submission};
use std::process::Command;

/// A different number makes it a new source.
fn source(number: usize) -> String {
    format!(
        "import java.util.*;
        public class Main {{ public static void main(String[] arguments) {{
            Scanner in = new Scanner(\"3 {number} 5 8\");
            List<Integer> values = new ArrayList<>();
            for (int left = in.nextInt(); left > 0; left--) values.add(in.nextInt());
            Collections.sort(values);
            System.out.printf(\"%s %.2f%n\", values, values.get(0) / {number}.5);
        }} }}"
    )
}

pub fn against_hotspot(criterion: &mut Criterion) {
    if !is_chosen(criterion, "java against HotSpot") {
        return;
    }
    TOOLCHAIN.install(Language::Java).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let succeed = |command: &mut Command| assert!(command.current_dir(&folder).output().unwrap().status.success());
    let jdk = |name| Command::new(HOME.path().join("toolchains/openjdk-25.0.2/jvm/bin").join(name));
    let write = |source: String| std::fs::write(folder.path().join("Main.java"), source).unwrap();
    let mut number = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as usize % 1_000_000 * 1000;
    let ours = median_time(criterion, "java against HotSpot, new source", || {
        number += 1;
        write(source(number));
        succeed(fuelgauge().args(["run", "Main.java"]));
    });
    let hotspot = median_time(criterion, "java against HotSpot, javac and java", || {
        succeed(jdk("javac").arg("Main.java"));
        succeed(jdk("java").arg("Main"));
    });
    print_ratio("a new Java source to its result, against javac and java", ours, hotspot, "at most 2");

    let line = "class Main { public static void main(String[] arguments) { System.out.println(42); } }";
    write(line.into());
    succeed(jdk("javac").arg("Main.java"));
    let program = program(&Submission::from_source("Main.java", line, None).unwrap());
    let run = || assert_eq!(program.run(&RunOptions::default()).unwrap().report.status, Status::Ok);
    let ours = median_time(criterion, "java against HotSpot, warm line", run);
    let hotspot = median_time(criterion, "java against HotSpot, start", || succeed(jdk("java").arg("Main")));
    print_ratio("a warm line of Java against starting java", ours, hotspot, "under 0.1");
    let whole =
        median_time(criterion, "java against HotSpot, command", || succeed(fuelgauge().args(["run", "Main.java"])));
    print_ratio("the same from the command line", whole, hotspot, "none");
}

/// Keeps arrays of one size, or of sizes up to that, and replaces them at random. The program prints its peak of live
/// data, since the memory figure is a peak too.
pub fn memory(criterion: &mut Criterion) {
    if !is_chosen(criterion, "java memory") {
        return;
    }
    let source = "void main(String[] arguments) {
        long[][] kept = new long[Integer.parseInt(arguments[0])][];
        int least = Integer.parseInt(arguments[1]);
        int most = Integer.parseInt(arguments[2]);
        Random random = new Random(1);
        long live = 4L * kept.length;
        long peak = live;
        for (int turn = 0; turn < 10 * kept.length; turn++) {
            int place = random.nextInt(kept.length);
            live -= kept[place] == null ? 0 : 8 + 8L * kept[place].length;
            kept[place] = new long[random.nextInt(least, most + 1)];
            live += 8 + 8L * kept[place].length;
            peak = Math.max(peak, live);
        }
        IO.print(peak);
    }";
    let program = program(&Submission::from_source("Main.java", source, None).unwrap());
    for arguments in ["500000 3 3", "2000000 3 3", "200000 0 40", "5000 0 4000", "50 0 200000"] {
        let mut options = RunOptions::default();
        options.args = arguments.split(' ').map(Into::into).collect();
        options.limits.memory = Bytes::gib(1);
        let outcome = program.run(&options).unwrap();
        let live = Bytes(String::from_utf8(outcome.stdout).unwrap().parse().unwrap());
        let what = format!("Java's figure against its live data, for {arguments}");
        print_sizes(&what, outcome.report.memory_bytes.unwrap(), live, "at most 2");
    }
}
