//! Stream 2: what the calendar shows. The current week is judged whole, by what is done plus what
//! is still to do.

use feedzone_model::{Activity, DateExt, Event, Family, Window};
use schemars::JsonSchema;
use serde::Serialize;

use super::Phase;
use crate::Inputs;
use crate::numbers::{Compare, exact_mean, nonzero, round, total};
use crate::prescription::summary::summarise;
use crate::season::races::RaceCalendar;
use crate::training::days::{Days, Span};
use crate::training::weeks::WeekStats;

/// This week and the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct PlannedWeeks {
    /// This week's load, done and planned, over the mean of the three weeks before.
    pub planned_tss_delta: Option<f64>,
    /// Hard sessions still to do this week.
    pub hard_sessions_planned: usize,
    pub current_week_hard_days_completed: usize,
    pub current_week_hard_days_total: usize,
    /// Days until the next race of any priority.
    pub race_proximity: Option<i64>,
    /// Next week's planned load over the same mean.
    pub next_week_load: Option<f64>,
    /// Sessions on the calendar over the usual number of activities in a week.
    pub plan_coverage_current_week: f64,
    pub plan_coverage_next_week: f64,
}

#[derive(Default)]
pub(super) struct Plan {
    pub(super) features: PlannedWeeks,
    /// This week's, done or not.
    pub(super) sessions: usize,
    days_to_goal: Option<i64>,
}

impl Plan {
    pub(super) fn of(
        inputs: &Inputs,
        days: &Days,
        lookback: &[WeekStats],
        races: &RaceCalendar,
        primary_sport: Option<Family>,
    ) -> Self {
        let this_week = inputs.training_week();
        let so_far = days.within(this_week);
        let open: Vec<_> =
            inputs.open_sessions(Window::new(inputs.today, this_week.last)).collect();
        let next_week: Vec<_> =
            inputs.sessions(Window::ending(this_week.last.plus(7), 7)).collect();
        let sessions = inputs.sessions(this_week).count();

        let before: Vec<_> = lookback.iter().map(|week| days.within(week.dates)).collect();
        let measure = Measure::choose(primary_sport, &before, so_far);
        let usual_load =
            exact_mean(before.iter().map(|week| measure.done(*week))).filter(|load| *load > 0.0);
        let ratio =
            |load: f64| usual_load.filter(|_| load > 0.0).map(|usual| round(load / usual, 2));
        let counts = lookback.iter().map(|week| week.activity_count as f64);
        let usual_count = round(exact_mean(counts).unwrap_or(0.0), 0).max(1.0);
        let coverage = |sessions: usize| round(sessions as f64 / usual_count, 2);

        let hard_planned = open.iter().filter(|event| is_hard_for_section_11(event)).count();
        let hard_done = so_far.hard_days().count();
        let features = PlannedWeeks {
            planned_tss_delta: ratio(measure.done(so_far) + measure.planned(&open))
                .filter(|_| sessions > 0),
            hard_sessions_planned: hard_planned,
            current_week_hard_days_completed: hard_done,
            current_week_hard_days_total: hard_done + hard_planned,
            race_proximity: races.next_race.as_ref().map(|race| race.days_until),
            next_week_load: ratio(measure.planned(&next_week)),
            plan_coverage_current_week: coverage(sessions),
            plan_coverage_next_week: coverage(next_week.len()),
        };
        Self { features, sessions, days_to_goal: races.days_to_goal() }
    }

    /// An A or B race is at most this far away.
    pub(super) fn goal_within(&self, days: i64) -> bool {
        self.days_to_goal.is_some_and(|until| until <= days)
    }

    /// Enough of the week is on the calendar for its load to mean something.
    pub(super) fn is_reliable(&self) -> bool {
        self.features.planned_tss_delta.is_some() && self.sessions >= 3
    }

    pub(super) fn is_reduced(&self) -> bool {
        self.is_reliable() && self.features.planned_tss_delta.at_most(0.8)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.features.plan_coverage_current_week == 0.0
            && self.features.plan_coverage_next_week == 0.0
    }

    pub(super) fn suggestion(&self) -> Option<Phase> {
        let plan = &self.features;
        let goes_on = plan.next_week_load.at_least(0.85) || plan.plan_coverage_next_week >= 0.3;
        if self.goal_within(14) {
            Some(Phase::Taper)
        } else if self.goal_within(21) && plan.planned_tss_delta.above(0.8) {
            Some(Phase::Peak)
        } else {
            (plan.planned_tss_delta.at_most(0.8) && goes_on).then_some(Phase::Deload)
        }
    }
}

/// Whose load is compared. Other sports are often done without being planned, which would make
/// every plan look light.
#[derive(Clone, Copy)]
enum Measure {
    Sport(Family),
    Everything,
}

impl Measure {
    /// What is hidden has no sport, so with any of it only totals can be compared.
    fn choose(primary_sport: Option<Family>, before: &[Span], this_week: Span) -> Self {
        let hidden =
            before.iter().chain([&this_week]).any(|week| week.activities().any(Activity::is_stub));
        primary_sport
            .map(Self::Sport)
            .filter(|measure| !hidden && before.iter().any(|week| measure.done(*week) > 0.0))
            .unwrap_or(Self::Everything)
    }

    fn done(self, week: Span) -> f64 {
        let load = match self {
            Self::Sport(family) => week.loads_of(family).iter().sum(),
            Self::Everything => week.load(),
        };
        round(load, 0)
    }

    fn planned(self, sessions: &[&Event]) -> f64 {
        total(sessions.iter().map(|event| match self {
            Self::Sport(family) if event.family() != family => None,
            _ => event.load,
        }))
    }
}

/// Section 11's rule, which gives the figures of `phase_detection` and nothing else.
fn is_hard_for_section_11(session: &Event) -> bool {
    let easy = nonzero(session.intensity).below(65.0);
    session.is_race()
        || (!easy
            && (summarise(session).is_some() || session.name.as_deref().is_some_and(sounds_hard)))
}

/// A keyword counts only at the start of a word: a ride with Richard is not hard.
fn sounds_hard(name: &str) -> bool {
    const KEYWORDS: [&str; 9] = [
        "interval",
        "vo2",
        "threshold",
        "sprint",
        "tempo",
        "race",
        "hard",
        "intensity",
        "sweet spot",
    ];
    let name = name.to_lowercase();
    let starts_word = |at: usize| !name[..at].ends_with(|letter: char| letter.is_ascii_lowercase());
    KEYWORDS.iter().any(|keyword| name.match_indices(keyword).any(|(at, _)| starts_word(at)))
}
