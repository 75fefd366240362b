//! Words on a workout that no device recorded.

use feedzone_model::format;
use feedzone_recording::{Imported, Origin};
use feedzone_render::words;
use feedzone_sentences::{Intent, Sport};

use super::conversation::Undo;
use super::turn::Turn;
use crate::Failure;
use crate::coach::logged::Workout;
use crate::command::steps::FollowUp;
use crate::sources::imports;
use crate::state::paths;

/// Where none is said.
const USUAL_EFFORT: u8 = 4;

/// How a workout stands to those of its sport that are logged on its day.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Another,
    /// Of the nearest in length.
    Correction,
    /// It corrects the only one, or the one of the same length.
    Unsaid,
}

impl Turn<'_, '_> {
    pub(super) async fn log_all(
        &mut self,
        intents: &[Intent],
        is_preview: bool,
    ) -> Result<(), Failure> {
        let told = intents.iter().filter(|it| matches!(it, Intent::Trained { .. }));
        let relation = match () {
            () if told.count() > 1 || intents.contains(&Intent::Another) => Relation::Another,
            () if intents.contains(&Intent::Correction) => Relation::Correction,
            () => Relation::Unsaid,
        };
        for intent in intents {
            if let Intent::Trained { date, sport, minutes, effort } = *intent {
                let sport = sport.map(|sport| name(sport).to_owned());
                let workout = Workout {
                    minutes,
                    effort: effort.unwrap_or(USUAL_EFFORT),
                    sport,
                    date: Some(date),
                };
                self.log(workout, relation, is_preview).await?;
                self.add(effort.is_none().then(|| "You did not say how hard it was. To correct that, say it again with \"easy\", \"steady\" or \"hard\".".to_owned()));
            }
        }
        Ok(())
    }

    async fn log(
        &mut self,
        workout: Workout,
        relation: Relation,
        is_preview: bool,
    ) -> Result<(), Failure> {
        let Workout { minutes, effort, date, .. } = workout;
        if !(1..=1440).contains(&minutes) {
            return Err(Failure::usage(
                format!("A workout cannot last {minutes} min"),
                "Say it as in \"ran 45 min, easy\".",
            ));
        }
        let snapshot = self.snapshot().await?;
        let (mut logged, _) = workout.stored(&snapshot.inputs())?;
        let sport = logged.sport.as_deref();
        let (length, day) =
            (words::duration(f64::from(minutes) * 60.0), date.map(format::day).unwrap_or_default());
        self.understood(format!(
            "A {} of {length} on {day}, at effort {effort} of 10.",
            words::sport(sport, false)
        ));
        let others = self.logged_beside(&logged).await?;
        let gap = |it: &Imported| {
            (it.elapsed.unwrap_or_default() - logged.elapsed.unwrap_or_default()).abs() as u64
        };
        let earlier = others.iter().min_by_key(|it| gap(it)).filter(|it| match relation {
            Relation::Another => false,
            Relation::Correction => true,
            Relation::Unsaid => others.len() == 1 || gap(it) == 0,
        });
        // Logged workouts are told apart by their length, so one of the same length gets a second more.
        while others.iter().any(|it| Some(it) != earlier && it.elapsed == logged.elapsed) {
            logged.elapsed = logged.elapsed.map(|seconds| seconds + 1.0);
        }
        if let Some(seconds) = earlier.and_then(|it| it.moving) {
            self.add([format!(
                "It takes the place of the {} that you logged for that day. If you did both, say \"undo\", and then \"I also ...\".",
                words::duration(seconds)
            )]);
        } else if !others.is_empty() {
            self.add([format!(
                "That day then has {} logged workouts in that sport.",
                others.len() + 1
            )]);
        }
        if !is_preview {
            self.add([
                "It is logged, and counts once even if a recording of it arrives.".to_owned()
            ]);
            let withdrawal_of = |it: &Imported| Imported { effort: Some(0.0), ..it.clone() };
            let withdrawal = withdrawal_of(&logged);
            let records: Vec<_> = earlier
                .map(withdrawal_of)
                .into_iter()
                .chain([withdrawal.clone(), logged])
                .collect();
            imports::add(self.job, self.store, &records, "Log a workout").await?;
            self.undos.extend(earlier.map(|it| Undo::Workout(Box::new(it.clone()))));
            self.undos.push(Undo::Workout(Box::new(withdrawal)));
            self.steps.sync_afterwards(FollowUp::WakingCoach);
            self.is_synced = false;
        }
        Ok(())
    }

    /// Those of its day and sport.
    async fn logged_beside(&self, new: &Imported) -> Result<Vec<Imported>, Failure> {
        // This message may have begun the month's file.
        let listed = self.store.read(&[], &[paths::IMPORTS]).await?.listed;
        let all = imports::shards::read(self.store, &listed, new.start.date_naive()).await?;
        let is_beside = |it: &Imported| {
            it.origin == Origin::CheckIn && (it.day, it.family()) == (new.day, new.family())
        };
        Ok(all.into_values().filter(is_beside).collect())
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
