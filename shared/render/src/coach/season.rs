//! The season: whether its races are within reach, and each of its weeks.

use feedzone_analysis::season::races::Priority;
use feedzone_coaching::season::{Feasibility, Outlook, SeasonPlan, SeasonRace, SeasonWeek};
use feedzone_model::format::{day_and_month, day_with_year};

use super::minutes;
use crate::text::markdown_text;
use crate::words;

/// Characters of the biggest week's bar.
const BAR: u32 = 12;

/// For a terminal, with a bar for each week.
pub fn season(plan: &SeasonPlan) -> Vec<String> {
    let mut lines = opening(plan);
    let biggest = plan.weeks.iter().map(|week| week.minutes).max().unwrap_or_default().max(1);
    let mut said = "";
    for week in &plan.weeks {
        let bar = "#".repeat((week.minutes * BAR).div_ceil(biggest) as usize);
        let facts = [
            Some(minutes(week.minutes)),
            longest(week).map(|it| format!("longest {it}")),
            key(week),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        lines.push(format!(
            "{:>6} {bar:<12} {}: {}.",
            day_and_month(week.start),
            stage(week),
            facts.join("; ")
        ));
        lines.extend((said != week.why).then(|| format!("{:20}{}", "", week.why)));
        said = &week.why;
    }
    lines.extend([String::new(), AGAIN.to_owned()]);
    lines
}

/// For a phone: a short line for each week that has training.
pub fn season_in_short(plan: &SeasonPlan) -> Vec<String> {
    let line = |week: &SeasonWeek| {
        let longest = longest(week).map(|it| format!("longest {it}"));
        let facts = words::listed([Some(stage(week)), Some(minutes(week.minutes)), longest]);
        format!("  {}: {facts}", day_and_month(week.start))
    };
    let weeks = plan.weeks.iter().skip_while(|week| week.minutes == 0).map(line);
    let weeks = ["The weeks, each from its first day:".to_owned()].into_iter().chain(weeks);
    opening(plan).into_iter().chain(weeks).chain([String::new(), AGAIN.to_owned()]).collect()
}

fn opening(plan: &SeasonPlan) -> Vec<String> {
    let mut lines = Vec::new();
    for (heading, points) in verdicts(plan) {
        lines.push(heading);
        lines.extend(points.into_iter().map(|point| format!("  {point}")));
    }
    lines.into_iter().chain(plan.notes.iter().cloned()).chain([String::new()]).collect()
}

const AGAIN: &str = "The season is worked out again from what you really do. A missed week moves the later ones, and is not made up.";

/// `plan/season.md`. `chart` is the path of its chart from there, and what that shows.
pub fn season_page(plan: &SeasonPlan, chart: Option<(&str, &str)>) -> String {
    let mut page = format!("# Your season\n\nAs of {}.\n\n", day_with_year(plan.as_of));
    for (heading, points) in verdicts(plan) {
        page += &format!("**{}**\n\n", markdown_text(&heading));
        page.extend(points.iter().map(|point| format!("- {}\n", markdown_text(point))));
        page += if points.is_empty() { "" } else { "\n" };
    }
    page.extend(plan.notes.iter().map(|note| format!("{}\n\n", markdown_text(note))));
    page.extend(chart.map(|(path, shows)| format!("![{}]({path})\n\n", markdown_text(shows))));
    page += "## The weeks\n\n";
    for week in &plan.weeks {
        let facts = [
            longest(week).map(|it| format!(" Longest {it}.")),
            key(week).map(|it| format!(" {it}.")),
        ];
        let facts = markdown_text(&facts.into_iter().flatten().collect::<String>());
        let facts = if facts.is_empty() { facts } else { format!(" {}", facts.trim()) };
        page += &format!(
            "- **{}, {}, {}.**{facts} {}\n",
            day_and_month(week.start),
            stage(week),
            minutes(week.minutes),
            week.why
        );
    }
    format!("{page}\n{AGAIN}\n")
}

/// A heading for each race, with its reasons and choices.
fn verdicts(plan: &SeasonPlan) -> Vec<(String, Vec<String>)> {
    let points = |found: &Feasibility| {
        let choices =
            found.choices.iter().map(|choice| format!("You can choose: {}", uncapitalised(choice)));
        found.reasons.iter().cloned().chain(choices).collect()
    };
    let race = |race: &SeasonRace| {
        (heading(race), race.feasibility.as_ref().map(points).unwrap_or_default())
    };
    let mut verdicts: Vec<_> = plan.races.iter().map(race).collect();
    if plan.races.iter().all(|race| race.feasibility.is_none()) {
        verdicts.insert(0, ("No race is ahead.".to_owned(), vec!["The weeks build general fitness. For a plan toward a race, add it to your goals with its distance and date.".to_owned()]));
    }
    verdicts
}

fn uncapitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn heading(race: &SeasonRace) -> String {
    let priority = match race.priority {
        Priority::A => "A",
        Priority::B => "B",
        Priority::C => "C",
    };
    let verdict =
        race.feasibility.as_ref().map_or("trained through", |found| outlook(found.verdict));
    format!("{priority} race on {}, {}: {verdict}.", day_with_year(race.date), race.title)
}

pub(crate) fn outlook(verdict: Outlook) -> &'static str {
    match verdict {
        Outlook::OnTrack => "on track",
        Outlook::Tight => "tight",
        Outlook::OutOfReach => "out of reach",
    }
}

/// For a week's plan, if the main race is not on track.
pub fn doubt(plan: &SeasonPlan) -> Option<String> {
    let race =
        plan.races.iter().find(|race| race.feasibility.as_ref() == Some(&plan.feasibility))?;
    let found = &plan.feasibility;
    let reasons: String = found.doubts.iter().map(|it| format!(" {it}")).collect();
    (found.verdict != Outlook::OnTrack)
        .then(|| format!("{}{reasons} Say \"show my season\" for your choices.", heading(race)))
}

fn stage(week: &SeasonWeek) -> String {
    if week.easy_week { "easy week".to_owned() } else { week.phase.to_string() }
}

fn longest(week: &SeasonWeek) -> Option<String> {
    let each = week
        .longest
        .iter()
        .map(|(sport, longest)| Some(format!("{} {}", sport.session(), minutes(*longest))));
    Some(words::listed(each)).filter(|text| !text.is_empty())
}

fn key(week: &SeasonWeek) -> Option<String> {
    let names = week.key_sessions.iter().map(|name| Some(words::quoted(Some(name))));
    Some(words::listed(names)).filter(|text| !text.is_empty())
}
