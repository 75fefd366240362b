//! Each morning's HRV and resting heart rate, judged against the athlete's own normal ranges.
//!
//! A range is learnt from nights that end a week ago, without those of an episode of poor recovery,
//! so neither today nor a lasting fall can drag it down. `docs/development/evidence.md` gives the rates that these
//! limits reach on real nights. All limits are in standard deviations.

use chrono::NaiveDate;
use feedzone_model::{DateExt, Window};

use super::normal_range::{HALF_WIDTH, NormalRange, Signal};
use crate::Inputs;
use crate::numbers::mean;

/// A range is learnt from the newest so many ordinary nights, of at most so many days.
const RANGE_NIGHTS: usize = 60;
const RANGE_DAYS: i64 = 120;
/// How many mornings are judged. The older half only tells which nights were an episode's.
const JUDGED_DAYS: i64 = 2 * RANGE_DAYS;
/// A week's mean is over at least so many nights, with missing ones as normal.
const WEEK_NIGHTS: usize = 3;

/// A night from here on is clearly off.
pub const CLEARLY_OFF: f64 = 2.0;
/// One signal alone decides from here. No night counts for more in the week's mean.
pub const FAR_OFF: f64 = 3.0;
/// From here the mean of both signals decides on one night, and one signal's week is an episode.
const WELL_OFF: f64 = 2.5;
/// One signal decides when its last three nights were all this far off.
const OFF_FOR_DAYS: f64 = 1.75;

/// A night under this ends a low week.
const BACK_TO_NORMAL: f64 = 0.25;

/// One signal on one morning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// That of the newest reading of the week. A missing one clears nothing, so that one stands.
    pub date: NaiveDate,
    pub value: f64,
    /// `None` in the first nights. The deviations are then 0.
    pub range: Option<NormalRange>,
    pub deviation: f64,
    /// The mean deviation of the week's nights.
    pub week: f64,
    /// The least deviation of the last three nights.
    lasting: f64,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Normal,
    /// Reason to leave out intensity.
    Low,
    /// Both signals are clearly off, which is reason to rest.
    Poor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Morning {
    pub date: NaiveDate,
    pub hrv: Option<Reading>,
    pub resting_hr: Option<Reading>,
    pub level: Level,
    /// The whole week was clearly off.
    pub is_episode: bool,
}

/// Oldest first, one for each day up to today.
#[derive(Clone, Debug, PartialEq)]
pub struct Mornings(Vec<Morning>);

/// One signal's nights, oldest first.
struct Series {
    signal: Signal,
    nights: Vec<Night>,
}

struct Night {
    date: NaiveDate,
    value: f64,
    scaled: f64,
    is_ordinary: bool,
}

impl Mornings {
    pub(crate) fn judge(inputs: &Inputs) -> Self {
        let mut series = [Signal::Hrv, Signal::RestingHr].map(|signal| Series::new(signal, inputs));
        let morning = |date| {
            let morning = Morning::new(date, series.each_ref().map(|each| each.reading_on(date)));
            if morning.is_episode {
                series.iter_mut().for_each(|each| each.leave_out_episode(&morning));
            }
            morning
        };
        Self(inputs.last(JUDGED_DAYS).dates().map(morning).collect())
    }

    pub fn today(&self) -> &Morning {
        &self.0[self.0.len() - 1]
    }

    pub fn within(&self, days: Window) -> impl DoubleEndedIterator<Item = &Morning> {
        days.part_of(&self.0, |morning| morning.date).iter()
    }

    /// How many measured mornings in a row, up to today, were at least this bad.
    pub fn streak(&self, level: Level) -> usize {
        let run = self.0.iter().rev().take_while(|morning| morning.level >= level);
        run.filter(|morning| morning.is_measured()).count()
    }
}

impl Morning {
    fn new(date: NaiveDate, [hrv, resting_hr]: [Option<Reading>; 2]) -> Self {
        let judged = || hrv.iter().chain(&resting_hr).filter(|reading| reading.range.is_some());
        let night = mean(judged().map(|reading| reading.deviation)).unwrap_or_default();
        let week = mean(judged().map(|reading| reading.week)).unwrap_or_default();
        let are_both_off = judged().filter(|reading| reading.deviation >= CLEARLY_OFF).count() == 2;
        let is_low = (week >= HALF_WIDTH && night >= BACK_TO_NORMAL)
            || night >= WELL_OFF
            || are_both_off
            || judged().any(|each| each.deviation >= FAR_OFF || each.lasting >= OFF_FOR_DAYS);
        let level = match is_low {
            true if are_both_off && night >= WELL_OFF => Level::Poor,
            true => Level::Low,
            false => Level::Normal,
        };
        Self {
            date,
            hrv,
            resting_hr,
            level,
            is_episode: is_low
                && (week >= CLEARLY_OFF || judged().any(|each| each.week >= WELL_OFF)),
        }
    }

    pub fn reading(&self, signal: Signal) -> Option<Reading> {
        match signal {
            Signal::Hrv => self.hrv,
            Signal::RestingHr => self.resting_hr,
        }
    }

    /// The reading, if it is this morning's own.
    pub fn own_reading(&self, signal: Signal) -> Option<Reading> {
        self.reading(signal).filter(|reading| reading.date == self.date)
    }

    /// A reading of this very morning could be judged.
    pub fn is_measured(&self) -> bool {
        let own = [Signal::Hrv, Signal::RestingHr].map(|signal| self.own_reading(signal));
        own.iter().flatten().any(|reading| reading.range.is_some())
    }

    /// Every signal of the week has a reading of this morning.
    pub fn is_complete(&self) -> bool {
        self.is_measured() && self.hrv.iter().chain(&self.resting_hr).all(|it| it.date == self.date)
    }
}

impl Series {
    fn new(signal: Signal, inputs: &Inputs) -> Self {
        let mut days = inputs.last(JUDGED_DAYS + RANGE_DAYS + 7);
        let new_device = inputs.options.new_device.filter(|since| *since <= inputs.today);
        days.first = days.first.max(new_device.unwrap_or(days.first));
        let nights = inputs.athlete.wellness_in(days).iter().filter_map(|day| {
            let value = signal.read(day)?;
            Some(Night { date: day.date, value, scaled: signal.scaled(value), is_ordinary: true })
        });
        Self { signal, nights: nights.collect() }
    }

    fn within(&self, days: Window) -> &[Night] {
        days.part_of(&self.nights, |night| night.date)
    }

    /// The nights of that morning's week that were clearly off.
    fn leave_out_episode(&mut self, morning: &Morning) {
        let Some(range) = morning.reading(self.signal).and_then(|reading| reading.range) else {
            return;
        };
        let week = Window::ending(morning.date, 7);
        for night in self.nights.iter_mut().filter(|night| week.contains(night.date)) {
            night.is_ordinary &= range.deviation(night.value) < CLEARLY_OFF;
        }
    }

    fn range_on(&self, date: NaiveDate) -> Option<NormalRange> {
        let earlier = Window::ending(date.plus(-7), RANGE_DAYS);
        let newest = |is_wanted: fn(&&Night) -> bool| -> Vec<f64> {
            let mut newest = Vec::with_capacity(RANGE_NIGHTS);
            let nights = self.within(earlier).iter().rev().filter(is_wanted);
            newest.extend(nights.take(RANGE_NIGHTS).map(|night| night.scaled));
            newest
        };
        let mut nights = newest(|night| night.is_ordinary);
        if nights.len() < 7 {
            // A change that has lasted for months is the new normal.
            nights = newest(|_| true);
        }
        if nights.len() < 7 {
            let so_far = self.within(Window::new(earlier.first, date.plus(-1)));
            nights = so_far.iter().take(7).map(|night| night.scaled).collect();
        }
        NormalRange::learn(self.signal, &nights)
    }

    fn reading_on(&self, date: NaiveDate) -> Option<Reading> {
        let newest = self.within(Window::ending(date, 7)).last()?;
        // Without a new reading, the week and the range stay as they were at the last one.
        let (week, range) =
            (self.within(Window::ending(newest.date, 7)), self.range_on(newest.date));
        let deviation = |night: &Night| range.map_or(0.0, |range| range.deviation(night.value));
        let sum: f64 = week.iter().map(|night| deviation(night).clamp(-FAR_OFF, FAR_OFF)).sum();
        let last_three = week.last_chunk::<3>().into_iter().flatten();
        Some(Reading {
            date: newest.date,
            value: newest.value,
            range,
            deviation: deviation(newest),
            week: sum / week.len().max(WEEK_NIGHTS) as f64,
            lasting: last_three.map(deviation).reduce(f64::min).unwrap_or_default(),
        })
    }
}
