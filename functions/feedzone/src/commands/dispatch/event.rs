//! The event that started the workflow. Its text is read from a file, as data.

use feedzone_jobs::Failure;
use feedzone_jobs::command::issue::Message;
use feedzone_jobs::command::text::{self, Typed};
use feedzone_render::reports::Template;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::inputs::Inputs;
use super::issue::IssueEvent;
use crate::commands::calendar::Call;

pub(super) enum Trigger {
    Sync,
    Doctor,
    Connect(crate::arguments::data::SignIn),
    Report(Template),
    Calendar(Call),
    Command(Typed),
    /// `None` for what no person has just written.
    Message(Option<Message>),
}

impl Trigger {
    pub(super) fn of_this_run() -> Result<Self, Failure> {
        let key = match variable("GITHUB_EVENT_NAME")?.as_str() {
            "schedule" => return Ok(Self::Sync),
            "issues" | "issue_comment" => {
                return Ok(Self::Message(payload::<IssueEvent>()?.message()));
            }
            "workflow_dispatch" => "inputs",
            "repository_dispatch" => "client_payload",
            other => {
                return Err(Failure::settings(
                    format!("feedzone has nothing to do on a `{other:.40}` event"),
                    "Remove that trigger from the workflow.",
                ));
            }
        };
        let mut event = payload::<Map<String, Value>>()?;
        let inputs = Inputs(event.remove(key).unwrap_or_default());
        if let Some(sign_in) = super::connect::sign_in(&inputs, event.get("repository")) {
            return sign_in.map(Self::Connect);
        }
        if inputs.command().as_deref() == Some("doctor") {
            return Ok(Self::Doctor);
        }
        if let Some(typed) = inputs.text("command").and_then(|text| text::parse(&text)) {
            let Typed { command, confirm } = typed?;
            return Ok(Self::Command(Typed {
                command,
                confirm: confirm | inputs.switch("confirm")?,
            }));
        }
        if let Some(report) = inputs.report() {
            return Ok(Self::Report(report));
        }
        Ok(inputs.call()?.map_or(Self::Sync, Self::Calendar))
    }
}

fn variable(name: &str) -> Result<String, Failure> {
    std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(|| {
        Failure::settings(
            format!("{name} is not set"),
            "`dispatch` is for GitHub Actions. Elsewhere, run `feedzone sync`.",
        )
    })
}

fn payload<T: DeserializeOwned>() -> Result<T, Failure> {
    let path = variable("GITHUB_EVENT_PATH")?;
    let read = std::fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    read.map_err(|error| {
        Failure::settings(
            format!("The event in GITHUB_EVENT_PATH cannot be read: {error}"),
            "Start the workflow again.",
        )
    })
}
