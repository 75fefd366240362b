//! The event that started the workflow. Its text is read from a file, as data.

use feedzone_jobs::Failure;
use serde_json::Value;

pub(super) enum Trigger {
    Sync,
    Command(String),
}

impl Trigger {
    pub(super) fn of_this_run() -> Result<Self, Failure> {
        let fields = match variable("GITHUB_EVENT_NAME")?.as_str() {
            "schedule" => return Ok(Self::Sync),
            "workflow_dispatch" => payload()?["inputs"].take(),
            "repository_dispatch" => payload()?["client_payload"].take(),
            other => {
                return Err(Failure::settings(
                    format!("feedzone has nothing to do on a `{other:.40}` event"),
                    "Remove that trigger from the workflow.",
                ));
            }
        };
        let given = |name: &str| match &fields[name] {
            Value::Null => None,
            Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
            other => Some(other.to_string()),
        };
        let command = given("command").or_else(|| given("workouts").map(|_| "push".to_owned()));
        Ok(command.filter(|name| name != "sync").map_or(Self::Sync, Self::Command))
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

fn payload() -> Result<Value, Failure> {
    let path = variable("GITHUB_EVENT_PATH")?;
    let read = std::fs::read(&path)
        .and_then(|bytes| Ok(serde_json::from_slice::<serde_json::Map<_, _>>(&bytes)?));
    read.map(Value::Object).map_err(|error| {
        Failure::settings(
            format!("The event in GITHUB_EVENT_PATH cannot be read: {error}"),
            "Start the workflow again.",
        )
    })
}
