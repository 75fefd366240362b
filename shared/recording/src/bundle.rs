//! A folder or a zip archive, which may be an export of Strava, Garmin or Apple Health. Each core
//! has one recording in memory at a time.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::archive::Archive;
use crate::contents::{Contents, Folder, Kind, folder_of};
use crate::fault::{FILE_LIMIT, Fault, TABLE_LIMIT};
use crate::file::{self, Hints, read_within_limit};
use crate::harvest::Harvest;
use crate::reading::Reading;
use crate::record::Imported;
use crate::seekable::Seekable;
use crate::strava::{self, Row};
use crate::{apple, garmin_export, parallel, seen, tracks};

/// Garmin's export is an archive of archives.
const DEEPEST: usize = 2;
/// In a folder of no more recordings, each that holds no activity is named.
const FEW: usize = 20;
/// Only one recording of more bytes is read at a time.
const LARGE: usize = 8 << 20;
/// The bytes that even an empty file counts as, so that the limits on size also bound their number.
const LEAST_SIZE: u64 = 1 << 10;

#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    /// The archives that are open.
    depth: usize,
    /// Garmin's summaries will add to the recordings.
    has_summaries: bool,
}

struct Bundle<'a> {
    reading: &'a Reading<'a>,
    /// What goes before a name in a message.
    label: String,
    names: BTreeSet<String>,
    contents: Mutex<Box<dyn Contents + 'a>>,
    nesting: Nesting,
}

pub(crate) fn folder(
    reading: &Reading,
    root: &Path,
    names: BTreeSet<String>,
    table: Option<&str>,
) -> Result<Harvest, Fault> {
    let label = root.join("").display().to_string();
    let contents = Mutex::new(Box::new(Folder(root)) as _);
    Bundle { reading, label, names, contents, nesting: Nesting::default() }.read(table)
}

pub(crate) fn archive(
    reading: &Reading,
    name: &str,
    reader: &mut dyn Seekable,
    outer: Nesting,
) -> Result<Harvest, Fault> {
    let mut archive = Archive::new(reader)?;
    reading.check_size(archive.stated_size())?;
    let (names, label) = (archive.names(), format!("{name}/"));
    let listing: Vec<_> = names.iter().map(|name| (name, archive.fingerprint(name).ok())).collect();
    let key = seen::key((listing, reading.sport, outer.has_summaries));
    Harvest::once(reading.seen, Some(key), &label, || {
        let nesting = Nesting { depth: outer.depth + 1, ..outer };
        let contents = Mutex::new(Box::new(archive) as _);
        Bundle { reading, label: label.clone(), names, contents, nesting }.read(None)
    })
}

/// The athlete may have unpacked a row's file.
fn names_of(file: &str) -> [&str; 2] {
    [file, file.trim_end_matches(".gz")]
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Bundle<'_> {
    fn named(&self, kind: Kind) -> Vec<&str> {
        self.names.iter().map(String::as_str).filter(|name| Kind::of(name) == Some(kind)).collect()
    }

    fn read(mut self, table: Option<&str>) -> Result<Harvest, Fault> {
        self.nesting.has_summaries |= !self.named(Kind::Summaries).is_empty();
        let (mut tables, mut exports) = (self.named(Kind::Table), self.named(Kind::Xml));
        tables.extend(table);
        exports.retain(|name| {
            locked(&self.contents).open(name).is_ok_and(|it| apple::is_export(it.1))
        });
        let mut loose: BTreeSet<&str> = self.named(Kind::Recording).into_iter().collect();
        loose.extend(self.named(Kind::Archive));
        let summaries = self.named(Kind::Summaries);
        if tables.len() + exports.len() + loose.len() + summaries.len() == 0 {
            return Err(Fault::NothingInside);
        }
        let mut found = Harvest::default();
        let rows = self.rows(tables, &mut loose, &mut found)?;
        for export in exports {
            let routes = format!("{}{}", folder_of(export), apple::ROUTES);
            let count = loose.len();
            loose.retain(|name| !name.starts_with(&routes));
            let read = self.once(export, count - loose.len(), || self.workouts(export));
            self.add_part(&mut found, export, read)?;
        }
        let (archives, loose): (Vec<_>, Vec<_>) =
            loose.into_iter().partition(|name| Kind::of(name) == Some(Kind::Archive));
        let sums_up = self.nesting.depth > 0 || self.nesting.has_summaries || loose.len() > FEW;
        let rows = rows
            .iter()
            .map(|(table, row)| (row.file.as_deref(), Some((table.as_str(), &row.activity))));
        let entries: Vec<_> =
            rows.chain(loose.into_iter().map(|name| (Some(name), None))).collect();
        let read = parallel::map(&entries, self.reading.progress, |(file, row)| {
            let found = self.entry(*file, *row)?;
            self.reading.check(0)?;
            let is_other = |fault: &Fault| matches!(fault, Fault::NoActivity | Fault::Empty);
            let is_skipped =
                sums_up && row.is_none() && found.problems.iter().any(|it| is_other(&it.fault));
            Ok::<_, Fault>((!is_skipped).then(|| Box::new(found)))
        })?;
        found.activities.reserve_exact(read.iter().flatten().map(|it| it.activities.len()).sum());
        for part in read {
            found.add(part.map_or(Harvest { skipped: 1, ..Harvest::default() }, |part| *part));
        }
        for name in archives {
            match self.inner_archive(name) {
                Err(Fault::NothingInside) if sums_up => found.skipped += 1,
                read => self.add_part(&mut found, name, read)?,
            }
        }
        self.add_summaries(summaries, &mut found)?;
        Ok(found)
    }

    /// A part that fails costs only itself, unless the whole is then past a limit.
    fn add_part(
        &self,
        found: &mut Harvest,
        name: &str,
        read: Result<Harvest, Fault>,
    ) -> Result<(), Fault> {
        match read {
            Ok(part) => found.add(part),
            Err(fault) => found.fault(format!("{}{name}", self.label), fault),
        }
        self.reading.check(0)
    }

    /// Reads a file unless an earlier import did, with the same `circumstances`.
    fn once(
        &self,
        name: &str,
        circumstances: impl std::hash::Hash,
        read: impl FnOnce() -> Result<Harvest, Fault>,
    ) -> Result<Harvest, Fault> {
        let fingerprint = locked(&self.contents).fingerprint(name).ok();
        let hints = (self.reading.sport, self.nesting.has_summaries);
        let key = fingerprint.map(|it| seen::key((name, it, hints, circumstances)));
        Harvest::once(self.reading.seen, key, &self.label, read)
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>, Fault> {
        let packed = match locked(&self.contents).open(name)? {
            (size, _) if size > FILE_LIMIT => Err(Fault::TooLarge),
            (_, file) => read_within_limit(file),
        };
        let bytes = packed.and_then(file::unpacked);
        self.reading.count_unpacked(match &bytes {
            Ok(bytes) => LEAST_SIZE.max(bytes.len() as u64),
            Err(Fault::TooLarge) => FILE_LIMIT,
            Err(_) => LEAST_SIZE,
        });
        bytes
    }

    fn with_bytes<T>(
        &self,
        name: &str,
        read: impl FnOnce(Vec<u8>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let bytes = self.bytes(name)?;
        let _alone = (bytes.len() > LARGE).then(|| locked(&self.reading.large));
        read(bytes)
    }

    /// Strava's rows, each with its table's name. Their files are taken out of `loose`.
    fn rows(
        &self,
        mut tables: Vec<&str>,
        loose: &mut BTreeSet<&str>,
        found: &mut Harvest,
    ) -> Result<Vec<(String, Row)>, Fault> {
        if tables.len() > TABLE_LIMIT {
            return Err(Fault::TooManyTables);
        }
        // A browser's later copy has the longer name.
        tables.sort_by_key(|name| name.len());
        let mut rows = Vec::new();
        for table in tables {
            let root = folder_of(table);
            let recordings = format!("{root}activities/");
            // An export's other folders hold routes, which were never ridden.
            if loose.iter().any(|name| name.starts_with(&recordings)) {
                loose.retain(|name| {
                    name.starts_with(&recordings)
                        || name.strip_prefix(root).is_none_or(|rest| !rest.contains('/'))
                });
            }
            let read = self.bytes(table).and_then(|bytes| strava::rows(&bytes));
            let table = format!("{}{table}", self.label);
            for row in read.unwrap_or_else(|fault| vec![Err(fault)]) {
                match row {
                    Ok(Row { file, activity }) => {
                        let file = file.map(|name| format!("{root}{name}"));
                        rows.push((table.clone(), Row { file, activity }));
                    }
                    Err(fault) => found.fault(table.clone(), fault),
                }
            }
            strava::keep_the_last_copy(&mut rows);
            self.reading.check(rows.len())?;
        }
        for name in rows.iter().filter_map(|(_, row)| row.file.as_deref()).flat_map(names_of) {
            loose.remove(name);
        }
        Ok(rows)
    }

    /// A file, a row of a table, or both. Only a name that is listed is ever opened.
    fn entry(&self, file: Option<&str>, row: Option<(&str, &Imported)>) -> Result<Harvest, Fault> {
        let listed =
            file.and_then(|file| names_of(file).into_iter().find(|it| self.names.contains(*it)));
        let read = || {
            let (mut found, name) =
                (Harvest::default(), format!("{}{}", self.label, file.unwrap_or_default()));
            if file.is_some() {
                let read = listed
                    .ok_or(Fault::Missing)
                    .and_then(|it| self.recorded(it, row.map(|it| it.1)));
                self.reading.take(&mut found, &name, read);
            }
            if let Some((table, row)) = row {
                match found.activities.iter_mut().min_by_key(|it| (it.start - row.start).abs()) {
                    Some(own) => *own = own.with_row(row),
                    None => self.reading.take(&mut found, table, Ok(vec![row.clone()])),
                }
            }
            found.activities.shrink_to_fit();
            Ok(found)
        };
        match listed {
            Some(name) => self.once(name, row.and_then(|it| serde_json::to_vec(it.1).ok()), read),
            None => read(),
        }
    }

    fn recorded(&self, path: &str, row: Option<&Imported>) -> Result<Vec<Imported>, Fault> {
        // A sport that has no translation says nothing about the file.
        let told = row.map(|row| Imported {
            sport: row.sport.clone().filter(|_| row.sport_is_guessed.is_none()),
            ..row.clone()
        });
        let hints = Hints { path, sport: self.reading.sport, row: told.as_ref() };
        self.with_bytes(path, |bytes| file::activities(bytes, hints))
    }

    fn inner_archive(&self, name: &str) -> Result<Harvest, Fault> {
        let read = || {
            let (size, mut reader) = {
                let mut contents = locked(&self.contents);
                let size = contents.open(name)?.0;
                (size, contents.seekable(name)?)
            };
            self.reading.count_unpacked(if self.nesting.depth > 0 {
                size.max(LEAST_SIZE)
            } else {
                0
            });
            archive(self.reading, &format!("{}{name}", self.label), &mut reader, self.nesting)
        };
        match self.nesting.depth {
            // Its own directory tells sooner whether it was read before.
            0 => read(),
            DEEPEST.. => Err(Fault::Nested),
            _ => self.once(name, (), read),
        }
    }

    fn add_summaries(&self, names: Vec<&str>, found: &mut Harvest) -> Result<(), Fault> {
        let mut summaries = Vec::new();
        for name in names {
            let read = self.bytes(name).and_then(|bytes| garmin_export::summaries(&bytes));
            for summary in read.unwrap_or_else(|fault| vec![Err(fault)]) {
                match summary.and_then(|summary| self.reading.dated(vec![summary])) {
                    Ok(summary) => summaries.extend(summary),
                    Err(fault) => found.fault(format!("{}{name}", self.label), fault),
                }
            }
            if summaries.len() > crate::fault::ACTIVITY_LIMIT {
                return Err(Fault::TooManyActivities);
            }
            self.reading.check(0)?;
        }
        let typed_in = garmin_export::join(summaries, &mut found.activities, &found.known);
        self.reading.take(found, &self.label, Ok(typed_in));
        self.reading.check(0)
    }

    /// Those of Apple Health. A route that cannot be read costs only the route.
    fn workouts(&self, name: &str) -> Result<Harvest, Fault> {
        let export = {
            let mut contents = locked(&self.contents);
            let (size, file) = contents.open(name)?;
            self.reading.count_unpacked(size);
            self.reading.check(0)?;
            apple::read(file)?
        };
        let own = format!("{}{name}", self.label);
        let parts = parallel::map(&export.workouts, self.reading.progress, |workout| {
            let (mut found, mut route) = (Harvest::default(), Vec::new());
            for path in workout.routes.iter().map(|path| format!("{}{path}", folder_of(name))) {
                let read = |bytes: Vec<u8>| tracks::sessions(&feedzone_model::text::decode(&bytes));
                match self.names.contains(&path).then(|| self.with_bytes(&path, read)) {
                    Some(Ok(sessions)) => {
                        route.extend(sessions.into_iter().flat_map(|it| it.samples))
                    }
                    Some(Err(fault)) => found.fault(format!("{}{path}", self.label), fault),
                    // People delete the routes before they pass an export on.
                    None => {}
                }
            }
            self.reading.take(&mut found, &own, workout.measure(&export, route).map(|it| vec![it]));
            found.activities.shrink_to_fit();
            self.reading.check(0).map(|()| found)
        })?;
        let mut found = Harvest::default();
        export.faults.iter().for_each(|fault| found.fault(own.clone(), fault.clone()));
        drop(export);
        found.activities.reserve_exact(parts.len());
        parts.into_iter().for_each(|part| found.add(part));
        Ok(found)
    }
}
