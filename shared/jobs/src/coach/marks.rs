//! The days that a reason marks, or gives back.

use chrono::NaiveDate;
use feedzone_coaching::log::{Entry, Log, Trouble};
use feedzone_model::{DateExt, Window};

use super::arguments::Reason;

/// Of two marks on one day, the graver stands.
const BY_GRAVITY: [Trouble; 4] = [Trouble::Sore, Trouble::Injured, Trouble::Away, Trouble::Ill];

impl Reason {
    /// Its trouble, and how many days that usually lasts.
    pub(crate) fn trouble(self) -> Option<(Trouble, u32)> {
        match self {
            Self::Travelling => Some((Trouble::Away, 1)),
            Self::Sore => Some((Trouble::Sore, 2)),
            Self::Injured => Some((Trouble::Injured, 7)),
            Self::Ill => Some((Trouble::Ill, 3)),
            Self::Missed | Self::Well | Self::Recovered | Self::Home => None,
        }
    }

    pub(crate) fn takes_back(self, trouble: Trouble) -> bool {
        let is_away = trouble == Trouble::Away;
        self == Self::Well || self == if is_away { Self::Home } else { Self::Recovered }
    }

    pub(crate) fn marks(self, log: &Log, today: NaiveDate, days: Option<u32>) -> Vec<Entry> {
        if let Some((trouble, usual)) = self.trouble() {
            let last = today.plus(i64::from(days.unwrap_or(usual)) - 1);
            return marked(log, Window::new(today, last).dates(), trouble);
        }
        let days = log.days.range(today..);
        let meant = days.filter(|(_, day)| day.trouble.is_some_and(|it| self.takes_back(it)));
        meant.map(|(date, _)| Entry::Trouble(*date, None)).collect()
    }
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
