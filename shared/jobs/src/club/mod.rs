//! Many athletes in one store, each with a folder and secrets of their own. One's failure stops
//! no other.

mod ledger;
mod member;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use feedzone_store::{ContentId, Store};
use serde::Serialize;

use crate::settings::SettingsFile;
use crate::sync::{self, Outcome, Request};
use crate::{Failure, Job};
use ledger::{FOR_WRITES, Ledger, ONE_SYNC};
pub(crate) use member::Member;

/// No athlete's sync starts later than this, as Actions and Lambda both stop a run at 15 minutes.
const TIME_TO_START: Duration = Duration::from_secs(9 * 60);
/// Below the service's 2,500 in a quarter of an hour.
const MOST_IN_ONE_RUN: usize = 2400;

#[derive(Debug, Serialize)]
pub struct Turn {
    pub athlete: String,
    #[serde(flatten)]
    pub result: TurnResult,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum TurnResult {
    Published,
    NothingNew,
    /// The key's allowance or the run's time is spent. The athlete is among the first next time.
    Postponed,
    Failed(Failure),
}

impl std::fmt::Display for Turn {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: ", self.athlete)?;
        match &self.result {
            TurnResult::Published => write!(formatter, "published"),
            TurnResult::NothingNew => write!(formatter, "nothing new"),
            TurnResult::Postponed => {
                write!(formatter, "left for a later run, to stay within the limits")
            }
            TurnResult::Failed(failure) => write!(formatter, "FAILED. {}", failure.with_remedy()),
        }
    }
}

impl Job {
    /// The athlete that `--athlete` or `FEEDZONE_ATHLETE` names, or else this job itself.
    pub async fn selected(self) -> Result<Self, Failure> {
        let Some(name) = self.sources.chosen_athlete() else { return Ok(self) };
        self.of_athlete(&name).await
    }

    pub async fn of_athlete(self, name: &str) -> Result<Self, Failure> {
        let members = members(&self).await?;
        let member = members
            .iter()
            .find(|member| member.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Failure::settings(
                    format!("There is no athlete `{name:.40}`"),
                    format!("Give a name from [[athletes]] in the store's {}.", SettingsFile::NAME),
                )
            })?;
        Ok(self.for_member(member))
    }

    /// A job for each athlete of the store: those of a club, or else this one.
    pub async fn athletes(self) -> Result<Vec<Self>, Failure> {
        let members = members(&self).await?;
        Ok(if members.is_empty() {
            vec![self]
        } else {
            members.iter().map(|member| self.for_member(member)).collect()
        })
    }
}

async fn members(job: &Job) -> Result<Vec<Member>, Failure> {
    let file =
        job.store()?.look(&[SettingsFile::NAME], &[]).await?.files.remove(SettingsFile::NAME);
    Ok(file.map(|bytes| SettingsFile::parse(&bytes)).transpose()?.unwrap_or_default().athletes)
}

/// The names of a club's athletes, in one group for each key. Empty if the store is one athlete's.
pub async fn groups(job: &Job) -> Result<Vec<Vec<String>>, Failure> {
    let mut by_key = BTreeMap::<_, Vec<String>>::new();
    for member in members(job).await? {
        by_key.entry(key_digest(job, &member)).or_default().push(member.name);
    }
    Ok(by_key.into_values().collect())
}

/// Tells keys apart, and nothing more of them. `None` without a key.
fn key_digest(job: &Job, member: &Member) -> Option<String> {
    let key = member.sources(&job.sources).intervals_key().ok()?;
    Some(format!("{:.8}", ContentId::of(key.expose().as_bytes()).to_string()))
}

/// Syncs one athlete after another, the stalest first, within each key's allowance.
pub(crate) async fn sync_all(
    job: &Job,
    request: &Request,
    store: &dyn Store,
    members: &[Member],
) -> Result<Vec<Turn>, Failure> {
    let started = Instant::now();
    let (before, _) = Ledger::read(store, job.now).await?;
    let mut members: Vec<&Member> = members
        .iter()
        .filter(|member| request.athletes.as_ref().is_none_or(|names| names.contains(&member.name)))
        .collect();
    members.sort_by_key(|member| before.checked_at.get(&member.name));

    let (mut added, mut turns) = (Ledger::default(), Vec::new());
    // What the service last said is left of each key's day, which the athlete's other tools use too.
    let mut left = BTreeMap::<String, usize>::new();
    for member in members {
        let result = match key_digest(job, member) {
            None => TurnResult::Failed(member.missing_key()),
            Some(key) => {
                let spent = added.spent.entry(key.clone()).or_default();
                let today =
                    before.spent.get(&key).map_or(*spent, |earlier| earlier.saturating_add(*spent));
                let affordable = today.saturating_add(ONE_SYNC) <= ledger::allowed_by(job.now)
                    && *spent + ONE_SYNC <= MOST_IN_ONE_RUN
                    && left.get(&key).is_none_or(|left| *left >= FOR_WRITES + ONE_SYNC);
                if affordable && started.elapsed() < TIME_TO_START {
                    let athlete = job.for_member(member);
                    let result = sync_one(&athlete, request).await;
                    let usage = athlete.connections.intervals().usage();
                    *spent += usage.sent;
                    left.extend(usage.left_today.map(|requests| (key, requests)));
                    added.checked_at.insert(member.name.clone(), job.now);
                    result
                } else {
                    TurnResult::Postponed
                }
            }
        };
        turns.push(Turn { athlete: member.name.clone(), result });
    }
    // Athletes who all have their own key and all had their turn need no count, and so no commit.
    let all_had_their_own = added.spent.len() == added.checked_at.len()
        && turns.iter().all(|turn| !matches!(turn.result, TurnResult::Postponed));
    if !all_had_their_own && !added.checked_at.is_empty() {
        added.add_to(store, job.now).await?;
    }
    Ok(turns)
}

async fn sync_one(athlete: &Job, request: &Request) -> TurnResult {
    match Box::pin(sync::sync(athlete, request)).await.map(|report| report.outcome) {
        Ok(Outcome::Published(_)) => TurnResult::Published,
        Ok(_) => TurnResult::NothingNew,
        Err(failure) => TurnResult::Failed(failure),
    }
}
