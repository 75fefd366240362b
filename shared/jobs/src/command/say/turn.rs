//! One message and the answer to it, as that is put together.

use feedzone_render::changes::{outdated_notice, section};
use feedzone_sentences::Context;
use feedzone_store::Store;

use super::conversation::{Conversation, Offer, Offered, Told, Undo};
use crate::athlete::Snapshot;
use crate::command::steps::Steps;
use crate::command::{Calendar, Reply};
use crate::settings::Settings;
use crate::state::contents::StoreContents;
use crate::state::{file, paths};
use crate::write::thread::Thread;
use crate::write::{Origin, Report, Withdrawal, short_hash};
use crate::{Failure, Job, coach, sync};

/// The answer to plain words.
#[derive(Debug, Default)]
pub struct Said {
    /// What was understood, in a sentence. Or that nothing was.
    pub understood: String,
    /// Plain text, in which an indented line belongs to the one above it.
    pub lines: Vec<String>,
    /// The id of the preview that now waits. The words `approve ID` apply it, and `no` drops it.
    pub approval: Option<String>,
    /// Something was written or remembered that the word `undo` takes back.
    pub can_be_undone: bool,
    /// Not 0 if a service or the store failed.
    pub exit_code: u8,
    /// The word by which a repeated run knows a receipt, if this is one.
    pub(in crate::command) receipt_kind: Option<&'static str>,
}

pub(super) struct Turn<'a, 'job> {
    pub(super) steps: &'a mut Steps<'job>,
    pub(super) job: &'job Job,
    pub(super) store: &'a dyn Store,
    pub(super) origin: &'a Origin,
    /// These three are as the message found them.
    pub(super) stored: StoreContents,
    pub(super) settings: Settings,
    pub(super) thread: Thread,
    found: Conversation,
    pub(super) conversation: Conversation,
    pub(super) said: Said,
    /// What takes back all that this message has had remembered.
    pub(super) undos: Vec<Undo>,
    /// The files show all that is remembered.
    pub(super) is_synced: bool,
    /// The message has answered a question of the first conversation.
    pub(super) has_answered: bool,
    /// `--confirm` cannot cover its preview: that is a guess, or replaces one that was outdated.
    pub(super) must_be_shown: bool,
}

impl<'a, 'job> Turn<'a, 'job> {
    pub(super) async fn open(
        steps: &'a mut Steps<'job>,
        store: &'a dyn Store,
        origin: &'a Origin,
    ) -> Result<Self, Failure> {
        let job = steps.job;
        let (mut stored, thread, found) = tokio::try_join!(
            StoreContents::read(job, store, paths::LATEST),
            Thread::read(job, store, origin),
            file::read::<Conversation>(store)
        )?;
        if stored.public || !stored.settings.athletes.is_empty() {
            return Err(Failure::settings(
                format!(
                    "{} is public or a club's, so the coach takes no words there",
                    store.location()
                ),
                "Make the repository private. In a club, name the athlete.",
            ));
        }
        // Only a sync learns the athlete's time zone.
        let is_synced = stored.state.published_at.is_none();
        if is_synced {
            steps.sync(&sync::Request::default()).await?;
            stored = StoreContents::read(job, store, paths::LATEST).await?;
        }
        let (settings, conversation) = (job.sources.settings(&stored.settings)?, found.at(job.now));
        let (said, undos) = (Said::default(), Vec::new());
        Ok(Self {
            steps,
            job,
            store,
            origin,
            stored,
            settings,
            thread,
            found,
            conversation,
            said,
            undos,
            is_synced,
            has_answered: false,
            must_be_shown: false,
        })
    }

    pub(super) fn context(&self) -> Context {
        Context {
            today: self.stored.timezone().date(self.job.now),
            week_start: self.settings.options.week_start,
            asked: self.conversation.question(&self.settings.coach),
        }
    }

    pub(super) async fn sync(&mut self) -> Result<(), Failure> {
        if !std::mem::replace(&mut self.is_synced, true) {
            self.steps.sync(&sync::Request::default()).await?.not_remembered.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    pub(super) async fn snapshot(&self) -> Result<Snapshot, Failure> {
        coach::snapshot(self.job, self.store).await
    }

    pub(super) fn understood(&mut self, sentence: impl AsRef<str>) {
        let understood = &mut self.said.understood;
        understood.extend([if understood.is_empty() { "" } else { " " }, sentence.as_ref()]);
    }

    /// Adds a paragraph.
    pub(super) fn add(&mut self, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<String> = lines.into_iter().skip_while(String::is_empty).collect();
        let is_apart = !self.said.lines.is_empty() && !lines.is_empty();
        self.said.lines.extend(is_apart.then(String::new).into_iter().chain(lines));
    }

    /// The id of the newest preview of this place.
    pub(super) fn waiting(&self) -> Option<String> {
        let offer = self.conversation.offer_at(self.origin.issue);
        self.thread.waiting.clone().or(offer.map(|offer| offer.id.clone()))
    }

    /// Lets what changes no calendar wait for a yes, in the place of any earlier preview.
    pub(super) async fn offer(&mut self, what: Offered) -> Result<(), Failure> {
        let id = short_hash(&serde_json::to_vec(&(&what, self.job.now, self.origin))?);
        self.withdraw(Withdrawal::Superseded, None).await?;
        self.conversation.offers.push(Offer {
            id: id.clone(),
            issue: self.origin.issue,
            at: self.job.now,
            what,
        });
        self.said.approval = Some(id);
        Ok(())
    }

    pub(super) async fn withdraw(
        &mut self,
        why: Withdrawal,
        keep: Option<&str>,
    ) -> Result<(), Failure> {
        self.conversation.offers.retain(|offer| offer.issue != self.origin.issue);
        // On an issue, a new plan has withdrawn the others already.
        if self.thread.waiting.take().is_some() && (keep.is_none() || self.origin.issue.is_none()) {
            self.thread.withdraw(self.store, self.origin, why, keep).await?;
        }
        Ok(())
    }

    /// Adds what a command has come to.
    pub(super) async fn include(&mut self, reply: Reply) -> Result<(), Failure> {
        match &reply {
            Reply::Outdated { finished, .. } => self.add(
                [outdated_notice(finished.is_some()).to_owned()]
                    .into_iter()
                    .chain(finished.clone()),
            ),
            Reply::Replanned(_) => self.add([crate::command::reply::REPLANNED.to_owned()]),
            _ => {}
        }
        self.add(match &reply {
            Reply::Applied(report) if report.is_success() && !report.unchanged => {
                let done = report.done.iter().map(|line| format!("  {line}")).collect();
                [
                    done,
                    section("Warnings", &report.warnings),
                    section("Cannot be undone", &report.plan.preview.lasting),
                ]
                .concat()
            }
            other => other.lines(),
        });
        let plan = match &reply {
            Reply::Previewed { plan, .. } | Reply::Outdated { plan, .. } => Some(plan),
            Reply::Coached(answer) | Reply::Replanned(answer) => match &answer.calendar {
                Calendar::Previewed { plan, .. } => Some(plan),
                _ => None,
            },
            Reply::Applied(report) => {
                self.receipt(report);
                None
            }
            _ => None,
        };
        let Some(plan) = plan.filter(|plan| !plan.operations.is_empty()) else { return Ok(()) };
        self.said.approval = Some(plan.id.clone());
        self.withdraw(Withdrawal::Superseded, Some(&plan.id)).await
    }

    fn receipt(&mut self, report: &Report) {
        self.understood(format!("{}.", report.title()));
        (self.said.exit_code, self.said.receipt_kind) =
            (report.exit_code(), Some(report.reply_kind()));
        self.said.can_be_undone = report.receipt.is_some() && !report.is_undo && !report.is_undone;
    }

    /// Stores what the conversation has come to. A failure is told with what was done before it.
    pub(super) async fn close(mut self, outcome: Result<(), Failure>) -> Result<Said, Failure> {
        if let Err(failure) = outcome {
            let is_theirs = failure.problems().is_some() || failure.kind == crate::ErrorKind::Usage;
            self.said.exit_code = if is_theirs { 0 } else { failure.exit_code() };
            self.understood(if self.undos.is_empty() {
                "That did not work."
            } else {
                "The rest did not work."
            });
            let problems = failure.problems().map(|all| {
                all.iter().map(|it| feedzone_model::text::capitalised(&it.text) + ".").collect()
            });
            self.add(problems.unwrap_or_else(|| vec![failure.with_remedy()]));
        }
        if !self.undos.is_empty() {
            self.said.can_be_undone = !self.has_answered;
            self.conversation.told.push(Told {
                issue: self.origin.issue,
                at: self.job.now,
                after_write: self.thread.written.map(|(id, _)| id),
                preview: self.said.approval.clone(),
                undos: self.undos,
            });
        }
        if self.conversation != self.found.at(self.job.now) {
            let (found, ours) = (&self.found, &self.conversation);
            file::amend(self.job.renewed().store()?.as_ref(), |now: &mut Conversation| {
                now.merge(found, ours)
            })
            .await?;
        }
        Ok(self.said)
    }
}
