//! What the coach keeps between two messages.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Hurts, Trouble};
use feedzone_recording::Imported;
use feedzone_sentences::Topic;
use serde::{Deserialize, Serialize};

use crate::command::settings_edit::Edit;
use crate::state::file::StateFile;
use crate::state::paths;

/// For so long an offer waits, and "undo" acts without asking.
pub(super) const RECENT: TimeDelta = TimeDelta::hours(24);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Conversation {
    /// Of the first conversation's questions.
    pub(super) answered: BTreeSet<Topic>,
    /// The first conversation is over: it has shown the season.
    pub(super) is_introduced: bool,
    /// At most one for each place.
    pub(super) offers: Vec<Offer>,
    /// Oldest first.
    pub(super) told: Vec<Told>,
    /// The message that last took one of those back, so that a repeated run takes back no second.
    pub(super) undone_by: Option<String>,
}

/// A preview of what changes no calendar.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Offer {
    pub(super) id: String,
    pub(super) issue: Option<u64>,
    pub(super) at: DateTime<Utc>,
    pub(super) what: Offered,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Offered {
    /// With the day and the open question, so that they are read as they were for the preview.
    Words { text: String, on: NaiveDate, asked: Option<Topic> },
    /// Of this receipt.
    Undo(String),
}

/// A message that counted at once.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Told {
    pub(super) issue: Option<u64>,
    pub(super) at: DateTime<Utc>,
    /// The newest write at the time. While it is still that, this message is the newer of the two.
    pub(super) after_write: Option<String>,
    /// The preview that its answer had.
    pub(super) preview: Option<String>,
    pub(super) undos: Vec<Undo>,
}

/// How things were before a message.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Undo {
    Marks(BTreeMap<NaiveDate, Option<Trouble>>),
    /// What hurt on each day. It goes with the marks of its message.
    Hurts(BTreeMap<NaiveDate, Hurts>),
    CheckIn(NaiveDate, Option<Box<CheckIn>>),
    /// The record that withdraws a logged workout, or brings back one that was replaced.
    Workout(Box<Imported>),
    Settings(Vec<Edit>),
    Dossier(Option<String>),
}

impl StateFile for Conversation {
    const PATH: &str = paths::CONVERSATION;
    const MESSAGE: &str = "Conversation";
}

impl Conversation {
    /// Without what has expired.
    pub(super) fn at(&self, now: DateTime<Utc>) -> Self {
        let mut current = self.clone();
        current.offers.retain(|offer| now - offer.at < RECENT);
        current.told.retain(|told| now - told.at < RECENT);
        current
    }

    pub(super) fn offer_at(&self, issue: Option<u64>) -> Option<&Offer> {
        self.offers.iter().rfind(|offer| offer.issue == issue)
    }

    /// Makes the changes that led from `found` to `ours`, and keeps those of a run that raced.
    pub(super) fn merge(&mut self, found: &Self, ours: &Self) {
        fn lists<T: Clone + PartialEq>(now: &mut Vec<T>, found: &[T], ours: &[T]) {
            now.retain(|item| !found.contains(item) || ours.contains(item));
            let new: Vec<T> = ours
                .iter()
                .filter(|it| !found.contains(it) && !now.contains(it))
                .cloned()
                .collect();
            now.extend(new);
        }
        lists(&mut self.offers, &found.offers, &ours.offers);
        lists(&mut self.told, &found.told, &ours.told);
        self.answered.retain(|topic| !found.answered.contains(topic));
        self.answered.extend(&ours.answered);
        (self.is_introduced, self.undone_by) = (ours.is_introduced, ours.undone_by.clone());
    }
}
