//! The training weeks of the last 180 days, in the figures that a phase is read from.

use feedzone_model::{DateExt, Window};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::numbers::{round, rounded};
use crate::training::days::{Days, Span};
use crate::training::fitness::Fitness;
use crate::training::load;
use crate::training::zones::{ZoneBasis, ZoneShares};

#[derive(Clone, Debug, PartialEq)]
pub struct WeekStats {
    /// All seven, even if the week is not over.
    pub dates: Window,
    pub load: f64,
    pub activity_count: usize,
    pub zones: ZoneShares,
    pub hard_days: usize,
    pub hard_days_by_basis: Option<HardDaysByBasis>,
    /// Fitness on the last day that has one.
    pub ctl_end: Option<f64>,
    pub monotony: Option<f64>,
    /// The 7:28 workload ratio on the week's last day.
    pub acwr: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HardDaysByBasis {
    pub power: usize,
    pub hr: usize,
    pub mixed: usize,
}

impl HardDaysByBasis {
    fn of(span: Span) -> Option<Self> {
        let [power, hr, mixed] = [ZoneBasis::Power, ZoneBasis::Hr, ZoneBasis::Mixed]
            .map(|basis| span.hard_days().filter(|judged_by| *judged_by == basis).count());
        (power + hr + mixed > 0).then_some(Self { power, hr, mixed })
    }
}

/// Oldest first. The last is the current week, so far.
pub fn last_180_days(inputs: &Inputs, days: &Days, fitness: &Fitness) -> Vec<WeekStats> {
    let today = inputs.today;
    let first = today.plus(-180).start_of_week(inputs.options.week_start);
    let week = |(position, start): (usize, chrono::NaiveDate)| {
        let dates = Window::new(start, start.plus(6));
        let (span, end) = (days.within(dates), dates.last.min(today));
        WeekStats {
            dates,
            load: round(span.load(), 0),
            activity_count: span.activities().count(),
            zones: ZoneShares::of(span.zones()),
            hard_days: span.hard_days().count(),
            hard_days_by_basis: HardDaysByBasis::of(span),
            ctl_end: rounded(span.0.iter().rev().find_map(|day| fitness.on(day, today).ctl), 1),
            monotony: load::active_monotony(&span.loads()).filter(|_| span.0.len() >= 5),
            // As in Section 11's files, a ratio needs three weeks before it.
            acwr: load::acwr(days, end, end, days.first_active_day()).filter(|_| position >= 3),
        }
    };
    Window::new(first, today).dates().step_by(7).enumerate().map(week).collect()
}
