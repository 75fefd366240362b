//! The coach's commands: sync, draft, and with approval write and remember.

use feedzone_services::models::Listener;
use feedzone_store::Store;
use serde_json::Value;

use super::caller::Mode;
use super::steps::{FollowUp, Steps};
use super::{Answer, Calendar, Reply};
use crate::athlete::{Audience, Snapshot};
use crate::coach::chat::{self, Question};
use crate::coach::draft::Draft;
use crate::coach::replan::MadeFor;
use crate::coach::state::CoachState;
use crate::coach::{self, Occasion, RenewedJob, Task};
use crate::sources::imports;
use crate::state::paths::PLAN_FILES;
use crate::write::{self, Origin, Request, Write};
use crate::{Failure, Job, SharedFiles, sync};

const NO_CALENDAR: &str =
    "No calendar is connected, so the plan is kept in the brief, plan/ and plan.ics alone.";
const FINISHED: &str =
    "Before this, the sync finished an earlier write that was still open. Undo takes it back.";
pub(super) const REMEMBERED: &str =
    "What you said about how you feel is logged, and needs no approval.";

pub(super) async fn answer(
    steps: &mut Steps<'_>,
    task: &Task,
    mode: &Mode,
) -> Result<Box<Answer>, Failure> {
    task.check()?;
    let occasion = match mode {
        Mode::SharedPreview { .. } => return shared_preview(steps.job, task).await,
        Mode::Preview { .. } | Mode::Propose(_) => Occasion::Preview,
        Mode::Confirm(_) => Occasion::Confirmation,
    };
    // Only a full refresh sees a race that was just added far ahead.
    let full_refresh = matches!(task, Task::Season {});
    let mut finished_a_write = false;
    if !std::mem::take(&mut steps.is_fresh) || full_refresh {
        let synced =
            steps.sync(&sync::Request { full_refresh, ..sync::Request::default() }).await?;
        synced.not_remembered.map_or(Ok(()), Err)?;
        finished_a_write = synced.finished_a_write;
    }
    let (job, store) = (steps.job, steps.job.store()?);
    let snapshot = &coach::snapshot_for_task(Audience::Coach, job, store.as_ref(), task).await?;
    let mut draft = coach::advise(job, snapshot, task, occasion).await?;
    let renewed = RenewedJob::of(job, snapshot)?;
    steps.has_waited = renewed.is_renewed();
    let (job, store) = renewed.or(job, store.as_ref());

    let mut needs_approval = !matches!(mode, Mode::Confirm(_)) && !draft.is_empty();
    let mut notes = Vec::from_iter(finished_a_write.then_some(FINISHED));
    let (said, request) = (draft.memory.about_the_body(), request(&draft, snapshot));
    if let Mode::Propose(origin) = mode {
        // What the athlete says of their body is remembered at once.
        if !said.entries.is_empty() {
            if CoachState::remember(job, store, &said).await? {
                steps.sync_afterwards(FollowUp::FilesOnly);
            }
            notes.push(REMEMBERED);
            needs_approval &= !task.is_check_in() || draft.logged.is_some();
        }
        if request.is_none() && !task.is_check_in() {
            write::withdraw(store, origin, None).await?;
        }
    }
    if request.is_some() && snapshot.inputs().athlete.provenance.without_calendar {
        notes.push(NO_CALENDAR);
    }
    draft.lines.extend(notes.into_iter().flat_map(|note| [String::new(), note.to_owned()]));
    let calendar = match (mode, request) {
        (Mode::Confirm(origin), request) => {
            carry_out(steps, (job, store), &draft, request, origin).await?
        }
        (_, None) => Calendar::Unchanged,
        (Mode::Propose(origin), Some(request)) => {
            let plan = write::propose(job, &request, origin).await?;
            if plan.operations.is_empty() {
                // There is no plan to approve, so only a confirmation remembers what was said.
                Calendar::Unchanged
            } else {
                let log = snapshot.stored.coach_log.clone().with(&said.entries);
                let made_for = MadeFor::of(task, &log);
                CoachState::amend(job, store, |coach| {
                    coach.await_approval(&plan.id, &draft.memory, made_for.clone(), job.now)
                })
                .await?;
                Calendar::Previewed { plan: Box::new(plan), is_stored: true }
            }
        }
        (_, Some(request)) => {
            let plan = write::preview(job, &Write::Changes(request)).await?;
            Calendar::Previewed { plan: Box::new(plan), is_stored: false }
        }
    };
    Ok(Box::new(Answer { lines: draft.lines, result: draft.result, calendar, needs_approval }))
}

/// Drafts from the very inputs that the shared files are made from, so it can tell nothing private.
/// It reads the store, and asks no service and no model.
async fn shared_preview(job: &Job, task: &Task) -> Result<Box<Answer>, Failure> {
    let shared = SharedFiles::open(job).await?;
    if shared.is_none_or(|files| files.id(&format!("{PLAN_FILES}/week.json")).is_none()) {
        return Err(Failure::usage(
            "The coach's plans are not shared",
            "Either no sync has made them yet, or the athlete shares only the brief.",
        ));
    }
    let snapshot =
        coach::snapshot_for_task(Audience::Shared, job, job.store()?.as_ref(), task).await?;
    let Draft { lines, result, .. } = snapshot.with_situation(|situation| task.draft(situation))?;
    Ok(Box::new(Answer { lines, result, calendar: Calendar::Unchanged, needs_approval: true }))
}

/// The draft's changes, tied to the calendar that they were made for: another run, or the athlete,
/// may change that before they are written.
pub(super) fn request(draft: &Draft, snapshot: &Snapshot) -> Option<Request> {
    let (events, days) = (snapshot.inputs().athlete.events(), draft.days(snapshot.today));
    (!draft.edits.is_empty()).then(|| Request::from_coach(draft.edits.clone(), events, days))
}

/// The plan is remembered only once the calendar has it. Until then it waits in the coach's state, so
/// that the sync which finishes an open or killed write remembers it. The loop just plans again.
pub(super) async fn carry_out(
    steps: &mut Steps<'_>,
    (job, store): (&Job, &dyn Store),
    draft: &Draft,
    request: Option<Request>,
    origin: &Origin,
) -> Result<Calendar, Failure> {
    if let Some(workout) = &draft.logged {
        imports::add(job, store, std::slice::from_ref(workout), "Log a workout").await?;
    }
    let (mut report, mut awaited) = (None, None);
    if let Some(request) = request {
        if !origin.unattended {
            let id = request.id()?;
            let wait =
                |coach: &mut CoachState| coach.await_approval(&id, &draft.memory, None, job.now);
            CoachState::commit(job, store, &draft.memory.about_the_body(), wait).await?;
            awaited = Some(id);
        }
        // The follow-up below takes the place of the usual one after a write.
        let aftermath = &mut write::Aftermath::default();
        report = Some(write::apply(job, Write::Changes(request), origin, aftermath).await?);
        steps.aftermath.needs_full_refresh |= aftermath.needs_full_refresh;
    }
    if report.as_ref().is_none_or(write::Report::is_success) {
        match awaited {
            Some(id) => CoachState::remember_written(job, store, &id, &draft.memory).await?,
            None => CoachState::remember(job, store, &draft.memory).await?,
        };
    }
    steps.sync_afterwards(FollowUp::FilesOnly);
    Ok(report.map_or(Calendar::Unchanged, |report| Calendar::Written(Box::new(report))))
}

/// A question is answered whatever the mode, since it changes no calendar.
pub(super) async fn chat(
    steps: &mut Steps<'_>,
    question: &Question,
    origin: &Origin,
    show: Listener<'_>,
) -> Result<Reply, Failure> {
    question.check()?;
    let mut lines = Vec::new();
    let mut tell = |line: &str| {
        show(line);
        lines.push(line.to_owned());
    };
    if !question.message().is_empty() {
        match steps.sync(&sync::Request::default()).await {
            Err(failure) if failure.is_configuration() => return Err(failure),
            Err(_) => tell("The sync failed, so this goes by the last brief."),
            Ok(_) => {}
        }
    }
    chat::answer(steps.job, question, origin.idempotency_key.as_deref(), &mut tell).await?;
    let (result, calendar) = (Value::Null, Calendar::Unchanged);
    Ok(Reply::Coached(Box::new(Answer { lines, result, calendar, needs_approval: false })))
}
