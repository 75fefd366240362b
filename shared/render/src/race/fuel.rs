//! What to eat and drink, from two days before to the finish.

use feedzone_analysis::Inputs;
use feedzone_analysis::racing::RacePlan;
use feedzone_analysis::racing::fuel::{
    BREAKFAST, FIRST_RATE, FLUID, Fuel, Intake, LOADING, SODIUM, ULTRA_SODIUM,
};
use feedzone_analysis::season::event::RaceKind;
use feedzone_analysis::wording::{day, decimal, number};
use feedzone_model::{DateExt, DistanceUnit, Family};

const OUNCES_A_LITRE: f64 = 33.814;

/// `60 g of carbohydrate an hour`.
pub(super) fn gist(fuel: &Fuel) -> Option<String> {
    let mut rates: Vec<String> = fuel.intakes.iter().map(|intake| number(intake.rate)).collect();
    rates.dedup();
    (!rates.is_empty()).then(|| format!("{} g of carbohydrate an hour", rates.join(", then ")))
}

/// In the order of the clock.
pub(super) fn lines(inputs: &Inputs, plan: &RacePlan) -> Vec<String> {
    let (fuel, race) = (Fuel::of(inputs, plan), &plan.race);
    let grams = |[least, most]: [f64; 2]| match fuel.weight {
        Some(kg) => format!(
            "{}-{} g of carbohydrate",
            number((least * kg / 10.0).round() * 10.0),
            number((most * kg / 10.0).round() * 10.0)
        ),
        None => format!("{least}-{most} g of carbohydrate for each kg that you weigh"),
    };
    let fluid = |litres: [f64; 2]| match inputs.units().distance {
        DistanceUnit::Metric => format!("{} l", litres.map(|it| decimal(it, 1)).join("-")),
        DistanceUnit::Imperial => {
            format!("{} fl oz", litres.map(|it| number(it * OUNCES_A_LITRE)).join("-"))
        }
    };
    let mut lines = Vec::new();
    if fuel.needs_loading && race.date > inputs.today {
        lines.push(format!(
            "{} and {}: each day {}, from plain food that you know, with little fibre or fat.",
            day(race.date.plus(-2)),
            day(race.date.plus(-1)),
            grams(LOADING)
        ));
    }
    lines.push(format!("2 to 3 hours before: a meal that you know, with {}.", grams(BREAKFAST)));
    if fuel.intakes.is_empty() {
        let sip =
            if plan.seconds > 45.0 * 60.0 { " A few sips of a sports drink may help." } else { "" };
        lines.push(format!(
            "In the race: it is too short to need food.{sip} Drink if you are thirsty."
        ));
        return lines;
    }
    for intake in &fuel.intakes {
        let place = match intake.family.filter(|_| race.kind.is_triathlon()) {
            Some(Family::Cycling) => "On the bike",
            Some(_) => "On the run",
            None => "In the race",
        };
        let every = if intake.rate > 50.0 { 20.0 } else { 30.0 };
        lines.push(format!(
            "{place}: {} g of carbohydrate every {every} min, which is {} g an hour and about {} g in all. {}",
            portion(intake.rate * every / 60.0),
            number(intake.rate),
            number((intake.grams() / 5.0).round() * 5.0),
            practice(intake),
        ));
    }
    let litres = [0, 1].map(|end| fuel.intakes.iter().map(|intake| intake.litres()[end]).sum());
    lines.push(format!(
        "Drink to thirst. Most people need {} an hour, or {} in all{}. That is no quota: drinking more than you sweat is dangerous.",
        fluid(FLUID),
        fluid(litres),
        if race.kind.is_triathlon() { " after the swim" } else { "" }
    ));
    let [least, most] = if race.kind == RaceKind::Ultra { ULTRA_SODIUM } else { SODIUM };
    let volume = if inputs.units().distance == DistanceUnit::Metric { "litre" } else { "quart" };
    lines.extend(
        fuel.needs_loading.then(|| format!("Sodium: {least}-{most} mg in each {volume} of drink.")),
    );
    lines
}

/// `20`, or `20-25` for what lies between.
fn portion(grams: f64) -> String {
    let mut ends = [f64::floor, f64::ceil].map(|end| number(end(grams / 5.0) * 5.0)).to_vec();
    ends.dedup();
    if grams < 10.0 { number(grams) } else { ends.join("-") }
}

fn practice(intake: &Intake) -> String {
    let is_short = intake.rate < intake.useful;
    let known = match intake.practice {
        None => {
            "No fuelling is on record, so this is where practice starts. Try it in training first."
        }
        Some(it) if it.rate < FIRST_RATE => {
            "It is the most that you logged in training, and too little for this race: practise 30 g an hour before it."
        }
        Some(it) if it.is_logged && is_short => "It is the most that you logged in training.",
        Some(it) if it.is_logged => "You have logged as much in training.",
        Some(_) => "Your long sessions asked for as much; if you ate less in them, stay with that.",
    };
    let more = is_short.then(|| {
        format!(
            " This race could use up to {} g an hour, but only if you have practised it.",
            number(intake.useful)
        )
    });
    let mix = (intake.rate > 60.0).then_some(" Use glucose with fructose.");
    format!("{known}{}{}", more.unwrap_or_default(), mix.unwrap_or_default())
}
