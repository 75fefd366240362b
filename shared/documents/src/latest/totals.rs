//! Training added up over the displayed days, and over the last seven.

use std::collections::BTreeMap;

use feedzone_analysis::Inputs;
use feedzone_analysis::display::{DisplayValue, DistanceDisplay, duration_in_minutes};
use feedzone_analysis::numbers::{hours, mean, round, rounded, total};
use feedzone_analysis::training::days::{Days, Span};
use feedzone_model::{Activity, Units, Wellness};
use schemars::JsonSchema;
use serde::Serialize;

const UNKNOWN_TYPE: &str = "Unknown";

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Summary {
    pub period_description: String,
    pub note: &'static str,
    pub total_duration_decimal_hours: f64,
    pub total_activities: usize,
    /// Hidden activities are under `Unknown`, with their load.
    pub by_activity_type: BTreeMap<String, TypeSummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TypeSummary {
    pub duration_decimal_hours: f64,
    pub count: usize,
    pub tss: f64,
    pub distance_km: f64,
    pub display: DistanceDisplay,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct QuickStats {
    pub total_training_hours: f64,
    pub total_training_formatted: String,
    pub total_activities: usize,
    pub total_tss: f64,
}

/// The last seven days, which are not the training week.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeeklySummary {
    pub total_training_hours: f64,
    pub total_training_formatted: String,
    pub total_tss: f64,
    pub activities_count: usize,
    pub avg_hrv: Option<f64>,
    pub avg_resting_hr: Option<f64>,
}

pub(super) fn period(inputs: &Inputs) -> String {
    match inputs.options.display_days {
        1 => "Today only.".to_owned(),
        days => format!("The last {days} days, today included."),
    }
}

impl Summary {
    pub(super) fn of(inputs: &Inputs, days: &Days) -> Self {
        let (span, activities) =
            (days.within(inputs.displayed()), inputs.athlete.activities_in(inputs.displayed()));
        let mut by_type: BTreeMap<&str, Vec<&Activity>> = BTreeMap::new();
        for activity in activities {
            by_type
                .entry(activity.sport.as_deref().unwrap_or(UNKNOWN_TYPE))
                .or_default()
                .push(activity);
        }
        let hidden_load = total(span.0.iter().map(|day| Some(day.hidden_load)));
        let summarise = |(name, activities): (&str, Vec<&Activity>)| {
            let hidden_load = if name == UNKNOWN_TYPE { hidden_load } else { 0.0 };
            (name.to_owned(), TypeSummary::of(&activities, hidden_load, inputs.units()))
        };
        Self {
            period_description: period(inputs),
            note: "Durations are moving time.",
            total_duration_decimal_hours: hours(span.moving_time()),
            total_activities: activities.len(),
            by_activity_type: by_type.into_iter().map(summarise).collect(),
        }
    }
}

impl TypeSummary {
    fn of(activities: &[&Activity], hidden_load: f64, units: Units) -> Self {
        let sum = |read: fn(&Activity) -> Option<f64>| total(activities.iter().copied().map(read));
        let distance_km = round(sum(|activity| Some(activity.distance? / 1000.0)), 1);
        Self {
            duration_decimal_hours: hours(sum(|activity| activity.moving_time)),
            count: activities.len(),
            tss: round(sum(|activity| activity.load) + hidden_load, 0),
            distance_km,
            display: DistanceDisplay { distance: Some(DisplayValue::distance(distance_km, units)) },
        }
    }
}

impl QuickStats {
    pub(super) fn of(span: Span) -> Self {
        Self {
            total_training_hours: hours(span.moving_time()),
            total_training_formatted: duration_in_minutes(span.moving_time()),
            total_activities: span.activities().count(),
            total_tss: round(span.load(), 0),
        }
    }
}

impl WeeklySummary {
    pub(super) fn of(week: Span) -> Self {
        let totals = QuickStats::of(week);
        Self {
            total_training_hours: totals.total_training_hours,
            total_training_formatted: totals.total_training_formatted,
            total_tss: totals.total_tss,
            activities_count: totals.total_activities,
            avg_hrv: rounded(mean(week.readings(Wellness::valid_hrv)), 1),
            avg_resting_hr: rounded(mean(week.readings(Wellness::valid_resting_hr)), 1),
        }
    }
}
