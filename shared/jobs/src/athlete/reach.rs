//! How far back and ahead records are fetched and kept.

use chrono::NaiveDate;
use feedzone_documents::json;
use feedzone_model::{Athlete, CALENDAR_DAYS_BACK, DateExt, Window};
use feedzone_store::ContentId;

use super::cache;
use crate::Failure;

/// The longest window of any number in `latest.json` that the lists feed.
const RECENT_DAYS: i64 = 42;

const HISTORY_DAYS: i64 = 1095;

const CALENDAR_DAYS_AHEAD: i64 = 90;

/// The daily refresh looks further, for the races of the season.
const SEASON_DAYS_AHEAD: i64 = 365;

/// The dates for which lists are asked or kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// Of activities and wellness.
    pub(crate) records: Window,
    pub(crate) events: Window,
}

impl Reach {
    /// What a quiet run looks at.
    pub(crate) fn recent(today: NaiveDate, display_days: u32) -> Self {
        let first = Window::ending(today, RECENT_DAYS.max(display_days.into())).first;
        let events_first = Window::ending(today, RECENT_DAYS).first;
        Self {
            records: Window::new(first, today),
            events: Window::new(events_first, today.plus(CALENDAR_DAYS_AHEAD)),
        }
    }

    /// All that is kept. It starts with a month, so that an old cache file changes only by leaving.
    pub(crate) fn full(today: NaiveDate) -> Self {
        let back = |days: i64| today.plus(-days).start_of_month();
        Self {
            records: Window::new(back(HISTORY_DAYS), today),
            events: Window::new(back(CALENDAR_DAYS_BACK), today.plus(SEASON_DAYS_AHEAD)),
        }
    }

    /// The athlete's date is not known until the profile arrives, but it is within a day of UTC's.
    pub(crate) fn in_any_timezone(utc_date: NaiveDate, reach: impl Fn(NaiveDate) -> Self) -> Self {
        let (west, east) = (reach(utc_date.plus(-1)), reach(utc_date.plus(1)));
        Self {
            records: Window::new(west.records.first, east.records.last),
            events: Window::new(west.events.first, east.events.last),
        }
    }

    /// Changes with the profile, and with any record within it.
    pub(crate) fn id_of(self, athlete: &Athlete) -> Result<ContentId, Failure> {
        let records = cache::file_of(athlete, self.records, self.events);
        Ok(ContentId::of(&json::to_bytes_folded(&(&athlete.profile, records), 0)?))
    }
}
