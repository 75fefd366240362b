//! Carbohydrate for a race and for the training toward it (ACSM 2016).

use std::sync::LazyLock;

use chrono::NaiveDate;
use feedzone_model::{Activity, DateExt, Family, OWN_PREFIX, Window};
use regex_lite::Regex;

use super::{RacePlan, body_weight};
use crate::Inputs;
use crate::numbers::first_largest;
use crate::season::event::{Race, RaceKind};

/// Grams an hour: where practice starts, and how much more each week tries.
pub const FIRST_RATE: f64 = 30.0;
const STEP: f64 = 10.0;
/// A session is fuelled, and a race loaded for, beyond so many seconds.
pub const LONG: f64 = 90.0 * 60.0;
const PRACTICE_DAYS: i64 = 84;
/// Litres an hour.
pub const FLUID: [f64; 2] = [0.4, 0.8];
/// Milligrams a litre.
pub const SODIUM: [f64; 2] = [400.0, 1100.0];
pub const ULTRA_SODIUM: [f64; 2] = [600.0, 1100.0];
/// Grams a kilogram: on each of the two days before, and for the last meal.
pub const LOADING: [f64; 2] = [10.0, 12.0];
pub const BREAKFAST: [f64; 2] = [1.0, 2.0];

#[derive(Clone, Debug, PartialEq)]
pub struct Fuel {
    /// Empty for a race that is too short to need any.
    pub intakes: Vec<Intake>,
    pub needs_loading: bool,
    pub weight: Option<f64>,
}

/// For one leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intake {
    pub family: Option<Family>,
    pub seconds: f64,
    /// Grams an hour, as is what a race of this length could use.
    pub rate: f64,
    pub useful: f64,
    pub practice: Option<Practice>,
}

/// The most grams an hour in a long session of the last twelve weeks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Practice {
    pub rate: f64,
    /// Otherwise it is what the session's plan asked for.
    pub is_logged: bool,
}

impl Fuel {
    pub fn of(inputs: &Inputs, plan: &RacePlan) -> Self {
        let intake = |family: Option<Family>, seconds| {
            let useful = useful_rate(&plan.race, family, plan.seconds);
            let practice = Practice::before(inputs, family, inputs.today.plus(1));
            let rate = useful.min(practice.map_or(FIRST_RATE, |it| it.rate));
            (useful > 0.0).then_some(Intake { family, seconds, rate, useful, practice })
        };
        let intakes = if plan.race.kind.is_triathlon() {
            let leg = |(family, share): (Family, f64)| {
                intake(Some(family), plan.leg(family)?.seconds().unwrap_or(plan.seconds * share))
            };
            [(Family::Cycling, 0.5), (Family::Run, 0.35)].into_iter().filter_map(leg).collect()
        } else {
            Vec::from_iter(intake(plan.race.family, plan.seconds))
        };
        Self { intakes, needs_loading: plan.seconds > LONG, weight: body_weight(inputs) }
    }
}

impl Intake {
    pub fn grams(&self) -> f64 {
        self.rate * self.seconds / 3600.0
    }

    pub fn litres(&self) -> [f64; 2] {
        FLUID.map(|litres| litres * self.seconds / 3600.0)
    }
}

fn useful_rate(race: &Race, family: Option<Family>, seconds: f64) -> f64 {
    match seconds / 60.0 {
        ..=75.0 => 0.0,
        ..=120.0 => 40.0,
        _ if race.kind == RaceKind::Ultra => 50.0,
        ..=240.0 if race.kind.is_triathlon() => {
            if family == Some(Family::Run) {
                40.0
            } else {
                60.0
            }
        }
        _ if race.kind.is_triathlon() && family == Some(Family::Run) => 60.0,
        ..=150.0 => 60.0,
        _ => 90.0,
    }
}

impl Practice {
    /// A session counts with what was logged, or else with what was planned. A gut takes less on foot, so each sport has its own.
    fn before(inputs: &Inputs, family: Option<Family>, date: NaiveDate) -> Option<Self> {
        let long = {
            let done = inputs.athlete.activities_in(Window::ending(date.plus(-1), PRACTICE_DAYS));
            let own = done.iter().filter(|done| family.is_none_or(|it| it == done.family()));
            own.filter(|done| done.moving_time > Some(75.0 * 60.0))
        };
        let logged = |done: &Activity| {
            let rate = done.carbs_ingested? / done.moving_time? * 3600.0;
            (5.0..200.0).contains(&rate).then(|| ((rate + 1.0) / 5.0).floor() * 5.0)
        };
        let planned = |done: &Activity| {
            let plan = inputs.athlete.plan_of(done)?;
            let is_ours = plan.external_id.as_deref()?.starts_with(OWN_PREFIX);
            rate_in(plan.description.as_deref()?).filter(|_| is_ours)
        };
        let each = long.filter_map(|done| match logged(done) {
            Some(rate) => Some(Self { rate, is_logged: true }),
            None => Some(Self { rate: planned(done)?, is_logged: false }),
        });
        first_largest(each, |it| (it.rate, it.is_logged))
    }
}

/// The grams an hour that a calendar entry asks for.
fn rate_in(text: &str) -> Option<f64> {
    static RATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(\d\d) g of carbohydrate an hour").expect("it is valid"));
    RATE.captures(text)?[1].parse().ok()
}

/// The sentence for a workout's text: a step more than the weeks before practised, up to the race's
/// rate. `None` for a short session.
pub fn for_session(
    inputs: &Inputs,
    (date, family, seconds): (NaiveDate, Family, f64),
    race: Option<&RacePlan>,
) -> Option<String> {
    if seconds <= LONG || !matches!(family, Family::Cycling | Family::Run) {
        return None;
    }
    let week = date.start_of_week(inputs.options.week_start);
    let next = Practice::before(inputs, Some(family), week).map_or(0.0, |it| it.rate + STEP);
    let in_race = race.filter(|plan| plan.leg(family).is_some());
    let in_race = in_race.map_or(0.0, |plan| useful_rate(&plan.race, Some(family), plan.seconds));
    let most = if seconds > 150.0 * 60.0 { in_race.max(60.0) } else { in_race.clamp(40.0, 60.0) };
    let rate = next.clamp(FIRST_RATE, most);
    let grams = (rate * seconds / 36_000.0).round() * 10.0;
    Some(format!(
        "Take {rate} g of carbohydrate an hour, about {grams} g in all, and drink to thirst."
    ))
}
