//! The week's rules: one validator for every plan, whoever made it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::races::Priority;
use feedzone_analysis::season::stage::Stage;
use feedzone_analysis::today::Recommendation;
use feedzone_analysis::wording::{day, duration};
use feedzone_model::{DateExt, Family, Window};

use crate::growth::History;
use crate::library::{self, Kind};
use crate::preferences::Sport;
pub use crate::records::rules::{Breach, Margins, Rule};
use crate::session::{self, Session, Source};
use crate::situation::{SORE_LEGS, Situation};

/// Without a setting, a week may be this much over a full one.
const HOURS_MARGIN: f64 = 1.1;
/// The share of the time that may lie in zone 3 and above.
pub const MOST_HARD_SHARE: f64 = 0.2;
pub const MOST_VO2MAX_MINUTES: f64 = 45.0;
/// How far before and after a week its neighbours can break a rule.
pub(crate) const REACH: i64 = 2;
/// So many days before a race have no hard session.
pub(crate) const NO_HARD_DAYS: i64 = 2;
/// The most of the biggest week that the six days before an A race may hold.
const RACE_WEEK_SHARE: f64 = 0.65;
/// A beginner's weeks are so small that a swim would fill them. So many easy minutes that were done in
/// a sport beside the planned ones do not count.
const FREE_CROSS_TRAINING: u32 = 60;

/// All that the rules about neighbouring days need of a session.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) date: NaiveDate,
    pub(crate) kind: Kind,
    pub(crate) family: Family,
    pub(crate) is_long: bool,
    /// It has time in zone 3 or above.
    pub(crate) has_work: bool,
}

impl Shape {
    pub(crate) fn is_run(self) -> bool {
        self.family == Family::Run
    }
}

impl Session {
    pub(crate) fn shape(&self) -> Shape {
        let (family, has_work) = (self.family(), self.minutes_from(3) > 0.0);
        Shape {
            date: self.date,
            kind: self.kind,
            family,
            is_long: self.is_long() && family != Family::Swim,
            has_work,
        }
    }
}

/// What one week allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    pub week: Window,
    /// Races do not count.
    pub most_minutes: u32,
    pub least_minutes: u32,
    /// Where the week is not planned out, the time that it is expected to reach.
    pub(crate) expected_minutes: u32,
    pub most_hard_days: usize,
    pub room: BTreeMap<NaiveDate, u32>,
    pub easy_only: BTreeSet<NaiveDate>,
    /// The limit of safe growth. `None` if hours were asked for, or the last weeks are not known.
    pub(crate) most_growth: Option<u32>,
    pub(crate) is_beginning: bool,
    pub(crate) history: History,
    /// Those that the coach plans.
    sports: Vec<Sport>,
    /// Why a sport is not for a date.
    bars: BTreeMap<(NaiveDate, Sport), &'static str>,
    /// For the days of race week, how many remain.
    days_out: BTreeMap<NaiveDate, i64>,
    /// The most minutes of those days before an A race.
    most_in_race_week: Option<u32>,
    /// Form and recovery allow a second hard day in a row on this date.
    fresh_on: Option<NaiveDate>,
}

impl Limits {
    /// `hours` are those that were asked for.
    pub(crate) fn of(
        situation: &Situation,
        week: Window,
        hours: Option<f64>,
        history: History,
    ) -> Self {
        let stages: Vec<_> = week.dates().map(|date| (date, situation.stage(date))).collect();
        let days_out = stages.iter().filter(|(_, stage)| stage.phase == Phase::RaceWeek);
        let days_out =
            days_out.filter_map(|(date, stage)| Some((*date, stage.race?.date.days_since(*date))));
        let is_easy = |(date, stage): &&(NaiveDate, Stage)| {
            stage.phase == Phase::Recovery
                || stage.is_recovering(*date)
                || situation.must_be_easy(*date)
        };
        let verdict = &situation.assessment.verdict;
        let is_fresh = verdict.form > Some(0.0)
            && verdict.is_measured
            && verdict.recommendation == Recommendation::Go;
        let has_main_race = stages.iter().any(|(_, stage)| {
            stage.phase == Phase::RaceWeek
                && stage.race.is_some_and(|it| it.priority == Priority::A)
        });
        let is_easy_week = stages.iter().all(|(_, stage)| stage.is_easy_week);
        let most_minutes = match hours.or(situation.preferences.weekly_hours) {
            Some(hours) => hours * 60.0,
            None => {
                f64::from(situation.full_week(week.first).max(history.biggest_week(
                    week.first,
                    4,
                    &[],
                ))) * HOURS_MARGIN
            }
        };
        let biggest = f64::from(history.biggest_week(week.first, 8, &[]));
        let is_known = has_main_race && hours.is_none() && !history.is_partly_hidden(week.first);
        let sports = [Sport::Bike, Sport::Run, Sport::Swim, Sport::Gym];
        let bars = week.dates().flat_map(|date| sports.map(|sport| (date, sport)));
        Self {
            week,
            most_minutes: most_minutes.round() as u32,
            least_minutes: 0,
            expected_minutes: 0,
            most_hard_days: if is_easy_week { 1 } else { 2 },
            room: week.dates().map(|date| (date, situation.room(date))).collect(),
            easy_only: stages.iter().filter(is_easy).map(|(date, _)| *date).collect(),
            most_growth: history.week_limit(week.first, &[]).filter(|_| hours.is_none()),
            is_beginning: history.is_beginning(week.first),
            bars: bars
                .filter_map(|(date, sport)| Some(((date, sport), situation.bar(sport, date)?)))
                .collect(),
            sports: situation.sports_on(week.first),
            days_out: days_out.collect(),
            most_in_race_week: is_known.then_some(((biggest * RACE_WEEK_SHARE) as u32).max(30)),
            fresh_on: is_fresh.then(|| situation.today()),
            history,
        }
    }

    /// For a week as it stands, with the sessions that a request is about to write.
    pub(crate) fn standing(situation: &Situation, week: Window, new: &[Session]) -> Self {
        let mut before = situation.sessions(Window::new(situation.today(), week.first.plus(-1)));
        before.extend(new.iter().filter(|each| each.date < week.first).cloned());
        Self::of(
            situation,
            week,
            situation.hours_asked(week.first),
            situation.history_before(week, &before),
        )
    }

    pub(crate) fn bar(&self, sport: Sport, date: NaiveDate) -> Option<&'static str> {
        self.bars.get(&(date, sport)).copied()
    }

    pub(crate) fn spare_legs(&mut self, date: NaiveDate) {
        self.bars.insert((date, Sport::Run), SORE_LEGS);
    }

    /// The most minutes that the week may have.
    pub fn ceiling(&self) -> u32 {
        self.most_minutes.min(self.most_growth.unwrap_or(u32::MAX))
    }

    /// The week and the days around it, whose sessions `check` needs.
    pub(crate) fn reach(&self) -> Window {
        Window::new(self.week.first.plus(-REACH), self.week.last.plus(REACH))
    }

    fn training<'a>(&self, sessions: &'a [Session]) -> Vec<&'a Session> {
        let counts =
            |session: &&Session| self.week.contains(session.date) && session.kind != Kind::Race;
        sessions.iter().filter(counts).collect()
    }

    pub fn margins(&self, sessions: &[Session]) -> Margins {
        let training = self.training(sessions);
        let from =
            |zone| training.iter().fold(0.0, |sum, session| sum + session.minutes_from(zone));
        let moving =
            session::minutes(training.iter().copied().filter(|each| each.kind != Kind::Gym));
        let hard =
            sessions.iter().filter(|each| self.week.contains(each.date) && each.kind.is_hard());
        let whole = f64::from(moving.max(self.expected_minutes).max(1));
        Margins {
            minutes: session::minutes(training.iter().copied()),
            hard_days: hard.map(|session| session.date).collect::<BTreeSet<_>>().len(),
            hard_percent: (from(3) / whole * 1000.0).round() / 10.0,
            vo2max_minutes: from(5).round(),
        }
    }

    pub fn allows(&self, sessions: &[Session]) -> bool {
        !self.check(sessions).iter().any(|breach| breach.is_new)
    }

    /// Every rule that these sessions break. They are the week's, and those of the days around it.
    pub fn check(&self, sessions: &[Session]) -> Vec<Breach> {
        let mut breaches = self.of_the_week(sessions);
        breaches.extend(self.week.dates().flat_map(|date| self.of_a_day(date, sessions)));
        breaches.extend(self.of_each_session(sessions));
        let shaped: Vec<(&Session, Shape)> =
            sessions.iter().map(|each| (each, each.shape())).collect();
        for ((first, one), (second, other)) in
            shaped.iter().flat_map(|a| shaped.iter().map(move |b| (a, b)))
        {
            let is_open = first.source != Source::Done || second.source != Source::Done;
            let is_ours =
                is_open && (self.week.contains(first.date) || self.week.contains(second.date));
            if let Some((rule, fault)) = self.of_a_pair(*one, *other).filter(|_| is_ours) {
                let text = format!("{} and {}: {fault}", day(first.date), day(second.date));
                breaches.push(Breach { rule, text, is_new: first.is_new() || second.is_new() });
            }
        }
        breaches.dedup();
        breaches
    }

    fn of_the_week(&self, sessions: &[Session]) -> Vec<Breach> {
        let (margins, training) = (self.margins(sessions), self.training(sessions));
        let adds = |part: &dyn Fn(&Session) -> bool| {
            training.iter().any(|each| each.is_new() && part(each))
        };
        let Margins { minutes, hard_days, hard_percent, vo2max_minutes } = margins;
        let [total, most, least] = [minutes, self.most_minutes, self.least_minutes].map(time);
        let mut breaches = Vec::new();
        let mut add = |rule, is_broken: bool, is_new, text: String| {
            breaches.extend(is_broken.then_some(Breach { rule, text, is_new }));
        };
        let text = format!("The week has {total}, and the limit is {most}");
        add(Rule::Hours, minutes > self.most_minutes, adds(&|_| true), text);
        let text = format!("The week has {total}, and needs at least {least}");
        add(Rule::Hours, minutes < self.least_minutes, true, text);
        let grown =
            session::minutes(training.iter().copied().filter(|it| it.family() != Family::Walk));
        let is_cross_training = |it: &&Session| {
            self.is_beginning
                && it.source == Source::Done
                && !it.kind.is_hard()
                && ![Family::Walk, Family::Run].contains(&it.family())
                && Sport::of(it.family()).is_none_or(|sport| !self.sports.contains(&sport))
        };
        let free = session::minutes(training.iter().copied().filter(is_cross_training))
            .min(FREE_CROSS_TRAINING);
        if let Some(limit) = self.most_growth.filter(|limit| grown - free > *limit) {
            let text = format!(
                "The week has {}, and safe growth from the last four allows {}",
                time(grown),
                time(limit)
            );
            add(Rule::Growth, true, adds(&|_| true), text);
        }
        let is_in_race_week = |each: &Session| self.days_out.contains_key(&each.date);
        let tapered = session::minutes(training.iter().copied().filter(|it| is_in_race_week(it)));
        if let Some(limit) = self.most_in_race_week.filter(|limit| tapered > *limit) {
            let text = format!(
                "The days before the race have {}, and race week allows {}",
                time(tapered),
                time(limit)
            );
            add(Rule::RaceWeek, true, adds(&is_in_race_week), text);
        }
        let text =
            format!("{hard_percent}% of the week is in zone 3 or above, and the limit is 20%");
        let is_broken = hard_percent > MOST_HARD_SHARE * 100.0;
        add(Rule::Distribution, is_broken, adds(&|each| each.minutes_from(3) > 0.0), text);
        let text =
            format!("The week has {vo2max_minutes} min in zone 5 or above, and the limit is 45");
        let is_broken = vo2max_minutes > MOST_VO2MAX_MINUTES;
        add(Rule::Vo2maxTime, is_broken, adds(&|each| each.minutes_from(5) > 0.0), text);
        let text =
            format!("The week has {hard_days} hard days, and the limit is {}", self.most_hard_days);
        add(
            Rule::HardDays,
            hard_days > self.most_hard_days,
            adds(&|each| each.kind.is_hard()),
            text,
        );
        let used: BTreeSet<&str> =
            training.iter().filter_map(|each| each.session_template.as_deref()).collect();
        for template in
            used.into_iter().filter_map(library::find).filter(|template| template.once_a_week)
        {
            let is_it = |each: &Session| each.session_template.as_ref() == Some(&template.id);
            let times = training.iter().filter(|each| is_it(each)).count();
            add(
                Rule::OnceAWeek,
                times > 1,
                adds(&is_it),
                format!("{} is for once a week", template.name),
            );
        }
        breaches
    }

    /// A sport on a day that is not for it, and a session that is too big a step.
    fn of_each_session(&self, sessions: &[Session]) -> Vec<Breach> {
        let open =
            || self.training(sessions).into_iter().filter(|each| each.source != Source::Done);
        let breach = |session: &Session| {
            let (date, sport) = (session.date, Sport::of(session.family())?);
            let (what, is_new) = (sport.session(), session.is_new());
            if let Some(why) = self.bar(sport, date) {
                let text = format!("{} has a {what}, which {why}", day(date));
                return Some(Breach { rule: Rule::Availability, text, is_new });
            }
            let earlier =
                open().filter(|each| each.date < date && each.family() == session.family());
            let longest = earlier
                .map(|each| each.minutes)
                .fold(self.history.longest_of_any(sport, date), u32::max);
            let limit = self.history.limit_after(sport, date, longest);
            let basis = match longest {
                0 if sport == Sport::Run => {
                    "after 30 days without one, start with run/walk of".to_owned()
                }
                0 => "after 30 days without one, start with".to_owned(),
                _ if session.minutes * 10 > longest * 13 && sport == Sport::Run => {
                    format!(
                        "that is far over the longest of 30 days, {}, and risks injury: keep to",
                        time(longest)
                    )
                }
                _ => format!("the longest of 30 days is {}, so keep to", time(longest)),
            };
            (session.minutes > limit && sport != Sport::Swim).then(|| {
                let text = format!(
                    "{} has a {what} of {}; {basis} {} at most",
                    day(date),
                    time(session.minutes),
                    time(limit)
                );
                Breach { rule: Rule::Growth, text, is_new }
            })
        };
        open().filter_map(breach).collect()
    }

    fn of_a_day(&self, date: NaiveDate, sessions: &[Session]) -> Vec<Breach> {
        let of_day: Vec<&Session> =
            sessions.iter().filter(|each| each.date == date && each.kind != Kind::Race).collect();
        let minutes = session::minutes(of_day.clone());
        let is_open = of_day.iter().any(|each| each.source != Source::Done);
        let is_new = of_day.iter().any(|each| each.is_new());
        let hard: Vec<_> = of_day.iter().filter(|each| each.kind.is_hard()).collect();
        let is_newly_hard = hard.iter().any(|each| each.is_new());
        let room = self.room.get(&date).filter(|room| minutes > **room).map(|room| match room {
            0 => "is not available".to_owned(),
            // Plans are shared, and the room itself would tell of private busy times.
            _ => format!("has no room for {} of training", time(minutes)),
        });
        let too_near = self.days_out.get(&date).and_then(|days| match days {
            ..=NO_HARD_DAYS if !hard.is_empty() => Some("is too near the race for a hard session"),
            _ if of_day.iter().any(|each| each.shape().is_long) => {
                Some("is too near the race for a long session")
            }
            _ => None,
        });
        let is_easy = self.easy_only.contains(&date) || self.is_beginning;
        let easy = (is_easy && !hard.is_empty()).then(|| match self.is_beginning {
            true => "must be easy, as all of a beginner's first weeks".to_owned(),
            false => "must be easy".to_owned(),
        });
        let twice = (hard.len() > 1).then(|| "has two hard sessions".to_owned());
        let faults = [
            (Rule::Availability, room, is_new),
            (Rule::RaceWeek, too_near.map(str::to_owned), is_new),
            (Rule::Recovery, easy, is_newly_hard),
            (Rule::Spacing, twice, is_newly_hard),
        ];
        let breach = |(rule, fault, is_new): (Rule, Option<String>, bool)| {
            Some(Breach { rule, text: format!("{} {}", day(date), fault?), is_new })
        };
        faults.into_iter().filter(|_| is_open).filter_map(breach).collect()
    }

    pub(crate) fn of_a_pair(&self, first: Shape, second: Shape) -> Option<(Rule, &'static str)> {
        let gap = second.date.days_since(first.date);
        let both_hard = first.kind.is_hard() && second.kind.is_hard();
        let both_races = first.kind == Kind::Race && second.kind == Kind::Race;
        let both_runs = first.is_run() && second.is_run();
        let is_vo2max = |session: Shape| session.kind == Kind::Vo2max;
        let is_steady_work = matches!(first.kind, Kind::SweetSpot | Kind::Threshold);
        Some(match gap {
            _ if both_races => return None,
            1 if both_hard && self.fresh_on != Some(second.date) => {
                (Rule::Spacing, "hard days need an easy day between them")
            }
            1 | 2 if both_hard && both_runs => {
                (Rule::Spacing, "hard runs need two days between them")
            }
            1 | 2 if is_steady_work && is_vo2max(second) => {
                (Rule::Order, "VO2max goes ahead of sweet spot or threshold")
            }
            1 if (first.is_long && is_vo2max(second)) || (is_vo2max(first) && second.is_long) => {
                (Rule::LongSession, "the long session and VO2max need an easy day between them")
            }
            1 if first.kind.is_hard() && second.is_long && second.has_work => {
                (Rule::LongSession, "after a hard day the long session stays in zones 1 and 2")
            }
            1 if first.kind == Kind::Torque && (is_vo2max(second) || second.is_long) => {
                (Rule::LowCadence, "low cadence is not for the day before VO2max or the long ride")
            }
            1 if first.kind == Kind::Gym && is_vo2max(second) => {
                (Rule::Gym, "the gym is not for the day before VO2max")
            }
            _ => return None,
        })
    }
}

/// The rules that the workouts still to do in this week break, whoever planned them.
pub fn broken(situation: &Situation, week: Window) -> Vec<Breach> {
    let limits = limits_of_calendar(situation, week, &[]);
    let mut sessions = situation.sessions(limits.reach());
    // As new sessions, they are blamed for what they have a part in, and for nothing that is past.
    for session in sessions.iter_mut().filter(|each| each.source != Source::Done) {
        session.source = Source::New;
    }
    let has_guess = limits.training(&sessions).iter().any(|each| each.estimated && each.is_new());
    let of_totals = limits.of_the_week(&sessions);
    let explained = |mut breach: Breach| {
        let is_of_time = matches!(breach.rule, Rule::Hours | Rule::Growth | Rule::RaceWeek);
        // Its total is then more than the calendar's.
        if has_guess && is_of_time && of_totals.contains(&breach) {
            breach.text += ", counting a guess where no length is planned";
        }
        breach
    };
    limits.check(&sessions).into_iter().filter(|breach| breach.is_new).map(explained).collect()
}

/// For a week that the coach may not have planned.
fn limits_of_calendar(situation: &Situation, week: Window, new: &[Session]) -> Limits {
    let mut limits = Limits::standing(situation, week, new);
    // The rest of the week may not be planned yet.
    limits.expected_minutes = limits.ceiling() * 8 / 10;
    if situation.hours_asked(week.first).or(situation.preferences.weekly_hours).is_none() {
        limits.most_minutes = u32::MAX;
    }
    limits
}

/// The rules that new sessions would break, week by week, in the place of these calendar entries.
pub fn judge(situation: &Situation, replaced: &[i64], new: &[Session]) -> Vec<Breach> {
    let starts: BTreeSet<NaiveDate> =
        new.iter().map(|each| situation.week_of(each.date).first).collect();
    let of_week = |start: NaiveDate| {
        let limits = limits_of_calendar(situation, situation.week_of(start), new);
        let mut sessions = situation.sessions(limits.reach());
        sessions.retain(|session| session.event.is_none_or(|id| !replaced.contains(&id)));
        sessions.extend(new.iter().filter(|each| limits.reach().contains(each.date)).cloned());
        limits.check(&sessions)
    };
    let verdict = &situation.assessment.verdict;
    let is_too_much = |each: &Session| {
        each.date == situation.today()
            && (verdict.recommendation == Recommendation::Skip
                || (each.kind.is_hard()
                    && (verdict.recommendation == Recommendation::Modify
                        || !verdict.allows_intensity())))
    };
    let text = format!(
        "Today's verdict is {}. {}",
        verdict.recommendation,
        verdict.reason().trim_end_matches('.')
    );
    let mut breaches = Vec::from_iter(new.iter().any(is_too_much).then_some(Breach {
        rule: Rule::Recovery,
        text,
        is_new: true,
    }));
    for breach in starts.into_iter().flat_map(of_week).filter(|breach| breach.is_new) {
        breaches.extend((!breaches.contains(&breach)).then_some(breach));
    }
    breaches
}

fn time(minutes: u32) -> String {
    duration(f64::from(minutes) * 60.0)
}

#[cfg(test)]
mod tests;
