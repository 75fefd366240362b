//! Text as people save and paste it.

use std::borrow::Cow;

/// A file's text. A byte-order mark chooses UTF-8 or UTF-16 and is dropped; without one it is UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text without surrounding white space, unless nothing is left.
pub fn non_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}
