//! From a recording's points to what is kept of it.

use feedzone_model::{Curve, Family};

use crate::fault::{Fault, POINT_LIMIT};
use crate::pace::{FASTEST_RUN, graded_speed};
use crate::record::{Histogram, Imported, Lap, READER, Recording, SPEED_STEP};
pub(crate) use crate::seconds::Sample;
use crate::seconds::{Second, drop_stops, each_second, mend_power, unrecorded};
use crate::series::{mean, normalized, rolling};
use crate::trace::Trace;

/// Every duration that a document shows a best effort for.
const CURVE_SECONDS: [usize; 14] =
    [1, 5, 60, 120, 180, 300, 600, 720, 1200, 1800, 3600, 5400, 7200, 10800];
/// Something else may have been done in a pause of this many seconds.
const LONG_PAUSE: u32 = 600;
/// Metres a second. What is slower may be a run that the device took for another sport.
const FASTEST_RUNNER: f64 = 6.0;
/// Smaller changes of altitude are noise.
const CLIMB_STEP: f32 = 3.0;
const MOST_LAPS: usize = 600;
/// The device's own average is wrong if it is further from that of the points than this factor.
const BPM_AGREES: f64 = 1.15;
/// Some devices leave coasting out of theirs.
const WATTS_AGREE: f64 = 1.5;

/// One activity as its file has it.
#[derive(Debug, Default)]
pub(crate) struct Session {
    /// What the file says of the whole.
    pub(crate) stated: Imported,
    pub(crate) samples: Vec<Sample>,
    /// Each with its start in seconds since 1970.
    pub(crate) laps: Vec<(i64, Lap)>,
}

type Reading = fn(&Second) -> Option<f32>;

fn values(seconds: &[Second], reading: Reading) -> impl Iterator<Item = f64> {
    seconds.iter().filter_map(reading).map(f64::from)
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The way that the odometer covered, without its leaps and its restarts.
fn travelled(samples: &[Sample]) -> Option<f64> {
    let read = || samples.iter().filter_map(|it| Some((it.time, f64::from(it.metres?))));
    let steps = read().zip(read().skip(1)).filter_map(|((then, from), (now, to))| {
        Some(to - from).filter(|step| (-50.0..1000.0 + 100.0 * (now - then) as f64).contains(step))
    });
    steps.reduce(|a, b| a + b)
}

/// Puts the points in order, one a second at most, and gives the seconds that the activity lasted.
fn tidy(samples: &mut Vec<Sample>, stated: &Imported) -> Result<f64, Fault> {
    let start = stated.start.timestamp();
    samples.retain(|sample| sample.time >= start);
    samples.sort_by_key(|sample| sample.time);
    samples.dedup_by(|later, kept| {
        let is_same = later.time == kept.time;
        if is_same {
            kept.absorb(later);
        }
        is_same
    });
    let is_possible = |seconds: &f64| *seconds <= POINT_LIMIT as f64 || samples.len() < 2;
    let said = stated.elapsed.filter(|it| *it >= 1.0).or(stated.moving).filter(is_possible);
    if let Some((said, timer)) = said.zip(stated.moving) {
        // Some devices go on writing points after the timer was stopped. Others leave pauses out
        // of the elapsed time, and then the timer needs the later points.
        let within = samples.partition_point(|it| (it.time - start) as f64 <= said + 1.0);
        let counted = || each_second(&samples[..within], start, said as i64).len() as f64;
        if within < samples.len() && 2 * within > samples.len() && counted() >= 0.95 * timer {
            samples.truncate(within);
        }
    }
    let recorded = samples.last().map_or(0, |last| last.time - start) as f64;
    match said.unwrap_or_default().max(recorded).round() {
        ..1.0 => Err(Fault::NoActivity),
        elapsed if elapsed > POINT_LIMIT as f64 => Err(Fault::TooLong),
        elapsed => Ok(elapsed),
    }
}

impl Session {
    /// Whether it has watts or pedal strokes, at a speed that no runner keeps up.
    pub(crate) fn looks_like_a_ride(&self) -> bool {
        let is_pedalling = |it: &&Sample| it.watts.or(it.cadence).is_some_and(|value| value > 0.0);
        let speeds = self.samples.iter().filter(is_pedalling).filter_map(|it| it.speed);
        mean(speeds.map(f64::from)).is_some_and(|speed| speed > FASTEST_RUNNER)
    }

    /// Strava exports the whole file of an activity that the athlete cropped: only its row is short.
    pub(crate) fn measure_as_in(self, row: &Imported) -> Result<Imported, Fault> {
        let Some(elapsed) = row.elapsed else { return self.measure() };
        let (most, start) = (1.1 * elapsed + 60.0, row.start.timestamp());
        let kept = start..=start + elapsed as i64;
        let times = || self.samples.iter().map(|sample| sample.time);
        let is_inside = times().min().zip(times().max()).is_some_and(|(first, last)| {
            (last - first) as f64 > most && first - 60 <= start && *kept.end() <= last + 60
        });
        let cropped = is_inside.then(|| Self {
            stated: Imported {
                start: row.start,
                elapsed: row.elapsed,
                sport: self.stated.sport.clone(),
                trainer: self.stated.trainer,
                effort: self.stated.effort,
                recording: (self.stated.recording.as_ref())
                    .map(|whole| Recording { damage: whole.damage, ..Recording::default() }),
                ..Imported::default()
            },
            samples: self.samples.iter().filter(|it| kept.contains(&it.time)).copied().collect(),
            laps: (self.laps.iter())
                .filter(|(at, lap)| *at >= start && kept.contains(&(at + i64::from(lap.seconds))))
                .cloned()
                .collect(),
        });
        let whole = self.measure()?;
        let Some(Ok(mut cropped)) = cropped.map(Self::measure) else { return Ok(whole) };
        // A row may also be short because its elapsed time leaves out the pauses.
        let miss = |it: &Imported| Some((it.distance? / row.distance? - 1.0).abs());
        let misses = miss(&whole).zip(miss(&cropped));
        let has_its_distance =
            misses.is_some_and(|(whole, part)| whole > 0.02 && part < whole / 2.0);
        if !has_its_distance && whole.moving <= Some(most) {
            return Ok(whole);
        }
        cropped.recording.get_or_insert_default().cropped_from = whole.elapsed;
        Ok(cropped)
    }

    pub(crate) fn measure(self) -> Result<Imported, Fault> {
        let Self { mut stated, mut samples, laps } = self;
        let (start, family) = (stated.start.timestamp(), stated.family());
        let elapsed = tidy(&mut samples, &stated)?;
        let mut seconds = each_second(&samples, start, elapsed as i64);
        mend_power(&mut seconds);
        let is_outdoors = stated.trainer != Some(true);
        let trace = Trace::of(&seconds, is_outdoors && samples.iter().any(|it| it.has_position));
        let travelled = travelled(&samples);
        // Only points that have the whole way can tell when the athlete stood still.
        let has_the_way =
            travelled.is_some_and(|way| way > 0.9 * stated.distance.unwrap_or_default());
        let travels = matches!(family, Family::Cycling | Family::Run | Family::Walk | Family::Ski);
        let shows_stops = travels && is_outdoors && has_the_way;
        // Some programs write seconds where milliseconds belong.
        let least = (seconds.len() as f64 / 200.0).max(1.0);
        let timer = stated.moving.filter(|timer| (least..=POINT_LIMIT as f64).contains(timer));
        if shows_stops {
            drop_stops(&mut seconds, timer.is_some());
        }
        // Pool swims and gym sessions may have few points or none.
        let counted = seconds.len() as f64;
        let moving = match timer {
            Some(timer) if !shows_stops || counted < timer / 4.0 => timer.min(elapsed).round(),
            Some(timer) => {
                timer.min(counted + unrecorded(&samples, start, elapsed as i64) as f64).round()
            }
            None if seconds.is_empty() => elapsed,
            None => counted,
        };
        // Points that are missing for most of the time yield to the device's own averages.
        let is_sparse = counted < moving / 2.0;
        let covered = |reading: Reading| {
            Some(values(&seconds, reading).collect::<Vec<_>>())
                .filter(|values| values.len() as f64 >= (counted / 2.0).max(moving / 4.0))
        };
        let watts =
            covered(|it| it.watts).filter(|_| !is_sparse || stated.normalized_watts.is_none());
        let bpm = covered(|it| it.bpm).filter(|_| !is_sparse || stated.average_hr.is_none());
        let has_watts = values(&seconds, |it| it.watts).next().is_some();
        // The device saw every reading, and the athlete knows its figure. But that is of all the
        // time on its timer.
        let agreed = |measured: Option<f64>, own: Option<f64>, factor: f64| {
            let Some(measured) = measured else { return own };
            let is_near = |own: &f64| (measured / factor..=measured * factor).contains(own);
            let is_of_the_same_time = timer.is_none_or(|timer| moving >= 0.95 * timer);
            own.filter(is_near).filter(|_| is_of_the_same_time).or(Some(measured))
        };
        let speed = covered(|it| it.speed).filter(|speeds| match family {
            Family::Run | Family::Other => true,
            Family::Swim | Family::Rowing => false,
            _ => mean(speeds.iter().copied()).is_some_and(|speed| speed < FASTEST_RUNNER),
        });
        let average =
            |values: &Option<Vec<f64>>| mean(values.iter().flatten().copied()).map(tenths);
        let histogram = |values: &Option<Vec<f64>>, step: f64, most| {
            Histogram::of(values.iter().flatten().map(|value| value / step), most)
        };
        let max_hr = values(&seconds, |it| it.bpm).reduce(f64::max);
        let gaps = seconds.windows(2).map(|pair| [pair[0].at, pair[1].at]);
        let recording = Recording {
            cadence: mean(values(&seconds, |it| it.cadence)).map(tenths),
            decoupling: decoupling(&seconds).filter(|_| watts.is_some() && bpm.is_some()),
            watts: histogram(&watts, 1.0, 1100),
            watts_are_partial: (watts.is_none() && !is_sparse && has_watts).then_some(true),
            bpm: histogram(&bpm, 1.0, 250),
            bpm_is_partial: (bpm.is_none() && !is_sparse && max_hr.is_some()).then_some(true),
            speed: histogram(&speed, SPEED_STEP, 450),
            best_watts: watts.as_deref().and_then(curve),
            best_bpm: bpm.as_deref().and_then(curve),
            best_speed: speed.as_ref().filter(|_| is_outdoors).and_then(|speeds| {
                let millimetres = |speed: &f64| speed.min(FASTEST_RUN.into()) * 1000.0;
                curve(&speeds.iter().map(millimetres).collect::<Vec<_>>())
            }),
            // A treadmill's distance may have been corrected afterwards, in the total alone.
            graded_speed: (speed.as_ref())
                .filter(|_| has_the_way && (is_outdoors || stated.distance.is_none()))
                .and_then(|_| graded_speed(&seconds, is_outdoors)),
            reader: Some(READER),
            trace,
            laps: measured_laps(laps, start, &seconds),
            pauses: gaps.filter(|[from, to]| to.saturating_sub(*from) >= LONG_PAUSE).collect(),
            ..stated.recording.take().unwrap_or_default()
        };
        // Indoors a total of 0 is right, however the position drifts.
        let distance = stated.distance.filter(|it| *it > 0.0 || !shows_stops).or(travelled);
        let weighted = watts.as_deref().and_then(normalized).map(tenths);
        Ok(Imported {
            elapsed: Some(elapsed),
            moving: Some(moving),
            distance: distance.filter(|metres| *metres > 0.0).map(tenths),
            climb: stated.climb.or_else(|| climb(&samples)),
            average_hr: agreed(average(&bpm), stated.average_hr, BPM_AGREES),
            max_hr: max_hr.or(stated.max_hr),
            average_watts: agreed(average(&watts), stated.average_watts, WATTS_AGREE),
            normalized_watts: agreed(weighted, stated.normalized_watts, WATTS_AGREE),
            recording: Some(recording),
            ..stated
        })
    }
}

fn curve(values: &[f64]) -> Option<Curve> {
    let best = |length: usize| {
        let best = rolling(values, length).reduce(f64::max)?.round();
        (best > 0.0).then_some((length as u32, best))
    };
    Some(Curve(CURVE_SECONDS.into_iter().filter_map(best).collect())).filter(|it| !it.0.is_empty())
}

fn decoupling(seconds: &[Second]) -> Option<f64> {
    let ratio = |half| Some(mean(values(half, |it| it.watts))? / mean(values(half, |it| it.bpm))?);
    let (first, second) = seconds.split_at(seconds.len() / 2);
    let (first, second) = (ratio(first)?, ratio(second)?);
    (seconds.len() >= 1200 && first > 0.0).then(|| tenths(100.0 * (first - second) / first))
}

fn climb(samples: &[Sample]) -> Option<f64> {
    let altitudes = samples.iter().filter_map(|sample| sample.altitude);
    let mut altitudes = altitudes.filter(|metres| (-500.0..9000.0).contains(metres));
    let (mut level, mut gain) = (altitudes.next()?, 0.0);
    for altitude in altitudes {
        if (altitude - level).abs() >= CLIMB_STEP {
            gain += f64::from(altitude - level).max(0.0);
            level = altitude;
        }
    }
    Some(gain.round())
}

fn measured_laps(mut laps: Vec<(i64, Lap)>, start: i64, seconds: &[Second]) -> Vec<Lap> {
    if laps.len() > MOST_LAPS {
        return Vec::new();
    }
    laps.sort_by_key(|(time, _)| *time);
    let measured = |(time, lap): (i64, Lap)| {
        let at = u32::try_from((time - start).max(0)).ok().filter(|_| lap.seconds > 0)?;
        let rest = &seconds[seconds.partition_point(|it| it.at < at)..];
        let own = &rest[..rest.partition_point(|it| it.at - at < lap.seconds)];
        let average = |reading: Reading| mean(values(own, reading)).map(|it| tenths(it) as f32);
        let most = |reading: Reading| own.iter().filter_map(reading).reduce(f32::max);
        Some(Lap {
            at,
            moving: lap.moving.filter(|moving| (1..lap.seconds).contains(moving)),
            metres: lap.metres.filter(|metres| (1.0..1e7).contains(metres)).map(f32::round),
            watts: average(|it| it.watts),
            max_watts: most(|it| it.watts),
            bpm: average(|it| it.bpm).or(lap.bpm),
            max_bpm: most(|it| it.bpm).or(lap.max_bpm),
            cadence: average(|it| it.cadence),
            ..lap
        })
    };
    let mut laps: Vec<Lap> = laps.into_iter().filter_map(measured).collect();
    laps.shrink_to_fit();
    laps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ride(points: impl Iterator<Item = (i64, Option<f32>)>) -> Imported {
        let samples = points.map(|(time, watts)| Sample { time, watts, ..Sample::default() });
        Session { samples: samples.collect(), ..Session::default() }.measure().unwrap()
    }

    #[test]
    fn normalized_power_weighs_the_hard_half() {
        let ride = ride((0..=3600).map(|at| (at, Some(if at < 1800 { 100.0 } else { 300.0 }))));
        // By hand: the fourth root of (100^4 + 300^4) / 2 is 253.0, less a little for the change.
        assert!((252.5..=253.0).contains(&ride.normalized_watts.unwrap()));
        assert_eq!(ride.average_watts, Some(200.0));
        assert_eq!(ride.recording.unwrap().best_watts.unwrap().at(1200), Some(300.0));
    }

    /// An hour on the timer at 8 m/s, with these points and the distance that `way` gives at each.
    fn timed(points: impl Iterator<Item = i64>, way: fn(i64) -> i64) -> [f64; 2] {
        let hour = Some(3600.0);
        let sport = Some("Ride".to_owned());
        let stated = Imported { sport, elapsed: hour, moving: hour, ..Imported::default() };
        let point = |time| Sample { time, metres: Some(way(time) as f32), ..Sample::default() };
        let ride = Session { stated, samples: points.map(point).collect(), laps: Vec::new() };
        let ride = ride.measure().unwrap();
        [ride.elapsed.unwrap(), ride.moving.unwrap()]
    }

    #[test]
    fn the_timer_counts_unless_the_points_show_a_stop() {
        let with_gap = || (0..=1200).chain(2400..=3600);
        assert_eq!(timed(with_gap(), |at| 8 * at), [3600.0, 3600.0]);
        assert_eq!(timed(with_gap(), |at| 8 * (at.min(1200) + (at - 2400).max(0)))[1], 2401.0);
        assert_eq!(timed(0..=3600, |at| 8 * at.min(3300))[1], 3600.0);
        assert_eq!(timed(0..=3600, |at| 8 * at.min(2700))[1], 2700.0);
        assert_eq!(timed(900..=3600, |at| 8 * at), [3600.0, 3600.0]);
        assert_eq!(timed(0..=4200, |at| 8 * at)[1], 3600.0);
        assert!(timed(0..=4200, |at| 8 * at)[0] < 3602.0);
    }

    #[test]
    fn a_pause_is_not_training_and_a_dead_meter_is_not_coasting() {
        let paused = ride((0..600).chain(4200..=4800).step_by(5).map(|at| (at, Some(200.0))));
        assert_eq!((paused.elapsed, paused.moving), (Some(4800.0), Some(1200.0)));
        let dies_at = |end| ride((0..=3600).map(|at| (at, (at < end).then_some(200.0))));
        assert_eq!([2400, 600].map(|end| dies_at(end).normalized_watts), [Some(200.0), None]);
    }
}
