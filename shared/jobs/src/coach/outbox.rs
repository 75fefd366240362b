//! The loop's messages. Each is stored with the plan that it tells of, and a run claims it in the
//! coach's state before sending, so none goes out twice.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::{NaiveDate, TimeDelta};
use feedzone_coaching::log::Entry;
use feedzone_model::DateExt;
use feedzone_render::{coach_issue, forecast};
use feedzone_services::messengers::{Messenger, Undelivered};
use feedzone_store::Store;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::state::CoachState;
use crate::notify::StandingIssue;
use crate::state::contents::StoreContents;
use crate::{Failure, Job};

/// A message is given up after this many refusals, as each try costs two commits.
const MOST_REFUSALS: u32 = 3;
/// The coach's issue, which takes all that waits as one comment.
const ISSUE: &str = "issue";
const WEATHER: &str = "weather";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Letter {
    title: String,
    text: String,
    /// After this day it is no news.
    pub(crate) last_day: NaiveDate,
    /// Boxes for the issue: each a label, and the words that it says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<(String, String)>,
    /// By the messenger's name, or [`ISSUE`].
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
    /// `None` with nowhere to send it, or with nothing to tell.
    pub(crate) fn of(
        job: &Job,
        stored: &StoreContents,
        draft: &Draft,
        today: NaiveDate,
    ) -> Option<Self> {
        let (title, last_day) = draft.memory.entries.iter().find_map(|entry| match entry {
            Entry::Today(_) => Some(("Today's training", today)),
            Entry::Week(_) => Some(("Your week's plan", today.plus(1))),
            _ => None,
        })?;
        Self::new(job, stored, (title, draft.lines.join("\n")), last_day)
    }

    /// The last sync's offer for a day of bad weather, with its name in the outbox, unless that has it.
    pub(crate) fn on_the_weather(
        job: &Job,
        stored: &StoreContents,
        coach: &CoachState,
        today: NaiveDate,
    ) -> Option<(String, Self)> {
        let forecast::Offer { date, text, choices } =
            stored.state.weather_offer.clone().filter(|it| it.date >= today)?;
        let name =
            Some(format!("{WEATHER} {date}")).filter(|name| !coach.outbox.contains_key(name))?;
        Some((name, Self { choices, ..Self::new(job, stored, ("Bad weather", text), date)? }))
    }

    fn new(
        job: &Job,
        stored: &StoreContents,
        (title, text): (&str, String),
        last_day: NaiveDate,
    ) -> Option<Self> {
        let has_issue = stored.state.coach_issue.is_some() && stored.settings.wants_coach_issue();
        let names = messengers(job).into_iter().map(|each| each.name().to_owned());
        let names = names.chain(has_issue.then(|| ISSUE.to_owned()));
        let deliveries: BTreeMap<_, _> = names.map(|name| (name, Delivery::default())).collect();
        (!deliveries.is_empty()).then(|| Self {
            title: title.into(),
            text,
            last_day,
            choices: Vec::new(),
            deliveries,
        })
    }

    fn waits_for(&self, name: &str, today: NaiveDate) -> bool {
        today <= self.last_day && self.deliveries.get(name).is_some_and(Delivery::waits)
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
    let waits = |name: &str| coach.outbox.values().any(|letter| letter.waits_for(name, today));
    waits(ISSUE) || job.sources.messengers().into_iter().flatten().any(|each| waits(each.name()))
}

pub(crate) async fn deliver(job: &Job, today: NaiveDate) -> Result<(), Failure> {
    if job.sources.messengers().is_empty() && job.repository()?.is_none() {
        return Ok(());
    }
    let job = &job.renewed();
    let store = job.store()?;
    let (store, outbox) = (store.as_ref(), CoachState::read(store.as_ref()).await?.outbox);
    let waiting = |name: &str| {
        let mut letters =
            Vec::from_iter(outbox.iter().filter(|(_, letter)| letter.waits_for(name, today)));
        // A week's plan comes ahead of the day's, and the weather last.
        letters.sort_by_key(|(id, _)| {
            ["today", WEATHER].map(|start| id.starts_with(start)).iter().rposition(|it| *it)
        });
        letters
    };
    for messenger in messengers(job) {
        for (id, letter) in waiting(messenger.name()) {
            let choices = letter
                .choices
                .iter()
                .map(|(label, words)| format!("\n{label}: tell the coach \"{words}\"."));
            let text = letter.text.clone() + &choices.collect::<String>();
            let sending =
                async || messenger.send(&job.connections.downloads(), &letter.title, &text).await;
            send((job, store), messenger.name(), &[id], sending).await?;
        }
    }
    let (ids, letters): (Vec<&String>, Vec<&Letter>) = waiting(ISSUE).into_iter().unzip();
    let Some(issues) = job.issues()?.filter(|_| !ids.is_empty()) else { return Ok(()) };
    let commenting = async || {
        let issues = issues.since(job.now - TimeDelta::days(1));
        let refused = |error: feedzone_store::GitHubError| Undelivered::Refused(error.to_string());
        let open = issues.open().await.map_err(refused)?;
        let issue =
            StandingIssue::among(&open).ok_or(Undelivered::Refused("it is not open".into()))?;
        let texts = letters.iter().map(|it| coach_issue::letter(&it.title, &it.text, &it.choices));
        let marker = ids.iter().map(|id| id.as_str()).collect::<Vec<_>>().join(", ");
        issues
            .comment_once(issue.number, &marker, &texts.collect::<Vec<_>>().join("\n"))
            .await
            .map_err(refused)
    };
    send((job, store), ISSUE, &ids, commenting).await
}

/// Claims the letters with these ids for `name`, and sends them if this run has got them all.
async fn send(
    (job, store): (&Job, &dyn Store),
    name: &str,
    ids: &[&String],
    sending: impl AsyncFnOnce() -> Result<(), Undelivered>,
) -> Result<(), Failure> {
    let (claim, is_ours) = (Some(fastrand::u32(..)), AtomicBool::new(false));
    CoachState::amend(job, store, |coach| {
        let are_free = ids
            .iter()
            .all(|id| delivery(coach, id, name).is_some_and(|it| it.waits() || it.claim == claim));
        is_ours.store(are_free, Ordering::Relaxed);
        for id in ids.iter().filter(|_| are_free) {
            delivery(coach, id, name).into_iter().for_each(|it| it.claim = claim);
        }
    })
    .await?;
    if !is_ours.load(Ordering::Relaxed) {
        return Ok(());
    }
    let who = if name == ISSUE { "The coach's issue" } else { name };
    match sending().await {
        Ok(()) => {}
        Err(Undelivered::InDoubt(why)) => {
            tracing::warn!("{who} may not have got the message ({why}). It is not sent again");
        }
        Err(Undelivered::Refused(why)) => {
            tracing::warn!("{who} refused the message ({why}). If this goes on, check its secrets");
            CoachState::amend(job, store, |coach| {
                for id in ids {
                    if let Some(ours) = delivery(coach, id, name).filter(|it| it.claim == claim) {
                        *ours = Delivery { claim: None, refusals: ours.refusals + 1 };
                    }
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
