//! What a step asks for, in watts, beats a minute or metres a second.

use feedzone_model::{
    Activity, Event, Family, OPEN_ZONE, Profile, Step, Target, Thresholds, is_indoor,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an effort is set and judged by. Values are watts, metres a second or beats a minute, so
/// more is always harder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Power,
    Pace,
    HeartRate,
}

/// One value (`start` equals `end`), a range, or a ramp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub measure: Measure,
    pub start: f64,
    pub end: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ramp: bool,
}

/// The thresholds and zones that apply to one session.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    thresholds: Thresholds,
    /// The service works targets out from today's thresholds, which an old session did not have.
    past: bool,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Power, Self::Pace, Self::HeartRate];

    /// The measures that suit a sport, the best first.
    pub fn for_family(family: Family) -> &'static [Self] {
        match family {
            Family::Cycling => &[Self::Power, Self::HeartRate],
            Family::Run | Family::Swim => &[Self::Pace, Self::Power, Self::HeartRate],
            _ => &Self::ALL,
        }
    }
}

impl Goal {
    pub fn exactly(measure: Measure, value: f64) -> Self {
        Self { measure, start: value, end: value, ramp: false }
    }

    pub fn low(self) -> f64 {
        self.start.min(self.end)
    }

    pub fn high(self) -> f64 {
        self.start.max(self.end)
    }

    pub fn middle(self) -> f64 {
        self.start.midpoint(self.end)
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { start: self.start * factor, end: self.end * factor, ..self }
    }

    fn checked(measure: Measure, (start, end): (f64, f64), ramp: bool) -> Option<Self> {
        let goal = Self { measure, start, end, ramp: ramp && start != end };
        (start >= 0.0 && end >= 0.0 && plausible(goal.high())).then_some(goal)
    }
}

/// Whether a number can be a reading of any measure.
pub fn plausible(value: f64) -> bool {
    (0.05..5000.0).contains(&value)
}

impl Scale {
    pub fn of(profile: &Profile, sport: Option<&str>, indoor: bool) -> Self {
        Self { thresholds: profile.thresholds(sport.unwrap_or_default(), indoor), past: false }
    }

    pub fn for_event(profile: &Profile, event: &Event) -> Self {
        Self::of(profile, event.sport.as_deref(), is_indoor(event.sport.as_deref(), event.indoor))
    }

    /// With the thresholds that the activity was done under, as far as it tells them.
    pub fn for_activity(profile: &Profile, activity: &Activity) -> Self {
        let mut scale = Self::of(profile, activity.sport.as_deref(), activity.is_indoor());
        let then = |value: Option<f64>| value.filter(|value| plausible(*value));
        let thresholds = &mut scale.thresholds;
        thresholds.ftp = then(activity.ftp).or(thresholds.ftp);
        thresholds.lthr = then(activity.lthr).or(thresholds.lthr);
        thresholds.threshold_pace = then(activity.threshold_pace).or(thresholds.threshold_pace);
        Self { past: true, ..scale }
    }

    pub fn threshold(&self, measure: Measure) -> Option<f64> {
        let threshold = match measure {
            Measure::Power => self.thresholds.ftp,
            Measure::Pace => self.thresholds.threshold_pace,
            Measure::HeartRate => self.thresholds.lthr,
        };
        threshold.filter(|value| plausible(*value))
    }

    pub fn is_indoor_ftp(&self) -> bool {
        self.thresholds.is_indoor_ftp
    }

    pub fn max_hr(&self) -> Option<f64> {
        self.thresholds.max_hr.filter(|value| plausible(*value))
    }

    /// The value as a percentage of its threshold.
    pub fn percent(&self, measure: Measure, value: f64) -> Option<f64> {
        Some(value / self.threshold(measure)? * 100.0)
    }

    /// The endurance zone, which is the second of the athlete's.
    pub fn easy(&self, measure: Measure) -> Option<Goal> {
        Goal::checked(measure, (self.zone_top(measure, 1.0)?, self.zone_top(measure, 2.0)?), false)
    }

    /// The step's target. Of several, power comes before pace, and pace before heart rate.
    pub fn goal(&self, step: &Step) -> Option<Goal> {
        let targets =
            [(&step.power, &step.watts), (&step.pace, &step.speed), (&step.hr, &step.bpm)];
        Measure::ALL.into_iter().zip(targets).find_map(|(measure, (written, resolved))| {
            let checked = |ends| Goal::checked(measure, ends?, step.ramp == Some(true));
            let own = checked(written.as_ref().and_then(|target| self.resolve(measure, target)));
            let given = checked(resolved.as_ref().and_then(|given| {
                // The service gives a single value a band, and a range a middle.
                let is_range = written.as_ref().is_some_and(|target| !is_single(target));
                given.start.zip(given.end).filter(|_| is_range).or(ends(given))
            }));
            if self.past { own.or(given) } else { given.or(own) }
        })
    }

    fn resolve(&self, measure: Measure, target: &Target) -> Option<(f64, f64)> {
        let (start, end) = ends(target)?;
        let whole = match target.units.as_deref()? {
            "w" | "watts" | "bpm" => return Some((start, end)),
            "%" | "%ftp" | "percent_ftp" | "%lthr" | "%pace" => self.threshold(measure)?,
            "%hr" => self.max_hr()?,
            "power_zone" | "hr_zone" | "pace_zone" => {
                let low = self.zone_top(measure, start.min(end) - 1.0)?;
                return Some((low, self.zone_top(measure, start.max(end))?));
            }
            _ => return None,
        };
        Some((start * whole / 100.0, end * whole / 100.0))
    }

    /// Where a zone, counted from 1, ends.
    fn zone_top(&self, measure: Measure, zone: f64) -> Option<f64> {
        let Some(place) = (zone as usize).checked_sub(1) else { return Some(0.0) };
        let zones = match measure {
            Measure::Power => &self.thresholds.power_zones,
            Measure::Pace => &self.thresholds.pace_zones,
            Measure::HeartRate => return self.thresholds.hr_zones.get(place).copied(),
        };
        Some(zones.get(place).filter(|top| **top < OPEN_ZONE)? * self.threshold(measure)? / 100.0)
    }
}

pub fn is_single(target: &Target) -> bool {
    target.value.is_some() && !target.units.as_deref().is_some_and(|units| units.ends_with("_zone"))
}

fn ends(target: &Target) -> Option<(f64, f64)> {
    target.value.map(|value| (value, value)).or(target.start.zip(target.end))
}
