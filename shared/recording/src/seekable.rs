//! Readers that can go back.

use std::io::{self, BufReader, Cursor, Read, Seek};

use crate::fault::Fault;

/// A larger archive inside another goes to a temporary file.
const MOST_IN_MEMORY: u64 = 4 << 20;

pub(crate) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// An archive's directory is at its end, and a packed stream cannot go back from there.
pub(crate) fn seekable_copy(size: u64, mut inner: impl Read) -> Result<Box<dyn Seekable>, Fault> {
    if size <= MOST_IN_MEMORY {
        let mut bytes = Vec::new();
        inner.read_to_end(&mut bytes)?;
        return Ok(Box::new(Cursor::new(bytes)));
    }
    // It will hold GPS tracks. Nobody else can open it, and it goes however the process ends.
    let mut file = tempfile::tempfile()?;
    io::copy(&mut inner, &mut file)?;
    Ok(Box::new(BufReader::new(file)))
}
