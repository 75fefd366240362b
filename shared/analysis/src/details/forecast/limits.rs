//! The weather in which a careful coach would not send an athlete out, by sport.

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_model::{Event, WeatherHour};
use serde::{Deserialize, Serialize};

use super::conditions::RideConditions;
use super::{ceiling, floor};

/// How long the ground stays wet near freezing.
pub(super) const WET_FOR: TimeDelta = TimeDelta::hours(6);
/// Rain that is less likely than this, in percent, is no reason to change a plan.
const LIKELY: f64 = 40.0;
/// Millimetres an hour that soak through, and the felt °C at which that chills a rider.
const COLD_RAIN: (f64, f64) = (2.0, 5.0);
/// A road can freeze while the air is still this warm.
const GROUND_FROST: f64 = 1.0;

/// Sports that the weather treats alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exposure {
    Wheels,
    Foot,
    Water,
    Snow,
}

/// What the ranges of temperature, wind and rain do not tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signs {
    pub thunder: bool,
    /// Freezing rain, or frost after rain.
    pub ice: bool,
    /// Any rain or snow on ground that is near freezing.
    slippery: bool,
}

/// Each with the worst value: felt °C, metres a second, or millimetres an hour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hazard {
    Thunder,
    Ice,
    Heat(f64),
    Cold(f64),
    Gusts(f64),
    HeavyRain(f64),
    ColdRain(f64),
    HeavySnow,
}

impl Hazard {
    /// The others only spoil a session.
    pub fn is_dangerous(self) -> bool {
        !matches!(self, Self::HeavyRain(_) | Self::ColdRain(_) | Self::HeavySnow)
    }
}

impl Signs {
    /// Over the whole hours that enclose these times. Earlier hours tell whether the ground is wet.
    pub(super) fn of(hours: &[WeatherHour], [from, to]: [DateTime<Utc>; 2]) -> Self {
        let out = floor(from, 60)..=ceiling(to, 60);
        let at = |hour: &WeatherHour| {
            let lately = hour.time - WET_FOR..=hour.time;
            let mut wet = hours.iter().filter(|earlier| {
                lately.contains(&earlier.time) && earlier.precipitation >= Some(0.1)
            });
            let is_at_most = |limit: f64| hour.temperature.is_some_and(|celsius| celsius <= limit);
            let has_rained = wet.clone().any(|earlier| earlier.temperature > Some(0.0));
            Self {
                thunder: hour.thunder,
                ice: hour.freezing_rain || (is_at_most(0.0) && has_rained),
                slippery: is_at_most(GROUND_FROST) && wet.next().is_some(),
            }
        };
        Self::joined(hours.iter().filter(|hour| out.contains(&hour.time)).map(at))
    }

    pub(super) fn joined(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), |all, part| Self {
            thunder: all.thunder || part.thunder,
            ice: all.ice || part.ice,
            slippery: all.slippery || part.slippery,
        })
    }
}

impl Exposure {
    /// `None` indoors, in a gym, a pool or a velodrome, and for a type that does not tell.
    pub(super) fn of(event: &Event) -> Option<Self> {
        Some(match event.sport.as_deref().filter(|_| event.indoor != Some(true))? {
            "Ride" | "GravelRide" | "MountainBikeRide" | "EBikeRide" | "EMountainBikeRide"
            | "Cyclocross" | "Velomobile" | "Handcycle" | "RollerSki" | "InlineSkate" => {
                Self::Wheels
            }
            "Run" | "TrailRun" | "Walk" | "Hike" => Self::Foot,
            "OpenWaterSwim" | "Rowing" | "Canoeing" | "Kayaking" | "StandUpPaddling" => Self::Water,
            "NordicSki" | "BackcountrySki" | "Snowshoe" => Self::Snow,
            _ => return None,
        })
    }

    /// The gravest first. A value that is missing raises nothing.
    pub(super) fn hazards(self, found: &RideConditions, signs: Signs) -> Vec<Hazard> {
        // A rider's own wind cools, so they bear more heat and less cold than a runner.
        let (heat, cold, gusts, rain) = match self {
            Self::Wheels => (38.0, -10.0, 15.0, 4.0),
            Self::Foot => (35.0, -20.0, 21.0, 8.0),
            Self::Water => (38.0, 0.0, 11.0, 8.0),
            Self::Snow => (35.0, -25.0, 18.0, 4.0),
        };
        let highest = |range: Option<[f64; 2]>| range.map(|[_, high]| high);
        let felt = found.apparent_temperature_range_c.or(found.temperature_range_c);
        let coldest = felt.map(|[low, _]| low);
        let is_likely =
            highest(found.precipitation_probability_range_pct).is_none_or(|pct| pct >= LIKELY);
        let is_snow = highest(found.temperature_range_c).is_some_and(|high| high <= 0.0);
        let chills = self == Self::Wheels && coldest.is_some_and(|low| low <= COLD_RAIN.1);
        let wet = match highest(found.hourly_precipitation_range_mm).filter(|_| is_likely) {
            Some(mm) if is_snow => (mm >= rain / 2.0).then_some(Hazard::HeavySnow),
            Some(mm) if mm >= rain => Some(Hazard::HeavyRain(mm)),
            Some(mm) if chills && mm >= COLD_RAIN.0 => Some(Hazard::ColdRain(mm)),
            _ => None,
        };
        let is_icy = match self {
            Self::Wheels => signs.ice || signs.slippery,
            Self::Foot => signs.ice,
            Self::Water | Self::Snow => false,
        };
        let all = [
            signs.thunder.then_some(Hazard::Thunder),
            is_icy.then_some(Hazard::Ice),
            highest(felt).filter(|high| *high >= heat).map(Hazard::Heat),
            coldest.filter(|low| *low <= cold).map(Hazard::Cold),
            highest(found.gust_range_mps).filter(|high| *high >= gusts).map(Hazard::Gusts),
            wet,
        ];
        all.into_iter().flatten().collect()
    }
}
