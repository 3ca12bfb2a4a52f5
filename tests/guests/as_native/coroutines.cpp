// One coroutine hands over to another, and the last to the one that does nothing.
#include <coroutine>
#include <cstdio>

struct Task {
    struct promise_type {
        std::coroutine_handle<> caller = std::noop_coroutine();
        struct Return : std::suspend_always {
            std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept { return self.promise().caller; }
        };
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        Return final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
    bool await_ready() { return false; }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) { return handle.promise().caller = caller, handle; }
    void await_resume() { handle.destroy(); }
};

Task count_down(int from) {
    if (from) co_await count_down(from - 1);
    printf("%d\n", from);
}

int main() { count_down(3).handle.resume(); }
