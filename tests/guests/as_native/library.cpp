// The compiled parts of the library: exceptions, casts, files, conversions and regular expressions.
#include <bits/stdc++.h>
#include <cxxabi.h>
using namespace std;

struct Base {
    virtual ~Base() { cout << "~Base "; }
};
struct Other {
    virtual ~Other() = default;
    int mark = 7;
};
struct Both : Base, Other {};

void attempt(function<void()> work) {
    try {
        work();
    } catch (const Other &other) {
        cout << other.mark << '\n';
    } catch (const exception &error) {
        cout << error.what() << '\n';
        attempt([&] { rethrow_if_nested(error); });
    } catch (...) {
        cout << "unknown " << uncaught_exceptions() << '\n';
    }
}

int main() {
    attempt([] { throw Both(); });
    attempt([] { Base unwound; throw 5; });
    attempt([] { (void)vector<int>(2).at(5); });
    attempt([] { (void)stoi("x"); });
    attempt([] { (void)any_cast<int>(any("text")); });
    attempt([] { rethrow_exception(make_exception_ptr(out_of_range("kept"))); });
    attempt([] { try { throw logic_error("inner"); } catch (...) { throw_with_nested(runtime_error("outer")); } });
    attempt([] { Base base; (void)dynamic_cast<Other &>(base); });
    int status;
    cout << abi::__cxa_demangle(typeid(map<int, long>).name(), nullptr, nullptr, &status) << '\n';

    filesystem::path folder = filesystem::temp_directory_path() / ("as-native-" + to_string(random_device()()));
    filesystem::create_directories(folder / "inner");
    ofstream(folder / "inner/note.txt") << "twelve bytes";
    for (auto &entry : filesystem::recursive_directory_iterator(folder)) cout << entry.path().lexically_relative(folder) << ' ';
    cout << filesystem::file_size(folder / "inner/note.txt") << ifstream(folder / "inner/note.txt").rdbuf();
    cout << filesystem::remove_all(folder) << '\n';

    char digits[64];
    double parsed;
    from_chars("2.5e-3", "2.5e-3" + 6, parsed);
    cout << string(digits, to_chars(digits, end(digits), parsed).ptr) << ' ';
    cout << string(digits, to_chars(digits, end(digits), 0.1L / 3).ptr) << '\n';
    cout << regex_replace("a1 b22", regex(R"(([a-z])(\d+))"), "$2$1") << '\n';
    pmr::monotonic_buffer_resource pool;
    cout << pmr::vector<int>({1, 2, 3}, &pool).size() << valarray<int>{1, 2}.sum() << basic_string<int>(3, 4).size() << '\n';
}
