//! The sessions of the workout memory, sorted into kinds: one for each sport, system and length of rep.

mod next;
pub mod selection;
mod steps;

use chrono::NaiveDate;
use feedzone_model::{DateExt, Family, labels};

use crate::details::workout::Sessions;
use crate::prescription::Set;
use crate::prescription::targets::Measure;
use crate::today::alerts::Evidence;
use crate::workouts::execution::{Execution, Outcome, Work};

pub use next::{Decision, NextTarget, Rule};

/// Reps whose lengths differ by no more than this share are of one kind.
const SAME_LENGTH: f64 = 0.07;
/// Days from one step up to the next in a sport: a week, less a day for a session that moved.
const BETWEEN_STEPS: i64 = 6;
/// A plateau is this many sessions, over at least this many days, without a gain of this share.
const PLATEAU: (usize, i64, f64) = (3, 14, 0.01);

labels!(
    /// `intervals` when there is no threshold to judge by.
    System {
        Tempo = "tempo",
        SweetSpot = "sweet spot",
        Threshold = "threshold",
        Vo2max = "VO2max",
        Anaerobic = "anaerobic",
        Sprint = "sprint",
        Unknown = "intervals",
    }
);

#[derive(Clone, Debug, PartialEq)]
pub struct KeyWorkout {
    pub family: Family,
    pub system: System,
    /// That of the last session.
    pub measure: Measure,
    /// Newest first, and never empty. Each has its `work`.
    pub sessions: Vec<Execution>,
    /// How many sessions in a row, up to the last, met their target. Other training plays no part.
    pub streak: usize,
    pub plateau: bool,
    /// As of today. For a session on another day, see [`KeyWorkout::target_on`].
    pub next: NextTarget,
    /// For a later day, before and from `step_up_from`.
    later: [NextTarget; 2],
    /// A sport gets one step up a week.
    step_up_from: NaiveDate,
    today: NaiveDate,
}

/// A session that has reps.
#[derive(Clone, Copy, Debug)]
pub struct Session<'a> {
    pub execution: &'a Execution,
    pub work: &'a Work,
}

impl KeyWorkout {
    /// It was done at least twice in the last six weeks.
    pub(crate) fn is_regular(&self, today: NaiveDate) -> bool {
        self.history().filter(|done| today.days_since(done.execution.date) <= 42).count() >= 2
    }

    /// Today's verdict says nothing of a later day, unless the athlete is ill or just recovering.
    pub fn target_on(&self, date: NaiveDate) -> &NextTarget {
        if date <= self.today {
            &self.next
        } else {
            &self.later[usize::from(date >= self.step_up_from)]
        }
    }

    /// Newest first, as far back as no session is left out.
    pub fn history(&self) -> impl Iterator<Item = Session<'_>> {
        history(&self.sessions)
    }

    /// Newest first, over the gaps too.
    pub fn known_sessions(&self) -> impl Iterator<Item = Session<'_>> {
        self.sessions.iter().filter_map(Session::of)
    }

    pub fn times_done(&self) -> usize {
        self.sessions.iter().map(|session| Sessions::of(session).count).sum()
    }
}

fn history(sessions: &[Execution]) -> impl Iterator<Item = Session<'_>> {
    let unbroken = sessions.split_inclusive(|session| Sessions::of(session).count > 1).next();
    unbroken.into_iter().flatten().filter_map(Session::of)
}

impl System {
    /// The borders are wide of the usual targets, which leaves room for steps up.
    fn of(set: &Set, threshold: Option<f64>) -> Self {
        let Set { rep, rest, .. } = *set;
        let Some((goal, threshold)) = rep.goal.zip(threshold) else { return Self::Unknown };
        let level = goal.middle() / threshold;
        let has_full_rest = rest.is_none_or(|rest| rest >= rep.seconds * 1.5);
        let (tempo_top, threshold_top, flat_out) = match goal.measure {
            Measure::Power => (0.835, 1.055, 1.2),
            Measure::Pace | Measure::HeartRate => (0.945, 1.035, 1.115),
        };
        match level {
            _ if level > flat_out && has_full_rest && rep.seconds <= 20.0 => Self::Sprint,
            _ if level > flat_out && has_full_rest && rep.seconds < 120.0 => Self::Anaerobic,
            _ if level > threshold_top || (level > 1.005 && rep.seconds <= 330.0) => Self::Vo2max,
            _ if level < tempo_top => Self::Tempo,
            ..0.945 => Self::SweetSpot,
            _ => Self::Threshold,
        }
    }
}

/// What makes two sessions comparable.
#[derive(Clone, Copy)]
struct Kind {
    family: Family,
    system: System,
    measure: Measure,
    /// That of its newest session.
    set: Set,
    /// The seconds of its shortest rep. Steps up have made the reps longer since.
    shortest: f64,
    /// The kind of a selection that it continues. It takes that whole, and no second one.
    in_selection: Option<usize>,
}

impl Kind {
    fn takes(&self, other: &Self, was_planned: bool) -> bool {
        let (own, theirs) = (self.set.rep, other.set.rep);
        let ratio = match own.metres.zip(theirs.metres) {
            Some((own, theirs)) => theirs / own,
            None => theirs.seconds / own.seconds,
        };
        // A workout whose reps grew by a minute at a time is still the same workout.
        let has_grown_from_it = was_planned
            && own.metres.or(theirs.metres).is_none()
            && theirs.seconds >= steps::LONG_REP
            && (self.shortest - steps::LONGER_BY..=own.seconds).contains(&theirs.seconds);
        // Only a plan says what a session was to be judged by.
        (self.family, self.system, self.set.mixed) == (other.family, other.system, other.set.mixed)
            && (self.measure == other.measure || !was_planned)
            && ((ratio - 1.0).abs() <= SAME_LENGTH || has_grown_from_it)
    }
}

/// Each with its sessions, newest first. The kind that was done last comes first.
fn kinds(mut sessions: Vec<Execution>) -> Vec<(Kind, Vec<Execution>)> {
    // A test has no next target: its result is a threshold.
    sessions.retain(|session| !super::is_threshold_test(session.name.as_deref()));
    let newest_first =
        |a: &Execution, b: &Execution| (&b.start, &b.activity_id).cmp(&(&a.start, &a.activity_id));
    // Planned sessions come first and define the kinds, since their lengths are exact.
    sessions.sort_by(|a, b| {
        (a.outcome == Outcome::NoPlan).cmp(&(b.outcome == Outcome::NoPlan)).then(newest_first(a, b))
    });
    let mut kinds: Vec<(Kind, Vec<Execution>)> = Vec::new();
    for session in sessions {
        let Some(work) = &session.work else { continue };
        let kind = Kind {
            family: session.family(),
            system: System::of(&work.set, work.threshold),
            measure: work.measure,
            set: work.set,
            shortest: work.set.rep.seconds,
            in_selection: session.selected.map(|it| it.kind),
        };
        let own = kind
            .in_selection
            .and_then(|own| kinds.iter().position(|(known, _)| known.in_selection == Some(own)));
        let takes = |known: &Kind| {
            known.in_selection.and(kind.in_selection).is_none()
                && known.takes(&kind, work.was_planned)
        };
        match own.or_else(|| kinds.iter().position(|(known, _)| takes(known))) {
            Some(at) => {
                let (known, sessions) = &mut kinds[at];
                known.in_selection = known.in_selection.or(kind.in_selection);
                known.shortest = known.shortest.min(kind.shortest);
                sessions.push(session);
            }
            None => kinds.push((kind, vec![session])),
        }
    }
    kinds.iter_mut().for_each(|(_, sessions)| sessions.sort_by(newest_first));
    kinds.sort_by(|a, b| newest_first(&a.1[0], &b.1[0]));
    kinds
}

/// The kind that was done last comes first.
pub(crate) fn of(evidence: &Evidence, sessions: Vec<Execution>) -> Vec<KeyWorkout> {
    let (inputs, kinds) = (evidence.inputs, kinds(sessions));
    let steps_up: Vec<(Family, NaiveDate)> = kinds
        .iter()
        .filter_map(|(kind, sessions)| Some((kind.family, steps::last_was_a_step(sessions)?)))
        .collect();
    let workout = |(Kind { family, system, .. }, sessions): (Kind, Vec<Execution>)| {
        let (history, today) = (history(&sessions).collect::<Vec<_>>(), inputs.today);
        let all = sessions.iter().map(Sessions::of).reduce(Sessions::and_before);
        let streak = all?.streak;
        let steps_up = steps_up.iter().filter(|(sport, _)| *sport == family);
        let step_up_from = steps_up.map(|(_, date)| date.plus(BETWEEN_STEPS)).fold(today, Ord::max);
        let target = |is_for_today, is_too_soon| {
            next::Progression { evidence, system, streak, is_for_today, is_too_soon }
                .next_target(&history)
        };
        let (measure, plateau) = (history.first()?.work.measure, is_plateau(&history));
        let next = target(true, today < step_up_from)?;
        let later = [target(false, true)?, target(false, false)?];
        Some(KeyWorkout {
            family,
            system,
            measure,
            sessions,
            streak,
            plateau,
            next,
            later,
            step_up_from,
            today,
        })
    };
    kinds.into_iter().filter_map(workout).collect()
}

/// Neither the output nor the amount of work has grown. Indoors and outdoors are not compared.
fn is_plateau(history: &[Session]) -> bool {
    let (count, days, gain) = PLATEAU;
    let Some(last) = history.first() else { return false };
    let measure = last.output_measure();
    let alike: Vec<&Session> =
        history.iter().filter(|each| each.execution.indoor == last.execution.indoor).collect();
    let is_early_enough =
        |session: &&&Session| last.execution.date.days_since(session.execution.date) >= days;
    let Some(base) = alike.iter().skip(count - 1).find(is_early_enough) else { return false };
    let mut since = alike.iter().take_while(|each| each.execution.start > base.execution.start);
    since.all(|session| {
        let (now, then) = (session.work.total, base.work.total);
        now.mean
            .get(measure)
            .zip(then.mean.get(measure))
            .is_some_and(|(now, then)| now < then * (1.0 + gain))
            && now.seconds < then.seconds * 1.04
    })
}

impl<'a> Session<'a> {
    fn of(execution: &'a Execution) -> Option<Self> {
        Some(Self { execution, work: execution.work.as_ref()? })
    }

    /// What tells whether the athlete did better. A higher heart rate does not.
    pub fn output_measure(&self) -> Measure {
        let known = Measure::for_family(self.execution.family())
            .iter()
            .find(|measure| self.work.total.mean.get(**measure).is_some());
        known
            .copied()
            .filter(|_| self.work.measure == Measure::HeartRate)
            .unwrap_or(self.work.measure)
    }
}
