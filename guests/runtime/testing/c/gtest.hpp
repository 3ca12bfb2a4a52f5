// The usual macros of GoogleTest.
#pragma once

#include "values.hpp"
#include <cstdio>
#include <fcntl.h>
#include <strings.h>
#include <tuple>
#include <unistd.h>

namespace testing {

class Test {
  public:
    virtual ~Test() = default;
    static void SetUpTestSuite() {}
    static void TearDownTestSuite() {}
    static void SetUpTestCase() {}
    static void TearDownTestCase() {}

  protected:
    virtual void SetUp() {}
    virtual void TearDown() {}
};

template <class Parameter> class WithParamInterface {
  public:
    using ParamType = Parameter;

    // One case runs the test with each parameter in turn.
    static const Parameter *&current() {
        static const Parameter *parameter;
        return parameter;
    }

    static const Parameter &GetParam() { return *current(); }
};

template <class Parameter> class TestWithParam : public Test, public WithParamInterface<Parameter> {};

template <class... Items> std::tuple<Items...> Values(Items... items) { return std::tuple<Items...>(items...); }

template <class Items>
auto ValuesIn(const Items &items) -> std::vector<typename std::decay<decltype(*std::begin(items))>::type> {
    return {std::begin(items), std::end(items)};
}

template <class Number> std::vector<Number> Range(Number first, Number end, Number step = 1) {
    std::vector<Number> numbers;
    for (; first < end; first += step) numbers.push_back(first);
    return numbers;
}

template <class Value> std::string PrintToString(const Value &value) { return fuelgauge_testing::shown(value); }

class AssertionResult {
    bool holds;

  public:
    std::string text;

    explicit AssertionResult(bool holds) : holds(holds) {}
    operator bool() const { return holds; }

    template <class Value> AssertionResult &operator<<(const Value &value) {
        return text += fuelgauge_testing::Text() << value, *this;
    }
};

inline AssertionResult AssertionSuccess() { return AssertionResult(true); }
inline AssertionResult AssertionFailure() { return AssertionResult(false); }

namespace internal {

inline int &real_stdout() {
    static int descriptor;
    return descriptor;
}

inline void CaptureStdout() {
    std::cout.flush();
    std::fflush(stdout);
    real_stdout() = dup(STDOUT_FILENO);
    int file = open("/.fuelgauge-captured", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDOUT_FILENO);
    close(file);
}

inline std::string GetCapturedStdout() {
    std::cout.flush();
    std::fflush(stdout);
    dup2(real_stdout(), STDOUT_FILENO);
    std::string text;
    std::FILE *file = std::fopen("/.fuelgauge-captured", "r");
    for (int letter; (letter = std::fgetc(file)) != EOF;) text += char(letter);
    std::fclose(file);
    return text;
}

} // namespace internal
} // namespace testing

namespace fuelgauge_testing {

template <class Suite> std::vector<typename Suite::ParamType> &parameters_of() {
    static std::vector<typename Suite::ParamType> parameters;
    return parameters;
}

template <class Suite, class Item> bool instantiate(const std::vector<Item> &items) {
    for (const auto &item : items) parameters_of<Suite>().push_back(typename Suite::ParamType(item));
    return true;
}

template <class Suite, size_t Index = 0, class... Items>
typename std::enable_if<Index == sizeof...(Items), bool>::type instantiate(const std::tuple<Items...> &) {
    return true;
}

template <class Suite, size_t Index = 0, class... Items>
typename std::enable_if<(Index < sizeof...(Items)), bool>::type instantiate(const std::tuple<Items...> &items) {
    parameters_of<Suite>().push_back(typename Suite::ParamType(std::get<Index>(items)));
    return instantiate<Suite, Index + 1>(items);
}

template <class Suite, int Run()> int run_with_each_parameter() {
    for (const auto &parameter : parameters_of<Suite>()) {
        Remark remark("with the parameter " + shown(parameter));
        Suite::current() = &parameter;
        Run();
    }
    return !parameters_of<Suite>().empty();
}

// Assigning the streamed text to this reports a failure, so that `<<` can follow an assertion.
struct Failure {
    const Finding &finding;
    const char *file;
    int line;

    void operator=(const Text &text) const { fail(finding, file, line, text); }
};

template <class Value> Finding is_true(const Value &value) {
    return expecting(static_cast<bool>(value), "true", "false");
}
inline Finding is_true(const testing::AssertionResult &result) { return {result, "", "", "", result.text}; }

#define FUELGAUGE_RELATION(name, sign)                                                                                 \
    template <class Left, class Right>                                                                                 \
    auto name(const Left &left, const Right &right) -> decltype(left sign right, passed()) {                           \
        return compared(left sign right, left, #sign, right);                                                          \
    }                                                                                                                  \
    template <class Left> Finding name(Left *left, long) { return compared(left sign nullptr, left, #sign, nullptr); } \
    template <class Right> Finding name(long, Right *right) {                                                          \
        return compared(right sign nullptr, nullptr, #sign, right);                                                    \
    }

FUELGAUGE_RELATION(is_equal, ==)
FUELGAUGE_RELATION(is_unequal, !=)

#define FUELGAUGE_ORDER(name, sign)                                                                                    \
    template <class Left, class Right> Finding name(const Left &left, const Right &right) {                            \
        return compared(left sign right, left, #sign, right);                                                          \
    }

FUELGAUGE_ORDER(is_less, <)
FUELGAUGE_ORDER(is_at_most, <=)
FUELGAUGE_ORDER(is_more, >)
FUELGAUGE_ORDER(is_at_least, >=)

inline Finding texts_agree(bool is_wanted, int compare(const char *, const char *), const char *left,
                           const char *right) {
    return compared((left && right ? !compare(left, right) : left == right) == is_wanted, left,
                    is_wanted ? "==" : "!=", right);
}

// GoogleTest allows four steps of the type's precision.
template <class Real> Finding is_nearly(Real left, Real right) {
    return compared(is_within_steps(left, right, 4), left, "==", right);
}

inline Finding is_near(double left, double right, double margin) {
    return compared(std::fabs(left - right) <= margin, left, "==", right);
}

} // namespace fuelgauge_testing

#define FUELGAUGE_GTEST(type, base, suite, name, ...)                                                                  \
    class type : public base {                                                                                         \
        void TestBody();                                                                                               \
                                                                                                                       \
      public:                                                                                                          \
        static int fuelgauge_run() {                                                                                   \
            SetUpTestCase();                                                                                           \
            SetUpTestSuite();                                                                                          \
            {                                                                                                          \
                std::unique_ptr<type> test(new type);                                                                  \
                test->SetUp();                                                                                         \
                test->TestBody();                                                                                      \
                test->TearDown();                                                                                      \
            }                                                                                                          \
            TearDownTestSuite();                                                                                       \
            TearDownTestCase();                                                                                        \
            return 1;                                                                                                  \
        }                                                                                                              \
    };                                                                                                                 \
    static fuelgauge_testing::Registration type##_registration(FUELGAUGE_TEST_FILE, #suite "." #name, __VA_ARGS__);    \
    void type::TestBody()
#define TEST(suite, name)                                                                                              \
    FUELGAUGE_GTEST(suite##_##name##_Test, testing::Test, suite, name, suite##_##name##_Test::fuelgauge_run)
#define TEST_F(suite, name)                                                                                            \
    FUELGAUGE_GTEST(suite##_##name##_Test, suite, suite, name, suite##_##name##_Test::fuelgauge_run)
#define TEST_P(suite, name)                                                                                            \
    FUELGAUGE_GTEST(suite##_##name##_Test, suite, suite, name,                                                         \
                    fuelgauge_testing::run_with_each_parameter<suite, suite##_##name##_Test::fuelgauge_run>)
#define INSTANTIATE_TEST_SUITE_P(prefix, suite, parameters, ...)                                                       \
    static bool FUELGAUGE_UNIQUE(fuelgauge_instances_) = fuelgauge_testing::instantiate<suite>(parameters)
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P
#define FRIEND_TEST(suite, name) friend class suite##_##name##_Test
#define SCOPED_TRACE(text)                                                                                             \
    fuelgauge_testing::Remark FUELGAUGE_UNIQUE(fuelgauge_remark_)(fuelgauge_testing::Text() << (text))

// The `switch` keeps a following `else` from joining the `if` here.
#define FUELGAUGE_ASSERT(...)                                                                                          \
    switch (0)                                                                                                         \
    default:                                                                                                           \
        if (const fuelgauge_testing::Finding &fuelgauge_finding = fuelgauge_testing::__VA_ARGS__)                      \
            ;                                                                                                          \
        else fuelgauge_testing::Failure{fuelgauge_finding, __FILE__, __LINE__} = fuelgauge_testing::Text()

#define ASSERT_TRUE(...) FUELGAUGE_ASSERT(is_true(__VA_ARGS__))
#define ASSERT_FALSE(...) FUELGAUGE_ASSERT(expecting(!(__VA_ARGS__), "false", "true"))
#define ASSERT_EQ(...) FUELGAUGE_ASSERT(is_equal(__VA_ARGS__))
#define ASSERT_NE(...) FUELGAUGE_ASSERT(is_unequal(__VA_ARGS__))
#define ASSERT_LT(...) FUELGAUGE_ASSERT(is_less(__VA_ARGS__))
#define ASSERT_LE(...) FUELGAUGE_ASSERT(is_at_most(__VA_ARGS__))
#define ASSERT_GT(...) FUELGAUGE_ASSERT(is_more(__VA_ARGS__))
#define ASSERT_GE(...) FUELGAUGE_ASSERT(is_at_least(__VA_ARGS__))
#define ASSERT_STREQ(...) FUELGAUGE_ASSERT(texts_agree(true, std::strcmp, __VA_ARGS__))
#define ASSERT_STRNE(...) FUELGAUGE_ASSERT(texts_agree(false, std::strcmp, __VA_ARGS__))
#define ASSERT_STRCASEEQ(...) FUELGAUGE_ASSERT(texts_agree(true, strcasecmp, __VA_ARGS__))
#define ASSERT_STRCASENE(...) FUELGAUGE_ASSERT(texts_agree(false, strcasecmp, __VA_ARGS__))
#define ASSERT_FLOAT_EQ(...) FUELGAUGE_ASSERT(is_nearly<float>(__VA_ARGS__))
#define ASSERT_DOUBLE_EQ(...) FUELGAUGE_ASSERT(is_nearly<double>(__VA_ARGS__))
#define ASSERT_NEAR(...) FUELGAUGE_ASSERT(is_near(__VA_ARGS__))
#define ASSERT_THROW(statement, type)                                                                                  \
    FUELGAUGE_ASSERT(throws<type>(#type, [&] { statement; }, fuelgauge_testing::AnyValue()))
#define ASSERT_ANY_THROW(...) FUELGAUGE_ASSERT(throws_anything(true, [&] { __VA_ARGS__; }))
#define ASSERT_NO_THROW(...) FUELGAUGE_ASSERT(throws_anything(false, [&] { __VA_ARGS__; }))
#define ASSERT_NO_FATAL_FAILURE(...) __VA_ARGS__
#define ADD_FAILURE() FUELGAUGE_ASSERT(Finding{false, "", "", "", ""})
#define FAIL() ADD_FAILURE()
#define SUCCEED() FUELGAUGE_ASSERT(passed())
// A test that has this is run only if the problem asks for that.
#define GTEST_SKIP() SUCCEED()

// A test is worth its points whole or not at all, so nothing is gained by going on after a failure.
#define EXPECT_TRUE ASSERT_TRUE
#define EXPECT_FALSE ASSERT_FALSE
#define EXPECT_EQ ASSERT_EQ
#define EXPECT_NE ASSERT_NE
#define EXPECT_LT ASSERT_LT
#define EXPECT_LE ASSERT_LE
#define EXPECT_GT ASSERT_GT
#define EXPECT_GE ASSERT_GE
#define EXPECT_STREQ ASSERT_STREQ
#define EXPECT_STRNE ASSERT_STRNE
#define EXPECT_STRCASEEQ ASSERT_STRCASEEQ
#define EXPECT_STRCASENE ASSERT_STRCASENE
#define EXPECT_FLOAT_EQ ASSERT_FLOAT_EQ
#define EXPECT_DOUBLE_EQ ASSERT_DOUBLE_EQ
#define EXPECT_NEAR ASSERT_NEAR
#define EXPECT_THROW ASSERT_THROW
#define EXPECT_ANY_THROW ASSERT_ANY_THROW
#define EXPECT_NO_THROW ASSERT_NO_THROW
#define EXPECT_NO_FATAL_FAILURE ASSERT_NO_FATAL_FAILURE
