//! The morning's check-in: the verdict, with the readings and the answers that it rests on.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::body::normal_range::Signal;
use feedzone_analysis::body::sleep;
use feedzone_analysis::inputs::{Answers, SelfReport, WhoopBand};
use feedzone_analysis::today::{Concern, Recommendation, Verdict};
use feedzone_model::labels;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Situation;

labels!(
    /// The verdict as a colour: green is `go`, yellow `modify` and red `skip`.
    #[derive(Deserialize)]
    Light { Unknown = "unknown", Green = "green", Yellow = "yellow", Red = "red" }
);

/// What was not measured is left out. Of WHOOP's values only the band remains.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CheckIn {
    pub date: NaiveDate,
    pub light: Light,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<Concern>,
    pub hrv: Option<f64>,
    pub hrv_baseline: Option<f64>,
    pub resting_hr: Option<f64>,
    pub resting_hr_baseline: Option<f64>,
    pub sleep_minutes: Option<f64>,
    pub body_battery: Option<f64>,
    pub hrv_status: Option<String>,
    /// WHOOP's recovery was part of the verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_whoop: bool,
    pub whoop_band: Option<WhoopBand>,
    /// At the start of the day.
    pub form: Option<f64>,
    #[serde(flatten)]
    pub answers: Answers,
    /// On a yellow day, the intensity may stay if the volume is cut.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_intensity: bool,
}

impl From<Recommendation> for Light {
    fn from(verdict: Recommendation) -> Self {
        match verdict {
            Recommendation::Unknown => Self::Unknown,
            Recommendation::Go => Self::Green,
            Recommendation::Modify => Self::Yellow,
            Recommendation::Skip => Self::Red,
        }
    }
}

impl CheckIn {
    /// Today's verdict once these answers, and WHOOP's band, are added to those of earlier in the day.
    pub fn of(situation: &Situation, answers: Answers, whoop: Option<WhoopBand>) -> Self {
        let earlier = situation.inputs.self_report;
        let (answers, whoop) = (answers.or(earlier.answers), whoop.or(earlier.whoop));
        let self_report = &SelfReport { answers, whoop, ..earlier.clone() };
        let inputs = &Inputs { self_report, ..*situation.inputs };
        let morning = situation.assessment.mornings.today();
        let verdict = Verdict::judge(inputs, morning);
        let [(hrv, hrv_baseline), (resting_hr, resting_hr_baseline)] =
            [Signal::Hrv, Signal::RestingHr].map(|signal| {
                let reading = morning.own_reading(signal);
                let baseline = reading.and_then(|reading| Some(reading.range?.baseline().round()));
                (reading.map(|reading| (reading.value * 10.0).round() / 10.0), baseline)
            });
        let record = inputs.athlete.wellness_on(inputs.today);
        let status = record.and_then(|day| day.hrv_status);
        Self {
            date: inputs.today,
            light: verdict.recommendation.into(),
            concerns: verdict.concerns(),
            hrv,
            hrv_baseline,
            resting_hr,
            resting_hr_baseline,
            sleep_minutes: sleep::last_night(inputs)
                .map(|seconds| feedzone_model::format::whole_minutes(seconds) / 60.0),
            body_battery: record.and_then(|day| day.body_battery),
            hrv_status: status.map(|status| format!("{status:?}").to_lowercase()),
            by_whoop: whoop.is_some(),
            whoop_band: whoop,
            form: verdict.form.map(f64::round_ties_even),
            answers,
            keeps_intensity: verdict.keeps_intensity,
        }
    }

    pub fn recommendation(&self) -> Recommendation {
        match self.light {
            Light::Unknown => Recommendation::Unknown,
            Light::Green => Recommendation::Go,
            Light::Yellow => Recommendation::Modify,
            Light::Red => Recommendation::Skip,
        }
    }

    /// A check-in of the first stored format has no band, and tells it by its light and concerns.
    pub(crate) fn whoop(&self) -> Option<WhoopBand> {
        let by_light = match self.light {
            _ if !self.concerns.contains(&Concern::Wearable) => WhoopBand::Green,
            Light::Red => WhoopBand::Red,
            _ => WhoopBand::Yellow,
        };
        self.whoop_band.or(self.by_whoop.then_some(by_light))
    }

    pub(crate) fn allows_hard(&self) -> bool {
        self.light <= Light::Green
    }

    /// The night's recovery has arrived.
    pub fn is_measured(&self) -> bool {
        self.by_whoop || self.hrv.or(self.sleep_minutes).is_some()
    }
}
