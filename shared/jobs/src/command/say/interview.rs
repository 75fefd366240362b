//! The first conversation: four questions, then the season, and the offer of the loop.

use feedzone_coaching::preferences::{Loop, Preferences};
use feedzone_render::coach_issue::QUESTIONS;
use feedzone_sentences::{Intent, Topic};

use super::conversation::{Conversation, Offered};
use super::turn::Turn;
use crate::state::contents::StoreContents;
use crate::state::{file, paths};
use crate::{Failure, Job};

const TOPICS: [Topic; 4] = [Topic::Goal, Topic::Time, Topic::Days, Topic::Injuries];
const LOOP_OFFER: &str = "Shall I take it from here? Then I put this week's workouts on your calendar now, plan each \
    week after it, and tell you each morning what to do. I never touch a workout that you made or edited. If \
    not, say \"plan my week\" whenever you want one.";

/// The question that the coach would like answered next, if any.
pub async fn first_question(job: &Job) -> Result<Option<String>, Failure> {
    let store = job.store()?;
    let (stored, conversation) = tokio::try_join!(
        StoreContents::read(job, store.as_ref(), paths::LATEST),
        file::read::<Conversation>(store.as_ref())
    )?;
    let topic = conversation.question(&job.sources.settings(&stored.settings)?.coach);
    Ok(topic.map(|topic| QUESTIONS[topic as usize].to_owned()))
}

impl Conversation {
    /// Whoever has set the coach up in another way is asked nothing.
    fn is_interview(&self, preferences: &Preferences) -> bool {
        let has_begun = !self.answered.is_empty() && preferences.runs == Loop::Off;
        !self.is_introduced && (has_begun || preferences.is_blank())
    }

    pub(super) fn question(&self, preferences: &Preferences) -> Option<Topic> {
        TOPICS
            .into_iter()
            .find(|topic| self.is_interview(preferences) && !self.answered.contains(topic))
    }
}

impl Turn<'_, '_> {
    /// A dossier is the end of an interview that a chat has held.
    pub(super) fn note_answers(&mut self, intents: &[Intent], is_dossier: bool) {
        let is_open = self.conversation.is_interview(&self.settings.coach);
        for intent in intents {
            match intent {
                Intent::Pass(topic) if is_open && !is_dossier => self.understood(match topic {
                    Topic::Goal => "No race for now.",
                    Topic::Time => "I go by your usual hours.",
                    Topic::Days => "Any day will do.",
                    Topic::Injuries => "No injuries.",
                }),
                Intent::Pass(_) if intents.len() == 1 => {
                    self.understood("Noted. Nothing was changed.")
                }
                _ => {}
            }
        }
        let topics = intents
            .iter()
            .filter_map(Intent::topic)
            .chain(TOPICS.into_iter().filter(|_| is_dossier));
        // "My calf is sore" alone does not start one.
        let is_meant = is_dossier
            || !self.conversation.answered.is_empty()
            || intents.iter().any(|it| it.topic().is_some_and(|it| it != Topic::Injuries));
        let topics: Vec<Topic> = topics.filter(|_| is_open && is_meant).collect();
        self.has_answered |= !topics.is_empty();
        self.conversation.answered.extend(topics);
    }

    /// For a message that was no answer, once the athlete has begun to give them.
    pub(super) fn repeat_question(&mut self) {
        let topic = self.context().asked.filter(|_| !self.conversation.answered.is_empty());
        self.add(topic.map(|topic| QUESTIONS[topic as usize].to_owned()));
    }

    /// Nothing is asked while a preview waits, so that "yes" and "no" have one meaning.
    pub(super) async fn go_on_with_the_interview(&mut self) -> Result<(), Failure> {
        let is_due = self.has_answered
            || (self.said.receipt_kind.is_some() && !self.conversation.answered.is_empty());
        let starts_loop = self.steps.is_eager;
        if !is_due
            || starts_loop
            || self.said.approval.is_some()
            || !self.conversation.is_interview(&self.settings.coach)
        {
            return Ok(());
        }
        if self.context().asked.is_some() {
            self.repeat_question();
            return Ok(());
        }
        self.add(["That is all I need. Here is your season.".to_owned()]);
        self.show_season().await?;
        self.conversation.is_introduced = true;
        self.add([LOOP_OFFER.to_owned()]);
        let (text, on) = ("Turn the loop on".to_owned(), self.context().today);
        self.offer(Offered::Words { text, on, asked: None }).await
    }
}
