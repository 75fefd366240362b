//! Words that ask the coach for a plan, or call for one.

use chrono::NaiveDate;
use feedzone_analysis::today::Recommendation;
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_coaching::log::{Entry, Trouble};
use feedzone_coaching::{Session, Situation, week};
use feedzone_model::{DateExt, Window};
use feedzone_render::words;
use feedzone_sentences::Intent;

use super::turn::Turn;
use crate::Failure;
use crate::coach::state::CoachState;
use crate::coach::{Reason, Task};
use crate::command::caller::Mode;
use crate::command::steps::FollowUp;
use crate::command::{Calendar, Reply, coaching};

const SHORTEST: u32 = 10;
/// What "less time" leaves of a planned workout, and the minutes on a day without one.
const LESS: (f64, u32) = (0.6, 30);

impl Turn<'_, '_> {
    /// Tells whether there is a preview to approve.
    async fn ask_the_coach(&mut self, task: &Task) -> Result<bool, Failure> {
        self.steps.is_fresh = self.is_synced;
        let mut answer =
            coaching::answer(self.steps, task, &Mode::Propose(self.origin.clone())).await?;
        self.is_synced = true;
        let has_preview = matches!(answer.calendar, Calendar::Previewed { .. });
        answer.lines.retain(|line| line != coaching::REMEMBERED);
        if !has_preview && matches!(task, Task::Adjust { .. }) {
            answer.lines.clear();
        }
        self.include(Reply::Coached(answer)).await?;
        Ok(has_preview)
    }

    /// One plan answers all that was said.
    pub(super) async fn plan(&mut self, intents: &[Intent]) -> Result<(), Failure> {
        let off = intents
            .iter()
            .filter_map(|it| if let Intent::Off(dates) = it { Some(dates.clone()) } else { None });
        let mut off: Vec<NaiveDate> = off.flatten().collect();
        off.sort();
        off.dedup();
        if !off.is_empty() {
            self.understood(format!("No training on {}.", listed(&off)));
        }
        let has = |wanted: fn(&Intent) -> bool| intents.iter().any(wanted);
        let is_unwell = has(|it| matches!(it, Intent::Ailing(..) | Intent::Recovered(_)));
        let reasons = [(Intent::Missed, Reason::Missed), (Intent::Home, Reason::Home)];
        let reasons = reasons.into_iter().filter(|(said, _)| intents.contains(said)).map(|it| it.1);
        let is_mistaken = self.is_recorded_after_all(intents).await?;
        let reasons = reasons.filter(|reason| !is_mistaken || *reason != Reason::Missed);
        let is_better = has(|it| matches!(it, Intent::Recovered(_)));
        let reasons: Vec<Reason> = reasons.chain(is_better.then_some(Reason::Better)).collect();
        let asked = intents.iter().rfind(|it| {
            matches!(it, Intent::Today { .. } | Intent::LessTime | Intent::Week { .. })
        });
        let is_rated = has(|it| matches!(it, Intent::Ratings { .. }));
        if asked.is_none() && off.is_empty() && reasons.is_empty() && !is_unwell && !is_rated {
            return Ok(());
        }
        self.sync().await?;
        match asked {
            Some(Intent::Week { is_next, hours, replace }) => {
                self.week(*is_next, *hours, *replace, &off).await
            }
            Some(intent) if off.is_empty() => self.today(intent).await,
            _ if off.is_empty() && reasons.is_empty() && !is_unwell => {
                let home = self.home().await?;
                let is_open = home.workouts.iter().any(|workout| !workout.is_done);
                if is_open && home.verdict >= Recommendation::Modify {
                    return self
                        .ask_the_coach(&Task::Today { minutes: None, answers: Default::default() })
                        .await
                        .map(drop);
                }
                self.add(home.today());
                Ok(())
            }
            _ => {
                if is_unwell {
                    let advice = self.home().await?.today();
                    self.add(advice);
                }
                self.adjust(reasons, off).await
            }
        }
    }

    /// Whether a workout that is said to be missed is on record, with nothing left undone that day.
    async fn is_recorded_after_all(&mut self, intents: &[Intent]) -> Result<bool, Failure> {
        let Some(&Intent::MissedOn(date, sport)) =
            intents.iter().find(|it| matches!(it, Intent::MissedOn(..)))
        else {
            return Ok(false);
        };
        self.sync().await?;
        let is_meant = |family| sport.is_none_or(|sport| super::planned(sport).family() == family);
        let is_recorded = self.snapshot().await?.with_situation(|situation| {
            let day = AgendaDay::on(situation.inputs, date);
            let mut undone = day.with(Progress::Missed).chain(day.with(Progress::ToDo));
            day.done.iter().any(|(done, _)| is_meant(done.family()))
                && !undone.any(|event| is_meant(event.family()))
        });
        if is_recorded {
            self.understood(format!(
                "I have that workout on record for {}, so it does not count as missed. Did you mean another day?",
                feedzone_model::format::day(date)
            ));
        }
        Ok(is_recorded)
    }

    async fn today(&mut self, intent: &Intent) -> Result<(), Failure> {
        let minutes = match *intent {
            Intent::Today { minutes } => minutes,
            _ => Some(self.snapshot().await?.with_situation(less_time)),
        };
        let length = minutes.map(|minutes| words::duration(f64::from(minutes) * 60.0));
        self.understood(match (&length, intent) {
            (None, _) => "Today's training.".to_owned(),
            (Some(length), Intent::LessTime) => format!("Less time today: I take it as {length}. For another length, say \"I have 50 minutes\"."),
            (Some(length), _) => format!("You have {length} today."),
        });
        if minutes.is_some_and(|minutes| minutes < SHORTEST) {
            self.add(["That is too short for a workout. Say \"no time today\", and I plan around the day.".to_owned()]);
            return Ok(());
        }
        let task =
            Task::Today { minutes: minutes.map(|it| it.min(480)), answers: Default::default() };
        self.ask_the_coach(&task).await.map(drop)
    }

    async fn week(
        &mut self,
        is_next: Option<bool>,
        hours: Option<f64>,
        replace: bool,
        off: &[NaiveDate],
    ) -> Result<(), Failure> {
        if hours.is_some_and(|hours| !crate::settings::HOURS.contains(&hours)) {
            return Err(Failure::usage(
                "A week cannot have those hours",
                "Say it as in \"plan my week with 6 hours\".",
            ));
        }
        let (days, away) = self.snapshot().await?.with_situation(|situation| {
            let this = situation.week_of(situation.today());
            let rest = week::Ask::rest_of_week(situation).map(|ask| ask.from);
            let is_wanted = |from: &NaiveDate| match is_next {
                Some(is_next) => !is_next,
                None => {
                    this.last.days_since(*from) >= 2
                        && (hours.is_some() || !situation.plan_stands(this.first))
                }
            };
            let from = rest.filter(is_wanted).unwrap_or(this.last.plus(1));
            let days = Window::new(from, situation.week_of(from).last);
            let is_away = |date: &NaiveDate| situation.log.trouble(*date) == Some(Trouble::Away);
            (days, days.dates().filter(is_away).collect::<Vec<_>>())
        });
        let with =
            hours.map(|hours| format!(", for a week of {}", words::duration(hours * 3600.0)));
        self.understood(format!("Plan {}{}.", words::days(days), with.unwrap_or_default()));
        let off = away.iter().chain(off).map(NaiveDate::to_string).collect();
        if !self
            .ask_the_coach(&Task::Week { hours, off, replace, from: Some(days.first.to_string()) })
            .await?
        {
            self.add(["Your calendar needs no change for that.".to_owned()]);
        }
        Ok(())
    }

    async fn adjust(&mut self, reasons: Vec<Reason>, off: Vec<NaiveDate>) -> Result<(), Failure> {
        let mut marks: Vec<Entry> = Vec::new();
        if reasons.contains(&Reason::Missed) {
            self.understood("You missed a workout. That time is not made up.");
        }
        if reasons.contains(&Reason::Home) {
            self.understood("You are not away after all.");
            marks = Reason::Home.marks(&self.stored.coach_log, self.context().today, None);
        }
        let days = off.iter().map(NaiveDate::to_string).collect();
        let task = Task::Adjust {
            reasons,
            days: None,
            hours: None,
            off: days,
            replace: false,
            clear: true,
        };
        if self.ask_the_coach(&task).await? {
            return Ok(());
        }
        // With no change to approve, the days are simply noted.
        let log = CoachState::read(self.store).await?.log;
        marks.extend(crate::coach::marked(&log, off, Trouble::Away));
        let later = if marks.is_empty() { "" } else { " Later plans go by it." };
        self.add([format!("Nothing on your calendar has to change.{later}")]);
        self.mark(marks).await?;
        if !self.is_synced {
            self.steps.sync_afterwards(FollowUp::FilesOnly);
        }
        Ok(())
    }
}

fn less_time(situation: &Situation) -> u32 {
    let (today, profile) = (situation.today(), &situation.inputs.athlete.profile);
    let open = situation.open_workouts(Window::new(today, today));
    let longest = open.map(|event| Session::of_event(profile, event).minutes).max();
    longest
        .map_or(LESS.1, |minutes| ((f64::from(minutes) * LESS.0 / 5.0).round() as u32 * 5).max(20))
}

/// Days in a row as one span.
fn listed(dates: &[NaiveDate]) -> String {
    let spans = dates.chunk_by(|day, next| day.plus(1) == *next);
    words::listed(spans.map(|span| Some(words::days(Window::new(*span.first()?, *span.last()?)))))
}
