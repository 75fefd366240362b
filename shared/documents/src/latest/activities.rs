//! The activities of the last four weeks, as `latest.json` lists them.

mod measures;
pub(crate) mod notes;
#[cfg(test)]
mod tests;
pub(crate) mod weather;

use chrono::NaiveDate;
use feedzone_model::{Activity, Units, Window, text};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

pub use measures::{Measures, MeasuresDisplay};
use notes::Description;
pub use weather::{
    Conditions, TemperatureLabel, Unavailable, WeatherKeys, WeatherSource, WeatherSummary,
    WeatherUnits, WindLabel,
};

use feedzone_analysis::Inputs;
use feedzone_analysis::details::dfa::{Dfa, DfaSummary};
use feedzone_analysis::details::terrain::TerrainKeys;
use feedzone_analysis::display::{DisplayValue, duration};
use feedzone_analysis::numbers::{hours, nonzero, round};

use crate::intervals::{IntervalsDocument, Session};
use crate::plan_match::PlanKeys;

/// How many days are listed, today included.
pub const WINDOW_DAYS: i64 = 28;
const MESSAGE_DAYS: i64 = 8;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RecentActivity {
    pub id: String,
    /// The start, with its time, on the athlete's clock.
    pub date: String,
    #[serde(rename = "type")]
    pub sport: String,
    pub name: String,
    /// Moving time.
    pub duration_hours: Option<f64>,
    pub duration_formatted: Option<String>,
    pub distance_km: Option<f64>,
    pub tss: Option<f64>,
    /// Percent of threshold: 79.5, not 0.795.
    pub intensity_factor: Option<f64>,
    pub avg_power: Option<f64>,
    pub normalized_power: Option<f64>,
    pub avg_hr: Option<f64>,
    pub max_hr: Option<f64>,
    pub avg_cadence: Option<f64>,
    pub avg_speed: Option<f64>,
    pub avg_speed_unit: SpeedLabel,
    pub max_speed: Option<f64>,
    pub max_speed_unit: SpeedLabel,
    pub avg_pace: (),
    #[serde(flatten)]
    pub conditions: Conditions,
    pub work_kj: Option<f64>,
    pub calories: Option<f64>,
    /// Grams, as is `carbs_ingested`.
    pub carbs_used: Option<f64>,
    pub carbs_ingested: Option<f64>,
    pub variability_index: Option<f64>,
    /// Percent by which output for each heartbeat fell in the second half.
    pub decoupling: Option<f64>,
    pub efficiency_factor: Option<f64>,
    /// The largest fall in heart rate over a minute after a hard effort.
    pub hrrc: Option<f64>,
    pub elevation_m: Option<f64>,
    pub display: ActivityDisplay,
    /// 1 (strong) to 5 (weak).
    pub feel: Option<f64>,
    /// 1 (easiest) to 10.
    pub rpe: Option<f64>,
    pub effort_response: Option<EffortResponse>,
    pub zone_distribution: Option<ZoneSeconds>,
    /// `intervals.json` has work intervals for it.
    pub has_intervals: bool,
    /// `intervals.json` has DFA a1 for it.
    pub has_dfa: bool,
    /// It came through Strava, which hides all but its start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strava_stub: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dfa_summary: Option<DfaSummary>,
    #[serde(flatten)]
    pub measures: Measures,
    #[serde(flatten)]
    pub plan: PlanKeys,
    #[serde(flatten)]
    pub terrain: TerrainKeys,
    #[serde(flatten)]
    pub weather: WeatherKeys,
    #[serde(flatten)]
    pub remarks: Remarks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum SpeedLabel {
    Kph,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ActivityDisplay {
    pub distance: Option<DisplayValue>,
    pub elevation: Option<DisplayValue>,
    pub avg_speed: Option<DisplayValue>,
    pub max_speed: Option<DisplayValue>,
    #[serde(flatten)]
    pub measures: MeasuresDisplay,
}

/// Whether it felt easier than its intensity suggests (`positive`), as expected, or harder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EffortResponse {
    Positive,
    Neutral,
    Negative,
}

/// Seconds in each zone, under the keys `z1_time` to `z7_time`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ZoneSeconds {
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub hr_zones: IndexMap<&'static str, f64>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub power_zones: IndexMap<&'static str, f64>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Remarks {
    pub description: Option<String>,
    /// The `NOTE:` lines that open the description.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub coach_notes: Vec<String>,
    /// Messages on the activity, from anyone, for a week after it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chat_notes: Vec<String>,
    /// Present when the messages could not be read, so that newer ones may be missing.
    pub chat_notes_status: Option<Unavailable>,
}

/// Whether the activity's messages are listed with it.
pub fn shows_messages(activity: &Activity, today: NaiveDate) -> bool {
    Window::ending(today, MESSAGE_DAYS).contains(activity.date())
        && activity.id.is_some()
        && !activity.is_stub()
}

/// The activity as `latest.json` lists it, if it does.
pub fn row(inputs: &Inputs, activity: &Activity) -> Option<RecentActivity> {
    let session = Session::of(inputs, activity);
    let is_listed = activity.id.is_some() && inputs.last(WINDOW_DAYS).contains(activity.date());
    is_listed.then(|| RecentActivity::of(inputs, activity, 0, session.as_ref()))
}

/// Newest first.
pub fn recent(inputs: &Inputs, intervals: &IntervalsDocument) -> Vec<RecentActivity> {
    (inputs.athlete.activities_in(inputs.last(WINDOW_DAYS)).iter().zip(1..))
        .map(|(activity, position)| {
            let session = activity.id.as_deref().and_then(|id| intervals.session(id));
            RecentActivity::of(inputs, activity, position, session)
        })
        .collect()
}

impl RecentActivity {
    fn of(inputs: &Inputs, activity: &Activity, position: u32, session: Option<&Session>) -> Self {
        let units = inputs.units();
        let distance_km = activity.distance.map(|metres| round(metres / 1000.0, 2));
        let speeds = [activity.average_speed, activity.max_speed]
            .map(|speed| nonzero(speed).map(|speed| round(speed * 3.6, 1)));
        let dfa = session.and_then(|session| session.dfa.as_ref());
        let terrain = inputs.details.of(activity).and_then(|detail| detail.terrain.as_ref());
        let measures = Measures::of(inputs, activity);
        let shown = MeasuresDisplay::of(activity, &measures, units);
        Self {
            id: activity.id.clone().unwrap_or_else(|| format!("unknown_{position}")),
            date: activity.start.as_str().to_owned(),
            sport: activity.sport.as_deref().unwrap_or("Unknown").to_owned(),
            name: activity.name.clone().unwrap_or_default(),
            duration_hours: activity.moving_time.map(hours),
            duration_formatted: activity.moving_time.map(duration),
            distance_km,
            tss: activity.load.filter(|_| !activity.is_stub()),
            intensity_factor: activity.intensity,
            avg_power: activity.average_watts,
            normalized_power: activity.normalized_watts,
            avg_hr: nonzero(activity.average_hr),
            max_hr: nonzero(activity.max_hr),
            avg_cadence: nonzero(activity.average_cadence),
            avg_speed: speeds[0],
            avg_speed_unit: SpeedLabel::Kph,
            max_speed: speeds[1],
            max_speed_unit: SpeedLabel::Kph,
            avg_pace: (),
            conditions: Conditions::of(activity, &inputs.athlete.profile),
            work_kj: nonzero(activity.joules).map(|joules| round(joules / 1000.0, 1)),
            calories: nonzero(activity.calories),
            carbs_used: activity.carbs_used,
            carbs_ingested: activity.carbs_ingested,
            variability_index: activity.variability_index,
            decoupling: activity.decoupling,
            efficiency_factor: activity.efficiency_factor,
            hrrc: activity.hr_recovery,
            elevation_m: activity.elevation_gain,
            display: ActivityDisplay::new(
                distance_km,
                activity.elevation_gain,
                speeds,
                shown,
                units,
            ),
            feel: activity.feel,
            rpe: activity.rpe,
            effort_response: EffortResponse::of(activity),
            zone_distribution: ZoneSeconds::of(activity),
            has_intervals: session.is_some_and(Session::has_work),
            has_dfa: dfa.is_some(),
            strava_stub: activity.is_stub() && activity.is_from_strava(),
            dfa_summary: dfa.and_then(Dfa::summary),
            measures,
            plan: PlanKeys::of(inputs, activity),
            terrain: TerrainKeys::of(activity, terrain, units),
            weather: WeatherKeys::of(activity, units),
            remarks: Remarks::of(inputs, activity),
        }
    }
}

impl ActivityDisplay {
    fn new(
        km: Option<f64>,
        gain: Option<f64>,
        speeds: [Option<f64>; 2],
        measures: MeasuresDisplay,
        units: Units,
    ) -> Self {
        let [avg_speed, max_speed] =
            speeds.map(|speed| speed.map(|speed| DisplayValue::speed(speed, units)));
        Self {
            distance: km.map(|km| DisplayValue::distance(km, units)),
            elevation: gain.map(|metres| DisplayValue::elevation(metres, units)),
            avg_speed,
            max_speed,
            measures,
        }
    }
}

impl EffortResponse {
    fn of(activity: &Activity) -> Option<Self> {
        let rpe = activity.rpe.filter(|rpe| *rpe > 0.0)?;
        let (lowest, highest) = match activity.intensity? / 100.0 {
            1.05.. => (9.0, 10.0),
            0.95.. => (8.0, 9.0),
            0.85.. => (6.0, 8.0),
            0.75.. => (4.0, 6.0),
            0.65.. => (2.0, 4.0),
            _ => return None,
        };
        Some(if rpe < lowest {
            Self::Positive
        } else if rpe > highest {
            Self::Negative
        } else {
            Self::Neutral
        })
    }
}

impl ZoneSeconds {
    const KEYS: [&str; 7] =
        ["z1_time", "z2_time", "z3_time", "z4_time", "z5_time", "z6_time", "z7_time"];

    fn of(activity: &Activity) -> Option<Self> {
        let hr_seconds = activity.hr_zone_times.iter().flatten().map(|secs| secs.unwrap_or(0.0));
        let power_zones = activity.power_zone_times.iter().flatten().filter_map(|zone| {
            let id = zone.id.as_deref()?;
            let key = Self::KEYS.into_iter().find(|key| key[..2].eq_ignore_ascii_case(id))?;
            Some((key, zone.secs.unwrap_or(0.0)))
        });
        let zones = Self {
            hr_zones: Self::KEYS.into_iter().zip(hr_seconds).collect(),
            power_zones: power_zones.collect(),
        };
        (!zones.hr_zones.is_empty() || !zones.power_zones.is_empty()).then_some(zones)
    }
}

impl Remarks {
    fn of(inputs: &Inputs, activity: &Activity) -> Self {
        let description = activity.description.as_deref();
        let chat = inputs.details.of(activity).filter(|_| shows_messages(activity, inputs.today));
        let unread = chat.is_some_and(|detail| detail.messages_unavailable);
        Self {
            description: text::non_blank(description).map(str::to_owned),
            coach_notes: Description::of(description).notes,
            chat_notes: chat.map(|detail| detail.messages.clone()).unwrap_or_default(),
            chat_notes_status: unread.then_some(Unavailable::Unavailable),
        }
    }
}
