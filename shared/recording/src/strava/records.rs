//! A table's rows, one in memory at a time, and none past the limits.

use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::fault::{COLUMN_LIMIT, Fault, ROW_LIMIT};

pub(super) struct Records<'a> {
    reader: Reader<Take<&'a [u8]>>,
    text: &'a str,
    record: StringRecord,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let reader = builder.from_reader(text.as_bytes().take(ROW_LIMIT));
        Self { reader, text, record: StringRecord::new() }
    }

    /// The next row with its line. A reader holds 8 bytes for each cell, so it is cut off at the
    /// limit, and cannot go on after that.
    pub(super) fn read(&mut self) -> Result<Option<(u64, &StringRecord)>, Fault> {
        let line = self.line();
        self.reader.get_mut().set_limit(ROW_LIMIT);
        let found = self.reader.read_record(&mut self.record).unwrap_or(false);
        if self.reader.get_ref().limit() == 0 {
            return Err(Fault::RowTooLong(line));
        }
        // A spreadsheet may pad a row with empty cells.
        if self.record.iter().skip(COLUMN_LIMIT).any(|cell| !cell.is_empty()) {
            return Err(Fault::RowTooLong(line));
        }
        self.record.truncate(COLUMN_LIMIT);
        Ok(found.then_some((line, &self.record)))
    }

    /// The reader's position lies before the line ends that it has still to pass.
    fn line(&self) -> u64 {
        let position = self.reader.position();
        let rest = self.text.as_bytes().get(position.byte() as usize..).unwrap_or_default();
        let ends = rest.iter().take(ROW_LIMIT as usize).take_while(|byte| b"\r\n".contains(byte));
        position.line() + ends.filter(|byte| **byte == b'\n').count() as u64
    }
}
