//! Fitness, fatigue and form: twelve weeks as they were, and what the calendar would make of them.

use chrono::NaiveDate;
use feedzone_analysis::training::projection::{Levels, ProjectedRace};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::format::day_and_month;
use feedzone_model::{Category, DateExt, Window};

use super::Drawing;
use super::panel::{AXIS, Panel, day, is_plottable};
use super::sheet::{MARGIN, Mark, Sheet, fitted};
use crate::words::{number, signed};

const DAYS_BACK: i64 = 84;
const DAYS_AHEAD: i64 = 84;

type Read = fn(&Levels) -> f64;

pub(super) fn draw(inputs: &Inputs, assessment: &Assessment) -> Option<Drawing> {
    let (today, projection) = (inputs.today, &assessment.projection);
    let is_sound = |levels: &Levels| [levels.fitness, levels.fatigue].iter().all(is_plottable);
    let past =
        inputs.last(DAYS_BACK + 1).dates().map(|date| (date, assessment.levels_on(inputs, date)));
    let days: Vec<(NaiveDate, Option<Levels>)> = past
        .map(|(date, levels)| (date, levels.filter(is_sound)))
        .skip_while(|(_, levels)| levels.is_none())
        .collect();
    days.iter().find(|(_, levels)| levels.is_some_and(|levels| levels.fitness >= 0.5))?;
    let (latest_day, latest) =
        days.iter().rev().find_map(|(date, levels)| Some((*date, (*levels)?)))?;

    let races: Vec<&ProjectedRace> =
        projection.races.iter().filter(|race| race.days_to_go <= DAYS_AHEAD).collect();
    let planned = races.iter().map(|race| race.event.date()).chain(projection.plan_ends).max();
    let window = Window::new(
        days.first()?.0.min(today.plus(-7)),
        planned.unwrap_or(today).min(today.plus(DAYS_AHEAD)),
    );
    let ahead = projection.days.iter().filter(|each| each.date > today && each.date <= window.last);
    let days: Vec<_> = days
        .into_iter()
        .chain(ahead.map(|each| (each.date, Some(each.levels).filter(is_sound))))
        .collect();
    let is_projected = days.last().is_some_and(|(date, _)| *date > today);
    let plan_ends = projection.plan_ends.unwrap_or(today);

    let subtitle = if is_projected {
        "In load per day. Dashed: if you follow the calendar"
    } else {
        "In load per day"
    };
    let mut sheet = Sheet::new("Fitness, fatigue and form", subtitle);
    let legend = [
        ("blue", format!("Fitness {}", number(latest.fitness))),
        ("red rule", format!("Fatigue {}", number(latest.fatigue))),
        ("green", format!("Form {}", signed(latest.form))),
    ];
    sheet.legend(legend.clone().map(|(class, words)| (Mark::Line, class, words)));
    let goal = races.iter().min_by_key(|race| priority(race)).map(|race| race_note(race));
    let rest = (is_projected && plan_ends.plus(2) < window.last).then(|| {
        format!("Faint: no workouts after {}, counted as rest.", day_and_month(plan_ends))
    });
    sheet.notes([goal.clone(), rest.clone()]);

    let (top, bottom) = (sheet.top + 18.0, sheet.bottom - AXIS);
    let (split, across) = (top + (bottom - top) * 0.54, (day(window.first), day(window.last)));
    let values = |read: Read| days.iter().filter_map(move |(_, levels)| levels.as_ref().map(read));
    let (fitness, fatigue, form): (Read, Read, Read) =
        (|at| at.fitness, |at| at.fatigue, |at| at.form);
    let upper = Panel::new((top, split - 10.0), across, values(fitness).chain(values(fatigue)));
    let lower = Panel::new((split + 16.0, bottom), across, values(form).chain([-10.0, 10.0]));
    upper.grid(&mut sheet, number);
    lower.grid(&mut sheet, signed);
    sheet.text((MARGIN, split + 8.0), "start", "small bold green", "Form");
    lower.level(&mut sheet, "grey rule", 0.0);
    lower.dates(&mut sheet, window, today);

    let mut labelled = Vec::new();
    let marks = races.iter().map(|race| (race.event.date(), "bold", priority(race)));
    for (date, class, label) in marks.chain([(today, "grey small", "today")]) {
        let x = upper.x(day(date));
        sheet.line("grey rule", &[(x, top - 3.0), (x, bottom)]);
        // "today" comes last, and gives way to the left.
        let is_near = |room: f64| labelled.iter().any(|other: &f64| (x - other).abs() < room);
        match label {
            "today" if is_near(24.0) || date == window.last => {
                sheet.text((x - 7.0, top - 6.0), "end", class, label)
            }
            _ if is_near(9.0) => {}
            _ => sheet.text((x, top - 6.0), "middle", class, label),
        }
        labelled.push(x);
    }
    let solid_until = if rest.is_some() { plan_ends } else { window.last };
    for (panel, class, read) in
        [(&upper, "red rule", fatigue), (&upper, "blue", fitness), (&lower, "green", form)]
    {
        for (first, last, style) in [
            (window.first, today, ""),
            (today, solid_until, " dashed"),
            (solid_until, window.last, " dashed faint"),
        ] {
            let within = days.iter().filter(|(date, _)| (first..=last).contains(date));
            let spots =
                within.map(|(date, levels)| Some(panel.at(day(*date), read(levels.as_ref()?))));
            sheet.broken_line(&format!("{class}{style}"), spots);
        }
        sheet.dot(class, panel.at(day(latest_day), read(&latest)), 2.5);
    }
    let numbers = legend.map(|(_, words)| words).join(", ");
    let notes = [goal, rest].into_iter().flatten().collect::<Vec<_>>().join(" ");
    Some(sheet.finish(&format!("On {}: {numbers}. {notes}", day_and_month(latest_day))))
}

fn priority(race: &ProjectedRace) -> &'static str {
    match race.event.category {
        Some(Category::RaceA) => "A",
        Some(Category::RaceB) => "B",
        _ => "C",
    }
}

fn race_note(race: &ProjectedRace) -> String {
    let name = fitted(race.event.name.as_deref().unwrap_or("Race"), 170.0);
    let form = race.morning.map(|levels| format!(", form {}", signed(levels.form)));
    format!(
        "{}: {name}, {}{}.",
        priority(race),
        day_and_month(race.event.date()),
        form.unwrap_or_default()
    )
}
