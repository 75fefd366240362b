//! The time, distance and load that Intervals.icu will give a workout.

use feedzone_model::Family;

use crate::tree::Kind;
use crate::{Context, Length, Scale, Step, Workout};

/// What Intervals.icu assumes for a distance with no usable pace: 30 km/h.
const SECONDS_A_METRE_UNPACED: f64 = 0.12;
/// A ramp's load is worked out second by second, so a longer workout gets none.
const LOAD_SECONDS_LIMIT: u32 = 48 * 3600;
const POWER_WINDOW: usize = 30;

/// A value, and the seconds for which it is held.
type Spell = (f64, u32);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// Seconds, with repeats expanded.
    pub moving_time: Option<u32>,
    /// Whole. Absent if no step has a target, or one cannot be worked out.
    pub load: Option<f64>,
    /// Metres. Absent unless every step with a target has a distance or a pace.
    pub distance: Option<f64>,
}

impl Workout {
    pub fn estimate(&self, context: &Context) -> Estimate {
        let seconds: f64 =
            self.counted().map(|(step, times)| times * f64::from(step.seconds(context))).sum();
        let moving_time = (1.0..f64::from(u32::MAX)).contains(&seconds).then_some(seconds as u32);
        let metres = self.counted().map(|(step, times)| Some(times * step.metres(context)?));
        Estimate {
            moving_time,
            load: moving_time
                .filter(|seconds| *seconds <= LOAD_SECONDS_LIMIT)
                .and_then(|_| self.load(context)),
            distance: metres.sum::<Option<f64>>().filter(|metres| *metres > 0.0),
        }
    }

    /// Seconds in the athlete's zones 1 to 7. A step counts at its middle, and one without a
    /// target as zone 1.
    pub fn zone_seconds(&self, context: &Context) -> [f64; 7] {
        let mut seconds = [0.0; 7];
        for (step, times) in self.counted() {
            let zone = step.effort().and_then(|target| {
                let kind = target.scale.kind();
                let in_beats = kind == Kind::HeartRate && !context.thresholds.hr_zones.is_empty();
                let whole =
                    if in_beats { context.or_typical(kind, true).threshold(kind)? } else { 100.0 };
                let level = context.share(target)? * whole;
                Some(context.zones(kind).iter().take_while(|top| level > **top + 1e-6).count())
            });
            seconds[zone.unwrap_or_default().min(6)] += times * f64::from(step.seconds(context));
        }
        seconds
    }

    fn counted(&self) -> impl Iterator<Item = (&Step, f64)> {
        self.blocks
            .iter()
            .flat_map(|block| block.steps().iter().map(|step| (step, f64::from(block.times()))))
    }

    /// Each kind of target is scored over its own steps.
    fn load(&self, context: &Context) -> Option<f64> {
        let mut total = None;
        let leads = |kind: &Kind| {
            self.counted().any(|(step, _)| step.effort().is_some_and(|it| it.scale.kind() == *kind))
        };
        for kind in Kind::EFFORTS.into_iter().filter(leads) {
            let relative = (self.counted().filter_map(|(step, _)| step.target(kind)))
                .all(|target| !matches!(target.scale, Scale::Watts | Scale::Pace(_)));
            let typical = context.or_typical(kind, relative);
            let spells = self.spells(kind, context, &typical)?;
            let seconds: f64 = spells.iter().map(|(_, seconds)| f64::from(*seconds)).sum();
            if seconds == 0.0 {
                continue;
            }
            let threshold = typical.threshold(kind)?;
            let weighted = spells.iter().map(|(value, seconds)| (*value, f64::from(*seconds)));
            let share = match kind {
                Kind::Power => (normalised_power(&spells) / threshold).powi(2),
                Kind::HeartRate => typical.thresholds.heart_rate_intensity(weighted)?.powi(2),
                _ => {
                    let metres: f64 = weighted.map(|(speed, seconds)| speed * seconds).sum();
                    pace_share(metres / seconds, threshold, context)
                }
            };
            *total.get_or_insert(0.0) += share * seconds / 36.0;
        }
        total.map(f64::round).filter(|load| load.is_finite())
    }

    /// Over the steps that `kind` leads. A ramp has one for each second.
    fn spells(&self, kind: Kind, context: &Context, typical: &Context) -> Option<Vec<Spell>> {
        let mut spells = Vec::new();
        for block in self.blocks.iter().filter(|block| block.times() > 0) {
            let first = spells.len();
            for step in block.steps() {
                let Some(target) = step.effort().filter(|target| target.scale.kind() == kind)
                else {
                    continue;
                };
                if step.has_false_time(context) {
                    return None;
                }
                // Intervals.icu cuts each end of a power target to whole watts.
                let cut = |value: f64| if kind == Kind::Power { value.floor() } else { value };
                let amount = typical.resolve(target)?.map(cut);
                let seconds = step.seconds(context);
                if step.ramp {
                    let (start, end) = amount.ends();
                    let share = |second| (f64::from(second) + 0.5) / f64::from(seconds);
                    spells.extend(
                        (0..seconds).map(|second| (start + (end - start) * share(second), 1)),
                    );
                } else {
                    spells.push((amount.middle(), seconds));
                }
            }
            let once = first..spells.len();
            if !once.is_empty() {
                (1..block.times()).for_each(|_| spells.extend_from_within(once.clone()));
            }
        }
        Some(spells)
    }
}

impl Step {
    pub(crate) fn seconds(&self, context: &Context) -> u32 {
        let seconds = match self.length {
            Length::Seconds(seconds) => seconds,
            distance => {
                let pace = self.speed(context).map_or(SECONDS_A_METRE_UNPACED, f64::recip);
                (distance.metres().unwrap_or_default() * pace).round() as u32
            }
        };
        seconds.saturating_add(self.added_rest)
    }

    /// The step is a distance without a pace, so Intervals.icu times it at a cyclist's speed.
    pub(crate) fn has_false_time(&self, context: &Context) -> bool {
        self.length.metres().is_some()
            && self.speed(context).is_none()
            && context.family() != Family::Cycling
    }

    fn speed(&self, context: &Context) -> Option<f64> {
        Some(context.resolve(self.target(Kind::Pace)?)?.middle()).filter(|speed| *speed > 0.0)
    }

    /// A time without a target is taken for a rest.
    fn metres(&self, context: &Context) -> Option<f64> {
        match self.length {
            Length::Seconds(_) if self.effort().is_none() => Some(0.0),
            Length::Seconds(seconds) => Some(self.speed(context)? * f64::from(seconds)),
            distance => distance.metres(),
        }
    }
}

/// The fourth-power mean of a trailing average whose window grows from the first sample, in
/// whole watts.
fn normalised_power(spells: &[Spell]) -> f64 {
    let (mut window, mut seconds) = ([0.0; POWER_WINDOW], 0);
    let (mut sum, mut fourths) = (0.0_f64, 0.0_f64);
    for &(watts, length) in spells {
        let settling = POWER_WINDOW.min(length as usize);
        for _ in 0..settling {
            sum += watts - std::mem::replace(&mut window[seconds % POWER_WINDOW], watts);
            seconds += 1;
            fourths += (sum / POWER_WINDOW.min(seconds) as f64).powi(4);
        }
        // Once the window is full of one value, the average stands still.
        let steady = length as usize - settling;
        fourths += watts.powi(4) * steady as f64;
        seconds += steady;
    }
    let mean = (fourths / seconds as f64).sqrt().sqrt();
    // A steady 386.5 W must round up, whatever the sums have lost.
    (mean + 1e-6).round()
}

/// Mean speed over threshold speed, squared; cubed in water, where drag takes the power.
fn pace_share(mean: f64, threshold: f64, context: &Context) -> f64 {
    (mean / threshold).powi(if context.family() == Family::Swim { 3 } else { 2 })
}
