//! What a file gave when it was last read, so that a repeated import need not read it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use chrono::Datelike;
use serde::{Deserialize, Serialize};

use crate::fault::{FIRST_YEAR, Fault, Problem};
use crate::record::READER;

/// By a digest of the file's contents and of all else that decides how it is read.
pub type Seen = BTreeMap<String, Outcome>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Of its activities, in seconds since 1970.
    pub starts: Vec<i64>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) skipped: usize,
    /// Each is the end of a name, after that of the archive, and a cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) problems: Vec<(String, String)>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Another compiler may give another digest, which costs one more reading.
pub(crate) fn key(parts: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    (READER, parts).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

impl Outcome {
    /// `None` if another try might go better.
    pub(crate) fn of(
        starts: Vec<i64>,
        skipped: usize,
        label: &str,
        problems: &[Problem],
    ) -> Option<Self> {
        let lasting = |Problem { name, fault }: &Problem| match fault {
            Fault::Unreadable(_) => None,
            Fault::WrongClock(date) if date.year() >= FIRST_YEAR => None,
            _ => Some((name.strip_prefix(label)?.to_owned(), fault.to_string())),
        };
        Some(Self {
            starts,
            skipped,
            problems: problems.iter().map(lasting).collect::<Option<_>>()?,
        })
    }

    pub(crate) fn problems(&self, label: &str) -> impl Iterator<Item = Problem> {
        self.problems.iter().map(move |(name, cause)| Problem {
            name: format!("{label}{name}"),
            fault: Fault::Table(cause.clone()),
        })
    }
}
