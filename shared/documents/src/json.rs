//! How documents are written.

use std::io::{self, Write};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

/// Two-space indent and a final line end. A whole number has no decimal point, so that 250 W read
/// as a float is still written `250`, and -0.0 is `0`.
pub fn to_bytes(document: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    to_bytes_folded(document, usize::MAX)
}

/// As `to_bytes`, but whatever lies deeper than `depth` objects and lists stays on one line.
pub fn to_bytes_folded(document: &impl Serialize, depth: usize) -> serde_json::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let formatter = WholeNumbers { depth: 0, deepest: depth, has_value: false };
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
    Some(value as i64).filter(|whole| *whole as f64 == value && value.abs() < 1e15)
}

/// Lays out as `PrettyFormatter` does, which writes each level of an indent by itself.
struct WholeNumbers {
    depth: usize,
    deepest: usize,
    /// The object or list that is open is not empty.
    has_value: bool,
}

impl WholeNumbers {
    fn open<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        (self.depth, self.has_value) = (self.depth + 1, false);
        writer.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.has_value && self.depth <= self.deepest {
            new_line(writer, true, self.depth - 1)?;
        }
        (self.depth, self.has_value) = (self.depth - 1, true);
        writer.write_all(bracket)
    }

    fn next<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.has_value = true;
        if self.depth > self.deepest {
            return CompactFormatter.begin_array_value(writer, first);
        }
        new_line(writer, first, self.depth)
    }
}

fn new_line<W: ?Sized + Write>(writer: &mut W, first: bool, depth: usize) -> io::Result<()> {
    const START: &[u8] = b",\n                ";
    let at_once = depth.min(START.len() / 2 - 1);
    writer.write_all(&START[usize::from(first)..2 + 2 * at_once])?;
    (at_once..depth).try_for_each(|_| writer.write_all(b"  "))
}

impl Formatter for WholeNumbers {
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        match as_integer(value) {
            Some(whole) => CompactFormatter.write_i64(writer, whole),
            None => CompactFormatter.write_f64(writer, value),
        }
    }

    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.next(writer, first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.next(writer, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.depth > self.deepest { b":" } else { b": " })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_layout_is_serde_jsons() {
        let deep = serde_json::json!({"a": [[], {}, [1, {"b": []}]], "c": [[[[[[[[[[1, 2]]]]]]]]]], "d": {}});
        assert_eq!(super::to_bytes(&deep).unwrap(), format!("{deep:#}\n").into_bytes());
        let folded = super::to_bytes_folded(&serde_json::json!([{"a": [1, 2]}, []]), 1).unwrap();
        assert_eq!(folded, b"[\n  {\"a\":[1,2]},\n  []\n]\n");
    }

    #[test]
    fn numbers_are_plain_json() {
        let bytes = super::to_bytes(&[250.0, -0.0, 0.1, f64::NAN, f64::INFINITY]).unwrap();
        assert_eq!(
            String::from_utf8(bytes).unwrap(),
            "[\n  250,\n  0,\n  0.1,\n  null,\n  null\n]\n"
        );
    }
}
