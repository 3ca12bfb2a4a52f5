//! Mends what g++ or Visual C++ accepts and clang does not, and explains what cannot work.
//!
//! A repair is made only where clang has complained, so it cannot change a program that compiles as it is. Every
//! line keeps its number.

use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::pattern::byte_pattern;
use crate::toolchain::module::Product;
use crate::toolchain::sources::{Sources, is_code};
use bstr::ByteSlice;

/// One repair can uncover the need for another.
const ROUNDS: usize = 3;
/// Follows the headers that a repair puts before a file.
const HEAD_END: &str = "#line 1 // mended\n";
const ZEROED_ARRAY: &str = r"(\w+)((?:\s*\[(?:[^\[\]]|\[[^\]]*\])*\])+)\s*=?\s*\{[\s{},]*(?:(?:0[.0LlUuf]*|false|NULL|nullptr|'\\0')[\s{},]*?)*\}(\s*[;,])";
/// A second declarator does the work, so that the declaration can go on after it.
const CLEARED_ARRAY: &str = "$1$2, *__zeroed_$1 = \
    (__builtin_memset($1, 0, __is_trivially_copyable(__typeof__(*__zeroed_$1)) ? sizeof $1 : 0), nullptr)$3";
const MATH: &str = r"(?:\bstd::|\b)(sqrt|pow|log|log2|log10|ceil|floor|round|abs)l?\s*\(";

const CONSTANT: &str = r"^\s*(static\s+)?const(expr)?\s";
const WANTS_CONSTANT: &str =
    "error: .*(not allowed at file scope|not an? (integral )?constant expression|constant size)";

/// clang's words, and the change to the line that they are about.
const EDITS: &[[&str; 3]] = &[
    ["error: variable-sized object may not be initialized", ZEROED_ARRAY, CLEARED_ARRAY],
    [
        "error: (a type specifier is required|C\\+\\+ requires a type specifier)",
        r"(^|[;}]\s*)\s*main\s*\(",
        "${1}signed main(",
    ],
    ["error: 'main' must return 'int'", r"\bvoid(\s+main\b)", "signed$1"],
    ["error: non-void function 'main' should return a value", r"\breturn\s*;", "return 0;"],
    ["error: constexpr variable '\\w+' must be initialized by a constant", r"\bconstexpr\b", "const"],
];
/// The commonest names of the headers in `indirect_includes.h`.
const MISSING_STANDARD_NAME: &str = concat!(
    r"error: (use of undeclared identifier|unknown type name|no (member|template|type) named|",
    r"implicit instantiation of undefined template) '(std::)?",
    r"((stable_|partial_)?sort|reverse|unique|(min|max)(max|_element)?|count(_if)?|find(_if)?|remove(_if)?|transform|",
    r"(next|prev)_permutation|binary_search|(all|any|none)_of|for_each|(random_)?shuffle|clamp|nth_element|copy_if|",
    r"array|bitset|function|[io]stream_iterator|numeric_limits|(unique|shared|weak)_ptr|make_(unique|shared|tuple)|",
    r"optional|(priority_)?queue|deque|stack|tuple|tie|unordered_map|vector|exchange|",
    r"(runtime|logic|domain|length|overflow)_error|invalid_argument|out_of_range|",
    r"U?(INT|LONG|LLONG|CHAR|SHRT)\d*_M(IN|AX)|u?int(8|16|32|64|ptr|max)_t|",
    r"sqrtl?|pow|ceil|floor|l{0,2}round|fabs|log(2|10)?|exp|sin|cos|tan|acos|atan2?|hypot|M_PI|INFINITY|",
    r"mem(set|cpy|cmp|move)|str(len|n?cpy|n?cmp|cat|chr|str|tok)|time|clock)['<]",
);
/// clang's words, and the header that the files then start with.
const HEADERS: &[[&str; 2]] = &[
    [
        r"(identifier '|symbol: |type name ')(\w+_s|gets|_?itoa|_?str(rev|lwr|upr|icmp)|_?getche?|_*int64|__builtin_ia32_rdtsc)\b",
        "fuelgauge/habits.h",
    ],
    [r"error: no matching function for call to 'm(in|ax)'", "fuelgauge/mixed_integers.h"],
    [MISSING_STANDARD_NAME, "fuelgauge/indirect_includes.h"],
    // In WebAssembly, a call to an undeclared function traps unless it guessed the type.
    ["function signature mismatch: (time|clock|srand|exit|ato[fl]+|free|qsort|rewind|perror)\\b", "fuelgauge/habits.h"],
];
const EXPLANATIONS: &[[&str; 2]] = &[
    [
        r"'_+mm\w+'|'__m(64|128|256|512)\w*'|__builtin_ia32_|in asm\b|invalid instruction",
        "x86 intrinsics and assembly cannot run on WebAssembly; loops are vectorized for you",
    ],
    [
        r"(symbol: |identifier ')(v?fork|exec[lv]\w*|wait(pid)?|popen|pipe)\b|'sys/wait.h'",
        "a program in the sandbox cannot start processes",
    ],
    [
        r"(symbol: |identifier '|type ')(u?alarm|setitimer|sigaction|kill|pause)\b",
        "the sandbox has no signals or timers; read `clock()` instead",
    ],
    [r"'omp.h'", "a program in the sandbox has one thread, since more would make its figures vary"],
];

const WINDOWS_FORMAT: [&str; 2] = ["%([-0-9.*]*)I64([diuxX])", "%${1}ll$2"];

/// Repairs shape modules, so they are part of the toolchain id.
pub(super) fn recipe() -> String {
    [EDITS.as_flattened(), HEADERS.as_flattened(), &WINDOWS_FORMAT, &[MATH, CONSTANT, WANTS_CONSTANT]].concat().concat()
}

/// Builds the sources, again if they can be mended. A program that still fails gets the diagnostics of its own text.
pub(super) fn build(sources: &Sources, attempt: impl Fn(&Sources) -> Result<Product>) -> Result<Product> {
    let mut mended = changed(sources, |_, text| {
        byte_pattern(WINDOWS_FORMAT[0]).replace_all(text, WINDOWS_FORMAT[1].as_bytes()).into()
    })?;
    let mut first = attempt(&mended)?;
    let mut diagnostics = first.diagnostics.clone();
    for _ in 0..ROUNDS {
        let next = changed(&mended, |name, text| mend(name, text, &diagnostics, sources))?;
        if next.files.iter().eq(mended.files.iter()) {
            break;
        }
        let product = attempt(&next)?;
        if product.wasm.is_some() {
            return Ok(product);
        }
        mended = next;
        diagnostics = product.diagnostics;
    }
    for [words, reason] in EXPLANATIONS.iter().filter(|_| first.wasm.is_none()) {
        if first
            .diagnostics
            .lines()
            .any(|line| line.contains("error: ") && byte_pattern(words).is_match(line.as_bytes()))
        {
            first.diagnostics = format!("error: {reason}\n{}", first.diagnostics);
        }
    }
    Ok(first)
}

fn changed(sources: &Sources, change: impl Fn(&str, &[u8]) -> Vec<u8>) -> Result<Sources> {
    let mut files = Files::new();
    for (name, text) in sources.files.iter() {
        files.insert(name, if is_code(name) { change(name, text) } else { text.to_vec() })?;
    }
    Ok(Sources { files, ..sources.clone() })
}

fn mend(name: &str, text: &[u8], diagnostics: &str, sources: &Sources) -> Vec<u8> {
    if !diagnostics.contains("error: ") && !diagnostics.contains("signature mismatch") {
        return text.to_vec();
    }
    let (head, body) = text.split_at(text.find(HEAD_END).map_or(0, |start| start + HEAD_END.len()));
    let mut lines: Vec<_> = body.lines_with_terminator().map(<[u8]>::to_vec).collect();
    for [words, old, new] in EDITS {
        let complaint = byte_pattern(&format!(
            r"(?m)^{}:(\d+):\d+: {words}",
            regex::escape(name).replace(|c: char| !c.is_ascii(), ".+")
        ));
        for found in complaint.captures_iter(diagnostics.as_bytes()) {
            let number = found[1].to_str_lossy().parse::<usize>().unwrap_or_default();
            if let Some(line) = lines.get_mut(number.wrapping_sub(1)) {
                *line = byte_pattern(old).replace_all(line, new.as_bytes()).into();
            }
        }
    }
    if byte_pattern(WANTS_CONSTANT).is_match(diagnostics.as_bytes()) && !body.contains_str("__gnu_constant") {
        let constant = byte_pattern(CONSTANT);
        let math = byte_pattern(MATH);
        for line in lines.iter_mut().filter(|line| constant.is_match(line)) {
            *line = math.replace_all(line, b"__gnu_constant::$1(").into();
        }
    }
    let body = lines.concat();
    let is_unit = sources.units.iter().any(|(unit, _)| unit == name);
    let asked = HEADERS.iter().filter(|[words, _]| is_unit && byte_pattern(words).is_match(diagnostics.as_bytes()));
    let math = body.contains_str("__gnu_constant").then_some("fuelgauge/constant_math.h");
    let missing = asked.map(|[_, header]| *header).chain(math).filter(|header| !head.contains_str(header));
    let includes: String = missing.map(|header| format!("#include <{header}>\n")).collect();
    let marker = if head.is_empty() && !includes.is_empty() { HEAD_END } else { "" };
    [includes.as_bytes(), marker.as_bytes(), head, &body].concat()
}
