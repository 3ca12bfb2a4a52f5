//! Bytes into text.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

/// Turns what has a byte-order mark into UTF-8 without one, and leaves all else as it is.
pub(crate) fn unmarked(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

pub(crate) fn unmarked_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(bytes.len());
    unmarked(bytes).read_to_end(&mut plain).expect("reading from memory cannot fail");
    plain
}

/// Bytes that are not UTF-8 become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&unmarked_bytes(bytes)).into_owned()
}

/// Someone else's text, made fit for one line of a message.
pub(crate) fn printable(text: &str) -> String {
    text.chars().take(200).map(|letter| if letter.is_control() { '?' } else { letter }).collect()
}

/// The start of some output, in quotes, with what cannot be seen spelled out.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 60;
    let start = bstr::BStr::new(&bytes[..bytes.len().min(SHOWN)]);
    format!("{start:?}{}", if bytes.len() > SHOWN { "..." } else { "" })
}

/// For XML and HTML. XML has no way to write most control characters, so they become U+FFFD.
pub(crate) fn markup(text: &str) -> String {
    let is_unwritable =
        |letter: char| (letter.is_control() && !"\n\t".contains(letter)) || "\u{fffe}\u{ffff}".contains(letter);
    quick_xml::escape::escape(text.replace(is_unwritable, "\u{fffd}")).into_owned()
}
