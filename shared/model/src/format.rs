//! Dates and durations as people read them. Every text takes its forms from here.

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};

/// `Tuesday`.
pub fn weekday(date: NaiveDate) -> String {
    date.format("%A").to_string()
}

/// `Tue`.
pub fn short_weekday(date: NaiveDate) -> String {
    date.format("%a").to_string()
}

/// `19 May`.
pub fn day_and_month(date: NaiveDate) -> String {
    date.format("%-d %b").to_string()
}

/// `Tue 19 May`.
pub fn day(date: NaiveDate) -> String {
    date.format("%a %-d %b").to_string()
}

/// `Tue 19 May 2026`.
pub fn day_with_year(date: NaiveDate) -> String {
    date.format("%a %-d %b %Y").to_string()
}

/// `Tuesday 19 May 2026`.
pub fn long_day(date: NaiveDate) -> String {
    date.format("%A %-d %B %Y").to_string()
}

/// `May 2026`.
pub fn month(date: NaiveDate) -> String {
    date.format("%b %Y").to_string()
}

/// `2026-05`.
pub fn iso_month(date: NaiveDate) -> String {
    date.format("%Y-%m").to_string()
}

/// `19:40`.
pub fn time_of_day(clock: NaiveDateTime) -> String {
    clock.format("%H:%M").to_string()
}

/// `Tue 19 May 2026 19:40`.
pub fn moment(clock: NaiveDateTime) -> String {
    format!("{} {}", day_with_year(clock.date()), time_of_day(clock))
}

/// `Tue 19 May 17:40 UTC`, where the athlete's time zone is not known.
pub fn utc_moment(instant: DateTime<Utc>) -> String {
    format!("{} {} UTC", day(instant.date_naive()), time_of_day(instant.naive_utc()))
}

/// `1h5m30s`, without the parts that are zero, as workout text and the JSON files have it.
pub fn compact_duration(seconds: u64) -> String {
    duration_parts(seconds, ["h", "m", "s"], "")
}

/// `1 h 5 min 30 s`, without the parts that are zero. In prose `m` would read as metres.
pub fn duration(seconds: u64) -> String {
    duration_parts(seconds, [" h", " min", " s"], " ")
}

/// `45m`, `1h05m`: to the nearest minute, for the columns of a preview.
pub fn hours_and_minutes(seconds: f64) -> String {
    let minutes = (nearest_minute(seconds) / 60.0) as u64;
    match minutes / 60 {
        0 => format!("{minutes}m"),
        hours => format!("{hours}h{:02}m", minutes % 60),
    }
}

/// `4:05`, to the nearest second, as a pace is written.
pub fn minutes_and_seconds(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// `21:45`, `3:30:00`, as a race's time is written.
pub fn race_time(seconds: f64) -> String {
    match seconds.round() as u64 {
        ..3600 => minutes_and_seconds(seconds),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}

/// As `race_time`, and no more exact than a prediction is.
pub fn rough_race_time(seconds: f64) -> String {
    race_time(if seconds < 4000.0 {
        (seconds / 10.0).round() * 10.0
    } else {
        nearest_minute(seconds)
    })
}

/// Seconds, rounded as the length of one session is shown.
pub fn nearest_minute(seconds: f64) -> f64 {
    (seconds / 60.0).round() * 60.0
}

/// Seconds, cut down as totals and sleep are shown. Section 11's files do so, and the texts must
/// agree with them.
pub fn whole_minutes(seconds: f64) -> f64 {
    (seconds / 60.0).trunc() * 60.0
}

fn duration_parts(seconds: u64, units: [&str; 3], between: &str) -> String {
    let counts = [seconds / 3600, seconds / 60 % 60, seconds % 60];
    let shown = [counts[0] > 0, counts[1] > 0, counts[2] > 0 || seconds == 0];
    let mut text = String::with_capacity(16);
    for ((count, unit), _) in counts.into_iter().zip(units).zip(shown).filter(|(_, shown)| *shown) {
        let between = if text.is_empty() { "" } else { between };
        text.extend([between, &count.to_string(), unit]);
    }
    text
}

/// `80`, `72.5`: as `to_string` writes it, in a part of the time.
pub fn number(value: f64) -> String {
    match zmij::Buffer::new().format(value) {
        text if text.contains('e') => value.to_string(),
        text => text.strip_suffix(".0").unwrap_or(text).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_written_as_the_standard_library_does() {
        let tenths = (-2000..2000).map(|tenths| f64::from(tenths) / 10.0);
        for value in
            tenths.chain([-0.0, 1e-7, 1.0 / 3.0, 1e15, 1e16, 1e300, f64::NAN, f64::INFINITY])
        {
            assert_eq!(super::number(value), value.to_string());
        }
    }
}
