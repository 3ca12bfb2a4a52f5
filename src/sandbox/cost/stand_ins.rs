//! Recognizes the functions of the guest's libc that each stand in for one x87 instruction.
//!
//! They cost less than their operators do, so a name would not do: any program could take it. They are known by a
//! digest of their code, and code with that digest can do nothing but that instruction's work. Its callees pay as
//! usual.

use super::work::Work;
use crate::model::error::Result;
use sha2::{Digest, Sha256};
use std::ops::RangeInclusive;
use wasmparser::{FunctionBody, Operator};

/// No stand-in is of another size, so most functions need no digest.
const SIZES: RangeInclusive<usize> = 73..=667;

/// The first half of each function's digest. A toolchain must keep their code as it is.
const KNOWN: &[(u128, Work)] = &[
    (0x1a1f6470969744f1a46ea3eb0de698d1, Work::X87),       // __x87_fadd
    (0x4661cd6e2887dcdb36c91833188b63fa, Work::X87),       // __x87_fsub
    (0x4adb29a545d8af1a4c2c597194733c11, Work::X87),       // __x87_fmul
    (0x832ec895f6ecfd9445c4c0981bd0142d, Work::X87Divide), // __x87_fdiv
    (0xe21b2eeb65bbafac222a1a0ac494baf6, Work::X87Divide), // __x87_sqrt
    (0x34f3bd156f6f5e0c88947304e20ecae2, Work::X87),       // __x87_fcmp
    (0xaf0e9c6d70864b92ece70c0e2437c826, Work::X87),       // __x87_uitofp_i64
    (0xd1948f25d45c750c107b3f8b6ae5bdc8, Work::X87),       // __x87_sitofp_i64
    (0xcdeda9de41a001cbf98665e5256b50b2, Work::X87),       // __x87_fptosi_i64
    (0xa63c6fc009a08bbef56cd913ccdb6507, Work::X87),       // __x87_fptosi_i32
    (0xfce7a1c54fd415b732b7c265e8208546, Work::X87),       // __x87_from_double
    (0x35fe1ce266c71f6d58ceb30c89d46279, Work::X87),       // __x87_to_double
];

pub(in crate::sandbox) fn stands_for(wasm: &[u8], body: &FunctionBody<'_>) -> Result<Option<Work>> {
    if !SIZES.contains(&body.range().len()) {
        return Ok(None);
    }
    let mut digest = Sha256::new();
    let mut start = body.range().start;
    let mut operators = body.get_operators_reader()?;
    while !operators.eof() {
        // The linker numbers functions anew in each module.
        if let (Operator::Call { .. }, offset) = operators.read_with_offset()? {
            digest.update(&wasm[start..=offset]);
            start = operators.original_position();
        }
    }
    digest.update(&wasm[start..body.range().end]);
    let digest = u128::from_be_bytes(*digest.finalize().first_chunk().expect("a digest has 32 bytes"));
    Ok(KNOWN.iter().find(|(known, _)| *known == digest).map(|&(_, work)| work))
}
