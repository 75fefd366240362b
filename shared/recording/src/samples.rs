//! From a recording's points to what is kept of it.

use feedzone_model::{Curve, Family};

use crate::fault::{Fault, POINT_LIMIT};
use crate::record::{Histogram, Imported, Lap, Recording, SPEED_STEP};

/// Every duration that a document shows a best effort for.
const CURVE_SECONDS: [usize; 14] =
    [1, 5, 60, 120, 180, 300, 600, 720, 1200, 1800, 3600, 5400, 7200, 10800];
/// A longer gap between two points is a pause, unless the whole file is that sparse.
const PAUSE: i64 = 30;
/// Something else may have been done in a pause of this many seconds.
const LONG_PAUSE: u32 = 600;
const SHORTEST_STOP: usize = 10;
/// Some meters send nothing while the rider coasts. A longer silence is a dropout.
const LONGEST_COAST: usize = 120;
/// Smaller changes of altitude are noise.
const CLIMB_STEP: f32 = 3.0;
const MOST_LAPS: usize = 600;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// Seconds since 1970.
    pub(crate) time: i64,
    pub(crate) bpm: Option<f32>,
    pub(crate) watts: Option<f32>,
    pub(crate) cadence: Option<f32>,
    /// From the start.
    pub(crate) metres: Option<f32>,
    pub(crate) altitude: Option<f32>,
}

/// One activity as its file has it.
#[derive(Debug, Default)]
pub(crate) struct Session {
    /// What the file says of the whole.
    pub(crate) stated: Imported,
    pub(crate) samples: Vec<Sample>,
    /// Each with its start in seconds since 1970.
    pub(crate) laps: Vec<(i64, Lap)>,
}

#[derive(Clone, Copy)]
struct Second {
    at: u32,
    bpm: Option<f32>,
    watts: Option<f32>,
    cadence: Option<f32>,
    speed: Option<f32>,
}

type Reading = fn(&Second) -> Option<f32>;

fn values(seconds: &[Second], reading: Reading) -> impl Iterator<Item = f64> {
    seconds.iter().filter_map(reading).map(f64::from)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Session {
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
                ..Imported::default()
            },
            samples: self.samples.iter().filter(|it| kept.contains(&it.time)).copied().collect(),
            laps: (self.laps.iter())
                .filter(|(at, lap)| *at >= start && kept.contains(&(at + i64::from(lap.seconds))))
                .cloned()
                .collect(),
        });
        let whole = self.measure()?;
        let Some(cropped) = cropped.filter(|_| whole.moving > Some(most)) else { return Ok(whole) };
        let mut cropped = cropped.measure()?;
        cropped.recording.get_or_insert_default().cropped_from = whole.elapsed;
        Ok(cropped)
    }

    pub(crate) fn measure(self) -> Result<Imported, Fault> {
        let Self { stated, mut samples, laps } = self;
        let start = stated.start.timestamp();
        samples.retain(|sample| sample.time >= start);
        samples.sort_by_key(|sample| sample.time);
        samples.dedup_by(|later, kept| {
            if later.time == kept.time {
                (kept.bpm, kept.watts) = (kept.bpm.or(later.bpm), kept.watts.or(later.watts));
                kept.metres = later.metres.or(kept.metres);
            }
            later.time == kept.time
        });
        let recorded = samples.last().map_or(0, |last| last.time - start) as f64;
        let elapsed = stated.elapsed.unwrap_or_default().max(recorded).round();
        if elapsed < 1.0 {
            return Err(Fault::NoActivity);
        }
        if elapsed > POINT_LIMIT as f64 {
            return Err(Fault::TooLong);
        }
        let mut seconds = each_second(&samples, start, elapsed as i64);
        let family = stated.family();
        let travels = matches!(family, Family::Cycling | Family::Run | Family::Walk | Family::Ski);
        if travels && stated.trainer != Some(true) {
            drop_stops(&mut seconds);
        }
        mend_power(&mut seconds);
        // Pool swims and gym sessions may have few points or none.
        let counted = seconds.len() as f64;
        let moving = match stated.moving.filter(|timer| *timer >= 1.0) {
            Some(timer) if !travels || counted < timer / 4.0 => timer.min(elapsed).round(),
            Some(timer) => timer.min(counted).round(),
            None if seconds.is_empty() => elapsed,
            None => counted,
        };
        let covered = |reading: Reading| {
            Some(values(&seconds, reading).collect::<Vec<_>>())
                .filter(|values| values.len() as f64 >= moving / 2.0)
        };
        let (watts, bpm) = (covered(|it| it.watts), covered(|it| it.bpm));
        let speed =
            covered(|it| it.speed).filter(|_| matches!(family, Family::Run | Family::Other));
        let average =
            |values: &Option<Vec<f64>>| mean(values.iter().flatten().copied()).map(tenths);
        let histogram = |values: &Option<Vec<f64>>, step: f64, most| {
            Histogram::of(values.iter().flatten().map(|value| value / step), most)
        };
        let odometer = || samples.iter().filter_map(|sample| sample.metres);
        let travelled =
            odometer().next().zip(odometer().next_back()).map(|(a, b)| f64::from(b - a));
        let max_hr = values(&seconds, |it| it.bpm).reduce(f64::max);
        let gaps = seconds.windows(2).map(|pair| [pair[0].at, pair[1].at]);
        let recording = Recording {
            cadence: mean(values(&seconds, |it| it.cadence)).map(tenths),
            decoupling: decoupling(&seconds).filter(|_| watts.is_some() && bpm.is_some()),
            watts: histogram(&watts, 1.0, 1100),
            bpm: histogram(&bpm, 1.0, 250),
            bpm_is_partial: (bpm.is_none() && counted >= moving / 2.0 && max_hr.is_some())
                .then_some(true),
            speed: histogram(&speed, SPEED_STEP, 450),
            best_watts: watts.as_deref().and_then(curve),
            best_bpm: bpm.as_deref().and_then(curve),
            best_speed: speed
                .as_ref()
                .filter(|_| family == Family::Run && stated.trainer != Some(true))
                .and_then(|speeds| {
                    // A jump of the position is no sprint.
                    curve(&speeds.iter().map(|speed| speed.min(8.0) * 1000.0).collect::<Vec<_>>())
                }),
            laps: measured_laps(laps, start, &seconds),
            pauses: gaps.filter(|[from, to]| to.saturating_sub(*from) >= LONG_PAUSE).collect(),
            ..Recording::default()
        };
        Ok(Imported {
            elapsed: Some(elapsed),
            moving: Some(moving),
            distance: stated.distance.or(travelled).filter(|metres| *metres > 0.0).map(tenths),
            climb: stated.climb.or_else(|| climb(&samples)),
            average_hr: average(&bpm).or(stated.average_hr),
            max_hr: max_hr.or(stated.max_hr),
            average_watts: average(&watts).or(stated.average_watts.filter(|_| seconds.is_empty())),
            normalized_watts: (watts.as_deref().and_then(normalized))
                .or(stated.normalized_watts.filter(|_| seconds.is_empty())),
            recording: Some(recording),
            ..stated
        })
    }
}

/// A point's readings hold until the next point.
fn each_second(samples: &[Sample], start: i64, elapsed: i64) -> Vec<Second> {
    let mut gaps: Vec<i64> = samples.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
    gaps.sort_unstable();
    let usual = gaps.get(gaps.len() / 2).copied().unwrap_or(1);
    let mut seconds = Vec::new();
    for (at, sample) in samples.iter().enumerate() {
        let next = samples.get(at + 1);
        let gap = next.map_or(start + elapsed, |next| next.time) - sample.time;
        let lasts = if gap > PAUSE.max(3 * usual) { usual } else { gap };
        let way = sample.metres.zip(next.and_then(|next| next.metres)).map(|(from, to)| to - from);
        seconds.extend((0..lasts).map(|offset| Second {
            at: (sample.time - start + offset) as u32,
            bpm: sample.bpm.filter(|bpm| (25.0..=250.0).contains(bpm)),
            watts: sample.watts.filter(|watts| (0.0..=3000.0).contains(watts)),
            cadence: sample.cadence.filter(|cadence| (1.0..=300.0).contains(cadence)),
            speed: way.map(|way| way / gap as f32).filter(|speed| (0.0..60.0).contains(speed)),
        }));
    }
    seconds
}

/// Unless most of it stood still, as on a trainer that the file does not mention.
fn drop_stops(seconds: &mut Vec<Second>) {
    let stands = |it: &Second| {
        it.speed.is_some_and(|speed| speed < 0.3)
            && it.cadence.is_none()
            && it.watts.is_none_or(|watts| watts == 0.0)
    };
    let runs = seconds.chunk_by(|a, b| stands(a) == stands(b));
    let moving: Vec<Second> = runs
        .filter(|run| !stands(&run[0]) || run.len() < SHORTEST_STOP)
        .flatten()
        .copied()
        .collect();
    if moving.len() * 4 >= seconds.len() {
        *seconds = moving;
    }
}

fn mend_power(seconds: &mut [Second]) {
    if !values(seconds, |it| it.watts).any(|watts| watts > 0.0) {
        return seconds.iter_mut().for_each(|second| second.watts = None);
    }
    for run in seconds.chunk_by_mut(|a, b| a.watts.is_none() == b.watts.is_none()) {
        if run[0].watts.is_none() && run.len() <= LONGEST_COAST {
            run.iter_mut().for_each(|second| second.watts = Some(0.0));
        }
    }
}

fn rolling(values: &[f64], length: usize) -> impl Iterator<Item = f64> {
    let first: f64 = values.iter().take(length - 1).sum();
    values.iter().skip(length - 1).zip(values).scan(first, move |sum, (newest, oldest)| {
        let whole = *sum + newest;
        *sum = whole - oldest;
        Some(whole / length as f64)
    })
}

/// The fourth root of the mean fourth power of the 30-second average (Coggan).
fn normalized(watts: &[f64]) -> Option<f64> {
    mean(rolling(watts, 30).map(|watts| watts.powi(4))).map(|mean| tenths(mean.powf(0.25)))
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

    #[test]
    fn a_pause_is_not_training_and_a_dead_meter_is_not_coasting() {
        let paused = ride((0..600).chain(4200..=4800).step_by(5).map(|at| (at, Some(200.0))));
        assert_eq!((paused.elapsed, paused.moving), (Some(4800.0), Some(1200.0)));
        let dies_at = |end| ride((0..=3600).map(|at| (at, (at < end).then_some(200.0))));
        assert_eq!([2400, 600].map(|end| dies_at(end).normalized_watts), [Some(200.0), None]);
    }
}
