//! Zip archives. The sizes that one states are checked before memory is spent on it.

use std::io::{Read, Seek, SeekFrom};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::fault::{ENTRY_LIMIT, FILE_LIMIT, Fault};
use crate::file::read_within_limit;

/// The records that end an archive, with the longest comment, fit in this many bytes.
const TAIL: u64 = 66_000;

fn damaged(error: ZipError) -> Fault {
    Fault::Damaged(error.to_string())
}

pub(crate) fn open<R: Read + Seek>(mut reader: R) -> Result<ZipArchive<R>, Fault> {
    if stated_count(&mut reader)?.is_some_and(|count| count > ENTRY_LIMIT as u64) {
        return Err(Fault::TooManyFiles);
    }
    let archive = ZipArchive::new(reader).map_err(damaged)?;
    if archive.len() > ENTRY_LIMIT { Err(Fault::TooManyFiles) } else { Ok(archive) }
}

pub(crate) fn member<R: Read + Seek>(
    archive: &mut ZipArchive<R>,
    index: usize,
) -> Result<Vec<u8>, Fault> {
    let member = archive.by_index(index).map_err(damaged)?;
    if member.size() > FILE_LIMIT { Err(Fault::TooLarge) } else { read_within_limit(member) }
}

/// The library lists every file before it tells their number. An archive of more than 65,535 files
/// states it in its ZIP64 end record, at byte 32 (PKWARE's APPNOTE, 4.3.14).
fn stated_count(reader: &mut (impl Read + Seek)) -> Result<Option<u64>, Fault> {
    let (length, mut tail) = (reader.seek(SeekFrom::End(0))?, Vec::new());
    reader.seek(SeekFrom::Start(length.saturating_sub(TAIL)))?;
    reader.read_to_end(&mut tail)?;
    reader.rewind()?;
    // The record has 56 bytes, and its locator follows it.
    let is_record = |it: &&[u8]| it.starts_with(b"PK\x06\x06") && it.ends_with(b"PK\x06\x07");
    let record = tail.windows(60).rfind(is_record);
    Ok(record.and_then(|record| record[32..40].try_into().ok()).map(u64::from_le_bytes))
}
