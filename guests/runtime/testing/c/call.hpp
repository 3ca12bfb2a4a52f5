// Calls a function on the JSON array of arguments that is on standard input. Its parameters say how to read them.
#pragma once

#include "harness.h"
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fuelgauge.h>
#include <iterator>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace fuelgauge_calling {

// The host writes the JSON, without any white space.
inline const char *input;

inline bool takes(char mark) { return *input == mark && ++input; }

inline void expect(bool holds) {
    if (!holds) fuelgauge_fail("", 0, "", nullptr, nullptr, "the arguments do not fit the function's parameters");
}

template <class Value, class = void> constexpr bool is_map = false;
template <class Value> constexpr bool is_map<Value, std::void_t<typename Value::mapped_type>> = true;
template <class Value, class = void> constexpr bool is_tuple = false;
template <class Value> constexpr bool is_tuple<Value, std::void_t<decltype(std::tuple_size<Value>::value)>> = true;
template <class Value> constexpr bool is_text = std::is_convertible_v<Value, std::string>;

inline std::string read_text() {
    std::string text;
    for (expect(takes('"')); !takes('"');) {
        if (!takes('\\')) {
            text += *input++;
        } else if (takes('u')) {
            // Only control characters are written in this way.
            text += char(std::stoi(std::string(input, 4), nullptr, 16));
            input += 4;
        } else {
            size_t found = std::string("bfnrt").find(*input);
            text += found == std::string::npos ? *input : "\b\f\n\r\t"[found];
            input++;
        }
    }
    return text;
}

template <class Value> Value read() {
    if constexpr (std::is_same_v<Value, std::string>) {
        return read_text();
    } else if constexpr (is_text<Value>) {
        return (new std::string(read_text()))->data();
    } else if constexpr (std::is_arithmetic_v<Value>) {
        if (*input == '"') return Value(read_text()[0]);
        const char *start = input;
        if (takes('t') || takes('f')) return input = start + (*start == 't' ? 4 : 5), *start == 't';
        char **end = const_cast<char **>(&input);
        Value value =
            std::is_floating_point_v<Value> ? Value(std::strtod(start, end)) : Value(std::strtoull(start, end, 10));
        return expect(input != start), value;
    } else if constexpr (std::is_pointer_v<Value>) {
        return (new auto(read<std::vector<std::remove_cv_t<std::remove_pointer_t<Value>>>>()))->data();
    } else if constexpr (is_tuple<Value>) {
        Value items;
        expect(takes('['));
        std::apply([](auto &...item) { ((item = read<std::decay_t<decltype(item)>>(), takes(',')), ...); }, items);
        return expect(takes(']')), items;
    } else if constexpr (is_map<Value>) {
        Value entries;
        for (expect(takes('{')); !takes('}'); takes(',')) {
            // A key that is a number is in quotes too.
            bool is_number = !is_text<typename Value::key_type> && takes('"');
            auto key = read<typename Value::key_type>();
            expect((!is_number || takes('"')) && takes(':'));
            entries[key] = read<typename Value::mapped_type>();
        }
        return entries;
    } else {
        Value items;
        for (expect(takes('[')); !takes(']'); takes(',')) items.insert(items.end(), read<typename Value::value_type>());
        return items;
    }
}

template <class Value> std::string json(const Value &value) {
    std::string text;
    char digits[32];
    if constexpr (std::is_same_v<Value, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_same_v<Value, char>) {
        return json(std::string(1, value));
    } else if constexpr (std::is_integral_v<Value>) {
        return std::to_string(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
        return std::snprintf(digits, sizeof digits, "%.17g", double(value)), digits;
    } else if constexpr (is_text<Value>) {
        if constexpr (std::is_pointer_v<Value>)
            if (!value) return "null";
        for (unsigned char letter : std::string(value)) {
            std::snprintf(digits, sizeof digits, letter < ' ' || letter == '"' || letter == '\\' ? "\\u%04x" : "%c",
                          letter);
            text += digits;
        }
        return '"' + text + '"';
    } else if constexpr (is_tuple<Value>) {
        std::apply([&](const auto &...item) { ((text += (text.empty() ? "" : ",") + json(item)), ...); }, value);
        return '[' + text + ']';
    } else if constexpr (is_map<Value>) {
        for (const auto &[key, item] : value)
            text += (text.empty() ? "" : ",") + (json(key)[0] == '"' ? json(key) : json(json(key))) + ':' + json(item);
        return '{' + text + '}';
    } else {
        for (const typename Value::value_type &item : value) text += (text.empty() ? "" : ",") + json(item);
        return '[' + text + ']';
    }
}

// The arguments are read before the region begins, and the result is written after it has ended.
template <class Result, class... Parameters, class Function> int measure(Function function) {
    static std::string text, returned = "null";
    for (int letter; (letter = std::getchar()) != EOF;) text += char(letter);
    input = text.c_str();
    auto arguments = read<std::tuple<std::decay_t<Parameters>...>>();
    auto call = [&](auto &...argument) -> Result { return function(static_cast<Parameters &&>(argument)...); };
    fuelgauge_begin(fuelgauge_token);
    if constexpr (std::is_void_v<Result>) {
        std::apply(call, arguments);
        fuelgauge_end(fuelgauge_token);
    } else {
        Result result = std::apply(call, arguments);
        fuelgauge_end(fuelgauge_token);
        returned = json(result);
    }
    fuelgauge_returned(returned.c_str());
    return 1;
}

// The pointer is volatile, so that no part of the call is moved out of the region.
template <class Result, class... Parameters> int call(Result (*given)(Parameters...)) {
    volatile auto function = given;
    return measure<Result, Parameters...>([&](auto &&...all) -> Result { return function(decltype(all)(all)...); });
}

template <class Result, class Object, class... Parameters> int call(Result (Object::*given)(Parameters...)) {
    volatile auto method = given;
    static Object object;
    return measure<Result, Parameters...>(
        [&](auto &&...all) -> Result { return (object.*method)(decltype(all)(all)...); });
}

template <class Result, class Object, class... Parameters> int call(Result (Object::*given)(Parameters...) const) {
    volatile auto method = given;
    static Object object;
    return measure<Result, Parameters...>(
        [&](auto &&...all) -> Result { return (object.*method)(decltype(all)(all)...); });
}

} // namespace fuelgauge_calling
