//! The days that a reason marks, or gives back.

use chrono::NaiveDate;
use feedzone_coaching::log::{Entry, Log, Trouble};
use feedzone_model::{DateExt, Window};

use super::arguments::Reason;

/// Of two marks on one day, the graver stands.
const BY_GRAVITY: [Trouble; 5] =
    [Trouble::Sore, Trouble::Injured, Trouble::Away, Trouble::Ill, Trouble::Stopped];

impl Reason {
    /// Its trouble, and how many days that usually lasts.
    pub(crate) fn trouble(self) -> Option<(Trouble, u32)> {
        match self {
            Self::Travelling => Some((Trouble::Away, 1)),
            Self::Sore => Some((Trouble::Sore, 2)),
            Self::Injured => Some((Trouble::Injured, 7)),
            Self::Ill => Some((Trouble::Ill, 3)),
            Self::Missed | Self::Well | Self::Recovered | Self::Home | Self::Better => None,
        }
    }

    pub(crate) fn takes_back(self, trouble: Trouble) -> bool {
        match trouble {
            Trouble::Stopped => false,
            Trouble::Away => matches!(self, Self::Well | Self::Home),
            _ => matches!(self, Self::Well | Self::Recovered),
        }
    }

    pub(crate) fn marks(self, log: &Log, today: NaiveDate, days: Option<u32>) -> Vec<Entry> {
        if let Some((trouble, usual)) = self.trouble() {
            let last = today.plus(i64::from(days.unwrap_or(usual)) - 1);
            return marked(log, Window::new(today, last).dates(), trouble);
        }
        ended(log, today, |trouble| self.takes_back(trouble))
    }
}

/// Gives back the days of these troubles. An injury that an illness has covered shows again.
pub(crate) fn ended(log: &Log, today: NaiveDate, is_over: impl Fn(Trouble) -> bool) -> Vec<Entry> {
    let marked = || log.days.range(today..).filter_map(|(date, day)| Some((*date, day.trouble?)));
    let injury = marked().rfind(|(_, it)| *it == Trouble::Injured && !is_over(*it));
    let below = |date| injury.filter(|(last, _)| date < *last).map(|(_, injury)| injury);
    let over = marked().filter(|(_, trouble)| is_over(*trouble));
    over.map(|(date, _)| Entry::Trouble(date, below(date))).collect()
}

/// Ends a stop. Its past days, or else its first, stay as an illness, so that the return is gradual.
pub(crate) fn cleared(log: &Log, today: NaiveDate) -> Vec<Entry> {
    let Some(first) = log.stopped_since() else { return Vec::new() };
    let ill = Window::new(first, first.max(today.plus(-1))).dates();
    let mut entries = ended(log, first.plus(1).max(today), |trouble| trouble == Trouble::Stopped);
    entries.extend(ill.map(|date| Entry::Trouble(date, Some(Trouble::Ill))));
    entries
}

pub(crate) fn marked(
    log: &Log,
    dates: impl IntoIterator<Item = NaiveDate>,
    trouble: Trouble,
) -> Vec<Entry> {
    let gravity = |trouble| BY_GRAVITY.iter().position(|it| Some(*it) == trouble);
    let dates =
        dates.into_iter().filter(|date| gravity(log.trouble(*date)) <= gravity(Some(trouble)));
    dates.map(|date| Entry::Trouble(date, Some(trouble))).collect()
}
