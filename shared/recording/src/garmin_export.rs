//! `summarizedActivities.json` of Garmin's account export. It has what the recordings lack: names,
//! a sport that the athlete corrected, and activities that were typed in.

use chrono::DateTime;
use serde::Deserialize;
use serde_json::Value;

use crate::fault::{ACTIVITY_LIMIT, Fault};
use crate::record::Imported;
use crate::sport::sport_named;

/// Seconds between the starts of a summary and of its recording.
const SLACK: i64 = 60;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part<'a> {
    #[serde(borrow)]
    summarized_activities_export: Vec<&'a serde_json::value::RawValue>,
}

/// Times are in milliseconds, and lengths in centimetres.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    name: Option<String>,
    description: Option<String>,
    #[serde(default)]
    activity_type: Value,
    start_time_gmt: Option<f64>,
    begin_timestamp: Option<f64>,
    duration: Option<f64>,
    elapsed_duration: Option<f64>,
    distance: Option<f64>,
    elevation_gain: Option<f64>,
    avg_hr: Option<f64>,
    max_hr: Option<f64>,
    workout_rpe: Option<f64>,
}

/// A summary that cannot be read costs that summary.
pub(crate) fn summaries(bytes: &[u8]) -> Result<Vec<Result<Imported, Fault>>, Fault> {
    let parts: Vec<Part> = serde_json::from_slice(bytes)
        .map_err(|error| Fault::Damaged(format!("its JSON breaks at line {}", error.line())))?;
    let all: Vec<_> = parts.into_iter().flat_map(|it| it.summarized_activities_export).collect();
    if all.len() > ACTIVITY_LIMIT {
        return Err(Fault::TooManyActivities);
    }
    let mut found = Vec::new();
    for (at, text) in all.into_iter().enumerate() {
        let summary = serde_json::from_str::<Summary>(text.get()).ok();
        // Its legs are activities of their own.
        if summary.as_ref().is_some_and(|it| it.kind() == "multi_sport") {
            continue;
        }
        let unread = || Fault::Table(format!("its activity number {} cannot be read", at + 1));
        found.push(summary.and_then(Summary::activity).ok_or_else(unread));
    }
    Ok(found)
}

impl Summary {
    fn kind(&self) -> &str {
        let kind = &self.activity_type;
        kind.as_str().or_else(|| kind.get("typeKey")?.as_str()).unwrap_or_default()
    }

    fn activity(self) -> Option<Imported> {
        let scaled = |value: Option<f64>, unit: f64, most: f64| {
            value.map(|it| (it / unit).round()).filter(|it| (1.0..=most).contains(it))
        };
        let words = |text: &Option<String>, most| {
            text.as_ref().filter(|it| !it.is_empty()).map(|it| it.chars().take(most).collect())
        };
        let start = scaled(self.start_time_gmt.or(self.begin_timestamp), 1000.0, 1e10)?;
        let (kind, moving) = (self.kind(), scaled(self.duration, 1000.0, 1e7));
        let sport = sport_of(kind);
        Some(Imported {
            start: DateTime::from_timestamp(start as i64, 0)?,
            sport: Some(sport.unwrap_or("Workout").to_owned()),
            sport_is_guessed: sport.is_none().then_some(true),
            trainer: (kind.starts_with("indoor") || kind.starts_with("treadmill")).then_some(true),
            name: words(&self.name, 200),
            description: words(&self.description, 2000),
            effort: scaled(self.workout_rpe, 10.0, 10.0),
            // Older exports have it in another unit, which makes it shorter than the timer's.
            elapsed: scaled(self.elapsed_duration, 1000.0, 1e7)
                .filter(|it| Some(*it) >= moving)
                .or(moving),
            moving,
            distance: scaled(self.distance, 100.0, 1e8),
            climb: scaled(self.elevation_gain, 100.0, 1e6),
            average_hr: scaled(self.avg_hr, 1.0, 255.0),
            max_hr: scaled(self.max_hr, 1.0, 255.0),
            ..Imported::default()
        })
    }
}

fn sport_of(kind: &str) -> Option<&'static str> {
    const PARTS: [(&str, &str); 12] = [
        ("e_bike_mountain", "EMountainBikeRide"),
        ("e_bike", "EBikeRide"),
        ("motor", "Other"),
        ("run", "Run"),
        ("cycling", "Ride"),
        ("biking", "Ride"),
        ("swim", "Swim"),
        ("walk", "Walk"),
        ("backcountry_ski", "BackcountrySki"),
        ("country_ski", "NordicSki"),
        ("skate_ski", "NordicSki"),
        ("resort_ski", "AlpineSki"),
    ];
    let by_part = || PARTS.iter().find(|(part, _)| kind.contains(part)).map(|(_, sport)| *sport);
    sport_named(kind.trim_end_matches("_v2")).or_else(by_part).filter(|sport| *sport != "Other")
}

/// Gives each recording the words of its summary. Returns the summaries that have no recording,
/// neither here nor among those that start at `known`.
pub(crate) fn join(
    mut summaries: Vec<Imported>,
    recordings: &mut [Imported],
    known: &[i64],
) -> Vec<Imported> {
    summaries.sort_by_key(|summary| summary.start);
    let mut is_used = vec![false; summaries.len()];
    let mut summary_at = |start: i64| {
        let next = summaries.partition_point(|it| it.start.timestamp() < start);
        let apart = |at: &usize| (summaries[*at].start.timestamp() - start).abs();
        let near = next.saturating_sub(1)..summaries.len().min(next + 1);
        let at = near.min_by_key(apart).filter(|at| apart(at) <= SLACK)?;
        is_used[at] = true;
        Some(&summaries[at])
    };
    for recording in recordings {
        let Some(summary) = summary_at(recording.start.timestamp()) else { continue };
        recording.name = summary.name.clone().or(recording.name.take());
        recording.description = summary.description.clone();
        recording.effort = summary.effort.or(recording.effort);
        // A treadmill's or a trainer's distance is often typed in afterwards.
        recording.distance = recording.distance.or(summary.distance);
        let is_corrected =
            summary.sport_is_guessed.is_none() && summary.family() != recording.family();
        if is_corrected || recording.sport.is_none() {
            recording.sport.clone_from(&summary.sport);
            recording.sport_is_guessed = summary.sport_is_guessed;
        }
    }
    for start in known {
        summary_at(*start);
    }
    summaries.into_iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(it, _)| it).collect()
}
