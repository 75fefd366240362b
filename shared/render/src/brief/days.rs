//! The last seven days and the days to come, a line for each session.

use chrono::NaiveDate;
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::training::agenda::{AgendaDay, Period, Progress};
use feedzone_model::{Activity, Category, DateExt, Event, Family, Profile, Window};

use super::{Brief, Section};
use crate::words::{self, Wording, number};
use crate::workouts::Planned;

/// How much is said of a workout to come.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Steps,
    Time,
    Name,
}

pub(super) fn past(brief: &Brief) -> Section {
    let dates = brief.inputs.last(7);
    let mut section =
        Section::of_days(format!("LAST 7 DAYS, {}, newest first", words::days(dates)));
    for date in dates.dates().rev() {
        let day = AgendaDay::on(brief.inputs, date);
        let [full, short] =
            [true, false].map(|in_full| dated_lines(date, &past_day(brief, &day, in_full)));
        section.add_with_shorter(words::day(date), full, [short]);
    }
    section
}

fn dated_lines(date: NaiveDate, lines: &[String]) -> String {
    let day = words::day(date);
    lines.iter().map(|line| format!("{day} {line}")).collect::<Vec<_>>().join("\n")
}

fn past_day(brief: &Brief, day: &AgendaDay, in_full: bool) -> Vec<String> {
    let profile = &brief.inputs.athlete.profile;
    let (hidden, visible): (Vec<_>, Vec<_>) =
        day.done.iter().rev().partition(|(activity, _)| activity.is_stub());
    let mut lines: Vec<String> = visible
        .into_iter()
        .map(|(done, plan)| activity(done, plan.is_some(), profile, in_full))
        .collect();
    let hider = crate::capabilities::hider(hidden.iter().map(|(activity, _)| *activity));
    if !hidden.is_empty() {
        let count = crate::text::counted(hidden.len(), "activity", "activities");
        let load = (day.hidden_load > 0.0).then(|| format!("load {}", number(day.hidden_load)));
        lines.push(words::listed([Some(format!("{count} that {hider} hides")), load]));
    }
    let unreceived = brief.inputs.athlete.unreceived.iter().filter(|it| **it == day.date).count();
    if unreceived > 0 {
        let count = crate::text::counted(unreceived, "workout", "workouts");
        lines.push(format!("{count} at Garmin only, not in the numbers"));
    }
    let doubt = match (hidden.is_empty(), unreceived) {
        (false, _) => &format!(", unless {hider} hides it"),
        (true, 0) => "",
        (true, _) => ", unless it is at Garmin",
    };
    lines.extend(
        day.with(Progress::Missed)
            .map(|event| format!("{}: missed{doubt}", Planned::of(event, profile).title())),
    );
    if lines.is_empty() {
        lines.push(
            if day.date == brief.inputs.today { "nothing so far" } else { "rest day" }.to_owned(),
        );
    }
    lines
}

fn activity(done: &Activity, was_planned: bool, profile: &Profile, in_full: bool) -> String {
    let wording = Wording::of(profile, done.sport.as_deref());
    let measured = |label: &str, measure, value: Option<f64>| {
        value
            .filter(|value| *value > 0.0)
            .map(|value| format!("{label} {}", wording.value(measure, value)))
    };
    let has_pace =
        matches!(done.family(), Family::Run | Family::Swim | Family::Walk | Family::Rowing);
    let pace = measured("avg", Measure::Pace, done.average_speed.filter(|_| has_pace));
    let detail = |text: Option<String>| text.filter(|_| in_full);
    let facts = words::listed([
        words::time_and_load(done.moving_time, done.load),
        detail(
            done.distance
                .filter(|metres| has_pace && *metres > 0.0)
                .map(|metres| wording.distance(metres)),
        ),
        detail(pace.or(measured("avg", Measure::Power, done.average_watts))),
        detail(measured("avg HR", Measure::HeartRate, done.average_hr)),
        measured("peak HR", Measure::HeartRate, done.max_hr),
        detail(done.rpe.and_then(words::effort)),
        detail(done.feel.and_then(words::feel).map(str::to_owned)),
    ]);
    let name = words::quoted(done.name.as_deref());
    let sport = words::sport(done.sport.as_deref(), done.is_indoor_cycling());
    let sport = Some(sport).filter(|sport| in_full || !names_sport(&name, sport));
    let origin = if was_planned { "planned" } else { "extra" };
    format!("{name} ({}): done {facts}", words::listed([sport, Some(origin.to_owned())]))
}

/// As "Easy run" does.
fn names_sport(name: &str, sport: &str) -> bool {
    name.to_lowercase().split(|each: char| !each.is_alphabetic()).any(|word| word == sport)
}

pub(super) fn to_come(brief: &Brief) -> Section {
    let next = Period::week(brief.inputs, 1);
    let dates = Window::new(brief.inputs.today.plus(1), next.dates.last);
    let mut section = Section::of_days(format!("TO COME, {}, as planned", words::days(dates)));
    if dates.dates().all(|date| coming_day(brief, date, Detail::Name).is_empty()) {
        section.keep("Nothing is planned.".to_owned());
        return section;
    }
    section.keep(format!(
        "Next week, {}: planned {}.",
        words::days(next.dates),
        words::totals(next.all.planned)
    ));
    for date in dates.dates() {
        let [full, shorter @ ..] = [Detail::Steps, Detail::Time, Detail::Name].map(|detail| {
            let entries =
                Some(coming_day(brief, date, detail)).filter(|entries| !entries.is_empty());
            format!(
                "{} {}",
                words::day(date),
                entries.map_or("nothing planned".to_owned(), |entries| entries.join("; "))
            )
        });
        section.add_with_shorter(words::day(date), full, shorter);
    }
    section
}

fn coming_day(brief: &Brief, date: NaiveDate, detail: Detail) -> Vec<String> {
    let athlete = brief.inputs.athlete;
    let entry = |event: &Event| {
        let until =
            (event.last_day() > date).then(|| format!(" to {}", words::day(event.last_day())));
        let marker = match &event.category {
            _ if event.is_training() => {
                return Some(session(event, &athlete.profile, detail));
            }
            Some(Category::Sick) => "illness is marked",
            Some(Category::Injured) => "injury is marked",
            Some(Category::Other(kind)) if kind == "HOLIDAY" => "holiday",
            _ => return None,
        };
        Some(format!("{marker}{}", until.unwrap_or_default()))
    };
    athlete.events_in(Window::new(date, date)).iter().filter_map(entry).collect()
}

fn session(event: &Event, profile: &Profile, detail: Detail) -> String {
    let planned = Planned::of(event, profile);
    let name = words::quoted(event.name.as_deref());
    let is_plain = !event.is_race()
        && names_sport(&name, &words::sport(event.sport.as_deref(), event.indoor == Some(true)));
    let (title, size, main) = match detail {
        Detail::Steps => (planned.title(), planned.size(), planned.main_part()),
        Detail::Time if is_plain => (name, event.moving_time.map(words::duration), None),
        Detail::Name if !event.is_race() && event.name.is_some() => (name, None, None),
        _ => (planned.title(), event.moving_time.map(words::duration), None),
    };
    let [size, main] = [size.map(|it| format!(" {it}")), main.map(|it| format!(", {it}"))];
    format!("{title}{}{}", size.unwrap_or_default(), main.unwrap_or_default())
}
