//! Thresholds and wellness values in the athlete's units.

use feedzone_model::{Datum, Field, Profile, Values, WeightUnit};
use feedzone_workout::PaceUnit;

use super::hours;

/// `FTP 250 W -> 260 W, max HR 188 bpm -> 190 bpm`.
pub(super) fn changes(before: &Values, values: &Values, sport: &str, profile: &Profile) -> String {
    let change = |(field, value): (&Field, &Option<Datum>)| {
        let old = before.get(field).and_then(Option::as_ref);
        let [old, new] = [old, value.as_ref()].map(|datum| {
            datum.map_or_else(|| "none".to_owned(), |datum| shown(*field, datum, sport, profile))
        });
        let scale = if field.is_rating() { " (1 is best, 4 worst)" } else { "" };
        let from = if old == new { "stays".to_owned() } else { format!("{old} ->") };
        format!("{} {from} {new}{scale}", label(*field))
    };
    values.iter().map(change).collect::<Vec<_>>().join(", ")
}

pub(super) fn description(values: &Values) -> &str {
    values.get(&Field::Description).and_then(|datum| datum.as_ref()?.text()).unwrap_or_default()
}

/// What else a change of thresholds touches.
pub(super) fn side_effects(
    sport: &str,
    recalculates: bool,
    values: &Values,
    profile: &Profile,
) -> Vec<String> {
    let shared = match profile.settings_for(sport) {
        Some(group) if group.sports.len() > 1 => {
            Some(format!("These settings are shared by {}", group.sports.join(", ")))
        }
        Some(_) => None,
        None => Some("These settings are shared by all sports without their own".to_owned()),
    };
    let has = |field| values.contains_key(&field);
    let zones = match (recalculates, has(Field::Lthr) || has(Field::MaxHr)) {
        (true, _) => Some("Intervals.icu works out the heart-rate zones again"),
        (false, true) if !has(Field::HrZones) => Some("The heart-rate zones stay as they are"),
        _ => None,
    };
    shared.into_iter().chain(zones.map(str::to_owned)).collect()
}

fn shown(field: Field, datum: &Datum, sport: &str, profile: &Profile) -> String {
    let number = match datum {
        Datum::Number(number) => *number,
        Datum::Text(text) => return format!("\"{text}\""),
        Datum::Numbers(all) => return all.iter().map(f64::to_string).collect::<Vec<_>>().join("/"),
    };
    match field {
        Field::Ftp | Field::IndoorFtp => format!("{number} W"),
        Field::Lthr | Field::MaxHr | Field::RestingHr => format!("{number} bpm"),
        Field::ThresholdPace => {
            let units = profile.settings_for(sport).and_then(|group| group.pace_units.as_deref());
            let pace = PaceUnit::of(sport, units, profile.units.distance).format(number);
            pace.unwrap_or_else(|| "none".to_owned())
        }
        Field::Weight if profile.units.weight == WeightUnit::Pounds => {
            format!("{:.1} lb", number / WeightUnit::Pounds.kilograms())
        }
        Field::Weight => format!("{number:.1} kg"),
        Field::Hrv => format!("{number:.0} ms"),
        Field::SleepSecs => hours(number),
        _ => number.to_string(),
    }
}

fn label(field: Field) -> &'static str {
    match field {
        Field::Ftp => "FTP",
        Field::IndoorFtp => "indoor FTP",
        Field::Lthr => "threshold HR",
        Field::MaxHr => "max HR",
        Field::ThresholdPace => "threshold pace",
        Field::HrZones => "heart-rate zones",
        Field::Description => "description",
        Field::Weight => "weight",
        Field::RestingHr => "resting HR",
        Field::Hrv => "HRV",
        Field::SleepSecs => "sleep",
        Field::SleepScore => "sleep score",
        Field::SleepQuality => "sleep quality",
        Field::Fatigue => "fatigue",
        Field::Soreness => "soreness",
        Field::Stress => "stress",
        Field::Mood => "mood",
        Field::Motivation => "motivation",
        Field::Injury => "injury",
        Field::Hydration => "hydration",
        Field::Comments => "comments",
    }
}
