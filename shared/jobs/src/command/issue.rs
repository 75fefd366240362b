//! Requests on GitHub issues: we comment a preview, the athlete approves, we comment the receipt.

use chrono::TimeDelta;
use feedzone_render::changes::comment;
use feedzone_render::coach_issue;
use feedzone_store::{GitHubError, Issues, Repository};

use super::text::Typed;
use super::{Caller, Command, Reply, Way, unattended};
use crate::notify::StandingIssue;
use crate::state::contents::StoreContents;
use crate::state::{State, paths};
use crate::write::{self, Origin, is_request_title, unanswered};
use crate::{Failure, Job, command};

pub use super::issue_message::Message;

pub enum Handled {
    /// It was not meant for feedzone, or its author may not ask.
    Ignored(&'static str),
    Answered(Reply),
}

/// Does what the message asks, and says on the issue how it went, also when it fails.
pub async fn answer(job: &Job, message: &Message) -> Result<Handled, Failure> {
    let Some(typed) = message.command(job.now.date_naive()) else {
        return Ok(Handled::Ignored("it asks nothing of feedzone"));
    };
    let mut issues = issues_of_the_store(job)?;
    if let Some(time) = message.written_at {
        issues = issues.since(time.min(job.now) - TimeDelta::hours(1));
    }
    let (key, command) = (message.idempotency_key(), typed.as_ref().ok().map(|it| &it.command));
    // These find their own earlier result. Any other, done again, could take back a later change.
    let is_idempotent = matches!(
        command,
        None | Some(Command::Change(_) | Command::Approve(_) | Command::Undo(_) | Command::Sync(_))
    );
    let is_answered = async {
        Ok(!is_idempotent && issues.has_comment(message.issue, &format!("{key} done")).await?)
    };
    let (is_allowed, state, is_answered) =
        tokio::join!(may_ask(&issues, &message.logins), read_state(job), is_answered);
    // A state that cannot be read fails the command itself, which then says so.
    let state = state.unwrap_or_default();
    if !is_allowed.map_err(unanswered)? {
        return Ok(Handled::Ignored("its author may not write to this repository"));
    }
    if is_answered.map_err(unanswered)? {
        return Ok(Handled::Ignored("it has its answer already"));
    }
    let is_request = !message.is_comment && matches!(command, None | Some(Command::Change(_)));
    let approves = matches!(command, Some(Command::Approve(_)));
    let origin = Origin {
        issue: Some(message.issue),
        idempotency_key: Some(key.clone()),
        unattended: false,
    };
    let running = async {
        let reply = async {
            let Typed { command, confirm } = typed?;
            command::run(job, command, &Caller { way: Way::Issue, origin: origin.clone(), confirm })
                .await
        };
        let reply = reply.await;
        // The edit has replaced the older request, even if it cannot be planned.
        if is_request && reply.is_err() {
            write::withdraw(job.store()?.as_ref(), &origin, None).await?;
        }
        reply
    };
    let reply = running.await;

    let (kind, text) = reply.as_ref().map_or_else(|why| ("failed", failed(why)), Reply::comment);
    // A run that is repeated finds its reply, unless it now has something else to say.
    let marker = format!("{key} {kind}");
    let is_open = matches!(&reply, Ok(Reply::Said(_))) || text.contains("- [ ] ");
    let note = (is_open && state.needs_slash == Some(true))
        .then(|| format!("\n{}\n", coach_issue::SLASH_NOTE));
    let said =
        issues.comment_once(message.issue, &marker, &(text + &note.unwrap_or_default())).await;
    if message.is_a_tick() && !message.is_comment {
        release_buttons(job, &issues, message.issue).await;
    }
    if !state.files.is_empty() {
        unattended::send_messages(job, state.timezone().date(job.now)).await;
    }
    let reply = reply?;
    said.map_err(unanswered)?;
    let is_settled = match &reply {
        Reply::Applied(report) => approves && report.is_success(),
        Reply::Said(said) => said.receipt_kind == Some("done") && said.can_be_undone,
        _ => !message.is_comment && !is_request,
    };
    if is_settled && is_request_title(&message.title) {
        issues.close(message.issue).await.map_err(unanswered)?;
    }
    let may_have_written = match &reply {
        Reply::Said(said) => said.receipt_kind.is_some(),
        other => matches!(other, Reply::Applied(_) | Reply::Coached(_)),
    };
    if may_have_written && let Err(failure) = write::mark_posted(job, &marker).await {
        tracing::debug!("The next sync will find the receipt posted: {failure}");
    }
    Ok(Handled::Answered(reply))
}

/// A box is a button, so its tick is taken away again. It never fails: the next sync does the same.
async fn release_buttons(job: &Job, issues: &Issues, number: u64) {
    let releasing = async {
        let state = read_state(job).await?;
        let Some(standing) = StandingIssue::of(&state, state.needs_slash == Some(true), false)
        else {
            return Ok(());
        };
        issues.update(number, coach_issue::TITLE, &standing.body).await.map_err(unanswered)
    };
    if let Err(failure) = releasing.await {
        tracing::debug!("The next sync resets the boxes: {failure}");
    }
}

async fn read_state(job: &Job) -> Result<State, Failure> {
    let store = job.store()?;
    StoreContents::read_ahead(store.as_ref()).await?;
    let files = store.read(&[paths::STATE], &[]).await?.files;
    files.get(paths::STATE).map_or_else(|| Ok(State::default()), |bytes| State::parse(bytes))
}

fn failed(failure: &Failure) -> String {
    let (mut lines, advice) = match failure.problems() {
        Some(problems) => (
            problems.iter().map(ToString::to_string).collect(),
            "Correct it by editing this issue, and you get a new preview.",
        ),
        None => (vec![failure.cause.clone()], failure.remedy.as_str()),
    };
    lines.extend([String::new(), advice.to_owned()]);
    comment::said("**That did not work.**", &lines)
}

/// Only there do the issue's readers and approvers have the rights that the store gives.
fn issues_of_the_store(job: &Job) -> Result<Issues, Failure> {
    let is_the_store = |workflow: Repository| {
        let store = job.repository().ok().flatten();
        store.is_some_and(|store| store.to_string().eq_ignore_ascii_case(&workflow.to_string()))
    };
    let here = job.sources.workflow_repository().is_none_or(is_the_store);
    job.issues()?.filter(|_| here).ok_or_else(|| {
        Failure::settings(
            "Requests on issues work only in the repository that is the store",
            "Open the issue there, or remove FEEDZONE_STORE from this workflow.",
        )
    })
}

async fn may_ask(issues: &Issues, logins: &[String]) -> Result<bool, GitHubError> {
    for login in logins {
        if !issues.may_write(login).await? {
            return Ok(false);
        }
    }
    Ok(!logins.is_empty())
}
