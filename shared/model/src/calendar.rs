//! The athlete's wall clock and calendar days. The only module that knows zone rules.

use std::ops::Range;

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveDateTime, TimeDelta, Utc, Weekday};
use serde::{Deserialize, Serialize};

/// Reads exactly `YYYY-MM-DD`. Four-digit years keep all later date arithmetic in range.
pub fn parse_date(text: &str) -> Option<NaiveDate> {
    let shaped = text.len() == 10
        && text.bytes().enumerate().all(|(at, byte)| match at {
            4 | 7 => byte == b'-',
            _ => byte.is_ascii_digit(),
        });
    if !shaped {
        return None;
    }
    NaiveDate::from_ymd_opt(
        text[..4].parse().ok()?,
        text[5..7].parse().ok()?,
        text[8..].parse().ok()?,
    )
}

/// Day arithmetic.
pub trait DateExt: Sized {
    /// The date this many days later, or earlier if negative.
    fn plus(self, days: i64) -> Self;
    /// Whole days from `earlier` to this date.
    fn days_since(self, earlier: Self) -> i64;
    /// The latest `week_start` on or before this date.
    fn start_of_week(self, week_start: Weekday) -> Self;
    fn start_of_month(self) -> Self;
    fn start_of_next_month(self) -> Self;
}

impl DateExt for NaiveDate {
    fn plus(self, days: i64) -> Self {
        let limit = if days < 0 { Self::MIN } else { Self::MAX };
        let span = Days::new(days.unsigned_abs());
        if days < 0 { self.checked_sub_days(span) } else { self.checked_add_days(span) }
            .unwrap_or(limit)
    }

    fn days_since(self, earlier: Self) -> i64 {
        (self - earlier).num_days()
    }

    fn start_of_week(self, week_start: Weekday) -> Self {
        self.plus(-i64::from(self.weekday().days_since(week_start)))
    }

    fn start_of_month(self) -> Self {
        self.plus(-i64::from(self.day0()))
    }

    fn start_of_next_month(self) -> Self {
        self.start_of_month().plus(31).start_of_month()
    }
}

/// A range of dates that includes both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Window {
    pub fn new(first: NaiveDate, last: NaiveDate) -> Self {
        Self { first, last }
    }

    /// `days` dates, of which `last` is the newest.
    pub fn ending(last: NaiveDate, days: i64) -> Self {
        Self { first: last.plus(1 - days), last }
    }

    pub fn contains(self, date: NaiveDate) -> bool {
        self.first <= date && date <= self.last
    }

    /// Those of these records, oldest first, that lie in it.
    pub fn part_of<T>(self, records: &[T], date: impl Fn(&T) -> NaiveDate) -> &[T] {
        &records[self.places_in(records, date)]
    }

    pub(crate) fn places_in<T>(
        self,
        records: &[T],
        date: impl Fn(&T) -> NaiveDate,
    ) -> Range<usize> {
        let from = records.partition_point(|record| date(record) < self.first);
        from..from + leading(&records[from..], |record| date(record) <= self.last)
    }

    /// Every date, oldest first.
    pub fn dates(self) -> impl DoubleEndedIterator<Item = NaiveDate> + Clone {
        (0..=self.last.days_since(self.first)).map(move |offset| self.first.plus(offset))
    }
}

/// As `partition_point`, but quick where the answer is small, as that for one day is.
pub(crate) fn leading<T>(records: &[T], holds: impl Fn(&T) -> bool) -> usize {
    let near = records.get(..4).filter(|near| !holds(&near[3]));
    near.unwrap_or(records).partition_point(holds)
}

/// A moment on the athlete's wall clock, as the source wrote it: `2026-05-21T07:30:00`.
/// Ordered as text, which is also by time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct LocalTime {
    text: String,
    date: NaiveDate,
}

impl LocalTime {
    pub fn at(date: NaiveDate, time: chrono::NaiveTime) -> Self {
        Self { text: format!("{date}T{}", time.format("%H:%M:%S")), date }
    }

    /// The same time of day on another date.
    pub fn on(&self, date: NaiveDate) -> Self {
        let time = self.text.get(10..).filter(|time| !time.is_empty()).unwrap_or("T00:00:00");
        Self { text: format!("{date}{time}"), date }
    }

    pub fn date(&self) -> NaiveDate {
        self.date
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `None` if the source wrote no time that can be read.
    pub fn clock(&self) -> Option<NaiveDateTime> {
        self.text.get(..19).unwrap_or(&self.text).parse().ok()
    }

    /// `HH:MM`, unless it is midnight or missing, both of which mean "some time that day".
    pub fn time_of_day(&self) -> Option<&str> {
        self.text.get(11..16).filter(|time| *time != "00:00")
    }
}

impl Default for LocalTime {
    fn default() -> Self {
        Self::at(NaiveDate::default(), chrono::NaiveTime::MIN)
    }
}

impl TryFrom<String> for LocalTime {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let date = text.get(..10).and_then(parse_date).ok_or("not a date")?;
        Ok(Self { text, date })
    }
}

impl From<LocalTime> for String {
    fn from(time: LocalTime) -> Self {
        time.text
    }
}

/// An IANA time zone, with rules from the database built into the program.
#[derive(Clone, Debug)]
pub struct Timezone(jiff::tz::TimeZone);

impl Timezone {
    pub const UTC: Self = Self(jiff::tz::TimeZone::UTC);

    pub fn named(name: &str) -> Option<Self> {
        jiff::tz::TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// What the athlete's clock shows at this instant.
    pub fn wall_clock(&self, instant: DateTime<Utc>) -> NaiveDateTime {
        let offset = jiff::Timestamp::from_second(instant.timestamp())
            .map_or(0, |timestamp| self.0.to_offset(timestamp).seconds());
        instant.naive_utc() + TimeDelta::seconds(offset.into())
    }

    /// When the wall clock shows this. An hour that is skipped or repeated gets one of its neighbours' offsets.
    pub fn instant(&self, clock: NaiveDateTime) -> DateTime<Utc> {
        let nearer = |guess: DateTime<Utc>| guess + (clock - self.wall_clock(guess));
        nearer(nearer(clock.and_utc()))
    }

    pub fn date(&self, instant: DateTime<Utc>) -> NaiveDate {
        self.wall_clock(instant).date()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_day_is_the_athletes() {
        let check = |zone: &str, now: &str, expected: &str| {
            let clock = Timezone::named(zone).unwrap().wall_clock(now.parse().unwrap());
            assert_eq!(clock.to_string(), expected);
        };
        check("America/Los_Angeles", "2026-03-11T02:00:00Z", "2026-03-10 19:00:00");
        check("America/Los_Angeles", "2026-03-08T09:59:00Z", "2026-03-08 01:59:00");
        check("America/Los_Angeles", "2026-03-08T10:00:00Z", "2026-03-08 03:00:00");
        check("Pacific/Auckland", "2026-03-10T19:00:00Z", "2026-03-11 08:00:00");
        check("Asia/Kathmandu", "2026-03-10T18:15:00Z", "2026-03-11 00:00:00");
        assert!(Timezone::named("Mars/Olympus").is_none());
    }

    #[test]
    fn only_whole_real_dates_are_read() {
        assert_eq!(parse_date("2028-02-29"), NaiveDate::from_ymd_opt(2028, 2, 29));
        for text in ["2027-3-5", "2027-02-29", "+027-03-05", "2027-03-05T", "2027-03-é", ""] {
            assert_eq!(parse_date(text), None, "{text}");
        }
    }

    #[test]
    fn a_week_starts_on_the_chosen_day() {
        let thursday = parse_date("2026-05-21").unwrap();
        assert_eq!(thursday.start_of_week(Weekday::Mon).to_string(), "2026-05-18");
        assert_eq!(thursday.start_of_week(Weekday::Thu), thursday);
        assert_eq!(thursday.start_of_week(Weekday::Fri).to_string(), "2026-05-15");
    }
}
