//! Which thresholds and zones apply to a session.

use crate::{Family, Profile, SportSettings};

/// Intervals.icu's default zones, as upper bounds in percent of FTP.
pub const POWER_ZONES: [f64; 7] = [55.0, 75.0, 90.0, 105.0, 120.0, 150.0, OPEN_ZONE];
/// In percent of threshold heart rate.
pub const HR_ZONES: [f64; 7] = [80.0, 89.0, 93.0, 99.0, 102.0, 105.0, 110.0];
/// In percent of threshold speed.
pub const PACE_ZONES: [f64; 7] = [77.5, 87.7, 94.3, 100.0, 103.4, 111.5, OPEN_ZONE];
/// The upper bound of a zone that has none.
pub const OPEN_ZONE: f64 = 999.0;

/// What one session's targets and load are worked out from. See [`Profile::thresholds`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thresholds {
    pub ftp: Option<f64>,
    /// `ftp` comes from the indoor setting.
    pub is_indoor_ftp: bool,
    pub lthr: Option<f64>,
    pub max_hr: Option<f64>,
    pub resting_hr: Option<f64>,
    /// Metres a second.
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

impl Profile {
    /// The thresholds of an activity type, from [`SportSettings::applying_to`], with default zones
    /// where the athlete has set none.
    ///
    /// Where only one of the indoor and the outdoor FTP is set, it applies everywhere.
    pub fn thresholds(&self, sport: &str, indoor: bool) -> Thresholds {
        let none = SportSettings::default();
        let group = SportSettings::applying_to(sport, &self.sport_settings).unwrap_or(&none);
        let outdoor_ftp = positive(group.ftp);
        let indoor_ftp = positive(group.indoor_ftp).filter(|_| indoor || outdoor_ftp.is_none());
        let or_default =
            |own: &[f64], default: &[f64]| if own.is_empty() { default } else { own }.to_vec();
        Thresholds {
            ftp: indoor_ftp.or(outdoor_ftp),
            is_indoor_ftp: indoor_ftp.is_some(),
            lthr: positive(group.lthr),
            max_hr: positive(group.max_hr),
            resting_hr: positive(self.resting_hr),
            threshold_pace: positive(group.threshold_pace),
            pace_units: group.pace_units.clone(),
            power_zones: or_default(&group.power_zones, &POWER_ZONES),
            hr_zones: or_default(&group.hr_zones, &group.default_hr_zones()),
            pace_zones: or_default(&group.pace_zones, &PACE_ZONES),
        }
    }
}

impl SportSettings {
    /// The group that lists the activity type, or else the one with its family's main type: a
    /// gravel ride goes by the settings of `Ride`.
    pub fn applying_to<'a>(sport: &str, groups: &'a [Self]) -> Option<&'a Self> {
        let listing = |sport: &str| groups.iter().find(|group| group.lists(sport));
        listing(sport).or_else(|| listing(Family::listing(sport)?.main_type()?))
    }

    /// These settings with the default zones for each threshold that they have.
    pub fn with_default_zones(self) -> Self {
        let zones = |threshold: Option<f64>, zones: [f64; 7]| {
            threshold.map(|_| zones.to_vec()).unwrap_or_default()
        };
        Self {
            power_zones: zones(self.ftp.or(self.indoor_ftp), POWER_ZONES),
            hr_zones: self.default_hr_zones(),
            pace_zones: zones(self.threshold_pace, PACE_ZONES),
            ..self
        }
    }

    /// Empty without a threshold heart rate.
    fn default_hr_zones(&self) -> Vec<f64> {
        let Some(lthr) = positive(self.lthr) else { return Vec::new() };
        let mut beats = HR_ZONES.map(|percent| (percent * lthr / 100.0).floor());
        if let Some(max_hr) = positive(self.max_hr) {
            beats = beats.map(|bound| bound.min(max_hr));
            beats[HR_ZONES.len() - 1] = max_hr;
        }
        beats.to_vec()
    }
}

fn positive(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite() && *value > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sport_has_its_own_ftp_or_else_its_familys() {
        let group = |sport: &str, ftp, indoor_ftp| SportSettings {
            sports: vec![sport.to_owned()],
            ftp,
            indoor_ftp,
            ..SportSettings::default()
        };
        let sport_settings = vec![
            group("EBikeRide", Some(150.0), None),
            group("Ride", Some(250.0), Some(240.0)),
            group("Rowing", Some(0.0), Some(200.0)),
        ];
        let profile = Profile { sport_settings, ..Profile::default() };
        for (sport, indoor, ftp) in [
            ("GravelRide", false, Some(250.0)),
            ("GravelRide", true, Some(240.0)),
            ("VirtualRide", true, Some(240.0)),
            ("EBikeRide", true, Some(150.0)),
            ("Rowing", false, Some(200.0)),
            ("Run", false, None),
        ] {
            assert_eq!(profile.thresholds(sport, indoor).ftp, ftp, "{sport}, indoor: {indoor}");
        }
    }
}
