//! The days that a reason marks, or gives back.

use chrono::NaiveDate;
use feedzone_coaching::log::{Day, Entry, Hurts, Log, Trouble};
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

/// Gives back the days of these troubles. An injury that an illness or a trip has covered shows again.
pub(crate) fn ended(log: &Log, today: NaiveDate, is_over: impl Fn(Trouble) -> bool) -> Vec<Entry> {
    let marked = || log.days.range(today..).filter_map(|(date, day)| Some((*date, day.trouble?)));
    let injury = marked().rfind(|(_, it)| *it == Trouble::Injured && !is_over(*it));
    let has_healed = is_over(Trouble::Injured);
    let entry = |(date, trouble)| {
        let is_injured = log.day(date).is_some_and(Day::is_injured);
        let lasts = (is_injured && !has_healed) || injury.is_some_and(|(last, _)| date < last);
        match is_over(trouble) {
            true => Some(Entry::Trouble(date, lasts.then_some(Trouble::Injured))),
            false => (is_injured && has_healed).then(|| Entry::Hurts(date, Hurts::new())),
        }
    };
    marked().filter_map(entry).collect()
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
    let mut entries = Vec::new();
    for date in dates {
        let before = log.trouble(date);
        entries.extend(
            (gravity(before) <= gravity(Some(trouble)))
                .then_some(Entry::Trouble(date, Some(trouble))),
        );
        let is_both = [Trouble::Injured, Trouble::Away]
            .iter()
            .all(|it| [before, Some(trouble)].contains(&Some(*it)));
        if is_both && log.day(date).is_some_and(|day| day.hurts.is_empty()) {
            entries.push(Entry::Hurts(date, Hurts::from([Default::default()])));
        }
    }
    entries
}
