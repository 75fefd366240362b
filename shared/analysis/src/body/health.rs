//! Illness and injury that the athlete has recorded.

use chrono::NaiveDate;
use feedzone_model::text::non_blank;
use feedzone_model::{Category, DateExt, Event, Window, labels};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::{Inputs, Source};

const LOOKBACK_DAYS: i64 = 365;
const RECENT_DAYS: i64 = 14;
/// An injury rating of 3 (poor) or 4 (injured).
pub const INJURED: f64 = 3.0;
/// For how many days after an illness there is no hard training, at least and at most.
const RETURN_DAYS: (i64, i64) = (3, 7);

const NOTE: &str = "What the athlete has reported. While a marker covers today, readiness_decision \
    says 'skip', and for some days after it 'modify'. Markers are found by calendar category, never by title. end_date is \
    the last marked day, not the day of recovery, so a recent marker without a current one means \
    that recovery is unknown. When clarification is required, ask how severe it is or how recovery \
    is going before you recommend the full plan. \
    With source_status 'partial', marker_active and recent_marker are left out because they \
    could not be established, and empty lists prove nothing. A marker that began before the \
    lookback cannot be seen.";

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HealthContext {
    pub source_status: SourceStatus,
    /// A marker covers today. Absent when the status is `partial`.
    pub marker_active: Option<bool>,
    /// None covers today, but one ended lately. Absent when the status is `partial`.
    pub recent_marker: Option<bool>,
    /// Ask the athlete how they are before advising full training.
    pub clarification_required: bool,
    pub lookback_days: i64,
    pub recent_window_days: i64,
    pub current: Vec<Marker>,
    pub recent: Vec<Marker>,
    pub upcoming: Vec<Marker>,
    pub wellness_injury: Option<WellnessInjury>,
    pub note: &'static str,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Marker {
    #[serialize_always]
    pub event_id: Option<i64>,
    pub category: MarkerCategory,
    pub start_date: NaiveDate,
    /// The last marked day, which need not be the day of recovery.
    pub end_date: NaiveDate,
    pub marker_active_today: bool,
    pub source: MarkerSource,
    /// Absent when blank, like `description`. In a shared copy both are null.
    pub name: Option<Option<String>>,
    pub description: Option<Option<String>>,
    pub days_since_end: Option<i64>,
}

/// The newest injury rating of the last seven days, if it is 2 or worse.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WellnessInjury {
    /// 2 niggle, 3 poor, 4 injured.
    pub value: f64,
    pub date: NaiveDate,
    pub freshness: Freshness,
    /// Where the other days' ratings are.
    pub series: &'static str,
    pub days_old: i64,
}

labels!(
    /// `partial` when the calendar could not be fetched.
    SourceStatus { Ok = "ok", Partial = "partial" }
);
labels!(MarkerCategory { Injured = "INJURED", Sick = "SICK" });
labels!(
    /// `coach` is an illness that the athlete gave to `feedzone coach adjust ill`.
    MarkerSource { Calendar = "calendar", Coach = "coach" }
);
labels!(Freshness { Current = "current", Stale = "stale" });

/// The newest rating of the seven days up to the date, and its day. A day without one clears nothing.
fn injury_rating(inputs: &Inputs, date: NaiveDate) -> Option<(NaiveDate, f64)> {
    let mut records = inputs.athlete.wellness_in(Window::ending(date, 7)).iter().rev();
    records.find_map(|record| Some((record.date, record.injury?)))
}

/// Ill or injured, by the calendar, the last rating or what the athlete told the coach.
pub fn is_unwell(inputs: &Inputs, date: NaiveDate) -> bool {
    let mut marks = inputs.athlete.health_events_in(Window::ending(date, LOOKBACK_DAYS + 1));
    inputs.self_report.ill.contains(&date)
        || (date <= inputs.today
            && injury_rating(inputs, date).is_some_and(|(_, it)| it >= INJURED))
        || marks.any(|event| event.last_day() >= date)
}

/// Unwell by an injury alone.
pub fn is_injured(inputs: &Inputs, date: NaiveDate) -> bool {
    let mut marks = inputs.athlete.health_events_in(Window::ending(date, LOOKBACK_DAYS + 1));
    let is_ill = |event: &Event| event.category == Some(Category::Sick) && event.last_day() >= date;
    is_unwell(inputs, date) && !inputs.self_report.ill.contains(&date) && !marks.any(is_ill)
}

/// Unwell, or just back from it: for as many days as it lasted, within bounds.
pub fn is_returning(inputs: &Inputs, date: NaiveDate) -> bool {
    let (least, most) = RETURN_DAYS;
    let was_unwell = |ago: &i64| is_unwell(inputs, date.plus(-ago));
    (0..=most).find(was_unwell).is_some_and(|since| {
        since <= least || (since..since + most).take_while(was_unwell).count() as i64 >= since
    })
}

impl HealthContext {
    pub fn of(inputs: &Inputs) -> Self {
        let today = inputs.today;
        let complete = !inputs.is_stale(Source::Events);
        let oldest = if complete { today.plus(-LOOKBACK_DAYS) } else { NaiveDate::MIN };
        let events = inputs.athlete.events_in(Window::new(oldest, today.plus(90)));
        let ill: Vec<NaiveDate> = inputs.self_report.ill.iter().copied().collect();
        let spells = ill.chunk_by(|day, next| day.plus(1) == *next);
        let told =
            spells.filter_map(|days| Marker::told(Window::new(days[0], *days.last()?), today));
        let mut markers: Vec<_> =
            events.iter().filter_map(|event| Marker::of(event, inputs)).chain(told).collect();
        markers.sort_by_cached_key(|marker| {
            let id = marker.event_id.map(|id| id.to_string());
            (marker.start_date, marker.category, id.is_none(), id)
        });
        let (current, others): (Vec<_>, Vec<_>) =
            markers.into_iter().partition(|marker| marker.marker_active_today);
        let (upcoming, recent): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|marker| marker.start_date > today);

        let wellness_injury = WellnessInjury::of(inputs);
        let hurt_today = wellness_injury
            .as_ref()
            .is_some_and(|injury| injury.days_old == 0 && injury.value >= INJURED);
        Self {
            source_status: if complete { SourceStatus::Ok } else { SourceStatus::Partial },
            marker_active: complete.then_some(!current.is_empty()),
            recent_marker: complete.then_some(current.is_empty() && !recent.is_empty()),
            clarification_required: !complete
                || !current.is_empty()
                || !recent.is_empty()
                || hurt_today,
            lookback_days: if complete { LOOKBACK_DAYS } else { RECENT_DAYS },
            recent_window_days: RECENT_DAYS,
            current,
            recent,
            upcoming,
            wellness_injury,
            note: NOTE,
        }
    }
}

impl Marker {
    /// `None` for other events, and for a marker that ended long ago.
    fn of(event: &Event, inputs: &Inputs) -> Option<Self> {
        let private = |text: &Option<String>| {
            let text = non_blank(text.as_deref()).map(str::to_owned);
            (text.is_some() || inputs.athlete.is_redacted()).then_some(text)
        };
        let category = match event.category {
            Some(Category::Injured) => MarkerCategory::Injured,
            Some(Category::Sick) => MarkerCategory::Sick,
            _ => return None,
        };
        Some(Self {
            event_id: event.id,
            category,
            source: MarkerSource::Calendar,
            name: private(&event.name),
            description: private(&event.description),
            ..Self::told(Window::new(event.date(), event.last_day()), inputs.today)?
        })
    }

    fn told(marked: Window, today: NaiveDate) -> Option<Self> {
        let days_since_end = today.days_since(marked.last);
        (days_since_end <= RECENT_DAYS).then(|| Self {
            event_id: None,
            category: MarkerCategory::Sick,
            start_date: marked.first,
            end_date: marked.last,
            marker_active_today: marked.contains(today),
            source: MarkerSource::Coach,
            name: None,
            description: None,
            days_since_end: (days_since_end > 0).then_some(days_since_end),
        })
    }
}

impl WellnessInjury {
    fn of(inputs: &Inputs) -> Option<Self> {
        let (date, value) = injury_rating(inputs, inputs.today)?;
        (value >= 2.0).then(|| Self {
            value,
            date,
            freshness: if date == inputs.today { Freshness::Current } else { Freshness::Stale },
            series: "wellness_data[].injury / history.json daily_90d[].injury",
            days_old: inputs.today.days_since(date),
        })
    }
}
