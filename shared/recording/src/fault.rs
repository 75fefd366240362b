//! Why something was not imported.

/// One file, unpacked. A day's TCX at a point a second has about 50 MB.
pub(crate) const FILE_LIMIT: u64 = 64 << 20;
/// An archive as it lies there, photos and all, and again all that is unpacked from it.
pub(crate) const ARCHIVE_LIMIT: u64 = 20 << 30;
/// All that is unpacked from an upload, which a sync has to get through on its way.
pub(crate) const UPLOAD_UNPACKED_LIMIT: u64 = 1 << 30;
/// A row of a table, or a tag of an XML file. Strava's rows have about 1 kB, in about 100 columns.
pub(crate) const ROW_LIMIT: u64 = 256 << 10;
pub(crate) const COLUMN_LIMIT: usize = 1000;
/// The copies of `activities.csv` in one archive or folder.
pub(crate) const TABLE_LIMIT: usize = 20;
/// The activities in one GPX or TCX file, and their seconds together.
pub(crate) const TRACK_LIMIT: usize = 1000;
pub(crate) const TRACK_SECONDS_LIMIT: i64 = 5_000_000;
/// The files in an archive or a folder.
pub(crate) const ENTRY_LIMIT: usize = 100_000;
pub(crate) const ACTIVITY_LIMIT: usize = 25_000;
/// A device without a clock starts in 1989, and GPS weeks rolled over in 1999.
pub(crate) const FIRST_YEAR: i32 = 2000;
/// Nearly six days at one a second.
pub const POINT_LIMIT: usize = 500_000;

/// No message quotes a recording, which tells where the athlete lives.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("it cannot be read ({0})")]
    Unreadable(String),
    #[error("it is empty")]
    Empty,
    #[error("it is not a FIT, GPX or TCX file, nor an export of Strava, Garmin or Apple Health")]
    OtherKind,
    #[error("it holds no FIT, GPX or TCX file, and no activities.csv")]
    NothingInside,
    #[error("it is too deep inside an archive: unpack the outer one, and import that folder")]
    Nested,
    #[error("it is damaged or cut short ({0}): export it again")]
    Damaged(String),
    #[error("it is a route, a planned workout or other data, not a recorded activity")]
    NoActivity,
    #[error("it is larger than the limit of {} MB a file, unpacked", FILE_LIMIT >> 20)]
    TooLarge,
    #[error("it is past the limit of {POINT_LIMIT} points or seconds a recording")]
    TooLong,
    #[error("it is larger than the limit of {} GB, packed or unpacked: import it in parts", ARCHIVE_LIMIT >> 30)]
    ArchiveTooLarge,
    #[error("it unpacks to more than an upload's limit of {} GB: upload it in parts, or run `feedzone import` on it", UPLOAD_UNPACKED_LIMIT >> 30)]
    UploadTooLarge,
    #[error("from line {0} on it is not read: a row is past the limit of {kb} kB or {COLUMN_LIMIT} columns. Delete that row, or use Strava's own file", kb = ROW_LIMIT >> 10)]
    RowTooLong(u64),
    #[error("it has an XML tag that is longer than the limit of {} kB: export it again", ROW_LIMIT >> 10)]
    TagTooLong,
    #[error(
        "it is past the limit of {TRACK_LIMIT} activities or {TRACK_SECONDS_LIMIT} seconds a file: split it"
    )]
    TooManyTracks,
    #[error(
        "it holds more than the limit of {TABLE_LIMIT} copies of activities.csv: import it in parts"
    )]
    TooManyTables,
    #[error("it holds more than the limit of {ENTRY_LIMIT} files: import it in parts")]
    TooManyFiles,
    #[error("it passes the limit of {ACTIVITY_LIMIT} activities an import: import it in parts")]
    TooManyActivities,
    #[error("it is dated {0}, so the device's clock was wrong")]
    WrongClock(chrono::NaiveDate),
    #[error("it is not there, so its activity has only what activities.csv says")]
    Missing,
    #[error("{0}")]
    Table(String),
}

impl Fault {
    pub(crate) fn nothing_left() -> Self {
        Self::Damaged("no recorded time is left in it".to_owned())
    }
}

/// A file, or a line of one, that was left out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name}: {fault}")]
pub struct Problem {
    pub name: String,
    pub fault: Fault,
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof => Self::Damaged(error.to_string()),
            _ => Self::Unreadable(error.to_string()),
        }
    }
}
