//! What is measured from a recording's `time` and `watts`, and kept in their place.

use std::ops::Range;

use chrono::NaiveDate;
use feedzone_analysis::details::power::{Fault, Measured, MeasuredRow, PowerDetail};
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_analysis::numbers::{mean, round, round_to_i64};
use feedzone_model::{Activity, Athlete, Streams};

use super::compliance::{self, all_of};
use super::pairing::{Pairing, digest};
use super::timeline::{Row, Timeline};

const CURVE_SECONDS: [usize; 6] = [1, 5, 60, 300, 1200, 3600];
/// A trainer, and its rider, follow a change of target within this many seconds.
const LONGEST_LAG: i64 = 8;
/// The share of a window that must have a reading.
const COVERED: f64 = 0.95;
/// No clock of a recording runs further: a year.
const LONGEST: f64 = 31_622_400.0;

/// What an activity's power is wanted for.
#[derive(Clone, Debug)]
pub struct PowerRequest {
    timeline: Option<Timeline>,
    shift: Option<f64>,
    elapsed: Option<f64>,
}

impl PowerRequest {
    /// `None` if the activity is too old, or has no power.
    pub fn of(athlete: &Athlete, row: &Activity, log: &FtpLog, today: NaiveDate) -> Option<Self> {
        let timeline = || Pairing::of(athlete, row, log, today).timeline.ok();
        super::is_recent(row, today).then(|| Self::new(row, timeline()))?
    }

    pub(super) fn new(row: &Activity, timeline: Option<Timeline>) -> Option<Self> {
        let may_have_power = match row.stream_types {
            Some(_) => row.has_stream("watts"),
            None => timeline.is_some() || row.average_watts.is_some(),
        };
        may_have_power.then_some(Self {
            timeline,
            shift: row.workout_shift,
            elapsed: row.elapsed_time,
        })
    }

    pub fn is_answered_by(&self, held: &PowerDetail) -> bool {
        held.asked == self.digest()
    }

    /// Watts are rounded, so that two ways to the same target are one plan.
    fn digest(&self) -> String {
        let rows = self.timeline.iter().flat_map(|timeline| &timeline.rows).map(|row| {
            let rest = row.rest.map(|rest| (rest.seconds, rest.count, round(rest.watts, 2)));
            let target = row.target.map(|target| target.ends().map(|watts| round(watts, 2)));
            (row.seconds, row.efforts, target, rest)
        });
        digest(&(rows.collect::<Vec<_>>(), self.shift, self.elapsed))
    }

    pub fn measure(&self, streams: &Streams) -> PowerDetail {
        let watts: Vec<Option<f64>> = streams
            .watts
            .iter()
            .map(|watts| watts.filter(|watts| (0.0..1e5).contains(watts)))
            .collect();
        let filled: Vec<f64> = watts.iter().map(|watts| watts.unwrap_or_default()).collect();
        let best =
            |seconds: usize| Some((seconds as u32, round_to_i64(best_mean(&filled, seconds)?)));
        let has_power = watts.iter().any(Option::is_some);
        PowerDetail {
            asked: self.digest(),
            curve: CURVE_SECONDS.into_iter().filter(|_| has_power).filter_map(best).collect(),
            plan: self.timeline.as_ref().map(|plan| self.along(plan, &streams.time, &watts)),
        }
    }

    fn along(
        &self,
        timeline: &Timeline,
        time: &[Option<f64>],
        watts: &[Option<f64>],
    ) -> Result<Measured, Fault> {
        let seconds =
            |value: f64| (value.abs() <= LONGEST && value.fract() == 0.0).then_some(value as i64);
        let shift = seconds(self.shift.unwrap_or_default()).ok_or(Fault::InvalidShift)?;
        let time: Vec<i64> =
            (time.iter().map(|time| seconds((*time)?)).collect::<Option<Vec<_>>>())
                .filter(|time| time.is_sorted_by(|a, b| a < b) && time.first() >= Some(&0))
                .ok_or(Fault::InvalidTime)?;
        let [first, .., last] = time[..] else { return Err(Fault::InvalidTime) };
        let elapsed = self.elapsed.and_then(|elapsed| seconds(elapsed.round()));
        let elapsed = elapsed.filter(|elapsed| *elapsed > 0).ok_or(Fault::NoElapsedTime)?;
        if last > elapsed {
            return Err(Fault::ExceedsElapsedTime);
        }
        // The last sample covers nothing.
        let covering = time.len() - 1;
        let watts = watts.get(..covering).filter(|watts| watts.iter().any(Option::is_some));
        let paused = last - first - covering as i64;
        let trace =
            Trace { first, watts: watts.ok_or(Fault::MissingPower)?, end: elapsed - paused };
        let lag = trace.lag(timeline, shift);
        let rows = timeline.starts().map(|(start, row)| trace.row(row, start + shift + lag, lag));
        Ok(Measured { seconds: trace.end - shift, rows: rows.collect() })
    }
}

/// The highest mean of so many samples in a row.
pub(super) fn best_mean(samples: &[f64], count: usize) -> Option<f64> {
    let first: f64 = samples.get(..count)?.iter().sum();
    let later = samples.iter().zip(&samples[count..]).scan(first, |sum, (left, joined)| {
        *sum += joined - left;
        Some(*sum)
    });
    Some(later.fold(first, f64::max) / count as f64)
}

/// Watts second by second, on a clock that stands still in pauses.
pub(super) struct Trace<'a> {
    /// The time of the first sample.
    first: i64,
    watts: &'a [Option<f64>],
    end: i64,
}

impl Trace<'_> {
    pub(super) fn clipped(&self, start: i64, seconds: u64) -> Range<i64> {
        start.clamp(0, self.end)..(start + seconds as i64).clamp(0, self.end)
    }

    pub(super) fn samples(&self, window: &Range<i64>) -> &[Option<f64>] {
        let place = |time: i64| (time - self.first).clamp(0, self.watts.len() as i64) as usize;
        &self.watts[place(window.start)..place(window.end)]
    }

    /// `None` unless the windows are covered.
    pub(super) fn mean(&self, windows: &[Range<i64>]) -> Option<f64> {
        let readings = || windows.iter().flat_map(|window| self.samples(window)).flatten().copied();
        mean(readings()).filter(|_| readings().count() as f64 >= COVERED * length(windows) as f64)
    }

    /// The delay at which the watts fit the targets best. The shortest wins a tie.
    fn lag(&self, timeline: &Timeline, shift: i64) -> i64 {
        let targets = timeline.targets();
        let misfit = |lag: i64| {
            mean(targets.iter().flat_map(|(start, seconds, target)| {
                let readings = self.samples(&self.clipped(start + shift + lag, *seconds));
                readings.iter().flatten().map(move |watts| (watts - target).powi(2))
            }))
        };
        let fits = (0..=LONGEST_LAG).filter_map(|lag| Some((lag, misfit(lag)?)));
        fits.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(lag, _)| lag)
    }

    fn row(&self, row: &Row, start: i64, lag: i64) -> MeasuredRow {
        let starts = row.effort_starts(start);
        let windows: Vec<_> = starts.clone().map(|at| self.clipped(at, row.seconds)).collect();
        let completion = all_of(starts.clone().zip(&windows).map(|(at, window)| {
            let window = std::slice::from_ref(window);
            match length(window) {
                kept if kept == 0 || at < lag => None,
                kept if row.seconds - kept > lag as u64 => Some(false),
                _ => self.mean(window).map(|_| true),
            }
        }));
        let passes = starts.map(|at| compliance::passes(self, row, at).map(u64::from)).sum();
        MeasuredRow {
            seconds: length(&windows),
            mean: self.mean(&windows),
            completion,
            passes: completion.filter(|done| *done).and(passes),
        }
    }
}

fn length(windows: &[Range<i64>]) -> u64 {
    windows.iter().map(|window| (window.end - window.start) as u64).sum()
}
