//! What the coach does after a sync, unasked. It changes only its own, unedited entries.

use chrono::NaiveDate;
use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::Entry;
use feedzone_coaching::preferences::Loop;
use feedzone_coaching::{Situation, today, week};
use feedzone_store::Store;

use super::draft::Draft;
use super::journal::Journal;
use super::model::{self, Afresh, Occasion};
use super::outbox::{self, Letter};
use super::{Calendar, carry_out, finished, snapshot, whoop, with_situation};
use crate::sync::stored::Stored;
use crate::sync::{self, Snapshot};
use crate::write::{self, Origin};
use crate::{Failure, Job};

/// What a sync has found to be due, from the state that it had read anyway.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Due {
    /// The sync has finished a write that an earlier run left open.
    pub(super) finished_a_write: bool,
    approvals: bool,
    block: bool,
    day: bool,
    /// Today's options may have been decided.
    choice: bool,
    /// Today, if a message waits or may come to.
    messages: Option<NaiveDate>,
}

impl Due {
    pub(crate) fn of(job: &Job, stored: &Stored, runs: Loop, has_news: bool) -> Self {
        let (journal, today) = (&stored.journal, stored.timezone().date(job.now));
        let day = journal.log.day(today);
        let is_on = runs != Loop::Off && !stored.is_public();
        let is_open =
            day.and_then(|day| day.choice.as_ref()).is_some_and(|choice| choice.taken.is_none());
        let is_uncoached = is_on && !day.is_some_and(|day| day.coached);
        Self {
            finished_a_write: false,
            approvals: has_news && journal.awaiting.values().any(|awaited| awaited.until > job.now),
            block: journal.block_waits && has_news,
            day: is_uncoached,
            messages: (is_uncoached || outbox::is_due(job, journal, today)).then_some(today),
            choice: is_on && has_news && is_open,
        }
    }

    pub(crate) fn after_finishing(self, finished_a_write: bool) -> Self {
        Self { finished_a_write, ..self }
    }

    /// Remembers the approved plans and the waiting block, and brings the files up to date with them.
    pub(super) async fn remember(self, job: &Job, store: &dyn Store) -> Result<(), Failure> {
        let approved = self.approvals && remember_approved(job, store).await?;
        if approved | (self.block && Journal::amend(job, store, |_| ()).await?) {
            sync::refresh(job, &sync::Request::default()).await?;
        }
        Ok(())
    }

    /// A failure is a warning: the sync has done its own work, and the next one tries again.
    pub(crate) async fn carry_out(self, job: &Job) {
        if let Err(failure) = self.steps(job).await {
            tracing::warn!("The coach has to wait for the next run: {}", failure.with_remedy());
        }
        if let Some(today) = self.messages
            && let Err(failure) = outbox::deliver(job, today).await
        {
            tracing::warn!("The messages have to wait for the next run: {}", failure.with_remedy());
        }
    }

    async fn steps(self, job: &Job) -> Result<(), Failure> {
        let store = job.store()?;
        let store = store.as_ref();
        self.remember(job, store).await?;
        if !self.day && !self.choice {
            return Ok(());
        }
        let mut coach =
            Coach { job, store, snapshot: snapshot(job, store).await?, written_by: None };
        if !coach.snapshot.is_current() {
            return Ok(());
        }
        coach.step(|situation| Ok(Draft::settle(situation)), None).await?;
        if self.day { coach.day().await } else { Ok(()) }
    }
}

async fn remember_approved(job: &Job, store: &dyn Store) -> Result<bool, Failure> {
    let journal = Journal::read(store).await?;
    let (carried, mut changed) = (write::carried_plans(store).await?, false);
    for (plan, awaited) in journal.awaiting.iter().filter(|(plan, _)| carried.contains(plan)) {
        let memory = awaited.memory.without_outdated(&journal.log);
        changed |=
            Journal::commit(job, store, &memory, |journal| drop(journal.awaiting.remove(plan)))
                .await?;
    }
    Ok(changed)
}

struct Coach<'a> {
    job: &'a Job,
    store: &'a dyn Store,
    snapshot: Snapshot,
    /// Set while the snapshot lacks what a step has written.
    written_by: Option<Afresh>,
}

impl Coach<'_> {
    async fn catch_up(&mut self) -> Result<(), Failure> {
        if let Some(afresh) = self.written_by.take() {
            let (job, store) = afresh.or(self.job, self.store);
            self.snapshot = snapshot(job, store).await?;
        }
        Ok(())
    }

    /// Once recovery has arrived, or the cut-off has passed. Each step can be done again without
    /// harm, and the day is marked only after the last.
    async fn day(&mut self) -> Result<(), Failure> {
        self.catch_up().await?;
        let (snapshot, job) = (&self.snapshot, self.job);
        let (preferences, today) = (&snapshot.settings.coach, snapshot.today);
        if snapshot.stored.journal.log.day(today).is_some_and(|day| day.coached) {
            return Ok(());
        }
        let is_late = snapshot.timezone.wall_clock(job.now).time() >= preferences.cutoff;
        let plans_weeks = preferences.runs == Loop::Weekly;
        let whoop = whoop(job, self.store, snapshot).await;
        let checkin =
            with_situation(snapshot, |situation| CheckIn::of(situation, Answers::default(), whoop));
        if !checkin.is_measured() && !is_late {
            return Ok(());
        }
        job.show("Coaching");
        if plans_weeks {
            self.step(this_week, None).await?;
            self.step(next_week, None).await?;
        }
        let options = |situation: &Situation| {
            // The athlete has asked for today already, and may have said more than the loop knows.
            if situation.log.today.as_ref().is_some_and(|plan| plan.date == today) {
                return Ok(Draft::default());
            }
            Draft::offered(situation, checkin, today::Ask { minutes: None, unattended: true })
        };
        self.step(options, Some(Entry::Coached(today))).await
    }

    /// `done` is remembered with whatever comes of it.
    async fn step(
        &mut self,
        think: impl FnOnce(&Situation) -> Result<Draft, Failure>,
        done: Option<Entry>,
    ) -> Result<(), Failure> {
        self.catch_up().await?;
        let draft = with_situation(&self.snapshot, think)?;
        let name = draft.subject.as_ref().map(model::Subject::name);
        let done = Draft::remembering(done.into_iter().collect());
        let mut draft = finished(self.job, &self.snapshot, (done, draft), Occasion::Loop).await?;
        if draft.is_empty() {
            return Ok(());
        }
        draft.memory.letter = name.zip(Letter::of(self.job, &draft, self.snapshot.today));
        let afresh = Afresh::of(self.job, &self.snapshot)?;
        let (job, store) = afresh.or(self.job, self.store);
        let origin = Origin { unattended: true, ..Origin::default() };
        if let Calendar::Written(report) = carry_out(job, store, &draft, &origin).await?
            && let Some(error) = report.error
        {
            return Err(Failure::run(error, "The next run finishes it."));
        }
        self.written_by = Some(afresh);
        Ok(())
    }
}

/// Plans the rest of a week that has no plan, and replans one whose plan no longer holds.
fn this_week(situation: &Situation) -> Result<Draft, Failure> {
    let Some(ask) = week::Ask::rest_of_week(situation) else { return Ok(Draft::default()) };
    match situation.log.weeks.get(&situation.week_of(ask.from).first) {
        None => Draft::weeks(situation, Vec::new(), &ask, true),
        Some(_) if week::is_upset(situation, &ask) => {
            Draft::weeks(situation, Vec::new(), &ask, false)
        }
        Some(_) => Ok(Draft::default()),
    }
}

/// On the week's last day.
fn next_week(situation: &Situation) -> Result<Draft, Failure> {
    let ask = week::Ask::next_week(situation);
    let is_due = situation.week_of(situation.today()).last == situation.today();
    if is_due && !situation.log.weeks.contains_key(&ask.from) {
        return Draft::weeks(situation, Vec::new(), &ask, true);
    }
    Ok(Draft::default())
}
