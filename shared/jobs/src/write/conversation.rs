//! Requests on GitHub issues: we comment a preview, the athlete approves, we comment the receipt.

use feedzone_model::Operation;
use feedzone_render::changes::comment;
use feedzone_store::{GitHubError, Issues, Repository};

use super::plan::short_hash;
use super::{Approval, Order, Origin, Plan, Report, Request, replies};
use crate::coach::{self, Asked, Mode};
use crate::settings::form;
use crate::{Failure, Job, sync};

const TITLE_START: &str = "feedzone:";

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
    /// What a comment that starts with `/coach` asks for.
    pub coach: Option<Result<Asked, Failure>>,
}

pub enum Answer {
    /// It was not meant for feedzone, or its author may not ask.
    Ignored(&'static str),
    Previewed(Box<Plan>),
    /// An approval that was not carried out, and this new preview. `finished` tells of an earlier write.
    Outdated {
        plan: Box<Plan>,
        finished: Option<String>,
    },
    /// An approval of a plan that the coach made for another verdict, and its new answer.
    Replanned(Box<coach::Answer>),
    Carried(Box<Report>),
    Discarded(Vec<String>),
    Synced(sync::Report),
    Coached(Box<coach::Answer>),
    /// A line for each of the coach's settings that the form has changed.
    Set(Vec<String>),
}

enum Wish<'a> {
    Preview,
    Approve(Option<&'a str>),
    Undo(Option<&'a str>),
    Discard(Option<&'a str>),
    Sync,
    Coach(&'a Result<Asked, Failure>),
    Settings,
}

/// Does what the message asks, and says on the issue how it went, also when it fails.
pub async fn answer(job: &Job, message: &Message) -> Result<Answer, Failure> {
    let Some(wish) = message.wish() else {
        return Ok(Answer::Ignored("it asks nothing of feedzone"));
    };
    let issues = issues_of_the_store(job)?;
    if !may_ask(&issues, &message.logins).await.map_err(unanswered)? {
        return Ok(Answer::Ignored("its author may not write to this repository"));
    }
    // Done again, a form or a confirmation would take back what was changed since.
    if matches!(wish, Wish::Settings | Wish::Coach(_) | Wish::Discard(_)) {
        let marker = format!("{} done", message.act());
        if issues.has_comment(message.issue, &marker).await.map_err(unanswered)? {
            return Ok(Answer::Ignored("it has its answer already"));
        }
    }
    let approves = matches!(wish, Wish::Approve(_));
    let answer = grant(job, wish, message).await;
    let (kind, text) = reply(&answer);
    // A run that is repeated finds its reply, unless it now has something else to say.
    let marker = format!("{} {kind}", message.act());
    let said = issues.comment_once(message.issue, &marker, &text).await;
    let answer = answer?;
    said.map_err(unanswered)?;
    let is_settled = match &answer {
        Answer::Carried(report) => approves && report.is_success(),
        Answer::Synced(_) => !message.is_comment,
        Answer::Set(_) => true,
        _ => false,
    };
    if is_settled && is_request_title(&message.title) {
        issues.close(message.issue).await.map_err(unanswered)?;
    }
    let may_have_written = matches!(answer, Answer::Carried(_) | Answer::Coached(_));
    if may_have_written && let Err(failure) = replies::mark_posted(job, &marker).await {
        tracing::debug!("The next sync will find the receipt posted: {failure}");
    }
    Ok(answer)
}

pub(super) fn is_request_title(title: &str) -> bool {
    let start = title.trim_start().get(..TITLE_START.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(TITLE_START))
}

/// Without the capitals and the full stop that a phone adds.
fn command_word(word: &str) -> String {
    word.trim_end_matches(['.', '!', ',', ':']).to_lowercase()
}

impl Message {
    /// Only a comment's first line counts: a reply by e-mail quotes ours below it.
    fn wish(&self) -> Option<Wish<'_>> {
        if !self.is_comment {
            // An issue form puts a heading above each answer.
            let lines = self.text.lines().map(str::trim);
            let answers = lines.filter(|line| !line.is_empty() && !line.starts_with("### "));
            let wish = match answers.map(command_word).eq(["/sync"]) {
                true => Wish::Sync,
                false if form::is_form(&self.text) => Wish::Settings,
                false => Wish::Preview,
            };
            return is_request_title(&self.title).then_some(wish);
        }
        let mut words = self.text.trim_start().lines().next()?.split_whitespace();
        let command = command_word(words.next()?);
        let id = words.next().map(|id| id.trim_matches(|each: char| !each.is_alphanumeric()));
        match command.as_str() {
            "/approve" => Some(Wish::Approve(id)),
            "/undo" => Some(Wish::Undo(id)),
            "/discard" => Some(Wish::Discard(id)),
            "/sync" => Some(Wish::Sync),
            _ => self.coach.as_ref().map(Wish::Coach),
        }
    }

    fn act(&self) -> String {
        short_hash(format!("{}\n{}\n{}", self.issue, self.stamp, self.text).as_bytes())
    }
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

async fn grant(job: &Job, wish: Wish<'_>, message: &Message) -> Result<Answer, Failure> {
    let origin = Origin { issue: Some(message.issue), act: Some(message.act()), unattended: false };
    Ok(match wish {
        Wish::Preview => {
            let request = Request::read(message.text.as_bytes());
            let proposed = async { super::propose(job, &request?, &origin).await }.await;
            // The edit has replaced the older request, even if it cannot be planned.
            if proposed.is_err() {
                super::withdraw(job.store()?.as_ref(), &origin, None).await?;
            }
            Answer::Previewed(Box::new(proposed?))
        }
        Wish::Approve(None) => {
            return Err(Failure::run(
                "An approval must name its plan",
                "Copy the whole line that ends the preview, with its id.",
            ));
        }
        Wish::Approve(Some(id)) => match super::approve(job, id, &origin).await? {
            Approval::Carried(report) => Answer::Carried(report),
            Approval::Outdated { plan, finished } => Answer::Outdated { plan, finished },
            Approval::Replanned(answer) => Answer::Replanned(answer),
        },
        Wish::Discard(id) => Answer::Discarded(super::discard(job, id, &origin).await?),
        Wish::Undo(id) => {
            let order = Order::Undo(id.map(str::to_owned));
            Answer::Carried(Box::new(super::apply(job, order, &origin).await?))
        }
        Wish::Sync => Answer::Synced(sync::sync(job, &sync::Request::default()).await?),
        Wish::Coach(asked) => {
            let Asked { wish, confirm } = asked.as_ref().map_err(Clone::clone)?;
            let mode = if *confirm { Mode::Confirm(origin) } else { Mode::Propose(origin) };
            Answer::Coached(Box::new(wish.grant(job, &mode).await?))
        }
        Wish::Settings => {
            let changes = form::apply(job, &message.text).await?;
            if let Err(failure) = sync::sync(job, &sync::Request::default()).await {
                tracing::warn!("The settings are saved, but the sync after it failed: {failure}");
            }
            Answer::Set(changes)
        }
    })
}

/// What kind of reply it is, and its text.
fn reply(answer: &Result<Answer, Failure>) -> (&str, String) {
    match answer {
        Ok(Answer::Previewed(plan)) if plan.operations.is_empty() => {
            ("done", comment::said("**There is nothing to approve.**", &plan.lines))
        }
        Ok(Answer::Previewed(plan)) => (&plan.id, comment::preview(&plan.lines, &plan.id)),
        Ok(Answer::Outdated { plan, finished }) => {
            (&plan.id, comment::outdated(finished.as_deref(), &plan.lines, &plan.id))
        }
        Ok(Answer::Replanned(answer)) => {
            let (kind, text) = answer.comment();
            (kind, format!("**{}**\n\n{text}", coach::REPLANNED))
        }
        Ok(Answer::Carried(report)) => (report.reply_kind(), receipt(report)),
        Ok(Answer::Discarded(lines)) => ("done", comment::said("**Discarded.**", lines)),
        Ok(Answer::Coached(answer)) => answer.comment(),
        Ok(Answer::Set(changes)) if changes.is_empty() => {
            ("done", "**Your settings say that already.** Nothing was changed.\n".to_owned())
        }
        Ok(Answer::Set(changes)) => {
            ("done", comment::said("**Saved** under `[coach]` in `feedzone.toml`:", changes))
        }
        // The numbers stay out of the issue, which outlives them and may be public.
        Ok(Answer::Synced(_) | Answer::Ignored(_)) => ("done", "**Synced.**\n".to_owned()),
        Err(Failure { cause, remedy, .. }) => {
            let advice = match remedy.as_str() {
                "" => "Correct it by editing this issue, and you get a new preview.",
                remedy => remedy,
            };
            let lines: Vec<String> =
                cause.split("; ").chain(["", advice]).map(str::to_owned).collect();
            ("failed", comment::said("**That did not work.**", &lines))
        }
    }
}

pub(crate) fn receipt(report: &Report) -> String {
    let only_posts = |all: &[Operation]| {
        !all.is_empty() && all.iter().all(|each| matches!(each, Operation::Post { .. }))
    };
    let undoable = report
        .receipt
        .as_deref()
        .filter(|_| !report.is_undone && !only_posts(&report.plan.operations));
    comment::receipt(report.title(), &report.lines(), undoable)
}

pub(super) fn unanswered(error: GitHubError) -> Failure {
    Failure::run(
        format!("Could not answer on the issue: {error}"),
        "Check that the workflow has `issues: write`, and run it again: nothing is done twice.",
    )
}
