//! The figures of a run of days, worded alike in every report.

use feedzone_analysis::display::DisplayValue;
use feedzone_analysis::review::{Balance, Digest, FlagKind, Grade, percent_change};
use feedzone_analysis::training::agenda::AgendaDay;
use feedzone_analysis::training::zones::{Seiler, ZoneBasis};
use feedzone_coaching::hard::HardDays;
use feedzone_model::Window;
use serde::Serialize;

use crate::brief::Brief;
use crate::text::counted;
use crate::words::{self, decimal, duration, number, signed, total_duration};

/// A finished value with its unit, if it is known.
pub(super) type Text = Option<String>;

/// A mean that moved by less than this many percent is called steady.
const STEADY_PERCENT: f64 = 5.0;

#[derive(Serialize)]
pub(super) struct Figures {
    pub(super) dates: String,
    sessions: Text,
    time: Text,
    load: Text,
    weekly_time: Text,
    planned: Text,
    left: Text,
    /// `5 of 6`.
    kept: Text,
    missed: usize,
    /// Hidden activities.
    hidden: Text,
    sports: Vec<Sport>,
    zones: Zones,
    balance: Option<Balance>,
    hard_days: Option<usize>,
    /// From start to end: `61 to 64`.
    fitness: Text,
    fatigue: Text,
    form: Text,
    fitness_change: Text,
    end_fitness: Text,
    peak_fitness: Text,
    ramp: Text,
    hrv: Text,
    resting_hr: Text,
    sleep: Text,
    weight: Text,
    feel: Text,
    effort: Text,
    decoupling: Text,
    efficiency: Text,
    hr_recovery: Text,
    longest: Text,
}

#[derive(Serialize)]
struct Sport {
    name: &'static str,
    done: String,
    planned: Text,
}

#[derive(Serialize)]
pub(super) struct Zones {
    /// Zones 1 and 2.
    easy: Text,
    /// Zone 3.
    tempo: Text,
    /// Zone 4 and above.
    hard: Text,
    tempo_grade: Option<Grade>,
    pattern: Text,
    polarization: Text,
    basis: Option<&'static str>,
}

/// Each mean with how it moved against earlier days: `52 ms (down from 58 ms)`.
#[derive(Serialize)]
pub(super) struct Moves {
    hrv: Text,
    resting_hr: Text,
    sleep: Text,
    feel: Text,
    effort: Text,
}

#[derive(Serialize)]
pub(super) struct Flag {
    kind: FlagKind,
    days: String,
    last: String,
    is_over: bool,
}

pub(super) fn percent(value: f64) -> String {
    format!("{}%", number(value))
}

pub(super) fn fine_percent(value: f64) -> String {
    format!("{}%", decimal(value, 1))
}

pub(super) fn change(percent: f64) -> String {
    format!("{}%", signed(percent))
}

/// `+1.2`.
pub(super) fn signed_decimal(value: f64, decimals: usize) -> String {
    let text = decimal(value, decimals);
    if text.parse().is_ok_and(|printed: f64| printed > 0.0) { format!("+{text}") } else { text }
}

pub(super) fn bpm(value: f64) -> String {
    format!("{} bpm", number(value))
}

pub(super) fn watts(value: f64) -> String {
    format!("{} W", number(value))
}

pub(super) fn shown(DisplayValue { value, unit }: DisplayValue) -> String {
    format!("{} {unit}", decimal(value, 1))
}

/// `4.1% (watch)`. What is good needs no word.
pub(super) fn graded(text: String, grade: Option<Grade>) -> String {
    match grade {
        Some(Grade::Good) | None => text,
        Some(grade) => format!("{text} ({grade})"),
    }
}

pub(super) fn dates(facts: &Brief, Window { first, last }: Window) -> String {
    let [from, to] = [first, last].map(|date| words::dated(date, facts.inputs.today));
    if first == last { from } else { format!("{from} to {to}") }
}

fn milliseconds(value: f64) -> String {
    format!("{} ms", number(value))
}

fn feel(rating: f64) -> String {
    words::feel(rating).unwrap_or("felt unknown").to_owned()
}

fn effort(rating: f64) -> String {
    format!("{}/10", decimal(rating, 1))
}

impl Figures {
    pub(super) fn of(facts: &Brief, digest: &Digest) -> Self {
        let days = AgendaDay::all(facts.inputs, digest.period.dates);
        Self::with(&HardDays::of(facts.inputs, &days), facts, digest)
    }

    /// For a caller that has judged these days already.
    pub(super) fn with(hard_days: &HardDays, facts: &Brief, digest: &Digest) -> Self {
        let (period, today) = (&digest.period, facts.inputs.today);
        let some = |totals: feedzone_analysis::training::agenda::Totals| {
            (totals.count > 0).then(|| words::totals(totals))
        };
        let ends = digest.before.zip(digest.after);
        let from_to = |from: String, to: String| format!("{from} to {to}");
        let activities = |count| (count > 0).then(|| counted(count, "activity", "activities"));
        let sport = |(family, tally): (&_, &feedzone_analysis::training::agenda::Tally)| Sport {
            name: words::family(*family),
            done: match (tally.done.count, period.all.done.hidden) {
                (_, 0) => words::totals(tally.done),
                (0, _) => "unknown".to_owned(),
                _ => format!("at least {}", words::totals(tally.done)),
            },
            planned: some(tally.planned),
        };
        // A day's time stands beside that of its sessions, and is rounded as theirs is.
        let is_one_day = period.dates.first == period.dates.last;
        Self {
            dates: dates(facts, period.dates),
            sessions: activities(period.all.done.count),
            time: digest.seconds().map(if is_one_day { duration } else { total_duration }),
            load: digest.load().map(number),
            weekly_time: digest.weekly_seconds().map(total_duration),
            planned: some(period.all.planned),
            left: some(period.all.left),
            kept: digest.kept().map(|(done, due)| format!("{done} of {due}")),
            missed: period.all.missed.count,
            hidden: activities(period.all.done.hidden),
            sports: period.sports.iter().map(sport).collect(),
            zones: Zones::of(&digest.zones),
            balance: digest.balance(),
            hard_days: hard_days.count(period.dates),
            fitness: ends.map(|(from, to)| from_to(number(from.fitness), number(to.fitness))),
            fatigue: ends.map(|(from, to)| from_to(number(from.fatigue), number(to.fatigue))),
            form: ends.map(|(from, to)| from_to(signed(from.form), signed(to.form))),
            fitness_change: digest.fitness_change().map(signed),
            end_fitness: digest.after.map(|levels| number(levels.fitness)),
            peak_fitness: digest.peak_fitness.map(number),
            ramp: digest.ramp(today).map(|ramp| signed_decimal(ramp, 1)),
            hrv: digest.hrv.map(milliseconds),
            resting_hr: digest.resting_hr.map(bpm),
            sleep: digest.sleep.map(total_duration),
            weight: digest.weight.map(|kg| shown(DisplayValue::weight(kg, facts.inputs.units()))),
            feel: digest.feel.map(feel),
            effort: digest.effort.map(effort),
            decoupling: digest.decoupling.map(durability),
            efficiency: digest.efficiency.map(|factor| decimal(factor, 2)),
            hr_recovery: digest.hr_recovery.map(bpm),
            longest: digest.longest.and_then(|done| {
                let sport = words::sport(done.sport.as_deref(), false);
                let day = words::dated(done.date(), today);
                Some(format!("{} ({sport}, {day})", duration(done.moving_time?)))
            }),
        }
    }
}

pub(super) fn durability(decoupling: f64) -> String {
    graded(fine_percent(decoupling), Some(Grade::of_durability(decoupling)))
}

impl Zones {
    pub(super) fn of(split: &Seiler) -> Self {
        Self {
            easy: split.z1_pct.map(percent),
            tempo: split.z2_pct.map(percent),
            hard: split.z3_pct.map(percent),
            tempo_grade: split.z2_pct.map(Grade::of_tempo_share),
            pattern: split.classification.map(|pattern| pattern.as_str().to_lowercase()),
            polarization: split.polarization_index.map(|index| decimal(index, 2)),
            basis: split.zone_basis.map(|basis| match basis {
                ZoneBasis::Power => "power",
                ZoneBasis::Hr => "HR",
                ZoneBasis::Mixed => "power and HR",
            }),
        }
    }
}

impl Moves {
    pub(super) fn of(then: &Digest, now: &Digest) -> Self {
        let moved =
            |then: Option<f64>, now: Option<f64>, write: fn(f64) -> String, words: [&str; 2]| {
                let text = write(now?);
                Some(match percent_change(then, now).zip(then.map(write)) {
                    None => text,
                    Some((by, then)) if by.abs() <= STEADY_PERCENT || then == text => {
                        format!("{text} (steady)")
                    }
                    Some((by, then)) => format!("{text} ({} {then})", words[usize::from(by < 0.0)]),
                })
            };
        let up_or_down = ["up from", "down from"];
        Self {
            hrv: moved(then.hrv, now.hrv, milliseconds, up_or_down),
            resting_hr: moved(then.resting_hr, now.resting_hr, bpm, up_or_down),
            sleep: moved(then.sleep, now.sleep, total_duration, up_or_down),
            feel: moved(then.feel, now.feel, feel, ["before, they"; 2]),
            effort: moved(then.effort, now.effort, effort, up_or_down),
        }
    }
}

impl Flag {
    pub(super) fn all(facts: &Brief, digest: &Digest) -> Vec<Self> {
        let Brief { inputs, assessment, .. } = facts;
        let flag = |flag: feedzone_analysis::review::Flag| Self {
            kind: flag.kind,
            days: counted(flag.days, "day", "days"),
            last: words::day(flag.last),
            is_over: flag.last < digest.period.dates.last.min(inputs.today),
        };
        digest.flags(inputs, assessment).into_iter().map(flag).collect()
    }
}
