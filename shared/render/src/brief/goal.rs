//! What the athlete trains for, whether they will be ready, and what limits them.

use feedzone_analysis::racing::RacePlan;
use feedzone_analysis::season::event::Race;
use feedzone_analysis::season::races::Priority;
use feedzone_coaching::goals;
use feedzone_coaching::preferences::Preferences;
use feedzone_coaching::season::{Outlook, SeasonPlan};
use feedzone_model::format::race_time;
use feedzone_model::{DateExt, Window};

use super::{Brief, Section};
use crate::race;
use crate::text::counted;
use crate::words;

const MOST_PHASES: usize = 7;
/// Characters and bytes.
const LONGEST_ABOUT: (usize, usize) = (400, 420);

pub(super) fn section(brief: &Brief) -> Section {
    let Brief { inputs, assessment, .. } = *brief;
    let mut section = Section::titled("GOAL");
    let main = assessment.season.main_race(inputs.today);
    section.keep(main.map_or_else(
        || "Goal: no main race is set, so the weeks build general fitness.".to_owned(),
        |race| goal(brief, &race),
    ));
    section.keep(main.and_then(|race| later_goals(brief, &race)));
    section.keep(brief.situation().and_then(|it| goals::questions(&it).into_iter().next()));
    section.keep(limits(brief));
    section.keep(about(brief.about));
    match plan(brief) {
        Some(plan) => {
            if let Some(season) = brief.season.filter(|_| main.is_some()) {
                let [full, short] = [true, false].map(|in_full| on_track(season, in_full));
                section.add_with_shorter("on track", full, [short]);
            }
            section.add("the race plan", race::plan_line(inputs, plan));
        }
        None if main.is_none() => {
            section.add("predictions", race::distances_line(inputs, &assessment.ability));
        }
        None => {}
    }
    if let Some(season) = brief.season {
        section.add("the season", outline(brief, season));
    }
    section
}

/// That of the main race until it has been raced, or without one that of the next.
pub(super) fn plan<'a>(brief: &Brief<'a>) -> Option<&'a RacePlan> {
    let main = brief.assessment.season.main_race(brief.inputs.today);
    let mut plans = race::coming(brief.inputs, brief.assessment).iter();
    plans.find(|plan| main.is_none_or(|main| plan.race.date == main.date))
}

fn goal(brief: &Brief, race: &Race) -> String {
    let Brief { inputs, assessment, .. } = *brief;
    let target =
        race.target.map_or(", no target time".to_owned(), |it| format!(" in {}", race_time(it)));
    let when = match race.date.days_since(inputs.today) {
        0 if race::is_over(inputs, assessment) => "done".to_owned(),
        0 => "today".to_owned(),
        days => counted(days.unsigned_abs() as usize, "day", "days") + " to go",
    };
    format!(
        "Goal: {}{target}, {} ({} race), {when}.",
        race::title(inputs, race),
        words::dated(race.date, inputs.today),
        if race.priority == Priority::A { "A" } else { "B" },
    )
}

fn later_goals(brief: &Brief, main: &Race) -> Option<String> {
    let Brief { inputs, assessment, .. } = *brief;
    let races = assessment.season.races(Window::new(main.date.plus(1), inputs.today.plus(730)));
    let named = races.filter(|race| race.priority == Priority::A).take(2).map(|race| {
        let target = race.target.map(|it| format!(" in {}", race_time(it))).unwrap_or_default();
        format!("{}{target}, {}", race::title(inputs, &race), words::dated(race.date, inputs.today))
    });
    Some(named.collect::<Vec<_>>().join("; "))
        .filter(|it| !it.is_empty())
        .map(|it| format!("After that: {it}."))
}

fn limits(brief: &Brief) -> String {
    let preferences = brief.coach.map(|(preferences, _)| preferences);
    let time = preferences.and_then(|it| crate::coach::availability(it, brief.inputs.today));
    let sports = preferences.map(|it| sport_limits(brief, it)).filter(|text| !text.is_empty());
    match (time, sports) {
        (None, None) => "Limits: none given. Ask what time is available.".to_owned(),
        (time, sports) => format!(
            "Limits{}. {}",
            sports.map(|text| format!(": {text}")).unwrap_or_default(),
            time.as_deref().unwrap_or("Ask what time is available.")
        ),
    }
}

fn sport_limits(brief: &Brief, preferences: &Preferences) -> String {
    let today = brief.inputs.today;
    let avoided = preferences.avoid.iter().filter(|(_, last)| last.is_none_or(|it| it >= today));
    let avoided = avoided.take(4).map(|(sport, last)| match last {
        Some(last) => format!("no {} up to {}", sport.session(), words::dated(*last, today)),
        None => format!("no {} for now", sport.session()),
    });
    let days = preferences.days.iter().filter(|(_, days)| !days.is_empty()).map(|(sport, days)| {
        let days = words::listed(days.iter().take(7).map(|day| Some(day.to_string())));
        format!("{sport} only on {days}")
    });
    let long = preferences.long_day.map(|day| format!("long session on {day}"));
    avoided.chain(days).chain(long).collect::<Vec<_>>().join("; ")
}

fn about(lines: &[String]) -> Option<String> {
    let text = words::clipped(&lines.join(" / "), LONGEST_ABOUT).replace('"', "'");
    (!text.is_empty()).then(|| format!("In the athlete's words: \"{text}\""))
}

/// With what speaks against it, and in full with the first thing that would change it.
fn on_track(season: &SeasonPlan, in_full: bool) -> String {
    let found = &season.feasibility;
    let verdict = match found.verdict {
        Outlook::OnTrack => "yes",
        Outlook::Tight => "tight",
        Outlook::OutOfReach => "no, out of reach",
    };
    let mut text = format!("On track, if the coach's season is followed: {verdict}.");
    if found.verdict != Outlook::OnTrack {
        let doubts = if found.doubts.is_empty() { &found.reasons } else { &found.doubts };
        text.extend(doubts.iter().take(if in_full { 2 } else { 1 }).map(|it| format!(" {it}")));
        text.extend(found.choices.first().filter(|_| in_full).map(|it| format!(" A choice: {it}")));
    }
    text
}

/// Today's phase, then the first week of each later one.
fn outline(brief: &Brief, season: &SeasonPlan) -> String {
    let (today, now) = (brief.inputs.today, brief.assessment.stage.phase);
    let later = season.weeks.get(1..).unwrap_or_default();
    let firsts = later.chunk_by(|a, b| a.phase == b.phase).filter_map(<[_]>::first);
    let mut phases = vec![format!("{now} now")];
    phases.extend(
        (firsts.skip_while(|week| week.phase == now))
            .map(|week| format!("{} from {}", week.phase, words::dated(week.start, today))),
    );
    if phases.len() > MOST_PHASES {
        phases.splice(MOST_PHASES.., ["and more".to_owned()]);
    }
    let biggest = later.iter().map(|week| week.minutes).max().filter(|minutes| *minutes >= 30);
    let biggest = biggest.map(|minutes| {
        format!(
            "; weeks of up to about {}",
            words::duration((f64::from(minutes) / 30.0).round() * 1800.0)
        )
    });
    format!("Season, by week: {}{}.", phases.join(", "), biggest.unwrap_or_default())
}
