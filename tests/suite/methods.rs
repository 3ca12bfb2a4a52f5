//! Regions, `coreleft`, touched pages and `compare`.

use crate::support::{Desk, c, guest, options, repository, run, without_host};
use fuelgauge::Bytes;
use serde_json::Value;

const MARKED: &str = "#include <fuelgauge.h>\n#include <stdio.h>\n#include <stdlib.h>
    static int down(int n) { fuelgauge_begin(\"down\"); if (n) down(n - 1); fuelgauge_end(\"down\"); return n; }
    int main(void) {
        unsigned long before = coreleft();
        fuelgauge_begin(\"block\");
        void *volatile block = malloc(1024);
        fuelgauge_end(\"block\");
        unsigned long after = coreleft();
        free(block);
        block = malloc(1024);
        unsigned long again = coreleft();
        down(2);
        printf(\"%lu %lu\\n\", (before - after) / 1024, after - again);
    }";

#[test]
fn coreleft_sees_a_new_block_and_not_a_reused_one() {
    let outcome = run(&c(MARKED));
    assert_eq!(outcome.stdout, b"1 0\n");
    let regions: Vec<_> =
        outcome.report.regions.iter().map(|it| (&*it.name, it.calls, it.heap_bytes.0 / 1024)).collect();
    assert_eq!(regions, [("block", 1, 1), ("down", 3, 0)]);
}

#[test]
fn a_region_holds_the_fuel_of_its_own_stretch() {
    let program = c("#include <fuelgauge.h>
        static void spin(int n) { for (volatile int i = 0; i < n; i++); }
        int main(void) {
            spin(5000000);
            fuelgauge_begin(\"a\"); spin(1000000); fuelgauge_end(\"a\");
            fuelgauge_begin(\"b\"); spin(2000000); fuelgauge_end(\"b\");
        }");
    let fuel: Vec<_> = run(&program).report.regions.iter().map(|region| region.fuel.unwrap().0 as f64).collect();
    assert!((fuel[1] / fuel[0] - 2.0).abs() < 0.001, "{fuel:?}");
}

#[test]
fn counting_touched_pages_leaves_the_other_figures_alone() {
    for (name, argument) in [("mixed.cpp", ""), ("faults.cpp", "null"), ("allocator_stress.c", "")] {
        let [plain, mut counted] = [false, true].map(|touched| {
            let options = options(|it| (it.touched, it.args) = (touched, vec![argument.into()]));
            without_host(guest(name).run(&options).unwrap().report)
        });
        assert!(counted.memory.as_mut().unwrap().touched_bytes.take() > Some(Bytes(0)));
        assert_eq!(plain, counted, "{name}");
    }
}

fn means(report: &Value, method: &str) -> Vec<f64> {
    let of = |program: &Value| {
        let figures = program["methods"].as_array().unwrap().iter().find(|it| it["method"] == method).unwrap();
        figures["idle"]["mean"].as_f64().unwrap()
    };
    report["programs"].as_array().unwrap().iter().map(of).collect()
}

#[test]
fn each_space_method_sees_what_is_claimed_for_it() {
    let series = |kind: &str| {
        let sources = (1..=3).map(|count| repository(&format!("guests/examples/classic/{kind}_{count}.c")));
        let sources: Vec<_> =
            sources.map(|path| shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()).collect();
        Desk::new().report(&format!("compare --runs 1 --load 0 {}", sources.join(" ")), 0)
    };
    let steps = |report: &Value, method| means(report, method).windows(2).map(|it| it[1] - it[0]).collect::<Vec<_>>();
    let blocks = series("malloc");
    let arrays = series("array");
    assert!(steps(&blocks, "coreleft").iter().all(|step| (1024.0..1100.0).contains(step)), "{blocks}");
    assert_eq!(steps(&arrays, "coreleft"), [0.0, 0.0]);
    assert_eq!(steps(&arrays, "touched_pages"), [4096.0, 4096.0]);
}

#[test]
fn compare_exports_every_format_and_fuel_does_not_drift() {
    let desk = Desk::new().with("=a|<b>.c", MARKED);
    let report = desk.report("compare =a|<b>.c --runs 2 --load 2 --csv t.csv --markdown t.md --plot t.svg", 0);
    let program = &report["programs"][0];
    assert_eq!(program["outputs_agree"], true);
    assert_eq!(program["regions"][1]["native"]["calls"], 3);
    let fuel = program["methods"].as_array().unwrap().iter().find(|it| it["method"] == "fuel").unwrap();
    assert_eq!(fuel["drift_percent"], 0.0);
    assert!(desk.read("t.csv").contains("\n'=a|<b>.c,"));
    assert!(desk.read("t.md").contains("=a\\|\\<b\\>.c"));
    assert!(desk.read("t.svg").contains("&lt;b&gt;"));
}

#[test]
fn compare_names_outputs_that_differ_and_goes_on_past_a_broken_source() {
    let desk = Desk::new().with("broken.c", "int main(").with(
        "host.c",
        "#include <stdio.h>\nint main(void) {\n#ifdef __wasm__\nputs(\"4\");\n#else\nputs(\"8\");\n#endif\n}",
    );
    let report = desk.report("compare broken.c host.c --runs 1 --load 0", 1);
    assert!(report["programs"][0]["message"].as_str().unwrap().starts_with("compile error"));
    assert_eq!(report["programs"][1]["message"], r#"the outputs differ at line 1: "8" natively, "4" in the sandbox"#);
}
