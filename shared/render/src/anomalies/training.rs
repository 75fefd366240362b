//! Findings about the athlete: training alerts, illness and injury.

use feedzone_analysis::body::health::{Freshness, INJURED, Marker, MarkerCategory, MarkerSource};
use feedzone_analysis::today::alerts::{Check, Severity};
use feedzone_analysis::{Assessment, Inputs, Source};

use super::{Finding, Kind, Level, Verdict, day, is_fresh};
use crate::text::inline_code;

pub(super) fn alerts(inputs: &Inputs, assessment: &Assessment) -> Vec<(Kind, Verdict)> {
    let verdict = |check: &Check| match check {
        Check::Raised(alert) if alert.opens_issue => {
            let level =
                if alert.severity == Severity::Alarm { Level::Alarm } else { Level::Warning };
            let seen = [format!("{}: {}", day(inputs.today), alert.finding)];
            Verdict::Firing(Finding::new(level, alert.title, &seen, &alert.against, alert.advice))
        }
        // Too mild to open an issue, but not over.
        Check::Raised(_) | Check::Unknown => Verdict::Unknown,
        Check::Clear => Verdict::Clear,
    };
    let checks = assessment.alerts.0.iter();
    checks.map(|(kind, check)| (Kind::Training(*kind), verdict(check))).collect()
}

pub(super) fn health(inputs: &Inputs, assessment: &Assessment) -> Verdict {
    let health = &assessment.health;
    let rating = health.wellness_injury.as_ref().filter(|injury| injury.value >= INJURED);
    let rated_today = rating.filter(|injury| injury.freshness == Freshness::Current);
    // The coach has been told of its own.
    let entered = |marker: &&Marker| marker.source == MarkerSource::Calendar;
    let markers = health.current.iter().chain(&health.recent).filter(entered).map(describe);
    let seen: Vec<String> = markers
        .chain(rated_today.map(|injury| {
            format!(
                "{}: you rated injury {} of 4, where 1 is none.",
                day(injury.date),
                injury.value
            )
        }))
        .collect();
    if seen.is_empty() {
        return Verdict::clear_if(
            rating.is_none()
                && is_fresh(inputs, Source::Events)
                && is_fresh(inputs, Source::Wellness),
        );
    }
    let finding = Finding::new(
        if health.current.iter().find(entered).is_none() && rated_today.is_none() {
            Level::Warning
        } else {
            Level::Alarm
        },
        "Illness or injury: how are you now?",
        &seen,
        "The verdict is rest while this lasts, and easy training for some days after. An entry's last day is not the day of recovery.",
        "Tell your coach or chat how you feel before you follow the full plan. If it goes on, extend the entry in \
         your calendar; if you have recovered, close this issue.",
    );
    let entries = health
        .current
        .iter()
        .chain(&health.recent)
        .map(|marker| format!("{} {}", marker.category, marker.start_date));
    Verdict::Firing(Finding {
        causes: entries.chain(rated_today.map(|_| "rating".to_owned())).collect(),
        ..finding
    })
}

fn describe(marker: &Marker) -> String {
    let what = if marker.category == MarkerCategory::Sick { "Sick" } else { "Injured" };
    let name = marker
        .name
        .iter()
        .flatten()
        .map(|name| format!(": {}", inline_code(name)))
        .collect::<String>();
    format!(
        "{what} on your calendar from {} to {}{name}",
        day(marker.start_date),
        day(marker.end_date)
    )
}
