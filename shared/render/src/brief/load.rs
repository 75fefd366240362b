//! Fitness, this week's training by sport, and weight.

use feedzone_analysis::training::agenda::{Period, Tally};
use feedzone_analysis::training::fitness::FitnessChange;

use super::{Brief, Section, last_week};
use crate::words::{self, number, signed, totals};

pub(super) fn section(brief: &Brief) -> Section {
    let mut section = Section::titled("LOAD");
    section.keep(fitness(brief));

    let week = Period::week(brief.inputs, 0);
    section.add("this week", this_week(&week));
    let hidden = week.all.done.hidden;

    let week = Period::week(brief.inputs, -1);
    section.add("last week", last_week::done(brief, &week));
    section.add("what was missed", last_week::missed(brief, &week));
    section.add("weight", weight(brief));
    if week.all.done.hidden + hidden > 0 {
        let hider =
            crate::capabilities::hider(brief.inputs.athlete.activities_in(brief.inputs.last(14)));
        section.keep(format!(
            "Activities that {hider} hides count in a week's load, but in no time and no sport."
        ));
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

fn this_week(week: &Period) -> String {
    let dates = words::days(week.dates);
    let is_all = |(_, sport): &(_, &Tally)| week.sports.len() == 1 && **sport == week.all;
    if let Some((family, _)) = week.sports.iter().find(is_all) {
        return format!(
            "This week, {dates}: all {}: {}.",
            words::family(*family),
            tally(&week.all, true)
        );
    }
    let mut text = format!("This week, {dates}: {}.", tally(&week.all, true));
    for (family, sport) in &week.sports {
        text += &format!("\n  {}: {}.", words::family(*family), tally(sport, false));
    }
    text
}

fn tally(tally: &Tally, is_whole: bool) -> String {
    let parts = [
        (is_whole || tally.done.count > 0).then(|| format!("done so far {}", totals(tally.done))),
        (tally.missed.count > 0).then(|| format!("missed {}", totals(tally.missed))),
        (tally.left.count > 0).then(|| format!("left {}", totals(tally.left))),
        (is_whole && tally.planned.count > 0)
            .then(|| format!("planned in all {}", totals(tally.planned))),
    ];
    match parts.into_iter().flatten().collect::<Vec<_>>() {
        parts if parts.is_empty() => "nothing left".to_owned(),
        parts => parts.join("; "),
    }
}

fn weight(brief: &Brief) -> String {
    let known = brief.assessment.weight.as_ref().and_then(|weight| {
        let shown = weight.display.as_ref()?;
        Some((shown.weight_latest.as_ref()?, weight.weight_latest_date?, shown))
    });
    let Some((latest, date, shown)) = known else {
        return "Weight: no weigh-in in two weeks.".to_owned();
    };
    let trend = shown.weight_28d_slope_per_week.as_ref().map(|slope| {
        match (words::decimal(slope.value.abs(), 1), slope.value < 0.0) {
            (change, _) if change == "0" => "4-week trend steady".to_owned(),
            (change, true) => format!("4-week trend down {change} {} a week", latest.unit),
            (change, false) => format!("4-week trend up {change} {} a week", latest.unit),
        }
    });
    format!(
        "Weight {} {} on {}; {}.",
        words::decimal(latest.value, 1),
        latest.unit,
        words::day(date),
        trend.as_deref().unwrap_or("too few weigh-ins for a trend")
    )
}
