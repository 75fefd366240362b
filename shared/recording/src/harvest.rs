//! What reading a file, a folder or an archive gave.

use crate::fault::{Fault, Problem};
use crate::record::Imported;
use crate::seen::{Outcome, Seen};

#[derive(Default)]
pub(crate) struct Harvest {
    pub(crate) activities: Vec<Imported>,
    pub(crate) problems: Vec<Problem>,
    /// Files that hold no activity, and are too many to name.
    pub(crate) skipped: usize,
    /// The starts of the activities whose files were not read again.
    pub(crate) known: Vec<i64>,
    pub(crate) outcomes: Vec<(String, Outcome)>,
}

impl Harvest {
    pub(crate) fn fault(&mut self, name: String, fault: Fault) {
        self.problems.push(Problem { name, fault });
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.activities.extend(other.activities);
        self.problems.extend(other.problems);
        self.skipped += other.skipped;
        self.known.extend(other.known);
        self.outcomes.extend(other.outcomes);
    }

    pub(crate) fn has_activities(&self) -> bool {
        !self.activities.is_empty() || !self.known.is_empty()
    }

    /// What is noted under `key`, or else what `read` gives, which is then noted. The names of its
    /// problems begin with `label`.
    pub(crate) fn once(
        seen: &Seen,
        key: Option<String>,
        label: &str,
        read: impl FnOnce() -> Result<Self, Fault>,
    ) -> Result<Self, Fault> {
        if let Some(outcome) = key.as_ref().and_then(|key| seen.get(key)) {
            return Ok(Self {
                problems: outcome.problems(label).collect(),
                skipped: outcome.skipped,
                known: outcome.starts.clone(),
                ..Self::default()
            });
        }
        let mut found = read()?;
        // A single file without an activity is read faster than it is looked up.
        if found.has_activities() || found.skipped > 1 {
            let starts = found.activities.iter().map(|activity| activity.start.timestamp());
            let starts = starts.chain(found.known.iter().copied()).collect();
            found.outcomes.extend(key.zip(Outcome::of(
                starts,
                found.skipped,
                label,
                &found.problems,
            )));
        }
        Ok(found)
    }
}
