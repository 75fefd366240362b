//! Words that change the settings, and a dossier.

use chrono::Weekday;
use feedzone_analysis::season::event::Description;
use feedzone_coaching::goals;
use feedzone_model::text::decode;
use feedzone_render::words::{self, quoted};
use feedzone_sentences::Intent;
use toml_edit::{Array, InlineTable, Value};

use super::conversation::Undo;
use super::turn::Turn;
use crate::command::settings_edit::{self, Edit};
use crate::command::steps::FollowUp;
use crate::{Failure, dossier, state};

const LOOP_ON: &str = "The loop is on: I plan your weeks, put their workouts on your calendar, and tell you each morning what to do.";
const FORECAST_ON: &str = "Your outdoor workouts get the forecast for that place. Open-Meteo is told it, to about a kilometre.";

pub(super) fn is_setting(intent: &Intent) -> bool {
    use Intent::{Experience, Goal, LongDay, NoGoal, Weekdays, WeekdaysOff, WeeklyHours};
    starts_something(intent)
        || matches!(
            intent,
            Goal(_)
                | NoGoal
                | WeeklyHours(_)
                | Weekdays(_)
                | WeekdaysOff(_)
                | LongDay(_)
                | Experience(_)
        )
}

/// It leads to writes, or tells a third party something, so it is always previewed.
pub(super) fn starts_something(intent: &Intent) -> bool {
    matches!(intent, Intent::Loop(_) | Intent::Place { .. })
}

impl Turn<'_, '_> {
    pub(super) async fn set(
        &mut self,
        intents: &[Intent],
        dossier: Option<&str>,
        is_preview: bool,
    ) -> Result<(), Failure> {
        let before = self.said.understood.len();
        let edits = self.edits(intents).await?;
        let as_usage = |failure: Failure| {
            if failure.is_configuration() {
                Failure::usage(failure.cause, failure.remedy)
            } else {
                failure
            }
        };
        if !edits.is_empty() {
            let applied =
                settings_edit::apply((self.job, self.store), &edits, !is_preview, |_| Ok(())).await;
            // A value that is refused is not repeated as understood.
            if applied.is_err() {
                self.said.understood.truncate(before);
            }
            let undos: Vec<Edit> =
                applied.map_err(as_usage)?.0.into_iter().map(|made| made.undo).collect();
            self.undos.extend((!is_preview && !undos.is_empty()).then_some(Undo::Settings(undos)));
        }
        if let Some(text) = dossier {
            self.keep_dossier(text, is_preview).await?;
        }
        if !is_preview && (!edits.is_empty() || dossier.is_some()) {
            self.steps.is_eager = intents.contains(&Intent::Loop(true));
            self.steps.sync_afterwards(FollowUp::WakingCoach);
            self.is_synced = false;
        }
        Ok(())
    }

    /// It says what each is understood as.
    async fn edits(&mut self, intents: &[Intent]) -> Result<Vec<Edit>, Failure> {
        let (today, preferences) = (self.context().today, self.settings.coach.clone());
        let mut goals: Vec<String> = preferences.goals.into_iter().map(|goal| goal.text).collect();
        let (mut minutes, mut edits) = (preferences.minutes, Vec::new());
        for intent in intents {
            let (key, value, sentence): (_, Value, String) = match intent {
                Intent::Goal(text) => {
                    let (snapshot, goal) = (self.snapshot().await?, Description::read(text));
                    let reading = goals::reading(&goal, snapshot.inputs().athlete, today).map_err(
                        |question| {
                            Failure::usage(
                                format!("The goal {} has no clear date", quoted(Some(text))),
                                format!("{question} Say the whole of it again."),
                            )
                        },
                    )?;
                    if let Some(day) = goal.when.date(today).filter(|day| *day < today) {
                        return Err(Failure::usage(
                            format!("{} has passed", feedzone_model::format::day_with_year(day)),
                            "Say the whole of it again, with the year of your race.",
                        ));
                    }
                    goals.retain(|old| {
                        Description::read(old).when.date(today) != goal.when.date(today)
                    });
                    let others = words::listed(goals.iter().map(|old| Some(quoted(Some(old)))));
                    self.add((!others.is_empty()).then(|| format!("Your other goals stay: {others}. To start again, say \"remove my goals\".")));
                    goals.push(text.clone());
                    (
                        "goals",
                        goals.iter().collect::<Array>().into(),
                        format!("Your goal: {reading}.").replace("?.", "?"),
                    )
                }
                Intent::NoGoal => {
                    goals.clear();
                    (
                        "goals",
                        Array::new().into(),
                        "You have no goal but the races on your calendar.".to_owned(),
                    )
                }
                Intent::WeeklyHours(hours) => {
                    let sentence =
                        format!("You have at most {} a week.", words::duration(hours * 3600.0));
                    ("weekly_hours", ((hours * 100.0).round() / 100.0).into(), sentence)
                }
                Intent::Weekdays(days) | Intent::WeekdaysOff(days) => {
                    let are_off = matches!(intent, Intent::WeekdaysOff(_));
                    for (day, most) in week().zip(&mut minutes) {
                        match (days.contains(&day), are_off) {
                            (true, true) | (false, false) => *most = Some(0),
                            (true, false) => *most = most.filter(|most| *most > 0),
                            (false, true) => {}
                        }
                    }
                    let free = words::listed(
                        week()
                            .zip(minutes)
                            .map(|(day, most)| (most != Some(0)).then(|| day.to_string())),
                    );
                    if free.is_empty() {
                        return Err(Failure::usage(
                            "That leaves no day to train on",
                            "Say which days you can train.",
                        ));
                    }
                    let limits = week()
                        .zip(minutes)
                        .filter_map(|(day, most)| Some((lower(day), i64::from(most?))));
                    (
                        "minutes",
                        limits.collect::<InlineTable>().into(),
                        format!("You train on {free}."),
                    )
                }
                Intent::LongDay(day) => {
                    ("long_day", lower(*day).into(), format!("Your long session is on {day}."))
                }
                Intent::Experience(level) => {
                    ("experience", level.into(), format!("Your experience: {level}."))
                }
                Intent::Loop(true) => ("loop", "weekly".into(), LOOP_ON.to_owned()),
                Intent::Loop(false) => {
                    ("loop", "off".into(), "The loop is off: I plan only when you ask.".to_owned())
                }
                Intent::Place { latitude, longitude } => {
                    edits.push(Edit::new("route_weather", Some(true.into())));
                    (
                        "home",
                        format!("{latitude:.2}, {longitude:.2}").into(),
                        FORECAST_ON.to_owned(),
                    )
                }
                _ if self.keeps_threshold(intent) => {
                    (self.snapshot().await?).with_situation(|situation| {
                        super::requests::own_threshold(intent, situation)
                    })?
                }
                _ => continue,
            };
            self.understood(sentence);
            edits.retain(|edit: &Edit| edit.key != key);
            edits.push(Edit::new(key, Some(value)));
        }
        Ok(edits)
    }

    async fn keep_dossier(&mut self, text: &str, is_preview: bool) -> Result<(), Failure> {
        if text.len() > dossier::MOST_BYTES {
            return Err(Failure::usage(
                format!("The dossier is longer than {} bytes", dossier::MOST_BYTES),
                "Ask your chat for a shorter one.",
            ));
        }
        let replaces = if self.stored.listed.contains_key(dossier::NAME) {
            ", in the place of the one that you have"
        } else {
            ""
        };
        self.understood(format!("Your dossier goes into {}{replaces}.", dossier::NAME));
        let shared = dossier::shared_lines(text);
        let heading = match shared.is_empty() {
            true => "None of it is shared with your chats.",
            false => "Of it, your chats and whoever has your brief's address can read only this:",
        };
        self.add(
            [heading.to_owned()].into_iter().chain(shared.iter().map(|line| format!("  {line}"))),
        );
        let unread = dossier::answers(text).into_iter().filter(|line| {
            let context = feedzone_sentences::Context { asked: None, ..self.context() };
            !line.ends_with(':') && feedzone_sentences::read(line, &context).intents.is_empty()
        });
        let unread: Vec<String> = unread.map(|line| format!("  {line}")).collect();
        self.add(feedzone_render::changes::section("The coach makes nothing of", &unread));
        if !is_preview {
            let before = self.save_dossier(Some(text)).await?;
            self.undos.push(Undo::Dossier(before));
        }
        Ok(())
    }

    /// `None` deletes it. Gives what was there.
    pub(super) async fn save_dossier(&self, text: Option<&str>) -> Result<Option<String>, Failure> {
        let saved = state::update(self.store, &[dossier::NAME], "Save the dossier", |files| {
            let before = files.get(dossier::NAME).map(|bytes| decode(bytes).into_owned());
            let write = (before.as_deref() != text)
                .then(|| (dossier::NAME.to_owned(), text.map(Into::into)));
            Ok((write.into_iter().collect(), before))
        });
        Ok(saved.await?.0)
    }
}

fn week() -> impl Iterator<Item = Weekday> {
    std::iter::successors(Some(Weekday::Mon), |day| Some(day.succ())).take(7)
}

fn lower(day: Weekday) -> String {
    day.to_string().to_lowercase()
}
