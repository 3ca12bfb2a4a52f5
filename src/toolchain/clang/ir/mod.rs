//! Changes to the text of optimized LLVM IR, where WebAssembly's conventions would make a program behave otherwise
//! than on x86-64.

mod names;
mod threads;
mod variadic;
mod x87;

/// Part of every toolchain id. Raise it with any change here that can change a module.
pub(super) const VERSION: &str = "1";

pub(super) fn adapt(ir: &str) -> String {
    let text = names::avoid_names_of_numbers(ir);
    let text = threads::gather_thread_locals(&text);
    let text = threads::adapt_start_functions(&text);
    let text = variadic::widen_arguments(&text);
    x87::replace_with_calls(&text).unwrap_or(text)
}
