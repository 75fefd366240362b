//! Zip archives. The sizes that one states are checked before memory is spent on it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::contents::{Contents, Kind};
use crate::fault::{ENTRY_LIMIT, Fault};

/// The records that end an archive, with the longest comment, fit in this many bytes.
const TAIL: u64 = 66_000;
/// A larger archive inside another goes to a temporary file.
const MOST_IN_MEMORY: u64 = 4 << 20;

pub(crate) trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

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

/// An archive's directory is at its end, and a packed stream cannot go back from there.
pub(crate) fn seekable_copy(size: u64, mut inner: impl Read) -> Result<Box<dyn Seekable>, Fault> {
    if size <= MOST_IN_MEMORY {
        let mut bytes = Vec::new();
        inner.read_to_end(&mut bytes)?;
        return Ok(Box::new(Cursor::new(bytes)));
    }
    let mut file = nameless_file()?;
    io::copy(&mut inner, &mut file)?;
    Ok(Box::new(BufReader::new(file)))
}

/// It will hold GPS tracks, so nobody else can open it, and it goes however the process ends.
fn nameless_file() -> io::Result<File> {
    let name = format!("feedzone-{:016x}", RandomState::new().hash_one(std::process::id()));
    let (path, mut options) = (std::env::temp_dir().join(name), File::options());
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(&path)?;
    fs::remove_file(path)?;
    Ok(file)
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
