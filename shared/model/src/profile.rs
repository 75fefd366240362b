//! Who the athlete is, and their thresholds. No id, name, e-mail address or token is ever held.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Units;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub date_of_birth: Option<String>,
    pub sex: Option<String>,
    pub city: Option<String>,
    pub state: Option<String>,
    pub country: Option<String>,
    /// An IANA name, unchecked.
    pub timezone: Option<String>,
    /// When the account was opened, as a timestamp.
    pub activated: Option<String>,
    pub notes: Option<String>,
    /// Metres.
    pub height: Option<f64>,
    pub weight: Option<f64>,
    pub resting_hr: Option<f64>,
    pub units: Units,
    /// The wind setting as the source spells it (`KMH`, `KPH`, `MPH`, ...), which one key echoes.
    pub wind_setting: Option<String>,
    pub sport_settings: Vec<SportSettings>,
}

/// Thresholds shared by a group of activity types.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SportSettings {
    pub sports: Vec<String>,
    pub ftp: Option<f64>,
    pub indoor_ftp: Option<f64>,
    pub lthr: Option<f64>,
    pub max_hr: Option<f64>,
    /// Metres a second, whatever `pace_units` says.
    pub threshold_pace: Option<f64>,
    /// How the athlete reads pace: `MINS_KM`, `SECS_100M`, ...
    pub pace_units: Option<String>,
    /// Upper bounds in percent of FTP.
    pub power_zones: Vec<f64>,
    /// Upper bounds in beats a minute.
    pub hr_zones: Vec<f64>,
    /// Upper bounds in percent of threshold speed.
    pub pace_zones: Vec<f64>,
}

impl SportSettings {
    pub fn lists(&self, sport: &str) -> bool {
        self.sports.iter().any(|each| each == sport)
    }
}

impl Profile {
    /// The group that lists this very activity type, and that a change of its thresholds goes to.
    /// To judge or plan a session, use [`Profile::thresholds`].
    pub fn settings_for(&self, sport: &str) -> Option<&SportSettings> {
        self.sport_settings.iter().find(|group| group.lists(sport))
    }
}
