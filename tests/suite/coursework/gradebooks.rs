//! Marks and feedback on their way back to a learning platform.

use super::*;
use std::io::Read;

const RIGHT: &str = include_str!("../../../guests/problems/sum/submissions/accepted/wide.c");
const NARROW: &str = include_str!("../../../guests/problems/sum/submissions/wrong_answer/narrow.c");
const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Student Müller,Submitted for grading - 3 mins late,,10.00,-,\"Schön, \"\"sehr\"\" gut; grüße\"
Participant 2,Student B,Submitted for grading,1.00,10.00,-,=1+1
Participant 3,Student C,No submission,,10.00,-,
";

fn moodle() -> Desk {
    let files = [
        ("Student Müller_1_assignsubmission_file/a.c", RIGHT),
        ("Student B_2_assignsubmission_file/a.c", NARROW),
        ("Student D_4_assignsubmission_file/a.c", NARROW),
    ];
    Desk::new().with_problem("sum").with("class.zip", zip_of(files))
}

/// The filled gradebook, and what was said of it.
fn filled(desk: &Desk, flags: &str) -> (String, String) {
    let ended = desk
        .command(&format!("judge sum class.zip --class --gradebook in.csv --grades out.csv {flags}"))
        .assert()
        .code(1);
    (desk.read("out.csv"), String::from_utf8_lossy(&ended.get_output().stderr).into_owned())
}

#[test]
fn a_worksheet_gets_its_marks_and_keeps_every_other_cell() {
    let desk = moodle().with("in.csv", WORKSHEET);
    let (sheet, said) = filled(&desk, "--csv class.csv");
    assert_eq!(sheet, WORKSHEET.replace("late,,", "late,10,").replace(",1.00,", ",6.67,"));
    assert!(
        said.contains("Student C has no submission")
            && said.contains("Student D has no mark: the gradebook has no row with the id 4"),
        "{said}"
    );
    let ends: Vec<_> =
        desk.read("class.csv").lines().map(|row| row.rsplitn(3, ',').take(2).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(ends, ["late student_id", "no 2", " 4", "yes 1"]);
}

#[test]
fn a_worksheet_that_a_spreadsheet_has_saved_gives_the_same_marks() {
    let expected = filled(&moodle().with("in.csv", WORKSHEET), "").0.replace("10.00", "\"10,00\"");
    let german = WORKSHEET.replace(',', ";").replace("Schön;", "Schön,").replace(".00", ",00");
    let latin: Vec<_> = german.chars().map(|letter| letter as u8).collect();
    let wide = [0xfeff]
        .into_iter()
        .chain(german.replace(";", "\t").replace("gut\t", "gut;").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [latin, wide, format!("sep=;\n{german}").into_bytes()] {
        assert_eq!(filled(&moodle().with("in.csv", saved), "").0, expected);
    }
}

#[test]
fn a_groups_mark_goes_to_its_members_and_not_to_the_participant_with_its_number() {
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 1,A,,Team_B,,3\nParticipant 7,B,,Default group,,3\nParticipant 8,C,,Team_B,,3\n";
    let files = [("Team B_7_assignsubmission_file_a.c", NARROW), ("Default group_assignsubmission_file_a.c", RIGHT)];
    let desk = Desk::new().with_problem("sum").with("class.zip", zip_of(files)).with("in.csv", sheet);
    assert_eq!(filled(&desk, "").0, sheet.replace("Team_B,,", "Team_B,2,").replace("group,,", "group,3,"));
}

#[test]
fn another_assignments_worksheet_gets_no_marks() {
    let desk =
        moodle().with("in.csv", "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 2,Someone Else,,,3\n");
    let ended = desk.command("judge sum class.zip --class --gradebook in.csv --grades out.csv").assert().code(2);
    assert!(String::from_utf8_lossy(&ended.get_output().stderr).contains("the id 2 is that of Someone Else"));
}

#[test]
fn a_canvas_gradebook_is_filled_in_the_assignments_column() {
    let sheet = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (71),Lab 2 (72),Current Score\r\n,,,,,,Manual Posting,\r\n\
        Points Possible,,,,,5.00,30.00,(read only)\r\n\"A, Student\",101,007,a,One,EX,,80\r\n\"B, Student 2\",102,008,b,One,4.00,,80\r\n";
    let files = [("astudent_101_9001_a.c", RIGHT), ("bstudent2_LATE_102_9002_a.c", NARROW)];
    let desk = Desk::new().with_problem("sum").with("class.zip", zip_of(files)).with("in.csv", sheet);
    assert_eq!(
        filled(&desk, "--grade-column 'lab 2'").0,
        sheet.replace("EX,,", "EX,30,").replace("4.00,,", "4.00,20,")
    );
    desk.refuses(
        "judge sum class.zip --class --gradebook in.csv --grades out.csv",
        r#"has: "Lab 1 (71)", "Lab 2 (72)""#,
    );
    desk.refuses("judge sum class.zip --class --gradebook sum/1.in --grades out.csv", "neither Moodle's");
    desk.refuses("judge sum class.zip --class --gradebook in.csv --grades in.csv --grade-column 72", "overwritten");
}

#[test]
fn feedback_has_a_page_for_each_student_and_nothing_hidden_or_of_another() {
    let desk = moodle().with("sum/hidden_1.in", "4000000000 1").with("sum/hidden_1.out", "4000000001");
    desk.command("judge sum class.zip --class --feedback f.zip").assert().code(1);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path("f.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 3);
    let mut page = String::new();
    zip.by_name("Student B_2_assignfeedback_file_feedback.html").unwrap().read_to_string(&mut page).unwrap();
    assert!(
        page.contains("Partly right: 2/4") && page.contains("hidden case 1 <b>Wrong answer") && page.contains("<del>"),
        "{page}"
    );
    assert!(["4000000001", "Müller", "Student D", "class.zip"].iter().all(|secret| !page.contains(secret)), "{page}");
}

#[test]
fn gradescope_gets_a_score_and_a_test_for_each_case() {
    let desk = Desk::new()
        .with_problem("sum")
        .with("sum/fuelgauge.toml", "[cases.2]\nhidden = true\npoints = 3")
        .with("a.c", NARROW);
    desk.command("judge sum a.c --gradescope results.json").assert().code(1);
    let results: Value = serde_json::from_str(&desk.read("results.json")).unwrap();
    assert_eq!(column(&results["tests"], "visibility"), ["visible", "hidden", "visible"]);
    assert_eq!(column(&results["tests"], "status").iter().filter(|status| *status == "passed").count(), 2);
    let sum: f64 = results["tests"].as_array().unwrap().iter().map(|test| test["score"].as_f64().unwrap()).sum();
    assert_eq!((results["score"].as_f64(), &results["tests"][1]["max_score"]), (Some(sum), &3.0.into()));
    desk.refuses("judge sum a.c a.c --gradescope results.json", "one submission");
}
