//! The last twelve months, and the year before them.

use chrono::{Datelike, Months, NaiveDate};
use feedzone_model::{DateExt, Window};

use super::{Diary, Digest, percent_change};
use crate::numbers::{Compare, difference, first_largest, total};
use crate::training::load::{ACWR_CAUTION, ACWR_DANGER};
use crate::{Assessment, Inputs};

const WEEKS: i64 = 52;
/// Days are compared only if the record lacks at most so many of them, and at most a tenth.
const LATE_START_DAYS: i64 = 7;
const NOTABLE_PERCENT: f64 = 15.0;
const SHORTEST_BREAK_DAYS: i64 = 7;

/// Some days, and the same days a year before if the record reaches back to them.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison<'a> {
    pub now: Digest<'a>,
    pub then: Option<Digest<'a>>,
}

pub struct SeasonReview<'a> {
    /// Of all the days below, apart from `older_month`.
    pub diary: Diary<'a>,
    /// Finished weeks only.
    pub year: Comparison<'a>,
    /// From 1 January to yesterday.
    pub calendar_year: Option<Comparison<'a>>,
    /// Finished months, oldest first.
    pub months: Vec<Comparison<'a>>,
    /// The last three of them.
    pub quarter: Option<Comparison<'a>>,
    /// The last of them two years before, if it was notably different.
    pub older_month: Option<Digest<'a>>,
    pub weeks: Vec<Digest<'a>>,
    /// How many weeks had a load ratio under 0.8, under 1.3, under 1.5, and above.
    pub ratio_bands: [usize; 4],
    /// A week or more without an activity.
    pub breaks: Vec<Window>,
}

impl Comparison<'_> {
    pub fn time_change(&self) -> Option<f64> {
        percent_change(self.then.as_ref()?.seconds(), self.now.seconds())
    }

    pub fn load_change(&self) -> Option<f64> {
        percent_change(self.then.as_ref()?.load(), self.now.load())
    }
}

impl<'a> SeasonReview<'a> {
    /// `None` until a week with training is over.
    pub fn of(inputs: &Inputs<'a>, assessment: &Assessment) -> Option<Self> {
        let began = inputs.athlete.activities().last()?.date();
        let last = Some(inputs.training_week().first.plus(-1)).filter(|last| *last >= began)?;
        let first = last.plus(1 - WEEKS * 7).max(began.start_of_week(inputs.options.week_start));
        let month_start = |ago| months_before(inputs.today.start_of_month(), ago);
        let oldest = month_start(24).min(first.plus(-WEEKS * 7));
        let diary =
            Diary::of(inputs, Window::new(oldest.max(began.plus(-LATE_START_DAYS)), inputs.today));
        let digest = |dates| Digest::from_diary(&diary, inputs, assessment, dates);
        let on_record = |dates: Window| is_on_record(dates, began).then(|| digest(dates));
        let with_year_before = |dates: Window| {
            Some(Comparison { now: on_record(dates)?, then: on_record(years_before(dates, 1)) })
        };
        let months_ending =
            |ago, count| Window::new(month_start(ago + count), month_start(ago).plus(-1));

        let dates = Window::new(first, last);
        let week = |first: NaiveDate| digest(Window::new(first, first.plus(6)));
        let weeks: Vec<Digest> = dates.dates().step_by(7).map(week).collect();
        let months: Vec<Comparison> =
            (0..12).rev().filter_map(|ago| with_year_before(months_ending(ago, 1))).collect();
        let older_month = Some(years_before(months_ending(0, 1), 2))
            .filter(|dates| is_on_record(*dates, began))
            .map(|dates| Digest::of(inputs, assessment, dates))
            .filter(|older| months.last().is_some_and(|last| are_apart(older, &last.now)));
        let new_year = inputs.today.with_ordinal(1).filter(|first| *first < inputs.today);
        Some(Self {
            year: Comparison {
                now: digest(dates),
                then: on_record(Window::new(first.plus(-WEEKS * 7), last.plus(-WEEKS * 7))),
            },
            calendar_year: new_year
                .and_then(|first| with_year_before(Window::new(first, inputs.today.plus(-1)))),
            quarter: with_year_before(months_ending(0, 3)),
            ratio_bands: ratio_bands(&weeks),
            breaks: breaks(inputs, dates),
            months,
            older_month,
            weeks,
            diary,
        })
    }

    pub fn biggest_week(&self) -> Option<&Digest<'a>> {
        first_largest(self.weeks.iter().filter(|week| week.seconds().is_some()), |week| {
            week.seconds()
        })
    }

    /// The month whose time differs most from a year before, if that is notable.
    pub fn deviation(&self) -> Option<&Comparison<'a>> {
        let gap = |month: &&Comparison| month.time_change().map(f64::abs);
        first_largest(&self.months, gap).filter(|month| gap(month).at_least(NOTABLE_PERCENT))
    }
}

fn is_on_record(dates: Window, began: NaiveDate) -> bool {
    let days = dates.last.days_since(dates.first) + 1;
    began <= dates.first.plus(LATE_START_DAYS.min(days / 10))
}

fn months_before(date: NaiveDate, months: u32) -> NaiveDate {
    date.checked_sub_months(Months::new(months)).unwrap_or(date)
}

/// The end is moved by the day after it, so that February stays whole in a leap year.
fn years_before(dates: Window, years: u32) -> Window {
    let back = |date| months_before(date, years * 12);
    Window::new(back(dates.first), back(dates.last.plus(1)).plus(-1))
}

fn are_apart(a: &Digest, b: &Digest) -> bool {
    let size = |gap: Option<f64>| gap.map(f64::abs);
    size(percent_change(a.seconds(), b.seconds())).at_least(NOTABLE_PERCENT)
        || size(percent_change(a.load(), b.load())).at_least(NOTABLE_PERCENT)
        || size(difference(a.peak_fitness, b.peak_fitness, 1)).at_least(3.0)
        || size(difference(a.zones.z1_pct, b.zones.z1_pct, 1)).at_least(5.0)
}

/// A week's ratio is its load over the mean of it and the three before.
fn ratio_bands(weeks: &[Digest]) -> [usize; 4] {
    let mut bands = [0; 4];
    for four in weeks.windows(4) {
        let usual = total(four.iter().map(Digest::load)) / 4.0;
        if usual > 0.0 {
            let ratio = four[3].load().unwrap_or_default() / usual;
            bands[[0.8, ACWR_CAUTION, ACWR_DANGER].partition_point(|limit| *limit <= ratio)] += 1;
        }
    }
    bands
}

/// Newest first.
fn breaks(inputs: &Inputs, dates: Window) -> Vec<Window> {
    let so_far = inputs.athlete.activities_in(Window::new(NaiveDate::MIN, inputs.today));
    let days: Vec<_> =
        [inputs.today].into_iter().chain(so_far.iter().map(|done| done.date())).collect();
    days.windows(2)
        .filter(|pair| pair[0].days_since(pair[1]) > SHORTEST_BREAK_DAYS && pair[0] > dates.first)
        .map(|pair| Window::new(pair[1].plus(1), pair[0].plus(-1)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_that_lacks_its_first_week_is_not_compared_but_a_year_is() {
        let june: NaiveDate = "2025-06-01".parse().unwrap();
        let is_compared =
            |days: i64, late| is_on_record(Window::new(june, june.plus(days - 1)), june.plus(late));
        assert_eq!(
            [is_compared(30, 3), is_compared(30, 6), is_compared(364, 6)],
            [true, false, true]
        );
    }
}
