//! Keeps large zeroed arrays from costing the compiler their size.
//!
//! A wasm object file spells out zeroed data byte by byte, so a global table of 800 MB would take clang that much
//! memory and disk, though the linker never reads it. Such arrays are shrunk in the assembly and moved to its end,
//! where no relocation follows them. They get their size back in the object, as holes in a sparse file.

use crate::model::pattern::byte_pattern;
use crate::model::units::Bytes;
use regex::bytes::{Captures, Regex};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;
use wasm_encoder::{Encode, SectionId};
use wasmparser::{Parser, Payload};

const LARGE: Bytes = Bytes::mib(1);
/// Active in memory 0, at `i64.const 0`. The linker chooses the real address.
const SEGMENT_HEADER: [u8; 4] = [0, 0x42, 0, 0x0b];
const EMPTY_CUSTOM_SECTION: [u8; 3] = [0, 1, 0];
const SMALLEST_HOST_PAGE: u64 = 4096;

static ARRAY: LazyLock<Regex> = LazyLock::new(|| {
    byte_pattern(
        r"(?m)^(\t\.section\t\.bss\..*\n(?:\t\.(?:globl|weak|hidden|p2align)\t.*\n)*\S+:.*\n)\t\.skip\t(\d+)\n",
    )
});

/// The assembly with each large array cut to one byte, and their real sizes.
pub(super) fn shrink(assembly: &[u8]) -> (Vec<u8>, Vec<u64>) {
    let mut moved = Vec::new();
    let mut sizes = Vec::new();
    let mut shrunk = ARRAY
        .replace_all(assembly, |array: &Captures<'_>| match String::from_utf8_lossy(&array[2]).parse::<u64>() {
            Ok(size) if size >= LARGE.0 => {
                moved.extend([&array[1], b"\t.skip\t1\n"].concat());
                sizes.push(size);
                Vec::new()
            }
            _ => array[0].to_vec(),
        })
        .into_owned();
    shrunk.extend(moved);
    (shrunk, sizes)
}

/// Gives the object's last data segments these sizes.
pub(super) fn restore(path: &Path, sizes: &[u64]) -> io::Result<()> {
    if sizes.is_empty() {
        return Ok(());
    }
    let object = std::fs::read(path)?;
    let mut header_start = 0;
    let mut found = None;
    for payload in Parser::new(0).parse_all(&object).map_while(Result::ok) {
        if let Payload::DataSection(section) = &payload {
            let first = (section.count() as usize).checked_sub(sizes.len());
            let first = first.and_then(|first| section.clone().into_iter().nth(first)?.ok());
            found = first.map(|first| (section.range(), first.range.start));
            break;
        }
        header_start = payload.as_section().map_or(header_start, |(_, range)| range.end);
    }
    let (section, first_large) = found.ok_or_else(|| io::Error::other("its zeroed arrays are missing"))?;
    let headers: Vec<_> = sizes.iter().map(|size| encoded(&SEGMENT_HEADER, *size)).collect();
    let large: u64 = headers.iter().zip(sizes).map(|(header, &size)| header.len() as u64 + size).sum();
    let length = (first_large - section.start) as u64 + large;

    let mut file = File::create(path)?;
    file.write_all(&object[..header_start])?;
    file.write_all(&encoded(&[SectionId::Data as u8], length))?;
    file.write_all(&object[section.start..first_large])?;
    for (header, &size) in headers.iter().zip(sizes) {
        file.write_all(header)?;
        file.seek(SeekFrom::Current(size as i64))?;
    }
    file.write_all(&object[section.end..])?;
    // LLVM maps a file only if it ends inside a page, and would otherwise read all of it.
    if file.stream_position()? % SMALLEST_HOST_PAGE == 0 {
        file.write_all(&EMPTY_CUSTOM_SECTION)?;
    }
    Ok(())
}

fn encoded(prefix: &[u8], number: u64) -> Vec<u8> {
    let mut bytes = prefix.to_vec();
    number.encode(&mut bytes);
    bytes
}
