//! `data_overview`: which file holds what, and which planned rides have a route.

use feedzone_analysis::Inputs;
use feedzone_analysis::details::forecast::{self, HORIZON};
use feedzone_analysis::details::route::RouteStatus;
use feedzone_analysis::details::terrain::Terrain;
use feedzone_model::{DateExt, Event, Family, Window};
use schemars::JsonSchema;
use serde::Serialize;

use crate::latest::planned::StartTimeStatus;

const MOST_RIDES: usize = 64;
const FILES: [(&str, &str); 7] = [
    ("latest.json", "Readiness, fitness, load, 28 days of activities and 42 days of plans."),
    ("routes.json", "The climbs, descents and forecast of each planned route."),
    ("intervals.json", "The intervals and DFA a1 of the last 14 days."),
    ("history.json", "90 days, 26 weeks and up to three years of months."),
    ("ftp_history.json", "Each FTP setting, with the date on which it was first seen."),
    ("saved_workouts.json", "The workout library."),
    ("progression.json", "Each kind of workout rep by rep, with its next target."),
];

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DataOverview {
    pub version: u32,
    /// What the paths are relative to.
    pub base: &'static str,
    pub state_note: &'static str,
    pub interval_data_note: &'static str,
    pub report_intensity_note: &'static str,
    pub files: Vec<ListedFile>,
    /// Soonest first. Beyond 120 hours, only those with a route.
    pub rides: Vec<PlannedRide>,
    pub rides_total: usize,
    pub rides_omitted: usize,
    pub rides_without_route_beyond_horizon: usize,
    pub managed_files: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ListedFile {
    pub path: &'static str,
    pub present: bool,
    pub holds: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlannedRide {
    pub event_id: Option<i64>,
    pub name: Option<String>,
    pub start_time_status: StartTimeStatus,
    pub has_route: bool,
    pub route_status: RouteStatus,
    /// Null without a measured route, as is the count.
    pub climbs_present: Option<bool>,
    pub climb_count: Option<usize>,
}

impl DataOverview {
    pub(super) fn of(inputs: &Inputs) -> Self {
        let timezone = inputs.timezone;
        let mut rides: Vec<&Event> = inputs
            .open_sessions(Window::new(inputs.today, inputs.today.plus(90)))
            .filter(|event| event.family() == Family::Cycling)
            .collect();
        rides.sort_by_key(|event| forecast::local_start(event));
        let (all, horizon) = (rides.len(), timezone.wall_clock(inputs.now + HORIZON));
        let row = |event: &Event| {
            let (route_status, climb_count) = (
                RouteStatus::of(inputs.details, event),
                inputs.details.terrain_of(event).map(Terrain::climb_count),
            );
            let has_route = route_status != RouteStatus::Absent;
            (has_route || forecast::local_start(event) <= horizon).then(|| PlannedRide {
                event_id: event.id,
                name: event.name.clone(),
                start_time_status: StartTimeStatus::of(event),
                has_route,
                route_status,
                climbs_present: climb_count.map(|count| count > 0),
                climb_count,
            })
        };
        let mut rides: Vec<PlannedRide> = rides.into_iter().filter_map(row).collect();
        let rides_total = rides.len();
        rides.truncate(MOST_RIDES);
        let mut managed_files = FILES.map(|(path, _)| path).to_vec();
        managed_files.sort_unstable();
        Self {
            version: 1,
            base: "latest_file_directory",
            state_note: "The folder .feedzone holds the sync's own state. It is not for reading.",
            interval_data_note: "Each activity's interval_data holds its power against its plan, for \
                14 days. A plan_match step is [seconds, target W, mean W, match], and for a set also \
                [efforts, effort s, rest s]. A compliance step is [position, target W, seconds, \
                evaluator, completed, efforts passed, efforts, judged]. It goes by the plan's clock; \
                progression.json goes by laps, also judges pace and heart rate, and never forgets.",
            report_intensity_note: "report_intensity_7d and _28d in derived_metrics give the zones \
                sport by sport. report_intensity_schema is their legend.",
            files: FILES.map(|(path, holds)| ListedFile { path, present: true, holds }).into(),
            rides_omitted: rides_total - rides.len(),
            rides,
            rides_total,
            rides_without_route_beyond_horizon: all - rides_total,
            managed_files,
        }
    }
}
