//! Findings about the athlete: training alerts, illness and injury.

use feedzone_analysis::body::health::{Freshness, Marker, MarkerCategory, MarkerSource};
use feedzone_analysis::today::alerts::{Alert, Metric, Severity};
use feedzone_analysis::{Assessment, Inputs, Source};

use super::{Finding, Kind, Level, Verdict, day, is_fresh};
use crate::summary::plain_words;
use crate::text::inline_code;

struct Rule {
    kind: Kind,
    metrics: &'static [Metric],
    title: &'static str,
    advice: &'static str,
    /// Whether the absence of an alert means anything today.
    measured: bool,
    usual: String,
}

pub(super) fn alerts(inputs: &Inputs, assessment: &Assessment) -> Vec<(Kind, Verdict)> {
    let judge = |rule: Rule| {
        let is_raised = |alert: &&Alert| {
            alert.severity != Severity::Info && rule.metrics.contains(&alert.metric)
        };
        let raised: Vec<&Alert> = assessment.alerts.iter().filter(is_raised).collect();
        if raised.is_empty() {
            return (rule.kind, Verdict::clear_if(rule.measured));
        }
        let level = if raised.iter().any(|alert| alert.severity == Severity::Alarm) {
            Level::Alarm
        } else {
            Level::Warning
        };
        let seen: Vec<String> = raised
            .iter()
            .map(|alert| format!("{}: {}", day(inputs.today), plain_words(alert)))
            .collect();
        (
            rule.kind,
            Verdict::Firing(Finding::new(level, rule.title, &seen, &rule.usual, rule.advice)),
        )
    };
    rules(inputs, assessment).into_iter().map(judge).collect()
}

fn rules(inputs: &Inputs, assessment: &Assessment) -> [Rule; 7] {
    let (load, recovery) = (&assessment.load, &assessment.recovery);
    let (has_load, has_wellness) =
        (is_fresh(inputs, Source::Activities), is_fresh(inputs, Source::Wellness));
    // Each reading that the athlete usually has must be there today.
    let readings = [
        (recovery.latest_hrv, recovery.hrv_baseline_7d),
        (recovery.latest_rhr, recovery.rhr_baseline_7d),
    ];
    let has_readings = readings.iter().all(|(today, usual)| today.is_some() || usual.is_none())
        && readings.iter().any(|(_, usual)| usual.is_some());
    let baselines = [
        ("HRV", recovery.hrv_baseline_7d, "ms"),
        ("resting heart rate", recovery.rhr_baseline_7d, "bpm"),
    ];
    let baselines: Vec<String> = baselines
        .iter()
        .filter_map(|(name, value, unit)| Some(format!("{name} {} {unit}", (*value)?)))
        .collect();
    let weeks = format!(
        "Your load was {} in the last 7 days, and {} in the last 28.",
        load.tss_7d_total, load.tss_28d_total
    );
    [
        Rule {
            kind: Kind::Recovery,
            metrics: &[Metric::Hrv, Metric::Rhr, Metric::RecoveryIndex],
            title: "Your recovery is below your usual",
            advice: "Keep training easy, or rest, until these are back to normal, and put sleep and food first. \
                     If you feel unwell, mark the days as sick in your calendar and see a doctor if it lasts.",
            measured: has_wellness && has_readings,
            usual: format!("Your 7-day averages: {}.", baselines.join(", ")),
        },
        Rule {
            kind: Kind::Acwr,
            metrics: &[Metric::Acwr],
            title: "Your load has risen quickly",
            advice: "Let the next days be no harder than usual, and watch your sleep, HRV and any niggles.",
            measured: has_load,
            usual: format!("{weeks} ACWR is the daily average of the first over that of the second; 0.8 to 1.3 is usual."),
        },
        Rule {
            kind: Kind::Monotony,
            metrics: &[Metric::Monotony],
            title: "Your training days are very alike",
            advice: "Make an easy day easier, or take one off.",
            measured: has_load,
            usual: format!("{weeks} Monotony is the week's average day over how much its days differ; up to 2 is usual."),
        },
        Rule {
            kind: Kind::Strain,
            metrics: &[Metric::Strain],
            title: "Your week's strain is high",
            advice: "Take a rest day, and shorten the next hard session.",
            measured: has_load,
            usual: format!("{weeks} Strain is the week's load times its monotony over all sports, {}; the limit is 3500.", load.monotony.unwrap_or_default()),
        },
        Rule {
            kind: Kind::Durability,
            metrics: &[Metric::Durability],
            title: "Your heart rate drifts on long sessions",
            advice: "Start long sessions more easily, eat and drink enough, and allow for heat. If it stays, take an easy week.",
            measured: has_load,
            usual: "On a steady session of 90 minutes or more, heart rate usually drifts less than 5% from power.".into(),
        },
        Rule {
            kind: Kind::TidDistribution,
            metrics: &[Metric::TidDistribution],
            title: "Your mix of easy and hard has shifted",
            advice: "If you did not plan this, keep the easy sessions easy.",
            measured: has_load,
            usual: "Your own time in zones over the last 28 days.".into(),
        },
        Rule {
            kind: Kind::RaceWeekTsb,
            metrics: &[Metric::RaceWeekTsb],
            title: "You may reach your race tired",
            advice: "Shorten or drop sessions on the calendar before the race, and keep only a few short efforts.",
            measured: has_load && has_wellness && is_fresh(inputs, Source::Events),
            usual: "The form (TSB) that suits a race of this length, on its morning, if the calendar is followed.".into(),
        },
    ]
}

/// A rating of 3 (poor) or 4 (injured).
const INJURED: f64 = 3.0;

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
        "Readiness is worked out from HRV, sleep and load alone, and an entry's last day is not the day of recovery.",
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
