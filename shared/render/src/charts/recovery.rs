//! Each morning's HRV and resting heart rate, against the baseline by which readiness judged it.

use feedzone_analysis::body::trends::{Morning, mornings};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::Wellness;

use super::Drawing;
use super::panel::{AXIS, Panel, day, is_plottable, short};
use super::sheet::{MARGIN, Mark, Sheet};
use crate::words::number;

const DAYS: i64 = 42;

struct Signal {
    name: &'static str,
    unit: &'static str,
    colour: &'static str,
    mornings: Vec<Morning>,
}

impl Signal {
    /// `None` without any reading.
    fn latest(&self, inputs: &Inputs) -> Option<String> {
        let (last, reading) =
            self.mornings.iter().rev().find_map(|each| Some((each, each.reading?)))?;
        let when = if last.date == inputs.today {
            "today".to_owned()
        } else {
            format!("on {}", short(last.date))
        };
        let baseline = last.baseline.map(|value| format!(", baseline {}", number(value)));
        Some(format!(
            "{} {} {} {when}{}",
            self.name,
            number(reading),
            self.unit,
            baseline.unwrap_or_default()
        ))
    }
}

pub(super) fn draw(inputs: &Inputs, _: &Assessment) -> Option<Drawing> {
    let resting_hr = |day: &Wellness| day.valid_resting_hr().filter(is_plottable);
    let signals = [
        Signal {
            name: "HRV",
            unit: "ms",
            colour: "blue",
            mornings: mornings(inputs, DAYS, Wellness::valid_hrv),
        },
        Signal {
            name: "Resting HR",
            unit: "bpm",
            colour: "red",
            mornings: mornings(inputs, DAYS, resting_hr),
        },
    ];
    let shown: Vec<(&Signal, String)> =
        signals.iter().filter_map(|signal| Some((signal, signal.latest(inputs)?))).collect();
    let title = match &shown[..] {
        [] => return None,
        [(only, _)] => only.name,
        _ => "HRV and resting HR",
    };
    let mut sheet = Sheet::new(title, "The last 6 weeks");
    sheet.legend([
        (Mark::Dot, "grey", "Morning reading".into()),
        (Mark::Line, "grey", "7-day baseline".into()),
    ]);
    let window = inputs.last(DAYS);
    let (top, height) = (sheet.top, (sheet.bottom - AXIS - sheet.top) / shown.len() as f64);
    for (place, (signal, heading)) in shown.iter().enumerate() {
        let top = top + height * place as f64;
        sheet.text((MARGIN, top + 19.0), "start", &format!("bold {}", signal.colour), heading);
        let values =
            signal.mornings.iter().flat_map(|each| [each.reading, each.baseline]).flatten();
        // Without some room, one beat would look like a leap.
        let values = values.flat_map(|value| [value - 2.0, value + 2.0]);
        let panel = Panel::new(
            (top + 31.0, top + height),
            (day(window.first) - 1.0, day(window.last)),
            values,
        );
        panel.grid(&mut sheet, number);
        let spot =
            |morning: &Morning, value: Option<f64>| Some(panel.at(day(morning.date), value?));
        sheet.broken_line(
            signal.colour,
            signal.mornings.iter().map(|each| spot(each, each.baseline)),
        );
        for morning in &signal.mornings {
            let (style, radius) =
                if morning.date == inputs.today { ("", 3.5) } else { (" faint", 2.5) };
            if let Some(spot) = spot(morning, morning.reading) {
                sheet.dot(&format!("{}{style}", signal.colour), spot, radius);
            }
        }
        if place + 1 == shown.len() {
            panel.dates(&mut sheet, window, inputs.today);
        }
    }
    Some(sheet.finish(&shown.iter().map(|(_, heading)| format!("{heading}. ")).collect::<String>()))
}
