//! The week's rules: one validator for every plan, whoever made it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::races::Priority;
use feedzone_analysis::season::stage::Stage;
use feedzone_analysis::today::Recommendation;
use feedzone_analysis::wording::{day, duration, number};
use feedzone_model::{DateExt, Family, Window};

use crate::Situation;
use crate::library::{self, Kind};
pub use crate::records::rules::{Breach, Margins, Rule};
use crate::session::{self, Session, Source};

pub(crate) const HOURS_MARGIN: f64 = 0.1;
/// The share of the time that may lie in zone 3 and above.
pub const MOST_HARD_SHARE: f64 = 0.2;
pub const MOST_VO2MAX_MINUTES: f64 = 45.0;
/// How far before and after a week its neighbours can break a rule.
pub(crate) const REACH: i64 = 2;
/// The most load on each of the seven days before a race, from the eve, as a share of fitness.
pub(crate) const RACE_WEEK: [f64; 7] = [0.2, 0.5, 0.4, 0.4, 0.6, 0.3, 1.0];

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
    pub most_load: BTreeMap<NaiveDate, f64>,
    /// Form and recovery allow a second hard day in a row on this date.
    fresh_on: Option<NaiveDate>,
}

impl Limits {
    /// `baseline` is a full week's minutes.
    pub fn of(situation: &Situation, week: Window, baseline: u32) -> Self {
        let assessment = situation.assessment;
        let stages: Vec<_> = week.dates().map(|date| (date, situation.stage(date))).collect();
        // Without a history, the hours stand in: an hour of training is about 50 load.
        let fitness = assessment.fitness.ctl.unwrap_or_default();
        let fitness =
            if fitness >= 15.0 { fitness } else { f64::from(baseline) / 60.0 * 50.0 / 7.0 };
        let most_load = stages.iter().filter_map(|(date, stage)| {
            let days_out = stage.race?.date.days_since(*date) as usize;
            let share = days_out.checked_sub(1).map_or(Some(&0.0), |place| RACE_WEEK.get(place))?;
            Some((*date, (fitness * share).round()))
        });
        let is_easy = |(date, stage): &&(NaiveDate, Stage)| {
            stage.phase == Phase::Recovery || situation.must_be_easy(*date)
        };
        let verdict = &assessment.verdict;
        let is_fresh = verdict.form > Some(0.0)
            && verdict.is_measured
            && verdict.recommendation == Recommendation::Go;
        let has_main_race = situation.races(week).iter().any(|race| race.priority == Priority::A);
        let is_easy_week = stages.iter().all(|(_, stage)| stage.is_easy_week) && !has_main_race;
        Self {
            week,
            most_minutes: (f64::from(baseline) * (1.0 + HOURS_MARGIN)).round() as u32,
            least_minutes: 0,
            expected_minutes: 0,
            most_hard_days: if is_easy_week { 1 } else { 2 },
            room: week.dates().map(|date| (date, situation.room(date))).collect(),
            easy_only: stages.iter().filter(is_easy).map(|(date, _)| *date).collect(),
            most_load: most_load.collect(),
            fresh_on: is_fresh.then(|| situation.today()),
        }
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
        for (first, second) in sessions.iter().flat_map(|a| sessions.iter().map(move |b| (a, b))) {
            let is_open = first.source != Source::Done || second.source != Source::Done;
            let is_ours =
                is_open && (self.week.contains(first.date) || self.week.contains(second.date));
            if let Some((rule, fault)) = self.of_a_pair(first, second).filter(|_| is_ours) {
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
        for template in library::all().iter().filter(|template| template.once_a_week) {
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

    fn of_a_day(&self, date: NaiveDate, sessions: &[Session]) -> Vec<Breach> {
        let of_day: Vec<&Session> =
            sessions.iter().filter(|each| each.date == date && each.kind != Kind::Race).collect();
        let (minutes, load) = (session::minutes(of_day.clone()), session::load(of_day.clone()));
        let is_open = of_day.iter().any(|each| each.source != Source::Done);
        let is_new = of_day.iter().any(|each| each.is_new());
        let hard: Vec<_> = of_day.iter().filter(|each| each.kind.is_hard()).collect();
        let is_newly_hard = hard.iter().any(|each| each.is_new());
        let room = self.room.get(&date).filter(|room| minutes > **room).map(|room| match room {
            0 => "is not available".to_owned(),
            // Plans are shared, and the room itself would tell of private busy times.
            _ => format!("has no room for {} of training", time(minutes)),
        });
        let most = self.most_load.get(&date).filter(|most| load > **most);
        let most =
            most.map(|most| format!("has load {}, and race week allows {most}", number(load)));
        let easy =
            (self.easy_only.contains(&date) && !hard.is_empty()).then(|| "must be easy".to_owned());
        let twice = (hard.len() > 1).then(|| "has two hard sessions".to_owned());
        let faults = [
            (Rule::Availability, room, is_new),
            (Rule::RaceWeek, most, is_new),
            (Rule::Recovery, easy, is_newly_hard),
            (Rule::Spacing, twice, is_newly_hard),
        ];
        let breach = |(rule, fault, is_new): (Rule, Option<String>, bool)| {
            Some(Breach { rule, text: format!("{} {}", day(date), fault?), is_new })
        };
        faults.into_iter().filter(|_| is_open).filter_map(breach).collect()
    }

    fn of_a_pair(&self, first: &Session, second: &Session) -> Option<(Rule, &'static str)> {
        let gap = second.date.days_since(first.date);
        let both_hard = first.kind.is_hard() && second.kind.is_hard();
        let both_races = first.kind == Kind::Race && second.kind == Kind::Race;
        let both_runs = first.family() == Family::Run && second.family() == Family::Run;
        let is_vo2max = |session: &Session| session.kind == Kind::Vo2max;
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
            1 if (first.is_long() && is_vo2max(second))
                || (is_vo2max(first) && second.is_long()) =>
            {
                (Rule::LongSession, "the long session and VO2max need an easy day between them")
            }
            1 if first.kind.is_hard() && second.is_long() && second.minutes_from(3) > 0.0 => {
                (Rule::LongSession, "after a hard day the long session stays in zones 1 and 2")
            }
            1 if first.kind == Kind::Torque && (is_vo2max(second) || second.is_long()) => {
                (Rule::LowCadence, "low cadence is not for the day before VO2max or the long ride")
            }
            1 if first.kind == Kind::Gym && is_vo2max(second) => {
                (Rule::Gym, "the gym is not for the day before VO2max")
            }
            _ => return None,
        })
    }
}

/// The rules that new sessions would break, week by week, in the place of these calendar entries.
pub fn judge(situation: &Situation, replaced: &[i64], new: &[Session]) -> Vec<Breach> {
    let starts: BTreeSet<NaiveDate> =
        new.iter().map(|each| situation.week_of(each.date).first).collect();
    let of_week = |start: NaiveDate| {
        let baseline = situation.minutes_of_week(start);
        let mut limits = Limits::of(situation, situation.week_of(start), baseline);
        // The rest of the week may not be planned yet.
        limits.expected_minutes = baseline * 9 / 10;
        if situation.guesses_hours() {
            limits.most_minutes = u32::MAX;
        }
        let mut sessions = situation.sessions(limits.reach());
        sessions.retain(|session| session.event.is_none_or(|id| !replaced.contains(&id)));
        sessions.extend(new.iter().filter(|each| limits.reach().contains(each.date)).cloned());
        limits.check(&sessions)
    };
    let mut breaches: Vec<Breach> = Vec::new();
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
