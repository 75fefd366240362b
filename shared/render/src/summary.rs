//! A few lines on the result of a sync, for the terminal and the job summary.

use chrono::NaiveDate;
use feedzone_analysis::alerts::{Alert, Figure, Metric, Severity};
use feedzone_analysis::latest::Latest;
use feedzone_analysis::today::{Verdict, is_unwell};
use feedzone_analysis::{Source, StaleSource};

use crate::text::counted;
use crate::words::day;

pub(crate) const READINESS: &str = "Readiness";

pub fn lines(latest: &Latest, today: NaiveDate) -> Vec<String> {
    let rows = rows(latest).into_iter().map(|(label, text)| format!("  {label:<13}{text}"));
    [today.format("%A %-d %B %Y").to_string()]
        .into_iter()
        .chain(rows)
        .chain(stale(&latest.metadata.stale_sources))
        .collect()
}

/// Labels and their texts, which may hold the athlete's own.
pub(crate) fn rows(latest: &Latest) -> Vec<(&'static str, String)> {
    let week = &latest.weekly_summary;
    let rows = [
        (READINESS, Some(readiness(latest))),
        ("Fitness", fitness(latest)),
        (
            "Last 7 days",
            Some(format!(
                "{}, {}, load {}",
                counted(week.activities_count, "activity", "activities"),
                feedzone_analysis::wording::duration(week.total_training_hours * 3600.0),
                week.total_tss
            )),
        ),
        ("Phase", latest.derived_metrics.phase_detected.map(|phase| format!("{phase} (inferred)"))),
        (
            "Next race",
            latest.race_calendar.next_race.as_ref().map(|race| {
                let days = counted(race.days_until.unsigned_abs() as usize, "day", "days");
                format!("{:.60}, {} (in {days})", race.name, day(race.date))
            }),
        ),
    ];
    let rows = rows.into_iter().filter_map(|(label, text)| Some((label, text?)));
    // The mix of intensities shifts in healthy athletes too, and the race has its own row.
    let alerts =
        latest.alerts.iter().filter(|alert| alert.metric != Metric::TidDistribution).filter_map(
            |alert| match alert.severity {
                Severity::Alarm => Some(("Alarm", plain_words(alert))),
                Severity::Warning => Some(("Warning", plain_words(alert))),
                Severity::Info => None,
            },
        );
    rows.chain(alerts).collect()
}

/// An alert for the athlete. The text for ACWR goes on to instruct a model, so it is left out.
pub(crate) fn plain_words(alert: &Alert) -> String {
    match (alert.metric, &alert.value) {
        (Metric::Acwr, Figure::Number(ratio)) => format!(
            "The last 7 days' load is {ratio} times your 28-day average (ACWR), today included."
        ),
        _ => alert.context.clone(),
    }
}

/// A line on the sources that failed, if any did.
pub fn stale(sources: &[StaleSource]) -> Option<String> {
    let names: Vec<&str> = sources.iter().map(|stale| source_name(stale.source)).collect();
    (!names.is_empty()).then(|| {
        format!("Could not be fetched, so the last good values stand: {}.", names.join(", "))
    })
}

pub(crate) fn source_name(source: Source) -> &'static str {
    match source {
        Source::Athlete => "profile",
        Source::Activities => "activities",
        Source::Wellness => "wellness",
        Source::Events => "calendar",
        Source::Curves => "power and heart-rate curves",
        Source::Intervals => "intervals",
        Source::Streams => "recordings",
        Source::Messages => "activity comments",
        Source::SavedWorkouts => "saved workouts",
        Source::Garmin => "Garmin readings",
        Source::BusyTimes => "busy times",
    }
}

fn readiness(latest: &Latest) -> String {
    let is_unwell = is_unwell(latest);
    let verdict = match Verdict::of(latest) {
        Verdict::Unknown if is_unwell => "not cleared to train",
        Verdict::Unknown => "unknown: no recovery data for the day",
        Verdict::Go => "go",
        Verdict::Modify if is_unwell => "modify: rest, or at most an easier session",
        Verdict::Modify => "modify: train, but more easily",
        Verdict::Skip => "skip: rest",
    };
    format!("{verdict}{}", if is_unwell { "; illness or injury is marked" } else { "" })
}

fn fitness(latest: &Latest) -> Option<String> {
    let fitness = &latest.current_status.fitness;
    // Adding 0 turns a rounded -0 into 0.
    let [ctl, atl, tsb] =
        [fitness.ctl?, fitness.atl?, fitness.tsb?].map(|value| value.round() + 0.0);
    Some(format!("{ctl}, fatigue {atl}, form {tsb:+}"))
}
