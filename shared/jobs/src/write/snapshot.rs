//! Reads what a plan is made from, and later what has become of it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_model::{
    ActivityName, ChatMessage, DateExt, Datum, Entry, Field, Operation, Profile, Record, Values,
    Window,
};
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::privacy::{PRIVATE, Privacy};
use super::request::{Change, Pick};
use super::target::Target;
use crate::sources::calendars::CalendarError;

/// The service finds an `external_id` wherever its entry has been moved, and lists an illness or
/// a holiday only under its first day. So the calendar is read well beyond the dates at hand.
const DAYS_BEFORE: i64 = 92;
const DAYS_AFTER: i64 = 366;

#[derive(Default)]
pub(super) struct Needs {
    /// The calendar is listed around these, if there are any.
    dates: BTreeSet<NaiveDate>,
    entries: BTreeSet<i64>,
    records: BTreeMap<String, Record>,
    chats: BTreeSet<String>,
    /// An activity that was deleted after the plan was made must not keep a write open for good.
    may_be_gone: bool,
}

#[derive(Default)]
pub(super) struct CalendarSnapshot {
    pub(super) entries: Vec<Entry>,
    values: BTreeMap<String, Values>,
    activities: BTreeMap<String, ActivityName>,
    chats: BTreeMap<String, Vec<ChatMessage>>,
}

/// What stands where an operation writes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Found {
    #[default]
    Nothing,
    Entry(Box<Entry>),
    Values(Values),
    Message,
}

impl Found {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Entry(entry) => Some(entry),
            _ => None,
        }
    }

    pub fn values(&self) -> Option<&Values> {
        match self {
            Self::Values(values) => Some(values),
            _ => None,
        }
    }

    pub(super) fn of(entry: Option<&Entry>) -> Self {
        entry.map_or(Self::Nothing, |entry| Self::Entry(Box::new(entry.clone())))
    }
}

pub(super) fn key(record: &Record) -> String {
    match record {
        Record::Thresholds { sport, .. } => format!("thresholds {sport}"),
        Record::Wellness { date } => format!("wellness {date}"),
        Record::Activity(activity) => format!("activity {}", activity.id),
    }
}

impl Needs {
    pub(super) fn of_changes<'a>(
        changes: impl Iterator<Item = &'a Change>,
        today: NaiveDate,
    ) -> Self {
        let mut needs = Self::default();
        for change in changes {
            match change {
                Change::Push { fields, .. } => needs.dates.extend([today, fields.date()]),
                Change::Move { pick, to, .. } => needs.pick(pick, *to),
                Change::Delete(pick) | Change::AnnotateEntry { pick, .. } => {
                    needs.pick(pick, today)
                }
                Change::Replace { days, .. } => needs.dates.extend([days.first, days.last]),
                Change::AnnotateActivity { id, chat, .. } => {
                    let activity = ActivityName { id: id.clone(), ..ActivityName::default() };
                    needs.record(&Record::Activity(activity));
                    needs.chats.extend(chat.then(|| id.clone()));
                }
                Change::Set { record, .. } => needs.record(record),
            }
        }
        needs
    }

    pub(super) fn of_operations<'a>(operations: impl Iterator<Item = &'a Operation>) -> Self {
        let mut needs = Self { may_be_gone: true, ..Self::default() };
        for operation in operations {
            match operation {
                Operation::Put { before, fields, .. } => {
                    needs.dates.insert(fields.date());
                    needs.dates.extend(before.as_ref().map(|entry| entry.fields.date()));
                }
                Operation::Update { before, .. } | Operation::Delete { before } => {
                    needs.entries.insert(before.id);
                }
                Operation::Set { record, .. } => needs.record(record),
                Operation::Post { activity, .. } => needs.chats.extend([activity.id.clone()]),
            }
        }
        needs
    }

    /// Also lists the calendar around these entries.
    pub(super) fn around<'a>(mut self, entries: impl Iterator<Item = &'a Entry>) -> Self {
        self.dates.extend(entries.map(|entry| entry.fields.date()));
        self
    }

    fn pick(&mut self, pick: &Pick, also: NaiveDate) {
        self.dates.insert(also);
        match pick {
            Pick::Id { id, .. } => self.entries.insert(*id),
            Pick::Named { date, .. } => self.dates.insert(*date),
        };
    }

    fn record(&mut self, record: &Record) {
        self.records.insert(key(record), record.clone());
    }

    pub(super) async fn read(
        &self,
        target: &Target<'_>,
    ) -> Result<CalendarSnapshot, CalendarError> {
        let records: Vec<_> =
            self.records.values().map(|record| self.read_record(target, record)).collect();
        let chats: Vec<_> = self.chats.iter().map(|id| self.read_chat(target, id)).collect();
        let (entries, records, chats) =
            tokio::try_join!(self.calendar(target), try_join_all(records), try_join_all(chats))?;
        let (activities, values): (Vec<_>, _) = records.into_iter().unzip();
        let activities = activities.into_iter().flatten().map(|name| (name.id.clone(), name));
        Ok(CalendarSnapshot {
            entries,
            values,
            activities: activities.collect(),
            chats: chats.into_iter().collect(),
        })
    }

    async fn read_record(
        &self,
        target: &Target<'_>,
        record: &Record,
    ) -> Result<(Option<ActivityName>, (String, Values)), CalendarError> {
        let intervals = target.intervals()?;
        let read = match record {
            Record::Activity(activity) => {
                intervals.activity(&activity.id).await.map(|(name, values)| (Some(name), values))
            }
            _ => intervals.values(record).await.map(|values| (None, values)),
        };
        self.or_empty(read.map_err(Into::into)).map(|(name, values)| (name, (key(record), values)))
    }

    async fn read_chat(
        &self,
        target: &Target<'_>,
        id: &str,
    ) -> Result<(String, Vec<ChatMessage>), CalendarError> {
        Ok((id.to_owned(), self.or_empty(target.intervals()?.chat(id).await.map_err(Into::into))?))
    }

    fn or_empty<T: Default>(&self, read: Result<T, CalendarError>) -> Result<T, CalendarError> {
        match read {
            Err(error) if self.may_be_gone && error.is_gone() => Ok(T::default()),
            read => read,
        }
    }

    async fn calendar(&self, target: &Target<'_>) -> Result<Vec<Entry>, CalendarError> {
        let ids: Vec<i64> = self.entries.iter().copied().collect();
        let mut entries = target.calendar.entries_with(&ids).await?;
        let mut dates = self.dates.clone();
        if !dates.is_empty() {
            dates.extend(entries.iter().map(|entry| entry.fields.date()));
        }
        if let (Some(first), Some(last)) = (dates.first(), dates.last()) {
            let window = Window::new(first.plus(-DAYS_BEFORE), last.plus(DAYS_AFTER));
            let listed = target.calendar.entries(window, None).await?;
            entries.extend(listed.into_iter().filter(|entry| !self.entries.contains(&entry.id)));
        }
        crate::health_names::note_entries(&entries);
        Ok(entries)
    }
}

impl CalendarSnapshot {
    /// Removes what only the athlete may read.
    pub(super) fn redact(&mut self, privacy: Privacy, profile: &Profile) {
        self.entries.iter_mut().for_each(|entry| privacy.redact(entry, profile));
        let comments = self.values.values_mut().filter_map(|day| day.get_mut(&Field::Comments));
        comments.flatten().for_each(|text| *text = Datum::Text(PRIVATE.to_owned()));
        if !privacy.share_text {
            self.values.values_mut().for_each(|held| drop(held.remove(&Field::Description)));
            self.chats.clear();
        }
    }

    pub(super) fn entry(&self, id: i64) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub(super) fn with_external_id(&self, id: Option<&str>) -> Vec<&Entry> {
        let has_it = |entry: &&Entry| id.is_some() && entry.fields.external_id.as_deref() == id;
        self.entries.iter().filter(has_it).collect()
    }

    pub(super) fn values(&self, record: &Record) -> Values {
        self.values.get(&key(record)).cloned().unwrap_or_default()
    }

    pub(super) fn activity(&self, id: &str) -> ActivityName {
        self.activities.get(id).cloned().unwrap_or_default()
    }

    /// Oldest first.
    pub(super) fn chat(&self, activity_id: &str) -> &[ChatMessage] {
        self.chats.get(activity_id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn found(&self, operation: &Operation) -> Found {
        match operation {
            Operation::Put { fields, .. } => {
                Found::of(self.with_external_id(fields.external_id.as_deref()).first().copied())
            }
            Operation::Update { before, .. } | Operation::Delete { before } => {
                Found::of(self.entry(before.id))
            }
            Operation::Set { record, before, .. } => {
                let mut values = self.values(record);
                values.retain(|field, _| before.contains_key(field));
                Found::Values(values)
            }
            Operation::Post { activity, message, follows } => {
                let mut newer =
                    self.chat(&activity.id).iter().filter(|each| Some(each.id) > *follows);
                if newer.any(|each| each.text == *message) {
                    Found::Message
                } else {
                    Found::Nothing
                }
            }
        }
    }
}
