//! Each morning's HRV and resting heart rate, against the normal range by which it was judged.

use feedzone_analysis::body::mornings::{Morning, Reading};
use feedzone_analysis::body::normal_range::Signal;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::format::day_and_month;

use super::Drawing;
use super::panel::{AXIS, Panel, day, is_plottable};
use super::sheet::{MARGIN, Mark, Sheet};
use crate::words::number;

const DAYS: i64 = 42;

struct Series {
    name: &'static str,
    colour: &'static str,
    /// The newest reading, in words.
    heading: String,
    readings: Vec<Reading>,
}

impl Series {
    /// `None` without any reading.
    fn new(inputs: &Inputs, assessment: &Assessment, signal: Signal) -> Option<Self> {
        let (name, unit, colour) = match signal {
            Signal::Hrv => ("HRV", "ms", "blue"),
            Signal::RestingHr => ("Resting HR", "bpm", "red"),
        };
        let own =
            |morning: &Morning| morning.own_reading(signal).filter(|it| is_plottable(&it.value));
        let readings: Vec<Reading> =
            assessment.mornings.within(inputs.last(DAYS)).filter_map(own).collect();
        let last = readings.last()?;
        let when = if last.date == inputs.today {
            "today".to_owned()
        } else {
            format!("on {}", day_and_month(last.date))
        };
        let range = last
            .range
            .map(|range| range.bounds())
            .map(|[low, high]| format!(", normal {low}-{high}"));
        let heading =
            format!("{name} {} {unit} {when}{}", number(last.value), range.unwrap_or_default());
        Some(Self { name, colour, heading, readings })
    }

    fn draw(&self, sheet: &mut Sheet, panel: &Panel, inputs: &Inputs) {
        let ranges = self.readings.iter().filter_map(|it| Some((day(it.date), it.range?.bounds())));
        let edge =
            |side: usize| ranges.clone().map(move |(day, bounds)| panel.at(day, bounds[side]));
        // The class fills the outline.
        sheet.line(
            &format!("{} band", self.colour),
            &edge(0).chain(edge(1).rev()).collect::<Vec<_>>(),
        );
        for reading in &self.readings {
            let (style, radius) =
                if reading.date == inputs.today { ("", 3.5) } else { (" faint", 2.5) };
            sheet.dot(
                &format!("{}{style}", self.colour),
                panel.at(day(reading.date), reading.value),
                radius,
            );
        }
    }
}

pub(super) fn draw(inputs: &Inputs, assessment: &Assessment) -> Option<Drawing> {
    let shown: Vec<Series> = [Signal::Hrv, Signal::RestingHr]
        .into_iter()
        .filter_map(|signal| Series::new(inputs, assessment, signal))
        .collect();
    let title = match &shown[..] {
        [] => return None,
        [only] => only.name,
        _ => "HRV and resting HR",
    };
    let mut sheet = Sheet::new(title, "The last 6 weeks");
    sheet.legend([
        (Mark::Dot, "grey", "Morning reading".into()),
        (Mark::Block, "grey band", "Your normal range".into()),
    ]);
    let window = inputs.last(DAYS);
    let (top, height) = (sheet.top, (sheet.bottom - AXIS - sheet.top) / shown.len() as f64);
    for (place, series) in shown.iter().enumerate() {
        let top = top + height * place as f64;
        sheet.text(
            (MARGIN, top + 19.0),
            "start",
            &format!("bold {}", series.colour),
            &series.heading,
        );
        let bounds = series.readings.iter().filter_map(|it| it.range).flat_map(|it| it.bounds());
        let values = series.readings.iter().map(|it| it.value).chain(bounds);
        // Without some room, one beat would look like a leap.
        let values = values.flat_map(|value| [value - 2.0, value + 2.0]);
        let panel = Panel::new(
            (top + 31.0, top + height),
            (day(window.first) - 1.0, day(window.last)),
            values,
        );
        panel.grid(&mut sheet, number);
        series.draw(&mut sheet, &panel, inputs);
        if place + 1 == shown.len() {
            panel.dates(&mut sheet, window, inputs.today);
        }
    }
    Some(
        sheet.finish(
            &shown.iter().map(|series| format!("{}. ", series.heading)).collect::<String>(),
        ),
    )
}
