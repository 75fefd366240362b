//! A week behind, and a week ahead.

use chrono::Weekday;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::training::agenda::{AgendaDay, Period, Progress};
use feedzone_analysis::workouts::execution::Outcome;
use feedzone_coaching::preferences::{Detail, Preferences};
use feedzone_coaching::week::{Caution, WeekPlan};
use feedzone_coaching::{Kind, Session, Situation};
use feedzone_model::{DateExt, Window, format};

use super::{described, minutes};
use crate::text::counted;
use crate::words::{self, decimal, number, signed};

/// The week before the one that starts on this date.
pub fn last_week(situation: &Situation, next: chrono::NaiveDate) -> Vec<String> {
    let (inputs, today) = (situation.inputs, situation.today());
    let days = situation.week_of(next.plus(-1).min(today));
    let week = Period::of(inputs, days).all;
    let so_far = if days.contains(today) { " so far" } else { "" };
    let planned =
        (week.planned.count > 0).then(|| format!("; planned {}", words::totals(week.planned)));
    let mut lines = vec![format!(
        "{}{so_far}: done {}{}.",
        words::days(days),
        words::totals(week.done),
        planned.unwrap_or_default()
    )];
    let missed = days
        .dates()
        .flat_map(|date| AgendaDay::on(inputs, date).with(Progress::Missed).collect::<Vec<_>>());
    let missed = missed.map(|event| {
        Some(format!("{} {}", words::day(event.date()), words::quoted(event.name.as_deref())))
    });
    let missed = words::listed(missed);
    lines.extend((!missed.is_empty()).then(|| format!("Missed: {missed}. That is not made up.")));
    let recent = situation.assessment.executions.iter().rev();
    let judged = recent.filter(|done| days.contains(done.date) && done.work.is_some());
    let judged =
        judged.filter(|done| !matches!(done.outcome, Outcome::NoPlan | Outcome::NotJudged));
    let judged = words::listed(
        judged
            .map(|done| Some(format!("{} {}", words::quoted(done.name.as_deref()), done.outcome))),
    );
    lines.extend((!judged.is_empty()).then(|| format!("Key workouts: {judged}.")));
    lines
}

pub fn week(plan: &WeekPlan, situation: &Situation) -> Vec<String> {
    let (days, preferences) = (Window::new(plan.start, plan.end), situation.preferences);
    let mut lines = vec![format!("Plan for {}: {}.", words::days(days), plan.stage())];
    for date in days.dates() {
        let label = format!("  {:<11} ", words::day(date));
        let sessions: Vec<&Session> =
            plan.sessions.iter().filter(|each| each.date == date).collect();
        if sessions.is_empty() {
            let why = match situation.room(date) {
                _ if date < situation.today() => "nothing done",
                0 if situation.is_ill(date) => "ill",
                0 if situation.rests_from_race(date) => "rest after the race",
                0 => "not available",
                _ => "rest",
            };
            lines.push(format!("{label}{why}"));
        }
        for (at, session) in sessions.into_iter().enumerate() {
            let label = if at == 0 { label.clone() } else { " ".repeat(label.len()) };
            lines.extend(described(&label, session, preferences));
        }
    }
    lines.push(totals(plan));
    if preferences.detail > Detail::Brief {
        lines.extend(plan.fitness.zip(plan.form).map(|(fitness, form)| {
            format!(
                "At its end, if the plan is followed: fitness {}, {}.",
                number(fitness),
                words::form(form)
            )
        }));
    }
    lines.extend(plan.race.map(|race| {
        let range =
            format!("{} to {}", signed(race.least_form as f64), signed(race.most_form as f64));
        let remark = match race.form {
            form if form > race.most_form as f64 => {
                " That is fresher than you need be, which does no harm."
            }
            form if form < race.least_form as f64 => {
                " If you feel tired, drop or shorten a session."
            }
            _ => "",
        };
        format!(
            "Projected form on the morning of the race, {}: {} (the aim is {range}).{remark}",
            words::day(race.date),
            signed(race.form)
        )
    }));
    lines.extend(plan.cautions.iter().map(caution));
    let heading = "What was done, or what you planned yourself, goes against these rules:";
    lines.extend((!plan.breaches.is_empty()).then(|| heading.to_owned()));
    lines.extend(plan.breaches.iter().map(|breach| format!("  {}.", breach.text)));
    lines
}

fn totals(plan: &WeekPlan) -> String {
    let margins = plan.margins;
    let share = f64::from(margins.minutes) / f64::from(plan.full_week_minutes.max(1)) * 100.0;
    let (races, training): (Vec<&Session>, Vec<_>) =
        plan.sessions.iter().partition(|each| each.kind == Kind::Race);
    let unknown = training.iter().filter(|each| each.load.is_none()).count();
    let unknown = if unknown > 0 { format!(" ({unknown} without a load)") } else { String::new() };
    let races = if races.is_empty() { "" } else { ", races apart," };
    format!(
        "In all{races} {} ({}% of {}), load {}{unknown}, {}, {}% in zone 3 or above.",
        minutes(margins.minutes),
        number(share),
        minutes(plan.full_week_minutes),
        number(plan.load),
        counted(margins.hard_days, "hard day", "hard days"),
        number(margins.hard_percent),
    )
}

fn caution(caution: &Caution) -> String {
    match *caution {
        Caution::ShortOfRoom { wanted } => format!(
            "The free days cannot hold {} within their minutes and the safe length of each session.",
            minutes(wanted)
        ),
        Caution::LoadJump { ratio } => format!(
            "Its load is {} times the mean of four weeks, which is a big step. Watch the morning check-ins.",
            decimal(ratio, 2)
        ),
        Caution::OwnWorkouts { minutes: own } => format!(
            "Your own workouts ({}) stay as they are. To have those days planned too, say \"plan my week from scratch\".",
            minutes(own)
        ),
        Caution::GuessedHours => {
            "The last four weeks show no training, so this is a small first step. If you have been training, import it, or say \"plan my week with 5 hours\".".to_owned()
        }
        Caution::HiddenHistory => {
            "Some of your history is hidden, so its sports and times are guessed from your calendar and its load. Check that the week fits what you have been doing.".to_owned()
        }
        Caution::FastGrowth { limit } => format!(
            "Warning: the hours that you asked for are more than the {} that safe growth from your last four weeks allows.",
            minutes(limit)
        ),
        Caution::Growing => "The week is under your full hours, since it grows from your last four in safe steps.".to_owned(),
        Caution::GrowingToRace { minutes: most } => format!(
            "You have not said how many hours a week you have, so the weeks grow toward the {} that your race needs.",
            minutes(most)
        ),
    }
}

/// The name and text of the week's note on the calendar.
pub fn week_note(plan: &WeekPlan) -> (String, String) {
    let aim = match plan.phase {
        Phase::RaceWeek => "Stay sharp and arrive fresh. Nothing this week adds fitness.",
        Phase::Taper => "The volume falls and the intensity stays.",
        Phase::Recovery => "Everything is easy. Skip whatever you do not feel like.",
        _ if plan.easy_week => "This is the week in which the training sinks in. Keep it light.",
        Phase::Base => "Build the habit and the engine. Keep the easy days truly easy.",
        Phase::Build => "The hard days matter most. Protect them with easy ones.",
        Phase::Peak => "A little less volume, and more of what the race will ask.",
    };
    let is_key = |session: &&Session| session.kind.is_hard() || session.kind == Kind::Long;
    let key = plan.sessions.iter().filter(is_key);
    let key = words::listed(key.map(|each| {
        Some(format!("{} {}", format::short_weekday(each.date), words::quoted(Some(&each.name))))
    }));
    let key = if key.is_empty() { key } else { format!("\nKey sessions: {key}.") };
    (format!("Week plan: {}", plan.stage()), format!("{aim}{key}\n{}", totals(plan)))
}

/// The hours and days that the athlete has named, for the brief.
pub(crate) fn availability(preferences: &Preferences, today: chrono::NaiveDate) -> Option<String> {
    let weekdays = std::iter::successors(Some(Weekday::Mon), |day| Some(day.succ()));
    let days = weekdays.zip(preferences.minutes).map(|(day, most)| match most? {
        0 => Some(format!("{day} off")),
        most => Some(format!("{day} {most} min")),
    });
    let coming = preferences.blackout.iter().filter(|(_, last)| *last >= today).take(2);
    let blackout = coming
        .map(|(first, last)| Some(format!("none {}", words::days(Window::new(*first, *last)))));
    let hours =
        preferences.weekly_hours.map(|hours| format!("{} a week", words::duration(hours * 3600.0)));
    let text = words::listed([hours].into_iter().chain(days).chain(blackout));
    (!text.is_empty()).then(|| format!("Time available: {text}."))
}
