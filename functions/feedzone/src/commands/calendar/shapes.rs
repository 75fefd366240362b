//! The keys that each command's result has in Section 11, which agents' scripts read.

use chrono::NaiveDate;
use feedzone_jobs::Failure;
use feedzone_jobs::write::{Change, Pick, Plan, Report, Subject};
use feedzone_model::{Entry, Record};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Kind;

pub(super) const PREVIEW_NOTE: &str = "This is a preview. Add --confirm to carry it out.";

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    id: i64,
    name: Option<&'a str>,
    date: NaiveDate,
    #[serde(rename = "type")]
    sport: Option<&'a str>,
    category: Option<&'a str>,
    duration_minutes: Option<f64>,
    tss: Option<f64>,
}

impl<'a> Summary<'a> {
    pub(super) fn of(Entry { id, fields, .. }: &'a Entry) -> Self {
        let seconds = fields.moving_time.filter(|seconds| *seconds != 0.0);
        Self {
            id: *id,
            name: fields.name.as_deref(),
            date: fields.date(),
            sport: fields.sport.as_deref(),
            category: Some(fields.category.as_str()).filter(|name| !name.is_empty()),
            duration_minutes: seconds.map(|seconds| (seconds / 60.0).floor()),
            tss: fields.load,
        }
    }

    pub(super) fn line(&self) -> String {
        let name = self.name.unwrap_or_default().replace(char::is_control, " ");
        format!("{}  {}  {name}", self.id, self.date)
    }
}

pub(super) fn preview(kind: Kind, items: &[Value], plan: &Plan) -> Result<Value, Failure> {
    let note = if plan.operations.is_empty() { "Nothing to change." } else { PREVIEW_NOTE };
    match (kind, plan.subjects.first()) {
        (Kind::Push, _) => {
            let summary: Vec<Value> = items.iter().map(as_given).collect();
            Ok(json!({"count": summary.len(), "summary": summary, "message": note}))
        }
        (Kind::Single, Some(subject)) => single_preview(subject, note),
        _ => Ok(json!({"plan": plan.id, "count": plan.operations.len(), "message": note})),
    }
}

fn as_given(workout: &Value) -> Value {
    let mut summary: Value = ["name", "date", "type", "duration_minutes", "tss"]
        .into_iter()
        .map(|key| (key, workout[key].clone()))
        .collect();
    summary["type"] = workout["type"].as_str().unwrap_or("Ride").into();
    if workout["time"].is_string() {
        summary["time"] = workout["time"].clone();
    }
    summary
}

fn single_preview(subject: &Subject, note: &str) -> Result<Value, Failure> {
    Ok(match (&subject.change, subject.found.entry().map(Summary::of)) {
        (Change::Move { to, .. }, Some(Summary { id, name, date, .. })) => {
            json!({"event_id": id, "name": name, "from_date": date, "to_date": to, "message": note})
        }
        (Change::Delete(_), Some(Summary { id, name, date, sport, .. })) => {
            json!({"event_id": id, "name": name, "date": date, "type": sport, "message": note})
        }
        (Change::AnnotateEntry { message, .. }, Some(Summary { id, name, date, .. })) => json!({
            "target": "event", "event_id": id, "name": name, "date": date, "message": message, "note": note,
        }),
        (Change::AnnotateActivity { id, message, chat }, _) => {
            let activity = subject.activity.clone().unwrap_or_default();
            json!({
                "target": activity_target(*chat), "activity_id": id, "message": message, "note": note,
                "name": activity.name, "date": activity.date,
            })
        }
        (Change::Set { record: Record::Thresholds { sport, .. }, .. }, _) => {
            let changes = thresholds(subject, |from, to| json!({"from": from, "to": to}));
            json!({"sport": sport, "changes": changes, "message": note})
        }
        _ => {
            return Err(Failure::run(
                "There is no such event on the calendar (404: not found)",
                "`feedzone list` shows the ids.",
            ));
        }
    })
}

pub(super) fn result(kind: Kind, report: &Report) -> Value {
    let subjects = &report.plan.subjects;
    match (kind, subjects.first()) {
        (Kind::Push, _) => {
            let entries = subjects.iter().filter_map(|subject| subject.found.entry());
            let events: Vec<_> = entries.map(Summary::of).collect();
            json!({"count": events.len(), "events": events})
        }
        (Kind::Single, Some(subject)) => single_result(subject),
        _ => json!({"count": report.done.len(), "done": report.done, "not_done": report.not_done}),
    }
}

fn single_result(subject: &Subject) -> Value {
    match &subject.change {
        Change::Delete(Pick::Id { id, .. }) => json!({"deleted": id}),
        Change::AnnotateActivity { id, message, chat } => {
            json!({"target": activity_target(*chat), "activity_id": id, "message": message})
        }
        Change::Set { record: Record::Thresholds { sport, .. }, .. } => {
            json!({"sport": sport, "updated": thresholds(subject, |held, _| held)})
        }
        _ => json!({"event": subject.found.entry().map(Summary::of)}),
    }
}

fn activity_target(chat: bool) -> &'static str {
    if chat { "activity_chat" } else { "activity_description" }
}

/// For each field that was given, what `show` makes of the value found and the value wanted.
fn thresholds(subject: &Subject, show: impl Fn(Value, Value) -> Value) -> Map<String, Value> {
    let Change::Set { values, .. } = &subject.change else { return Map::new() };
    let found = json!(subject.found.values());
    let Value::Object(wanted) = json!(values) else { return Map::new() };
    let shown = |(key, value): (String, Value)| (key.clone(), show(found[&key].clone(), value));
    wanted.into_iter().map(shown).collect()
}
