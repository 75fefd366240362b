//! The coach's state in the store: its log, the check-ins, and what awaits an approval.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Log, Trouble};
use feedzone_documents::json;
use feedzone_store::{Committed, Files, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::blocks::ApprovedBlock;
use super::outbox::Letter;
use super::replan::MadeFor;
use crate::settings::SettingsFile;
use crate::state::paths::{self, CHECK_INS};
use crate::state::{self, FORMAT};
use crate::{Failure, Job};

/// A plan can be approved for a day, and the sync that follows may be late.
const AWAITED_FOR: TimeDelta = TimeDelta::hours(48);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CoachState {
    format: u32,
    pub(crate) log: Log,
    /// By the id of the plan or request whose write brings them about.
    pub(crate) awaiting: BTreeMap<String, Awaiting>,
    /// The log's block waits for the declared one to end before it takes its place in the settings.
    pub(crate) block_waits: bool,
    /// The approved blocks that have not ended, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) blocks: Vec<ApprovedBlock>,
    /// The loop's messages, by what they tell of.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) outbox: BTreeMap<String, Letter>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// What a command adds to the coach's state, beside its calendar changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PendingLogEntries {
    pub(crate) entries: Vec<Entry>,
    /// Markdown for the athlete, by path.
    pub(crate) pages: BTreeMap<String, String>,
    /// Only the loop sends a message, and its plans await no approval.
    #[serde(skip)]
    pub(crate) letter: Option<(String, Letter)>,
    /// The id of the plan or request whose write has brought them about.
    #[serde(skip)]
    pub(crate) write: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Awaiting {
    pub(crate) until: DateTime<Utc>,
    pub(crate) memory: PendingLogEntries,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) made_for: Option<MadeFor>,
}

impl PendingLogEntries {
    /// What the athlete has said of their own body. That needs no approval, and must not be lost
    /// with a write that fails.
    pub(crate) fn about_the_body(&self) -> Self {
        let is_said = |entry: &&Entry| match entry {
            Entry::CheckIn(checkin) => checkin.answers != Answers::default(),
            Entry::Trouble(_, trouble) => {
                matches!(trouble, Some(Trouble::Ill | Trouble::Sore | Trouble::Injured))
            }
            _ => false,
        };
        Self { entries: self.entries.iter().filter(is_said).cloned().collect(), ..Self::default() }
    }

    /// For a memory that has waited for approval: a day's logged check-in may be newer, so it stays.
    pub(crate) fn without_outdated(&self, log: &Log) -> Self {
        let mut memory = self.clone();
        memory.entries.retain(
            |entry| !matches!(entry, Entry::CheckIn(checkin) if logged(log, checkin).is_some()),
        );
        memory
    }
}

/// The log's check-in of the same day.
fn logged<'a>(log: &'a Log, checkin: &CheckIn) -> Option<&'a CheckIn> {
    log.day(checkin.date)?.checkin.as_ref()
}

/// A check-in takes over the day's earlier ratings. One that lacks some of those in the log was
/// therefore made before them, by a run that raced with another.
fn is_older_check_in(entry: &Entry, log: &Log) -> bool {
    let Entry::CheckIn(new) = entry else { return false };
    logged(log, new).is_some_and(|old| new.answers.or(old.answers) != new.answers)
}

#[derive(Default, Serialize, Deserialize)]
struct Month {
    format: u32,
    days: BTreeMap<NaiveDate, Value>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl CoachState {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        state::read(paths::COACH, bytes, state::contents::COACH_REMEDY)
    }

    pub(crate) async fn read(store: &dyn Store) -> Result<Self, Failure> {
        let found = store.read(&[paths::COACH], &[]).await?.files;
        found.get(paths::COACH).map_or_else(|| Ok(Self::default()), |bytes| Self::parse(bytes))
    }

    /// A plan that the calendar has outdated hands what it was to bring about to its successor.
    pub(crate) async fn hand_on(
        job: &Job,
        store: &dyn Store,
        (old, new): (&str, &str),
    ) -> Result<(), Failure> {
        let Some(awaited) = Self::read(store).await?.awaiting.remove(old) else { return Ok(()) };
        let hand_on = |coach: &mut Self| {
            coach.await_approval(new, &awaited.memory, awaited.made_for.clone(), job.now)
        };
        Self::amend(job, store, hand_on).await.map(drop)
    }

    pub(crate) fn await_approval(
        &mut self,
        plan: &str,
        memory: &PendingLogEntries,
        made_for: Option<MadeFor>,
        now: DateTime<Utc>,
    ) {
        let awaiting = Awaiting { until: now + AWAITED_FOR, memory: memory.clone(), made_for };
        self.awaiting.insert(plan.to_owned(), awaiting);
    }

    /// Tells whether this run changed it, which of two that race only one does.
    pub(crate) async fn amend(
        job: &Job,
        store: &dyn Store,
        edit: impl Fn(&mut Self),
    ) -> Result<bool, Failure> {
        Self::commit(job, store, &PendingLogEntries::default(), edit).await
    }

    pub(crate) async fn remember(
        job: &Job,
        store: &dyn Store,
        memory: &PendingLogEntries,
    ) -> Result<bool, Failure> {
        Self::commit(job, store, memory, |_| ()).await
    }

    /// Remembers what has waited for the write of this plan or request.
    pub(crate) async fn remember_written(
        job: &Job,
        store: &dyn Store,
        id: &str,
        memory: &PendingLogEntries,
    ) -> Result<bool, Failure> {
        let memory = PendingLogEntries { write: Some(id.to_owned()), ..memory.clone() };
        Self::commit(job, store, &memory, |coach| drop(coach.awaiting.remove(id))).await
    }

    pub(crate) async fn commit(
        job: &Job,
        store: &dyn Store,
        memory: &PendingLogEntries,
        edit: impl Fn(&mut Self),
    ) -> Result<bool, Failure> {
        let checkins: Vec<_> = (memory.entries.iter())
            .filter_map(
                |entry| if let Entry::CheckIn(checkin) = entry { Some(checkin) } else { None },
            )
            .map(|checkin| (format!("{CHECK_INS}/{:.7}.json", checkin.date.to_string()), checkin))
            .collect();
        let paths: Vec<&str> = [paths::COACH, SettingsFile::NAME]
            .into_iter()
            .chain(checkins.iter().map(|(path, _)| path.as_str()))
            .collect();
        let updated = state::update(store, &paths, "Coach", |found| {
            let before = found
                .get(paths::COACH)
                .map(|bytes| Self::parse(bytes))
                .transpose()?
                .unwrap_or_default();
            let mut entries = memory.entries.clone();
            entries.retain(|entry| !is_older_check_in(entry, &before.log));
            let mut coach = Self { log: before.log.clone().with(&entries), ..before.clone() };
            let settings = found.get(SettingsFile::NAME).map_or(&[][..], Vec::as_slice);
            coach.note_block(job, (&before, settings), memory)?;
            if let Some((id, letter)) = memory.letter.clone() {
                coach.outbox.entry(id).or_insert(letter);
            }
            edit(&mut coach);
            let mut files: Files = memory
                .pages
                .iter()
                .map(|(path, text)| (path.clone(), text.clone().into_bytes()))
                .collect();
            let settings = coach.settings_with_block(job, &before, settings)?;
            files.extend(settings.map(|bytes| (SettingsFile::NAME.to_owned(), bytes)));
            if coach == before {
                return Ok((Vec::new(), ()));
            }
            for (path, checkin) in &checkins {
                let remedy = "Restore it from an earlier copy, or delete it and lose that month's check-ins.";
                let month = files
                    .get(path)
                    .or(found.get(path))
                    .map(|bytes| state::read(path, bytes, remedy));
                let mut month: Month = month.transpose()?.unwrap_or_default();
                let newest = logged(&coach.log, checkin).unwrap_or(checkin);
                month.days.insert(checkin.date, serde_json::to_value(newest)?);
                files.insert(path.clone(), json::to_bytes(&Month { format: FORMAT, ..month })?);
            }
            coach.awaiting.retain(|_, awaited| awaited.until > job.now);
            // A day earlier than UTC's is today somewhere.
            let earliest = (job.now - TimeDelta::days(1)).date_naive();
            coach.outbox.retain(|_, letter| letter.last_day >= earliest);
            coach.blocks.retain(|block| block.last_day() >= earliest);
            let log = coach.log.pruned(earliest);
            let state = (
                paths::COACH.to_owned(),
                serde_json::to_vec(&Self { format: FORMAT, log, ..coach })?,
            );
            let writes = files.into_iter().chain([state]).map(|(path, bytes)| (path, Some(bytes)));
            Ok((writes.collect(), ()))
        });
        Ok(updated.await?.1 == Committed::Written)
    }
}
