//! Speed and memory targets. Each is a ratio of two figures from this one run, printed as a `ratio:` line.

mod authoring;
mod coursework;
mod java;
mod judging;
mod languages;
mod pairs;
mod programs;
mod sandbox;
mod serving;
mod spinning;
mod support;

criterion::criterion_group!(
    all,
    sandbox::empty_run,
    sandbox::cached_command,
    sandbox::host_memory,
    judging::tiny_cases,
    judging::two_jobs,
    judging::growth,
    coursework::against_pytest,
    coursework::memory_check,
    authoring::stress,
    authoring::verify_again,
    languages::one_line_of_python,
    languages::against_native,
    java::against_hotspot,
    java::memory,
    programs::new_source,
    programs::speed_and_fairness,
    programs::profiling,
    pairs::against_native,
    spinning::every_operator_and_call,
    serving::small_runs,
    serving::large_output,
    serving::long_batch
);
criterion::criterion_main!(all);
