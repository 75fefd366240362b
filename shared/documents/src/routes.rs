//! `routes.json`: the terrain of the GPX and TCX files attached to calendar events.

use chrono::NaiveDate;
use feedzone_analysis::details::forecast::RouteWeather;
use feedzone_analysis::details::route::{Route, RouteSummary, attachments};
use feedzone_analysis::{Inputs, StaleSource};
use feedzone_model::{Attachment, Event};
use schemars::JsonSchema;
use serde::Serialize;

/// The terrain of route files attached to events from 14 days ago to 90 days ahead.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RoutesDocument {
    pub generated_at: String,
    pub sync_version: &'static str,
    /// One entry for each attached file, earliest event first.
    pub events: Vec<RouteEntry>,
    /// What could not be fetched in this run. Absent when everything could.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stale_sources: Vec<StaleSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RouteEntry {
    pub event_id: Option<i64>,
    pub event_name: String,
    pub event_date: NaiveDate,
    pub category: String,
    pub attachment_id: String,
    pub filename: String,
    /// Null for a route under 100 m.
    pub terrain_summary: Option<RouteSummary>,
    /// `HH:MM`. Absent when the event has no time of day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<String>,
    /// For the next outdoor rides, with the setting `route_weather`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route_weather: Option<RouteWeather>,
}

pub fn document(inputs: &Inputs) -> RoutesDocument {
    let pending = Route::Failed("The file is not downloaded yet. The next sync tries.".to_owned());
    let entry = |(event, attachment): (&Event, &Attachment)| {
        let route = inputs.details.routes.get(&attachment.id).unwrap_or(&pending);
        let name = event.name.as_deref().filter(|name| !name.is_empty());
        RouteEntry {
            event_id: event.id,
            event_name: name.unwrap_or("Unnamed").to_owned(),
            event_date: event.date(),
            category: event.category.clone().map(String::from).unwrap_or_default(),
            attachment_id: attachment.id.clone(),
            filename: attachment.filename.clone(),
            terrain_summary: route.summary(inputs.units()),
            start_time: event.start.time_of_day().map(str::to_owned),
            route_weather: RouteWeather::of(inputs.details, inputs.units(), event, &attachment.id),
        }
    };
    RoutesDocument {
        generated_at: inputs.timestamp(),
        sync_version: feedzone_analysis::VERSION,
        events: attachments(inputs.athlete, inputs.today).map(entry).collect(),
        stale_sources: inputs.stale.to_vec(),
    }
}

#[cfg(test)]
mod tests;
