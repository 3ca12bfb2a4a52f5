//! Seeded C++ programs without undefined behaviour. Each statement prints one line.

use crate::support::repository;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const INTEGER_TYPES: &[&str] = &[
    "char",
    "uint8_t",
    "short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
    "size_t",
    "ptrdiff_t",
    "intptr_t",
    "int_fast16_t",
    "uint_fast32_t",
    "time_t",
    "wchar_t",
    "streamsize",
];

/// Each statement is a function of its own, since compilers are slow on one long function.
fn program(statement: impl Strategy<Value = String>, count: usize) -> String {
    let statements = prop::collection::vec(statement, count);
    let statements = statements.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    let table: String = statements.iter().map(|statement| format!("    [] {{ {statement}; }},\n")).collect();
    let helpers = std::fs::read_to_string(repository("tests/guests/as_native/helpers.h")).unwrap();
    format!("{helpers}\nvoid (*statements[])() = {{\n{table}}};\nint main() {{ run_all(statements); }}\n")
}

/// A value of any integer type, often at the edge of 32 or 64 bits, which the optimizer cannot see.
fn integer() -> impl Strategy<Value = String> {
    let near_power = (select(&[0, 7, 15, 31, 32, 33, 63][..]), -2..3_i64)
        .prop_map(|(exponent, offset)| (1_u64 << exponent).wrapping_add_signed(offset));
    (select(INTEGER_TYPES), prop_oneof![near_power, any::<u64>(), 0..100_u64])
        .prop_map(|(kind, value)| format!("opaque<{kind}>({value}u)"))
}

pub fn integer_expressions() -> String {
    let leaf = prop_oneof![
        6 => integer(),
        1 => (0..9).prop_map(|length| format!("string({length}, 'x').size()")),
        1 => select(INTEGER_TYPES).prop_map(|kind| format!("numeric_limits<{kind}>::max()")),
        1 => "(-1|1|3000000000|0xffffffff|0x80000000)(u|l|ul|ll|)",
    ];
    let expression = leaf.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            3 => ("sum|difference|product|quotient|rest|shifted", inner.clone(), inner.clone())
                .prop_map(|(function, left, right)| format!("{function}({left}, {right})")),
            2 => (inner.clone(), "[&|^<]|>=|==", inner.clone())
                .prop_map(|(left, operator, right)| format!("+(({left}) {operator} ({right}))")),
            1 => (select(INTEGER_TYPES), inner.clone()).prop_map(|(kind, value)| format!("static_cast<{kind}>({value})")),
            1 => ("__builtin_popcountl|hashed|through_long_double", inner)
                .prop_map(|(function, value)| format!("{function}({value})")),
        ]
    });
    program(expression.prop_map(|expression| format!("show_integer({expression})")), 300)
}

/// `#` stands for a small number. The containers live on from one statement to the next.
const CONTAINER_OPERATIONS: &[&str] = &[
    "append_pairs(#); cout << pairs.size() << ' ' << pairs.capacity()",
    "pairs.resize(#); pairs.shrink_to_fit(); cout << pairs.size() - # << ' ' << (pairs.size() - 50) / 2",
    "sort(pairs.begin(), pairs.end(), by_first); show_pairs(pairs)",
    "nth_element(pairs.begin(), pairs.begin() + pairs.size() / (# + 2), pairs.end(), by_first); show_pairs(pairs)",
    "partial_sort(pairs.begin(), pairs.begin() + pairs.size() / 2, pairs.end(), by_first); show_pairs(pairs)",
    "make_heap(pairs.begin(), pairs.end(), by_first); show_pairs(pairs)",
    "partition(pairs.begin(), pairs.end(), [](Pair it) { return it.second > #; }); show_pairs(pairs)",
    "shuffle(pairs.begin(), pairs.end(), engine); show_pairs(pairs)",
    "for (int i = 0; i < #; i++) by_number[long(engine()) << 20]++; show_pairs(by_number)",
    "erase_if(by_number, [](auto it) { return it.first % 101 < #; }); cout << by_number.bucket_count()",
    "by_number.rehash(#); show_pairs(by_number)",
    "by_name[text.substr(0, #)] = #; show_pairs(by_name)",
    "repeated.insert(pairs.begin(), pairs.end()); repeated.erase(# % 9); show_pairs(repeated); repeated.clear()",
    "text.insert(text.size() / 2, to_string(engine() % (# + 1))); cout << text.capacity() << ' ' << text.find(\"#\")",
    "cout << hash<string>()(text) << ' ' << hash<double>()(# / 7.0) << ' ' << hash<long double>()(# / 7.0L)",
    "cout << uniform_int_distribution<long>(-#, 1L << # % 62)(engine)",
    "cout << setprecision(17) << uniform_real_distribution<>(-1, #)(engine)",
    "cout << setprecision(10) << normal_distribution<>(#)(engine)",
    "cout << binomial_distribution<>(#)(engine)",
    "cout << poisson_distribution<>(# + 1)(engine)",
    "cout << discrete_distribution<>({1, #, #})(engine)",
    "srand(#); rand(); cout << rand()",
];

pub fn container_operations() -> String {
    let statement =
        (select(CONTAINER_OPERATIONS), 0..100_u32).prop_map(|(text, number)| text.replace('#', &number.to_string()));
    program(statement, 150)
}

pub fn stream_operations() -> String {
    let manipulator = prop_oneof![
        "dec|hex|oct|fixed|scientific|defaultfloat|left|right|internal",
        "(no)?(showpos|showbase|showpoint|uppercase|boolalpha)",
        r"setw\([12]?[1-9]\)|setprecision\(1?[0-9]\)|setfill\('[0*]'\)",
    ];
    let value = prop_oneof![integer(), r"-?[1-9][0-9]{0,9}\.[0-9]{0,12}(e-?[12]?[0-9])?[fL]?", r#""[a-z]{0,5}"|true"#];
    let write = (manipulator, value).prop_map(|(manipulator, value)| format!("write_to_cout({manipulator}, {value})"));
    let text = prop_oneof![
        r"[-+]?[0-9]{1,21}[ a-z,]?",
        r" ?-?[0-9]{0,6}\.[0-9]{0,20}([eE]-?[0-9]{0,3})?[ Cfx]?",
        r"[0-9a-fxXpn.,+-]{1,8} ?",
    ];
    let kind = "short|int|unsigned|long|size_t|bool|float|double|long double|string";
    let read = (kind, text).prop_map(|(kind, text)| format!("read_from<{kind}>(\"{text}\")"));
    program(prop_oneof![write, read], 500)
}
