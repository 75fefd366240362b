//! A plot's axes, and the place of each value in it.

use chrono::{Datelike, NaiveDate};
use feedzone_model::Window;
use feedzone_model::format::day_and_month;

use super::sheet::{MARGIN, Sheet, Spot, WIDTH};

const LEFT: f64 = 48.0;
pub(super) const RIGHT: f64 = WIDTH - MARGIN - 4.0;
/// The room for the labels under a plot.
pub(super) const AXIS: f64 = 22.0;

pub(super) struct Panel {
    pub(super) top: f64,
    pub(super) bottom: f64,
    across: (f64, f64),
    low: f64,
    high: f64,
    step: f64,
}

/// No chart has a value beyond this; a record that does is broken.
pub(super) fn is_plottable(value: &f64) -> bool {
    value.abs() < 1e5
}

/// A date's place on an axis.
pub(super) fn day(date: NaiveDate) -> f64 {
    date.num_days_from_ce().into()
}

impl Panel {
    /// Holds all the values, and at least two round numbers.
    pub(super) fn new(
        (top, bottom): (f64, f64),
        across: (f64, f64),
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        let ends = values.into_iter().map(|value| (value, value));
        let (least, most) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let most_lines = ((bottom - top) / 17.0).clamp(3.0, 6.0);
        let mut steps =
            (0..6).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
        let lines = |step: f64| (most / step).floor() - (least / step).ceil() + 1.0;
        let step = steps.find(|step| lines(*step) <= most_lines).unwrap_or(1e6);
        let (low, high) = if lines(step) >= 2.0 {
            (least, most)
        } else {
            let low = (least / step).floor() * step;
            (low, ((most / step).ceil() * step).max(low + step))
        };
        Self { top, bottom, across, low, high, step }
    }

    pub(super) fn x(&self, value: f64) -> f64 {
        let (first, last) = self.across;
        LEFT + (value - first) / (last - first).max(1e-9) * (RIGHT - LEFT)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.bottom - (value - self.low) / (self.high - self.low) * (self.bottom - self.top)
    }

    pub(super) fn at(&self, across: f64, value: f64) -> Spot {
        (self.x(across), self.y(value))
    }

    pub(super) fn grid(&self, sheet: &mut Sheet, label: impl Fn(f64) -> String) {
        self.level(sheet, "grid", self.low);
        let values =
            (0..).map(|count| ((self.low / self.step).ceil() + f64::from(count)) * self.step);
        for value in values.take_while(|value| *value <= self.high) {
            self.level(sheet, "grid", value);
            sheet.text((LEFT - 6.0, self.y(value) + 4.0), "end", "grey small", &label(value));
        }
    }

    /// A line from side to side.
    pub(super) fn level(&self, sheet: &mut Sheet, class: &str, value: f64) {
        sheet.line(class, &[(LEFT, self.y(value)), (RIGHT, self.y(value))]);
    }

    /// A label under the plot.
    pub(super) fn tick(&self, sheet: &mut Sheet, across: f64, words: &str) {
        let x = self.x(across);
        sheet.line("grey rule", &[(x, self.bottom), (x, self.bottom + 4.0)]);
        sheet.text((x.min(WIDTH - 22.0), self.bottom + 16.0), "middle", "grey small", words);
    }

    /// Up to five dates, whole weeks from `anchor`.
    pub(super) fn dates(&self, sheet: &mut Sheet, window: Window, anchor: NaiveDate) {
        let every = 7 * window.dates().count().div_ceil(35).max(1) as i64;
        for date in window.dates().filter(|date| (*date - anchor).num_days() % every == 0) {
            self.tick(sheet, day(date), &day_and_month(date));
        }
    }
}
