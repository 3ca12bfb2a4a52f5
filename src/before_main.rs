//! The only code of the library that runs before `main`.
//!
//! Compiling to native code, translating Java's bytecode or TypeScript, and supervising a measured process each need a
//! process of their own. That process is a second copy of the running executable, so a program that uses the library needs no other
//! binary beside it. Such a program has its own `main`, so the copy has to do its work and exit before that.

// SAFETY: in any other process this only reads the environment. The helpers need the allocator, threads and the
// standard streams, all of which the C runtime has set up before it calls an executable's constructors.
#[ctor::ctor(unsafe)]
fn become_helper_if_asked() {
    crate::sandbox::compile_if_asked();
    crate::toolchain::translate_if_asked();
    #[cfg(unix)]
    crate::native::supervise_if_asked();
}
