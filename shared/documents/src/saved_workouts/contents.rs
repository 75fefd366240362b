//! One list of folders and one of workouts, merged from the source's two views of the library.

use std::collections::BTreeMap;

use feedzone_model::{Library, LibraryFolder, LibraryId, LibraryWorkout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedFolder {
    pub id: LibraryId,
    /// `FOLDER` or `PLAN`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub visibility: Option<String>,
    pub read_only_workouts: Option<bool>,
    pub can_edit: Option<bool>,
    /// Intervals.icu's own count.
    pub upstream_num_workouts: Option<i64>,
    pub start_date_local: Option<String>,
    pub activity_types: Option<Vec<String>>,
    pub num_workouts: usize,
    pub workout_ids: Vec<LibraryId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedWorkout {
    pub id: LibraryId,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub sport: Option<String>,
    pub sub_type: Option<String>,
    pub indoor: Option<bool>,
    pub description: Option<String>,
    /// Seconds.
    pub moving_time: Option<f64>,
    /// Metres.
    pub distance: Option<f64>,
    pub icu_training_load: Option<f64>,
    /// Percent of threshold.
    pub icu_intensity: Option<f64>,
    pub target: Option<String>,
    pub targets: Option<Vec<String>>,
    pub tags: Option<Vec<String>>,
    pub carbs_per_hour: Option<f64>,
    /// Where in its plan it falls.
    pub day: Option<f64>,
    pub days: Option<f64>,
    pub for_week: Option<bool>,
    pub hide_from_athlete: Option<bool>,
    pub folder_id: Option<LibraryId>,
    pub folder_name: Option<String>,
    /// The folder that the workout names, if it was found only in another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upstream_folder_id: Option<LibraryId>,
    pub updated: Option<String>,
    pub source_endpoint: Endpoint,
    pub has_workout_doc: bool,
    /// The steps, as Intervals.icu holds them.
    #[serde(default)]
    pub workout_doc: Value,
}

/// Which of Intervals.icu's two lists a workout was taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Endpoint {
    Workouts,
    Folders,
}

/// Whether those two lists agree. They need not while the library is being edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Consistency {
    Consistent,
    EndpointsDisagree,
}

pub(super) struct Contents {
    pub(super) folders: Vec<SavedFolder>,
    pub(super) workouts: Vec<SavedWorkout>,
    pub(super) consistency: Consistency,
}

/// Every copy of one workout.
#[derive(Default)]
struct Copies<'a> {
    listed: Option<&'a LibraryWorkout>,
    /// With the id of the folder that holds each, lowest first.
    held: Vec<(&'a LibraryId, &'a LibraryWorkout)>,
}

type Folders<'a> = BTreeMap<&'a LibraryId, &'a LibraryFolder>;

impl Contents {
    pub(super) fn of(library: &Library) -> Self {
        let sent: Folders = library.folders.iter().map(|folder| (&folder.id, folder)).collect();
        let mut copies: BTreeMap<&LibraryId, Copies> = BTreeMap::new();
        for workout in &library.workouts {
            copies.entry(&workout.id).or_default().listed = Some(workout);
        }
        for folder in sent.values() {
            for child in &folder.children {
                copies.entry(&child.id).or_default().held.push((&folder.id, child));
            }
        }
        let workouts: Vec<_> = copies.values().filter_map(|copies| copies.merged(&sent)).collect();
        let folders: Vec<_> =
            sent.values().map(|folder| SavedFolder::of(folder, &workouts)).collect();
        let counts_agree = sent.values().zip(&folders).all(|(sent, saved)| {
            sent.workout_count.is_none_or(|count| {
                count == sent.children.len() as i64 && count == saved.num_workouts as i64
            })
        });
        let consistency = if counts_agree && copies.values().all(Copies::agree) {
            Consistency::Consistent
        } else {
            Consistency::EndpointsDisagree
        };
        Self { folders, workouts, consistency }
    }
}

impl Copies<'_> {
    fn merged(&self, folders: &Folders) -> Option<SavedWorkout> {
        let mut saved = if let Some(listed) = self.listed {
            SavedWorkout::of(listed)
        } else {
            let &(holder, child) = self.held.first()?;
            SavedWorkout {
                folder_id: Some(holder.clone()),
                upstream_folder_id: child.folder_id.clone().filter(|own| own != holder),
                source_endpoint: Endpoint::Folders,
                ..SavedWorkout::of(child)
            }
        };
        let folder = saved.folder_id.as_ref().and_then(|id| folders.get(id));
        saved.folder_name = folder.and_then(|folder| folder.name.clone());
        Some(saved)
    }

    /// It is listed, and held unchanged by the folder that it names and by no other.
    fn agree(&self) -> bool {
        let Some(listed) = self.listed else { return false };
        match (&listed.folder_id, self.held.as_slice()) {
            (None, []) => true,
            (Some(own), [(holder, child)]) => {
                own == *holder && SavedWorkout::of(child) == SavedWorkout::of(listed)
            }
            _ => false,
        }
    }
}

impl SavedFolder {
    fn of(folder: &LibraryFolder, workouts: &[SavedWorkout]) -> Self {
        let workout_ids: Vec<LibraryId> = (workouts.iter())
            .filter(|workout| workout.folder_id.as_ref() == Some(&folder.id))
            .map(|workout| workout.id.clone())
            .collect();
        Self {
            id: folder.id.clone(),
            kind: folder.kind.clone(),
            name: folder.name.clone(),
            description: folder.description.clone(),
            visibility: folder.visibility.clone(),
            read_only_workouts: folder.read_only_workouts,
            can_edit: folder.can_edit,
            upstream_num_workouts: folder.workout_count,
            start_date_local: folder.start.clone(),
            activity_types: folder.sports.clone(),
            num_workouts: workout_ids.len(),
            workout_ids,
        }
    }
}

impl SavedWorkout {
    fn of(workout: &LibraryWorkout) -> Self {
        let mut workout = workout.clone();
        for labels in [&mut workout.targets, &mut workout.tags].into_iter().flatten() {
            labels.sort_by_cached_key(|label| id_order(label));
        }
        as_written(&mut workout.workout_doc);
        Self {
            id: workout.id,
            name: workout.name,
            sport: workout.sport,
            sub_type: workout.sub_type,
            indoor: workout.indoor,
            description: workout.description,
            moving_time: workout.moving_time,
            distance: workout.distance,
            icu_training_load: workout.load,
            icu_intensity: workout.intensity,
            target: workout.target,
            targets: workout.targets,
            tags: workout.tags,
            carbs_per_hour: workout.carbs_per_hour,
            day: workout.day,
            days: workout.days,
            for_week: workout.for_week,
            hide_from_athlete: workout.hide_from_athlete,
            folder_id: workout.folder_id,
            folder_name: None,
            upstream_folder_id: None,
            updated: workout.updated,
            source_endpoint: Endpoint::Workouts,
            has_workout_doc: workout.workout_doc.as_object().is_some_and(|doc| !doc.is_empty()),
            workout_doc: workout.workout_doc,
        }
    }
}

/// Labels that spell a number come first, by value.
fn id_order(label: &str) -> (bool, Option<i64>, String) {
    let number = label.trim().parse().ok();
    (number.is_none(), number, label.to_owned())
}

/// Turns 2.0 into 2, as writing the file does, so that a copy read back from it compares equal.
fn as_written(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().and_then(crate::json::as_integer) {
                *number = whole.into();
            }
        }
        Value::Array(values) => values.iter_mut().for_each(as_written),
        Value::Object(fields) => fields.values_mut().for_each(as_written),
        _ => {}
    }
}
