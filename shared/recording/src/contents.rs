//! The files of a folder or an archive, by name, with `/` between the parts.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::CrcReader;

use crate::fault::{ARCHIVE_LIMIT, ENTRY_LIMIT, Fault};
use crate::seekable::{Seekable, seekable_copy};

pub(crate) trait Contents: Send {
    /// With its size. The stream ends soon after that many bytes, whatever the file holds.
    fn open(&mut self, name: &str) -> Result<(u64, Box<dyn Read + '_>), Fault>;

    fn seekable(&mut self, name: &str) -> Result<Box<dyn Seekable>, Fault> {
        let (size, file) = self.open(name)?;
        seekable_copy(size, file)
    }

    /// Its size and CRC-32.
    fn fingerprint(&mut self, name: &str) -> Result<(u64, u32), Fault> {
        let (size, file) = self.open(name)?;
        let mut file = CrcReader::new(file);
        io::copy(&mut file, &mut io::sink())?;
        Ok((size, file.crc().sum()))
    }
}

pub(crate) struct Folder<'a>(pub(crate) &'a Path);

impl Contents for Folder<'_> {
    fn open(&mut self, name: &str) -> Result<(u64, Box<dyn Read + '_>), Fault> {
        let file = File::open(self.0.join(name))?;
        match file.metadata()?.len() {
            size if size > ARCHIVE_LIMIT => Err(Fault::ArchiveTooLarge),
            size => Ok((size, Box::new(file.take(size)))),
        }
    }

    fn seekable(&mut self, name: &str) -> Result<Box<dyn Seekable>, Fault> {
        Ok(Box::new(BufReader::new(File::open(self.0.join(name))?)))
    }
}

impl Folder<'_> {
    /// Those below this subfolder, if it is there. Links to folders are not followed, and hidden
    /// folders not entered.
    pub(crate) fn names(&self, below: &str) -> Result<BTreeSet<String>, Fault> {
        let (mut names, mut seen) = (BTreeSet::new(), 0);
        let mut folders = Vec::from_iter(self.0.join(below).is_dir().then(|| below.to_owned()));
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.0.join(&folder))? {
                let entry = entry?;
                let own = entry.file_name().to_string_lossy().into_owned();
                seen += 1;
                if seen > ENTRY_LIMIT {
                    return Err(Fault::TooManyFiles);
                }
                if entry.file_type()?.is_dir() && !own.starts_with('.') {
                    folders.push(format!("{folder}{own}/"));
                } else if Kind::of(&own).is_some() && entry.path().is_file() {
                    names.insert(format!("{folder}{own}"));
                }
            }
        }
        Ok(names)
    }
}

/// What a file's name says that it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Recording,
    Archive,
    /// Strava's `activities.csv`.
    Table,
    OtherTable,
    /// Garmin's list of activities.
    Summaries,
    /// Perhaps Apple Health's, whose name follows the phone's language.
    Xml,
}

impl Kind {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let name = base_name(name).to_lowercase();
        // macOS leaves a `._name` beside each file.
        if name.starts_with('.') {
            return None;
        }
        // A phone's browser adds `.xml` to a GPX or TCX file that it saves.
        let plain = name.trim_end_matches(".gz").trim_end_matches(".xml");
        let (stem, ending) = plain.rsplit_once('.').unwrap_or((plain, ""));
        // A browser names a second copy `activities (1).csv`.
        let is_table =
            || stem.strip_prefix("activities").is_some_and(|it| !it.contains(char::is_alphabetic));
        match ending {
            "fit" | "gpx" | "tcx" => Some(Self::Recording),
            "zip" => Some(Self::Archive),
            "csv" if name.ends_with(".csv") && is_table() => Some(Self::Table),
            "csv" => Some(Self::OtherTable),
            "json" if stem.contains("summarizedactivities") => Some(Self::Summaries),
            _ => name.ends_with(".xml").then_some(Self::Xml),
        }
    }

    pub(crate) fn is_csv(name: &str) -> bool {
        matches!(Self::of(name), Some(Self::Table | Self::OtherTable))
    }
}

pub(crate) fn base_name(name: &str) -> &str {
    &name[folder_of(name).len()..]
}

/// With its last `/`.
pub(crate) fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |at| at + 1)]
}

/// Whether a file of this name is one to import.
pub fn is_importable(name: &str) -> bool {
    Kind::of(name).is_some_and(|kind| !matches!(kind, Kind::Summaries | Kind::Xml))
}
