//! The best running pace for each distance: the last 90 days against all time.

use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::training::ability::Best;
use feedzone_analysis::wording::Wording;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::format::minutes_and_seconds;

use super::Drawing;
use super::panel::{AXIS, Panel};
use super::sheet::{Mark, Sheet};
use crate::race::distance_name;

/// `None` unless two of the bests are from different efforts.
pub(super) fn draw(inputs: &Inputs, assessment: &Assessment) -> Option<Drawing> {
    let runs = Some(&assessment.ability.runs)
        .filter(|runs| runs.iter().any(|it| it.ever != runs[0].ever))?;
    let wording = Wording::of(&inputs.athlete.profile, Some("Run"));
    let ever: Vec<(f64, f64)> = runs.iter().map(|best| (best.over, best.ever.value)).collect();
    let recent: Vec<(f64, f64)> =
        runs.iter().filter_map(|best: &Best| Some((best.over, best.recent?.value))).collect();
    let mut curves = vec![("blue", "Last 90 days", recent), ("grey dashed", "Ever", ever)];
    curves.retain(|(.., points)| !points.is_empty());
    // Faster is higher.
    let height = |speed: f64| -wording.pace_metres() / speed;

    let mut sheet = Sheet::new(
        "Pace curve",
        &format!("Best running pace {}, by distance", wording.unit(Measure::Pace)),
    );
    sheet.legend(curves.iter().map(|(class, name, _)| (Mark::Line, *class, (*name).to_owned())));
    let across = (runs.first()?.over.ln() - 0.3, runs.last()?.over.ln() + 0.3);
    let heights = curves
        .iter()
        .flat_map(|(.., points)| points)
        .flat_map(|(_, speed)| [height(*speed) - 20.0, height(*speed)]);
    let panel = Panel::new((sheet.top + 24.0, sheet.bottom - AXIS), across, heights);
    panel.grid(&mut sheet, |seconds| minutes_and_seconds(-seconds));
    runs.iter().for_each(|best| panel.tick(&mut sheet, best.over.ln(), &distance_name(best.over)));
    for (class, _, points) in curves.iter().rev() {
        let spots: Vec<_> =
            points.iter().map(|(metres, speed)| panel.at(metres.ln(), height(*speed))).collect();
        sheet.line(class, &spots);
    }
    let (class, name, newest) = curves.first()?;
    let mut bests = Vec::new();
    for (metres, speed) in newest {
        let (x, y) = panel.at(metres.ln(), height(*speed));
        sheet.dot(class, (x, y), 3.5);
        sheet.text(
            (x + 4.0, y - 10.0),
            "middle",
            "small bold halo",
            &wording.bare(Measure::Pace, *speed),
        );
        bests.push(format!(
            "{} at {}",
            distance_name(*metres),
            wording.value(Measure::Pace, *speed)
        ));
    }
    Some(sheet.finish(&format!("{name}: {}.", bests.join(", "))))
}
