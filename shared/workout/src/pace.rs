//! Pace as people write it, to and from metres a second.

use feedzone_model::format::minutes_and_seconds;
use feedzone_model::units::{METRES_PER_MILE, METRES_PER_YARD};
use feedzone_model::{DistanceUnit, Family};

/// The distance that a pace is the time for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaceUnit {
    Kilometre,
    Mile,
    Metres100,
    Yards100,
    Metres250,
    Metres400,
    Metres500,
}

impl PaceUnit {
    pub(crate) const ALL: [Self; 7] = [
        Self::Kilometre,
        Self::Mile,
        Self::Metres100,
        Self::Yards100,
        Self::Metres250,
        Self::Metres400,
        Self::Metres500,
    ];

    /// The athlete's `pace_units` setting, or else what is usual in the sport.
    pub fn of(sport: &str, pace_units: Option<&str>, distance: DistanceUnit) -> Self {
        let chosen = Self::ALL.into_iter().find(|unit| Some(unit.setting()) == pace_units);
        chosen.unwrap_or(match (Family::of(Some(sport)), distance) {
            (Family::Swim, DistanceUnit::Metric) => Self::Metres100,
            (Family::Swim, DistanceUnit::Imperial) => Self::Yards100,
            (Family::Rowing, _) => Self::Metres500,
            (_, DistanceUnit::Metric) => Self::Kilometre,
            (_, DistanceUnit::Imperial) => Self::Mile,
        })
    }

    /// What follows the slash: `km`, `100m`.
    pub fn label(self) -> &'static str {
        self.facts().0
    }

    /// Its name in the athlete's `pace_units` setting.
    pub fn setting(self) -> &'static str {
        self.facts().1
    }

    /// The unit of a pace such as `4:30/km`.
    pub fn in_pace(text: &str) -> Option<Self> {
        Self::spelled(
            &text.split_once('/')?.1.split_whitespace().collect::<String>().to_lowercase(),
        )
    }

    pub fn metres(self) -> f64 {
        self.facts().2
    }

    /// `4:10/km` from metres a second. A speed of zero has no pace.
    pub fn format(self, speed: f64) -> Option<String> {
        let seconds = self.metres() / speed;
        (1.0..360_000.0)
            .contains(&seconds)
            .then(|| format!("{}/{}", minutes_and_seconds(seconds), self.label()))
    }

    /// Takes the spellings that people use, of which workout text allows only [`Self::label`].
    pub(crate) fn spelled(text: &str) -> Option<Self> {
        let name = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = text.strip_suffix(name)?;
        let name = match name {
            "k" | "kilometer" | "kilometre" => "km",
            "mile" => "mi",
            "mtr" | "meters" | "metres" => "m",
            "yd" | "yds" | "yrd" | "yards" => "y",
            other => other,
        };
        Self::ALL.into_iter().find(|unit| unit.label().strip_prefix(count) == Some(name))
    }

    /// Label, name in the athlete's settings, metres.
    fn facts(self) -> (&'static str, &'static str, f64) {
        match self {
            Self::Kilometre => ("km", "MINS_KM", 1000.0),
            Self::Mile => ("mi", "MINS_MILE", METRES_PER_MILE),
            Self::Metres100 => ("100m", "SECS_100M", 100.0),
            Self::Yards100 => ("100y", "SECS_100Y", 100.0 * METRES_PER_YARD),
            Self::Metres250 => ("250m", "SECS_250M", 250.0),
            Self::Metres400 => ("400m", "SECS_400M", 400.0),
            Self::Metres500 => ("500m", "SECS_500M", 500.0),
        }
    }
}

/// Metres a second from `4:30/km`, `7:15 min/mi`, `1:45/100m`, `1:35/100y` or `2:05/500m`.
pub fn parse_pace(text: &str) -> Option<f64> {
    let text = text.split_whitespace().collect::<String>().to_lowercase();
    let (time, _) = text.split_once('/')?;
    let seconds = parse_clock(time.strip_suffix("min").unwrap_or(time))?;
    (seconds > 0.0).then_some(PaceUnit::in_pace(&text)?.metres() / seconds)
}

/// `4:10/km` from metres a second, in the athlete's `pace_units` or else the sport's usual unit.
/// For an athlete who may use miles and has no such setting, see [`PaceUnit::of`].
pub fn format_pace(speed: f64, sport: &str, pace_units: Option<&str>) -> Option<String> {
    PaceUnit::of(sport, pace_units, DistanceUnit::Metric).format(speed)
}

/// Seconds from `m:ss`, with or without tenths.
pub(crate) fn parse_clock(text: &str) -> Option<f64> {
    let (minutes, seconds) = text.split_once(':')?;
    let (whole, tenths) = seconds.split_once('.').unwrap_or((seconds, "0"));
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if whole.len() != 2 || ![minutes, whole, tenths].into_iter().all(digits) {
        return None;
    }
    let seconds = seconds.parse::<f64>().ok().filter(|seconds| *seconds < 60.0)?;
    Some(f64::from(minutes.parse::<u16>().ok()?) * 60.0 + seconds)
}
