//! Spells NaN constants so that the assembler can read them.
//!
//! The back end writes a NaN with unusual bits as `nan:0x55`, which its own assembler rejects. Programs make such NaNs
//! without meaning to, for example with `memset(table, -1, sizeof table)` on doubles.

use crate::model::pattern::byte_pattern;
use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};
use std::borrow::Cow;
use std::sync::LazyLock;

static CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| byte_pattern(r"(?m)^\t(f32|f64|v128)\.const\t([^#\n]*nan:0x[^#\n]*)"));

/// Each is made from an integer with the same bits instead.
pub(super) fn spell_as_integers(assembly: &[u8]) -> Cow<'_, [u8]> {
    if !assembly.contains_str("nan:0x") {
        return assembly.into();
    }
    CONSTANT.replace_all(assembly, |constant: &Captures<'_>| {
        let operands = constant[2].to_str_lossy();
        let lanes: Vec<_> = operands.split(',').map(str::trim).collect();
        let kind = constant[1].to_str_lossy();
        let width = if kind == "f32" || lanes.len() == 4 { 32 } else { 64 };
        let integers: Vec<_> = lanes.iter().map(|lane| nan_bits(lane, width).unwrap_or(0).to_string()).collect();
        let integers = integers.join(", ");
        if kind != "v128" {
            return format!("\ti{width}.const\t{integers}\n\t{kind}.reinterpret_i{width}");
        }
        let others: Vec<_> = lanes.iter().map(|&lane| if lane.contains("nan:") { "0x0p0" } else { lane }).collect();
        format!("\tv128.const\t{}\n\tv128.const\t{integers}\n\tv128.or", others.join(", "))
    })
}

/// The bits as a signed integer, if the number is such a NaN.
fn nan_bits(number: &str, width: u32) -> Option<i64> {
    let (sign, payload) = number.split_once("nan:0x")?;
    let infinity = if width == 32 { f32::INFINITY.to_bits().into() } else { f64::INFINITY.to_bits() as i64 };
    let sign_bit = if sign == "-" { -1 << (width - 1) } else { 0 };
    Some(sign_bit | infinity | i64::from_str_radix(payload, 16).ok()?)
}
