//! The loop's messages. Each is stored with the plan that it tells of, and a run claims it in the
//! coach's state before sending, so none goes out twice.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::NaiveDate;
use feedzone_coaching::log::Entry;
use feedzone_model::DateExt;
use feedzone_services::messengers::{Messenger, Undelivered};
use feedzone_store::Store;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::state::CoachState;
use crate::{Failure, Job};

/// A message is given up after this many refusals, as each try costs two commits.
const MOST_REFUSALS: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Letter {
    title: String,
    text: String,
    /// After this day it is no news.
    pub(crate) last_day: NaiveDate,
    /// By the messenger's name.
    deliveries: BTreeMap<String, Delivery>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Delivery {
    /// A random number from the run that sends it, or has sent it.
    claim: Option<u32>,
    refusals: u32,
}

impl Letter {
    /// `None` without a messenger, or with nothing to tell.
    pub(crate) fn of(job: &Job, draft: &Draft, today: NaiveDate) -> Option<Self> {
        let (title, last_day) = draft.memory.entries.iter().find_map(|entry| match entry {
            Entry::Today(_) => Some(("Today's training", today)),
            Entry::Week(_) => Some(("Your week's plan", today.plus(1))),
            _ => None,
        })?;
        let messengers = messengers(job).into_iter();
        let deliveries: BTreeMap<_, _> =
            messengers.map(|each| (each.name().to_owned(), Delivery::default())).collect();
        let text = draft.lines.join("\n");
        (!deliveries.is_empty()).then(|| Self { title: title.into(), text, last_day, deliveries })
    }

    fn waits_for(&self, messenger: &Messenger, today: NaiveDate) -> bool {
        today <= self.last_day && self.deliveries.get(messenger.name()).is_some_and(Delivery::waits)
    }
}

impl Delivery {
    fn waits(&self) -> bool {
        self.claim.is_none() && self.refusals < MOST_REFUSALS
    }
}

fn messengers(job: &Job) -> Vec<Messenger> {
    let warn = |failure: Failure| tracing::warn!("No message is sent: {}", failure.with_remedy());
    job.sources.messengers().into_iter().filter_map(|each| each.map_err(warn).ok()).collect()
}

pub(crate) fn is_due(job: &Job, coach: &CoachState, today: NaiveDate) -> bool {
    let mut messengers = job.sources.messengers().into_iter().flatten();
    messengers.any(|each| coach.outbox.values().any(|letter| letter.waits_for(&each, today)))
}

pub(crate) async fn deliver(job: &Job, today: NaiveDate) -> Result<(), Failure> {
    if job.sources.messengers().is_empty() {
        return Ok(());
    }
    let job = &job.renewed();
    let store = job.store()?;
    let outbox = CoachState::read(store.as_ref()).await?.outbox;
    for messenger in messengers(job) {
        // By their names, a week's plan then comes ahead of the day's.
        for (id, letter) in outbox.iter().rev() {
            if letter.waits_for(&messenger, today) {
                send(job, store.as_ref(), &messenger, id, letter).await?;
            }
        }
    }
    Ok(())
}

async fn send(
    job: &Job,
    store: &dyn Store,
    messenger: &Messenger,
    id: &str,
    letter: &Letter,
) -> Result<(), Failure> {
    let (name, claim, is_ours) =
        (messenger.name(), Some(fastrand::u32(..)), AtomicBool::new(false));
    CoachState::amend(job, store, |coach| {
        let free = delivery(coach, id, name).filter(|it| it.waits() || it.claim == claim);
        is_ours.store(free.map(|it| it.claim = claim).is_some(), Ordering::Relaxed);
    })
    .await?;
    if !is_ours.load(Ordering::Relaxed) {
        return Ok(());
    }
    match messenger.send(&job.connections.downloads(), &letter.title, &letter.text).await {
        Ok(()) => {}
        Err(Undelivered::InDoubt(why)) => {
            tracing::warn!("{name} may not have got the message ({why}). It is not sent again");
        }
        Err(Undelivered::Refused(why)) => {
            tracing::warn!(
                "{name} refused the message ({why}). If this goes on, check its secrets"
            );
            CoachState::amend(job, store, |coach| {
                if let Some(ours) = delivery(coach, id, name).filter(|it| it.claim == claim) {
                    *ours = Delivery { claim: None, refusals: ours.refusals + 1 };
                }
            })
            .await?;
        }
    }
    Ok(())
}

fn delivery<'a>(coach: &'a mut CoachState, id: &str, name: &str) -> Option<&'a mut Delivery> {
    coach.outbox.get_mut(id)?.deliveries.get_mut(name)
}
