//! The calendars of Microsoft Graph, version 1.0.

use async_trait::async_trait;
use chrono::NaiveDateTime;
use feedzone_http::Endpoint;
use feedzone_http::http::Method;
use feedzone_model::{Busy, Timezone, Window};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::ServiceError;
use crate::api::{Api, Call, ENDLESS, MOST_PAGES, Result};
use crate::external_calendar::{
    self, Appointment, ExternalCalendar, Handle, IdempotencyKeys, Span,
};

/// The extended property that holds the tag. The GUID is feedzone's own.
const TAG: &str = "String {6f1d3c52-8b7e-4a09-9c41-2e5a7d90b3f6} Name feedzone";
/// Without a time zone among these, times come in UTC.
const PREFERENCES: &str = r#"outlook.body-content-type="text", IdType="ImmutableId""#;
const UTC: &str = "UTC";

pub struct OutlookCalendar<'a> {
    pub api: Api<'a>,
    pub timezone: Timezone,
}

#[async_trait]
impl ExternalCalendar for OutlookCalendar<'_> {
    async fn own_calendar(&self, known: Option<&str>) -> Result<String> {
        let all: Vec<CalendarRow> =
            self.all(self.at(&["calendars"], &[("$select", "id,name"), ("$top", "100")])).await?;
        let found = (all.iter().find(|row| Some(row.id.as_str()) == known)).or_else(|| {
            all.iter().find(|row| row.name.as_deref() == Some(external_calendar::NAME))
        });
        if let Some(row) = found {
            return Ok(row.id.clone());
        }
        let make = call(Method::POST, self.at(&["calendars"], &[]));
        Ok(self
            .api
            .read::<CalendarRow>(make.json(&json!({"name": external_calendar::NAME})))
            .await?
            .id)
    }

    async fn list(&self, calendar: &str, window: Window) -> Result<Vec<(Handle, Appointment)>> {
        let tag = format!("singleValueExtendedProperties($filter=id eq '{TAG}')");
        let wanted =
            [("$select", "subject,body,start,end,isAllDay,isCancelled"), ("$expand", &tag)];
        let rows = self.view(&["calendars", calendar, "calendarView"], window, &wanted).await?;
        Ok(rows.into_iter().filter_map(|row| row.ours(&self.timezone)).collect())
    }

    async fn create(
        &self,
        calendar: &str,
        keys: &IdempotencyKeys,
        new: &Appointment,
    ) -> Result<()> {
        let mut body = self.body(new);
        // Graph remembers it after the event is deleted, so a later write needs another.
        body["transactionId"] = json!(keys.per_write);
        (body["showAs"], body["isReminderOn"]) = (json!("free"), json!(false));
        match self.write(Method::POST, &["calendars", calendar, "events"], body).await {
            Err(error) if error.code() != "ErrorDuplicateTransactionId" => Err(error),
            _ => Ok(()),
        }
    }

    async fn rewrite(&self, _: &str, handle: &Handle, new: &Appointment) -> Result<()> {
        self.write(Method::PATCH, &["events", &handle.id], self.body(new)).await
    }

    async fn remove(&self, _: &str, handle: &Handle) -> Result<()> {
        self.api.send(call(Method::DELETE, self.at(&["events", &handle.id], &[]))).await.map(drop)
    }

    /// No title or text is asked for.
    async fn busy(&self, window: Window) -> Result<Vec<Busy>> {
        let wanted = [("$select", "start,end,isAllDay,isCancelled,showAs")];
        let rows = self.view(&["calendarView"], window, &wanted).await?;
        let busy = rows.iter().filter(|row| matches!(row.show_as.as_deref(), Some("busy" | "oof")));
        Ok(busy.map(|row| row.span(&self.timezone).busy()).collect())
    }
}

fn call(method: Method, address: Endpoint) -> Call {
    Call::new(method, address).header("prefer", PREFERENCES)
}

impl OutlookCalendar<'_> {
    fn at(&self, segments: &[&str], query: &[(&str, &str)]) -> Endpoint {
        self.api.base.at(&["v1.0", "me"], &[]).at(segments, query)
    }

    async fn view(
        &self,
        path: &[&str],
        window: Window,
        wanted: &[(&str, &str)],
    ) -> Result<Vec<EventRow>> {
        let [from, to] = external_calendar::bounds(window);
        let range = [("startDateTime", from.as_str()), ("endDateTime", &to), ("$top", "200")];
        let mut rows: Vec<EventRow> = self.all(self.at(path, &range).at(&[], wanted)).await?;
        rows.retain(|row| row.is_cancelled != Some(true));
        Ok(rows)
    }

    async fn all<T: DeserializeOwned>(&self, mut address: Endpoint) -> Result<Vec<T>> {
        let home = self.api.base.at(&["v1.0", ""], &[]);
        let mut rows = Vec::new();
        for _ in 0..MOST_PAGES {
            let page: Page = self.api.read(call(Method::GET, address)).await?;
            rows.extend(crate::readable(Some(page.value), "record from Outlook"));
            let Some(link) = page.next_link else { return Ok(rows) };
            // The token goes with it, so the link must not lead elsewhere.
            address = (Endpoint::parse(&link).ok())
                .filter(|next| next.as_str().starts_with(home.as_str()))
                .ok_or(ServiceError::Shape("a list that goes on at Microsoft Graph"))?;
        }
        Err(ENDLESS)
    }

    /// Graph knows only some of the world's zones. A whole day is the same day in UTC.
    async fn write(&self, method: Method, path: &[&str], mut body: Value) -> Result<()> {
        let request = |body: &Value| call(method.clone(), self.at(path, &[])).json(body);
        match self.api.send(request(&body)).await {
            Err(error) if error.code() == "TimeZoneNotSupportedException" => {
                (body["start"]["timeZone"], body["end"]["timeZone"]) = (json!(UTC), json!(UTC));
                self.api.send(request(&body)).await.map(drop)
            }
            sent => sent.map(drop),
        }
    }

    fn body(&self, appointment: &Appointment) -> Value {
        let (start, end) = appointment.span.ends();
        let at = |time| {
            let (time, zone) = match appointment.span {
                Span::Days(..) => (time, self.timezone.name()),
                Span::Times(..) => (self.timezone.instant(time).naive_utc(), UTC),
            };
            json!({"dateTime": external_calendar::local_text(time), "timeZone": zone})
        };
        json!({
            "subject": appointment.title,
            "body": {"contentType": "text", "content": appointment.text},
            "isAllDay": matches!(appointment.span, Span::Days(..)),
            "start": at(start),
            "end": at(end),
            "singleValueExtendedProperties": [{"id": TAG, "value": appointment.tag}],
        })
    }
}

#[derive(Deserialize)]
struct Page {
    value: Vec<Value>,
    #[serde(rename = "@odata.nextLink")]
    next_link: Option<String>,
}

#[derive(Deserialize)]
struct CalendarRow {
    id: String,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EventRow {
    id: String,
    subject: Option<String>,
    body: Option<Body>,
    start: Moment,
    end: Moment,
    is_all_day: Option<bool>,
    is_cancelled: Option<bool>,
    show_as: Option<String>,
    single_value_extended_properties: Option<Vec<Property>>,
}

#[derive(Deserialize)]
struct Body {
    content: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Moment {
    date_time: NaiveDateTime,
}

#[derive(Deserialize)]
struct Property {
    id: String,
    value: String,
}

impl EventRow {
    /// A whole day runs from midnight to midnight in whatever zone it is read.
    fn span(&self, timezone: &Timezone) -> Span {
        let (start, end) = (self.start.date_time, self.end.date_time);
        if self.is_all_day == Some(true) {
            Span::Days(start.date(), end.date())
        } else {
            Span::between(start.and_utc(), end.and_utc(), timezone)
        }
    }

    fn ours(self, timezone: &Timezone) -> Option<(Handle, Appointment)> {
        let span = self.span(timezone);
        let mut properties = self.single_value_extended_properties?.into_iter();
        let tag = properties.find(|property| property.id.eq_ignore_ascii_case(TAG))?.value;
        let text = self.body.and_then(|body| body.content).unwrap_or_default();
        let appointment = Appointment { span, title: self.subject.unwrap_or_default(), text, tag };
        Some((Handle { id: self.id, version: None }, appointment))
    }
}
