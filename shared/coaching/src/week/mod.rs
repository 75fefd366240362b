//! A week's plan, or that of the rest of one.

mod days;
mod layout;
mod race_week;
mod sizes;

use chrono::NaiveDate;
use feedzone_analysis::season::stage::{Race, Stage, describe};
use feedzone_model::{DateExt, Event, Window};

use crate::calendar::{Change, Place, Rewrite};
use crate::compose::under_todays_threshold;
pub use crate::records::week::{Caution, RaceOutlook, WeekPlan};
use crate::rules::{Breach, Limits};
use crate::season::TAPER;
use crate::session::{self, Session};
use crate::{Kind, Situation};
use days::Days;

/// From this ratio of a week's load to the mean of four, the plan says so.
const LOAD_JUMP: f64 = 1.35;

#[derive(Clone, Debug, PartialEq)]
pub struct Ask {
    /// The first day to plan. The plan reaches to the end of its week.
    pub from: NaiveDate,
    /// Stands in for the hours of a full week.
    pub hours: Option<f64>,
    /// The athlete's own open workouts give way too.
    pub replace: bool,
}

/// A plan, with what it takes to check another for the same days and to put either on the calendar.
pub struct Planned<'a> {
    pub plan: WeekPlan,
    pub limits: Limits,
    days: Days<'a>,
}

/// How much is trained in the taper, as a share of a full week, and in race week, as a share of its limits.
#[derive(Clone, Copy, Debug)]
struct Taper {
    volume: f64,
    race_week: f64,
}

impl Taper {
    const USUAL: Self = Self { volume: TAPER, race_week: 1.0 };
}

impl WeekPlan {
    /// `build, week 2 of 4`.
    pub fn stage(&self) -> String {
        describe(self.phase, self.week, self.weeks_in_block, self.easy_week)
    }

    /// The plan with today's stage and thresholds, which a race or a setting may have changed since.
    pub fn restaged(&self, situation: &Situation) -> Self {
        let Stage { phase, week, weeks, is_easy_week, .. } = situation.stage_of_week(self.start);
        let sessions =
            self.sessions.iter().map(|each| under_todays_threshold(situation, each)).collect();
        Self {
            phase,
            week,
            weeks_in_block: weeks,
            easy_week: is_easy_week,
            sessions,
            ..self.clone()
        }
    }
}

impl Ask {
    /// The coming week. On its first day, that is the one that has just begun.
    pub fn next_week(situation: &Situation) -> Self {
        let (today, week) = (situation.today(), situation.week_of(situation.today()));
        let has_begun = today > week.first || situation.has_trained_today();
        Self {
            from: if has_begun { week.last.plus(1) } else { today },
            hours: None,
            replace: false,
        }
    }

    /// What is left of this week, with the hours that it was planned for. `None` if nothing is.
    pub fn rest_of_week(situation: &Situation) -> Option<Self> {
        let week = situation.week_of(situation.today());
        let from = situation.today().plus(situation.has_trained_today().into());
        let hours = situation.log.weeks.get(&week.first).and_then(|week| week.hours);
        week.contains(from).then_some(Self { from, hours, replace: false })
    }
}

pub fn plan<'a>(situation: &Situation<'a>, ask: &Ask) -> Planned<'a> {
    plan_after(situation, ask, &[])
}

/// The rest of a week, and the planned week after it if illness or soreness reaches into that.
pub fn replan<'a>(situation: &Situation<'a>, ask: &Ask) -> Vec<Planned<'a>> {
    let first = plan(situation, ask);
    let from = first.plan.end.plus(1);
    let next =
        situation.log.weeks.get(&from).map(|week| Ask { from, hours: week.hours, replace: false });
    let new: Vec<Session> =
        first.plan.sessions.iter().filter(|each| each.is_new()).cloned().collect();
    let next = next
        .filter(|next| is_upset(situation, next))
        .map(|next| plan_after(situation, &next, &new));
    [Some(first), next].into_iter().flatten().collect()
}

/// Whether the coach's workouts from that day on now break a rule, or a key one was missed yesterday.
pub fn is_upset(situation: &Situation, ask: &Ask) -> bool {
    let days = Days::of(situation, ask, &[]);
    let session = |event: &Event| Session::of_event(&situation.inputs.athlete.profile, event);
    let standing = days.replaced.iter().filter(|event| Place::Plan.holds(event));
    let standing: Vec<Session> =
        standing.map(|event| Session { source: crate::Source::New, ..session(event) }).collect();
    let yesterday = situation.today().plus(-1);
    let missed =
        situation.own_workouts(Window::new(yesterday, yesterday)).filter(|event| !event.spare);
    let is_key = |missed: Session| {
        days.limits.week.contains(missed.date) && (missed.kind.is_hard() || missed.is_long())
    };
    missed.map(session).any(is_key) || !days.limits.allows(&days.with(&standing))
}

/// `earlier` are the sessions of weeks before it that are planned, but not yet on the calendar.
pub(crate) fn plan_after<'a>(
    situation: &Situation<'a>,
    ask: &Ask,
    earlier: &[Session],
) -> Planned<'a> {
    let days = Days::of(situation, ask, earlier);
    let attempt = |taper: Taper| {
        let sharpening = race_week::sessions(&days, taper.race_week);
        let new = layout::sessions(&days, sharpening, taper.volume);
        (days.race().and_then(|race| race_outlook(&days, race, &new, taper)), new, taper)
    };
    let usual = Taper::USUAL;
    let others = [(0.8, 1.0), (0.6, 1.0), (0.9, 1.0), (0.5, 1.0), (0.5, 0.8)];
    let miss = |outlook: &Option<RaceOutlook>| outlook.map_or(0.0, RaceOutlook::miss);
    let mut best = attempt(usual);
    for (volume, race_week) in others {
        if miss(&best.0) > 0.0 {
            let other = attempt(Taper { volume, race_week });
            best = if miss(&other.0) < miss(&best.0) { other } else { best };
        }
    }
    let (race, new, taper) = best;
    let mut limits = days.limits.clone();
    let mut plan = days.describe(&new, race);
    let wanted = days.wanted_minutes(taper.volume);
    if !days.is_light() {
        let least = (f64::from(wanted.min(days.baseline)) * 0.9) as u32;
        limits.least_minutes = least.min(plan.margins.minutes);
        let is_short = plan.margins.minutes < least && days.is_whole_week();
        plan.cautions.extend(is_short.then_some(Caution::ShortOfRoom { wanted }));
    }
    Planned { plan, limits, days }
}

impl RaceOutlook {
    /// How far the form is from the inner part of its range, which leaves room for a missed day.
    fn miss(self) -> f64 {
        (self.least_form as f64 + 2.0 - self.form)
            .max(self.form - self.most_form as f64 + 3.0)
            .max(0.0)
    }
}

/// Days after the week count with the load that the taper will give them.
fn race_outlook(days: &Days, race: Race, new: &[Session], taper: Taper) -> Option<RaceOutlook> {
    let (eve, week) = (race.date.plus(-1), days.limits.week);
    let sessions = [days.ahead.as_slice(), new].concat();
    let start = days.situation.levels_after(&sessions, week.last.min(eve))?;
    let usual_day = start.fitness;
    let expected =
        |date: NaiveDate| match crate::rules::RACE_WEEK.get(eve.days_since(date) as usize) {
            Some(share) => usual_day * share * taper.race_week * 0.8,
            None => usual_day * taper.volume * 1.1,
        };
    let later = Window::new(week.last.plus(1), eve).dates();
    let morning = start.after_days(later.map(expected)).next_morning();
    Some(RaceOutlook {
        date: race.date,
        form: morning.form.round_ties_even(),
        least_form: race.form.0,
        most_form: race.form.1,
    })
}

impl Days<'_> {
    fn describe(&self, new: &[Session], race: Option<RaceOutlook>) -> WeekPlan {
        let (situation, week) = (&self.situation, self.limits.week);
        let all = self.with(new);
        let mut sessions: Vec<Session> =
            all.iter().filter(|each| week.contains(each.date)).cloned().collect();
        sessions.sort_by_key(|session| session.date);
        let (stage, margins) = (situation.stage_of_week(week.first), self.limits.margins(&all));
        let load = session::load(sessions.iter().filter(|session| session.kind != Kind::Race));
        let levels = situation.levels_after(&[self.ahead.as_slice(), new].concat(), week.last);
        let own = session::minutes(
            sessions
                .iter()
                .filter(|each| each.source == crate::Source::Athlete && each.kind != Kind::Race)
                .filter(|each| self.open.contains(each.date)),
        );
        let is_guess = self.hours.is_none() && situation.guesses_hours();
        let cautions = [
            is_guess.then_some(Caution::GuessedHours),
            (own > 0).then_some(Caution::OwnWorkouts { minutes: own }),
            self.load_jump(load).map(|ratio| Caution::LoadJump { ratio }),
        ];
        let share = f64::from(margins.minutes) / f64::from(situation.weekly_minutes().max(1));
        WeekPlan {
            start: week.first,
            end: week.last,
            made_on: situation.today(),
            phase: stage.phase,
            week: stage.week,
            weeks_in_block: stage.weeks,
            easy_week: stage.is_easy_week,
            hours_asked: self.hours,
            full_week_minutes: self.baseline,
            share_of_full_week: (share * 100.0).round() / 100.0,
            sessions,
            load,
            margins,
            breaches: self.limits.check(&all),
            cautions: cautions.into_iter().flatten().collect(),
            fitness: levels.map(|levels| levels.fitness.round_ties_even()),
            form: levels.map(|levels| levels.form.round_ties_even()),
            race,
        }
    }

    /// Judged against the last three weeks.
    fn load_jump(&self, load: f64) -> Option<f64> {
        let inputs = self.situation.inputs;
        let before = inputs
            .athlete
            .activities_in(Window::ending(self.limits.week.first.min(inputs.today).plus(-1), 21));
        let before: f64 = before.iter().filter_map(|done| done.load).sum();
        let ratio = load / ((before + load) / 4.0);
        (before > 0.0 && ratio >= LOAD_JUMP).then(|| (ratio * 100.0).round() / 100.0)
    }
}

impl<'a> Planned<'a> {
    /// The days that are planned anew.
    pub fn open_days(&self) -> Window {
        self.days.open
    }

    /// The same week with other new sessions, or the rules that they break.
    pub fn with_sessions(&self, new: &[Session]) -> Result<WeekPlan, Vec<Breach>> {
        let mut breaches = self.limits.check(&self.days.with(new));
        breaches.retain(|breach| breach.is_new);
        breaches.extend(new.iter().find(|session| !self.days.open.contains(session.date)).map(
            |session| Breach {
                rule: crate::rules::Rule::Availability,
                text: format!("{} is not one of the days to plan", session.date),
                is_new: true,
            },
        ));
        let taper = Taper::USUAL;
        let race = self.days.race().and_then(|race| race_outlook(&self.days, race, new, taper));
        if breaches.is_empty() { Ok(self.days.describe(new, race)) } else { Err(breaches) }
    }

    /// What must change on the calendar for the plan to stand.
    pub fn changes(&self) -> Vec<Change> {
        let replaced: Vec<&'a Event> = self.days.replaced.clone();
        let mut rewrite = Rewrite::of(self.days.situation.inputs.athlete, replaced);
        let new = self.plan.sessions.iter().filter(|session| session.is_new());
        new.for_each(|session| rewrite.add(session, Place::Plan));
        rewrite.finish()
    }
}

#[cfg(test)]
mod tests;
