//! The calendar of the next six weeks, as `latest.json` lists it.

#[cfg(test)]
mod tests;

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::details::forecast::RouteWeatherSummary;
use feedzone_analysis::details::route::RouteStatus;
use feedzone_analysis::display::duration;
use feedzone_analysis::numbers::hours;
use feedzone_analysis::prescription::summary::{Form, summarise};
use feedzone_model::{DateExt, Event, Window, labels, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::latest::activities::notes::Description;

/// Entries further ahead than this are listed without their description.
const NEAR_DAYS: i64 = 7;

/// A calendar entry of any category: notes, holidays and illness too.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlannedWorkout {
    pub id: PlannedId,
    pub date: NaiveDate,
    pub name: String,
    /// `WORKOUT`, `RACE_A`, `NOTE`, ...
    #[serde(rename = "type")]
    pub category: String,
    pub sport_type: Option<String>,
    pub planned_tss: Option<f64>,
    pub duration_hours: Option<f64>,
    pub duration_formatted: Option<String>,
    /// The steps on one line. Null for a workout without repeated efforts.
    pub workout_summary: Option<String>,
    /// `routes.json` has a full summary of its route.
    pub has_terrain: bool,
    pub route_status: RouteStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route_weather_summary: Option<RouteWeatherSummary>,
    pub start_time_status: StartTimeStatus,
    /// It is paired with an activity.
    pub completed: bool,
    /// The last day of an entry of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_date: Option<NaiveDate>,
    /// The `NOTE:` lines that open the description.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub coach_notes: Vec<String>,
    /// `HH:MM`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub indoor: bool,
    /// Without the coach's notes. Absent more than a week ahead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The first three lines, where there is neither `description` nor `workout_summary`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description_preview: Option<Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PlannedId {
    Known(i64),
    /// `unknown_` and the entry's place in the list.
    Missing(String),
}

labels!(StartTimeStatus {
    Provided = "provided",
    Midnight = "midnight_treated_as_unset",
    Missing = "missing",
});

impl StartTimeStatus {
    pub(crate) fn of(event: &Event) -> Self {
        match (event.start.time_of_day(), event.start.as_str().get(11..16)) {
            (Some(_), _) => Self::Provided,
            (None, Some(_)) => Self::Midnight,
            (None, None) => Self::Missing,
        }
    }
}

/// How many of the planned entries could be put on one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct SummaryStats {
    /// Entries with steps.
    pub attempted: u32,
    pub success: u32,
    /// Summarised from their repeats.
    #[serde(rename = "patternA")]
    pub pattern_a: u32,
    /// Summarised from efforts that are written out one by one.
    #[serde(rename = "patternB")]
    pub pattern_b: u32,
    /// Workouts and races with a description but no steps.
    pub bail_no_workout_doc: u32,
    /// Entries with steps but no repeated efforts.
    pub bail_no_match: u32,
}

/// Entries up to 42 days ahead, with those of the last 14 days that are still in progress.
pub(crate) fn workouts(inputs: &Inputs) -> (Vec<PlannedWorkout>, SummaryStats) {
    let today = inputs.today;
    let events = inputs.athlete.events_in(Window::new(today.plus(-14), today.plus(42)));
    let mut stats = SummaryStats::default();
    let workouts = (events.iter().filter(|event| event.last_day() >= today).zip(1..))
        .map(|(event, position)| {
            let (form, summary) = summarise(event).unzip();
            stats.count(event, form);
            PlannedWorkout::of(inputs, event, position, summary)
        })
        .collect();
    (workouts, stats)
}

impl PlannedWorkout {
    fn of(inputs: &Inputs, event: &Event, position: u32, workout_summary: Option<String>) -> Self {
        let Description { notes, body } = Description::of(event.description.as_deref());
        let near = event.date() <= inputs.today.plus(NEAR_DAYS);
        let missing_id = || PlannedId::Missing(format!("unknown_{position}"));
        Self {
            id: event.id.map_or_else(missing_id, PlannedId::Known),
            date: event.date(),
            name: event.name.clone().unwrap_or_default(),
            category: event.category.clone().map(String::from).unwrap_or_default(),
            sport_type: event.sport.clone(),
            planned_tss: event.load,
            duration_hours: event.moving_time.map(hours),
            duration_formatted: event.moving_time.map(duration),
            has_terrain: inputs.details.terrain_of(event).is_some(),
            route_status: RouteStatus::of(inputs.details, event),
            route_weather_summary: RouteWeatherSummary::of(inputs.details, inputs.units(), event),
            start_time_status: StartTimeStatus::of(event),
            completed: inputs.is_done(event),
            end_date: Some(event.last_day()).filter(|last| *last > event.date()),
            coach_notes: notes,
            start_time: event.start.time_of_day().map(str::to_owned),
            indoor: event.indoor == Some(true),
            description: near.then(|| body.to_owned()),
            description_preview: (!near && workout_summary.is_none()).then(|| preview(body)),
            workout_summary,
        }
    }
}

fn preview(body: &str) -> Option<String> {
    let lines: Vec<&str> =
        body.lines().map(str::trim).filter(|line| !line.is_empty()).take(3).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl SummaryStats {
    fn count(&mut self, event: &Event, form: Option<Form>) {
        if event.steps.is_empty() {
            let described = text::non_blank(event.description.as_deref()).is_some();
            self.bail_no_workout_doc += u32::from(event.is_training() && described);
            return;
        }
        self.attempted += 1;
        self.success += u32::from(form.is_some());
        match form {
            Some(Form::Repeats) => self.pattern_a += 1,
            Some(Form::WrittenOut) => self.pattern_b += 1,
            None => self.bail_no_match += 1,
        }
    }
}
