// How the C++ frameworks show values and register tests.
#pragma once

#include "harness.h"
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#define FUELGAUGE_JOIN_NOW(left, right) left##right
#define FUELGAUGE_JOIN(left, right) FUELGAUGE_JOIN_NOW(left, right)
#define FUELGAUGE_UNIQUE(name) FUELGAUGE_JOIN(name, __COUNTER__)

namespace fuelgauge_testing {

// Of several overloads that could show a value, the one with the highest rank is taken.
template <int Level> struct Rank : Rank<Level - 1> {};
template <> struct Rank<0> {};

template <class Value> std::string shown(const Value &value);

inline std::string show(const std::string &text, Rank<5>) { return '"' + text + '"'; }
inline std::string show(const char *text, Rank<5>) { return text ? show(std::string(text), Rank<5>()) : "nullptr"; }

inline std::string show(std::nullptr_t, Rank<5>) { return "nullptr"; }

template <class Value>
auto show(const Value &value, Rank<4>) -> typename std::enable_if<std::is_arithmetic<Value>::value, std::string>::type {
    std::ostringstream text;
    text.precision(std::is_same<Value, float>::value ? 7 : 15);
    if (std::is_same<Value, bool>::value) text << std::boolalpha << value;
    else if (std::is_same<Value, char>::value && value >= Value(' ')) text << '\'' << value << '\'';
    else text << +value;
    return text.str();
}

template <class Value>
auto show(const Value &value, Rank<3>) -> decltype(std::declval<std::ostream &>() << value, std::string()) {
    std::ostringstream text;
    text << value;
    return text.str();
}

template <class Items> auto show(const Items &items, Rank<2>) -> decltype(std::begin(items), std::string()) {
    std::string text;
    for (const auto &item : items) text += (text.empty() ? "" : ", ") + shown(item);
    return '{' + text + '}';
}

template <class Pair> auto show(const Pair &pair, Rank<2>) -> decltype(pair.second, std::string()) {
    return '(' + shown(pair.first) + ", " + shown(pair.second) + ')';
}

template <class Optional>
auto show(const Optional &optional, Rank<1>) -> decltype(optional.has_value(), *optional, std::string()) {
    return optional.has_value() ? shown(*optional) : "nothing";
}

template <class Value>
auto show(const Value &value, Rank<1>) -> typename std::enable_if<std::is_enum<Value>::value, std::string>::type {
    return std::to_string(static_cast<long>(value));
}

template <class Value> std::string show(const Value &, Rank<0>) { return "an object that cannot be printed"; }

// Only a real string takes the first overloads, and not what converts to one.
template <class Value> std::string shown(const Value &value) {
    using Text = typename std::decay<Value>::type;
    constexpr bool is_text = std::is_same<Text, std::string>::value || std::is_convertible<Text, const char *>::value;
    return show(value, Rank<is_text ? 5 : 4>());
}

// What an assertion has found.
struct Finding {
    bool holds;
    const char *order;
    std::string left, right, message;

    explicit operator bool() const { return holds; }
};

inline Finding passed() { return {true, "", "", "", ""}; }

inline Finding expecting(bool holds, const std::string &expected, const std::string &got) {
    return {holds, "expected first", expected, got, ""};
}

template <class Left, class Right>
Finding compared(bool holds, const Left &left, const char *sign, const Right &right) {
    if (holds) return passed();
    if (!std::strcmp(sign, "==")) return {false, "either", shown(left), shown(right), ""};
    return {false, "", "", "", shown(left) + ' ' + sign + ' ' + shown(right) + " is false"};
}

// What `INFO` and `SCOPED_TRACE` have said, as long as their scopes last.
inline std::vector<std::string> &remarks() {
    static std::vector<std::string> all;
    return all;
}

struct Remark {
    explicit Remark(const std::string &text) { remarks().push_back(text); }
    ~Remark() { remarks().pop_back(); }
};

struct Text {
    std::ostringstream stream;

    template <class Value> Text &operator<<(const Value &value) { return stream << value, *this; }
    Text &operator<<(std::ostream &change(std::ostream &)) { return stream << change, *this; }
    template <class Value> Text &operator,(const Value &value) { return *this << value; }
    operator std::string() const { return stream.str(); }
};

[[noreturn]] inline void fail(const Finding &finding, const char *file, int line, const std::string &remark = "") {
    std::string message = finding.message;
    remarks().push_back(remark);
    for (const std::string &text : remarks()) message += (message.empty() || text.empty() ? "" : "\n") + text;
    fuelgauge_fail(file, line, finding.order, finding.left.c_str(), finding.right.c_str(), message.c_str());
}

inline void require(const Finding &finding, const char *file, int line) {
    if (!finding) fail(finding, file, line);
}

struct Registration : fuelgauge_test {
    Registration(const char *file, const char *name, int run()) : fuelgauge_test{file, name, run, nullptr} {
        fuelgauge_add_test(this);
    }
};

inline std::string current_exception_text() {
    try {
        throw;
    } catch (const std::exception &error) {
        return error.what();
    } catch (const std::string &text) {
        return text;
    } catch (const char *text) {
        return text;
    } catch (...) {
        return "";
    }
}

inline Finding other_exception(const char *expected) {
    return expecting(false, expected, "another exception: " + current_exception_text());
}

// Whether an `Exception` is thrown, for which `is_right` holds.
template <class Exception, class Action, class Test> Finding throws(const char *name, Action action, Test is_right) {
    try {
        action();
    } catch (const typename std::remove_reference<Exception>::type &error) {
        return is_right(error);
    } catch (...) {
        return other_exception(name);
    }
    return expecting(false, name, "no exception");
}

struct AnyValue {
    template <class Value> Finding operator()(const Value &) const { return passed(); }
};

// With `is_wanted`, whether anything is thrown. Without it, whether nothing is.
template <class Action> Finding throws_anything(bool is_wanted, Action action) {
    try {
        action();
    } catch (...) {
        return expecting(is_wanted, "no exception", "one: " + current_exception_text());
    }
    return expecting(!is_wanted, "an exception", "none");
}

// Whether one real is at most `steps` values of its type from the other.
template <class Real> bool is_within_steps(Real left, Real right, std::uint64_t steps) {
    for (; steps && left != right && !std::isnan(left); steps--) left = std::nextafter(left, right);
    return left == right;
}

} // namespace fuelgauge_testing
