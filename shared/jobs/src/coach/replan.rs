//! A plan is made for one state of the athlete's body. If that has changed by the time of its
//! approval, the coach plans again.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Log, Trouble};
use serde::{Deserialize, Serialize};

use super::Task;
use super::state::Awaiting;
use crate::athlete::Snapshot;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MadeFor {
    /// Makes the plan again.
    command: Task,
    /// The days that were marked ill, sore or away.
    troubles: BTreeMap<NaiveDate, Trouble>,
}

impl MadeFor {
    pub(crate) fn of(command: &Task, log: &Log) -> Option<Self> {
        Some(Self { command: command.for_replanning()?, troubles: troubles(log) })
    }
}

fn troubles(log: &Log) -> BTreeMap<NaiveDate, Trouble> {
    log.days.iter().filter_map(|(date, day)| Some((*date, day.trouble?))).collect()
}

/// The check-in that a plan for one day was made for.
fn check_in(awaiting: &Awaiting) -> Option<&CheckIn> {
    awaiting.memory.entries.iter().find_map(|entry| match entry {
        Entry::Today(plan) => Some(&plan.checkin),
        _ => None,
    })
}

impl Awaiting {
    /// Whether its plan depends on the athlete's body at all.
    pub(crate) fn can_go_stale(&self) -> bool {
        self.made_for.is_some() || self.depends_on_recovery()
    }

    pub(crate) fn depends_on_recovery(&self) -> bool {
        check_in(self).is_some()
    }

    /// The task that plans again, if the plan was made for another verdict or other days off.
    pub(crate) fn replacement(&self, snapshot: &Snapshot) -> Option<Task> {
        let (log, today, made_for) =
            (&snapshot.stored.coach_log, snapshot.today, self.made_for.as_ref());
        let mut is_stale =
            made_for.is_some_and(|it| !it.troubles.range(today..).eq(troubles(log).range(today..)));
        let mut answers = Answers::default();
        if let Some(then) = check_in(self).filter(|then| then.date == today) {
            let logged = log.day(today).and_then(|day| day.checkin.as_ref());
            answers = logged.map_or(then.answers, |logged| logged.answers.or(then.answers));
            let now = snapshot.with_situation(|situation| CheckIn::of(situation, answers, None));
            is_stale |= (now.light, now.keeps_intensity) != (then.light, then.keeps_intensity);
        }
        let today = Task::Today { answers: answers.into(), minutes: None };
        is_stale.then(|| made_for.map_or(today, |it| it.command.clone()))
    }
}
