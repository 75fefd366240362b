//! What the athlete says of their body.

use std::collections::BTreeMap;

use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Log};
use feedzone_render::words;
use feedzone_sentences::Intent;

use super::conversation::Undo;
use super::turn::Turn;
use crate::Failure;
use crate::coach::draft::Draft;
use crate::coach::state::CoachState;

pub(super) fn is_told(intent: &Intent) -> bool {
    matches!(
        intent,
        Intent::Ailing(..) | Intent::Recovered(_) | Intent::Ratings { .. } | Intent::Trained { .. }
    )
}

impl Turn<'_, '_> {
    /// None of it waits for a service.
    pub(super) async fn take_in(
        &mut self,
        intents: &[Intent],
        is_preview: bool,
    ) -> Result<(), Failure> {
        let entries = self.ailments(intents);
        if !is_preview {
            self.mark(entries).await?;
        }
        self.rate(intents, is_preview).await
    }

    pub(super) async fn mark(&mut self, entries: Vec<Entry>) -> Result<(), Failure> {
        let log = &self.stored.coach_log;
        let changed = entries.iter().filter_map(|entry| match entry {
            Entry::Trouble(date, new) if log.trouble(*date) != *new => {
                Some((*date, log.trouble(*date)))
            }
            _ => None,
        });
        let before: BTreeMap<_, _> = changed.collect();
        let after = log.clone().with(&entries);
        let hurts =
            |log: &Log, date| log.day(date).map(|day| day.hurts.clone()).unwrap_or_default();
        let hurt_before: BTreeMap<_, _> = (after.days.keys())
            .map(|date| (*date, hurts(log, *date)))
            .filter(|(date, was)| *was != hurts(&after, *date))
            .collect();
        if !before.is_empty() || !hurt_before.is_empty() {
            self.remember(entries, Undo::Marks(before)).await?;
            self.undos.extend((!hurt_before.is_empty()).then_some(Undo::Hurts(hurt_before)));
        }
        Ok(())
    }

    async fn remember(&mut self, entries: Vec<Entry>, undo: Undo) -> Result<(), Failure> {
        CoachState::remember(self.job, self.store, &Draft::remembering(entries).memory).await?;
        self.undos.push(undo);
        self.is_synced = false;
        Ok(())
    }

    async fn rate(&mut self, intents: &[Intent], is_preview: bool) -> Result<(), Failure> {
        let answers = intents.iter().fold(Answers::default(), |earlier, intent| match *intent {
            Intent::Ratings { energy, soreness, mood } => {
                Answers { energy, soreness, mood }.or(earlier)
            }
            _ => earlier,
        });
        if answers == Answers::default() {
            return Ok(());
        }
        let named =
            [("energy", answers.energy), ("soreness", answers.soreness), ("mood", answers.mood)];
        let named =
            words::listed(named.map(|(name, rating)| Some(format!("{name} {} of 5", rating?))));
        self.understood(format!("Today's check-in: {named}."));
        if is_preview {
            return Ok(());
        }
        let snapshot = self.snapshot().await?;
        let checkin = snapshot.with_situation(|situation| CheckIn::of(situation, answers, None));
        let before = self.stored.coach_log.day(checkin.date).and_then(|day| day.checkin.clone());
        let undo = Undo::CheckIn(checkin.date, before.map(Box::new));
        self.remember(vec![Entry::CheckIn(checkin)], undo).await
    }
}
