//! Zip archives. The sizes that one states are checked before memory is spent on it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Seek, SeekFrom};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::contents::{Contents, Kind};
use crate::fault::{ENTRY_LIMIT, Fault};
use crate::seekable::Seekable;

/// The records that end an archive, with the longest comment, fit in this many bytes.
const TAIL: u64 = 66_000;

pub(crate) struct Archive<'a> {
    zip: ZipArchive<&'a mut dyn Seekable>,
    places: BTreeMap<String, usize>,
}

fn damaged(error: ZipError) -> Fault {
    Fault::Damaged(error.to_string())
}

impl<'a> Archive<'a> {
    pub(crate) fn new(mut reader: &'a mut dyn Seekable) -> Result<Self, Fault> {
        if stated_count(&mut reader)?.is_some_and(|count| count > ENTRY_LIMIT as u64) {
            return Err(Fault::TooManyFiles);
        }
        let zip = ZipArchive::new(reader).map_err(damaged)?;
        if zip.len() > ENTRY_LIMIT {
            return Err(Fault::TooManyFiles);
        }
        // Archives that were made on Windows may have its separator.
        let places = (0..zip.len())
            .filter_map(|at| Some((zip.name_for_index(at)?.replace('\\', "/"), at)))
            .filter(|(name, _)| Kind::of(name).is_some())
            .collect();
        Ok(Self { zip, places })
    }

    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.places.keys().cloned().collect()
    }

    pub(crate) fn stated_size(&self) -> u128 {
        self.zip.decompressed_size().unwrap_or_default()
    }

    fn place(&self, name: &str) -> Result<usize, Fault> {
        self.places.get(name).copied().ok_or(Fault::Missing)
    }
}

impl Contents for Archive<'_> {
    fn open(&mut self, name: &str) -> Result<(u64, Box<dyn Read + '_>), Fault> {
        let member = self.zip.by_index(self.place(name)?).map_err(damaged)?;
        let size = member.size();
        // The checksum is compared by the read that finds the end.
        Ok((size, Box::new(member.take(size.saturating_add(1)))))
    }

    fn fingerprint(&mut self, name: &str) -> Result<(u64, u32), Fault> {
        let member = self.zip.by_index_raw(self.place(name)?).map_err(damaged)?;
        Ok((member.size(), member.crc32()))
    }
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
