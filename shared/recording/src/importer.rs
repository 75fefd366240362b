//! The way in for files, folders and archives.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use chrono::{DateTime, Utc};

use crate::bundle::{self, Nesting};
use crate::contents::{Folder, Kind};
use crate::fault::{ARCHIVE_LIMIT, Fault, Problem};
use crate::file::{self, Hints, read_within_limit};
use crate::harvest::Harvest;
use crate::reading::Reading;
use crate::record::Imported;
use crate::seekable::Seekable;
use crate::seen::Seen;
use crate::{apple, strava};

/// Reads files, and collects their activities and problems.
pub struct Importer<'a> {
    pub activities: Vec<Imported>,
    pub problems: Vec<Problem>,
    /// Files of archives and large folders that hold no activity.
    pub skipped: usize,
    /// What earlier imports read, and the store still holds. Those files are not read again.
    pub seen: Seen,
    /// The activities of such files.
    pub known: usize,
    /// What a later import can be given as `seen`, once the activities are stored.
    pub outcomes: Seen,
    /// The bytes that were read from folders and archives.
    pub unpacked: u64,
    now: DateTime<Utc>,
    sport: Option<&'a str>,
    progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl<'a> Importer<'a> {
    /// `sport` is for files that name none. `progress` is told how many of how many are done.
    pub fn new(
        now: DateTime<Utc>,
        sport: Option<&'a str>,
        progress: &'a (dyn Fn(usize, usize) + Sync),
    ) -> Self {
        Self {
            activities: Vec::new(),
            problems: Vec::new(),
            skipped: 0,
            seen: Seen::new(),
            known: 0,
            outcomes: Seen::new(),
            unpacked: 0,
            now,
            sport,
            progress,
        }
    }

    /// A recording, an archive, a folder, Strava's `activities.csv` or Apple Health's `export.xml`.
    pub fn add_path(&mut self, path: &Path) {
        let name = path.display().to_string();
        self.add(&name, false, |reading| {
            if path.is_dir() {
                return bundle::folder(reading, path, Folder(path).names("")?, None);
            }
            let (file, folder) = (File::open(path)?, path.parent().unwrap_or(path));
            let own = path.file_name().and_then(|it| it.to_str());
            if file.metadata()?.len() > ARCHIVE_LIMIT {
                return Err(Fault::ArchiveTooLarge);
            }
            if Kind::is_csv(&name) {
                return bundle::folder(reading, folder, Folder(folder).names("activities/")?, own);
            }
            if Kind::of(&name) == Some(Kind::Xml) && apple::is_export(&file) {
                let mut names = Folder(folder).names(apple::ROUTES)?;
                names.extend(own.map(str::to_owned));
                return bundle::folder(reading, folder, names, None);
            }
            read_file(reading, &name, &mut BufReader::new(file))
        });
    }

    /// The same for an upload that is in memory.
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.add(name, true, |reading| {
            if !Kind::is_csv(name) {
                return read_file(reading, name, &mut Cursor::new(bytes));
            }
            let mut found = Harvest::default();
            for row in strava::rows(bytes)? {
                reading.take(&mut found, name, row.map(|row| vec![row.activity]));
            }
            Ok(found)
        });
    }

    /// One line for the files that were skipped, if any were.
    pub fn skipped_line(&self) -> Option<String> {
        let files = match self.skipped {
            0 => return None,
            1 => "1 file that holds".to_owned(),
            count => format!("{count} files that hold"),
        };
        Some(format!(
            "Skipped {files} no activity, such as daily monitoring, settings, routes or planned workouts."
        ))
    }

    /// If `read` fails, none of its activities count.
    fn add(
        &mut self,
        name: &str,
        is_upload: bool,
        read: impl FnOnce(&Reading) -> Result<Harvest, Fault>,
    ) {
        let reading = Reading {
            seen: &self.seen,
            now: self.now,
            sport: self.sport,
            progress: self.progress,
            large: Mutex::new(()),
            is_upload,
            unpacked: AtomicU64::new(0),
            activities: AtomicUsize::new(self.activities.len()),
        };
        let read = read(&reading).and_then(|found| {
            let is_empty = !found.has_activities() && found.problems.is_empty();
            if is_empty { Err(Fault::NoActivity) } else { Ok(found) }
        });
        self.unpacked += reading.unpacked.into_inner();
        match read {
            Ok(mut found) => {
                // Spares a copy of ten years.
                if self.activities.is_empty() {
                    std::mem::swap(&mut self.activities, &mut found.activities);
                }
                self.activities.extend(found.activities);
                self.problems.extend(found.problems);
                self.skipped += found.skipped;
                self.known += found.known.len();
                self.outcomes.extend(found.outcomes);
            }
            Err(fault) => self.problems.push(Problem { name: name.to_owned(), fault }),
        }
    }
}

fn read_file(reading: &Reading, name: &str, reader: &mut dyn Seekable) -> Result<Harvest, Fault> {
    let mut start = [0; 2];
    reader.rewind()?;
    let is_archive = reader.read_exact(&mut start).is_ok() && start == *b"PK";
    reader.rewind()?;
    if is_archive {
        return bundle::archive(reading, name, reader, Nesting::default());
    }
    let hints = Hints { path: name, sport: reading.sport, ..Hints::default() };
    let read = file::activities(file::unpacked(read_within_limit(reader)?)?, hints);
    let mut found = Harvest::default();
    reading.take(&mut found, name, read);
    Ok(found)
}
