//! Text as people save and paste it.

use std::borrow::Cow;

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A file's text. A byte-order mark chooses UTF-8 or UTF-16 and is dropped; without one it is UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text without surrounding white space, unless nothing is left.
pub fn non_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}

/// A finite number as people type it, with a decimal point or comma. `1,200` could be either a
/// thousand times the other, and is not read.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let may_be_thousands =
        text.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0");
    let number: f64 = text.replace(',', ".").parse().ok()?;
    (number.is_finite() && !may_be_thousands).then_some(number)
}
