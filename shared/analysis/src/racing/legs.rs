//! Each sport's effort, time and splits.

use feedzone_model::DistanceUnit;
use feedzone_model::units::METRES_PER_MILE;

use super::course::Course;
use super::{Gap, Leg, RacePlan, Split, body_weight, boldest};
use crate::Inputs;
use crate::details::course::Piece;
use crate::details::course::cycling::{BIKE, Drag, Rider, Road};
use crate::numbers::median;
use crate::season::event::RaceKind;
use crate::training::ability::Runner;
use crate::training::ability::running::Prediction;

const FEWEST_FITTED_RIDES: usize = 3;
const MOST_CLIMBS: usize = 8;
/// Result over prediction, at its least and its most.
const RIDE_RANGE: [f64; 2] = [0.92, 1.09];
const FITTED_RIDE_RANGE: [f64; 2] = [0.95, 1.06];
const UNKNOWN_ROAD_RANGE: [f64; 2] = [0.94, 1.16];
const SWIM_RANGE: [f64; 2] = [0.92, 1.12];
const OPEN_WATER: f64 = 1.075;
/// What each hour of racing before it adds to a run.
const TIRED_LEGS: f64 = 0.022;

/// At even power and in still air.
pub fn ride_prediction(course: &[Piece], rider: Rider, watts: f64) -> Prediction {
    let roads: Vec<_> = course.iter().map(|piece| (*piece, Road::from(*piece))).collect();
    Prediction::around(rider.seconds(&roads, watts), RIDE_RANGE)
}

/// `flat` is for the same distance without hills, which make the result less sure.
pub fn run_prediction(course: &[Piece], flat: Prediction) -> Prediction {
    let metres = course.iter().map(|piece| piece.metres).reduce(|a, b| a + b);
    let factor = metres.map_or(1.0, |metres| flat_metres(course) / metres);
    flat.scaled(factor).widened(1.0 + ((factor - 1.0).abs() * 4.0).min(1.0))
}

fn flat_metres(course: &[Piece]) -> f64 {
    course.iter().map(|piece| piece.metres * piece.running_factor()).sum()
}

impl RacePlan {
    pub(super) fn swim(&mut self, inputs: &Inputs, leg: Leg) -> Leg {
        let pool = inputs.athlete.profile.thresholds("Swim", false).threshold_pace;
        let Some((pool, metres)) = pool.filter(|it| (0.3..2.0).contains(it)).zip(leg.metres) else {
            self.gaps.push(Gap::NoSwimPace);
            return leg;
        };
        // Threshold pace is that of 1,500 m.
        let speed = pool / OPEN_WATER / (metres / 1500.0).max(1.0).powf(0.04);
        Leg {
            prediction: Some(Prediction::around(metres / speed, SWIM_RANGE)),
            effort: Some(speed),
            ..leg
        }
    }

    /// The share of FTP for a ride of so many seconds: a slower rider must ride easier.
    fn ride_share(&self, seconds: f64) -> f64 {
        let (demands, hours) = (self.race.demands(), seconds / 3600.0);
        let usual = demands.ride_at.unwrap_or(70.0) / 100.0;
        let usual = match self.race.kind {
            RaceKind::TimeTrial => {
                (usual * hours.powf(if hours < 1.0 { -0.05 } else { -0.15 })).min(1.08)
            }
            _ => usual,
        };
        let by_load = demands.ride_load.map_or(usual, |load| (load / 100.0 / hours).sqrt());
        usual.min(by_load).max(0.55)
    }

    pub(super) fn ride(&mut self, inputs: &Inputs, mut leg: Leg, course: Option<Course>) -> Leg {
        let kind = self.race.kind;
        leg.course = course.as_ref().map(|it| it.pieces.clone()).unwrap_or_default();
        let ftp = inputs
            .athlete
            .profile
            .thresholds("Ride", false)
            .ftp
            .filter(|it| (40.0..600.0).contains(it));
        let ftp = ftp.map(|ftp| ftp * (1.0 - self.heat.map_or(0.0, |heat| heat.weakens_rider())));
        if matches!(kind, RaceKind::Criterium | RaceKind::RoadRace) {
            self.gaps.push(Gap::Unpredictable);
            return leg;
        }
        if self.race.is_off_road {
            self.gaps.push(Gap::OffRoad);
            let share = self.ride_share(self.race.seconds);
            return Leg { share: Some(share), effort: ftp.map(|ftp| ftp * share), ..leg };
        }
        let weight = body_weight(inputs);
        let missing = [
            (course.is_none(), Gap::NoRoute(leg.family)),
            (ftp.is_none(), Gap::NoFtp),
            (weight.is_none(), Gap::NoWeight),
        ];
        self.gaps
            .extend(missing.into_iter().filter_map(|(is_missing, gap)| is_missing.then_some(gap)));
        let mut share =
            self.ride_share(self.race.seconds * if kind.is_triathlon() { 0.5 } else { 1.0 });
        // A gran fondo's time is in its climbs, and the others' courses are mostly flat.
        let flat = leg.metres.filter(|_| kind != RaceKind::GranFondo).map(|metres| {
            let piece = Piece { metres, rise: 0.0, height: 0.0 };
            vec![(piece, Road::from(piece))]
        });
        let roads = course.as_ref().map(Course::roads).or(flat);
        if let (Some(ftp), Some(weight), Some(roads)) = (ftp, weight, roads) {
            let (drag, rides) =
                drag_of(inputs, if kind == RaceKind::GranFondo { Drag::ROAD } else { Drag::AERO });
            let rider = Rider { mass: weight + BIKE, drag };
            for _ in 0..3 {
                share = self.ride_share(rider.seconds(&roads, ftp * share));
            }
            share = (share * 100.0).round() / 100.0;
            let ridden = rider.paced(&roads, ftp * share, if share > 0.85 { 0.06 } else { 0.1 });
            let range = match (&course, rides) {
                (None, _) => UNKNOWN_ROAD_RANGE,
                (_, 0) => RIDE_RANGE,
                _ => FITTED_RIDE_RANGE,
            };
            leg.prediction = Some(Prediction::around(ridden.iter().map(|it| it.1).sum(), range));
            leg.drag = Some((drag, rides));
            if let Some(course) = &course {
                let timed: Vec<_> =
                    ridden.iter().map(|(watts, seconds)| (*seconds, Some(*watts))).collect();
                leg.splits = splits(&course.pieces, &timed, &ride_marks(inputs, course));
                leg.has_wind = !course.headwinds.is_empty();
            }
        }
        Leg { share: Some(share), effort: ftp.map(|ftp| ftp * share), ..leg }
    }

    pub(super) fn run(
        &mut self,
        inputs: &Inputs,
        runner: Option<Runner>,
        mut leg: Leg,
        course: Option<Course>,
    ) -> Leg {
        leg.course = course.map(|it| it.pieces).unwrap_or_default();
        let Some(metres) = leg.metres.filter(|_| self.race.kind != RaceKind::Ultra) else {
            self.gaps.push(Gap::Unpredictable);
            return leg;
        };
        if self.race.is_off_road {
            self.gaps.push(Gap::OffRoad);
            return leg;
        }
        self.gaps.extend(leg.course.is_empty().then_some(Gap::NoRoute(leg.family)));
        self.gaps.extend(runner.is_none().then_some(Gap::NoRuns));
        self.gaps
            .extend(runner.filter(|it| !it.is_trained_for(metres)).map(|_| Gap::LittleRunning));
        let flat = runner.and_then(|runner| {
            let alone = runner.predict(metres)?;
            let Some(percent) = self.race.demands().run_at else { return Some(alone) };
            let before = self.legs.iter().map(Leg::seconds).sum::<Option<f64>>();
            let hours = before.unwrap_or(self.race.seconds * 0.62) / 3600.0;
            let by_share = metres / (runner.performance.threshold_speed() * percent / 100.0);
            Some(
                alone.scaled((1.0 + TIRED_LEGS * hours).max(by_share / alone.seconds)).widened(1.2),
            )
        });
        leg.prediction = flat.map(|flat| {
            let heat = self.heat.map_or(0.0, |heat| heat.slows_run(flat.seconds));
            run_prediction(&leg.course, flat).scaled(1.0 + heat)
        });
        let is_possible =
            |target: &f64| leg.prediction.is_none_or(|range| *target >= boldest(range));
        let target =
            self.race.target.filter(|target| !self.race.kind.is_triathlon() && is_possible(target));
        let Some(seconds) = target.or(leg.prediction.map(|it| it.seconds)) else { return leg };
        let pieces = if leg.course.is_empty() { Piece::flat(metres) } else { leg.course.clone() };
        let speed = flat_metres(&pieces) / seconds;
        let timed: Vec<_> =
            pieces.iter().map(|it| (it.metres * it.running_factor() / speed, None)).collect();
        let every =
            if leg.course.is_empty() && metres > 14_000.0 { five_or_three(inputs) } else { 1.0 };
        leg.splits = splits(&pieces, &timed, &evenly(metres, unit(inputs) * every));
        Leg { effort: Some(speed), ..leg }
    }
}

/// The median of the rides that were fitted, if they are enough, and their number.
fn drag_of(inputs: &Inputs, usual: Drag) -> (Drag, usize) {
    let rides = inputs.athlete.activities_in(inputs.last(28)).iter();
    let rides = rides.filter(|ride| ride.sport.as_deref() == Some("Ride"));
    let fits: Vec<Drag> =
        rides.filter_map(|ride| inputs.details.of(ride)?.pacing.as_ref()?.drag).collect();
    match median(fits.iter().map(|it| it.cda)).zip(median(fits.iter().map(|it| it.crr))) {
        Some((cda, crr)) if fits.len() >= FEWEST_FITTED_RIDES => (Drag { cda, crr }, fits.len()),
        _ => (usual, 0),
    }
}

fn unit(inputs: &Inputs) -> f64 {
    match inputs.units().distance {
        DistanceUnit::Metric => 1000.0,
        DistanceUnit::Imperial => METRES_PER_MILE,
    }
}

fn five_or_three(inputs: &Inputs) -> f64 {
    if inputs.units().distance == DistanceUnit::Metric { 5.0 } else { 3.0 }
}

/// Where each split ends, and whether it is a climb.
type Marks = Vec<(f64, bool)>;

fn evenly(metres: f64, step: f64) -> Marks {
    let ends =
        (1..).map(|count| f64::from(count) * step).take_while(|end| *end < metres - 0.05 * step);
    ends.chain([metres]).map(|end| (end, false)).collect()
}

/// The highest climbs and what lies between them, or without any, even stretches.
fn ride_marks(inputs: &Inputs, course: &Course) -> Marks {
    let (mut climbs, metres) = (course.climbs.clone(), course.metres());
    if climbs.is_empty() {
        let step = unit(inputs) * five_or_three(inputs);
        return evenly(metres, step * (metres / step / 12.0).ceil());
    }
    climbs.sort_by(|a, b| b[2].total_cmp(&a[2]));
    climbs.truncate(MOST_CLIMBS);
    climbs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut marks = Marks::new();
    for [foot, top, _] in climbs {
        let last = marks.last().map_or(0.0, |(end, _)| *end);
        marks.extend((foot > last + 500.0).then_some((foot, false)));
        marks.push((if top > metres - 500.0 { metres } else { top }, true));
    }
    marks.extend(marks.last().is_some_and(|(end, _)| *end < metres).then_some((metres, false)));
    marks.dedup_by_key(|(end, _)| *end);
    marks
}

/// `timed` has each piece's seconds and watts.
fn splits(pieces: &[Piece], timed: &[(f64, Option<f64>)], marks: &Marks) -> Vec<Split> {
    let starts = std::iter::once(0.0).chain(marks.iter().map(|(end, _)| *end));
    let split = |(from, &(to, is_climb)): (f64, &(f64, bool))| {
        let (mut covered, mut rise, mut seconds, mut joules) = (0.0, 0.0, 0.0, Some(0.0));
        for (piece, (time, watts)) in pieces.iter().zip(timed) {
            let share =
                (to.min(covered + piece.metres) - from.max(covered)).max(0.0) / piece.metres;
            joules = joules.zip(*watts).map(|(sum, watts)| sum + watts * time * share);
            (covered, rise, seconds) =
                (covered + piece.metres, rise + piece.rise * share, seconds + time * share);
        }
        Split { from, to, rise, seconds, watts: joules.map(|joules| joules / seconds), is_climb }
    };
    starts.zip(marks).map(split).collect()
}
