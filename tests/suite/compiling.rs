use crate::support::*;
use fuelgauge::{CompileError, Error, Files, Language, Optimization, RunOptions, Status, Submission, Toolchain};

fn rejection(name: &str, source: &str) -> CompileError {
    TOOLCHAIN.build(&Submission::from_source(name, source, None).unwrap()).unwrap().unwrap_err()
}

fn printed(program: &fuelgauge::Program) -> String {
    output(program, &RunOptions::default())
}

#[test]
fn contest_cpp_works_in_every_standard_and_unoptimized() {
    let source = r#"#include <bits/stdc++.h>
        using namespace std;
        int main() {
            __int128 wide = (__int128)1 << 100;
            try { cin.exceptions(cin.failbit); int n; cin >> n; } catch (const ios::failure &) { cout << "caught "; }
            map<string, int> counts{{"a", 1}};
            printf("%lld %.6Lf %d %d", (long long)(wide >> 90), 1.0L / 3, counts["a"], (int)(__cplusplus / 100));
        }"#;
    for (standard, optimization, year) in [
        ("c++17", Optimization::None, 2017),
        ("gnu++20", Optimization::Full, 2020),
        ("C++23", Optimization::Full, 2023),
    ] {
        let mut submission = Submission::from_source("a.cpp", source, None).unwrap();
        submission.options.standard = Some(standard.into());
        submission.options.optimization = optimization;
        assert_eq!(printed(&program(&submission)), format!("caught 1024 0.333333 1 {year}"));
    }
}

#[test]
fn longjmp_works_and_gives_its_frames_back() {
    let source = "#include <setjmp.h>\n#include <stdio.h>
        jmp_buf back; volatile int rounds;
        void dive(int n) { volatile char frame[100]; frame[0] = n; if (n) dive(n - 1); else longjmp(back, 1); frame[1] = 0; }
        int main(void) { setjmp(back); if (++rounds < 2000) dive(100); printf(\"%d\", rounds); }";
    for program in [c(source), cpp(source)] {
        let outcome = run(&program);
        assert_eq!(outcome.stdout, b"2000");
        assert!(outcome.report.memory.unwrap().stack_bytes.0 < 50_000);
    }
}

#[test]
fn every_form_of_main_is_called() {
    for main in ["int main()", "main()", "void main()", "int main(int n, char **v)", "void main(int n, char **v)"] {
        assert_eq!(printed(&c(&format!("#include <stdio.h>\n{main} {{ printf(\"in\"); }}"))), "in", "{main}");
    }
}

#[test]
fn diagnostics_show_the_users_file_name() {
    let error = rejection("my task.cpp", "#include <bits/stdc++.h>\nint main() { return missing; }");
    assert_eq!(error.to_string(), "compile error: my task.cpp:2:21: use of undeclared identifier 'missing'");
    assert_eq!(error.report(&RunOptions::default()).status, Status::CompileError);
    let unlinked = rejection("task.c", "void absent(void); int main(void) { absent(); }");
    assert!(unlinked.diagnostics().contains("task.c: undefined symbol: absent"), "{}", unlinked.diagnostics());
    assert_eq!(rejection("task.c", "").to_string(), "compile error: the program has no `main` function");
    let deep = rejection("task.cpp", "#include <algorithm>\nint main() { std::sort(1, 2); }");
    assert!(!deep.diagnostics().contains(HOME.path().to_str().unwrap()));
}

#[test]
fn a_source_cannot_pass_its_error_off_as_the_hosts() {
    let error = rejection("a.c", "#error LLVM ERROR: out of memory\n#line 1 \"LLVM ERROR: out of memory\"\nint x = y;");
    assert!(error.diagnostics().contains("undeclared identifier"));
}

#[test]
fn neither_name_nor_date_reaches_the_module() {
    let source =
        "#include <stdio.h>\nint main(void) { puts(__FILE__ \" \" __DATE__ \" \" __TIME__ \" \" __TIMESTAMP__); }";
    let built = program(&Submission::from_source("Solution (2).C", source, None).unwrap());
    assert_eq!(printed(&built), "main.c Jan  1 1970 00:00:00 Thu Jan  1 00:00:00 1970\n");
}

#[test]
fn a_source_as_people_save_it_gives_the_clean_result() {
    let clean = "#include <bits/stdc++.h>\n// cafe\nint main() { std::cout << 42; }\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = clean.replace("cafe", "caf\u{e9}").chars().map(|letter| letter as u8).collect();
    let saved = [format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), clean.trim().into(), utf16, latin1];
    let expected = run(&cpp(clean));
    for (name, source) in ["A.CPP", "a.C", "übung 1.cc", "-a.cxx"].into_iter().zip(saved) {
        let outcome = run(&program(&Submission::from_source(name, source, None).unwrap()));
        assert_eq!((&outcome.stdout, outcome.report.fuel), (&expected.stdout, expected.report.fuel), "{name}");
    }
}

#[test]
fn a_submission_may_have_several_files() {
    let mut files = Files::new();
    files
        .insert("main.cpp", "#include \"lib/add.h\"\n#include \"part.cpp\"\nint main() { return add(part(), N); }")
        .unwrap();
    files.insert("part.cpp", "int part() { return 1; }").unwrap();
    files.insert("lib/add.h", "extern \"C\" int add(int, int);").unwrap();
    files.insert("lib/add.c", "int add(int class, int b) { return class + b; }").unwrap();
    let mut submission = Submission::from_files("pair", files, None).unwrap();
    submission.options.defines.push("N=4".into());
    assert_eq!(run(&program(&submission)).report.exit_code, Some(5));
}

#[test]
fn the_toolchain_id_follows_the_flags() {
    let mut options = fuelgauge::CompileOptions::default();
    let plain = Toolchain::id(Language::C, &options).unwrap();
    assert_eq!(run(&c("int main(void) {}")).report.provenance.unwrap().toolchain.unwrap(), plain);
    options.defines.push("LOCAL".into());
    assert_ne!(Toolchain::id(Language::C, &options).unwrap(), plain);
}

#[test]
fn a_call_that_depends_on_the_order_of_its_arguments_comes_with_a_warning() {
    let source = "int next(void) { static int count; return count++; }
        int first(int a, int b) { return a; }
        int main(void) { return first(next(), SECOND); }";
    let warnings = run(&c(&source.replace("SECOND", "next()"))).report.warnings;
    assert!(matches!(&warnings[..], [only] if only.starts_with("test.c:3: this call depends on")), "{warnings:?}");
    assert_eq!(run(&c(&source.replace("SECOND", "0"))).report.warnings, [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_compiler_reads_nothing_but_the_source_and_the_toolchain() {
    assert!(Toolchain::confines_compilers(), "this test needs a kernel with Landlock");
    let desk = Desk::new().with("answers.h", "int main(void) { return 31337; }");
    let path = desk.path("answers.h").display().to_string();
    let attempts = [
        format!("#include \"{path}\""),
        format!("char text[] = {{\n#embed \"{path}\"\n}}; int main(void) {{}}"),
        format!("__asm__(\".section .data.x,\\\"\\\",@\\n.incbin \\\"{path}\\\"\"); int main(void) {{}}"),
        "#include \"/dev/zero\"".into(),
    ];
    for source in attempts {
        assert!(!rejection("a.c", &source).diagnostics().contains("31337"));
    }
}

#[test]
fn a_compiler_past_its_limits_is_the_tools_failure() {
    let bomb = Submission::from_source(
        "a.c",
        "char table[200 << 20] = {1}; int main(int n, char **v) { return table[n]; }",
        None,
    );
    assert!(matches!(TOOLCHAIN.build(&bomb.unwrap()), Err(Error::Host(message)) if message.contains("limits")));
}
