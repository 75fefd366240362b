//! Edits to `feedzone.toml` that the athlete asks for, by the form or in plain words.

use feedzone_store::Store;
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::settings::{SettingsFile, edited};
use crate::{Failure, Job, state};

/// Every other key is one of `[coach]`, unless it names its table, as `thresholds.ftp` does.
const TOP_LEVEL: [&str; 2] = ["home", "route_weather"];

/// What is to become of a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    pub(super) key: String,
    /// As TOML. `None` removes the key.
    pub(super) value: Option<String>,
}

/// An edit that has changed something, and the one that takes it back.
pub(super) struct Made {
    pub(super) edit: Edit,
    pub(super) undo: Edit,
}

impl Edit {
    pub(super) fn new(key: &str, value: Option<Value>) -> Self {
        Self { key: key.to_owned(), value: value.map(|it| it.decorated("", "").to_string()) }
    }
}

/// Makes all the edits or none, if the settings are valid then and pass `check`. Without `saves`,
/// it only tells what they would change.
pub(super) async fn apply<T>(
    (job, store): (&Job, &dyn Store),
    edits: &[Edit],
    saves: bool,
    check: impl Fn(&crate::settings::Settings) -> Result<T, Failure>,
) -> Result<(Vec<Made>, T), Failure> {
    let updated =
        state::update(store, &[SettingsFile::NAME], "Change the coach's settings", |files| {
            let mut made = Vec::new();
            let before = files.get(SettingsFile::NAME).map_or(&[][..], Vec::as_slice);
            let after = edited(before, |document| {
                made.extend(edits.iter().filter_map(|it| make(document, it)))
            })?;
            let checked = check(&job.sources.settings(&SettingsFile::parse(&after)?)?)?;
            let writes = if saves && !made.is_empty() {
                state::one_file(SettingsFile::NAME, after)
            } else {
                Vec::new()
            };
            Ok((writes, (made, checked)))
        });
    Ok(updated.await?.0)
}

fn make(document: &mut DocumentMut, edit: &Edit) -> Option<Made> {
    let (name, key) = edit.key.split_once('.').unwrap_or(("coach", &edit.key));
    let table: &mut dyn TableLike = match TOP_LEVEL.contains(&key) {
        true => document.as_table_mut(),
        false => document.entry(name).or_insert(Item::Table(Table::new())).as_table_like_mut()?,
    };
    let current = |table: &dyn TableLike| {
        Edit::new(&edit.key, table.get(key).and_then(|it| it.clone().into_value().ok()))
    };
    let undo = current(table);
    match &edit.value {
        Some(value) => set(table, key, &value.parse().ok()?),
        None => drop(table.remove(key)),
    }
    let edit = current(table);
    (edit != undo).then_some(Made { edit, undo })
}

/// The comments around the old value stay.
fn set(table: &mut dyn TableLike, key: &str, new: &Value) {
    match (table.get_mut(key), new) {
        (Some(Item::Value(old)), _) => {
            let decor = old.decor().clone();
            *old = new.clone();
            *old.decor_mut() = decor;
        }
        (Some(Item::Table(old)), Value::InlineTable(new)) => {
            old.retain(|key, _| new.contains_key(key));
            new.iter().for_each(|(key, value)| set(old, key, value));
        }
        _ => drop(table.insert(key, Item::Value(new.clone()))),
    }
}
