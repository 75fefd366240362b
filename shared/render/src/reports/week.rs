//! Last week day by day, this week so far, and the next.

use chrono::NaiveDate;
use feedzone_analysis::review::{Digest, percent_change};
use feedzone_analysis::training::agenda::{AgendaDay, Period, Progress};
use feedzone_analysis::training::capability::CurveDelta;
use feedzone_model::{Activity, DateExt, Event, Window};
use serde::Serialize;

use super::activity::Session;
use super::figures::{
    Figures, Flag, Moves, Text, Zones, bpm, change, dates, shown, signed_decimal, watts,
};
use super::status::{HIGH_MONOTONY, Status, load_ratio};
use crate::brief::Brief;
use crate::words::{self, decimal, number, span};
use crate::workouts::Planned;

const KEY_SESSIONS: usize = 3;
/// So many entries of a day are listed.
const MOST_ENTRIES: usize = 8;
/// A best effort that moved by less than this many percent is not listed.
const NOTABLE_SHIFT: f64 = 2.0;

#[derive(Serialize)]
pub(super) struct Week {
    last: Figures,
    before: Figures,
    time_change: Text,
    phase: Text,
    days: Vec<Day>,
    key_sessions: Vec<Session>,
    /// Of the four weeks that end with last week.
    month_zones: Zones,
    ratio: Text,
    daily_load: Text,
    usual_daily_load: Text,
    recovery_index: Text,
    /// These two only if monotony is high.
    monotony: Text,
    strain: Text,
    moves: Moves,
    flags: Vec<Flag>,
    this: Figures,
    this_days: Vec<Day>,
    /// Of the last 28 days against the 28 before.
    power_shifts: Vec<Shift>,
    hr_shifts: Vec<Shift>,
    weight: Text,
    weight_slope: Text,
    next_dates: String,
    next_planned: Text,
    status: Status,
}

#[derive(Serialize)]
struct Day {
    day: String,
    is_today: bool,
    is_past: bool,
    entries: Vec<Entry>,
    entries_left_out: usize,
}

#[derive(Default, Serialize)]
struct Entry {
    /// `done`, `changed`, `extra`, `hidden`, `missed` or `to do`.
    state: &'static str,
    title: String,
    done: Text,
    planned: Text,
    outcome: Text,
    effort: Text,
    feel: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct Shift {
    length: String,
    now: String,
    change: String,
}

/// `300s` is `5 min`.
pub(super) fn anchor_length(key: &str) -> Option<String> {
    key.strip_suffix('s')?.parse().ok().map(span)
}

impl Shift {
    fn all<T>(curve: &CurveDelta<T>, read: impl Fn(&T) -> Option<(String, f64)>) -> Vec<Self> {
        let shift = |(key, anchor): (&String, &T)| {
            let (now, by) = read(anchor)?;
            Some(Self { length: anchor_length(key)?, now, change: change(by) })
        };
        curve.anchors.iter().flatten().filter_map(shift).collect()
    }

    /// Those of at least so many percent.
    pub(super) fn of_power(facts: &Brief, least: f64) -> Vec<Self> {
        let curve = &facts.assessment.capability.power_curve_delta;
        Self::all(curve, |best| {
            best.current_watts.map(watts).zip(best.pct_change.filter(|by| by.abs() >= least))
        })
    }
}

impl Week {
    pub(super) fn of(facts: &Brief) -> Self {
        let Brief { inputs, assessment, .. } = facts;
        let (assessment, next) = (assessment, Period::week(inputs, 1));
        let digest = |dates| Digest::of(inputs, assessment, dates);
        let [before, last, this] =
            [-21, -14, -7].map(|days| digest(Window::ending(next.dates.last.plus(days), 7)));
        let month = digest(Window::ending(last.period.dates.last, 28));
        let row = assessment.weeks.iter().find(|row| row.dates == last.period.dates);
        let monotony = row.and_then(|row| row.monotony).filter(|value| *value > HIGH_MONOTONY);
        let days =
            |week: &Digest| week.period.dates.dates().map(|date| Day::on(facts, date)).collect();
        let weight = assessment.weight.as_ref().and_then(|weight| weight.display.as_ref());
        Self {
            last: Figures::of(facts, &last),
            before: Figures::of(facts, &before),
            time_change: percent_change(before.seconds(), last.seconds()).map(change),
            phase: assessment.phase_of_week(last.period.dates.first).map(|phase| phase.to_string()),
            days: days(&last),
            key_sessions: key_sessions(facts, last.period.dates),
            month_zones: Zones::of(&month.zones),
            ratio: row.and_then(|row| row.acwr).map(load_ratio),
            daily_load: last.daily_load().map(number),
            usual_daily_load: month.daily_load().map(number),
            recovery_index: last.recovery_index(inputs).map(|index| decimal(index, 2)),
            monotony: monotony.map(|value| decimal(value, 2)),
            strain: monotony.and_then(|value| last.strain(value)).map(number),
            moves: Moves::of(&before, &last),
            flags: Flag::all(facts, &last),
            this: Figures::of(facts, &this),
            this_days: days(&this),
            power_shifts: Shift::of_power(facts, NOTABLE_SHIFT),
            hr_shifts: Shift::all(&assessment.capability.hr_curve_delta, |best| {
                best.current_bpm
                    .map(bpm)
                    .zip(best.pct_change.filter(|by| by.abs() >= NOTABLE_SHIFT))
            }),
            weight: weight.and_then(|weight| weight.weight_7d_avg).map(shown),
            weight_slope: (weight.and_then(|weight| weight.weight_28d_slope_per_week))
                .map(|slope| format!("{} {}", signed_decimal(slope.value, 2), slope.unit)),
            next_dates: dates(facts, next.dates),
            next_planned: (next.all.planned.count > 0).then(|| words::totals(next.all.planned)),
            status: Status::of(facts),
        }
    }
}

/// Workouts with reps first, then by load. Of a week that has reps, the heaviest session too.
fn key_sessions(facts: &Brief, dates: Window) -> Vec<Session> {
    let has_reps = |done: &Activity| {
        facts.assessment.execution_of(done).is_some_and(|each| each.work.is_some())
    };
    let mut done: Vec<&Activity> =
        facts.inputs.athlete.activities_in(dates).iter().filter(|done| !done.is_stub()).collect();
    done.sort_by_key(|done| std::cmp::Reverse(done.load.map(|load| load as i64)));
    if let [_, others @ ..] = &mut done[..] {
        others.sort_by_cached_key(|done| !has_reps(done));
    }
    done.truncate(KEY_SESSIONS);
    done.sort_by_key(|done| &done.start);
    done.into_iter().map(|done| Session::of(facts, done)).collect()
}

impl Day {
    fn on(facts: &Brief, date: NaiveDate) -> Self {
        let day = AgendaDay::on(facts.inputs, date);
        let open = |progress, state| {
            day.with(progress).map(move |event| {
                let planned = Planned::of(event, &facts.inputs.athlete.profile);
                Entry { state, title: planned.title(), planned: planned.size(), ..Entry::default() }
            })
        };
        let mut entries: Vec<Entry> = (day.done.iter())
            .map(|(done, plan)| Entry::done(facts, done, *plan))
            .chain(open(Progress::Missed, "missed"))
            .chain(open(Progress::ToDo, "to do"))
            .collect();
        let entries_left_out = entries.len().saturating_sub(MOST_ENTRIES);
        entries.truncate(MOST_ENTRIES);
        let (today, day) = (facts.inputs.today, words::day(date));
        Self { day, is_today: date == today, is_past: date < today, entries, entries_left_out }
    }
}

impl Entry {
    fn done(facts: &Brief, done: &Activity, plan: Option<&Event>) -> Self {
        let sport = words::sport(done.sport.as_deref(), done.is_indoor());
        let adherence = facts.assessment.adherence(done, plan);
        let has_reps = facts.assessment.execution_of(done).is_some_and(|each| each.work.is_some());
        Self {
            state: match plan {
                _ if done.is_stub() => "hidden",
                Some(_) if adherence.is_changed() => "changed",
                Some(_) => "done",
                None => "extra",
            },
            title: format!("{} ({sport})", words::quoted(done.name.as_deref())),
            done: words::time_and_load(done.moving_time, done.load),
            planned: plan.and_then(|plan| words::time_and_load(plan.moving_time, plan.load)),
            outcome: adherence.outcome.filter(|_| has_reps).map(|outcome| outcome.to_string()),
            effort: done.rpe.and_then(words::effort),
            feel: done.feel.and_then(words::feel),
        }
    }
}
