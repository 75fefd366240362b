//! Steps as workout text, in the measure that the athlete can follow.

use feedzone_analysis::numbers::round;
use feedzone_analysis::prescription::targets::{Goal, Measure, Scale};
use feedzone_analysis::wording::Wording;
use feedzone_model::units::METRES_PER_YARD;
use feedzone_model::{DistanceUnit, Event, PACE_ZONES, POWER_ZONES};
use feedzone_workout::{self as workout, Amount, Intensity, Length, LengthUnit, PaceUnit, Target};

use crate::Situation;
use crate::library::{Kind, Template};
use crate::preferences::{Equipment, Pool, Sport};

/// For a swimmer whose pace is not known: 2:05 a hundred.
const USUAL_SWIM_SPEED: f64 = 0.8;
/// What stands for zones 1 to 5, in percent of threshold heart rate.
const HEART_RATES: [(f64, f64); 5] =
    [(65.0, 78.0), (78.0, 87.0), (90.0, 93.0), (95.0, 99.0), (100.0, 103.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Level {
    /// Zone 1.
    Rest,
    /// From zone 1 into zone 2.
    Rising,
    /// Zone 2.
    Easy,
    /// Percent of FTP, or of threshold speed.
    At(f64),
    /// The same, as an effort without a target.
    Felt(f64),
    /// Watts, metres a second or beats a minute.
    Exactly(f64),
    /// The target of a step on the calendar, if it has one.
    Planned(Option<Goal>),
    /// At the pool's wall.
    Stop,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) cue: &'static str,
    pub(super) level: Level,
    pub(super) seconds: u32,
    /// In the pool's unit, or for a run in metres.
    pub(super) distance: Option<u32>,
    pub(super) cadence: Option<[u32; 2]>,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    title: &'static str,
    times: u32,
    steps: Vec<Step>,
}

pub(super) struct Writer {
    pub(super) sport: Sport,
    pub(super) measure: Measure,
    pub(super) indoor: bool,
    pub(super) wording: Wording,
    scale: Scale,
    pool: Pool,
    in_miles: bool,
}

impl Step {
    pub(super) fn timed(cue: &'static str, level: Level, seconds: u32) -> Self {
        Self { cue, level, seconds, distance: None, cadence: None }
    }
}

impl Block {
    pub(super) fn of(step: Step) -> Self {
        Self::titled("", step)
    }

    pub(super) fn titled(title: &'static str, step: Step) -> Self {
        Self::repeated(title, 1, vec![step])
    }

    pub(super) fn repeated(title: &'static str, times: u32, steps: Vec<Step>) -> Self {
        Self { title, times, steps }
    }

    pub(super) fn seconds(&self) -> u32 {
        self.times * self.steps.iter().map(|step| step.seconds).sum::<u32>()
    }
}

impl Writer {
    pub(super) fn of(situation: &Situation, template: &Template) -> Self {
        let (profile, sport) = (&situation.inputs.athlete.profile, template.sport);
        let indoor = !template.recurring
            && template.kind != Kind::Hills
            && situation.is_indoors(sport, template.kind == Kind::Long || template.long);
        let scale = Scale::of(profile, Some(sport.activity_type()), indoor);
        let best = if sport == Sport::Bike { Measure::Power } else { Measure::Pace };
        let lacks_meter = sport == Sport::Bike
            && !indoor
            && situation.preferences.has(Equipment::PowerMeter) == Some(false);
        let by_heart = (lacks_meter || scale.threshold(best).is_none())
            && scale.threshold(Measure::HeartRate).is_some()
            && sport != Sport::Swim;
        Self {
            sport,
            measure: if by_heart { Measure::HeartRate } else { best },
            indoor,
            wording: Wording::of(profile, Some(sport.activity_type())),
            scale,
            pool: situation.preferences.pool,
            in_miles: profile.units.distance != DistanceUnit::Metric,
        }
    }

    /// For steps that bring their own targets, in any sport.
    pub(super) fn for_event(situation: &Situation, event: &Event) -> Self {
        let profile = &situation.inputs.athlete.profile;
        Self {
            sport: Sport::of(event.family()).unwrap_or(Sport::Run),
            measure: Measure::for_family(event.family())[0],
            indoor: event.indoor == Some(true),
            wording: Wording::of(profile, event.sport.as_deref()),
            scale: Scale::for_event(profile, event),
            pool: situation.preferences.pool,
            in_miles: profile.units.distance != DistanceUnit::Metric,
        }
    }

    pub(super) fn threshold(&self) -> Option<f64> {
        self.scale.threshold(self.measure)
    }

    /// The level as a range, in percent of the measure's threshold.
    pub(super) fn percent(&self, level: Level) -> (f64, f64) {
        let tops = if self.sport == Sport::Bike { POWER_ZONES } else { PACE_ZONES };
        let (low, high) = match (level, self.measure) {
            (Level::Exactly(value), _) => {
                let percent = self.scale.percent(self.measure, value).unwrap_or(100.0);
                return (percent, percent);
            }
            (Level::At(at), Measure::HeartRate) => {
                return HEART_RATES[tops[..4].iter().filter(|top| at > **top).count()];
            }
            (Level::At(at), _) => return (at, at),
            (Level::Easy, Measure::HeartRate) => HEART_RATES[1],
            (_, Measure::HeartRate) => HEART_RATES[0],
            (Level::Easy, Measure::Power) => (60.0, 72.0),
            (Level::Rising, Measure::Power) => (45.0, 68.0),
            (_, Measure::Power) => (45.0, 55.0),
            (Level::Easy, Measure::Pace) => (76.0, 85.0),
            (Level::Rising, Measure::Pace) => (70.0, 80.0),
            (_, Measure::Pace) => (65.0, 75.0),
        };
        // The athlete's own zones win.
        let own_top = self
            .scale
            .easy(self.measure)
            .and_then(|zone| self.scale.percent(self.measure, zone.high()));
        let excess = own_top.map_or(0.0, |top| (high - top.floor()).clamp(0.0, 20.0));
        (low - excess, high - excess)
    }

    /// `190-225 W`, or without a threshold, how it should feel.
    pub(super) fn worded(&self, level: Level) -> String {
        let (low, high) = self.percent(level);
        match (self.threshold(), level) {
            (_, Level::Felt(at)) | (None, Level::At(at)) => self.effort(at).to_owned(),
            (Some(threshold), _) => {
                let [start, end] = [low, high].map(|percent| percent * threshold / 100.0);
                self.wording.goal(Goal { measure: self.measure, start, end, ramp: false })
            }
            (None, Level::Rest) => "a very easy effort".to_owned(),
            (None, _) => "a talking effort".to_owned(),
        }
    }

    /// How this percent of the threshold feels.
    fn effort(&self, at: f64) -> &'static str {
        let tops = if self.sport == Sport::Bike { POWER_ZONES } else { PACE_ZONES };
        match tops.iter().filter(|top| at > **top).count() {
            0 | 1 => "a talking effort",
            2 => "a firm effort, 6 of 10",
            3 => "a hard effort, 7 or 8 of 10",
            _ => "a very hard effort, 9 of 10",
        }
    }

    pub(super) fn rising(&self, seconds: u32) -> Step {
        self.lasting("", Level::Rising, seconds)
    }

    /// At most so long. A swim is whole pairs of lengths.
    pub(super) fn lasting(&self, cue: &'static str, level: Level, seconds: u32) -> Step {
        match self.speed(level).filter(|_| self.sport == Sport::Swim) {
            Some(speed) => {
                let pairs =
                    (f64::from(seconds) * speed / self.unit() / (2.0 * self.pool.length)).floor();
                self.covering(cue, level, (pairs.max(1.0) * 2.0 * self.pool.length).round() as u32)
            }
            None => Step::timed(cue, level, seconds),
        }
    }

    /// Without a known pace it becomes a time, which the calendar would otherwise get wrong.
    pub(super) fn covering(&self, cue: &'static str, level: Level, distance: u32) -> Step {
        let whole_lengths =
            (f64::from(distance) / self.pool.length).round().max(1.0) * self.pool.length;
        let distance =
            if self.sport == Sport::Swim { whole_lengths.round() as u32 } else { distance };
        let metres = f64::from(distance) * self.unit();
        match self.speed(level) {
            Some(speed) => Step {
                distance: Some(distance),
                ..Step::timed(cue, level, (metres / speed).ceil() as u32)
            },
            None => {
                let speed = USUAL_SWIM_SPEED * self.percent(level).0 / 100.0;
                Step::timed(cue, level, (metres / speed / 5.0).round() as u32 * 5)
            }
        }
    }

    /// Metres in one unit of a step's distance.
    pub(super) fn unit(&self) -> f64 {
        if self.sport == Sport::Swim && self.pool.yards { METRES_PER_YARD } else { 1.0 }
    }

    /// `4 min`, `200 m`.
    pub(super) fn length(&self, step: &Step) -> String {
        match step.distance {
            Some(distance) => format!("{distance} {}", if self.unit() < 1.0 { "yd" } else { "m" }),
            None => feedzone_analysis::wording::span(step.seconds.into()),
        }
    }

    fn speed(&self, level: Level) -> Option<f64> {
        let (low, high) = self.percent(level);
        Some(
            self.threshold().filter(|_| self.measure == Measure::Pace)? * low.midpoint(high)
                / 100.0,
        )
    }

    pub(super) fn text(&self, blocks: &[Block]) -> String {
        let unit = if self.pool.yards { "y" } else { "m" };
        let pool =
            (self.sport == Sport::Swim).then(|| format!("Pool length: {}{unit}", self.pool.length));
        let block = |block: &Block| {
            let heading = match block.times {
                1 => block.title.to_owned(),
                times => format!("{} {times}x", block.title),
            };
            let steps = block.steps.iter().map(|step| self.line(step));
            Some(heading)
                .filter(|text| !text.is_empty())
                .into_iter()
                .chain(steps)
                .collect::<Vec<_>>()
                .join("\n")
        };
        pool.into_iter().chain(blocks.iter().map(block)).collect::<Vec<_>>().join("\n\n")
    }

    fn line(&self, step: &Step) -> String {
        let unit = if self.unit() < 1.0 { LengthUnit::Yards } else { LengthUnit::Metres };
        let length = match step.distance {
            Some(distance) => Length::Distance(distance.into(), unit),
            None => Length::Seconds(step.seconds),
        };
        let cadence = step.cadence.map(|[low, high]| Target {
            amount: Amount::Range(low.into(), high.into()),
            scale: workout::Scale::Rpm,
        });
        let (target, is_ramp) = self.target(step.level).unzip();
        let line = workout::Step {
            cue: step.cue.to_owned(),
            ramp: is_ramp == Some(true),
            targets: target.into_iter().chain(cadence).collect(),
            intensity: (step.level == Level::Stop).then_some(Intensity::Rest),
            ..workout::Step::new(length)
        };
        let (line, length) = (line.to_string(), length.to_string());
        // Beside distances, a bare `25m` would pass for metres.
        if self.sport == Sport::Swim && length.ends_with('m') {
            return line.replacen(&length, &format!("{length}0s"), 1);
        }
        line
    }

    /// The target, and whether it is a ramp.
    fn target(&self, level: Level) -> Option<(Target, bool)> {
        let goal = match level {
            Level::Stop | Level::Felt(_) => return None,
            Level::Exactly(value) => Goal::exactly(self.measure, value),
            Level::Planned(goal) => goal?,
            _ => {
                let (low, high) = self.percent(level);
                // A race's pace needs the decimal: a whole percent is three seconds a kilometre.
                let ends = [low, high].map(|end| round(end, usize::from(low == high)));
                let target = target(ends, percent_of(self.measure));
                return Some((target, level == Level::Rising && self.measure == Measure::Power));
            }
        };
        Some((self.goal(goal)?, goal.ramp))
    }

    /// As a share of the threshold wherever there is one, so that the calendar follows a new
    /// threshold. It has a decimal only if a whole percent would be another watt, beat or second.
    fn goal(&self, goal: Goal) -> Option<Target> {
        let measure = goal.measure;
        // "Up to" is no range that a device can follow.
        let ends = [if goal.start == 0.0 { goal.end * 0.85 } else { goal.start }, goal.end];
        match (self.scale.threshold(measure), measure) {
            (Some(threshold), _) => {
                let printed =
                    |percent: f64| self.wording.bare(measure, percent * threshold / 100.0);
                let percent = |value: f64| {
                    let exact = value / threshold * 100.0;
                    round(exact, usize::from(printed(exact.round()) != printed(exact)))
                };
                Some(target(ends.map(percent), percent_of(measure)))
            }
            (None, Measure::Power) => {
                Some(target(ends.map(f64::round_ties_even), workout::Scale::Watts))
            }
            (None, Measure::Pace) => {
                let unit = match self.sport {
                    Sport::Swim if self.pool.yards => PaceUnit::Yards100,
                    Sport::Swim => PaceUnit::Metres100,
                    _ if self.in_miles => PaceUnit::Mile,
                    _ => PaceUnit::Kilometre,
                };
                Some(target(
                    ends.map(|speed| unit.metres() / speed),
                    workout::Scale::Pace(Some(unit)),
                ))
            }
            // Workout text has no target in beats a minute.
            (None, Measure::HeartRate) => None,
        }
    }
}

fn target([start, end]: [f64; 2], scale: workout::Scale) -> Target {
    let amount = if start == end { Amount::Value(end) } else { Amount::Range(start, end) };
    Target { amount, scale }
}

fn percent_of(measure: Measure) -> workout::Scale {
    match measure {
        Measure::Power => workout::Scale::PercentFtp,
        Measure::Pace => workout::Scale::PercentPace,
        Measure::HeartRate => workout::Scale::PercentLthr,
    }
}
