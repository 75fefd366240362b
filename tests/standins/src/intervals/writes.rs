//! The write routes. As on the service, a null changes nothing and any workout text is accepted.
//!
//! Two things are stricter than the service is known to be, so that nothing comes to rely on them:
//! `upsert` matches no entry, and a pool's timed rest without `intensity=rest` is refused.

use chrono::{Days, NaiveDate};
use feedzone_demo::{Account, Answer};
use serde_json::{Value, json};

/// `drop_steps` stores a workout's text without reading it.
pub(super) fn answer(
    account: &mut Account,
    (method, path, query): (&str, &str, &str),
    body: &[u8],
    drop_steps: bool,
) -> Answer {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let parts: Vec<&str> = path.split('/').skip(3).collect();
    let find = |records: &[Value], id: Value| records.iter().position(|each| each["id"] == id);
    let event = |id: &str| find(&account.events, id.parse::<i64>().ok()?.into());
    if body
        .as_array()
        .map_or(std::slice::from_ref(&body), Vec::as_slice)
        .iter()
        .any(has_unmarked_rest)
    {
        return Answer::error(422, "A timed rest in a pool would reach a watch as a distance");
    }
    let written = match (method, parts.as_slice()) {
        ("POST", ["athlete", _, "events", "bulk"]) => {
            let bodies = body.as_array().into_iter().flatten();
            Some(bodies.map(|each| create(account, each, drop_steps)).collect())
        }
        ("PUT", ["athlete", _, "events", id]) => {
            event(id).map(|at| edit_event(&mut account.events[at], &body, drop_steps))
        }
        ("DELETE", ["athlete", _, "events", id]) => event(id).map(|at| account.events.remove(at)),
        ("PUT", ["athlete", _, "sport-settings", sport]) => {
            set_thresholds(account, sport, &body, query == "recalcHrZones=true")
        }
        ("PUT", ["athlete", _, "wellness", date]) => {
            let at = find(&account.wellness, json!(date)).unwrap_or_else(|| {
                account.wellness.push(json!({"id": date}));
                account.wellness.len() - 1
            });
            Some(merge(&mut account.wellness[at], &body))
        }
        ("PUT", ["activity", id]) => {
            find(&account.activities, json!(id)).map(|at| merge(&mut account.activities[at], &body))
        }
        ("POST", ["activity", id, "messages"]) => {
            find(&account.activities, json!(id)).map(|at| post(account, at, id, &body))
        }
        _ => return Answer::error(405, "Method Not Allowed"),
    };
    super::workouts::read_all(account);
    written.map_or_else(|| Answer::error(404, "Not Found"), |record| Answer::json(&record))
}

/// -1 clears a number.
fn merge(record: &mut Value, changes: &Value) -> Value {
    for (key, value) in changes.as_object().into_iter().flatten().filter(|(_, new)| !new.is_null())
    {
        record[key] = if *value == -1 { Value::Null } else { value.clone() };
    }
    record.clone()
}

/// No id is given out twice.
fn next_id(account: &mut Account) -> i64 {
    let last = account.other.entry("last_id".into()).or_insert(json!(5_000_000_000_i64));
    let next = last.as_i64().unwrap_or_default() + 1;
    *last = next.into();
    next
}

fn create(account: &mut Account, body: &Value, drop_steps: bool) -> Value {
    let mut event = json!({"id": next_id(account)});
    account.events.push(edit_event(&mut event, body, drop_steps));
    event
}

/// A swim's step that is only a number of seconds, or is called a rest.
fn has_unmarked_rest(event: &Value) -> bool {
    let is_rest = |step: &str| {
        let is_seconds = step.trim().strip_suffix('s').is_some_and(|it| it.parse::<u32>().is_ok());
        is_seconds || step.to_lowercase().trim().starts_with("rest ")
    };
    let lines = event["description"].as_str().unwrap_or_default().lines();
    let mut steps = lines.filter_map(|line| line.trim_start().strip_prefix('-'));
    event["type"] == "Swim" && steps.any(|step| is_rest(step) && !step.contains("intensity=rest"))
}

fn edit_event(event: &mut Value, body: &Value, drop_steps: bool) -> Value {
    let day = body["start_date_local"].as_str().and_then(|start| start.get(..10)?.parse().ok());
    if let Some(next) = day.map(|day: NaiveDate| day + Days::new(1)) {
        event["end_date_local"] = json!(format!("{next}T00:00:00"));
    }
    merge(event, body);
    if let Some(text) = body["description"].as_str().filter(|_| event["category"] == "WORKOUT") {
        let seconds: Vec<u32> = text.lines().filter(|_| !drop_steps).filter_map(step).collect();
        let steps: Vec<Value> = seconds.iter().map(|each| json!({"duration": each})).collect();
        event["workout_doc"] = json!({"steps": steps});
        let total: u32 = seconds.iter().sum();
        if total > 0 {
            merge(event, &json!({"moving_time": total, "icu_training_load": total / 72}));
        }
    }
    event.clone()
}

/// The seconds of a step that is given in minutes. Any other length counts as five of them.
fn step(line: &str) -> Option<u32> {
    let mut words = line.trim_start().strip_prefix('-')?.split_whitespace();
    let length = words.find(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))?;
    Some(length.strip_suffix('m').and_then(|minutes| minutes.parse().ok()).unwrap_or(5) * 60)
}

fn set_thresholds(account: &mut Account, sport: &str, body: &Value, zones: bool) -> Option<Value> {
    let covers = |group: &&mut Value| {
        group["types"].as_array().is_some_and(|all| all.contains(&json!(sport)))
    };
    let group = account.athlete["sportSettings"].as_array_mut()?.iter_mut().find(covers)?;
    let lthr = merge(group, body)["lthr"].as_i64();
    if let Some(lthr) = lthr.filter(|_| zones) {
        group["hr_zones"] = json!([lthr - 30, lthr - 15, lthr, lthr + 20]);
    }
    Some(group.clone())
}

/// The newest message is listed first.
fn post(account: &mut Account, at: usize, id: &str, body: &Value) -> Value {
    let message = json!({"id": next_id(account), "content": body["content"]});
    account.activities[at]["icu_chat_id"] = json!(1);
    let chat = account.messages.entry(id.to_owned()).or_insert(json!([]));
    chat.as_array_mut().into_iter().for_each(|all| all.insert(0, message.clone()));
    message
}
