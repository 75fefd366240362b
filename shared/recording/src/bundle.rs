//! Files, folders and zip archives. One recording is in memory at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use chrono::{DateTime, Datelike, TimeDelta, Utc};

use crate::fault::{
    ACTIVITY_LIMIT, ARCHIVE_LIMIT, ENTRY_LIMIT, FILE_LIMIT, Fault, Problem, TABLE_LIMIT,
    UPLOAD_UNPACKED_LIMIT,
};
use crate::file::{self, Hints, read_within_limit};
use crate::record::Imported;
use crate::{archive, strava};

/// A device without a clock starts in 1989, and GPS weeks rolled over in 1999.
const FIRST_YEAR: i32 = 2000;

fn base_name(name: &str) -> String {
    name.rsplit('/').next().unwrap_or(name).to_lowercase()
}

fn has_kind(name: &str, kinds: &[&str]) -> bool {
    let name = base_name(name);
    // A phone's browser adds `.xml` to a GPX or TCX file that it saves.
    let kind = name.trim_end_matches(".gz").trim_end_matches(".xml").rsplit_once('.');
    // macOS leaves a `._name` beside each file.
    !name.starts_with('.') && kind.is_some_and(|(_, kind)| kinds.contains(&kind))
}

/// `activities.csv`, also as a browser names a second copy: `activities (1).csv`.
fn is_table(name: &str) -> bool {
    let name = base_name(name);
    let copy = name.strip_prefix("activities").and_then(|rest| rest.strip_suffix(".csv"));
    copy.is_some_and(|copy| !copy.contains(char::is_alphabetic))
}

/// The athlete may have unpacked a row's file.
fn names_of(file: &str) -> [&str; 2] {
    [file, file.trim_end_matches(".gz")]
}

fn is_recording(name: &str) -> bool {
    has_kind(name, &["fit", "gpx", "tcx"])
}

/// Whether a file of this name is one to import.
pub fn is_importable(name: &str) -> bool {
    is_recording(name) || has_kind(name, &["zip", "csv"])
}

/// Files by name, with `/` between the parts.
struct Bundle<'a> {
    /// What goes before a name in a message.
    label: String,
    names: BTreeSet<String>,
    read: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Fault>,
    unpacked: u64,
}

impl Bundle<'_> {
    fn activities(&mut self, known: Hints) -> Result<Vec<Imported>, Fault> {
        let bytes = (self.read)(known.path).and_then(file::unpacked);
        self.unpacked += match &bytes {
            Ok(bytes) => bytes.len() as u64,
            Err(Fault::TooLarge) => FILE_LIMIT,
            Err(_) => 0,
        };
        file::activities(bytes?, known)
    }
}

/// Reads files, and collects their activities and problems.
pub struct Importer<'a> {
    pub activities: Vec<Imported>,
    pub problems: Vec<Problem>,
    now: DateTime<Utc>,
    is_upload: bool,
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
            now,
            is_upload: false,
            sport,
            progress,
        }
    }

    /// A recording, an archive, a folder, or an export's `activities.csv`.
    pub fn add_path(&mut self, path: &Path) {
        let name = path.display().to_string();
        self.all_or_nothing(&name, |importer| {
            if path.is_dir() {
                let mut names = BTreeSet::new();
                list(path, "", &mut names)?;
                return importer.folder(path, names, None);
            }
            if has_kind(&name, &["csv"]) {
                let (folder, mut names) = (path.parent().unwrap_or(path), BTreeSet::new());
                if folder.join("activities").is_dir() {
                    list(folder, "activities/", &mut names)?;
                }
                return importer.folder(folder, names, path.file_name().and_then(|it| it.to_str()));
            }
            let file = File::open(path)?;
            if file.metadata()?.len() > ARCHIVE_LIMIT {
                return Err(Fault::ArchiveTooLarge);
            }
            importer.file(&name, BufReader::new(file))
        });
    }

    /// The same for an upload that is in memory.
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.is_upload = true;
        self.all_or_nothing(name, |importer| {
            if !has_kind(name, &["csv"]) {
                return importer.file(name, Cursor::new(bytes));
            }
            for row in strava::rows(bytes)? {
                importer.take(name, row.map(|row| vec![row.activity]));
            }
            Ok(())
        });
    }

    /// Rolls back the activities that `read` added, if it then fails.
    fn all_or_nothing(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        let before = self.activities.len();
        if let Err(fault) = read(self) {
            self.activities.truncate(before);
            self.take(name, Err(fault));
        }
    }

    fn check_unpacked(&self, bytes: u128) -> Result<(), Fault> {
        if self.is_upload && bytes > UPLOAD_UNPACKED_LIMIT.into() {
            return Err(Fault::UploadTooLarge);
        }
        if bytes > ARCHIVE_LIMIT.into() { Err(Fault::ArchiveTooLarge) } else { Ok(()) }
    }

    fn take(&mut self, name: &str, found: Result<Vec<Imported>, Fault>) {
        match found.and_then(|found| self.dated(found)) {
            Ok(found) => self.activities.extend(found),
            Err(fault) => self.problems.push(Problem { name: name.to_owned(), fault }),
        }
    }

    fn dated(&self, found: Vec<Imported>) -> Result<Vec<Imported>, Fault> {
        let is_wrong = |it: &&Imported| {
            it.start > self.now + TimeDelta::days(1)
                || (it.recording.is_some() && it.start.year() < FIRST_YEAR)
        };
        match found.iter().find(is_wrong) {
            Some(wrong) => Err(Fault::WrongClock(wrong.start.date_naive())),
            None => Ok(found),
        }
    }

    fn file(&mut self, name: &str, mut reader: impl Read + Seek) -> Result<(), Fault> {
        let mut start = Vec::new();
        reader.by_ref().take(2).read_to_end(&mut start)?;
        reader.rewind()?;
        if start != b"PK" {
            let known = Hints { path: name, sport: self.sport, row: None };
            let found = file::activities(file::unpacked(read_within_limit(reader)?)?, known);
            self.take(name, found);
            return Ok(());
        }
        let mut archive = archive::open(reader)?;
        self.check_unpacked(archive.decompressed_size().unwrap_or_default())?;
        // Archives that were made on Windows may have its separator.
        let places: BTreeMap<String, usize> = (0..archive.len())
            .filter_map(|at| Some((archive.name_for_index(at)?.replace('\\', "/"), at)))
            .filter(|(name, _)| is_importable(name))
            .collect();
        let names = places.keys().cloned().collect();
        let read = &mut |name: &str| {
            let at = places.get(name).ok_or(Fault::Missing)?;
            archive::member(&mut archive, *at)
        };
        let mut bundle = Bundle { label: format!("{name}/"), names, read, unpacked: 0 };
        for inner in self.bundle(&mut bundle, None)? {
            self.take(&format!("{name}/{inner}"), Err(Fault::Nested));
        }
        Ok(())
    }

    fn folder(
        &mut self,
        root: &Path,
        names: BTreeSet<String>,
        table: Option<&str>,
    ) -> Result<(), Fault> {
        let read = &mut |name: &str| read_within_limit(File::open(root.join(name))?);
        let label = root.join("").display().to_string();
        for archive in self.bundle(&mut Bundle { label, names, read, unpacked: 0 }, table)? {
            self.add_path(&root.join(archive));
        }
        Ok(())
    }

    /// Gives the names of the archives inside.
    fn bundle(&mut self, bundle: &mut Bundle, table: Option<&str>) -> Result<Vec<String>, Fault> {
        let found = bundle.names.iter().filter(|name| is_table(name)).cloned();
        let mut tables: Vec<String> = found.chain(table.map(str::to_owned)).collect();
        // A browser's later copy has the longer name.
        tables.sort_by_key(String::len);
        let (mut loose, mut rows) = (bundle.names.clone(), Vec::new());
        loose.retain(|name| !has_kind(name, &["csv"]));
        if tables.is_empty() && loose.is_empty() {
            return Err(Fault::NothingInside);
        }
        if tables.len() > TABLE_LIMIT {
            return Err(Fault::TooManyTables);
        }
        for table in tables {
            let root = &table[..table.rfind('/').map_or(0, |at| at + 1)];
            let recordings = format!("{root}activities/");
            // An export's other folders hold routes, which were never ridden.
            if loose.iter().any(|name| name.starts_with(&recordings)) {
                loose.retain(|name| {
                    name.starts_with(&recordings)
                        || name.strip_prefix(root).is_none_or(|rest| !rest.contains('/'))
                });
            }
            let read = (bundle.read)(&table).and_then(|bytes| strava::rows(&bytes));
            let table = format!("{}{table}", bundle.label);
            for row in read.unwrap_or_else(|fault| vec![Err(fault)]) {
                match row {
                    Ok(row) => {
                        let file = row.file.map(|name| format!("{root}{name}"));
                        rows.push((table.clone(), file, row.activity));
                    }
                    Err(fault) => self.take(&table, Err(fault)),
                }
            }
            keep_the_last_copy(&mut rows);
            if rows.len() > ACTIVITY_LIMIT {
                return Err(Fault::TooManyActivities);
            }
        }
        for name in rows.iter().filter_map(|(_, file, _)| file.as_deref()).flat_map(names_of) {
            loose.remove(name);
        }
        let (loose, archives): (Vec<_>, Vec<_>) =
            loose.into_iter().partition(|it| is_recording(it));
        let total = rows.len() + loose.len();
        if self.activities.len() + total > ACTIVITY_LIMIT {
            return Err(Fault::TooManyActivities);
        }
        let rows = rows.into_iter().map(|(table, file, row)| (file, Some((table, row))));
        for (done, (file, row)) in
            rows.chain(loose.into_iter().map(|it| (Some(it), None))).enumerate()
        {
            (self.progress)(done, total);
            self.entry(bundle, file, row);
            self.check_unpacked(bundle.unpacked.into())?;
            if self.activities.len() > ACTIVITY_LIMIT {
                return Err(Fault::TooManyActivities);
            }
        }
        Ok(archives)
    }

    /// A file, a row of the table, or both. Only a name that is listed is ever opened.
    fn entry(
        &mut self,
        bundle: &mut Bundle,
        file: Option<String>,
        row: Option<(String, Imported)>,
    ) {
        let known = Hints { path: "", sport: self.sport, row: row.as_ref().map(|(_, row)| row) };
        let mut found = Vec::new();
        if let Some(name) = file {
            let listed = names_of(&name).into_iter().find(|name| bundle.names.contains(*name));
            let read = listed
                .ok_or(Fault::Missing)
                .and_then(|path| bundle.activities(Hints { path, ..known }));
            match read.and_then(|read| self.dated(read)) {
                Ok(read) => found = read,
                Err(fault) => self.take(&format!("{}{name}", bundle.label), Err(fault)),
            }
        }
        let Some((table, row)) = row else { return self.activities.extend(found) };
        match found.iter_mut().min_by_key(|it| (it.start - row.start).abs()) {
            Some(own) => {
                *own = own.with_row(&row);
                self.activities.extend(found);
            }
            None => self.take(&table, Ok(vec![row])),
        }
    }
}

/// Drops all but the last copy of a row that several tables list with the same file. An element
/// is a table's name, a file's name and a row.
fn keep_the_last_copy(rows: &mut Vec<(String, Option<String>, Imported)>) {
    let key = |(_, file, row): &(_, Option<String>, Imported)| {
        Some((row.strava_id.clone()?, row.start.date_naive(), file.clone()))
    };
    let last: BTreeMap<_, String> =
        rows.iter().filter_map(|row| Some((key(row)?, row.0.clone()))).collect();
    rows.retain(|row| key(row).is_none_or(|key| last.get(&key) == Some(&row.0)));
}

/// Links to folders are not followed, and hidden folders not entered.
fn list(root: &Path, below: &str, names: &mut BTreeSet<String>) -> Result<(), Fault> {
    let (mut folders, mut seen) = (vec![below.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            let own = entry.file_name().to_string_lossy().into_owned();
            seen += 1;
            if seen > ENTRY_LIMIT {
                return Err(Fault::TooManyFiles);
            }
            if entry.file_type()?.is_dir() && !own.starts_with('.') {
                folders.push(format!("{folder}{own}/"));
            } else if is_importable(&own) && entry.path().is_file() {
                names.insert(format!("{folder}{own}"));
            }
        }
    }
    Ok(())
}
