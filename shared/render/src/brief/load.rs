//! Fitness, and this week's and last week's training by sport.

use feedzone_analysis::training::agenda::{Period, Tally};
use feedzone_analysis::training::fitness::FitnessChange;

use super::{Brief, Section};
use crate::words::{self, number, signed, totals};

pub(super) fn section(brief: &Brief) -> Section {
    let mut section = Section::titled("LOAD");
    section.keep(fitness(brief));

    let week = Period::week(brief.inputs, 0);
    let mut text = format!("This week, {}: {}.", words::days(week.dates), tally(&week.all));
    for (family, sport) in &week.sports {
        text += &format!("\n  {}: {}.", words::family(*family), tally(sport));
    }
    section.add("this week", text);
    let hidden = week.hidden;

    let week = Period::week(brief.inputs, -1);
    let sports = week.sports.iter().filter(|(_, sport)| sport.done.count > 0);
    let sports: Vec<String> = sports
        .map(|(family, sport)| format!("{} {}", words::family(*family), totals(sport.done)))
        .collect();
    let by_sport =
        if sports.is_empty() { String::new() } else { format!(" ({})", sports.join("; ")) };
    let text = format!(
        "Last week, {}: done {}{by_sport}.",
        words::days(week.dates),
        totals(week.all.done)
    );
    section.add("last week", text);
    if week.hidden + hidden > 0 {
        let note =
            "Activities that Strava hides count in a week's load, but in no time and no sport.";
        section.keep(note.to_owned());
    }
    section
}

fn fitness(brief: &Brief) -> String {
    let assessment = brief.assessment;
    let now = &assessment.fitness;
    let (Some(fitness), Some(fatigue), Some(form)) = (now.ctl, now.atl, now.tsb) else {
        return "Fitness, fatigue and form: not received yet.".to_owned();
    };
    let change = FitnessChange::of(brief.inputs, now).map(|change| {
        let (since, then) = (words::day(change.since), number(change.then));
        format!(" Fitness was {then} on {since}: 4-week change {}.", signed(change.change))
    });
    let form = match assessment.verdict.is_unwell() {
        true => format!("form {} (says nothing while ill or injured)", signed(form)),
        false => words::form(form),
    };
    format!(
        "Fitness {}, fatigue {}, {form}.{}",
        number(fitness),
        number(fatigue),
        change.unwrap_or_default()
    )
}

fn tally(tally: &Tally) -> String {
    let done = format!("done so far {}", totals(tally.done));
    let others =
        [("missed", tally.missed), ("left", tally.left), ("planned in all", tally.planned)];
    let others = others
        .into_iter()
        .filter(|(_, sum)| sum.count > 0)
        .map(|(name, sum)| format!("{name} {}", totals(sum)));
    [done].into_iter().chain(others).collect::<Vec<_>>().join("; ")
}
