//! The inputs of a manual or a repository dispatch. They act as the flags of the same names.

use feedzone_jobs::Failure;
use feedzone_jobs::command::Command;
use feedzone_jobs::write::Request;
use feedzone_render::reports::Template;
use serde_json::Value;

use crate::arguments::calendar::List;
use crate::commands::calendar::{Call, Kind};

const WHOLE_NUMBERS: [&str; 4] = ["ftp", "indoor_ftp", "lthr", "max_hr"];
const SWITCHES: [&str; 2] = ["chat", "recalc_hr_zones"];
/// The inputs that only a command reads, with the commands that do.
const NEED_A_COMMAND: [(&[&str], &str); 8] = [
    (&["sport", "ftp", "indoor_ftp", "lthr", "max_hr", "threshold_pace"], "set-threshold"),
    (&["message", "activity_id"], "annotate"),
    (&["redirect"], "connect SERVICE"),
    (&["oldest", "newest", "category"], "list"),
    (&["date", "time"], "move"),
    (&["event_id"], "move, delete or annotate"),
    (&["workouts"], "push or apply"),
    (&["details"], "apply, say or connect SERVICE"),
];

/// A form sends only text, where a payload can hold any JSON.
pub(super) struct Inputs(pub(super) Value);

impl Inputs {
    /// `None` asks for a sync.
    pub(super) fn call(&self) -> Result<Option<Call>, Failure> {
        let command = match self.command() {
            Some(command) if command != "sync" => command.replace("set threshold", "set-threshold"),
            given => match self.implied_command(given.is_some())? {
                Some(command) => command.to_owned(),
                None => return Ok(None),
            },
        };
        let (verb, id) = match command.split_once(' ') {
            Some((verb @ ("undo" | "discard"), id)) => (verb, Some(id.to_owned())),
            _ => (command.as_str(), None),
        };
        let (kind, request) = match verb {
            "discard" => return Ok(Some(Call::discard(id))),
            "undo" => {
                let (command, confirm) = (Ok(Command::Undo(id)), self.switch("confirm")?);
                return Ok(Some(Call::Run { kind: Kind::Batch, command, confirm }));
            }
            "list" => {
                let [oldest, newest, category] =
                    ["oldest", "newest", "category"].map(|name| self.text(name));
                return Ok(Some(Call::List(List { oldest, newest, category })));
            }
            "push" => (Kind::Push, self.workouts().and_then(Request::of_workouts_only)),
            "apply" => (Kind::Batch, self.workouts()),
            "move" => (Kind::Single, self.item("move", &["event_id", "date"], &["time"])),
            "delete" => (Kind::Single, self.item("delete", &["event_id"], &[])),
            "set-threshold" => {
                let optional =
                    [&WHOLE_NUMBERS[..], &["threshold_pace", "recalc_hr_zones"]].concat();
                (Kind::Single, self.item("set-threshold", &["sport"], &optional))
            }
            "annotate" => {
                let id =
                    if self.text("activity_id").is_some() { "activity_id" } else { "event_id" };
                (Kind::Single, self.item("annotate", &["message"], &[id, "chat"]))
            }
            other => {
                return Err(Failure::settings(
                    format!("`{other:.40}` is not a command that a workflow can ask for"),
                    "Leave `command` empty to sync, or set it to doctor, say WORDS, coach, imports, connect, disconnect, push, apply, list, move, delete, \
                     set-threshold, annotate, undo, discard, or report with pre, post, week, block, season or race after it.",
                ));
            }
        };
        let confirm = self.switch("confirm");
        let command = confirm.clone().and(request).map(Command::change);
        Ok(Some(Call::Run { kind, command, confirm: confirm == Ok(true) }))
    }

    /// In small letters and without a full stop, whatever a phone made of it.
    pub(super) fn command(&self) -> Option<String> {
        let text = self.text("command")?.to_lowercase().replace(['_', '–', '—'], "-");
        let words = text.trim_start_matches('/').trim_end_matches('.').split_whitespace();
        Some(words.collect::<Vec<_>>().join(" "))
    }

    /// `workouts` alone means `push`, as in Section 11. A sync would ignore any other input, and
    /// its success would pass for that of the change.
    fn implied_command(&self, says_sync: bool) -> Result<Option<&'static str>, Failure> {
        let given = NEED_A_COMMAND.iter().find_map(|(names, command)| {
            Some((*names.iter().find(|name| self.text(name).is_some())?, command))
        });
        match given {
            None => Ok(None),
            Some(("workouts", _)) if !says_sync => Ok(Some("push")),
            Some((name, command)) => Err(Failure::settings(
                format!(
                    "The input `{name}` is filled in, but the `command` that reads it is missing"
                ),
                format!(
                    "Nothing was done. Set `command` to {command}, or empty the other inputs to sync."
                ),
            )),
        }
    }

    /// From the command `report week`.
    pub(super) fn report(&self) -> Option<Template> {
        let named = Template::named(self.command()?.strip_prefix("report ")?.trim());
        named.filter(|report| *report != Template::Activity)
    }

    /// The short form's `details` stands for the one input that its command reads.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        let command = self.given("command").unwrap_or_default().to_lowercase();
        let words: Vec<&str> = command.trim_matches(['/', '.']).split_whitespace().collect();
        match (name, &words[..], self.given("details")) {
            ("command", ["say"], Some(details)) => Some(format!("say {details}")),
            ("redirect", ["connect", "garmin"], _) => self.given(name),
            ("workouts", ["push" | "apply"], details)
            | ("date", ["connect", "garmin"], details)
            | ("redirect", ["connect", _], details) => self.given(name).or(details),
            _ => self.given(name),
        }
    }

    /// An empty input is not given.
    fn given(&self, name: &str) -> Option<String> {
        match self.0.get(name)? {
            Value::Null => None,
            Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
            other => Some(other.to_string()),
        }
    }

    fn required(&self, name: &str) -> Result<String, Failure> {
        self.text(name).ok_or_else(|| {
            let remedy = match name {
                "workouts" => "Fill it in, or `details` in the short form, and run it again.",
                _ => "Fill it in and run it again. The workflow push-workout.yml has every input.",
            };
            Failure::run(format!("The input `{name}` is missing"), remedy)
        })
    }

    pub(super) fn switch(&self, name: &str) -> Result<bool, Failure> {
        let text = self.text(name).unwrap_or_else(|| "false".to_owned());
        text.to_lowercase().parse().map_err(|_| {
            Failure::run(format!("The input `{name}` is {text:.40}"), "Set it to true or false.")
        })
    }

    fn workouts(&self) -> Result<Request, Failure> {
        Request::read(self.required("workouts")?.as_bytes())
    }

    fn item(&self, action: &str, required: &[&str], optional: &[&str]) -> Result<Request, Failure> {
        required.iter().try_for_each(|name| self.required(name).map(drop))?;
        let mut item = serde_json::json!({"action": action});
        for name in required.iter().chain(optional) {
            let Some(text) = self.text(name) else { continue };
            item[name] = match text.parse::<f64>() {
                Ok(number) if WHOLE_NUMBERS.contains(name) && number.is_finite() => number.into(),
                _ if SWITCHES.contains(name) => self.switch(name)?.into(),
                _ if *name == "activity_id" => text.to_lowercase().into(),
                _ => text.into(),
            };
        }
        Ok(Request::of(item))
    }
}
