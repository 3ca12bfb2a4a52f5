//! Speed and memory targets. Each is a ratio of two figures from this one run, printed as a `ratio:` line.

mod judging;
mod sandbox;
mod support;

criterion::criterion_group!(
    all,
    sandbox::empty_run,
    sandbox::host_memory,
    judging::tiny_cases,
    judging::two_jobs,
    judging::growth
);
criterion::criterion_main!(all);
