//! Reading the workout library. A field of the wrong type counts as missing.

use std::collections::BTreeSet;

use feedzone_model::{Library, LibraryFolder, LibraryId, LibraryWorkout};
use serde_json::Value;
use serde_json::value::RawValue;

/// Fails only if one of the two replies is not an array.
pub(super) fn parse(folders: &[u8], workouts: &[u8]) -> Result<Library, serde_json::Error> {
    Ok(without_hidden(Library {
        folders: identified("folder", elements(folders)?).map(Record::folder).collect(),
        workouts: identified("workout", elements(workouts)?).map(Record::workout).collect(),
    }))
}

/// Leaves out each workout that either list marks as hidden from the athlete.
fn without_hidden(mut library: Library) -> Library {
    let children = library.folders.iter().flat_map(|folder| &folder.children);
    let hidden: BTreeSet<LibraryId> = (library.workouts.iter().chain(children))
        .filter(|workout| workout.hide_from_athlete == Some(true))
        .map(|workout| workout.id.clone())
        .collect();
    library.workouts.retain(|workout| !hidden.contains(&workout.id));
    for folder in &mut library.folders {
        let removed = folder.children.extract_if(.., |child| hidden.contains(&child.id)).count();
        folder.workout_count = folder.workout_count.map(|all| all.saturating_sub(removed as i64));
    }
    library
}

/// An element that cannot be read is null, so that it costs only itself.
fn elements(reply: &[u8]) -> Result<impl Iterator<Item = Value>, serde_json::Error> {
    let elements: Vec<&RawValue> = serde_json::from_slice(reply)?;
    Ok(elements.into_iter().map(|element| serde_json::from_str(element.get()).unwrap_or_default()))
}

/// The elements that are objects with a valid id which no earlier one has.
fn identified(
    kind: &str,
    elements: impl IntoIterator<Item = Value>,
) -> impl Iterator<Item = Record> {
    let mut seen = BTreeSet::new();
    elements.into_iter().zip(1_usize..).filter_map(move |(fields, position)| {
        let fault = match LibraryId::from_json(&fields["id"]) {
            Some(id) if seen.insert(id.clone()) => return Some(Record { id, fields }),
            Some(_) => "it repeats an earlier id",
            None => "it is not a record with a valid id",
        };
        tracing::warn!("Skipped {kind} {position} of a list in the workout library: {fault}");
        None
    })
}

/// `fields` is an object.
struct Record {
    id: LibraryId,
    fields: Value,
}

impl Record {
    fn folder(mut self) -> LibraryFolder {
        let children = match self.take("children") {
            Value::Array(children) => children,
            _ => Vec::new(),
        };
        LibraryFolder {
            kind: self.text("type"),
            name: self.text("name"),
            description: self.text("description"),
            visibility: self.text("visibility"),
            read_only_workouts: self.fields["read_only_workouts"].as_bool(),
            can_edit: self.fields["canEdit"].as_bool(),
            workout_count: self.fields["num_workouts"].as_i64(),
            start: self.text("start_date_local"),
            sports: self.labels("activity_types"),
            children: identified("workout", children).map(Self::workout).collect(),
            id: self.id,
        }
    }

    fn workout(mut self) -> LibraryWorkout {
        LibraryWorkout {
            folder_id: LibraryId::from_json(&self.fields["folder_id"]),
            name: self.text("name"),
            sport: self.text("type"),
            sub_type: self.text("sub_type"),
            indoor: self.fields["indoor"].as_bool(),
            description: self.text("description"),
            moving_time: self.fields["moving_time"].as_f64(),
            distance: self.fields["distance"].as_f64(),
            load: self.fields["icu_training_load"].as_f64(),
            intensity: self.fields["icu_intensity"].as_f64(),
            target: self.text("target"),
            targets: self.labels("targets"),
            tags: self.labels("tags"),
            carbs_per_hour: self.fields["carbs_per_hour"].as_f64(),
            day: self.fields["day"].as_f64(),
            days: self.fields["days"].as_f64(),
            for_week: self.fields["for_week"].as_bool(),
            hide_from_athlete: self.fields["hide_from_athlete"].as_bool(),
            updated: self.text("updated"),
            workout_doc: self.take("workout_doc"),
            id: self.id,
        }
    }

    fn take(&mut self, key: &str) -> Value {
        self.fields.get_mut(key).map(Value::take).unwrap_or_default()
    }

    fn text(&self, key: &str) -> Option<String> {
        self.fields[key].as_str().map(str::to_owned)
    }

    fn labels(&self, key: &str) -> Option<Vec<String>> {
        let labels = self.fields[key].as_array()?.iter().filter_map(|label| match label {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        });
        Some(labels.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_replies_must_be_arrays() {
        assert_eq!(parse(b"[]", b"[]").unwrap(), Library::default());
        for reply in ["{}", "null", "", "[{\"id\": 1}", "<html>"] {
            assert!(parse(reply.as_bytes(), b"[]").is_err(), "{reply}");
            assert!(parse(b"[]", reply.as_bytes()).is_err(), "{reply}");
        }
    }

    #[test]
    fn a_bad_element_costs_only_itself() {
        let workouts = br#"[7, null, [1], {}, {"id": true}, {"id": 2.0}, {"id": " "},
            {"id": 3, "distance": 1e999}, {"id": " 4 ", "name": "First"}, {"id": 4}, {"id": "x"}]"#;
        let library = parse(b"[]", workouts).unwrap();
        let ids: Vec<_> = library.workouts.iter().map(|workout| workout.id.clone()).collect();
        assert_eq!(ids, [LibraryId::Number(4), LibraryId::Text("x".into())]);
        assert_eq!(library.workouts[0].name.as_deref(), Some("First"));
    }

    #[test]
    fn a_field_of_the_wrong_type_is_missing() {
        let folders = br#"[{"id": 1, "name": 5, "canEdit": true, "num_workouts": "2", "children":
            [{"id": 9, "folder_id": 1.5, "moving_time": "long", "icu_training_load": 60,
              "tags": ["a", null, 3], "targets": "POWER"}, "x"]}]"#;
        let folder = &parse(folders, b"[]").unwrap().folders[0];
        assert_eq!(
            (&folder.name, folder.can_edit, folder.workout_count),
            (&None, Some(true), None)
        );
        let [child] = folder.children.as_slice() else { panic!("{:?}", folder.children) };
        assert_eq!((&child.folder_id, child.moving_time, child.load), (&None, None, Some(60.0)));
        assert_eq!((&child.tags, &child.targets), (&Some(vec!["a".into(), "3".into()]), &None));
    }
}
