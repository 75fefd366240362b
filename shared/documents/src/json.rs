//! How documents are written.

use std::io::{self, Write};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, PrettyFormatter};

/// Two-space indent and a final line end. A whole number has no decimal point, so that 250 W read
/// as a float is still written `250`, and -0.0 is `0`.
pub fn to_bytes(document: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    to_bytes_folded(document, usize::MAX)
}

/// As `to_bytes`, but whatever lies deeper than `depth` objects and lists stays on one line.
pub fn to_bytes_folded(document: &impl Serialize, depth: usize) -> serde_json::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let formatter = WholeNumbers { pretty: PrettyFormatter::new(), depth: 0, deepest: depth };
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Of the document as it is written.
pub fn schema<T: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>()
}

/// The integer that this number is written as, if it is.
pub(crate) fn as_integer(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i64)
}

struct WholeNumbers {
    pretty: PrettyFormatter<'static>,
    depth: usize,
    deepest: usize,
}

/// Each method says how many levels it opens, and how many it closes.
macro_rules! by_depth {
    ($($method:ident($($first:ident)?) $opens:literal $closes:literal),+) => {$(
        fn $method<W: ?Sized + Write>(&mut self, writer: &mut W $(, $first: bool)?) -> io::Result<()> {
            let is_folded = self.depth + $opens > self.deepest;
            self.depth = self.depth + $opens - $closes;
            if is_folded {
                CompactFormatter.$method(writer $(, $first)?)
            } else {
                self.pretty.$method(writer $(, $first)?)
            }
        }
    )+};
}

impl Formatter for WholeNumbers {
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        match as_integer(value) {
            Some(whole) => CompactFormatter.write_i64(writer, whole),
            None => CompactFormatter.write_f64(writer, value),
        }
    }

    by_depth!(
        begin_array() 1 0,
        end_array() 0 1,
        begin_array_value(first) 0 0,
        end_array_value() 0 0,
        begin_object() 1 0,
        end_object() 0 1,
        begin_object_key(first) 0 0,
        begin_object_value() 0 0,
        end_object_value() 0 0
    );
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_plain_json() {
        let bytes = super::to_bytes(&[250.0, -0.0, 0.1, f64::NAN, f64::INFINITY]).unwrap();
        assert_eq!(
            String::from_utf8(bytes).unwrap(),
            "[\n  250,\n  0,\n  0.1,\n  null,\n  null\n]\n"
        );
    }
}
