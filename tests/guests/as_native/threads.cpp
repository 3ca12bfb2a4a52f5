// Threads that are started and joined, and waits that one thread's end can satisfy.
#include <bits/stdc++.h>
using namespace std;

struct Noisy {
    int value = 5;
    ~Noisy() { printf("ended with %d\n", value); }
};
thread_local Noisy noisy;
thread_local int calls = 100;

int depth(int rest) { return rest ? 1 + depth(rest - 1) : calls++; }

int main() {
    mutex guard;
    long total = 0;
    vector<thread> workers;
    for (int part = 0; part < 4; part++)
        workers.emplace_back([&, part] {
            lock_guard<mutex> lock(guard);
            total += part * depth(1000);
        });
    for (thread &worker : workers) worker.join();
    thread([] { noisy.value++; }).join();
    printf("%ld %d %d\n", total, calls, noisy.value);

    auto failing = async(launch::async, []() -> int { throw runtime_error("from a thread"); });
    auto nested = async(launch::async, [] { return async(launch::async, depth, 5).get(); });
    try {
        failing.get();
    } catch (const exception &error) {
        printf("%s %d\n", error.what(), nested.get());
    }

    queue<int> items;
    condition_variable changed;
    bool is_done = false;
    thread consumer([&] {
        unique_lock<mutex> lock(guard);
        changed.wait(lock, [&] { return is_done; });
        for (; !items.empty(); items.pop()) printf("%d ", items.front());
    });
    thread producer([&] {
        lock_guard<mutex> lock(guard);
        for (int item = 0; item < 3; item++) items.push(item);
        is_done = true;
        changed.notify_all();
    });
    consumer.join(), producer.join();

    once_flag once;
    latch arrived(1);
    thread::id other;
    jthread helper([&] { other = this_thread::get_id(), call_once(once, puts, "once"), arrived.count_down(); });
    arrived.wait();
    call_once(once, puts, "twice");
    promise<int> never;
    printf("%d %d\n", other != this_thread::get_id(), never.get_future().wait_for(1ms) == future_status::timeout);

    atomic<bool> is_ready{false};
    thread([&] { is_ready = true; }).detach();
    while (!is_ready) this_thread::sleep_for(1ms);
}
