//! How a stored plan stood against the week's rules.

use feedzone_model::labels;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

labels!(#[derive(Deserialize)] Rule {
    Availability = "availability",
    Hours = "hours",
    Distribution = "distribution",
    Vo2maxTime = "VO2max time",
    HardDays = "hard days",
    Spacing = "spacing",
    Order = "order",
    LongSession = "long session",
    LowCadence = "low cadence",
    Gym = "gym",
    OnceAWeek = "once a week",
    Recovery = "recovery",
    RaceWeek = "race week",
    Growth = "growth",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breach {
    pub rule: Rule,
    pub text: String,
    /// A new session has a part in it. Otherwise it lies in what was done or planned before.
    #[serde(skip)]
    pub is_new: bool,
}

/// How near a week comes to its limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Margins {
    pub minutes: u32,
    pub hard_days: usize,
    /// Percent of the time in zone 3 and above.
    pub hard_percent: f64,
    pub vo2max_minutes: f64,
}
