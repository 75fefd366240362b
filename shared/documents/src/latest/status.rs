//! `current_status`: the athlete's newest values.

use chrono::NaiveDate;
use feedzone_analysis::display::WeightDisplay;
use feedzone_analysis::numbers::nonzero;
use feedzone_analysis::training::fitness::Fitness;
use feedzone_analysis::training::thresholds::Thresholds;
use feedzone_analysis::training::weight::Weight;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::{Wellness, labels};
use schemars::JsonSchema;
use serde::Serialize;

use crate::wellness::{SharedReadings, Sleep};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CurrentStatus {
    pub fitness: Fitness,
    pub thresholds: Thresholds,
    pub current_metrics: CurrentMetrics,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<Weight>,
}

/// The newest wellness record of the last seven days, which need not be today's.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CurrentMetrics {
    pub date: Option<NaiveDate>,
    pub weight_source: Option<ReadingSource>,
    pub resting_hr_source: Option<ReadingSource>,
    pub weight_kg: Option<f64>,
    pub display: WeightDisplay,
    pub resting_hr: Option<f64>,
    /// rMSSD in milliseconds, as recorded.
    pub hrv: Option<f64>,
    /// 1 (best) to 4.
    pub sleep_quality: Option<f64>,
    #[serde(flatten)]
    pub sleep: Sleep,
    /// 0 to 100 (best).
    pub sleep_score: Option<f64>,
    #[serde(flatten)]
    pub readings: SharedReadings,
}

labels!(ReadingSource { Wellness = "wellness", Profile = "athlete_profile" });

impl CurrentStatus {
    pub(super) fn of(inputs: &Inputs, assessment: &Assessment) -> Self {
        Self {
            fitness: assessment.fitness.clone(),
            thresholds: assessment.thresholds.clone(),
            current_metrics: CurrentMetrics::of(inputs),
            weight: assessment.weight.clone(),
        }
    }
}

impl CurrentMetrics {
    fn of(inputs: &Inputs) -> Self {
        let (record, profile) =
            (inputs.athlete.wellness_in(inputs.last(7)).last(), &inputs.athlete.profile);
        let read = |field: fn(&Wellness) -> Option<f64>| record.and_then(field);
        let (weight_kg, weight_source) = or_profile(read(|day| day.weight), profile.weight);
        let (resting_hr, resting_hr_source) =
            or_profile(read(|day| day.resting_hr), profile.resting_hr);
        Self {
            date: record.map(|day| day.date),
            weight_source,
            resting_hr_source,
            weight_kg,
            display: WeightDisplay::new(weight_kg, inputs.units()),
            resting_hr,
            hrv: read(|day| day.hrv),
            sleep_quality: read(|day| day.sleep_quality),
            sleep: Sleep::of(record),
            sleep_score: read(|day| day.sleep_score),
            readings: SharedReadings::of(record),
        }
    }
}

fn or_profile(recorded: Option<f64>, profile: Option<f64>) -> (Option<f64>, Option<ReadingSource>) {
    match nonzero(recorded) {
        Some(_) => (recorded, Some(ReadingSource::Wellness)),
        None => (profile, nonzero(profile).map(|_| ReadingSource::Profile)),
    }
}
