//! Requests on GitHub issues: we comment a preview, the athlete approves, we comment the receipt.

use feedzone_render::changes::comment;
use feedzone_store::{GitHubError, Issues, Repository};

use super::text::{self, Typed};
use super::{Caller, Command, Reply, Way, settings_form};
use crate::write::{self, Origin, Request, is_request_title, short_hash, unanswered};
use crate::{Failure, Job, command, sync};

/// Something that a person wrote on an issue.
pub struct Message {
    pub issue: u64,
    pub title: String,
    /// All who had a hand in it: its author, and whoever edited it.
    pub logins: Vec<String>,
    pub text: String,
    /// It is a comment, not the issue's own text.
    pub is_comment: bool,
    /// Tells it from the same words written at another time.
    pub stamp: String,
}

pub enum Handled {
    /// It was not meant for feedzone, or its author may not ask.
    Ignored(&'static str),
    Answered(Reply),
}

/// Does what the message asks, and says on the issue how it went, also when it fails.
pub async fn answer(job: &Job, message: &Message) -> Result<Handled, Failure> {
    let Some(typed) = message.command() else {
        return Ok(Handled::Ignored("it asks nothing of feedzone"));
    };
    let issues = issues_of_the_store(job)?;
    if !may_ask(&issues, &message.logins).await.map_err(unanswered)? {
        return Ok(Handled::Ignored("its author may not write to this repository"));
    }
    let (key, command) = (message.idempotency_key(), typed.as_ref().ok().map(|it| &it.command));
    // These find their own earlier result. Any other, done again, could take back a later change.
    let is_idempotent = matches!(
        command,
        None | Some(Command::Change(_) | Command::Approve(_) | Command::Undo(_) | Command::Sync(_))
    );
    if !is_idempotent
        && issues.has_comment(message.issue, &format!("{key} done")).await.map_err(unanswered)?
    {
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
    let said = issues.comment_once(message.issue, &marker, &text).await;
    let reply = reply?;
    said.map_err(unanswered)?;
    let is_settled = match &reply {
        Reply::Applied(report) => approves && report.is_success(),
        _ => !message.is_comment && !is_request,
    };
    if is_settled && is_request_title(&message.title) {
        issues.close(message.issue).await.map_err(unanswered)?;
    }
    let may_have_written = matches!(reply, Reply::Applied(_) | Reply::Coached(_));
    if may_have_written && let Err(failure) = write::mark_posted(job, &marker).await {
        tracing::debug!("The next sync will find the receipt posted: {failure}");
    }
    Ok(Handled::Answered(reply))
}

impl Message {
    /// Only a comment's first line counts: a reply by e-mail quotes ours below it.
    fn command(&self) -> Option<Result<Typed, Failure>> {
        let confirmed = |command| Some(Ok(Typed { command, confirm: true }));
        if !self.is_comment {
            // An issue form puts a heading above each answer.
            let lines = self.text.lines().map(str::trim);
            let answers = lines.filter(|line| !line.is_empty() && !line.starts_with("### "));
            return if !is_request_title(&self.title) {
                None
            } else if answers.map(command_word).eq(["/sync"]) {
                confirmed(Command::Sync(sync::Request::default()))
            } else if settings_form::is_form(&self.text) {
                confirmed(Command::CoachSettings(self.text.clone()))
            } else {
                let command = Request::read(self.text.as_bytes()).map(Command::change);
                Some(command.map(|command| Typed { command, confirm: false }))
            };
        }
        let mut words = self.text.trim_start().lines().next()?.split_whitespace();
        let name = command_word(words.next()?);
        let id =
            words.next().map(|id| id.trim_matches(|each: char| !each.is_alphanumeric()).to_owned());
        match (name.as_str(), id) {
            ("/approve", Some(id)) => confirmed(Command::Approve(id)),
            ("/approve", None) => Some(Err(Failure::run(
                "An approval must name its plan",
                "Copy the whole line that ends the preview, with its id.",
            ))),
            ("/undo", id) => confirmed(Command::Undo(id)),
            ("/discard", id) => confirmed(Command::Discard(id)),
            ("/sync", _) => confirmed(Command::Sync(sync::Request::default())),
            (name, _) if name.trim_start_matches(['"', '\'', '`', '“']).starts_with('/') => {
                text::parse(&self.text)
            }
            _ => None,
        }
    }

    fn idempotency_key(&self) -> String {
        short_hash(format!("{}\n{}\n{}", self.issue, self.stamp, self.text).as_bytes())
    }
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

/// Without the capitals and the full stop that a phone adds.
fn command_word(word: &str) -> String {
    word.trim_end_matches(['.', '!', ',', ':']).to_lowercase()
}
