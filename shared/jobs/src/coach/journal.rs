//! The coach's state in the store: its log, the check-ins, and what awaits an approval.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_analysis::inputs::Answers;
use feedzone_coaching::block::BlockPlan;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Log, Trouble};
use feedzone_documents::json;
use feedzone_store::{Change, ContentId, Files, Store, StoreError};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::outbox::Letter;
use super::replan::MadeFor;
use crate::settings::{self, SettingsFile};
use crate::state::{self, FORMAT};
use crate::{Failure, Job};

/// A file a month, kept for good.
const CHECK_INS: &str = ".feedzone/checkins";
/// Each attempt follows a commit by another run.
const ATTEMPTS: usize = 6;
/// A plan can be approved for a day, and the sync that follows may be late.
const AWAITED_FOR: TimeDelta = TimeDelta::hours(48);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Journal {
    format: u32,
    pub(crate) log: Log,
    /// By the id of the plan whose approval brings them about.
    pub(super) awaiting: BTreeMap<String, Awaiting>,
    /// The log's block waits for the declared one to end before it takes its place in the settings.
    pub(super) block_waits: bool,
    /// The loop's messages, by what they tell of.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) outbox: BTreeMap<String, Letter>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// What a command leaves behind, beside the calendar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Memory {
    pub(super) entries: Vec<Entry>,
    /// Markdown for the athlete, by path.
    pub(super) pages: BTreeMap<String, String>,
    /// Only the loop has one, and that awaits no approval.
    #[serde(skip)]
    pub(super) letter: Option<(String, Letter)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Awaiting {
    pub(super) until: DateTime<Utc>,
    pub(super) memory: Memory,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) made_for: Option<MadeFor>,
}

impl Memory {
    /// What the athlete has said of their own body. That needs no approval, and must not be lost
    /// with a write that fails.
    pub(super) fn about_the_body(&self) -> Self {
        let is_said = |entry: &&Entry| match entry {
            Entry::CheckIn(checkin) => checkin.answers != Answers::default(),
            Entry::Trouble(_, trouble) => matches!(trouble, Some(Trouble::Ill | Trouble::Sore)),
            _ => false,
        };
        Self { entries: self.entries.iter().filter(is_said).cloned().collect(), ..Self::default() }
    }

    /// For a memory that has waited for approval: a day's logged check-in may be newer, so it stays.
    pub(super) fn without_outdated(&self, log: &Log) -> Self {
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

impl Journal {
    pub(crate) const PATH: &str = ".feedzone/coach.json";

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        let remedy = "Restore it from an earlier copy, or delete it: the coach then forgets its plans and what it has learnt.";
        state::read(Self::PATH, bytes, remedy)
    }

    pub(super) async fn read(store: &dyn Store) -> Result<Self, Failure> {
        let found = store.look(&[Self::PATH], &[]).await?.files;
        found.get(Self::PATH).map_or_else(|| Ok(Self::default()), |bytes| Self::parse(bytes))
    }

    /// A plan that the calendar has outdated hands what it was to bring about to its successor.
    pub(crate) async fn hand_on(
        job: &Job,
        store: &dyn Store,
        (old, new): (&str, &str),
    ) -> Result<(), Failure> {
        let Some(awaited) = Self::read(store).await?.awaiting.remove(old) else { return Ok(()) };
        let hand_on = |journal: &mut Self| {
            journal.await_approval(new, &awaited.memory, awaited.made_for.clone(), job.now)
        };
        Self::amend(job, store, hand_on).await.map(drop)
    }

    pub(super) fn await_approval(
        &mut self,
        plan: &str,
        memory: &Memory,
        made_for: Option<MadeFor>,
        now: DateTime<Utc>,
    ) {
        let awaiting = Awaiting { until: now + AWAITED_FOR, memory: memory.clone(), made_for };
        self.awaiting.insert(plan.to_owned(), awaiting);
    }

    /// Tells whether this run changed it, which of two that race only one does.
    pub(super) async fn amend(
        job: &Job,
        store: &dyn Store,
        edit: impl Fn(&mut Self),
    ) -> Result<bool, Failure> {
        Self::commit(job, store, &Memory::default(), edit).await
    }

    pub(super) async fn remember(
        job: &Job,
        store: &dyn Store,
        memory: &Memory,
    ) -> Result<bool, Failure> {
        Self::commit(job, store, memory, |_| ()).await
    }

    pub(super) async fn commit(
        job: &Job,
        store: &dyn Store,
        memory: &Memory,
        edit: impl Fn(&mut Self),
    ) -> Result<bool, Failure> {
        let checkins: Vec<_> = (memory.entries.iter())
            .filter_map(
                |entry| if let Entry::CheckIn(checkin) = entry { Some(checkin) } else { None },
            )
            .map(|checkin| (format!("{CHECK_INS}/{:.7}.json", checkin.date.to_string()), checkin))
            .collect();
        let paths: Vec<&str> = [Self::PATH, SettingsFile::NAME]
            .into_iter()
            .chain(checkins.iter().map(|(path, _)| path.as_str()))
            .collect();
        for _ in 0..ATTEMPTS {
            let found = store.look(&paths, &[]).await?.files;
            let before = found
                .get(Self::PATH)
                .map(|bytes| Self::parse(bytes))
                .transpose()?
                .unwrap_or_default();
            let mut entries = memory.entries.clone();
            entries.retain(|entry| !is_older_check_in(entry, &before.log));
            let mut journal = Self { log: before.log.clone().with(&entries), ..before.clone() };
            journal.block_waits |=
                memory.entries.iter().any(|entry| matches!(entry, Entry::Block(_)));
            if let Some((id, letter)) = memory.letter.clone() {
                journal.outbox.entry(id).or_insert(letter);
            }
            edit(&mut journal);
            let mut files: Files = memory
                .pages
                .iter()
                .map(|(path, text)| (path.clone(), text.clone().into_bytes()))
                .collect();
            files.extend(journal.declare_block(job, &found)?);
            if journal == before {
                return Ok(false);
            }
            for (path, checkin) in &checkins {
                let remedy = "Restore it from an earlier copy, or delete it and lose that month's check-ins.";
                let month = files
                    .get(path)
                    .or(found.get(path))
                    .map(|bytes| state::read(path, bytes, remedy));
                let mut month: Month = month.transpose()?.unwrap_or_default();
                let newest = logged(&journal.log, checkin).unwrap_or(checkin);
                month.days.insert(checkin.date, serde_json::to_value(newest)?);
                files.insert(path.clone(), json::to_bytes(&Month { format: FORMAT, ..month })?);
            }
            journal.awaiting.retain(|_, awaited| awaited.until > job.now);
            // A day earlier than UTC's is today somewhere.
            let earliest = (job.now - TimeDelta::days(1)).date_naive();
            journal.outbox.retain(|_, letter| letter.last_day >= earliest);
            let log = journal.log.pruned(earliest);
            let state = (
                Self::PATH.to_owned(),
                serde_json::to_vec(&Self { format: FORMAT, log, ..journal })?,
            );
            let change = Change {
                message: "Coach".to_owned(),
                expect: paths
                    .iter()
                    .map(|path| {
                        ((*path).to_owned(), found.get(*path).map(|bytes| ContentId::of(bytes)))
                    })
                    .collect(),
                writes: files
                    .into_iter()
                    .chain([state])
                    .map(|(path, bytes)| (path, Some(bytes)))
                    .collect(),
            };
            match store.commit(&change).await {
                Ok(committed) => return Ok(committed == feedzone_store::Committed::Written),
                Err(StoreError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(StoreError::Conflict.into())
    }

    /// The settings file with the waiting block in it, unless the one that is there still has days to run.
    fn declare_block(
        &mut self,
        job: &Job,
        found: &Files,
    ) -> Result<Option<(String, Vec<u8>)>, Failure> {
        let Some(block) =
            self.log.block.as_ref().filter(|_| self.block_waits).map(BlockPlan::declared)
        else {
            return Ok(None);
        };
        let text = found.get(SettingsFile::NAME).map_or(&[][..], Vec::as_slice);
        let declared = job.sources.settings(&SettingsFile::parse(text)?)?.options.block;
        let tomorrow = (job.now + TimeDelta::days(1)).date_naive();
        let is_running = declared.is_some_and(|old| {
            old.start < block.start
                && (old.repeat || tomorrow < old.start + TimeDelta::weeks(old.weeks))
        });
        if is_running && tomorrow < block.start {
            return Ok(None);
        }
        self.block_waits = false;
        Ok(Some((SettingsFile::NAME.to_owned(), settings::with_block(text, &block)?)))
    }
}
