//! Every flag that shapes a module, and the toolchain id that stands for them.

use super::{dialect, repair, sysroot};
use crate::error::{Error, Result};
use crate::toolchain::install::part_name;
use crate::toolchain::language::Language;
use crate::toolchain::submission::{CompileOptions, Optimization};
use crate::toolchain::zig;

/// For the guest's libraries and for submissions alike.
pub(super) const TARGET: &[&str] = &[
    "--no-default-config",
    "--target=wasm32-wasip1",
    "-mcpu=lime1",
    "-msimd128",
    "-nostdinc",
    // Without this, a leaf function takes stack for an array without moving the stack pointer, unseen by the meter.
    "-Xclang",
    "-disable-red-zone",
    "-fwasm-exceptions",
    "-mllvm",
    "-wasm-use-legacy-eh=false",
    "-mllvm",
    "-wasm-enable-sjlj",
    "-D_WASI_EMULATED_PROCESS_CLOCKS",
    "-D_WASI_EMULATED_SIGNAL",
    "-D_WASI_EMULATED_MMAN",
    "-D_WASI_EMULATED_GETPID",
];

/// What libc++'s `__config_site` would say. The wheel has none.
pub(super) const LIBCXX_CONFIG: &[&str] = &[
    "-D_LIBCPP_ABI_VERSION=1",
    "-D_LIBCPP_ABI_NAMESPACE=__1",
    // No thread can start, but mutexes, atomics and `sleep_for` work.
    "-D_LIBCPP_HAS_THREADS=1",
    "-D_LIBCPP_HAS_THREAD_API_PTHREAD=1",
    "-D_LIBCPP_HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0",
    "-D_LIBCPP_HAS_MUSL_LIBC=0",
    "-D_LIBCPP_HAS_FILESYSTEM=1",
    "-D_LIBCPP_HAS_MONOTONIC_CLOCK=1",
    "-D_LIBCPP_HAS_TERMINAL=1",
    "-D_LIBCPP_HAS_RANDOM_DEVICE=1",
    "-D_LIBCPP_HAS_LOCALIZATION=1",
    "-D_LIBCPP_HAS_UNICODE=1",
    "-D_LIBCPP_HAS_WIDE_CHARACTERS=1",
    "-D_LIBCPP_PSTL_BACKEND_SERIAL",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "-D_LIBCPP_ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
    // GCC's library still has these, and old solutions use them.
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR",
    "-D_LIBCPP_ENABLE_CXX20_REMOVED_NEGATORS",
    "-D_LIBCPP_ENABLE_CXX20_REMOVED_BINDER_TYPEDEFS",
    "-D_LIBCPP_DISABLE_DEPRECATION_WARNINGS",
];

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
    "-fno-color-diagnostics",
    "-fno-crash-diagnostics",
    "-Wno-unused-command-line-argument",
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
    &["-c", "-Wa,--no-type-check", "-mexception-handling", "-mreference-types", "-Wno-unused-command-line-argument"];

/// As in [`LINK`].
pub(in crate::toolchain) const RESERVED_STACK: usize = 1 << 30;
pub(super) const LINK: &[&str] = &[
    "--export-memory",
    "--build-id=none",
    "--threads=1",
    "--color-diagnostics=never",
    // The stack comes first so that the sandbox can tell it from data, and is large so that one module serves
    // every limit. Only the part that is used counts.
    "--stack-first",
    "-z",
    "stack-size=1073741824",
];

const C_VERSIONS: &[&str] = &["17", "89", "90", "99", "11", "18", "23", "2x"];
const CPP_VERSIONS: &[&str] = &["20", "11", "14", "17", "23", "2a", "2b"];

/// A user's options, checked.
#[derive(Clone)]
pub(in crate::toolchain) struct Flags {
    language: Language,
    standard: String,
    optimization: Optimization,
    pub defines: Vec<String>,
}

impl Flags {
    pub(in crate::toolchain) fn new(language: Language, options: &CompileOptions) -> Result<Self> {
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
        Ok(Flags { language, standard, optimization: options.optimization, defines })
    }

    /// The flags for a file in `language`, without the user's macros.
    pub(super) fn of_unit(&self, language: Language) -> Vec<String> {
        let own = if language == Language::C { SUBMISSION_IN_C } else { SUBMISSION_IN_CPP };
        SUBMISSION.iter().chain(own).map(|&flag| flag.to_owned()).chain(self.for_any_compiler(language)).collect()
    }

    pub(in crate::toolchain) fn for_any_compiler(&self, language: Language) -> [String; 3] {
        let standard = if language == self.language { self.standard.clone() } else { default_standard(language) };
        [self.optimization.flag().to_owned(), format!("-std={standard}"), "-DONLINE_JUDGE".into()]
    }

    pub(super) fn without_macros(&self) -> Self {
        Flags { defines: Vec::new(), ..self.clone() }
    }

    /// Whether a macro of the user's could change what the standard headers say.
    pub(super) fn may_steer_headers(&self) -> bool {
        self.defines.iter().any(|define| define.starts_with("-D_") || define.starts_with("-DNDEBUG"))
    }

    pub(in crate::toolchain) fn id(&self) -> String {
        let units = [Language::C, Language::Cpp].into_iter().flat_map(|language| self.of_unit(language));
        let own = [c_runtime_id(), ASSEMBLE.concat(), dialect::name(), repair::recipe()].into_iter().chain(units);
        let kind = format!("{}-{}{}", zig::NAME, self.standard, self.optimization.flag());
        part_name(&kind, own.chain(self.defines.iter().cloned()))
    }
}

/// Stands for the compiler and the machine that it compiles for.
pub(in crate::toolchain) fn target_id() -> String {
    part_name(zig::NAME, TARGET)
}

/// Stands for all that a C program is linked with.
pub(in crate::toolchain) fn c_runtime_id() -> String {
    part_name("c", sysroot::libraries(Language::C).into_iter().chain([sysroot::runtime_name(), LINK.concat()]))
}

/// What follows `c` or `gnu` in a standard's name, and the years, the default first.
fn standards(language: Language) -> (&'static str, &'static [&'static str]) {
    if language == Language::C { ("", C_VERSIONS) } else { ("++", CPP_VERSIONS) }
}

fn default_standard(language: Language) -> String {
    let (suffix, versions) = standards(language);
    format!("gnu{suffix}{}", versions[0])
}
