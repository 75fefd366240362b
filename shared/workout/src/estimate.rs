//! The time, distance and load that Intervals.icu will give a workout.

use feedzone_model::Family;

use crate::tree::Kind;
use crate::{Context, Length, Scale, Step, Workout};

/// What Intervals.icu assumes for a distance with no usable pace: 30 km/h.
const SECONDS_A_METRE_UNPACED: f64 = 0.12;
/// Load is worked out second by second, so a longer workout gets none.
const LOAD_SECONDS_LIMIT: u32 = 48 * 3600;
const POWER_WINDOW: usize = 30;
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
                    if in_beats { context.or_typical(true).threshold(kind)? } else { 100.0 };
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
        for kind in Kind::EFFORTS {
            let relative = (self.counted().filter_map(|(step, _)| step.target(kind)))
                .all(|target| !matches!(target.scale, Scale::Watts | Scale::Pace(_)));
            let typical = context.or_typical(relative);
            let samples = self.samples(kind, context, &typical)?;
            if samples.is_empty() {
                continue;
            }
            let threshold = typical.threshold(kind)?;
            let share = match kind {
                Kind::Power => (normalised_power(&samples) / threshold).powi(2),
                Kind::HeartRate => {
                    let seconds = samples.iter().map(|beats| (*beats, 1.0));
                    typical.thresholds.heart_rate_intensity(seconds)?.powi(2)
                }
                _ => pace_share(&samples, threshold, context),
            };
            *total.get_or_insert(0.0) += share * samples.len() as f64 / 36.0;
        }
        total.map(f64::round).filter(|load| load.is_finite())
    }

    /// One value a second, over the steps that `kind` leads.
    fn samples(&self, kind: Kind, context: &Context, typical: &Context) -> Option<Vec<f64>> {
        let mut samples = Vec::new();
        for block in self.blocks.iter().filter(|block| block.times() > 0) {
            let first = samples.len();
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
                    samples
                        .extend((0..seconds).map(|second| start + (end - start) * share(second)));
                } else {
                    samples.resize(samples.len() + seconds as usize, amount.middle());
                }
            }
            let once = first..samples.len();
            if !once.is_empty() {
                (1..block.times()).for_each(|_| samples.extend_from_within(once.clone()));
            }
        }
        Some(samples)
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
fn normalised_power(watts: &[f64]) -> f64 {
    let (mut sum, mut fourth, mut fourths) = (0.0_f64, 0.0, 0.0_f64);
    for (index, entering) in watts.iter().enumerate() {
        let leaving = index.checked_sub(POWER_WINDOW).map(|index| watts[index]);
        // Within a steady step the average stands still.
        if leaving != Some(*entering) {
            sum += entering - leaving.unwrap_or_default();
            fourth = (sum / POWER_WINDOW.min(index + 1) as f64).powi(4);
        }
        fourths += fourth;
    }
    let mean = (fourths / watts.len() as f64).sqrt().sqrt();
    // A steady 386.5 W must round up, whatever the sums have lost.
    (mean + 1e-6).round()
}

/// Mean speed over threshold speed, squared; cubed in water, where drag takes the power.
fn pace_share(speeds: &[f64], threshold: f64, context: &Context) -> f64 {
    let mean = speeds.iter().sum::<f64>() / speeds.len() as f64;
    (mean / threshold).powi(if context.family() == Family::Swim { 3 } else { 2 })
}
