//! What the coach does after a sync, unasked. It changes only its own, unedited entries.

use chrono::NaiveDate;
use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::Entry;
use feedzone_coaching::preferences::Loop;
use feedzone_coaching::{Situation, today, week};
use feedzone_model::Timezone;
use feedzone_store::Store;

use super::steps::Steps;
use super::{Calendar, coaching};
use crate::athlete::Snapshot;
use crate::coach::draft::Draft;
use crate::coach::outbox::{self, Letter};
use crate::coach::state::{CoachState, PendingLogEntries};
use crate::coach::{self, Occasion, RenewedJob};
use crate::sources::wearables;
use crate::sync::Locked;
use crate::write::{self, Origin};
use crate::{Failure, Job};

/// What a sync has found to be due, from the state that it had read anyway.
#[derive(Default)]
pub(super) struct Due {
    approvals: bool,
    block: bool,
    /// The athlete's time zone, while WHOOP is connected and the log lacks today's band.
    whoop: Option<Timezone>,
    day: bool,
    /// Something has happened since the day was coached: its options may be decided, or its plan upset.
    second_look: bool,
    /// Today, if a message waits or may come to.
    messages: Option<NaiveDate>,
    /// The offer for a day of bad weather, by its name in the outbox.
    weather: Option<(String, Letter)>,
}

pub(super) fn warn(failure: &Failure) {
    tracing::warn!("The coach has to wait for the next run: {}", failure.with_remedy());
}

impl Due {
    pub(super) fn of(job: &Job, synced: &Locked, has_news: bool) -> Result<Self, Failure> {
        let Locked { stored, settings, .. } = synced;
        let coach = stored.coach_file.as_deref().map(CoachState::parse).transpose()?;
        let (coach, today) = (coach.unwrap_or_default(), stored.timezone().date(job.now));
        let day = coach.log.day(today);
        let is_on = settings.coach.runs != Loop::Off && !stored.public;
        let is_uncoached = is_on && !day.is_some_and(|day| day.coached);
        let lacks_band = wearables::has_whoop(job, &stored.accounts)
            && coach.log.self_report(today).whoop.is_none();
        let weather = Letter::on_the_weather(job, stored, &coach, today);
        Ok(Self {
            approvals: has_news && coach.awaiting.values().any(|awaited| awaited.until > job.now),
            block: has_news && (coach.block_waits || !coach.blocks.is_empty()),
            whoop: lacks_band.then(|| stored.timezone()),
            day: is_uncoached,
            messages: (is_uncoached
                || (is_on && has_news)
                || weather.is_some()
                || outbox::is_due(job, &coach, today))
            .then_some(today),
            second_look: is_on && has_news && !is_uncoached,
            weather,
        })
    }

    pub(super) fn messages_only(self) -> Self {
        Self { messages: self.messages, ..Self::default() }
    }

    /// Adds the approved plans, a waiting or undone block and WHOOP's band to the coach's state. Tells
    /// whether that changed, which outdates the files.
    pub(super) async fn remember(&self, job: &Job, asks_wearables: bool) -> Result<bool, Failure> {
        let store = job.store()?;
        let store = store.as_ref();
        let mut changed = self.approvals && remember_approved(job, store).await?;
        if self.block {
            let undone = write::undone(store).await?;
            changed |= CoachState::amend(job, store, |coach| coach.follow_undo(&undone)).await?;
        }
        if let Some(timezone) = self.whoop.as_ref().filter(|_| asks_wearables)
            && let Some(band) = wearables::whoop_band(job, store, timezone).await
        {
            changed |= coach::remember_band(job, store, band).await?;
        }
        Ok(changed)
    }

    pub(super) async fn carry_out(self, steps: &mut Steps<'_>) {
        if let Err(failure) = self.plan(steps).await {
            warn(&failure);
        }
        if let Err(failure) = self.offer(steps.job).await {
            warn(&failure);
        }
        if let Some(today) = self.messages.filter(|_| !steps.holds_messages) {
            send_messages(steps.job, today).await;
        }
    }

    async fn offer(&self, job: &Job) -> Result<(), Failure> {
        let Some(letter) = self.weather.clone() else { return Ok(()) };
        let memory = PendingLogEntries { letter: Some(letter), ..PendingLogEntries::default() };
        CoachState::remember(job, job.store()?.as_ref(), &memory).await.map(drop)
    }

    async fn plan(&self, steps: &mut Steps<'_>) -> Result<(), Failure> {
        if !self.day && !self.second_look {
            return Ok(());
        }
        let store = steps.job.store()?;
        let snapshot = coach::snapshot(steps.job, store.as_ref()).await?;
        if !snapshot.is_current() {
            return Ok(());
        }
        let mut coach = Coach { steps, store: store.as_ref(), snapshot, written_by: None };
        coach.step(|situation| Ok(Draft::settle(situation)), None).await?;
        if self.day { coach.day().await } else { coach.second_look().await }
    }
}

pub(super) async fn send_messages(job: &Job, today: NaiveDate) {
    if let Err(failure) = outbox::deliver(job, today).await {
        tracing::warn!("The messages have to wait for the next run: {}", failure.with_remedy());
    }
}

pub(super) async fn remember_approved(job: &Job, store: &dyn Store) -> Result<bool, Failure> {
    let coach = CoachState::read(store).await?;
    let (applied, mut changed) = (write::applied_plans(store).await?, false);
    for (plan, awaited) in coach.awaiting.iter().filter(|(plan, _)| applied.contains(plan)) {
        let memory = awaited.memory.without_outdated(&coach.log);
        changed |= CoachState::remember_written(job, store, plan, &memory).await?;
    }
    Ok(changed)
}

struct Coach<'a, 'job> {
    steps: &'a mut Steps<'job>,
    store: &'a dyn Store,
    snapshot: Snapshot,
    /// Set while the snapshot lacks what a step has written.
    written_by: Option<RenewedJob>,
}

impl Coach<'_, '_> {
    async fn catch_up(&mut self) -> Result<(), Failure> {
        if let Some(renewed) = self.written_by.take() {
            let (job, store) = renewed.or(self.steps.job, self.store);
            self.snapshot = coach::snapshot(job, store).await?;
        }
        Ok(())
    }

    /// Once recovery has arrived, or the cut-off has passed. Each step can be done again without
    /// harm, and the day is marked only after the last.
    async fn day(&mut self) -> Result<(), Failure> {
        self.catch_up().await?;
        let (snapshot, job) = (&self.snapshot, self.steps.job);
        let (preferences, today) = (&snapshot.settings.coach, snapshot.today);
        if snapshot.stored.coach_log.day(today).is_some_and(|day| day.coached) {
            return Ok(());
        }
        let is_late = snapshot.timezone.wall_clock(job.now).time() >= preferences.cutoff;
        let plans_weeks = preferences.runs == Loop::Weekly;
        let checkin =
            snapshot.with_situation(|situation| CheckIn::of(situation, Answers::default(), None));
        if !checkin.is_measured() && !is_late && !self.steps.is_eager {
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

    /// An illness or a poor rating withdraws what was planned, and the week's last session ends the week.
    async fn second_look(&mut self) -> Result<(), Failure> {
        if self.snapshot.settings.coach.runs == Loop::Weekly {
            let mend = |situation: &Situation| match week::Ask::rest_of_week(situation) {
                Some(ask) if week::is_broken(situation, &ask) => {
                    Draft::weeks(situation, Vec::new(), &ask, false)
                }
                _ => Ok(Draft::default()),
            };
            self.step(mend, None).await?;
            self.step(next_week, None).await?;
        }
        let options = |situation: &Situation| {
            let checkin = CheckIn::of(situation, Answers::default(), None);
            if !today::is_overruled(situation, &checkin) {
                return Ok(Draft::default());
            }
            Draft::offered(situation, checkin, today::Ask { minutes: None, unattended: true })
        };
        self.step(options, None).await
    }

    /// Drafts, writes, remembers and syncs. `done` is remembered with whatever comes of it.
    async fn step(
        &mut self,
        think: impl FnOnce(&Situation) -> Result<Draft, Failure>,
        done: Option<Entry>,
    ) -> Result<(), Failure> {
        self.catch_up().await?;
        let (job, snapshot) = (self.steps.job, &self.snapshot);
        let draft = snapshot.with_situation(think)?;
        // A day that is planned again under a stricter verdict is news again.
        let planned =
            snapshot.stored.coach_log.today.as_ref().filter(|plan| plan.date == snapshot.today);
        let again = planned.filter(|_| draft.subject.as_ref().is_some_and(|it| it.is_routine()));
        // An athlete who has just said so on the issue has had their answer.
        let is_told = again.is_some() && self.steps.holds_messages;
        let again = again.map(|plan| format!(" after {}", plan.checkin.light)).unwrap_or_default();
        let name =
            draft.subject.as_ref().filter(|_| !is_told).map(|subject| subject.name() + &again);
        let draft = coach::improve(job, snapshot, draft, Occasion::Loop).await?;
        let mut draft = draft.after(Draft::remembering(done.into_iter().collect()));
        if draft.is_empty() {
            return Ok(());
        }
        draft.memory.letter = name.zip(Letter::of(job, &snapshot.stored, &draft, snapshot.today));
        let renewed = RenewedJob::of(job, snapshot)?;
        self.steps.has_waited = renewed.is_renewed();
        let origin = &Origin { unattended: true, ..Origin::default() };
        let (place, request) = (renewed.or(job, self.store), coaching::request(&draft, snapshot));
        let calendar = coaching::carry_out(self.steps, place, &draft, request, origin).await?;
        if let Some(warning) = self.steps.sync_if_written().await {
            tracing::warn!("{warning}");
        }
        if let Calendar::Written(mut report) = calendar {
            self.steps.loop_wrote = true;
            write::recheck(place.0, &mut report, &self.steps.aftermath).await;
            report
                .error
                .map_or(Ok(()), |error| Err(Failure::run(error, "The next run finishes it.")))?;
        }
        self.written_by = Some(renewed);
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

/// After the week's last session. If that is missed, the next morning plans the week.
fn next_week(situation: &Situation) -> Result<Draft, Failure> {
    let ask = week::Ask::next_week(situation);
    if week::is_over(situation) && !situation.log.weeks.contains_key(&ask.from) {
        return Draft::weeks(situation, Vec::new(), &ask, true);
    }
    Ok(Draft::default())
}
