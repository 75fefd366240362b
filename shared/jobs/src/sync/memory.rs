//! Workout memory. For a year it follows the activities, and what is older stays as it is.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_analysis::details::workout::WorkoutRecord;
use feedzone_analysis::workouts::memory::{fingerprint, may_hold_reps};
use feedzone_analysis::{Source, details};
use feedzone_model::{Activity, Athlete, Interval, Window};
use feedzone_services::intervals::IntervalsError;
use feedzone_store::{ContentId, Files};

use super::Run;
use super::staleness::Staleness;
use crate::Failure;
use crate::athlete::details::CachedDetails;
use crate::athlete::local::Laps;
use crate::athlete::memory::{Entry, REACH_DAYS, StoredMemory};

/// If the service leaves a batch unanswered, a run asks for this many activities one by one.
const ALONE: usize = 5;

pub(super) struct Memory {
    pub(super) workouts: Vec<WorkoutRecord>,
    /// By path.
    pub(super) files: Files,
    /// Some activities are left for the next run.
    pub(super) is_behind: bool,
}

/// By activity id. `None` for one that was not asked for yet.
type Answers<'a> = BTreeMap<&'a str, Option<Result<Vec<Interval>, IntervalsError>>>;

/// The activities that may hold a workout, with their ids.
fn rows(athlete: &Athlete, reach: Window) -> impl Iterator<Item = (&str, &Activity)> {
    let rows = athlete.activities_in(reach).iter().filter(|row| may_hold_reps(athlete, row));
    rows.filter_map(|row| Some((row.id.as_deref()?, row)))
}

fn fingerprint_of(athlete: &Athlete, row: &Activity) -> Result<ContentId, Failure> {
    Ok(ContentId::of(&serde_json::to_vec(&fingerprint(athlete, row))?))
}

impl StoredMemory {
    /// Asks for the intervals that are new or changed, and too old for `intervals.json` to bring.
    pub(super) async fn fetch_older<'a>(
        &self,
        run: &Run<'_>,
        (athlete, laps): (&'a Athlete, &Laps),
        today: NaiveDate,
    ) -> Result<Answers<'a>, Failure> {
        let mut ids = Vec::new();
        for (id, row) in rows(athlete, Window::ending(today, REACH_DAYS)) {
            let is_due = match self.entries().get(id) {
                _ if row.is_hidden_now.is_some() => false,
                _ if details::has_details(row, today) => false,
                Some(entry) => entry.fingerprint != fingerprint_of(athlete, row)?,
                None => true,
            };
            ids.extend(is_due.then_some(id));
        }
        let (own, ids): (Vec<&str>, Vec<&str>) =
            ids.into_iter().partition(|id| laps.contains_key(*id));
        let answers = match &run.intervals {
            Some(service) => service.intervals_in_bulk(&ids, ALONE).await,
            None => Vec::new(),
        };
        let own = own.into_iter().map(|id| (id, laps.get(id).cloned().map(Ok)));
        Ok(ids.into_iter().zip(answers).chain(own).collect())
    }

    /// Where intervals could not be fetched, what is remembered stands.
    pub(super) fn updated(
        self,
        athlete: &Athlete,
        today: NaiveDate,
        recent: &CachedDetails,
        mut older: Answers,
        stale: &mut Staleness,
    ) -> Result<Memory, Failure> {
        let reach = Window::ending(today, REACH_DAYS);
        let beyond = self.entries().iter().filter(|(_, entry)| !reach.contains(entry.date));
        let mut entries: BTreeMap<_, _> = beyond.map(|(id, it)| (id.clone(), it.clone())).collect();
        let is_behind = older.values().any(Option::is_none);
        for (id, row) in rows(athlete, reach) {
            let fetched = older.remove(id).flatten().and_then(|answer| match answer {
                Err(error) if error.is_gone() => Some(Vec::new()),
                answer if stale.has(Source::Intervals) => answer.ok(),
                answer => {
                    stale.note(Source::Intervals, "the intervals of earlier workouts", answer)
                }
            });
            let intervals = fetched.as_deref().or(recent.intervals_of(row));
            let fingerprint = intervals.map(|_| fingerprint_of(athlete, row)).transpose()?;
            let entry = match intervals.zip(fingerprint) {
                // The service may not have analysed it yet.
                Some(([], _)) if fetched.is_none() => None,
                Some((intervals, fingerprint)) => {
                    let workout =
                        WorkoutRecord::of(athlete, row, intervals).filter(WorkoutRecord::has_reps);
                    Some(Entry { date: row.date(), fingerprint, workout })
                }
                None => self.entries().get(id).cloned().map(|mut entry| {
                    entry.workout.iter_mut().for_each(|workout| workout.follow(athlete, row));
                    Entry { date: row.date(), ..entry }
                }),
            };
            entries.extend(entry.map(|entry| (id.to_owned(), entry)));
        }
        let (files, workouts) = self.with(entries)?;
        Ok(Memory { workouts, files, is_behind })
    }
}
