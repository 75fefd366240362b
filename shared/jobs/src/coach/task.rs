//! Checks a task, and drafts the answer to it.

use std::ops::RangeInclusive;

use feedzone_analysis::inputs::Answers;
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::{Entry, Trouble};
use feedzone_coaching::{Situation, today, week};
use feedzone_model::{DateExt, Window};

use super::arguments::{Ratings, Reason, Task};
use super::days;
use super::draft::Draft;
use super::logged::Workout;
use super::marks::marked;
use crate::Failure;
use crate::settings::HOURS;

fn within<T: PartialOrd + std::fmt::Display>(
    flag: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), Failure> {
    value.filter(|value| !range.contains(value)).map_or(Ok(()), |value| {
        Err(Failure::usage(
            format!("--{flag} is {value}"),
            format!("Give a number from {} to {}.", range.start(), range.end()),
        ))
    })
}

fn check_answers(answers: &Ratings) -> Result<(), Failure> {
    let ratings =
        [("energy", answers.energy), ("soreness", answers.soreness), ("mood", answers.mood)];
    ratings.into_iter().try_for_each(|(flag, rating)| within(flag, rating, 1..=5))
}

impl Task {
    pub(crate) fn check(&self) -> Result<(), Failure> {
        match self {
            Self::Checkin(checkin) => {
                if let Some(Workout { minutes, effort, sport, .. }) = checkin.workout()? {
                    sport.as_deref().map(crate::sources::imports::sport).transpose()?;
                    within("minutes", Some(minutes), 1..=1440)?;
                    within("effort", Some(effort), 0..=10)?;
                }
                check_answers(&checkin.answers)
            }
            Self::Today { answers, minutes } => {
                check_answers(answers).and(within("minutes", *minutes, 10..=480))
            }
            Self::Review { .. } | Self::Season {} => Ok(()),
            Self::Week { hours, .. } => within("hours", *hours, HOURS),
            Self::Adjust { hours, days, .. } => {
                within("hours", *hours, HOURS).and(within("days", *days, 1..=21))
            }
            Self::Block { pick, hours, .. } => {
                within("hours", *hours, HOURS).and(within("pick", *pick, 1..=3))
            }
        }
    }

    /// The command without what it says of the athlete's body, to be run again later: by then the
    /// log has that, or something newer. `None` if its plan does not depend on the body.
    pub(crate) fn for_replanning(&self) -> Option<Self> {
        let mut command = self.clone();
        match &mut command {
            Self::Today { answers, .. } => *answers = Ratings::default(),
            Self::Adjust { reasons, .. } => {
                reasons.retain(|reason| {
                    matches!(reason, Reason::Missed | Reason::Travelling | Reason::Home)
                });
            }
            Self::Week { .. } => {}
            _ => return None,
        }
        Some(command)
    }

    pub(crate) fn is_check_in(&self) -> bool {
        matches!(self, Self::Checkin(_))
    }

    pub(crate) fn draft(&self, situation: &Situation) -> Result<Draft, Failure> {
        let today = situation.today();
        match self {
            Self::Checkin(checkin) => {
                let (answers, workout) = (checkin.answers.into(), checkin.workout()?);
                // Logging alone must not put a check-in without answers in place of the morning's.
                let draft = if workout.is_some() && answers == Answers::default() {
                    Draft::default()
                } else {
                    Draft::checkin(situation, CheckIn::of(situation, answers, None))?
                };
                match workout {
                    Some(workout) => draft.logging(&workout, situation.inputs),
                    None => Ok(draft),
                }
            }
            Self::Today { answers, minutes } => {
                let ask = today::Ask { minutes: *minutes, unattended: false };
                Draft::offered(situation, CheckIn::of(situation, (*answers).into(), None), ask)
            }
            Self::Season {} => Draft::season(situation),
            Self::Review { activity } => Draft::review(situation, activity.as_deref()),
            Self::Week { hours, off, from, replace } => {
                let from = first_day(situation, from.as_deref())?
                    .unwrap_or(week::Ask::next_week(situation).from);
                let open = Window::new(from, situation.week_of(from).last);
                let off = days::read(off, from, today)?;
                // The days off are those that are named now, and not those of an earlier try.
                let cleared = Reason::Home.marks(situation.log, from, None).into_iter().filter(
                    |entry| matches!(entry, Entry::Trouble(date, _) if open.contains(*date)),
                );
                let marks: Vec<Entry> =
                    cleared.chain(marked(situation.log, off, Trouble::Away)).collect();
                Draft::weeks(
                    situation,
                    marks,
                    &week::Ask { hours: *hours, replace: *replace, ..from.into() },
                    true,
                )
            }
            Self::Adjust { reasons, days, hours, off, replace, clear } => {
                let off = days::read(off, today, today)?;
                let (mut reasons, mut marks) = (reasons.clone(), Vec::new());
                reasons.retain(|it| *it != Reason::Travelling || off.is_empty() || days.is_some());
                // What gives days back goes first.
                reasons.sort_by_key(|reason| reason.trouble().is_some());
                let log = |marks: &[Entry]| situation.log.clone().with(marks);
                for reason in &reasons {
                    marks.extend(reason.marks(&log(&marks), today, *days));
                }
                marks.extend(marked(&log(&marks), off, Trouble::Away));
                // With other hours, or with days given back, all is planned anew.
                let gives_back = |it: &Reason| it.trouble().is_none() && *it != Reason::Missed;
                let mends = hours.is_none() && !reasons.iter().any(gives_back);
                let rest =
                    week::Ask::rest_of_week(situation).unwrap_or(week::Ask::next_week(situation));
                let ask =
                    week::Ask { hours: hours.or(rest.hours), replace: *replace, mends, ..rest };
                if *clear {
                    Draft::clearing(situation, marks, ask)
                } else {
                    Draft::weeks(situation, marks, &ask, false)
                }
            }
            Self::Block { pick, hours, from } => {
                let from = first_day(situation, from.as_deref())?
                    .map(|date| situation.week_of(date.plus(6)).first);
                Draft::block(situation, from, *hours, *pick)
            }
        }
    }
}

fn first_day(
    situation: &Situation,
    text: Option<&str>,
) -> Result<Option<chrono::NaiveDate>, Failure> {
    let today = situation.today();
    let read = |text: &str| {
        days::one(text.trim(), today, today).filter(|date| date.days_since(today) <= 28).ok_or_else(
            || {
                Failure::usage(
                    format!("--from is `{text:.40}`"),
                    "Give a day of the next four weeks, such as mon or 2026-05-25.",
                )
            },
        )
    };
    text.map(read).transpose()
}
