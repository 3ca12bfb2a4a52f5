use super::*;

const ARGUMENT: &str = "#include <stdio.h>\nint main(int count, char **words) { puts(words[1]); }";

fn package(generators: &str) -> Desk {
    let desk = Desk::new().with("p/problem.yaml", "").with("p/generators/generators.yaml", generators);
    desk.with("p/generators/say.c", ARGUMENT).with("p/submissions/accepted/echo.c", ECHO)
}

fn inputs(report: &Value) -> Vec<&str> {
    texts(&report["written"]).into_iter().filter_map(|path| path.strip_suffix(".in")?.strip_prefix("data/")).collect()
}

#[test]
fn names_and_seeds_follow_bapctools() {
    let desk = package(
        "
data:
  secret:
    data:
      - small:
          data:
            - ~: say.c {seed}
            - y: {generate: 'say.c {count}', count: 9..=10}
      - large:
          include: [small, shown]
          data:
            - salted: {generate: 'say.c {seed:1}', random_salt: abc}
  sample:
    data:
      shown: {in: '7'}
",
    );
    let report = desk.report("generate p", 0);
    let expected = "sample/shown secret/2-large/shown secret/1-small/1 secret/2-large/1 secret/1-small/2-y-09 \
        secret/2-large/2-y-09 secret/1-small/3-y-10 secret/2-large/3-y-10 secret/2-large/4-salted";
    assert_eq!(inputs(&report).join(" "), expected);
    let answers =
        ["1", "2-y-09", "4-salted", "shown"].map(|name| desk.read(&format!("p/data/secret/2-large/{name}.ans")));
    assert_eq!(answers, ["1048106845\n", "9\n", "36757475\n", "7\n"]);
}

#[test]
fn only_what_changed_is_written_and_the_authors_own_files_stay() {
    let listed = |cases: &str| format!("data: {{secret: {{data: {{{cases}}}}}}}");
    let desk = package(&listed("a: say.c 1, b: say.c 2, c: say.c 3"));
    assert_eq!(texts(&desk.report("generate p --check", 1)["faults"]).len(), 6);
    desk.report("generate p", 0);
    let desk =
        desk.with("p/generators/generators.yaml", listed("a: say.c 1, b: say.c 5")).with("p/data/secret/own.in", "4\n");
    let desk = desk.with("p/data/secret/own.ans", "4\n");
    assert!(
        texts(&desk.report("verify p", 0)["problems"][0]["notes"])
            .iter()
            .any(|it| it.contains("first secret/b, are not"))
    );
    let report = desk.report("generate p", 0);
    assert_eq!((inputs(&report), &report["unchanged"]), (vec!["secret/b"], &2.into()));
    assert_eq!(texts(&report["removed"]), ["data/secret/c.ans", "data/secret/c.in"]);

    let desk = desk.with("p/data/secret/a.in", "by hand\n");
    assert_lines(&desk.report("generate p", 1)["faults"], &["a.in differs, and was not generated here"]);
    assert_eq!(desk.read("p/data/secret/a.in"), "by hand\n");
    desk.report("generate p --force", 0);
    assert_eq!([desk.read("p/data/secret/a.in"), desk.read("p/data/secret/own.in")], ["1\n", "4\n"]);
}

#[test]
fn data_that_is_not_valid_is_named_and_not_written() {
    let cases = "data: {secret: {data: {a: say.c 10, b: say.c 3, c: {generate: say.c 4, match: {ans: '^5'}}}}}";
    let validator = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); return n < 10 ? 42 : 43; }";
    let report = package(cases).with("p/input_validators/v.c", validator).report("generate p", 1);
    assert_lines(
        &report["faults"],
        &["secret/a: its input is rejected by input_validators/v.c", "does not match \"^5\""],
    );
    assert_eq!(inputs(&report), ["secret/b"]);
}

#[test]
fn a_faulty_file_is_refused_by_its_cause() {
    let table = [
        ("data: {secret: {data: {../a: say.c 1}}}", "cannot be the name"),
        ("data: {secret: {data: {a: lost.c 1}}}", "no file generators/lost.c"),
        ("data: {secret: {data: {a: {generate: say.c, count: 1000}}}}", "count should be"),
        ("data: {secret: {data: {a: {generate: say.c, solutoin: x}}}}", "is it solution?"),
        ("data: {secret: {include: [a]}}", "one earlier case"),
        ("data: {hidden: {data: {a: say.c 1}}}", "is none of sample"),
    ];
    table.iter().for_each(|(text, cause)| package(text).refuses("generate p", cause));
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_write_out_of_the_package() {
    let desk =
        package("data: {secret: {data: {a: say.c 1}}}").with("outside/kept", "").with("p/data/sample/note.txt", "");
    std::os::unix::fs::symlink(desk.path("outside"), desk.path("p/data/secret")).unwrap();
    desk.refuses("generate p", "leads out of the package");
    assert!(!desk.path("outside/a.in").exists());
}

#[test]
fn a_standard_polygon_package_is_judged_without_its_tests() {
    let desk = Desk::new().with_problem("split").with("split/files/say.c", ARGUMENT);
    let input = desk.read("split/tests/03");
    let generated =
        format!("<test group=\"odd\" points=\"40\" method=\"generated\" cmd=\"say {}\"/></tests>", input.trim());
    let executables =
        "<files><executables><executable><source path=\"files/say.c\"/></executable></executables></files>";
    let description =
        desk.read("split/problem.xml").replace("<test group=\"odd\" points=\"40\"/>\n            </tests>", &generated);
    let desk = desk.with("split/problem.xml", description.replace("<assets>", &format!("{executables}<assets>")));
    ["01.a", "02.a", "03", "03.a"]
        .iter()
        .for_each(|name| std::fs::remove_file(desk.path("split/tests").join(name)).unwrap());
    assert_eq!(
        grades(&desk.report("judge split split/solutions/one.c split/solutions/halves.c", 1)),
        ["AC 100", "WA 20"]
    );
    assert!(!desk.path("split/tests/03").exists());
    assert_eq!(texts(&desk.report("generate split", 0)["written"]).len(), 4);
    assert_eq!(desk.read("split/tests/03"), input);
}
