//! A plan is made for one state of the athlete's body. If that has changed by the time of its
//! approval, the coach plans again.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Log, Trouble};
use feedzone_store::Store;
use serde::{Deserialize, Serialize};

use super::journal::{Awaiting, Journal};
use super::{Answer, Answers, Command, Mode, snapshot, whoop, with_situation};
use crate::write::{self, Origin};
use crate::{Failure, Job, sync};

pub(crate) const REPLANNED: &str = "That plan was not written: your check-in or your days of illness, \
    soreness or travel have changed since its preview. The coach has planned again.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MadeFor {
    /// Makes the plan again.
    command: Command,
    /// The days that were marked ill, sore or away.
    troubles: BTreeMap<NaiveDate, Trouble>,
}

impl MadeFor {
    pub(super) fn of(command: &Command, log: &Log) -> Option<Self> {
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

/// If the coach made the plan `id` for another verdict, withdraws it and gives the new answer.
pub(crate) async fn replan_if_stale(
    job: &Job,
    store: &dyn Store,
    id: &str,
    origin: &Origin,
) -> Result<Option<Answer>, Failure> {
    let Some(awaiting) = Journal::read(store).await?.awaiting.remove(id) else { return Ok(None) };
    let (made_for, then) = (awaiting.made_for.as_ref(), check_in(&awaiting));
    let state = write::plan_state(job, store, id, origin).await?;
    if !state.is_waiting || (made_for.is_none() && then.is_none()) {
        return Ok(None);
    }
    // The night's recovery may have arrived since. An open write is left to the approval, whose
    // reply tells of it.
    if then.is_some() && !state.has_open_write {
        sync::refresh(job, &sync::Request::default()).await?;
    }
    let snapshot = snapshot(job, store).await?;
    let (log, today) = (&snapshot.stored.journal.log, snapshot.today);
    let mut is_stale =
        made_for.is_some_and(|it| !it.troubles.range(today..).eq(troubles(log).range(today..)));
    let mut answers = Answers::default();
    if let Some(then) = then.filter(|then| then.date == today) {
        let logged = log.day(today).and_then(|day| day.checkin.as_ref());
        answers = logged.map_or(then.answers, |logged| logged.answers.or(then.answers));
        let whoop = whoop(job, store, &snapshot).await;
        let now = with_situation(&snapshot, |situation| CheckIn::of(situation, answers, whoop));
        is_stale |= (now.light, now.keeps_intensity) != (then.light, then.keeps_intensity);
    }
    if !is_stale {
        return Ok(None);
    }
    write::withdraw(store, origin, Some(id)).await?;
    let command =
        made_for.map_or(Command::Today { answers, minutes: None }, |it| it.command.clone());
    super::run(job, &command, &Mode::Propose(origin.clone())).await.map(Some)
}
