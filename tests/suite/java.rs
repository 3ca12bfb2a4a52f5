//! Java and Kotlin against HotSpot, and what is particular to them.

use crate::support::*;
use fuelgauge::{Bytes, Language, Program, Status, Submission};
use std::process::Command;

/// One of the programs of the JDK that fuelgauge has installed.
fn jdk(name: &str, desk: &Desk) -> Command {
    TOOLCHAIN.install(Language::Java).unwrap();
    let mut command = Command::new(HOME.path().join("toolchains/openjdk-25.0.2/jvm/bin").join(name));
    command.current_dir(desk.path("")).env_clear().env("LC_ALL", "C.UTF-8");
    command
}

fn compiled(desk: Desk, file: &str) -> Desk {
    assert!(jdk("javac", &desk).args(["-J-XX:TieredStopAtLevel=1", "-nowarn", file]).status().unwrap().success());
    desk
}

/// A program whose `main` has this body.
fn java(body: &str) -> Program {
    program(
        &Submission::from_source("Main.java", format!("void main() throws Exception {{\n{body}\n}}"), None).unwrap(),
    )
}

fn prints_what_hotspot_prints(class: &str) {
    let file = format!("{class}.java");
    let source = std::fs::read(repository("tests/guests/as_hotspot").join(&file)).unwrap();
    let desk = compiled(Desk::new().with(&file, source), &file);
    let locale = ["-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC"];
    // The interpreter is the reference, since with the optimizing compiler `Garbage` prints other sums from run to run.
    // HotSpot also explains null pointers unless it is told not to.
    let plain = ["-Xint", "-XX:-ShowCodeDetailsInExceptionMessages"];
    let expected = jdk("java", &desk).args(locale).args(plain).arg(class).output().unwrap();
    let ours = run(&guest(&format!("as_hotspot/{file}")));
    for (ours, expected) in [(ours.stderr, expected.stderr), (ours.stdout, expected.stdout)] {
        assert_same_lines(str::from_utf8(&ours).unwrap(), str::from_utf8(&expected).unwrap());
    }
    assert_eq!(ours.report.exit_code.map(|code| code as i32), expected.status.code());
}

macro_rules! as_hotspot {
    ($($test:ident: $class:literal,)*) => {$(
        #[test]
        #[ignore = "installs a JDK"]
        fn $test() {
            prints_what_hotspot_prints($class);
        }
    )*};
}

as_hotspot! {
    numbers_agree_with_hotspot_at_every_edge: "Numbers",
    instructions_agree_with_hotspot: "Instructions",
    classes_are_initialized_in_hotspots_order: "Initialization",
    exceptions_and_stack_traces_agree_with_hotspot: "Exceptions",
    the_collector_keeps_all_that_is_alive: "Garbage",
    the_class_library_agrees_with_hotspot: "Library",
    threads_agree_with_hotspot: "Threads",
    reflection_agrees_with_hotspot: "Reflection",
}

#[test]
#[ignore = "installs a JDK and Kotlin"]
fn kotlin_agrees_with_hotspot() {
    let source = repository("tests/guests/as_hotspot/Idioms.kt");
    let desk = Desk::new().with("Idioms.kt", std::fs::read(source).unwrap()).with("input", "1 2 3\nlast\n");
    let compared = desk.report("compare Idioms.kt --stdin input --runs 1 --load 0", 0);
    assert_eq!(compared["programs"][0]["outputs_agree"], true);
}

#[test]
#[ignore = "installs a JDK"]
fn wide_instructions_and_more_references_than_a_frames_mask_has_bits_work() {
    let each = |text: &str| (0..300).map(|number| text.replace('#', &number.to_string())).collect::<String>();
    let declared = each("long n# = System.in.read() + #; int[] a# = {#};");
    let summed = each("n#++; sum += n# + a#[0];");
    let body = format!(
        "{declared} for (int i = 0; i < 9000; i += 300) new byte[1 << 20].clone(); long sum = 0; {summed} IO.print(sum);"
    );
    assert_eq!(output(&java(&body), &Default::default()), "89700");
}

#[test]
#[ignore = "installs a JDK"]
fn the_memory_figure_follows_live_data_whatever_the_limit() {
    // Each of the 500,000 arrays takes 64 bytes and a reference, and all are replaced ten times.
    let program = java(
        "var kept = new long[500_000][]; for (int i = 0; i < 5_000_000; i++) kept[i % kept.length] = new long[7];",
    );
    let figure = |limit| program.run(&options(|it| it.limits.memory = limit)).unwrap().report;
    let roomy = figure(Bytes::gib(1));
    let memory = roomy.memory_bytes.unwrap();
    assert!((34_000_000..68_000_000).contains(&memory.0), "{memory}");
    let exact = figure(memory);
    assert_eq!((exact.status, exact.memory_bytes, exact.fuel), (Status::Ok, Some(memory), roomy.fuel));
    // Under a tighter limit it collects more often, and under one below its live data it fails.
    assert_eq!([44, 32].map(|mib| figure(Bytes::mib(mib)).status), [Status::Ok, Status::MemoryLimit]);
    assert_eq!(run(&java("IO.print(new long[Integer.MAX_VALUE]);")).report.status, Status::MemoryLimit);
}

#[test]
#[ignore = "installs a JDK"]
fn what_is_not_offered_is_named_and_cannot_be_caught() {
    let outcome = run(&java("try { new javax.swing.JFrame(); } catch (Throwable any) { IO.print(\"wrong\"); }"));
    assert_eq!(outcome.stdout, b"");
    let message = outcome.report.message.unwrap();
    assert!(message.ends_with("javax.swing.JFrame is not offered in Main.main at Main.java:2"), "{message}");
}

#[test]
#[ignore = "installs a JDK"]
fn sources_run_as_students_hand_them_in() {
    let main = |body: &str| format!("public static void main(String[] a) {{ System.out.print({body}); }}");
    let desk = Desk::new()
        .with(
            "my solution (1).java",
            format!("package a.b;\nclass Helper {{}}\npublic class Other {{ {} }}", main("42")),
        )
        .with("2-sum.java", "int twice(int x) { return 2 * x; }\nvoid main() { IO.print(twice(21)); }")
        .with("parts/Driver.java", format!("class Driver {{ {} }}", main("Account.START + Hidden.MORE")))
        .with("parts/Account.java", format!("class Account {{ static int START = 40; {} }}", main("0")))
        .with("parts/Odds.java", "class Hidden { static int MORE = 2; }")
        .with("parts/Draft.java", "class Draft { unfinished")
        .with("parts/Account.class", "stale");
    for path in ["my solution (1).java", "2-sum.java", "parts"] {
        assert_eq!(output(&program(&Submission::from_path(desk.path(path), None).unwrap()), &Default::default()), "42");
    }
    let desk =
        desk.with("parts/Second.java", format!("class Second {{ {} }}", main("2"))).with("None.java", "class None {}");
    desk.refuses("run parts", "2 programs (Driver.java, Second.java)");
    desk.command("run parts --entry Second.java").assert().stdout("2");
    assert!(desk.report("run None.java", 1)["message"].as_str().unwrap().contains("no class has a method `main`"));
}

const GIVEN: &str = "public class Given {
    record Pair(int left, String right) {}
    public static int answer() { try { return new Pair(42, \"\" + 1).left(); } finally { Thread.yield(); } }
    public static void main(String[] a) { Runnable r = () -> System.out.print(answer()); r.run(); } }";

fn given_classes() -> [(&'static str, Vec<u8>); 2] {
    let desk = compiled(Desk::new().with("Given.java", GIVEN), "Given.java");
    ["Given.class", "Given$Pair.class"].map(|name| (name, std::fs::read(desk.path(name)).unwrap()))
}

#[test]
#[ignore = "installs a JDK"]
fn class_files_and_jars_are_programs_or_libraries_and_a_damaged_one_is_named() {
    let classes = given_classes();
    let manifest = ("META-INF/MANIFEST.MF", b"Manifest-Version: 1.0\r\nMain-Class: Giv\r\n en\r\n".to_vec());
    let jar = zip_of(classes.iter().cloned().chain([manifest.clone()]));
    let user = "class Main { void main() { IO.print(Given.answer()); } }";
    let desk = classes.iter().fold(Desk::new(), |desk, (name, bytes)| desk.with(&format!("loose/{name}"), bytes));
    let desk = desk
        .with("loose/Main.java", user)
        .with("a.jar", &jar)
        .with("with/lib/a.jar", &jar)
        .with("with/Main.java", user);
    for program in ["a.jar", "with", "loose", "loose --entry Given.class"] {
        desk.command(&format!("run {program}")).assert().success().stdout("42");
    }
    let desk = desk.with("cut.jar", &jar[..200]).with("Cut.class", &classes[0].1[..200]);
    let desk = desk.with("inner.jar", zip_of([("Given.class", classes[0].1[..200].to_vec()), manifest]));
    let table = [
        ("cut.jar", "cut.jar is not a valid jar"),
        ("Cut.class", "Cut.class is not a valid class file"),
        ("inner.jar", "Given.class in inner.jar is not a valid class file"),
    ];
    for (file, cause) in table {
        let report = desk.report(&format!("run {file}"), 1);
        assert!(report["status"] == "compile_error" && report["message"].as_str().unwrap().contains(cause), "{report}");
    }
}

#[test]
#[ignore = "installs a JDK"]
fn a_class_file_with_a_wrong_byte_is_refused_or_gives_a_valid_module() {
    let classes = given_classes();
    let mut outcomes = [0, 0];
    // The code is at the end of the file.
    for place in (0..classes[0].1.len()).rev().step_by(7).take(60) {
        let mut files = fuelgauge::Files::new();
        let mut changed = classes[0].1.clone();
        changed[place] = changed[place].wrapping_add(place as u8 | 1);
        files.insert(classes[0].0, changed).unwrap();
        files.insert(classes[1].0, classes[1].1.clone()).unwrap();
        let built = TOOLCHAIN.build(&Submission::with_entry("a", files, "Given.class", None).unwrap()).unwrap();
        outcomes[usize::from(built.map(|module| module.load(&SANDBOX).unwrap()).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 5), "{outcomes:?}");
}

#[test]
#[ignore = "installs a JDK"]
fn a_profile_names_methods_and_a_bundle_replays() {
    let source = "int work(int n) { return n * n; }\nvoid main() { IO.print(new Scanner(\"6\").nextInt() + work(6)); }";
    let desk = Desk::new().with("Main.java", source);
    desk.command("run Main.java --opt 0 --folded stacks --record a.bundle").assert().success().stdout("42");
    let stacks = desk.read("stacks");
    assert!(
        stacks.contains("Main.main;Main.work ") && stacks.contains("Main.main;java.util.Scanner.nextInt"),
        "{stacks}"
    );
    desk.command("replay a.bundle").assert().success();
}

#[test]
#[ignore = "installs a JDK"]
fn javac_cannot_read_a_jar_of_the_hosts_that_a_manifest_names() {
    let desk = Desk::new().with("secret.jar", zip_of(given_classes()));
    let manifest = format!("Manifest-Version: 1.0\nClass-Path: {}\n", desk.path("secret.jar").display());
    let desk = desk.with("p/a.jar", zip_of([("META-INF/MANIFEST.MF", manifest)]));
    let desk = desk.with("p/Main.java", "void main() { IO.print(Given.answer()); }");
    assert_eq!(desk.report("run p", 1)["status"], "compile_error");
}

#[test]
#[ignore = "installs a JDK"]
fn a_checker_may_be_in_java() {
    let checker = "void main(String[] a) throws Exception {
        int divisor = new Scanner(new File(a[0])).nextInt();
        System.exit(new Scanner(System.in).nextInt() % divisor == 0 ? 42 : 43); }";
    let desk = Desk::new().with("p/1.in", "7").with("p/1.ans", "7").with("p/Check.java", checker);
    let desk = desk.with("p/fuelgauge.toml", "checker = 'Check.java'");
    let desk = desk.with("A.java", "void main() { IO.println(14); }").with("B.java", "void main() { IO.println(15); }");
    assert_eq!(grades(&desk.report("judge p A.java B.java", 1)), ["AC 1", "WA 0"]);
}
