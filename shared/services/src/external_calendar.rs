//! What Google's and Outlook's calendars have in common: titled text at a time, with a hidden tag.

use async_trait::async_trait;
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Utc};
use feedzone_model::{Busy, DateExt, Timezone, Window};

use crate::api::Result;

/// The name of the calendar that feedzone makes.
pub const NAME: &str = "Training (feedzone)";
/// Google cuts a longer tag in silence.
pub const TAG_LIMIT: usize = 1024;

/// On the athlete's wall clock. The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Days(NaiveDate, NaiveDate),
    Times(NaiveDateTime, NaiveDateTime),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Appointment {
    pub span: Span,
    pub title: String,
    /// Plain text.
    pub text: String,
    /// The athlete does not see it. An event without one is not feedzone's.
    pub tag: String,
}

/// Where the service keeps an appointment.
#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub id: String,
    pub(crate) version: Option<String>,
}

/// Names that keep a repeated request from making a second appointment. Both are lowercase hex.
pub struct IdempotencyKeys {
    /// The same whenever this appointment is made.
    pub stable: String,
    /// The same only within one write.
    pub per_write: String,
}

/// One athlete's account. `calendar` is an id that [`ExternalCalendar::own_calendar`] gave.
#[async_trait]
pub trait ExternalCalendar: Send + Sync {
    /// The id of feedzone's calendar: the `known` one if it is still there, or else a new one.
    async fn own_calendar(&self, known: Option<&str>) -> Result<String>;

    /// The tagged appointments that touch the window, and perhaps some within a day of it.
    async fn list(&self, calendar: &str, window: Window) -> Result<Vec<(Handle, Appointment)>>;

    async fn create(&self, calendar: &str, keys: &IdempotencyKeys, new: &Appointment)
    -> Result<()>;

    /// Fields that an `Appointment` lacks, such as a reminder, are left as they are.
    async fn rewrite(&self, calendar: &str, handle: &Handle, new: &Appointment) -> Result<()>;

    async fn remove(&self, calendar: &str, handle: &Handle) -> Result<()>;

    /// When the athlete's main calendar shows them as busy, in and within a day of the window.
    async fn busy(&self, window: Window) -> Result<Vec<Busy>>;
}

/// Two instants between which the window lies in every time zone.
pub(crate) fn bounds(window: Window) -> [String; 2] {
    [window.first.plus(-1), window.last.plus(2)].map(|day| {
        day.and_time(NaiveTime::MIN).and_utc().to_rfc3339_opts(SecondsFormat::Secs, true)
    })
}

pub(crate) fn local_text(time: NaiveDateTime) -> String {
    time.format("%Y-%m-%dT%H:%M:%S").to_string()
}

impl Span {
    pub(crate) fn between(start: DateTime<Utc>, end: DateTime<Utc>, timezone: &Timezone) -> Self {
        Self::Times(timezone.wall_clock(start), timezone.wall_clock(end))
    }

    pub fn ends(self) -> (NaiveDateTime, NaiveDateTime) {
        match self {
            Self::Days(first, end) => {
                (first.and_time(NaiveTime::MIN), end.and_time(NaiveTime::MIN))
            }
            Self::Times(start, end) => (start, end),
        }
    }

    pub(crate) fn busy(self) -> Busy {
        let (start, end) = self.ends();
        Busy { start, end }
    }
}
