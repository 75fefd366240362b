//! The height along the next race's course, with the planned effort on it.

use feedzone_analysis::display::DisplayValue;
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::wording::{Wording, number};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::Family;

use super::Drawing;
use super::panel::{AXIS, Panel};
use super::sheet::{Mark, Sheet};
use crate::race;
use crate::words::dated;

/// The plot spans at least so many metres of height, so that a flat course looks flat.
const LEAST_HEIGHT: f64 = 80.0;
const MOST_POINTS: usize = 300;
/// From this grade, a stretch is marked as uphill.
const UPHILL: f64 = 0.025;

/// Of a triathlon, the first leg that has a route.
pub(super) fn draw(inputs: &Inputs, assessment: &Assessment) -> Option<Drawing> {
    let plan = race::featured(inputs, assessment)?;
    let leg = plan.legs.iter().find(|leg| !leg.course.is_empty())?;
    let (units, wording) =
        (inputs.units(), Wording::of(&inputs.athlete.profile, leg.family.main_type()));
    let (up, along) = (
        |metres| DisplayValue::elevation(metres, units),
        |metres: f64| DisplayValue::distance(metres / 1000.0, units),
    );
    let mut profile = vec![(0.0, leg.course.first()?.height)];
    for pieces in leg.course.chunks(leg.course.len().div_ceil(MOST_POINTS)) {
        let (covered, last) = (profile.last()?.0, pieces.last()?);
        profile.push((
            covered + pieces.iter().map(|it| it.metres).sum::<f64>(),
            last.height + last.rise,
        ));
    }
    let (metres, lowest) = (profile.last()?.0, profile.iter().map(|it| it.1).reduce(f64::min)?);
    let summary = format!(
        "{}, {} {} up",
        wording.distance(metres),
        number(up(leg.climb()).value),
        up(0.0).unit
    );

    let sport = if leg.family == Family::Cycling { "Ride" } else { "Run" };
    let mut sheet = Sheet::new(
        "The course",
        &format!("{sport} on {}: {summary}", dated(plan.race.date, inputs.today)),
    );
    sheet.legend([
        (Mark::Line, "blue", "Height".to_owned()),
        (Mark::Line, "red", format!("Uphill at {}% or more", UPHILL * 100.0)),
    ]);
    let heights =
        profile.iter().map(|it| it.1).chain([lowest + LEAST_HEIGHT]).map(|it| up(it).value);
    let panel =
        Panel::new((sheet.top + 24.0, sheet.bottom - AXIS), (0.0, along(metres).value), heights);
    panel.grid(&mut sheet, |height| format!("{} {}", number(height), up(0.0).unit));
    let step = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 500.0]
        .into_iter()
        .find(|step| along(metres).value / step <= 5.5)?;
    for at in (0..).map(|count| f64::from(count) * step).take_while(|at| *at <= along(metres).value)
    {
        panel.tick(&mut sheet, at, &format!("{} {}", number(at), along(0.0).unit));
    }
    let spot = |(metres, height): (f64, f64)| panel.at(along(metres).value, up(height).value);
    sheet.line("blue", &profile.iter().copied().map(spot).collect::<Vec<_>>());
    for stretch in profile.chunk_by(|a, b| b.1 - a.1 >= UPHILL * (b.0 - a.0)) {
        sheet.line("red", &stretch.iter().copied().map(spot).collect::<Vec<_>>());
    }
    let mut free_from = 0.0;
    for split in leg.splits.iter().filter(|split| split.is_climb) {
        let (x, y) = spot(*profile.iter().find(|it| it.0 >= split.to - 1.0).or(profile.last())?);
        if let Some(watts) = split.watts.filter(|_| x >= free_from) {
            let words = wording.value(Measure::Power, (watts / 5.0).round() * 5.0);
            sheet.text((x.min(330.0), y - 8.0), "middle", "small bold halo", &words);
            free_from = x + 40.0;
        }
    }
    Some(sheet.finish(&format!("{sport}: {summary}.")))
}
