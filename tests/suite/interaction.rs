//! Interactive and multi-pass problems.

use crate::determinism::under_load;
use crate::support::*;
use fuelgauge::judge::{Handin, Judge, Problem, Settings, Verdict};
use fuelgauge::{Files, Fuel};

fn handin(body: &str) -> Handin {
    let mut files = Files::new();
    files.insert("a.c", format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}")).unwrap();
    Handin::from_files(body, &files)
}

#[test]
fn whoever_fails_first_decides_the_verdict_however_busy_the_machine() {
    const SOLVE: &str = "char r = 0; for (int l = 1, h = 100; r != '=';) { int g = (l + h) / 2; printf(\"%d\\n\", g); fflush(stdout); scanf(\" %c\", &r); if (r == '<') h = g - 1; else l = g + 1; }";
    let table = [
        (SOLVE.to_owned(), Verdict::Accepted),
        (format!("{SOLVE} return 1;"), Verdict::RuntimeError),
        (format!("{SOLVE} for (;;);"), Verdict::TimeLimit),
        (String::new(), Verdict::WrongAnswer),
        ("abort();".into(), Verdict::RuntimeError),
        ("for (;;);".into(), Verdict::TimeLimit),
        ("getchar();".into(), Verdict::TimeLimit),
        ("puts(\"x\"); fflush(stdout); abort();".into(), Verdict::WrongAnswer),
        ("puts(\"x\"); fflush(stdout); for (;;);".into(), Verdict::WrongAnswer),
        ("for (;;) puts(\"0\");".into(), Verdict::WrongAnswer),
        ("fclose(stdout); while (getchar() != EOF);".into(), Verdict::WrongAnswer),
    ];
    let mut settings = Settings::default();
    settings.fuel_limit = Some(Fuel(20_000_000));
    let problem = Problem::open_with(repository("guests/problems/guess"), &settings).unwrap();
    let handins: Vec<_> = table.iter().map(|(body, _)| handin(body)).collect();
    let judged = || {
        let mut report = Judge::new(&SANDBOX, &TOOLCHAIN).grade(&problem, &handins).unwrap();
        report.submissions.iter_mut().flat_map(|grade| &mut grade.cases).for_each(|case| case.run.host = None);
        report
    };
    let first = judged();
    for (grade, (body, verdict)) in first.submissions.iter().zip(&table) {
        assert_eq!(grade.verdict, *verdict, "{body}: {:?}", grade.message);
    }
    let deadlocked = &first.submissions[6];
    assert!(deadlocked.message.as_ref().unwrap().contains("flushed") && deadlocked.fuel() < Some(Fuel(100_000)));
    under_load(|| (0..20).for_each(|_| assert_eq!(judged(), first)));
}

#[test]
fn an_interactors_crash_is_the_judges_error() {
    let desk = Desk::new()
        .with_problem("guess")
        .with("guess/output_validator/interactor.c", "int main(void) { __builtin_trap(); }");
    assert_eq!(grades(&desk.report("judge guess guess/submissions/accepted/halves.c --time-limit 1s", 2)), ["JE"]);
}

#[test]
fn what_the_interactor_has_read_is_no_longer_output() {
    let interactor = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() != EOF) n++; return n == 2000000 ? 42 : 43; }";
    let desk = Desk::new().with("p/1.in", "").with("i.c", interactor);
    let desk =
        desk.with("a.c", "#include <stdio.h>\nint main(void) { for (int i = 0; i < 1000000; i++) puts(\"y\"); }");
    assert_eq!(grades(&desk.report("judge p a.c --interactor i.c --output-limit 200KiB", 0)), ["AC 1"]);
}

#[test]
fn a_pass_keeps_nothing_from_the_one_before() {
    let smuggler = "#include <stdio.h>\nint main(void) { char t[9], n[16] = \"lost\"; scanf(\"%s\", t); FILE *f = fopen(\"note\", \"r\"); if (*t == 'e') { scanf(\"%s\", n); fputs(n, fopen(\"note\", \"w\")); puts(\"x\"); } else { if (f) fscanf(f, \"%s\", n); puts(n); } }";
    let report = Desk::new()
        .with_problem("relay")
        .with("a.c", smuggler)
        .report("judge relay a.c relay/submissions/wrong_answer/octal.c", 1);
    assert_eq!(grades(&report), ["WA 0", "WA 40"]);
}
