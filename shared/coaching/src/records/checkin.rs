//! A morning's check-in, as it is stored.

use chrono::NaiveDate;
use feedzone_analysis::inputs::{Answers, WhoopBand};
use feedzone_analysis::today::{Concern, Recommendation};
use feedzone_model::labels;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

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

    pub fn allows_hard(&self) -> bool {
        self.light <= Light::Green
    }

    /// The night's recovery has arrived.
    pub fn is_measured(&self) -> bool {
        self.by_whoop || self.hrv.or(self.sleep_minutes).is_some()
    }
}
