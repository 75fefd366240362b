//! How documents are written.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, PrettyFormatter};

/// Two-space indent and a final line end. A whole number has no decimal point, so that 250 W read
/// as a float is still written `250`, and -0.0 is `0`.
pub fn to_bytes(document: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let formatter = WholeNumbers(PrettyFormatter::new());
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// The integer that this number is written as, if it is.
pub(crate) fn as_integer(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i64)
}

struct WholeNumbers(PrettyFormatter<'static>);

macro_rules! as_pretty {
    ($($method:ident($($first:ident)?)),+) => {$(
        fn $method<W: ?Sized + Write>(&mut self, writer: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.0.$method(writer $(, $first)?)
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

    as_pretty!(
        begin_array(),
        end_array(),
        begin_array_value(first),
        end_array_value(),
        begin_object(),
        end_object(),
        begin_object_key(first),
        begin_object_value(),
        end_object_value()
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
