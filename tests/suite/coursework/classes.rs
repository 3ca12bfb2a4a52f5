//! `judge --class`, and the formats that it writes.

use crate::support::*;

const RIGHT: &str = include_str!("../../../guests/problems/sum/submissions/accepted/wide.c");
const NARROW: &str = include_str!("../../../guests/problems/sum/submissions/wrong_answer/narrow.c");

fn class(files: &[(&str, &[u8])], status: i32) -> Vec<String> {
    let desk = Desk::new().with_problem("sum").with("class.zip", zip_of(files.iter().copied()));
    let report = desk.report("judge sum class.zip --class", status);
    column(&report["submissions"], "id")
        .iter()
        .zip(grades(&report))
        .map(|(id, grade)| format!("{id}: {grade}"))
        .collect()
}

#[test]
fn a_moodle_export_is_grouped_by_student() {
    let inner = zip_of([("project/main.C", RIGHT), ("__MACOSX/project/._main.C", "")]);
    let legacy_comment = [b"// Gr\xf6\xdfe\r\n", NARROW.as_bytes()].concat();
    let files: [(&str, &[u8]); 6] = [
        ("Student Ä_1_assignsubmission_file_/my sum.c", &legacy_comment),
        ("Student B_2_assignsubmission_file/work.zip", &inner),
        ("Student B_3_assignsubmission_file_sum.c", NARROW.as_bytes()),
        ("Participant_4_assignsubmission_file_/report.pdf", b"%PDF"),
        ("Student C_5_assignsubmission_file_/work.zip", b"not a zip"),
        ("Student B_2_assignsubmission_onlinetext_/onlinetext.html", b"<p>"),
    ];
    let expected = ["Participant 4: JE", "Student B 2: AC 3", "Student B 3: WA 2", "Student C: JE", "Student Ä: WA 2"];
    assert_eq!(class(&files, 2), expected);
}

#[test]
fn a_canvas_export_gets_its_file_names_back() {
    let files: [(&str, &[u8]); 3] = [
        ("studenta_LATE_340934_208490284_main-1.c", b"#include \"sum.h\""),
        ("studenta_LATE_340934_208490285_sum-2.h", RIGHT.as_bytes()),
        ("studentb_340935_208490286_main.c", NARROW.as_bytes()),
    ];
    assert_eq!(class(&files, 1), ["studenta: AC 3", "studentb: WA 2"]);
}

#[test]
fn two_mains_are_reported_until_one_is_chosen() {
    let desk = Desk::new().with_problem("sum").with("class/a/new.c", RIGHT).with("class/a/old.c", NARROW);
    let desk = desk.with("class/b/x.c", RIGHT).with("class/b/cmake-build-debug/id.c", NARROW);
    let desk = desk.with("class/b/y.c", "// int main() {}\n#ifdef TEST\nint main() {}\n#endif\n");
    let report = desk.report("judge sum class --class", 2);
    assert_eq!(grades(&report), ["JE", "AC 3"]);
    assert!(report["submissions"][0]["message"].as_str().unwrap().contains("2 programs (new.c, old.c)"));
    assert_eq!(grades(&desk.report("judge sum class --class --entry old.c", 1)), ["WA 2", "AC 3"]);
}

#[test]
fn a_students_text_stays_text_in_every_format() {
    let source = "#include <stdio.h>\nint main(void) { fputs(\"<b>\\1\\33[2J\", stderr); return 1; }";
    let desk = Desk::new().with_problem("sum").with("class.zip", zip_of([("=1+<i>&\"/a.c", source), ("b/a.c", RIGHT)]));
    desk.command("judge sum class.zip --class --csv r.csv --junit r.xml --html r.html").assert().code(1);
    let rows: Vec<_> = csv::Reader::from_path(desk.path("r.csv")).unwrap().into_records().flatten().collect();
    assert_eq!([&rows[0][0], &rows[0][3], &rows[1][4], &rows[1][12]], ["'=1+<i>&\"", "RTE", "3", "AC"]);
    for page in [desk.read("r.xml"), desk.read("r.html")] {
        assert!(page.contains("=1+&lt;i&gt;&amp;&quot;") && page.contains("&lt;b&gt;\u{fffd}\u{fffd}[2J"), "{page}");
        assert!(!page.contains("<i>&") && !page.contains("<b>\u{fffd}"));
    }
    assert!(desk.read("r.xml").contains(r#"tests="3" failures="3" errors="0""#));
}

#[test]
fn a_warning_reaches_every_format() {
    let source = "int count; int next(void) { return count++; } int first(int a, int b) { return a; }
        int main(void) { return first(next(), next()); }";
    let desk = Desk::new().with_problem("sum").with("class/a/a.c", source).with("class/b/a.c", RIGHT);
    let ended = desk.command("judge sum class --class --csv r.csv --junit r.xml --html r.html").assert().code(1);
    let printed = String::from_utf8_lossy(&ended.get_output().stdout).into_owned();
    for text in [printed, desk.read("r.csv"), desk.read("r.xml"), desk.read("r.html")] {
        assert_eq!(text.matches("a.c:2: this call depends on").count(), 1, "{text}");
    }
}

#[test]
fn every_form_of_canvas_name_gives_one_submission() {
    let header: &[u8] = b"#include \"sum.h\"";
    let files: [(&str, &[u8]); 8] = [
        ("anon_aB3xY_9001_main.c", header),
        ("anon_aB3xY_9002_sum.h", RIGHT.as_bytes()),
        ("LATE_anon_Zq8Lk_9003_main.c.txt", RIGHT.as_bytes()),
        ("studenta_102_9004_main-3f2a9c1e-5b7d-4e21-9a0c-1d2e3f4a5b6c.c", header),
        ("studenta_102_9005_sum-3f2a9c1e-5b7d-4e21-9a0c-1d2e3f4a5b6c.h", RIGHT.as_bytes()),
        ("studentb_11_9006_01_sum.c", RIGHT.as_bytes()),
        ("team_1_103_9007_main.c", header),
        ("team_1_103_9008_sum.h", RIGHT.as_bytes()),
    ];
    let names = ["anon_aB3xY", "anon_Zq8Lk", "studenta", "studentb", "team_1"];
    assert_eq!(class(&files, 0), names.map(|name| format!("{name}: AC 3")));
}

#[test]
fn moodles_default_group_its_online_text_and_a_project_with_folders_are_graded() {
    let lines = RIGHT.lines().map(|line| line.replace('&', "&amp;").replace('<', "&lt;").replace("  ", "&nbsp; "));
    let page: String = lines.map(|line| format!("<p>{line}<br></p>")).collect();
    let files: [(&str, &[u8]); 6] = [
        ("Default group_assignsubmission_file_main.c", b"#include \"sum.h\""),
        ("Default group_assignsubmission_file_sum.h", RIGHT.as_bytes()),
        ("Student A_1_assignsubmission_onlinetext/onlinetext.html", page.as_bytes()),
        ("Student B_2_assignsubmission_file/lab/src/main.c", b"#include \"sum.h\""),
        ("Student B_2_assignsubmission_file/lab/include/sum.h", RIGHT.as_bytes()),
        ("Student B_2_assignsubmission_onlinetext/onlinetext.html", b"<p>I have used print(x) to debug.</p>"),
    ];
    assert_eq!(class(&files, 0), ["Default group: AC 3", "Student A: AC 3", "Student B: AC 3"]);
}

#[test]
fn the_page_tells_namesakes_apart_and_sums_the_class_up() {
    let desk = Desk::new().with_problem("sum").with("a/x/main.c", RIGHT).with("b/x/main.c", NARROW);
    desk.command("judge sum a/x/main.c b/x/main.c --html r.html").assert().code(1);
    let page = desk.read("r.html");
    let parts = [
        r##"<a href="#s2">b/x/main.c</a>"##,
        r#"<h2 id="s1">a/x/main.c"#,
        "The mean is 2.5, with a standard deviation of 0.71.",
        "Partly right: 2/3",
        r#"<td class="figure">1 of 2</td>"#,
        "<del>- ",
    ];
    parts.iter().for_each(|part| assert!(page.contains(part), "{part}: {page}"));
}
