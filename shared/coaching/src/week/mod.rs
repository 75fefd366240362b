//! A week's plan, or that of the rest of one.

mod days;
mod key_days;
mod key_sessions;
mod layout;
mod place;
mod repair;
mod sizes;
mod workouts;

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::event::Race;
use feedzone_analysis::season::stage::{Stage, describe};
use feedzone_model::{DateExt, Event, Window};

use crate::calendar::{Change, Place, Rewrite};
use crate::compose::under_todays_threshold;
pub use crate::records::week::{Caution, RaceOutlook, WeekPlan};
use crate::rules::{Breach, Limits};
use crate::session::{self, Session};
use crate::volume::share_of_full_week;
use crate::{Kind, Situation};
pub(crate) use days::Days;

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
    /// Of a plan that stands, only what must changes.
    pub mends: bool,
    /// On these days the athlete's own open workouts give way, whatever `replace` says.
    pub clears: Vec<NaiveDate>,
}

/// A plan, with what it takes to check another for the same days and to put either on the calendar.
pub struct Planned<'a> {
    pub plan: WeekPlan,
    pub limits: Limits,
    days: Days<'a>,
    /// The sessions from today until the week.
    earlier: Vec<Session>,
}

impl WeekPlan {
    /// `build, week 2 of 4`.
    pub fn stage(&self) -> String {
        describe(self.phase, self.week, self.weeks_in_block, self.easy_week)
    }

    /// Whether a race, a block or a setting has made it another kind of week.
    fn is_other_kind_than(&self, other: &Self) -> bool {
        let is_around_race = |plan: &Self| plan.phase >= Phase::Taper;
        self.easy_week != other.easy_week
            || (is_around_race(self) && !is_around_race(other) && other.race.is_none())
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

impl From<NaiveDate> for Ask {
    fn from(from: NaiveDate) -> Self {
        Self { from, hours: None, replace: false, mends: false, clears: Vec::new() }
    }
}

impl Ask {
    /// The coming week. On its first day, that is the one that has just begun.
    pub fn next_week(situation: &Situation) -> Self {
        let (today, week) = (situation.today(), situation.week_of(situation.today()));
        let has_begun = today > week.first || situation.has_trained_today();
        Self::from(if has_begun { week.last.plus(1) } else { today })
    }

    /// Mends what is left of this week, with the hours that it was planned for. `None` if nothing is.
    pub fn rest_of_week(situation: &Situation) -> Option<Self> {
        let week = situation.week_of(situation.today());
        let from = situation.today().plus(situation.has_trained_today().into());
        let hours = situation.hours_asked(week.first);
        week.contains(from).then_some(Self { hours, mends: true, ..Self::from(from) })
    }
}

pub fn plan<'a>(situation: &Situation<'a>, ask: &Ask) -> Planned<'a> {
    plan_after(situation, ask, &[])
}

/// The rest of a week, and the planned week after it if the trouble reaches into that.
pub fn replan<'a>(situation: &Situation<'a>, ask: &Ask) -> Vec<Planned<'a>> {
    let first = plan(situation, ask);
    let from = first.plan.end.plus(1);
    let next = situation.log.weeks.get(&from).map(|week| Ask {
        hours: week.hours,
        mends: true,
        clears: ask.clears.clone(),
        ..Ask::from(from)
    });
    let mut drafts = first.plan.sessions.clone();
    drafts.retain(|each| matches!(each.source, crate::Source::New | crate::Source::Coach));
    let next = next
        .filter(|next| breaks_a_rule(&Days::of(situation, next, &drafts)))
        .map(|next| plan_after(situation, &next, &drafts));
    [Some(first), next].into_iter().flatten().collect()
}

/// Whether the coach's workouts from that day on now break a rule, or a key one was missed yesterday.
pub fn is_upset(situation: &Situation, ask: &Ask) -> bool {
    let (days, yesterday) = (Days::of(situation, ask, &[]), situation.today().plus(-1));
    breaks_a_rule(&days) || !repair::missed(&days, Window::new(yesterday, yesterday)).is_empty()
}

/// The same, whatever was missed.
pub fn is_broken(situation: &Situation, ask: &Ask) -> bool {
    breaks_a_rule(&Days::of(situation, ask, &[]))
}

/// Whether this is the week's last day, and nothing is left to do on it.
pub fn is_over(situation: &Situation) -> bool {
    let today = situation.today();
    let mut open = situation.open_workouts(Window::new(today, today));
    let has_race = situation.races(Window::new(today, today)).next().is_some();
    situation.week_of(today).last == today
        && (situation.has_trained_today() || (open.next().is_none() && !has_race))
}

fn breaks_a_rule(days: &Days) -> bool {
    let standing: Vec<Session> = repair::standing(days).into_iter().map(|it| it.1).collect();
    let mut limits = days.limits.clone();
    // An easy session that was missed does not make the hard ones too many.
    limits.expected_minutes =
        days.situation.log.plans.get(&limits.week.first).map_or(0, |it| it.margins.minutes);
    !limits.allows(&days.with(&standing))
}

/// The week's sessions with their days and minutes, and without steps.
pub(crate) fn sketch(days: &Days) -> Vec<Session> {
    days.with(&workouts::sketched(days, &layout::of(days)))
}

/// `earlier` are the sessions of weeks before it that are planned, but not yet on the calendar.
pub(crate) fn plan_after<'a>(
    situation: &Situation<'a>,
    ask: &Ask,
    earlier: &[Session],
) -> Planned<'a> {
    let mut days = Days::of(situation, ask, earlier);
    if ask.mends && !ask.replace {
        days = repair::of(days);
    }
    let new = workouts::written(&days, &layout::of(&days));
    let earlier =
        situation.with_drafts(Window::new(situation.today(), days.week().first.plus(-1)), earlier);
    let (mut plan, mut limits) = (days.describe(&earlier, &new), days.limits.clone());
    if !days.is_light() && days.gap.is_none() {
        let wanted = days.wanted_minutes();
        limits.least_minutes = (wanted * 9 / 10).min(plan.margins.minutes);
        let is_short = plan.margins.minutes + 10 < wanted * 9 / 10 && days.is_whole_week();
        plan.cautions.extend(is_short.then_some(Caution::ShortOfRoom { wanted }));
    }
    Planned { plan, limits, days, earlier }
}

impl Days<'_> {
    /// `earlier` are the sessions from today until the week.
    fn describe(&self, earlier: &[Session], new: &[Session]) -> WeekPlan {
        let (situation, week) = (&self.situation, self.week());
        let all = self.with(new);
        let mut sessions: Vec<Session> =
            all.iter().filter(|each| week.contains(each.date)).cloned().collect();
        sessions.sort_by_key(|session| session.date);
        let (stage, margins) = (situation.stage_of_week(week.first), self.limits.margins(&all));
        let load = session::load(sessions.iter().filter(|session| session.kind != Kind::Race));
        let ahead = [earlier, &sessions].concat();
        let levels = situation.levels_after(&ahead, week.last);
        let usual =
            if self.hours.is_some() { situation.full_week(week.first) } else { self.volume.level };
        let usual = if stage.share_around_race.is_some() {
            usual.max(self.volume.before_race())
        } else {
            usual
        };
        let share = f64::from(margins.minutes) / f64::from(usual.max(1));
        WeekPlan {
            start: week.first,
            end: week.last,
            made_on: situation.today(),
            phase: stage.phase,
            week: stage.week,
            weeks_in_block: stage.weeks,
            easy_week: stage.is_easy_week,
            hours_asked: self.hours,
            full_week_minutes: if stage.share_around_race.is_some() {
                self.volume.before_race().max(margins.minutes)
            } else {
                self.volume.full
            },
            share_of_full_week: (share * 100.0).round() / 100.0,
            cautions: self.cautions(&sessions, load),
            sessions,
            load,
            margins,
            breaches: self.limits.check(&all),
            fitness: levels.map(|levels| levels.fitness.round_ties_even()),
            form: levels.map(|levels| levels.form.round_ties_even()),
            race: self.race().and_then(|race| self.outlook(race, &ahead)),
        }
    }

    fn cautions(&self, sessions: &[Session], load: f64) -> Vec<Caution> {
        let (history, start, volume) = (self.history(), self.week().first, self.volume);
        let training = || sessions.iter().filter(|each| each.kind != Kind::Race);
        let own = training()
            .filter(|each| each.source == crate::Source::Athlete && self.open.contains(each.date));
        let own = session::minutes(own);
        let limit = history.week_limit(start, &[]);
        let is_first_step =
            self.hours.is_none() && limit.is_some() && history.biggest_week(start, 4, &[]) == 0;
        let is_over = |limit: &u32| self.hours.is_some() && session::minutes(training()) > *limit;
        let is_unset = self.hours.or(self.situation.preferences.weekly_hours).is_none();
        let needed = self.goal.map(|_| self.situation.most_needed(self.open.first));
        let needed = needed
            .filter(|it| is_unset && !self.is_light() && *it > history.biggest_week(start, 4, &[]));
        let is_growing =
            volume.level * 100 < volume.full * 94 && !self.is_light() && !is_first_step;
        let cautions = [
            self.situation.has_hidden().then_some(Caution::HiddenHistory),
            is_first_step.then_some(Caution::GuessedHours),
            limit.filter(is_over).map(|limit| Caution::FastGrowth { limit }),
            is_growing.then_some(Caution::Growing),
            needed.map(|minutes| Caution::GrowingToRace { minutes }),
            (own > 0).then_some(Caution::OwnWorkouts { minutes: own }),
            self.load_jump(load)
                .filter(|_| self.hours.is_some() || own > 0)
                .map(|ratio| Caution::LoadJump { ratio }),
        ];
        cautions.into_iter().flatten().collect()
    }

    /// Days after the week count with the load that the taper will give them.
    fn outlook(&self, race: Race, ahead: &[Session]) -> Option<RaceOutlook> {
        let (eve, week) = (race.date.plus(-1), self.week());
        let start = self.situation.levels_after(ahead, week.last.min(eve))?;
        // The biggest week's days are about a tenth over fitness.
        let expected = |date| start.fitness * 1.1 * share_of_full_week(&self.situation.stage(date));
        let later = Window::new(week.last.plus(1), eve).dates();
        let morning = start.after_days(later.map(expected)).next_morning();
        let (least_form, most_form) = race.form();
        Some(RaceOutlook {
            date: race.date,
            form: morning.form.round_ties_even(),
            least_form,
            most_form,
        })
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
        if breaches.is_empty() { Ok(self.days.describe(&self.earlier, new)) } else { Err(breaches) }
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
