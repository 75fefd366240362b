//! Checks each item, and says which change it asks for.

use chrono::{NaiveDate, NaiveTime, Weekday};
use feedzone_model::{DateExt, Fields, Profile, Record, Values, Window, format};
use serde_json::Value;

use super::item::{Checked, Item, required};
use super::{Request, push, values};
use crate::sources::calendars::edit::Edit;
use crate::{Failure, Problem};

const ACTIONS: &str = "push, move, delete, replace_week, annotate, set_threshold, wellness";
/// More than this is rather a wrong year than a block to plan anew.
const MOST_REPLACED_DAYS: i64 = 92;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Push {
        fields: Box<Fields>,
        needs_steps: bool,
    },
    Move {
        pick: Pick,
        to: NaiveDate,
        time: Option<NaiveTime>,
        /// Without it, a session stays indoors or outdoors.
        indoor: Option<bool>,
    },
    Delete(Pick),
    /// Removes the workouts of these days that the request does not itself put there.
    Replace {
        days: Window,
        /// The athlete's own workouts go too.
        own: bool,
    },
    AnnotateEntry {
        pick: Pick,
        message: String,
    },
    AnnotateActivity {
        id: String,
        message: String,
        chat: bool,
    },
    Set {
        record: Record,
        values: Values,
    },
}

/// Which calendar entry is meant.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    /// A name beside the id must be the entry's.
    Id {
        id: i64,
        name: Option<String>,
    },
    Named {
        date: NaiveDate,
        name: String,
    },
}

/// A change, and what its item is called in messages.
pub(crate) struct Asked {
    pub(crate) label: String,
    pub(crate) change: Change,
}

/// What a request is read against.
#[derive(Clone)]
pub(crate) struct Athlete {
    pub(crate) profile: Profile,
    pub(crate) today: NaiveDate,
    pub(crate) week_start: Weekday,
}

/// The changes in the order of their items, and warnings. One invalid item rejects them all.
pub(crate) fn understand(
    request: &Request,
    athlete: &Athlete,
) -> Result<(Vec<Asked>, Vec<String>), Failure> {
    let (mut asked, mut warnings, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for (index, item) in request.items.iter().enumerate() {
        crate::health_names::note_json(item);
        let (item, remarks) = match super::file::unpacked(item, athlete) {
            Ok(unpacked) => unpacked,
            Err(text) => {
                problems.push(Problem { item: label(index, item), text });
                continue;
            }
        };
        let label = label(index, &item);
        warnings.extend(remarks.iter().map(|remark| format!("{label}: {remark}")));
        match read(&item, athlete) {
            Ok((change, unknown)) => {
                warnings.extend(unknown.iter().map(|key| {
                    format!(
                        "{label}: `{key:.40}` is not a field that feedzone knows, and is ignored"
                    )
                }));
                asked.push(Asked { label, change });
            }
            Err(text) => problems.push(Problem { item: label, text }),
        }
    }
    for (index, edit) in request.edits.iter().enumerate() {
        match checked_edit(index, edit, athlete) {
            (label, Ok(change)) => asked.push(Asked { label, change }),
            (item, Err(text)) => problems.push(Problem { item, text }),
        }
    }
    if problems.is_empty() {
        problems = push::give_ids(&mut asked);
    }
    if problems.is_empty() {
        Ok((asked, warnings))
    } else {
        Err(Failure::invalid_request(problems))
    }
}

/// What one of the coach's changes is called in messages, and the change if it is still possible.
fn checked_edit(index: usize, edit: &Edit, athlete: &Athlete) -> (String, Checked<Change>) {
    match edit.clone() {
        Edit::Put(fields) => (format!("{:.200}", fields.name()), push::checked(fields, athlete)),
        Edit::Remove(id) => {
            (format!("delete[{index}]"), Ok(Change::Delete(Pick::Id { id, name: None })))
        }
        Edit::Comment { activity: id, message } => {
            (format!("annotate[{index}]"), Ok(Change::AnnotateActivity { id, message, chat: true }))
        }
    }
}

fn action(item: &Value) -> String {
    let action = match item.get("action") {
        None | Some(Value::Null) => "push".to_owned(),
        Some(Value::String(text)) => text.trim().to_lowercase().replace(['-', ' '], "_"),
        Some(other) => other.to_string(),
    };
    match action.as_str() {
        "add" | "create" => "push".to_owned(),
        "remove" => "delete".to_owned(),
        _ => action,
    }
}

pub(super) fn is_push(item: &Value) -> bool {
    action(item) == "push"
}

fn label(index: usize, item: &Value) -> String {
    match item.get("name").and_then(Value::as_str).filter(|name| !name.trim().is_empty()) {
        Some(name) => format!("{name:.200}"),
        None if is_push(item) => format!("workout[{index}]"),
        None => format!("{:.20}[{index}]", action(item)),
    }
}

/// The change, and the keys that had no part in it.
fn read<'a>(value: &'a Value, athlete: &Athlete) -> Checked<(Change, Vec<&'a str>)> {
    let item = Item::new(value.as_object().ok_or("an item must be a JSON object")?);
    item.get("action");
    let change = match action(value).as_str() {
        "push" => push::read(&item, athlete)?,
        "move" => moved(&item, athlete.today)?,
        "delete" => Change::Delete(pick(&item)?),
        "replace_week" => Change::Replace {
            days: week(&item, athlete)?,
            own: item.flag("own")?.unwrap_or_default(),
        },
        "annotate" => annotation(&item)?,
        "set_threshold" => values::thresholds(&item)?,
        "wellness" => values::wellness(&item, athlete)?,
        other => return Err(format!("`action` is {other:.40}, but must be one of {ACTIONS}")),
    };
    Ok((change, item.unknown_keys()))
}

fn event_id(item: &Item<'_>) -> Checked<Option<i64>> {
    let key = if item.get("event_id").is_some() { "event_id" } else { "id" };
    item.read(key, "an integer", |id| id.as_i64().or_else(|| id.as_str()?.trim().parse().ok()))
}

fn pick(item: &Item<'_>) -> Checked<Pick> {
    let name = item.text("name")?.filter(|name| !name.trim().is_empty()).map(str::to_owned);
    // A chat likes to repeat the type. It is no mistake, and no help either.
    item.get("type");
    match (event_id(item)?, item.date("date")?, name) {
        (Some(id), _, name) => Ok(Pick::Id { id, name }),
        (None, Some(date), Some(name)) => Ok(Pick::Named { date, name }),
        _ => Err("it needs the entry's `event_id`, or its `date` and `name`".to_owned()),
    }
}

/// Beside an id, `date` alone is the new date, as it is in Section 11's `move`.
fn moved(item: &Item<'_>, today: NaiveDate) -> Checked<Change> {
    let pick = pick(item)?;
    let by_id = matches!(pick, Pick::Id { .. });
    let key = if by_id && item.get("to").is_none() { "date" } else { "to" };
    let to = item.coming_date(key, today)?;
    Ok(Change::Move { pick, to, time: item.time()?, indoor: item.flag("indoor")? })
}

/// The days from today on, as what is past is a record.
fn week(item: &Item<'_>, athlete: &Athlete) -> Checked<Window> {
    let first = required("date", item.date("date")?)?;
    let start = first.start_of_week(athlete.week_start);
    let last = match item.last_day(first)? {
        Some(last) if last.days_since(first) >= MOST_REPLACED_DAYS => {
            return Err(format!("it may cover at most {MOST_REPLACED_DAYS} days"));
        }
        Some(last) => last,
        None if first == start => first.plus(6),
        None => {
            return Err(format!(
                "your weeks start on {}, so give {start} as `date`, or add the last day to \
                 replace as `end_date`",
                format::weekday(start)
            ));
        }
    };
    if last < athlete.today {
        return Err(format!("that week is in the past (today is {})", athlete.today));
    }
    Ok(Window::new(first.max(athlete.today), last))
}

fn annotation(item: &Item<'_>) -> Checked<Change> {
    let message = item.words("message")?.trim().to_owned();
    let chat = item.flag("chat")?.unwrap_or_default();
    let either = || "it needs exactly one of `activity_id` and `event_id`".to_owned();
    match (item.id("activity_id")?, event_id(item)?) {
        (Some(_), Some(_)) => Err(either()),
        (None, None) if item.get("name").is_none() => Err(either()),
        (None, _) => Ok(Change::AnnotateEntry { pick: pick(item)?, message }),
        (Some(id), None) if id.trim().bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            Ok(Change::AnnotateActivity { id: id.trim().to_owned(), message, chat })
        }
        (Some(id), None) => Err(format!("`activity_id` is {id:.40}, but must be like i12345")),
    }
}
