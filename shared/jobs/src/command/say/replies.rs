//! Yes, no and undo.

use feedzone_coaching::log::Trouble;
use feedzone_model::format;
use feedzone_sentences::{Context, Topic};

use super::Trust;
use super::conversation::{Offered, RECENT, Told, Undo};
use super::turn::Turn;
use crate::Failure;
use crate::coach::state::CoachState;
use crate::command::caller::Mode;
use crate::command::steps::FollowUp;
use crate::command::{calendar, settings_edit};
use crate::sources::imports;
use crate::write::{self, Withdrawal, Write};

impl Turn<'_, '_> {
    /// Without an id, the newest preview of this place.
    pub(super) async fn approve(&mut self, id: Option<&str>) -> Result<(), Failure> {
        let id = id.map(str::to_owned).or(self.thread.answered.clone()).or(self.waiting());
        let Some(id) = id else {
            self.understood(
                "No preview is waiting here, so nothing was changed. One lasts 24 hours.",
            );
            self.repeat_question();
            return Ok(());
        };
        let offer =
            self.conversation.offer_at(self.origin.issue).filter(|offer| offer.id == id).cloned();
        let Some(offer) = offer else {
            let reply = calendar::approve(self.steps, &id, self.origin).await?;
            self.conversation.offers.retain(|offer| offer.issue != self.origin.issue);
            return self.include(reply).await;
        };
        self.conversation.offers.retain(|other| *other != offer);
        match offer.what {
            Offered::Undo(receipt) => self.undo_write(Some(receipt)).await,
            Offered::Words { text, on, asked } => {
                let context = Context { today: on, asked, ..self.context() };
                Box::pin(self.act_on(&text, &context, Trust::Approved)).await
            }
        }
    }

    pub(super) async fn decline(&mut self) -> Result<(), Failure> {
        self.understood(match self.waiting() {
            Some(_) => "The preview is dropped. Nothing of it was written.",
            None => "No preview is waiting here, so nothing was changed. To take back the last change, say \"undo\".",
        });
        self.withdraw(Withdrawal::Discarded, None).await
    }

    /// Takes back the newest thing of this place: a preview, a message that counted at once, or a write.
    pub(super) async fn undo(&mut self) -> Result<(), Failure> {
        let key = &self.origin.idempotency_key;
        if self.thread.answered.is_some() || self.thread.has_open_write {
            return self.undo_write(None).await;
        }
        if key.is_some() && self.conversation.undone_by == *key {
            self.understood("That is taken back already.");
            return Ok(());
        }
        let (waiting, written) = (self.waiting(), self.thread.written.clone());
        let is_newest = |told: &Told| {
            told.after_write == written.as_ref().map(|(id, _)| id.clone())
                && (waiting.is_none() || told.preview == waiting)
        };
        let place = self.conversation.told.iter().rposition(|told| told.issue == self.origin.issue);
        let told = place.filter(|at| is_newest(&self.conversation.told[*at]));
        if waiting.is_some() || told.is_some() {
            self.conversation.undone_by = key.clone();
        }
        if waiting.is_some() {
            self.decline().await?;
        }
        match (told, written) {
            (Some(at), _) => {
                for undo in self.conversation.told[at].undos.clone().iter().rev() {
                    self.restore(undo).await?;
                }
                self.conversation.told.remove(at);
                self.steps.sync_afterwards(FollowUp::FilesOnly);
            }
            _ if waiting.is_some() => {}
            (None, None) => self.understood("There is nothing of yours here to take back."),
            (None, Some((receipt, at))) if self.job.now - at >= RECENT => {
                let day = format::day(self.stored.timezone().date(at));
                self.understood(format!(
                    "Your last change here is from {day}. Undoing it would do this."
                ));
                self.add(
                    write::preview(self.job, &Write::Undo(Some(receipt.clone()))).await?.lines,
                );
                self.offer(Offered::Undo(receipt)).await?;
            }
            (None, Some(_)) => self.undo_write(None).await?,
        }
        Ok(())
    }

    async fn undo_write(&mut self, receipt: Option<String>) -> Result<(), Failure> {
        let mode = Mode::Confirm(self.origin.clone());
        let reply = calendar::change(self.steps, Write::Undo(receipt), &mode).await?;
        // The loop is not to write again at once what was just taken back.
        self.steps.sync_afterwards(FollowUp::FilesOnly);
        self.include(reply).await?;
        let marked = self.stored.coach_log.days.range(self.context().today..);
        let marks = marked.filter_map(|(date, day)| Some((*date, day.trouble?)));
        let marks: Vec<_> = marks.filter(|(_, trouble)| *trouble != Trouble::Stopped).collect();
        let first = marks.chunk_by(|one, next| one.1 == next.1).next().and_then(<[_]>::last);
        self.add(first.map(|(last, trouble)| {
            let cure = if *trouble == Trouble::Away { "I am home again" } else { "I am well again" };
            let last = format::day(*last);
            format!("You are still marked {trouble} until {last}, and the coach plans for that. If it is wrong, say \"{cure}\".")
        }));
        Ok(())
    }

    async fn restore(&mut self, undo: &Undo) -> Result<(), Failure> {
        let (job, store) = (self.job, self.store);
        let sentence = match undo {
            Undo::Marks(marks) => {
                let edit = |coach: &mut CoachState| {
                    marks.iter().for_each(|(date, was)| {
                        coach.log.days.entry(*date).or_default().trouble = *was
                    });
                };
                CoachState::amend(job, store, edit).await?;
                "Your days of illness, soreness and travel are as they were before."
            }
            Undo::Hurts(days) => {
                let edit = |coach: &mut CoachState| {
                    for (date, was) in days {
                        coach.log.days.entry(*date).or_default().hurts.clone_from(was);
                    }
                };
                return CoachState::amend(job, store, edit).await.map(drop);
            }
            Undo::CheckIn(date, was) => {
                let edit = |coach: &mut CoachState| {
                    coach.log.days.entry(*date).or_default().checkin = was.as_deref().cloned()
                };
                CoachState::amend(job, store, edit).await?;
                "What you said of how you feel is taken back."
            }
            Undo::Workout(record) => {
                imports::add(job, store, std::slice::from_ref(record), "Take a workout back")
                    .await?;
                match record.is_withdrawal() {
                    true => "The workout that you logged is taken back.",
                    false => "The one that it replaced counts again.",
                }
            }
            Undo::Settings(edits) => {
                settings_edit::apply((job, store), edits, true, |_| Ok(())).await?;
                let topics = [
                    ("goals", Topic::Goal),
                    ("weekly_hours", Topic::Time),
                    ("minutes", Topic::Days),
                ];
                self.conversation.answered.retain(|topic| {
                    !edits.iter().any(|edit| topics.contains(&(&edit.key, *topic)))
                });
                match edits.iter().any(|edit| edit.key == "loop") {
                    true => {
                        "The loop is as it was before. Workouts that it has planned stay on your calendar."
                    }
                    false => "Your settings are as they were before.",
                }
            }
            Undo::Dossier(was) => {
                self.save_dossier(was.as_deref()).await?;
                "Your dossier is as it was before."
            }
        };
        self.understood(sentence);
        Ok(())
    }
}
