use crate::support::*;
use criterion::Criterion;
use std::fs;
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};

const STUDENTS: usize = 300;
const TESTS: usize = 20;

/// Both are given every core. It needs `pytest` on the path, and is too long to repeat.
pub fn against_pytest(criterion: &mut Criterion) {
    if !is_chosen(criterion, "pytest") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let test = |n| format!("def test_{n}():\n    assert median(list(range({n}, 50))) == {}\n", (n + 49) as f64 / 2.0);
    let tests = format!("from stats import median\n{}", (0..TESTS).map(test).collect::<String>());
    let solution = fs::read_to_string(repository("guests/problems/stats/submissions/accepted/stats.py")).unwrap();
    fs::create_dir(folder.join("problem")).unwrap();
    fs::write(folder.join("problem/test_stats.py"), &tests).unwrap();
    let students: Vec<_> = (0..STUDENTS).map(|number| folder.join(format!("class/{number}"))).collect();
    for student in &students {
        fs::create_dir_all(student).unwrap();
        // No earlier run may have left this source in the cache.
        fs::write(student.join("stats.py"), format!("{solution}# {student:?} {:?}\n", SystemTime::now())).unwrap();
    }
    let judge = |arguments: &[&str]| {
        assert!(fuelgauge().arg("judge").args(arguments).current_dir(folder).output().unwrap().status.success())
    };
    judge(&["problem", "class/0"]);
    let started = Instant::now();
    judge(&["problem", "class", "--class"]);
    let judged = started.elapsed();

    students.iter().for_each(|student| fs::write(student.join("test_stats.py"), &tests).unwrap());
    let started = Instant::now();
    std::thread::scope(|scope| {
        for share in students.chunks(STUDENTS.div_ceil(std::thread::available_parallelism().unwrap().get())) {
            scope.spawn(move || {
                for student in share {
                    let mut pytest = Command::new("pytest");
                    pytest
                        .arg("-q")
                        .env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
                        .current_dir(student)
                        .stdout(Stdio::null());
                    assert!(pytest.status().unwrap().success());
                }
            });
        }
    });
    print_ratio("300 submissions with 20 tests against pytest", Some(judged), Some(started.elapsed()), "at most 0.5");
}

/// With `--check-memory` a program runs twice, so the checked run is what that adds.
pub fn memory_check(criterion: &mut Criterion) {
    let mut programs: Vec<_> = fs::read_dir(repository("guests/bench")).unwrap().map(|it| it.unwrap().path()).collect();
    programs.retain(|path| path.extension().is_some_and(|it| it == "c" || it == "cpp"));
    programs.sort();
    for program in programs {
        let name = format!("memory check {}", program.file_name().unwrap().display());
        if !is_chosen(criterion, &name) {
            continue;
        }
        let [plain, both] = [&[][..], &["--check-memory"]].map(|flags| {
            let time = |_| {
                let started = Instant::now();
                assert!(
                    fuelgauge()
                        .arg("run")
                        .arg(&program)
                        .args(flags)
                        .stdin(Stdio::null())
                        .output()
                        .unwrap()
                        .status
                        .success()
                );
                started.elapsed()
            };
            (0..3).map(time).min().unwrap()
        });
        print_ratio(&name, Some(both.saturating_sub(plain)), Some(plain), "at most 3");
    }
}
