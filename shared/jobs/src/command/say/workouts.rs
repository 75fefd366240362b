//! Words on a workout that no device recorded.

use chrono::NaiveDate;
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
    /// It corrects the one of its part of the day. Without that, the only one or the one of the same length.
    Unsaid,
}

/// What a message says of a workout, beside its day, sport and length.
struct Told<'a> {
    relation: Relation,
    /// Of the day.
    part: Option<&'a str>,
    effort: Option<u8>,
}

impl Turn<'_, '_> {
    pub(super) async fn log_all(
        &mut self,
        intents: &[Intent],
        is_preview: bool,
    ) -> Result<(), Failure> {
        let told = intents.iter().filter_map(|it| match *it {
            Intent::Trained { date, sport, minutes, effort } => {
                Some((date, sport, minutes, effort))
            }
            _ => None,
        });
        let parts = intents.iter().filter_map(|it| match it {
            Intent::During(part, sport) => Some((part.as_str(), *sport)),
            _ => None,
        });
        let (told, parts): (Vec<_>, Vec<_>) = (told.collect(), parts.collect());
        for (at, &(date, sport, minutes, effort)) in told.iter().enumerate() {
            let alike = |all: &[(NaiveDate, Option<Sport>, u32, Option<u8>)]| {
                all.iter().filter(|it| (it.0, it.1) == (date, sport)).count()
            };
            let own = parts.iter().filter(|(_, of)| {
                told.len() == 1 || *of == sport || (of.is_none() && parts.len() == 1)
            });
            let own = own.map(|(part, _)| *part).collect::<Vec<_>>();
            let nth = alike(&told[..at]);
            // Two in one part of the day are two workouts.
            let part = own.get(nth).copied().filter(|part| !own[..nth].contains(part));
            // Without a part of the day of its own, nothing tells which earlier workout it would correct.
            let is_among_others = alike(&told) > 1 || !parts.is_empty();
            let relation = match () {
                () if intents.contains(&Intent::Another) || (part.is_none() && is_among_others) => {
                    Relation::Another
                }
                () if intents.contains(&Intent::Correction) && alike(&told) == 1 => {
                    Relation::Correction
                }
                () => Relation::Unsaid,
            };
            let sport = sport.map(|sport| name(sport).to_owned());
            let workout = Workout { minutes, effort: USUAL_EFFORT, sport, date: Some(date) };
            self.log(workout, Told { relation, part, effort }, is_preview).await?;
        }
        Ok(())
    }

    async fn log(
        &mut self,
        workout: Workout,
        Told { relation, part, effort }: Told<'_>,
        is_preview: bool,
    ) -> Result<(), Failure> {
        let Workout { minutes, date, .. } = workout;
        if !(1..=1440).contains(&minutes) {
            return Err(Failure::usage(
                format!("A workout cannot last {minutes} min"),
                "Say it as in \"ran 45 min, easy\".",
            ));
        }
        let snapshot = self.snapshot().await?;
        let (mut logged, _) = workout.stored(&snapshot.inputs())?;
        let others = self.logged_beside(&logged).await?;
        let gap = |it: &Imported| {
            (it.elapsed.unwrap_or_default() - logged.elapsed.unwrap_or_default()).abs() as u64
        };
        let of_its_part =
            others.iter().filter(|it| part.is_some() && it.part_of_day.as_deref() == part);
        let (of_its_part, nearest) =
            (of_its_part.min_by_key(|it| gap(it)), others.iter().min_by_key(|it| gap(it)));
        let earlier = match relation {
            Relation::Another => None,
            Relation::Correction => of_its_part.or(nearest),
            // No part of the day comes before the morning, so one of the same length is this one.
            Relation::Unsaid if part == Some("morning") => {
                of_its_part.or(nearest.filter(|it| it.part_of_day.is_none() && gap(it) == 0))
            }
            Relation::Unsaid if part.is_some() => of_its_part,
            Relation::Unsaid => nearest.filter(|it| others.len() == 1 || gap(it) == 0),
        };
        // What a correction leaves unsaid stays as it was.
        let effort = effort.map(f64::from).or(earlier.and_then(|it| it.effort));
        logged.effort = effort.or(logged.effort);
        logged.part_of_day =
            part.map(str::to_owned).or(earlier.and_then(|it| it.part_of_day.clone()));
        self.understood(format!(
            "A {} of {} on {}, at effort {} of 10.",
            words::sport(logged.sport.as_deref(), false),
            words::duration(f64::from(minutes) * 60.0),
            date.map(format::day).unwrap_or_default(),
            logged.effort.unwrap_or_default()
        ));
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
        self.add(effort.is_none().then(|| "You did not say how hard it was. To correct that, say it again with \"actually\", and \"easy\", \"steady\" or \"hard\".".to_owned()));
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
