//! Daily wellness records, as `latest.json` lists them.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::display::{WeightDisplay, duration_in_minutes};
use feedzone_analysis::numbers::{hours, nonzero};
use feedzone_model::Wellness;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WellnessRow {
    pub date: NaiveDate,
    pub weight_kg: Option<f64>,
    pub display: WeightDisplay,
    pub resting_hr: Option<f64>,
    /// Milliseconds, as recorded: a sensor fault is not filtered out here.
    pub hrv_rmssd: Option<f64>,
    /// Another measure of HRV, which cannot be compared with rMSSD.
    pub hrv_sdnn: Option<f64>,
    #[serde(flatten)]
    pub sleep: Sleep,
    /// 1 (best) to 4.
    pub sleep_quality: Option<f64>,
    /// 0 to 100, higher being better.
    pub sleep_score: Option<f64>,
    pub mental_energy: (),
    pub avg_sleeping_hr: Option<f64>,
    pub vo2max: Option<f64>,
    #[serde(flatten)]
    pub readings: SharedReadings,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Sleep {
    pub sleep_hours: Option<f64>,
    pub sleep_formatted: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct SharedReadings {
    /// 1 (best) to 4, as are the ratings from here to `hydration`.
    pub fatigue: Option<f64>,
    pub soreness: Option<f64>,
    pub stress: Option<f64>,
    pub mood: Option<f64>,
    pub motivation: Option<f64>,
    pub injury: Option<f64>,
    pub hydration: Option<f64>,
    /// Blood oxygen saturation in percent.
    #[serde(rename = "spO2")]
    pub spo2: Option<f64>,
    pub blood_glucose: Option<f64>,
    pub systolic: Option<f64>,
    pub diastolic: Option<f64>,
    /// Baevsky's stress index.
    pub baevsky_si: Option<f64>,
    pub lactate: Option<f64>,
    /// Breaths a minute.
    pub respiration: Option<f64>,
    pub body_fat_pct: Option<f64>,
    pub abdomen_cm: Option<f64>,
    pub steps: Option<f64>,
    pub hydration_volume_l: Option<f64>,
    pub kcal_consumed: Option<f64>,
    pub carbohydrates_g: Option<f64>,
    pub protein_g: Option<f64>,
    pub fat_g: Option<f64>,
    pub menstrual_phase: Option<String>,
    pub menstrual_phase_predicted: Option<String>,
    /// The score of the athlete's own device, on that device's scale.
    pub readiness: Option<f64>,
}

/// The records of the display window, oldest first. A day without one has no row.
pub(crate) fn rows(inputs: &Inputs) -> Vec<WellnessRow> {
    let row = |day: &Wellness| WellnessRow {
        date: day.date,
        weight_kg: day.weight,
        display: WeightDisplay::new(day.weight, inputs.units()),
        resting_hr: day.resting_hr,
        hrv_rmssd: day.hrv,
        hrv_sdnn: day.hrv_sdnn,
        sleep: Sleep::of(Some(day)),
        sleep_quality: day.sleep_quality,
        sleep_score: day.sleep_score,
        mental_energy: (),
        avg_sleeping_hr: day.average_sleeping_hr,
        vo2max: day.vo2max,
        readings: SharedReadings::of(Some(day)),
    };
    let window = inputs.last(inputs.options.display_days.into());
    inputs.athlete.wellness_in(window).iter().map(row).collect()
}

impl Sleep {
    pub fn of(day: Option<&Wellness>) -> Self {
        let seconds = nonzero(day.and_then(|day| day.sleep_secs));
        Self { sleep_hours: seconds.map(hours), sleep_formatted: seconds.map(duration_in_minutes) }
    }
}

impl SharedReadings {
    pub fn of(day: Option<&Wellness>) -> Self {
        day.map_or_else(Self::default, |day| Self {
            fatigue: day.fatigue,
            soreness: day.soreness,
            stress: day.stress,
            mood: day.mood,
            motivation: day.motivation,
            injury: day.injury,
            hydration: day.hydration,
            spo2: day.spo2,
            blood_glucose: day.blood_glucose,
            systolic: day.systolic,
            diastolic: day.diastolic,
            baevsky_si: day.baevsky_si,
            lactate: day.lactate,
            respiration: day.respiration,
            body_fat_pct: day.body_fat,
            abdomen_cm: day.abdomen,
            steps: day.steps,
            hydration_volume_l: day.hydration_volume,
            kcal_consumed: day.kcal_consumed,
            carbohydrates_g: day.carbohydrates,
            protein_g: day.protein,
            fat_g: day.fat,
            menstrual_phase: day.menstrual_phase.clone(),
            menstrual_phase_predicted: day.menstrual_phase_predicted.clone(),
            readiness: day.readiness,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{Case, check, written};

    #[test]
    fn the_display_days_are_listed_as_recorded() {
        let mut case = Case::new()
            .wellness(0, json!({"sleep_secs": 27959, "hrv": 400, "spo2": 97}))
            .wellness(-2, json!({"sleep_secs": 0, "steps": 0}))
            .wellness(-3, json!({}));
        case.options.display_days = 3;
        check(
            &written(&case.run(super::rows)),
            json!([
                {"date": "2026-05-19", "sleep_hours": null, "steps": 0, "display": {"weight": null}},
                {"sleep_hours": 7.77, "sleep_formatted": "7h45m", "hrv_rmssd": 400, "spO2": 97},
            ]),
        );
    }
}
