//! What to do today: two options on a free day, and on a planned one the plan or an easier version.

mod options;

use feedzone_analysis::body::health;
use feedzone_analysis::inputs::{Answers, Phase};
use feedzone_analysis::prescription::REDUCED_VOLUME;
use feedzone_analysis::today::{Concern, Cut};
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_model::{DateExt, Event, Family, Window};

use crate::Situation;
use crate::calendar::{Change, Place, Rewrite};
use crate::checkin::{CheckIn, Light};
use crate::compose::{Order, easier_version, shorter_version, under_todays_threshold};
use crate::library::{self, Kind};
use crate::preferences::Sport;
pub use crate::records::today::{Advice, TodayPlan};
use crate::rules::{Breach, Limits, Rule};
use crate::session::{self, Session, Source};
use crate::volume::Volume;

/// Two options of one kind differ by at least so many minutes, or load points.
const APART: u32 = 15;
/// Minutes.
const SHORTEST: u32 = 20;
const VERY_EASY_MINUTES: u32 = 30;
/// Hours that are only read from the athlete's past never forbid a short session.
const ALWAYS_ALLOWED: u32 = 45;

const OTHER_SPORT: &str = "If only one sport hurts, an easy ride or swim without pain keeps your fitness. End the \
    injury's entry or rating and tell the coach `adjust injured`, and it plans those in its place.";

/// A plan, with what it takes to check other options and to put either on the calendar.
pub struct Offer<'a> {
    pub plan: TodayPlan,
    situation: Situation<'a>,
    limits: Limits,
    volume: Volume,
    /// The week's other sessions.
    others: Vec<Session>,
    replaced: Vec<&'a Event>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ask {
    pub minutes: Option<u32>,
    /// A rest day of the week's plan stays one.
    pub unattended: bool,
}

pub fn plan<'a>(situation: &Situation<'a>, checkin: CheckIn, ask: Ask) -> Offer<'a> {
    let (date, week) = (situation.today(), situation.week_of(situation.today()));
    let today = Window::new(date, date);
    let is_option =
        |event: &&Event| Place::FirstOption.holds(event) || Place::Alternative.holds(event);
    let replaced: Vec<&Event> = situation.own_workouts(today).filter(is_option).collect();
    let hours = situation.hours_asked(week.first);
    let mut limits = Limits::standing(situation, week, &[]);
    let volume = Volume::of(situation, &limits.history, week, hours);
    let baseline = volume.level;
    let mut others = situation.sessions(limits.reach());
    others.retain(|session| {
        !replaced.iter().any(|event| event.id.is_some() && event.id == session.event)
    });
    if hours.or(situation.preferences.weekly_hours).is_none() {
        limits.most_minutes =
            limits.most_minutes.max(limits.margins(&others).minutes + ALWAYS_ALLOWED);
    }
    // Without any training to grow from, what is only planned does not forbid a first short session.
    if limits.history.biggest_week(week.first.plus(7), 5, &[]) == 0 {
        limits.most_growth =
            limits.most_growth.map(|first| first + limits.margins(&others).minutes);
    }
    if !situation.log.weeks.contains_key(&week.first) {
        let to_come = week.last.days_since(date) as u32 * baseline / 7;
        limits.expected_minutes =
            (limits.margins(&others).minutes + to_come).min(baseline * 9 / 10);
    }
    // Minutes that are asked for say that there is time, unless the athlete is ill.
    if let Some(minutes) = ask
        .minutes
        .filter(|_| !situation.is_ill(date) && !situation.preferences.is_blacked_out(date))
    {
        let done = others.iter().filter(|each| each.date == date && each.source == Source::Done);
        limits.room.insert(date, minutes + session::minutes(done));
    }
    if !checkin.allows_hard() && !checkin.keeps_intensity {
        limits.easy_only.insert(date);
    }
    if checkin.concerns.contains(&Concern::Soreness) {
        limits.spare_legs(date);
    }
    let phase = situation.stage(date).phase;
    let plan = TodayPlan {
        date,
        checkin,
        phase,
        advice: Advice::Choose,
        options: Vec::new(),
        reasons: Vec::new(),
        activities_before: situation.inputs.athlete.activities_in(today).len(),
    };
    let mut offer = Offer { plan, situation: *situation, limits, volume, others, replaced };
    offer.decide(ask);
    offer
}

/// Whether the verdict has become stricter since today was planned, with the training still to do.
pub fn is_overruled(situation: &Situation, now: &CheckIn) -> bool {
    let stored = situation.log.today.as_ref().filter(|plan| plan.date == situation.today());
    stored.is_some_and(|plan| now.light > plan.checkin.light.max(Light::Green))
        && !situation.has_trained_today()
}

/// Today's stored plan under today's verdict and stage. One that was made for another verdict, or
/// has been done since, is made anew, so that no file advises what the coach no longer does.
pub fn current(situation: &Situation) -> Option<TodayPlan> {
    let stored = situation.log.today.as_ref()?;
    if stored.date != situation.today() {
        return Some(stored.clone());
    }
    let checkin = CheckIn::of(situation, Answers::default(), None);
    let done = situation.inputs.athlete.activities_in(Window::ending(stored.date, 1)).len();
    let since_done = (done > stored.activities_before)
        .then(|| plan(situation, checkin.clone(), Ask::default()).plan);
    if let Some(plan) = since_done.filter(|plan| plan.advice == Advice::Done) {
        return Some(plan);
    }
    let verdict = |checkin: &CheckIn| (checkin.light.max(Light::Green), checkin.keeps_intensity);
    if verdict(&checkin) == verdict(&stored.checkin) {
        return Some(TodayPlan {
            checkin,
            phase: situation.assessment.stage.phase,
            options: stored
                .options
                .iter()
                .map(|each| under_todays_threshold(situation, each))
                .collect(),
            ..stored.clone()
        });
    }
    let mut plan = plan(situation, checkin, Ask::default()).plan;
    plan.reasons.push(
        "The verdict has changed since today was planned. Ask the coach for today again to put this on the calendar.".to_owned(),
    );
    Some(plan)
}

impl Offer<'_> {
    fn decide(&mut self, ask: Ask) {
        let (situation, date) = (self.situation, self.plan.date);
        let of_today =
            self.others.iter().filter(|each| each.date == date && each.source != Source::Done);
        let planned = of_today
            .max_by_key(|each| (each.kind == Kind::Race, each.load.map(|load| load as u64)))
            .cloned();
        // One who has been told that today is free gets no other answer, unless they name a time.
        let is_told = (situation.log.today.as_ref())
            .is_some_and(|plan| plan.date == date && plan.advice == Advice::DayOff);
        let is_rest_day = (ask.unattended || (is_told && ask.minutes.is_none()))
            && situation.plan_stands(self.limits.week.first);
        (self.plan.advice, self.plan.options) = match planned {
            Some(race) if race.kind == Kind::Race && self.plan.checkin.light != Light::Red => {
                (Advice::Race, vec![race])
            }
            None if situation.has_trained_today()
                && ask.minutes.is_none()
                && (ask.unattended || self.has_done_the_plan()) =>
            {
                // What is left of the day's options is settled elsewhere.
                self.replaced.clear();
                (Advice::Done, Vec::new())
            }
            _ if self.plan.checkin.light == Light::Red => self.rest(planned.as_ref(), is_rest_day),
            Some(planned) => {
                self.set_apart(&planned, ask);
                self.keep_or_ease(planned)
            }
            None if is_rest_day => (Advice::DayOff, Vec::new()),
            None => {
                let options = self.two_options(ask);
                (if options.is_empty() { Advice::DayOff } else { Advice::Choose }, options)
            }
        };
        if self.plan.advice == Advice::DayOff {
            let reason = match self.room() {
                0 => "The day is not available for training.",
                _ if self.sports().is_empty() => {
                    "None of your sports is for today. A walk is fine."
                }
                _ if is_rest_day && ask.unattended => "The week's plan has a rest day here.",
                _ if is_rest_day => {
                    "The week's plan has a rest day here. To train anyway, tell the coach how many minutes you have."
                }
                _ if self.plan.phase == Phase::RaceWeek => {
                    "So near the race, rest does more than training."
                }
                _ if self.minutes_left() < SHORTEST => {
                    "The week has all the time that your hours and safe growth allow."
                }
                _ => "The time is too short for a workout.",
            };
            self.plan.reasons = vec![reason.to_owned()];
        }
    }

    fn has_done_the_plan(&self) -> bool {
        let day = AgendaDay::on(self.situation.inputs, self.plan.date);
        day.with(Progress::Done).next().is_some()
    }

    fn room(&self) -> u32 {
        let used = session::minutes(self.others.iter().filter(|each| each.date == self.plan.date));
        self.limits.room.get(&self.plan.date).map_or(0, |room| room.saturating_sub(used))
    }

    fn minutes_left(&self) -> u32 {
        self.limits.ceiling().saturating_sub(self.limits.margins(&self.others).minutes)
    }

    /// The rules that the session would break as today's.
    pub fn breaches(&self, session: &Session) -> Vec<Breach> {
        let mut breaches =
            self.limits.check(&[&self.others[..], std::slice::from_ref(session)].concat());
        breaches.retain(|breach| breach.is_new);
        breaches
    }

    fn allows(&self, session: &Session) -> bool {
        self.breaches(session).is_empty()
    }

    /// Today's sports, the main one first.
    fn sports(&self) -> Vec<Sport> {
        let (situation, date) = (&self.situation, self.plan.date);
        let mut sports = situation.sports();
        sports.extend(situation.stand_in(&sports, date));
        sports.retain(|sport| self.limits.bar(*sport, date).is_none());
        sports
    }

    /// This one, unless today rules it out.
    fn sport_like(&self, sport: Option<Sport>) -> Option<Sport> {
        let own = sport.filter(|sport| self.limits.bar(*sport, self.plan.date).is_none());
        own.or(self.sports().first().copied())
    }

    fn easy(&self, sport: Sport, kind: Kind, minutes: u32) -> Option<Session> {
        self.situation.easy_session(&self.limits.history, sport, &[kind], self.plan.date, minutes)
    }

    /// The coach's own workouts go. The athlete's stay, and are only advised against.
    fn rest(&mut self, planned: Option<&Session>, is_rest_day: bool) -> (Advice, Vec<Session>) {
        let (situation, date) = (self.situation, self.plan.date);
        self.replaced = situation.own_workouts(Window::new(date, date)).collect();
        self.others.retain(|each| each.date != date || each.source == Source::Done);
        let sport = planned
            .and_then(|planned| Sport::of(planned.family()))
            .filter(|sport| *sport != Sport::Gym);
        let minutes = VERY_EASY_MINUTES.min(self.room());
        if planned.is_some_and(|planned| planned.kind == Kind::Race) {
            self.plan.reasons.push("Do not start the race.".to_owned());
        }
        let spin =
            self.sport_like(sport).and_then(|sport| self.easy(sport, Kind::Recovery, minutes));
        if health::is_injured(situation.inputs, date) {
            self.plan.reasons.push(OTHER_SPORT.to_owned());
        }
        let spin = spin.filter(|spin| self.allows(spin) && (planned.is_some() || !is_rest_day));
        (Advice::Rest, spin.into_iter().collect())
    }

    /// The day's main workout has the first claim on its time. The others are only named.
    fn set_apart(&mut self, main: &Session, ask: Ask) {
        self.others.retain(|each| each != main);
        let room = self.room();
        let is_crowded = main.minutes > room && (ask.minutes.is_some() || room < SHORTEST);
        let is_beside = |each: &Session| each.date == main.date && each.source != Source::Done;
        for other in self.others.iter().filter(|each| is_beside(each)) {
            let how = if is_crowded { "There is no time today for" } else { "Also planned today:" };
            self.plan.reasons.push(format!("{how} \"{:.60}\".", other.name));
        }
        self.others.retain(|each| !(is_crowded && is_beside(each)));
    }

    fn keep_or_ease(&mut self, planned: Session) -> (Advice, Vec<Session>) {
        let (situation, date) = (self.situation, self.plan.date);
        let needs_less = self.plan.checkin.light == Light::Yellow;
        let must_be_easy = self.limits.easy_only.contains(&date) && planned.kind.is_hard();
        let room = self.room();
        let is_sore = self.plan.checkin.concerns.contains(&Concern::Soreness)
            && planned.family() == Family::Run;
        if is_sore
            || Sport::of(planned.family()).is_some_and(|sport| situation.is_hurt(sport, date))
        {
            return self.in_another_sport(planned);
        }
        if !needs_less && !must_be_easy && planned.minutes <= room {
            return (Advice::Keep, vec![planned]);
        }
        if planned.minutes > room {
            self.plan.reasons.push("The planned workout does not fit the time.".to_owned());
        }
        let cut = if self.limits.easy_only.contains(&date) { Cut::Intensity } else { Cut::Volume };
        let events = situation.inputs.athlete.events_in(Window::new(date, date));
        let event =
            events.iter().find(|event| event.id == planned.event && planned.stands_for(event));
        let easier = (event.filter(|_| needs_less || must_be_easy))
            .and_then(|event| easier_version(&situation, event, cut))
            .filter(|easier| self.fits_the_day(easier));
        let share = if needs_less || must_be_easy { REDUCED_VOLUME } else { 1.0 };
        let shorter = || {
            let shorter = shorter_version(
                &situation,
                event.filter(|_| share == 1.0 && planned.kind != Kind::Test)?,
                room,
            );
            shorter.filter(|shorter| self.fits_the_day(shorter))
        };
        match easier.or_else(shorter).or_else(|| self.library_version(&planned, share)) {
            Some(easier) => (Advice::Ease, vec![planned, easier]),
            None if planned.minutes > room => (Advice::DayOff, Vec::new()),
            None => (Advice::Keep, vec![planned]),
        }
    }

    /// For a planned sport that hurts: an easy session of another, or else rest.
    fn in_another_sport(&mut self, planned: Session) -> (Advice, Vec<Session>) {
        let minutes = ((f64::from(planned.minutes) * REDUCED_VOLUME) as u32 / 5 * 5)
            .clamp(30, 60)
            .min(self.room());
        let mut others = self
            .sports()
            .into_iter()
            .filter_map(|sport| self.easy(sport, Kind::Endurance, minutes));
        let other = others.find(|other| self.fits_the_day(other));
        let what = Sport::of(planned.family()).map_or("workout", Sport::session);
        self.plan.reasons.push(match other {
            Some(_) => format!("No {what} today, so that it can heal. Stop if the other sport hurts too."),
            None => format!("No {what} today, so that it can heal. A walk, or an easy ride or swim without pain, is fine."),
        });
        if let Some(other) = other {
            return (Advice::Ease, vec![planned, other]);
        }
        let today = Window::new(self.plan.date, self.plan.date);
        self.replaced
            .extend(self.situation.own_workouts(today).filter(|event| event.id == planned.event));
        (Advice::Rest, Vec::new())
    }

    /// A replacement is for a session that already counts, so only the day's own limits can forbid it.
    fn fits_the_day(&self, session: &Session) -> bool {
        let is_of_the_day =
            |breach: &Breach| matches!(breach.rule, Rule::Recovery | Rule::Availability);
        !self.breaches(session).iter().any(is_of_the_day)
    }

    /// The nearest workout of the library with this share of the work, for when time is short.
    fn library_version(&self, planned: &Session, share: f64) -> Option<Session> {
        let (situation, date, room) = (self.situation, self.plan.date, self.room());
        let minutes = (((f64::from(planned.minutes) * share / 5.0).round() as u32) * 5)
            .max(SHORTEST)
            .min(room);
        let sport = Sport::of(planned.family()).unwrap_or(situation.sports()[0]);
        let own = planned.session_template.as_deref().and_then(library::find);
        let alike = own
            .into_iter()
            .chain(library::of_kind(sport, planned.kind))
            // A tired athlete's test would mislead.
            .filter(|template| template.kind != Kind::Test || share == 1.0);
        let work = planned.minutes_from(3) * share;
        let shorter = alike.filter_map(|template| {
            Order { work, ..Order::new(template, date, minutes) }.compose(&situation)
        });
        let easy = [Kind::Endurance, Kind::Recovery].map(|kind| self.easy(sport, kind, minutes));
        let is_easier = |session: &Session| {
            planned.load.is_none_or(|load| session.load < Some(load)) && self.fits_the_day(session)
        };
        shorter.chain(easy.into_iter().flatten()).find(is_easier)
    }

    /// What must change on the calendar for the plan to stand.
    pub fn changes(&self) -> Vec<Change> {
        let mut rewrite = Rewrite::of(self.situation.inputs.athlete, self.replaced.clone());
        for (at, session) in self.plan.options.iter().enumerate().filter(|(_, each)| each.is_new())
        {
            let is_first = at == 0 && self.plan.advice == Advice::Choose;
            rewrite.add(session, if is_first { Place::FirstOption } else { Place::Alternative });
        }
        rewrite.finish()
    }
}

/// Whether two sessions are a real choice.
pub fn differ(first: &Session, second: &Session) -> bool {
    let by_load =
        first.load.zip(second.load).is_some_and(|(a, b)| (a - b).abs() >= f64::from(APART));
    (first.kind, first.family()) != (second.kind, second.family())
        || first.minutes.abs_diff(second.minutes) >= APART
        || by_load
}

#[cfg(test)]
mod tests;
