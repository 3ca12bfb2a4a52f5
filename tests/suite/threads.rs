//! Threads take turns, and a program that needs more than that is told so.

use crate::support::*;
use fuelgauge::{Fuel, Status, TimeLimit};

#[test]
fn threads_run_in_the_order_of_their_start() {
    let source = r#"#include <bits/stdc++.h>
        int main() {
            std::vector<std::jthread> threads;
            for (int number = 0; number < 4; number++) threads.emplace_back([=] { std::cout << number; });
            for (auto &thread : threads) thread.join();
        }"#;
    assert_eq!(output(&cpp(source), &options(|_| {})), "0123");
}

#[test]
fn threads_that_wait_for_each_other_are_told_why_they_cannot() {
    let source = "#include <pthread.h>\n#include <semaphore.h>
        sem_t ping, pong;
        void *answer(void *unused) { for (;;) { sem_wait(&ping); sem_post(&pong); } }
        int main(void) {
            pthread_t thread;
            pthread_create(&thread, 0, answer, 0);
            for (int round = 0; round < 2; round++) { sem_post(&ping); sem_wait(&pong); }
        }";
    let message = run(&c(source)).report.message.unwrap();
    assert!(message.starts_with("runtime error: threads wait for each other"), "{message}");
    assert!(message.ends_with("in answer at test.c:4"), "{message}");
}

#[test]
fn a_wait_that_nothing_can_end_is_a_deadlock() {
    let source = "#include <semaphore.h>\nsem_t never;\nint main(void) { sem_wait(&never); }";
    assert_eq!(
        run(&c(source)).report.message.unwrap(),
        "runtime error: deadlock: no other thread is left that could end the wait in main at test.c:3"
    );
}

#[test]
fn a_loop_that_polls_for_another_thread_gets_a_warning_at_the_time_limit() {
    let source = "#include <pthread.h>
        volatile int is_done;
        void *finish(void *unused) { is_done = 1; return 0; }
        int main(void) { pthread_t thread; pthread_create(&thread, 0, finish, 0); while (!is_done); }";
    let report = c(source).run(&options(|it| it.limits.time = TimeLimit::Fuel(Fuel(10_000_000)))).unwrap().report;
    assert_eq!(report.status, Status::TimeLimit);
    assert!(matches!(&report.warnings[..], [only] if only.starts_with("threads take turns")), "{report:?}");
}
