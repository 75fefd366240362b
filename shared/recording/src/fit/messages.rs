//! Feeds the decoder whatever a FIT file holds, also if it is chained, unclosed or damaged.

use std::ops::ControlFlow;

use rustyfit::proto::{Message, Value};
use rustyfit::{Decoder, DecoderError, DecoderEvent, StreamingIterator};

use crate::record::Damage;

/// FIT counts from the last day of 1989.
pub(super) const EPOCH: i64 = 631_065_600;
const SHORT_HEADER: usize = 12;
const CHECKSUM: usize = 2;
/// A device sets aside space for a file, and fills it with one of these.
const PADDING: [u8; 2] = [0x00, 0xff];

pub(crate) fn is_fit(bytes: &[u8]) -> bool {
    bytes.get(8..SHORT_HEADER) == Some(b".FIT")
}

/// One of the files that are chained in a FIT file, from its header on.
pub(super) struct Part<'a> {
    bytes: &'a [u8],
    /// It ends where its header says.
    is_closed: bool,
}

fn header_size(bytes: &[u8]) -> usize {
    if bytes.first() == Some(&14) { 14 } else { SHORT_HEADER }
}

fn next_header(bytes: &[u8], from: usize) -> usize {
    let starts = |at: &usize| matches!(bytes[*at], 12 | 14) && is_fit(&bytes[*at..]);
    (from..bytes.len()).find(starts).unwrap_or(bytes.len())
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    let Some(last) = bytes.last().filter(|last| PADDING.contains(last)) else { return bytes };
    let end = bytes.iter().rposition(|byte| byte != last).map_or(0, |at| at + 1);
    // A whole message may end in a few such bytes.
    if bytes.len() - end > 32 { &bytes[..end] } else { bytes }
}

pub(super) fn parts(mut rest: &[u8]) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let size = rest.get(4..8).filter(|_| is_fit(rest))?.try_into().ok()?;
        let size = u32::from_le_bytes(size) as usize;
        let end = size.saturating_add(header_size(rest) + CHECKSUM);
        let closed = rest.split_at_checked(end).filter(|(own, after)| {
            let is_padded = after.iter().all(|byte| PADDING.contains(byte));
            is_fit(after) || is_padded || (size > 0 && has_right_checksum(own))
        });
        let next = next_header(rest, if closed.is_some() { end } else { SHORT_HEADER });
        let bytes = closed.map_or_else(|| without_padding(&rest[..next]), |(own, _)| own);
        rest = &rest[next..];
        Some(Part { bytes, is_closed: closed.is_some() })
    })
}

/// CRC-16/ARC. The decoder's own check refuses the older Garmins, whose sum covers the header too.
fn has_right_checksum(part: &[u8]) -> bool {
    static TABLE: std::sync::LazyLock<[u16; 256]> = std::sync::LazyLock::new(|| {
        let shift = |sum: u16, _| (sum >> 1) ^ ((sum & 1) * 0xa001);
        std::array::from_fn(|byte| (0..8).fold(byte as u16, shift))
    });
    let table = &*TABLE;
    let add = |sum: u16, byte: &u8| (sum >> 8) ^ table[usize::from(sum as u8 ^ byte)];
    let is_right = |bytes: &[u8]| bytes.iter().fold(0, add) == 0;
    is_right(part) || part.get(header_size(part)..).is_some_and(is_right)
}

impl Part<'_> {
    /// Gives `take` each message, and whether it follows a break, after which it may be noise.
    /// Tells what was wrong with the part, unless `take` stopped early.
    pub(super) fn read(
        &self,
        mut take: impl FnMut(&Message, bool) -> ControlFlow<()>,
    ) -> Option<Damage> {
        let end = self.bytes.len() - if self.is_closed { CHECKSUM } else { 0 };
        let body = self.bytes.get(header_size(self.bytes)..end).unwrap_or_default();
        // With this header the decoder reads on until the bytes end.
        let open = [&[12, 0x20, 0, 0][..], &u32::MAX.to_le_bytes(), b".FIT", body].concat();
        let mut decoder = Box::new(Decoder::builder().checksum(false).build());
        let mut stream = decoder.stream(open.as_slice());
        let mut is_broken = false;
        while let Some(event) = stream.next() {
            match event {
                Ok(DecoderEvent::Message(message)) => {
                    take(message, is_broken).continue_value()?;
                }
                Ok(_) => {}
                Err(DecoderError::MissingMessageDefinition { .. }) => is_broken = true,
                Err(_) => break,
            }
        }
        if !self.is_closed {
            return Some(Damage::CutShort);
        }
        // Some programs write no checksum.
        let is_intact = self.bytes.ends_with(&[0, 0]) || has_right_checksum(self.bytes);
        (is_broken || !is_intact).then_some(Damage::Corrupt)
    }
}

/// Each type's largest value stands for "none".
pub(super) fn number_in(value: &Value) -> Option<f64> {
    match *value {
        Value::Uint8(value) if value != u8::MAX => Some(value.into()),
        Value::Uint16(value) if value != u16::MAX => Some(value.into()),
        Value::Uint32(value) if value != u32::MAX => Some(value.into()),
        Value::Int8(value) if value != i8::MAX => Some(value.into()),
        Value::Int16(value) if value != i16::MAX => Some(value.into()),
        Value::Int32(value) if value != i32::MAX => Some(value.into()),
        Value::Float32(value) if value.is_finite() => Some(value.into()),
        Value::Float64(value) if value.is_finite() => Some(value),
        _ => None,
    }
}

pub(super) fn value(message: &Message, field: u8) -> Option<&Value> {
    Some(&message.fields.iter().find(|each| each.num == field)?.value)
}

pub(super) fn number(message: &Message, field: u8) -> Option<f64> {
    number_in(value(message, field)?)
}

/// A field of bytes as the 12-bit numbers that it packs. The decoder leaves such fields as they are.
pub(super) fn twelve_bits(message: &Message, field: u8) -> Option<Vec<u32>> {
    let Value::ArrayUint8(bytes) = value(message, field)? else { return None };
    let pairs = bytes.as_chunks().0.iter().map(|&[a, b, c]| u32::from_le_bytes([a, b, c, 0]));
    bytes
        .iter()
        .any(|byte| *byte != u8::MAX)
        .then(|| pairs.flat_map(|it| [it & 0xfff, it >> 12]).collect())
}

/// The count that follows `last` and ends in these 12 bits.
pub(super) fn counted_on(last: u32, bits: u32) -> u32 {
    last.wrapping_add(bits.wrapping_sub(last) & 0xfff)
}

/// In seconds since 1970.
pub(super) fn time(message: &Message, field: u8) -> Option<i64> {
    number(message, field).map(|seconds| seconds as i64 + EPOCH)
}

/// A smaller time counts from when the device was switched on.
pub(super) fn is_dated(time: i64) -> bool {
    time >= EPOCH + 0x1000_0000
}
