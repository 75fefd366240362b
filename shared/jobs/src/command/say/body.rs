//! What the athlete says of their body, and of a workout that no device recorded.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_analysis::inputs::Answers;
use feedzone_analysis::today::ONCE_CLEARED;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Log, Trouble};
use feedzone_coaching::preferences;
use feedzone_model::{DateExt, Window, format};
use feedzone_recording::Imported;
use feedzone_render::words;
use feedzone_sentences::{Ailment, Intent, Sport};

use super::conversation::Undo;
use super::turn::Turn;
use crate::Failure;
use crate::coach::draft::Draft;
use crate::coach::logged::Workout;
use crate::coach::state::CoachState;
use crate::coach::{Reason, cleared, ended};
use crate::command::steps::FollowUp;
use crate::sources::imports;

const MOST_DAYS: i64 = 21;
/// Where none is said.
const USUAL_EFFORT: u8 = 4;
const SEE_A_DOCTOR: &str = "Stop training, and get medical advice today. If it is happening now, or is severe, call \
    your emergency number.";
const HAVE_IT_SEEN: &str = "Stop training, and have that seen by a doctor, unless one has already.";
const UNTIL_CLEARED: &str = "I plan nothing until a doctor has cleared you.";
const IN_PREGNANCY: &str =
    "My plans and verdicts are not made for pregnancy, which also changes HRV and heart rate.";
const ASK_A_MIDWIFE: &str = "Agree your training with your midwife or doctor. Nothing was changed; to stop my plans, say \
    \"turn the loop off\".";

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
        let mut entries = Vec::new();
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
        let log = self.stored.coach_log.clone();
        for intent in intents {
            match intent {
                Intent::Recovered(from) => {
                    entries.extend(self.recover(&log.clone().with(&entries), *from))
                }
                Intent::Pregnant => {
                    self.understood(IN_PREGNANCY);
                    self.add([ASK_A_MIDWIFE.to_owned()]);
                }
                _ => {}
            }
        }
        let spared = intents
            .iter()
            .filter_map(|it| if let Intent::Spare(sport) = it { Some(*sport) } else { None });
        let spared: Vec<Sport> = spared.collect();
        for (ailment, last) in ailments {
            entries.extend(self.ail(&log.clone().with(&entries), (ailment, last), &spared));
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

    /// Only the words that name a doctor end a stop, and a healed calf ends no illness.
    fn recover(&mut self, log: &Log, from: Option<Ailment>) -> Vec<Entry> {
        let today = self.context().today;
        let (entries, sentence) = match from {
            Some(Ailment::Alarming | Ailment::Broken) if log.stopped_since().is_some() => {
                (cleared(log, today), "A doctor has cleared you. The first days back are easy.")
            }
            Some(Ailment::Sore | Ailment::Injured) => (
                ended(log, today, |it| matches!(it, Trouble::Sore | Trouble::Injured)),
                "That no longer hurts.",
            ),
            Some(Ailment::Ill) => {
                (ended(log, today, |it| it == Trouble::Ill), "Your illness is over.")
            }
            _ => (Reason::Recovered.marks(log, today, None), "You are well again."),
        };
        let after = log.clone().with(&entries);
        if after.stopped_since().is_some() {
            self.understood(format!(
                "I am glad that you feel better. {UNTIL_CLEARED} {ONCE_CLEARED}"
            ));
        } else if entries.is_empty() {
            self.understood("Good. I had not marked that, so nothing was changed.");
        } else {
            self.understood(sentence);
        }
        entries
    }

    fn ail(
        &mut self,
        log: &Log,
        (ailment, last): (Ailment, Option<NaiveDate>),
        spared: &[Sport],
    ) -> Vec<Entry> {
        let today = self.context().today;
        let reason = match ailment {
            Ailment::Sore => Reason::Sore,
            Ailment::Injured => Reason::Injured,
            Ailment::Ill => Reason::Ill,
            Ailment::Alarming | Ailment::Broken => {
                self.understood(if ailment == Ailment::Broken {
                    HAVE_IT_SEEN
                } else {
                    SEE_A_DOCTOR
                });
                self.understood(UNTIL_CLEARED);
                let first = log.stopped_since().unwrap_or(today);
                return vec![Entry::Trouble(first, Some(Trouble::Stopped))];
            }
        };
        let Some((trouble, usual)) = reason.trouble() else { return Vec::new() };
        let days = last.map_or(usual.into(), |last| last.days_since(today) + 1).clamp(1, MOST_DAYS);
        let last = today.plus(days - 1);
        let mut entries = reason.marks(log, today, Some(days as u32));
        self.understood(format!("You are {trouble}, from today until {}.", format::day(last)));
        if trouble == Trouble::Injured {
            // A second injury adds to what the first rules out, and "still injured" keeps it.
            let earlier = log.day(today).filter(|day| day.trouble == Some(trouble));
            let mut sports: BTreeSet<_> = earlier.map(|day| day.spared.clone()).unwrap_or_default();
            let was_assumed = earlier.is_some() && sports.is_empty() && !spared.is_empty();
            sports.extend(
                spared.iter().chain(was_assumed.then_some(&Sport::Run)).map(|it| planned(*it)),
            );
            if !sports.is_empty() {
                let names = sports.iter().map(|it| Some(format!("no {}", it.session())));
                self.understood(format!("That means {}.", words::listed(names)));
                entries.extend(
                    Window::new(today, last)
                        .dates()
                        .map(|date| Entry::Spared(date, sports.clone())),
                );
            }
        }
        self.add([format!(
            "Say \"I am well again\" if it passes sooner, or \"still {trouble}\" if it lasts."
        )]);
        entries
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
        let spares = |entry: &Entry| matches!(entry, Entry::Spared(date, new) if log.day(*date).is_none_or(|day| day.spared != *new));
        if !before.is_empty() || entries.iter().any(spares) {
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

fn planned(sport: Sport) -> preferences::Sport {
    match sport {
        Sport::Ride => preferences::Sport::Bike,
        Sport::Run => preferences::Sport::Run,
        Sport::Swim => preferences::Sport::Swim,
        Sport::Gym => preferences::Sport::Gym,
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
