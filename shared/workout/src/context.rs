//! The athlete and sport that a workout is for, and what its targets come to for them.

use std::borrow::Cow;

use feedzone_model::{
    Family, HR_ZONES, PACE_ZONES, POWER_ZONES, Profile, Thresholds, Units, is_indoor,
};

use crate::parse::Setting;
use crate::tree::Kind;
use crate::{Amount, PaceUnit, Scale, Target};

/// Zone 1 starts at about this share of its ceiling.
const FIRST_ZONE_FLOOR: f64 = 0.8;
/// Stands in for an unknown FTP, and is large so that whole watts lose nothing.
const ROUND_FTP: f64 = 1000.0;
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Context {
    /// An activity type. Empty means `Ride`.
    pub sport: String,
    pub thresholds: Thresholds,
    pub units: Units,
    /// Metres.
    pub pool_length: Option<f64>,
}

impl Context {
    pub fn of(profile: &Profile, sport: &str, indoor: bool) -> Self {
        Self {
            sport: sport.to_owned(),
            thresholds: profile.thresholds(sport, is_indoor(Some(sport), Some(indoor))),
            units: profile.units,
            pool_length: None,
        }
    }

    pub(crate) fn family(&self) -> Family {
        if self.sport.is_empty() { Family::Cycling } else { Family::of(Some(&self.sport)) }
    }

    pub(crate) fn is_gym(&self) -> bool {
        matches!(self.sport.as_str(), "WeightTraining" | "Yoga" | "Workout")
    }

    pub(crate) fn is_pool(&self) -> bool {
        self.sport == "Swim"
    }

    pub(crate) fn setting(&self) -> Setting {
        Setting { gym: self.is_gym(), in_pool: self.is_pool() }
    }

    pub(crate) fn pace_unit(&self) -> PaceUnit {
        PaceUnit::of(&self.sport, self.thresholds.pace_units.as_deref(), self.units.distance)
    }

    /// FTP, LTHR or threshold speed.
    pub(crate) fn threshold(&self, kind: Kind) -> Option<f64> {
        match kind {
            Kind::Power => positive(self.thresholds.ftp),
            Kind::HeartRate => positive(self.thresholds.lthr),
            Kind::Pace => positive(self.thresholds.threshold_pace),
            Kind::Cadence => None,
        }
    }

    pub(crate) fn max_hr(&self) -> Option<f64> {
        positive(self.thresholds.max_hr)
    }

    /// The target in watts, beats a minute, metres a second or rpm, if the settings allow.
    pub(crate) fn resolve(&self, Target { amount, scale }: Target) -> Option<Amount> {
        let percent_of = |whole: f64| amount.map(|percent| percent * whole / 100.0);
        match scale {
            Scale::Watts | Scale::Rpm => Some(amount),
            Scale::PercentFtp | Scale::PercentLthr | Scale::PercentPace => {
                self.threshold(scale.kind()).map(percent_of)
            }
            Scale::PercentMaxHr => self.max_hr().map(percent_of),
            Scale::PowerZone | Scale::HrZone | Scale::PaceZone => {
                let (start, end) = amount.ends();
                let (first, last) =
                    (self.zone(scale.kind(), start)?, self.zone(scale.kind(), end)?);
                Some(if start <= end {
                    Amount::Range(first.0, last.1)
                } else {
                    Amount::Range(first.1, last.0)
                })
            }
            Scale::Pace(unit) => {
                let metres = unit.unwrap_or_else(|| self.pace_unit()).metres();
                (amount.sorted().0 > 0.0).then(|| amount.map(|seconds| metres / seconds))
            }
            Scale::PercentBestPower(_) | Scale::CustomZone => None,
        }
    }

    /// The middle of the target as a share of the threshold.
    pub(crate) fn share(&self, target: Target) -> Option<f64> {
        let typical = self.or_typical(
            target.scale.kind(),
            !matches!(target.scale, Scale::Watts | Scale::Pace(_)),
        );
        Some(typical.resolve(target)?.middle() / typical.threshold(target.scale.kind())?)
    }

    /// This context with a typical threshold of this kind in place of a missing one, if `relative`. The share of
    /// the threshold that a percentage or a zone comes to hardly depends on it.
    pub(crate) fn or_typical(&self, kind: Kind, relative: bool) -> Cow<'_, Self> {
        let (mut typical, own) = (Cow::Borrowed(self), self.threshold(kind));
        match kind {
            _ if !relative => {}
            Kind::Power if own.is_none() => typical.to_mut().thresholds.ftp = Some(ROUND_FTP),
            Kind::Pace if own.is_none() => typical.to_mut().thresholds.threshold_pace = Some(4.0),
            Kind::HeartRate => {
                let thresholds = &mut typical.to_mut().thresholds;
                thresholds.max_hr = self.max_hr();
                thresholds.lthr = own.or(self.max_hr().is_none().then_some(165.0));
                (thresholds.lthr, thresholds.max_hr) = thresholds.lthr_and_max_hr().unzip();
            }
            _ => {}
        }
        typical
    }

    /// Upper bounds: in percent, but the athlete's own heart rate zones in beats a minute.
    pub(crate) fn zones(&self, kind: Kind) -> &[f64] {
        let (own, default) = match kind {
            Kind::Power => (&self.thresholds.power_zones, &POWER_ZONES),
            Kind::HeartRate => (&self.thresholds.hr_zones, &HR_ZONES),
            Kind::Pace => (&self.thresholds.pace_zones, &PACE_ZONES),
            Kind::Cadence => return &[],
        };
        if own.is_empty() { default } else { own }
    }

    /// A zone starts one watt, beat or percent of speed above the one below.
    fn zone(&self, kind: Kind, number: f64) -> Option<(f64, f64)> {
        let in_beats = kind == Kind::HeartRate && !self.thresholds.hr_zones.is_empty();
        let whole = if in_beats { 100.0 } else { self.threshold(kind)? };
        let ceiling = |number: usize| {
            let value = self.zones(kind).get(number.checked_sub(1)?)? * whole / 100.0;
            Some(if kind == Kind::Pace { value } else { value.floor() })
        };
        let gap = if kind == Kind::Pace { whole / 100.0 } else { 1.0 };
        let top = ceiling(number as usize)?;
        let bottom =
            ceiling(number as usize - 1).map_or(top * FIRST_ZONE_FLOOR, |below| below + gap);
        // The last pace zone is open-ended, and nobody runs at 999% of their threshold.
        Some((bottom, if kind == Kind::Pace { top.min(bottom * 1.25) } else { top }))
    }
}

fn positive(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite() && *value > 0.0)
}
