//! The last seven days before a race: how much load is left, and the form that it will leave.

use chrono::NaiveDate;
use feedzone_model::{DateExt, Window, labels};
use schemars::JsonSchema;
use serde::Serialize;

use super::{DurationClass, OpenerIntensity, Priority, Race, RaceWeekDay};
use crate::Inputs;
use crate::numbers::{round, round_to_i64, rounded};
use crate::training::days::Days;
use crate::training::projection::Levels;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RaceWeek {
    pub event_name: String,
    pub event_date: NaiveDate,
    pub event_category: Priority,
    pub event_type: String,
    pub event_duration_class: DurationClass,
    pub event_moving_time_seconds: Option<f64>,
    pub days_until_event: i64,
    /// From `D-7` to `D-0`.
    pub current_day: String,
    pub ctl_baseline: Option<f64>,
    pub normal_weekly_tss: Option<f64>,
    /// For the seven days before the race; the race itself never counts.
    pub race_week_tss_budget: Bounds<Option<i64>>,
    pub race_week_tss_spent: i64,
    pub race_week_tss_remaining: Bounds<Option<i64>>,
    /// Form on race morning if the calendar is followed.
    pub projected_race_day_tsb: Option<f64>,
    pub tsb_target_range: Bounds<i64>,
    pub today: RaceWeekDay,
    pub carb_loading: CarbLoading,
    pub opener: Opener,
    pub go_no_go: GoNoGo,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Bounds<T> {
    pub min: T,
    pub max: T,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CarbLoading {
    /// The race is long enough to need it.
    pub applicable: bool,
    pub active: bool,
    pub starts: &'static str,
    pub start_date: NaiveDate,
    pub note: Option<&'static str>,
}

/// A short session with a few efforts, two days before the race.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Opener {
    pub day: &'static str,
    pub date: NaiveDate,
    pub intensity: OpenerIntensity,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct GoNoGo {
    /// `flag` when the projected form is under its target.
    pub tsb_status: Option<FormStatus>,
    pub notes: Vec<String>,
}

labels!(FormStatus { Green = "green", Flag = "flag" });

impl Bounds<Option<i64>> {
    pub(super) fn shares(of: Option<f64>, (min, max): (f64, f64)) -> Self {
        Self {
            min: of.map(|load| round_to_i64(load * min)),
            max: of.map(|load| round_to_i64(load * max)),
        }
    }

    fn less(self, spent: i64) -> Self {
        let left = |bound: i64| bound.saturating_sub(spent).max(0);
        Self { min: self.min.map(left), max: self.max.map(left) }
    }
}

impl RaceWeek {
    pub(super) fn before(race: &Race, inputs: &Inputs, days: &Days, ctl: Option<f64>) -> Self {
        let class = DurationClass::of(race);
        let normal_week = ctl.map(|ctl| round(ctl * 7.0, 1));
        let shares = if race.category == Priority::A { (0.40, 0.55) } else { (0.50, 0.65) };
        let budget = Bounds::shares(normal_week, shares);
        let spent = round_to_i64(days.within(Window::ending(race.date.plus(-1), 7)).load());
        let projection =
            Levels::on_morning_of(inputs, race.date).map(|levels| round(levels.form, 1));
        let target = class.form_target(race.category);
        let carb_loading = CarbLoading::before(race, class);
        Self {
            event_name: race.name.clone(),
            event_date: race.date,
            event_category: race.category,
            event_type: race.sport.clone(),
            event_duration_class: class,
            event_moving_time_seconds: race.moving_time_seconds,
            days_until_event: race.days_until,
            current_day: format!("D-{}", race.days_until),
            ctl_baseline: rounded(ctl, 1),
            normal_weekly_tss: normal_week,
            race_week_tss_budget: budget,
            race_week_tss_spent: spent,
            race_week_tss_remaining: budget.less(spent),
            projected_race_day_tsb: projection,
            tsb_target_range: target,
            today: RaceWeekDay::of(race.days_until, class, ctl, carb_loading.active),
            carb_loading,
            opener: Opener {
                day: "D-2",
                date: race.date.plus(-2),
                intensity: class.opener_intensity(),
            },
            go_no_go: GoNoGo::of(projection, target),
        }
    }
}

/// Loading takes 36 to 48 hours (ACSM 2016). Section 11 starts it four days out.
impl CarbLoading {
    fn before(race: &Race, class: DurationClass) -> Self {
        let applicable = match class {
            DurationClass::ShortIntense => false,
            DurationClass::Medium => race.moving_time_seconds.is_some(),
            DurationClass::LongEndurance => true,
        };
        Self {
            applicable,
            active: applicable && race.days_until <= 2,
            starts: "D-2",
            start_date: race.date.plus(-2),
            note: applicable.then_some(
                "Eat 10-12 g of carbohydrate per kg of body weight a day on the two days before \
                 the race. No depletion is needed first.",
            ),
        }
    }
}

impl GoNoGo {
    fn of(projection: Option<f64>, Bounds { min, max }: Bounds<i64>) -> Self {
        let Some(form) = projection.filter(|form| *form < min as f64) else {
            return Self { tsb_status: projection.map(|_| FormStatus::Green), notes: Vec::new() };
        };
        let (distance, advice) = if form >= (min - 10) as f64 {
            ("under", "Consider more rest.")
        } else {
            ("far under", "Fatigue may cost performance.")
        };
        let note = format!(
            "Projected race-day TSB is {form:.1}, {distance} the target of {min} to {max}. {advice}"
        );
        Self { tsb_status: Some(FormStatus::Flag), notes: vec![note] }
    }
}
