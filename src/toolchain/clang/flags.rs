//! Every flag that shapes a module.

use super::{ir, zig};
use crate::model::error::{Error, Result};
use crate::toolchain::Language;
use crate::toolchain::install::part_name;
use crate::toolchain::options::{CompileOptions, Optimization};

/// For every run of clang, for the guest's libraries and for submissions alike.
pub(super) const TARGET: &[&str] = &[
    "--no-default-config",
    "--target=wasm64-wasip1",
    "-mcpu=lime1",
    "-msimd128",
    "-fwasm-exceptions",
    "-mllvm",
    "-wasm-use-legacy-eh=false",
    "-mllvm",
    "-wasm-enable-sjlj",
    "-fno-color-diagnostics",
    "-fno-crash-diagnostics",
    "-Wno-unused-command-line-argument",
];

pub(super) const FRONT_END: &[&str] = &[
    "-nostdinc",
    // Without this, a leaf function takes stack for an array without moving the stack pointer, unseen by the meter.
    "-Xclang",
    "-disable-red-zone",
    // See `ir/x87.rs`.
    "-Xclang",
    "-mlong-double-80",
    // Otherwise a product and a sum of constants would be rounded once, and natively they are rounded twice.
    "-ffp-contract=off",
    // libstdc++ makes some of its types from these, which are `long long` in WebAssembly.
    "-U__INT64_TYPE__",
    "-D__INT64_TYPE__=long",
    "-U__UINT64_TYPE__",
    "-D__UINT64_TYPE__=unsigned long",
    // See `ir/variadic.rs`.
    "-D__builtin_va_arg(list,type)=__builtin_va_arg(*__extension__({ __builtin_va_list *__list = &(list); \
        *__list = __builtin_align_up(*__list, 8); __list; }), type)",
    "-D_WASI_EMULATED_PROCESS_CLOCKS",
    "-D_WASI_EMULATED_SIGNAL",
    "-D_WASI_EMULATED_MMAN",
    "-D_WASI_EMULATED_GETPID",
];

/// The calls that `ir/x87.rs` adds inside a `catch` do not say that they are in one, and LLVM would delete them for
/// that.
pub(super) const BACK_END: &[&str] = &["-mllvm", "-disable-cleanups"];

const SUBMISSION: &[&str] = &[
    "-gline-tables-only",
    "-fdebug-compilation-dir=.",
    // clang would otherwise drop these faults, where a native run crashes or hangs.
    "-fno-delete-null-pointer-checks",
    "-fno-finite-loops",
    // GCC makes `long long x = 1e30` the largest value, where clang would make it anything.
    "-fno-strict-float-cast-overflow",
    // The look at the fuel in each turn of a loop sends its floats to memory, so fewer turns are much faster.
    "-mllvm",
    "-unroll-partial-threshold=120",
];

/// GCC only warns of these.
const SUBMISSION_IN_C: &[&str] = &[
    "-Wno-error=implicit-int",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=return-mismatch",
];
const SUBMISSION_IN_CPP: &[&str] = &[
    "-Wno-error=c++11-narrowing",
    "-Wno-error=register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-vla-cxx-extension",
];

/// The type checker of the assembler rejects some of what the compiler rightly emits.
pub(super) const ASSEMBLE: &[&str] =
    &["-c", "-Wa,--no-type-check", "-mexception-handling", "-mreference-types", "-mwide-arithmetic"];

pub(super) const LINK: &[&str] = &[
    "-mwasm64",
    "--export-memory",
    "--export=__fuelgauge_live_bytes",
    "--build-id=none",
    "--threads=1",
    "--color-diagnostics=never",
    // This is the layout that `lowering` expects.
    "--stack-first",
    "-z",
    "stack-size=1073741824",
];

const C_VERSIONS: &[&str] = &["17", "89", "90", "99", "11", "18", "23", "2x"];
const CPP_VERSIONS: &[&str] = &["20", "11", "14", "17", "23", "2a", "2b"];

/// A user's options, checked.
#[derive(Clone)]
pub(super) struct Flags {
    pub language: Language,
    pub standard: String,
    pub optimization: Optimization,
    pub defines: Vec<String>,
    /// What the front end is given besides, in a build that checks memory.
    pub checking: Vec<&'static str>,
}

impl Flags {
    pub(super) fn new(language: Language, options: &CompileOptions) -> Result<Self> {
        let standard = options.standard.as_ref().map_or(default_standard(language), |given| given.to_lowercase());
        let (suffix, versions) = standards(language);
        if !["c", "gnu"].iter().any(|base| versions.iter().any(|year| standard == format!("{base}{suffix}{year}"))) {
            let known = format!("c{suffix}N or gnu{suffix}N, where N is one of {}", versions.join(", "));
            return Err(Error::Input(format!("{standard:?} is not a standard of {language}: use {known}")));
        }
        for define in &options.defines {
            let name = define.split('=').next().unwrap_or_default();
            let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            if !is_name || define.contains(char::is_control) {
                return Err(Error::Input(format!("{define:?} is not a macro: expected NAME or NAME=VALUE")));
            }
        }
        let defines = options.defines.iter().map(|define| format!("-D{define}")).collect();
        Ok(Flags { language, standard, optimization: options.optimization, defines, checking: Vec::new() })
    }

    /// The flags for a file in `language`, without the user's macros.
    pub(super) fn of_unit(&self, language: Language) -> Vec<String> {
        let own = if language == Language::C { SUBMISSION_IN_C } else { SUBMISSION_IN_CPP };
        SUBMISSION
            .iter()
            .chain(own)
            .chain(&self.checking)
            .map(|&flag| flag.to_owned())
            .chain(self.for_any_compiler(language))
            .collect()
    }

    pub(super) fn for_any_compiler(&self, language: Language) -> [String; 3] {
        let standard = if language == self.language { self.standard.clone() } else { default_standard(language) };
        [self.optimization.flag().to_owned(), format!("-std={standard}"), "-DONLINE_JUDGE".into()]
    }

    pub(super) fn checks_memory(&self) -> bool {
        !self.checking.is_empty()
    }

    pub(super) fn without_macros(&self) -> Self {
        Flags { defines: Vec::new(), ..self.clone() }
    }

    /// Whether a macro of the user's could change what the standard headers say.
    pub(super) fn may_steer_headers(&self) -> bool {
        self.defines.iter().any(|define| define.starts_with("-D_") || define.starts_with("-DNDEBUG"))
    }
}

/// Stands for the compiler and the machine that it compiles for.
pub(super) fn target_id() -> String {
    part_name(zig::NAME, [TARGET, FRONT_END, BACK_END, &[ir::VERSION]].concat())
}

/// What follows `c` or `gnu` in a standard's name, and the years, the default first.
fn standards(language: Language) -> (&'static str, &'static [&'static str]) {
    if language == Language::C { ("", C_VERSIONS) } else { ("++", CPP_VERSIONS) }
}

fn default_standard(language: Language) -> String {
    let (suffix, versions) = standards(language);
    format!("gnu{suffix}{}", versions[0])
}
