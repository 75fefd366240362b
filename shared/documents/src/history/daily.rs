//! A row for each of the last 90 days.

use chrono::NaiveDate;
use feedzone_analysis::display::WeightDisplay;
use feedzone_analysis::numbers::difference;
use feedzone_analysis::training::days::{Day, Span};
use feedzone_analysis::training::fitness::DayFitness;
use feedzone_analysis::training::zones::ZoneBasis;
use feedzone_model::Wellness;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::period::{Records, Volume};
use crate::wellness::{SharedReadings, Sleep};

/// Wellness values are as they were recorded.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DayRow {
    pub date: NaiveDate,
    #[serde(flatten)]
    pub volume: Volume,
    /// Newest first and joined by commas; `Rest` without an activity.
    pub activity_types: String,
    pub ctl: Option<f64>,
    pub atl: Option<f64>,
    pub tsb: Option<f64>,
    pub hrv: Option<f64>,
    pub rhr: Option<f64>,
    #[serde(flatten)]
    pub sleep: Sleep,
    /// 1 (best) to 4.
    pub sleep_quality: Option<f64>,
    /// 0 to 100 (best).
    pub sleep_score: Option<f64>,
    pub weight_kg: Option<f64>,
    pub display: WeightDisplay,
    /// Null without time in zones, as on a rest day.
    pub is_hard_day: Option<bool>,
    pub intensity_basis: Option<ZoneBasis>,
    #[serde(flatten)]
    pub readings: SharedReadings,
}

pub(super) fn rows(records: &Records) -> Vec<DayRow> {
    records.days.within(records.inputs.last(90)).0.iter().map(|day| row(records, day)).collect()
}

fn row(records: &Records, day: &Day) -> DayRow {
    let read = |field: fn(&Wellness) -> Option<f64>| day.wellness.and_then(field);
    let DayFitness { ctl, atl, .. } = records.fitness.on(day, records.inputs.today);
    let weight_kg = read(|record| record.weight);
    DayRow {
        date: day.date,
        volume: Volume::of(Span(std::slice::from_ref(day))),
        activity_types: activity_types(day),
        ctl,
        atl,
        tsb: difference(ctl, atl, 1),
        hrv: read(|record| record.hrv),
        rhr: read(|record| record.resting_hr),
        sleep: Sleep::of(day.wellness),
        sleep_quality: read(|record| record.sleep_quality),
        sleep_score: read(|record| record.sleep_score),
        weight_kg,
        display: WeightDisplay::new(weight_kg, records.inputs.units()),
        is_hard_day: day.zones.is_hard(),
        intensity_basis: day.zones.basis(),
        readings: SharedReadings::of(day.wellness),
    }
}

fn activity_types(day: &Day) -> String {
    let types: IndexSet<_> =
        day.activities.iter().map(|each| each.sport.as_deref().unwrap_or("Unknown")).collect();
    if types.is_empty() { "Rest".to_owned() } else { Vec::from_iter(types).join(", ") }
}
