//! Last week's training, whether it was a safe step, and what has been missed since it began.

use feedzone_analysis::today::alerts::{Check, Kind, Severity};
use feedzone_analysis::training::agenda::{AgendaDay, Period, Progress};
use feedzone_coaching::step::Step;
use feedzone_model::{DateExt, Family, Window};

use super::Brief;
use crate::words::{self, Wording, totals};

const MOST_MISSED: usize = 3;

pub(super) fn done(brief: &Brief, week: &Period) -> String {
    let sports = week.sports.iter().filter(|(_, sport)| sport.done.count > 0);
    let sports: Vec<String> = sports
        .map(|(family, sport)| {
            let time = sport.done.seconds.map(words::total_duration);
            let facts = words::listed([distance(brief, week.dates, *family), time]);
            format!("{} {facts}", words::family(*family)).trim_end().to_owned()
        })
        .collect();
    let by_sport =
        if sports.is_empty() { String::new() } else { format!(" ({})", sports.join("; ")) };
    format!(
        "Last week, {}: done {}{by_sport}.{}",
        words::days(week.dates),
        totals(week.all.done),
        step(brief, week).map(|step| format!(" A safe step in time: {step}.")).unwrap_or_default()
    )
}

fn distance(brief: &Brief, dates: Window, family: Family) -> Option<String> {
    let athlete = brief.inputs.athlete;
    let own =
        athlete.activities_in(dates).iter().filter(|it| !it.is_stub() && it.family() == family);
    let each: Vec<Option<f64>> = own.map(|it| it.distance.filter(|metres| *metres > 0.0)).collect();
    let metres = each.iter().flatten().copied().reduce(|sum, metres| sum + metres)?;
    let bound = if each.contains(&None) { "over " } else { "" };
    Some(format!("{bound}{}", Wording::of(&athlete.profile, family.main_type()).distance(metres)))
}

fn step(brief: &Brief, week: &Period) -> Option<String> {
    let situation = brief.situation().filter(|_| week.all.done.count > 0)?;
    let time = |minutes: u32| words::duration(f64::from(minutes) * 60.0);
    Some(match Step::of(&situation, week.dates) {
        Step::Unknown if week.all.done.hidden > 0 => "unknown".to_owned(),
        Step::Unknown => "unknown, for lack of earlier weeks to judge by".to_owned(),
        Step::Safe { limit } => {
            let is_over = week.all.done.seconds > Some(f64::from(limit) * 60.0);
            let aside = if is_over { " without races and walks" } else { "" };
            let but = if has_load_warning(brief) { ", but see the warning on load" } else { "" };
            format!("yes, the limit was {}{aside}{but}", time(limit))
        }
        Step::TooBig { sport, limit } => {
            let sport = sport.map(|sport| format!("{sport} ")).unwrap_or_default();
            format!("no, the {sport}limit was {}", time(limit))
        }
    })
}

fn has_load_warning(brief: &Brief) -> bool {
    brief.assessment.alerts.0.iter().any(|outcome| {
        matches!(outcome, (Kind::LoadRatio, Check::Raised(it)) if it.severity != Severity::Note)
    })
}

/// The newest first.
pub(super) fn missed(brief: &Brief, week: &Period) -> String {
    let inputs = brief.inputs;
    let of_day = |date| {
        let day = AgendaDay::on(inputs, date);
        let is_unsure = day.done.iter().any(|(done, _)| done.is_stub())
            || inputs.athlete.unreceived.contains(&date);
        let doubt = if is_unsure { "perhaps " } else { "" };
        let names = day.with(Progress::Missed).map(|event| words::quoted(event.name.as_deref()));
        names.map(|name| format!("{doubt}{} {name}", words::day(date))).collect::<Vec<_>>()
    };
    let days = Window::new(week.dates.first, inputs.today.plus(-1));
    let mut missed: Vec<String> = days.dates().rev().flat_map(of_day).collect();
    if missed.len() > MOST_MISSED {
        let more = format!("and {} more", missed.len() - MOST_MISSED);
        missed.splice(MOST_MISSED.., [more]);
    }
    let list = if missed.is_empty() { "nothing".to_owned() } else { missed.join(", ") };
    format!("Missed since {}: {list}.", words::day(days.first))
}
