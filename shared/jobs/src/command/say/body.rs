//! What the athlete says of their body, and of a workout that no device recorded.

use std::collections::BTreeMap;

use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::Entry;
use feedzone_model::{DateExt, format};
use feedzone_recording::Imported;
use feedzone_render::words;
use feedzone_sentences::{Ailment, Intent, Sport};

use super::conversation::Undo;
use super::turn::Turn;
use crate::Failure;
use crate::coach::Reason;
use crate::coach::draft::Draft;
use crate::coach::logged::Workout;
use crate::coach::state::CoachState;
use crate::command::steps::FollowUp;
use crate::sources::imports;

const MOST_DAYS: i64 = 21;
/// Where none is said.
const USUAL_EFFORT: u8 = 4;
const SEE_A_DOCTOR: &str = "Stop training, and get medical advice today. If it is happening now, or is severe, call \
    your emergency number. Do not train again until a doctor has cleared you.";

pub(super) fn is_told(intent: &Intent) -> bool {
    matches!(
        intent,
        Intent::Ailing(..) | Intent::Recovered | Intent::Ratings { .. } | Intent::Trained { .. }
    )
}

impl Turn<'_, '_> {
    /// None of it waits for a service.
    pub(super) async fn take_in(
        &mut self,
        intents: &[Intent],
        is_preview: bool,
    ) -> Result<(), Failure> {
        let (today, mut entries) = (self.context().today, Vec::new());
        let mut ailments: Vec<_> = (intents.iter())
            .filter_map(|it| {
                if let Intent::Ailing(ailment, last) = it { Some((*ailment, *last)) } else { None }
            })
            .collect();
        // Of "I am ill, and ache all over", the illness says it all.
        ailments.sort_by_key(|(ailment, _)| std::cmp::Reverse(*ailment));
        ailments.dedup_by(|lighter, graver| {
            lighter.0 != Ailment::Injured || graver.0 == Ailment::Injured
        });
        if intents.contains(&Intent::Recovered) {
            entries = Reason::Recovered.marks(&self.stored.coach_log, today, None);
            self.understood(if entries.is_empty() {
                "You are well. I had not marked you otherwise."
            } else {
                "You are well again."
            });
        }
        for (ailment, last) in ailments {
            let reason = match ailment {
                Ailment::Sore => Reason::Sore,
                Ailment::Injured => Reason::Injured,
                Ailment::Ill | Ailment::Alarming => Reason::Ill,
            };
            let Some((trouble, usual)) = reason.trouble() else { continue };
            let usual = if ailment == Ailment::Alarming { 7 } else { usual.into() };
            let days = last.map_or(usual, |last| last.days_since(today) + 1).clamp(1, MOST_DAYS);
            entries.extend(reason.marks(
                &self.stored.coach_log.clone().with(&entries),
                today,
                Some(days as u32),
            ));
            let last = format::day(today.plus(days - 1));
            if ailment == Ailment::Alarming {
                self.understood(SEE_A_DOCTOR);
                self.add([format!("I count you as ill until {last}.")]);
            } else {
                self.understood(format!("You are {trouble}, from today until {last}."));
                self.add([format!("Say \"I am well again\" if it passes sooner, or \"still {trouble}\" if it lasts.")]);
            }
        }
        if !is_preview {
            self.mark(entries).await?;
        }
        self.rate(intents, is_preview).await?;
        for intent in intents {
            if let Intent::Trained { date, sport, minutes, effort } = *intent {
                let sport = sport.map(|sport| name(sport).to_owned());
                let workout = Workout {
                    minutes,
                    effort: effort.unwrap_or(USUAL_EFFORT),
                    sport,
                    date: Some(date),
                };
                self.log(workout, is_preview).await?;
                self.add(effort.is_none().then(|| "You did not say how hard it was. To correct that, say it again with \"easy\", \"steady\" or \"hard\".".to_owned()));
            }
        }
        Ok(())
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
        if !before.is_empty() {
            self.remember(entries, Undo::Marks(before)).await?;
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

    async fn log(&mut self, workout: Workout, is_preview: bool) -> Result<(), Failure> {
        let Workout { minutes, effort, date, .. } = workout;
        if !(1..=1440).contains(&minutes) {
            return Err(Failure::usage(
                format!("A workout cannot last {minutes} min"),
                "Say it as in \"ran 45 min, easy\".",
            ));
        }
        let snapshot = self.snapshot().await?;
        let (logged, _) = workout.stored(&snapshot.inputs())?;
        let sport = logged.sport.as_deref();
        let (length, day) =
            (words::duration(f64::from(minutes) * 60.0), date.map(format::day).unwrap_or_default());
        self.understood(format!(
            "A {} of {length} on {day}, at effort {effort} of 10.",
            words::sport(sport, false)
        ));
        if !is_preview {
            self.add([
                "It is logged, and counts once even if a recording of it arrives.".to_owned()
            ]);
            // Said again with another effort, it takes the place of the first.
            let withdrawal = Imported { effort: Some(0.0), ..logged.clone() };
            imports::add(self.job, self.store, &[withdrawal.clone(), logged], "Log a workout")
                .await?;
            self.undos.push(Undo::Workout(Box::new(withdrawal)));
            self.steps.sync_afterwards(FollowUp::SETTINGS);
            self.is_synced = false;
        }
        Ok(())
    }
}

fn name(sport: Sport) -> &'static str {
    match sport {
        Sport::Ride => "ride",
        Sport::Run => "run",
        Sport::Swim => "swim",
        Sport::Gym => "gym",
    }
}
