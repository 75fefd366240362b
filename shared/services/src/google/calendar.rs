//! Google Calendar, version 3.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::{DateTime, NaiveDate, Utc};
use feedzone_http::Endpoint;
use feedzone_http::http::Method;
use feedzone_model::{Busy, Timezone, Window};
use serde::Deserialize;
use serde_json::{Value, json};

use super::html;
use crate::ServiceError;
use crate::api::{Api, Call, ENDLESS, MOST_PAGES, Result};
use crate::external_calendar::{
    self, Appointment, ExternalCalendar, Handle, IdempotencyKeys, Span,
};

const TAG: &str = "feedzone";

pub struct GoogleCalendar<'a> {
    pub api: Api<'a>,
    pub timezone: Timezone,
}

#[async_trait]
impl ExternalCalendar for GoogleCalendar<'_> {
    async fn own_calendar(&self, known: Option<&str>) -> Result<String> {
        #[derive(Deserialize)]
        struct Made {
            id: String,
        }
        if let Some(id) = known {
            match self.api.send(Call::get(self.at(&["calendars", id], &[]))).await {
                Err(error) if error.is_gone() => {}
                found => return found.map(|_| id.to_owned()),
            }
        }
        let call = Call::new(Method::POST, self.at(&["calendars"], &[]));
        Ok(self.api.read::<Made>(call.json(&json!({"summary": external_calendar::NAME}))).await?.id)
    }

    async fn list(&self, calendar: &str, window: Window) -> Result<Vec<(Handle, Appointment)>> {
        let [from, to] = external_calendar::bounds(window);
        let (mut rows, mut token) = (Vec::<EventRow>::new(), None::<String>);
        for _ in 0..MOST_PAGES {
            let mut query = vec![("timeMin", from.as_str()), ("timeMax", to.as_str())];
            query.extend([("singleEvents", "true"), ("maxResults", "2500")]);
            query.extend(token.as_deref().map(|token| ("pageToken", token)));
            let address = self.at(&["calendars", calendar, "events"], &query);
            let page: Page = self.api.read(Call::get(address)).await?;
            // A page may be empty and yet not the last.
            rows.extend(crate::readable(page.items, "Google Calendar event"));
            token = page.next_page_token;
            if token.is_none() {
                return Ok(rows.into_iter().filter_map(|row| row.ours(&self.timezone)).collect());
            }
        }
        Err(ENDLESS)
    }

    async fn create(
        &self,
        calendar: &str,
        keys: &IdempotencyKeys,
        new: &Appointment,
    ) -> Result<()> {
        let mut body = self.body(new);
        (body["status"], body["transparency"]) = (json!("confirmed"), json!("transparent"));
        if self.insert(calendar, &keys.stable, body.clone()).await? {
            return Ok(());
        }
        // A deleted event keeps its id. It can be brought back, but only for a time.
        let address = self.at(&["calendars", calendar, "events", &keys.stable], &[]);
        match self.api.send(Call::new(Method::PATCH, address).json(&body)).await {
            Err(error) if error.is_gone() || error.code() == "forbidden" => {
                self.insert(calendar, &keys.per_write, body).await.map(drop)
            }
            sent => sent.map(drop),
        }
    }

    async fn rewrite(&self, calendar: &str, handle: &Handle, new: &Appointment) -> Result<()> {
        let call = self.on(Method::PATCH, calendar, handle).json(&self.body(new));
        self.api.send(call).await.map(drop)
    }

    async fn remove(&self, calendar: &str, handle: &Handle) -> Result<()> {
        self.api.send(self.on(Method::DELETE, calendar, handle)).await.map(drop)
    }

    async fn busy(&self, window: Window) -> Result<Vec<Busy>> {
        let [from, to] = external_calendar::bounds(window);
        let body = json!({"timeMin": from, "timeMax": to, "items": [{"id": "primary"}]});
        let call = Call::new(Method::POST, self.at(&["freeBusy"], &[])).json(&body).harmless();
        let reply: FreeBusy = self.api.read(call).await?;
        // A calendar that could not be read comes with `errors`, and as free all day.
        let calendar = reply.calendars.into_values().next().filter(|it| it.errors.is_empty());
        let periods = calendar.ok_or(ServiceError::Shape("a list of busy times"))?.busy;
        let local = |period: Period| Span::between(period.start, period.end, &self.timezone).busy();
        Ok(periods.into_iter().map(local).collect())
    }
}

impl GoogleCalendar<'_> {
    fn at(&self, segments: &[&str], query: &[(&str, &str)]) -> Endpoint {
        self.api.base.at(&["calendar", "v3"], &[]).at(segments, query)
    }

    /// `false` if the id is taken.
    async fn insert(&self, calendar: &str, id: &str, mut body: Value) -> Result<bool> {
        body["id"] = json!(id);
        let call = Call::new(Method::POST, self.at(&["calendars", calendar, "events"], &[]));
        match self.api.send(call.json(&body)).await {
            Err(error) if error.status() == Some(409) => Ok(false),
            sent => sent.map(|_| true),
        }
    }

    /// Refused if the event has changed since it was listed.
    fn on(&self, method: Method, calendar: &str, handle: &Handle) -> Call {
        let call = Call::new(method, self.at(&["calendars", calendar, "events", &handle.id], &[]));
        handle.version.iter().fold(call, |call, version| call.header("if-match", version))
    }

    /// A patch merges, so the unused kind of time is sent as null.
    fn body(&self, appointment: &Appointment) -> Value {
        let zone = self.timezone.name();
        let [start, end] = match appointment.span {
            Span::Days(first, end) => {
                [first, end].map(|day| json!({"date": day, "dateTime": null, "timeZone": null}))
            }
            Span::Times(start, end) => [start, end].map(
                |time| json!({"date": null, "dateTime": external_calendar::local_text(time), "timeZone": zone}),
            ),
        };
        json!({
            "summary": appointment.title,
            "description": html::escaped(&appointment.text),
            "start": start,
            "end": end,
            "extendedProperties": {"private": {TAG: appointment.tag}},
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    items: Option<Vec<Value>>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EventRow {
    id: String,
    etag: Option<String>,
    status: Option<String>,
    summary: Option<String>,
    description: Option<String>,
    start: Option<Moment>,
    end: Option<Moment>,
    extended_properties: Option<Properties>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Moment {
    date: Option<NaiveDate>,
    date_time: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
struct Properties {
    private: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct FreeBusy {
    calendars: BTreeMap<String, Availability>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Availability {
    busy: Vec<Period>,
    errors: Vec<Value>,
}

#[derive(Deserialize)]
struct Period {
    start: DateTime<Utc>,
    end: DateTime<Utc>,
}

impl EventRow {
    fn ours(self, timezone: &Timezone) -> Option<(Handle, Appointment)> {
        let tag = self.extended_properties?.private?.remove(TAG)?;
        let (start, end) = (self.start?, self.end?);
        let span = match start.date.zip(end.date) {
            Some((first, end)) => Span::Days(first, end),
            None => Span::between(start.date_time?, end.date_time?, timezone),
        };
        let text = html::plain(&self.description.unwrap_or_default());
        let appointment = Appointment { span, title: self.summary.unwrap_or_default(), text, tag };
        (self.status.as_deref() != Some("cancelled"))
            .then_some((Handle { id: self.id, version: self.etag }, appointment))
    }
}
