//! A command as one JSON object, as Lambda and HTTP take it.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Command;
use crate::write::Request;
use crate::{Failure, sync};

const FORMS: &str = r#"Send {"request": ...} with text or JSON as `feedzone apply` takes it, {"undo": true}, {"undo": "RECEIPT"} or {"coach": {"week": {"hours": 6}}}, each with "confirm": true to write; or {"approve": "PLAN"}; {"discard": "ID"} for a preview or an open write; {"say": "I have 40 minutes"}; or {"sync": true}."#;

pub struct Call {
    /// In a club, whose calendar.
    pub athlete: Option<String>,
    pub command: Command,
    pub confirm: bool,
}

#[derive(Deserialize)]
struct Envelope {
    athlete: Option<String>,
    #[serde(default)]
    confirm: bool,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Call {
    pub fn read(event: Value) -> Result<Self, Failure> {
        let Envelope { athlete, confirm, rest } =
            serde_json::from_value(event).map_err(unreadable)?;
        let mut asked = rest.into_iter().filter(|(_, value)| !value.is_null());
        let (Some((name, value)), None) = (asked.next(), asked.next()) else {
            return Err(Failure::usage("The call must ask for exactly one thing", FORMS));
        };
        let command = match (name.as_str(), value) {
            ("request", Value::String(text)) => Command::change(Request::read(text.as_bytes())?),
            ("request", items) => Command::change(Request::read(items.to_string().as_bytes())?),
            ("undo", Value::Bool(true)) => Command::Undo(None),
            ("undo", Value::String(receipt)) => Command::Undo(Some(receipt)),
            ("sync", Value::Bool(true)) => Command::Sync(sync::Request::default()),
            (name, value) => serde_json::from_value(json!({name: value})).map_err(unreadable)?,
        };
        Ok(Self { athlete, command, confirm })
    }
}

pub fn unreadable(error: serde_json::Error) -> Failure {
    Failure::usage(format!("The call cannot be read: {error}"), FORMS)
}

/// The reply to a call that was not carried out.
pub fn refusal(failure: &Failure) -> Value {
    json!({"success": false, "outcome": "not_applied", "error": failure.with_remedy()})
}
