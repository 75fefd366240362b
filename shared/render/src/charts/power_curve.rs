//! The best cycling power for each duration: the last 28 days against the 28 before.

use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::Curve;

use super::Drawing;
use super::panel::{AXIS, Panel, RIGHT, is_plottable};
use super::sheet::{Mark, Sheet};
use crate::words::{number, span};

/// The durations that riders know their numbers for.
const MARKED: [u32; 5] = [5, 60, 300, 1200, 3600];
const LONGEST: u32 = 5 * 3600;

/// `None` unless they make a line.
fn points(curve: &Option<Curve>) -> Option<Vec<(u32, f64)>> {
    let readings = curve.as_ref()?.0.range(1..=LONGEST).filter(|(_, watts)| is_plottable(watts));
    Some(readings.map(|(secs, watts)| (*secs, *watts)).collect::<Vec<_>>())
        .filter(|all| all.len() > 1)
}

fn across(seconds: u32) -> f64 {
    f64::from(seconds).ln()
}

pub(super) fn draw(inputs: &Inputs, _: &Assessment) -> Option<Drawing> {
    let held = inputs.athlete.curves.power.as_ref()?;
    let curves = [
        ("blue", "Last 28 days", &held.current),
        ("grey dashed", "The 28 days before", &held.previous),
    ];
    let curves: Vec<_> = curves
        .into_iter()
        .filter_map(|(class, name, curve)| Some((class, name, points(curve)?)))
        .collect();
    let (class, name, newest) = curves.first()?;
    let all = || curves.iter().flat_map(|(.., points)| points);
    let (shortest, longest) =
        (all().map(|(secs, _)| *secs).min()?, all().map(|(secs, _)| *secs).max()?);

    let mut sheet = Sheet::new("Power curve", "Best watts on the bike, by duration");
    sheet.legend(curves.iter().map(|(class, name, _)| (Mark::Line, *class, (*name).to_owned())));
    let edges = (sheet.top + 24.0, sheet.bottom - AXIS);
    let watts = all().map(|(_, watts)| *watts).chain([0.0]);
    let panel = Panel::new(edges, (across(shortest) - 0.2, across(longest)), watts);
    panel.grid(&mut sheet, |watts| number(watts) + " W");
    for seconds in MARKED.into_iter().filter(|seconds| (shortest..=longest).contains(seconds)) {
        panel.tick(&mut sheet, across(seconds), &span(seconds.into()));
    }
    for (class, _, points) in curves.iter().rev() {
        let spots: Vec<_> =
            points.iter().map(|(secs, watts)| panel.at(across(*secs), *watts)).collect();
        sheet.line(class, &spots);
    }
    let mut bests = Vec::new();
    for (seconds, watts) in newest.iter().filter(|(seconds, _)| MARKED.contains(seconds)) {
        let (x, y) = panel.at(across(*seconds), *watts);
        sheet.dot(class, (x, y), 3.5);
        sheet.text(((x + 6.0).min(RIGHT), y - 10.0), "middle", "small bold halo", &number(*watts));
        bests.push(format!("{} W for {}", number(*watts), span((*seconds).into())));
    }
    Some(sheet.finish(&format!("{name}: {}.", bests.join(", "))))
}
